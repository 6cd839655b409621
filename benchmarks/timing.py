"""The CPU time and peak memory of a command."""

import os
import subprocess
import sys
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def python(*arguments: object, tries: int = 1) -> Cost:
    costs = []
    for _ in range(tries):
        child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(child.pid, 0)
        assert status == 0, arguments
        unit = 2**20 if sys.platform == "darwin" else 2**10
        costs.append(Cost(used.ru_utime + used.ru_stime, used.ru_maxrss / unit))
    return min(costs)


def openbrain(*arguments: str, tries: int = 1) -> Cost:
    return python("-m", "openbrain", *arguments, tries=tries)


def start_up() -> None:
    unit = python("-c", "import typer", tries=9).seconds
    print(f"  import typer: {unit * 1000:.0f} ms")
    for command in ("--help", "run --if-due", "context", "run"):
        taken = openbrain(*command.split(), tries=7).seconds
        print(f"  openbrain {command}, with nothing new: {taken / unit:.1f} x import typer")
