"""Keeping a Mac awake for a run, and waiting for its network after a wake."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from shutil import which

from openbrain.schedule import system

NETWORK_SECONDS = 90


@contextmanager
def kept_awake() -> Iterator[None]:
    """Hold off sleep during the block, where the machine has `caffeinate`.

    `-i` counts only in a full wake, and `-s` in a dark wake on mains power. `-w` lets go if this
    process is killed. It is a child and not the job's program, whose name Login Items shows.
    """
    if not (program := which("caffeinate")):
        yield
        return
    command = [program, "-i", "-s", "-w", str(os.getpid())]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as holder:
        try:
            yield
        finally:
            holder.terminate()


def wait_for_network() -> None:
    """Return once the system has a network, or after `NETWORK_SECONDS`. Nothing is contacted.

    The run goes on either way: files need no network, and a source that fails makes the night
    due again the same day.
    """
    if which("scutil"):
        system.attempt("scutil", "-w", "State:/Network/Global/IPv4", "-t", str(NETWORK_SECONDS))
    elif which("nm-online"):
        system.attempt("nm-online", "--quiet", "--timeout", str(NETWORK_SECONDS))
