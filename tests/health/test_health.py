"""Every surface tells the same of a night that did not go well."""

import shutil
import signal
import subprocess
import sys

import pytest

from openbrain.actions.nights import nights
from openbrain.config.settings import Limits, Schedule
from tests.rig import PRIYA

KILLED_WHILE_FETCHING = """
import os, signal
from openbrain import Brain
Brain().run(progress=lambda step: "fetched" in step and os.kill(os.getpid(), signal.SIGKILL))
"""


@pytest.fixture
def desktop(maya, monkeypatch):
    shown = []
    notify = lambda title, text: shown.append(text)  # noqa: E731
    monkeypatch.setattr("openbrain.actions.notifications.notify", notify)
    return shown


def told(maya):
    """The account of health, after checking that each command gives it."""
    health = maya.brain.status().health
    status, today = maya.cli("status"), maya.cli("today").out
    assert status.code == (0 if health.ok else 1)
    for line in health.lines:
        assert line in status.out + status.err and line in today
    assert ("Nothing needs you today" in today) <= (health.state == "ok")
    assert ("OpenBrain: " in (context := maya.cli("context").out)) == (health.state != "ok")
    assert health.summary in context
    return health


def outcomes(maya):
    with maya.open() as workspace:
        found = nights(workspace)
    return [(found.outcomes[run.id], run.cause) for run in found.runs]


def test_a_new_brain_and_a_good_night(maya):
    assert told(maya).state == "new"
    maya.run()
    assert (told(maya).state, told(maya).lines) == ("ok", ())
    assert "progress" not in maya.page("today.md")
    maya.at("2026-03-09")
    assert told(maya).state == "stale" and "no schedule is set" in told(maya).notes[0]


def test_the_token_cap_says_what_is_unread_why_and_what_to_do(maya, model, desktop):
    for number in range(30):
        maya.mail(PRIYA, f"Item {number}. " + "It has many words in it. " * 30, f"Item {number}")
    maya.configure(limits=Limits(run_tokens=1), schedule=Schedule(cron="0 2 * * *"))
    assert maya.cli("run", "--if-due").code == 0
    health = told(maya)
    [problem] = health.problems
    assert (health.state, health.unread) == ("behind", 30)
    assert "30 items are unread" in problem and "run_tokens" in problem
    assert "30 items are unread" in maya.page("today.md")
    assert len(desktop) == 1 and health.summary in desktop[0]
    maya.configure(limits=Limits())
    maya.run()
    assert told(maya).state == "ok" and [o for o, _ in outcomes(maya)] == ["ok", "stopped"]


def test_a_killed_run_is_told_until_the_next_one(maya):
    maya.mail(PRIYA, "Could you send me the plan by Friday?")
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_FETCHING], check=False)
    assert killed.returncode == -signal.SIGKILL
    [problem] = told(maya).problems
    assert "was cut off" in problem and "1 item is unread" in problem
    maya.brain.run(dry_run=True)
    assert told(maya).problems == (problem,)
    maya.run()
    assert told(maya).ok and [o for o, _ in outcomes(maya)] == ["ok", "killed"]


def test_a_run_in_progress_is_running(maya):
    seen = []
    maya.run(progress=lambda step: step == "mail: fetching" and seen.append(told(maya)))
    assert [(health.state, health.ok) for health in seen] == [("running", True)]


def test_an_old_failed_night_keeps_its_cause(maya):
    maya.mailbox.rename(gone := maya.mailbox.with_name("gone"))
    maya.brain.run()
    assert told(maya).state == "failed" and "mailbox" not in maya.cli("context").out
    gone.rename(maya.mailbox)
    maya.run()
    _, (outcome, cause) = outcomes(maya)
    assert told(maya).ok and outcome == "failed" and "mailbox" in cause


def test_a_crash_is_a_failure_with_a_cause(maya):
    def crash(step):
        raise MemoryError

    with pytest.raises(MemoryError):
        maya.brain.run(progress=crash)
    assert "MemoryError" in told(maya).problems[0]


def test_a_backup_that_fails_is_told_until_one_succeeds(maya):
    shutil.rmtree(maya.home.backups, ignore_errors=True)
    maya.home.backups.write_text("in the way")
    maya.run()
    assert told(maya).problems[0].startswith("The last backup failed.")
    maya.home.backups.unlink()
    maya.run()
    assert told(maya).ok


def test_a_sync_that_fails_is_told_until_it_is_turned_off(maya, tmp_path):
    subprocess.run(["git", "init", "-q", "--bare", remote := tmp_path / "remote"], check=True)
    assert maya.cli("sync", remote, "--plain").code == 0
    maya.configure(sources=())
    assert (told(maya).state, told(maya).lines) == ("ok", ())
    shutil.rmtree(remote)
    maya.run()
    assert told(maya).problems[0].startswith("The last sync failed.")
    maya.cli("sync", "--off")
    assert told(maya).ok
