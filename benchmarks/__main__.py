"""Print every figure of docs/figures.md that needs no model. It takes about an hour.

    python -m benchmarks [SHARED]

SHARED holds the labelled data in `data/`. Without it, the figures that
need labels are left out.
"""

import os
import subprocess
import sys
from pathlib import Path

shared = Path(sys.argv[1] if sys.argv[1:] else "../shared")
commands: list[list[object]] = [
    ["-m", f"benchmarks.{name}"] for name in ("scale", "search", "web", "nights", "parsers")
]
commands.append(["-m", "benchmarks.accuracy"])
commands.append(["-m", "tests.faults.killing", 100])
if shared.is_dir():
    data = shared / "data"
    training = data / "mail-enron-training"
    commands.append(["-m", "benchmarks.real_mail", training])
    commands.append(["-m", "benchmarks.recall", data / "locomo-1-5.json"])
    commands.append(["-m", "benchmarks.scripted", training / "hyatt-k", training / "keiser-k"])
    commands.append(["-m", "benchmarks.research", data])

# Some call `openbrain`, which lies beside this interpreter.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
for command in commands:
    print("\n$ python", *command, flush=True)
    subprocess.run([sys.executable, *map(str, command)], check=True)
