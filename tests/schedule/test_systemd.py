import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from openbrain.config.settings import load_settings
from openbrain.schedule import cron, jobs, systemd
from tests.schedule.brains import schedule, settings_for

ANALYZE = shutil.which("systemd-analyze")
needs_systemd = pytest.mark.skipif(not ANALYZE, reason="systemd-analyze is not installed")


def analyze(*arguments, **variables):
    return subprocess.run(
        [ANALYZE, *arguments], env=os.environ | variables, capture_output=True, text=True
    )


@needs_systemd
def test_systemd_takes_the_units_and_reads_the_paths_as_they_are(
    brain, linux, tmp_path, monkeypatch
):
    python = str(brain.path / "python")
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr("sysconfig.get_path", lambda _: str(tmp_path))
    jobs.install(brain, settings_for("0 2 1 * sun"))
    verify = ["verify", "--user", "--man=no", *systemd.files(brain)]
    verified = analyze(*verify, XDG_RUNTIME_DIR=str(tmp_path))
    assert (verified.returncode, verified.stderr) == (0, "")
    dump = analyze(*verify, XDG_RUNTIME_DIR=str(tmp_path), SYSTEMD_LOG_LEVEL="debug").stdout
    assert f"Environment: OPENBRAIN_HOME={brain.path}\n" in dump
    assert f"StandardOutputFileToAppend: {brain.logs / 'job.log'}\n" in dump
    assert "Persistent: yes" in dump
    command = re.search("Command Line: (.*)", dump)[1]
    assert python.replace("$", "$$") in re.sub(r"\\(.)", r"\1", command)
    assert systemd.installed_command(brain)[0] == python


@needs_systemd
@pytest.mark.parametrize(
    "expression", ["0 2 * * *", "30 3 * * 7", "0 4 13 * fri", "5 */8 * 4,6 1-5", "0 0 31 * *"]
)
def test_the_timer_fires_when_cron_would(brain, expression):
    settings = settings_for(expression, "Asia/Kolkata")
    *events, half_hourly = re.findall("OnCalendar=(.*)", systemd.render(brain, settings)[1])
    options = ["--iterations=9", "--base-time=2026-03-02 00:00:00 UTC"]
    listing = analyze("calendar", *options, *events, TZ="UTC").stdout
    fired = sorted(set(re.findall(r"(?:elapse|#\d): \w+ (.{16})", listing)))
    moment, expected = datetime(2026, 3, 2, tzinfo=UTC), []
    for _ in range(9):
        moment = cron.next_after(expression, moment, settings.owner.zone)
        expected.append(f"{moment:%Y-%m-%d %H:%M}")
    assert fired[:9] == expected
    assert half_hourly == "*:0/30"


def test_set_starts_the_timer_and_remove_takes_it_away(brain, linux):
    linux.put("no-linger")
    assert "loginctl enable-linger" in schedule("set", "2am")
    service, timer = systemd.files(brain)
    assert linux.calls("systemctl")[1:4] == [
        ["--user", "daemon-reload"],
        ["--user", "enable", timer.name],
        ["--user", "restart", timer.name],
    ]
    shown = schedule("show", "--platform", "linux")
    assert service.read_text() in shown
    assert timer.read_text() in shown
    schedule("remove")
    assert list(timer.parent.iterdir()) == []
    assert not systemd.is_loaded(brain)


def test_a_stopped_timer_is_a_problem(brain, linux):
    schedule("set", "2am")
    assert jobs.problems(brain, load_settings(brain)) == []
    systemd.unload(brain)
    (problem,) = jobs.problems(brain, load_settings(brain))
    assert "not loaded" in problem.cause
