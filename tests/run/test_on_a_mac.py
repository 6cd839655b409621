"""A night on a Mac, with stand-ins that behave as Apple documents."""

import errno
import os
import threading

import pytest

from openbrain.config.settings import Limits
from openbrain.run import gather
from openbrain.sources import folders
from tests.cli.wizard.machine import machine  # noqa: F401
from tests.rig import PRIYA


@pytest.fixture
def prompt():
    """Blocks like a privacy dialog that nobody answers."""
    answered = threading.Event()
    yield answered.wait
    answered.set()


def night_without_notes(maya):
    maya.mail(PRIYA, "Maya, can you send me the headcount plan by Friday?")
    mail, notes = maya.brain.run().sources
    assert (mail.fetched, mail.error) == (1, None)
    assert "Full Disk Access" in notes.error


@pytest.mark.parametrize("denied", [False, True])
def test_a_privacy_prompt_or_refusal_fails_only_its_source(maya, monkeypatch, prompt, denied):
    maya.note("plan.md", "A plan.")
    scandir = os.scandir

    def guarded(path):
        if str(path) == str(maya.notes):
            if denied:
                raise PermissionError(errno.EPERM, "Operation not permitted")
            prompt()
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    monkeypatch.setattr(folders, "OPENING_SECONDS", 3)
    night_without_notes(maya)


def test_a_folder_that_hangs_further_in_ends_with_its_share_of_the_time(maya, monkeypatch, prompt):
    maya.note("plan.md", "A plan.")
    (maya.notes / "Documents").mkdir()
    scandir = os.scandir
    monkeypatch.setattr(
        os, "scandir", lambda path: (str(path).endswith("Documents") and prompt()) or scandir(path)
    )
    monkeypatch.setattr(gather, "LAST_PAGE_SECONDS", 3)
    maya.configure(limits=Limits(run_minutes=0.01))
    night_without_notes(maya)


def test_a_due_night_stays_awake_and_waits_for_the_network(maya, machine):  # noqa: F811
    machine.has("scutil")
    holder = machine.folder / "caffeinate"
    holder.write_text(f'#!/bin/sh\necho "$@" >> "{machine.folder}/held"\n')
    holder.chmod(0o755)
    for _ in range(2):
        assert maya.cli("run", "--if-due").code == 0
    assert machine.calls("scutil") == [["-w", "State:/Network/Global/IPv4", "-t", "90"]]
    assert (machine.folder / "held").read_text() == f"-i -s -w {os.getpid()}\n"


def test_a_macs_stub_git_gets_its_remedy(maya, machine):  # noqa: F811
    (machine.folder / "git").unlink()
    machine.has("launchctl", "git").put("refuse-git")
    failed = maya.cli("init", "--yes", "--no-schedule")
    assert failed.code == 1 and "xcode-select --install" in failed.err


def test_a_git_that_became_a_stub_gets_the_same_remedy_at_night(maya, machine):  # noqa: F811
    maya.mail(PRIYA, "Maya, can you send me the headcount plan by Friday?")
    (machine.folder / "git").unlink()
    (machine.has("launchctl").folder / "git").write_text("#!/bin/sh\nexit 1\n")
    (machine.folder / "git").chmod(0o755)
    failed = maya.cli("run")
    assert failed.code == 1 and "xcode-select --install" in failed.err
