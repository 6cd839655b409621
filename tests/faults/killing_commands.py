"""Killing an encrypted sync and a purge at seeded points. Doing it again must finish the job.

python -m tests.faults.killing_commands POINTS [SEED]
"""

import itertools
import os
import random
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest

from tests.faults.killing import in_child, watch
from tests.forget.traces import traces
from tests.rig import PRIYA, TOM, Rig
from tests.sync.machines import bare, cli, loop, second_machine

PURGE = ("forget", "--person", "priya@fernway.example", "--purge", "--yes")


def prepare(folder):
    """Two machines, each with a change that the other lacks."""
    maya = Rig(folder, pytest.MonkeyPatch())
    maya.mail(PRIYA, "Could you send me the zanzibar dossier by Friday?", subject="Dossier")
    maya.mail(TOM, "Could you send me the travel budget by Friday?", subject="Budget")
    maya.run()
    laptop = second_machine(maya, folder / "laptop")
    cli(maya, "sync", bare(folder / "host.git"))
    cli(laptop, "sync", folder / "host.git")
    laptop.brain.done(loop(laptop, "budget").id)
    cli(laptop, "sync")
    maya.write("notes/plan.md", "Wombats.\n")
    return maya, laptop


def killed_at(rig, command, number):
    """Every start of git is a step here, since these commands are mostly git."""
    steps = itertools.count(1)

    def step(*_):
        if next(steps) == number:
            os.killpg(0, signal.SIGKILL)

    watch(step)
    sys.addaudithook(lambda event, _: event == "subprocess.Popen" and step())
    cli(rig, *command)


def main(points, seed=0):
    chance, kills = random.Random(seed), 0
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(HOME=name, PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
        folder, start = Path(name, "work"), Path(name, "start")
        maya, laptop = prepare(folder)
        shutil.copytree(folder, start)
        while kills < points:
            shutil.rmtree(folder)
            shutil.copytree(start, folder)
            command, most = ((("sync",), 130), (PURGE, 330))[kills % 2]
            point = command, chance.randint(1, most)
            status = in_child(lambda point=point: killed_at(maya, *point))
            assert status in (0, -signal.SIGKILL), point
            if status:
                kills += 1
                cli(maya, *command)
                cli(laptop, "sync")
                for rig in (maya, laptop):
                    assert loop(rig, "budget").status == "done", point
                    assert "Wombats." in rig.page("notes/plan.md"), point
                    assert bool(traces(rig.home, "zanzibar")) == (command != PURGE), point
    print(kills)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
