"""Starting a run that goes on by itself, for a surface that cannot wait for it."""

import os
import subprocess
import sys
import threading
import time

from openbrain.errors import OpenBrainError
from openbrain.health import outcome
from openbrain.schedule.log import job_log, rotate_job_log
from openbrain.workspace import Workspace

START_SECONDS = 20


def start_run(workspace: Workspace) -> None:
    """Start `openbrain run` unless one is in progress, and return once health shows it.

    It has a process of its own, so that it outlives the caller and gives its memory back.
    """
    home, runs = workspace.home, workspace.archive.runs
    if not workspace.settings.sources:
        raise OpenBrainError("There is no source to read.", "Add one with `openbrain source add`.")
    before = runs.last()
    if before and outcome(workspace, before) == "running":
        return
    rotate_job_log(home)
    with job_log(home).open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "openbrain", "run"],
            cwd=home.path,
            env={**os.environ, "OPENBRAIN_HOME": str(home.path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
    deadline = time.monotonic() + START_SECONDS
    while process.returncode is None and runs.last() == before and time.monotonic() < deadline:
        time.sleep(0.1)
    if process.returncode and runs.last() == before:
        raise OpenBrainError("The run could not start.", "Run `openbrain run` to see why.")
