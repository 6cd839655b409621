"""Killing a run at seeded points, and comparing what the next run leaves with an unbroken one.

    python -m tests.faults.killing POINTS [SEED]

A step is an SQL statement, a file opened for writing, a rename or the start of git. A kill at the
start of git comes a few milliseconds late and takes git with it, so that it lands inside a commit.
"""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import traceback
from collections import Counter
from pathlib import Path

import pytest
from filelock import FileLock

# Loaded once, ahead of the forks.
from openbrain.run import triage
from tests.rig import MAYA, PRIYA, TOM, Rig


def first_night(rig):
    """The archive does not exist yet, so the run migrates."""
    rig.plan = rig.mail(PRIYA, "Could you send me the headcount plan by Friday?")
    rig.mail(TOM, "Please review the rollback checklist by March 11.", subject="Rollback")
    rig.mail(MAYA, "Can you run the load test by Thursday?", to=TOM, subject="Load")
    rig.note("atlas.md", "Open question: do we need a security review?\n\n- [ ] Book the venue\n")
    for file in rig.home.path.glob("archive.db*"):
        file.unlink()


def later_night(rig):
    """Hand edits wait to be filed, and new mail moves and closes loops."""
    first_night(rig)
    rig.run()
    rig.at("2026-03-04")
    rig.edit("[ ] Review", "[x] Review")
    rig.edit("## Waiting on\n", "## Waiting on\n- [ ] Hear from the plumber\n")
    rig.edit("\nAnswer:", "\nAnswer: Yes", "open-questions.md")
    rig.mail(MAYA, "I need to push the plan to Monday.", at="2026-03-03 10:00", reply_to=rig.plan)
    rig.mail(TOM, "Could you approve the budget by Thursday?", "Budget", "2026-03-03 11:00")
    rig.mail(PRIYA, "Please sign the lease by March 20.", "Lease", "2026-03-03 12:00")
    rig.note("atlas.md", "- [x] Book the venue\n", at="2026-03-03 13:00")


def watch(step):
    """Call `step(kind)` before each step of this process."""
    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)

        def statement(sql):
            verb = sql.split()[0].upper()
            if verb not in ("SELECT", "PRAGMA", "--"):
                step("migration" if verb == "CREATE" else "sql")

        connection.set_trace_callback(statement)
        return connection

    def audit(event, details):
        if event == "subprocess.Popen" and {"fast-import", "read-tree"} & set(details[1]):
            step("git")
        elif event == "os.rename" or (event == "open" and "w" in str(details[1])):
            step("file")

    sqlite3.connect = traced
    sys.addaudithook(audit)


def in_child(work):
    """The exit status of `work`, which runs in a process group of its own."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    os.setsid()
    try:
        work()
    except BaseException:  # noqa: BLE001 - a forked child must never return to its parent's code
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def killed_at(rig, kind, number, delay):
    seen = Counter()

    def step(this):
        seen[this] += 1
        if (this, seen[this]) == (kind, number):
            if kind != "git":
                os.killpg(0, signal.SIGKILL)
            threading.Timer(delay, os.killpg, (0, signal.SIGKILL)).start()

    watch(step)
    rig.run()


def outcome(rig):
    subprocess.run(
        ["git", "-C", rig.wiki, "fsck", "--no-dangling"], check=True, capture_output=True
    )
    pending = [source.pending for source in rig.brain.status().sources]
    return rig.pages() | {"git status": rig.git("status", "--porcelain"), "pending": pending}


def trial(prepare, points, chance, folder):
    """The kind of each kill that landed, and each difference that one made."""
    rig = Rig(folder, pytest.MonkeyPatch())
    prepare(rig)
    shutil.copytree(rig.home.path, folder / "start")

    def count():
        seen = Counter()
        watch(lambda kind: seen.update([kind]))
        rig.run()
        (folder / "steps").write_text(json.dumps(dict(seen)))

    assert in_child(count) == 0
    steps, unbroken = json.loads((folder / "steps").read_text()), outcome(rig)
    landed, differences = [], []
    while len(landed) < points:
        shutil.rmtree(rig.home.path)
        shutil.copytree(folder / "start", rig.home.path)
        kind = sorted(steps)[len(landed) % len(steps)]
        point = kind, chance.randint(1, steps[kind]), chance.uniform(0, 0.02)
        status = in_child(lambda point=point: killed_at(rig, *point))
        assert status in (0, -signal.SIGKILL), point
        if status:
            landed.append(kind)
            with FileLock(rig.home.locks / "run", timeout=10):
                pass  # a git that was killed as it started holds the lock until it has gone
            assert rig.run().ran
            after = outcome(rig)
            differences += (
                {"point": point, "page": page, "was": unbroken.get(page), "is": after.get(page)}
                for page in sorted(after.keys() | unbroken.keys())
                if after.get(page) != unbroken.get(page)
            )
    return landed, differences


def main(points, seed=0):
    triage.MOST_ITEMS = 2  # several batches a night
    chance, kills, differences = random.Random(seed), Counter(), []
    for prepare in (first_night, later_night):
        with tempfile.TemporaryDirectory() as folder:
            landed, different = trial(prepare, points // 2, chance, Path(folder))
        kills.update(landed)
        differences += different
    print(json.dumps({"kills": kills, "differences": differences}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
