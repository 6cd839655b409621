"""A first run and start-up on 5,000 real mails, with the default reader and encoder.

    python -m benchmarks.real_mail DATA/mail-enron-training

Twenty mailboxes are read as one person's. It only calls commands, so it can time any release.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import openbrain, start_up


def main(training: Path) -> None:
    labels = sorted(training.glob("*/gold.json"))[:20]
    golds = [json.loads(path.read_bytes()) for path in labels]
    emails = (f"--email={email}" for gold in golds for email in gold["owner"]["emails"])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["OPENBRAIN_HOME"] = str(Path(scratch, "home"))
        os.environ["OPENBRAIN_NOW"] = max(gold["now"] for gold in golds)
        mail = Path(scratch, "mail")
        for path, gold in zip(labels, golds, strict=True):
            for name in gold["messages"]:
                copy = mail / path.parent.name / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes((path.parent / name).read_bytes())
        openbrain("init", "--yes", "--no-schedule", "--name=Owner", *emails)
        openbrain("source", "add", "mail", f"--set=path={mail}")
        began = time.monotonic()
        first = openbrain("run", "--since=1990-01-01")
        waited = time.monotonic() - began
        print(f"first run: {waited:.0f} s, {first.seconds:.0f} s of CPU, {first.megabytes:.0f} MB")
        start_up()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
