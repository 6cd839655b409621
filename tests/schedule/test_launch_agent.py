import os
import plistlib
import sysconfig
from pathlib import Path

import pytest

from openbrain.config.home import Home
from openbrain.config.settings import load_settings
from openbrain.errors import OpenBrainError
from openbrain.schedule import jobs, launch_agent, system
from tests.schedule.brains import schedule, settings_for

SCRIPT = str(Path(sysconfig.get_path("scripts"), "openbrain"))
# From launchd.plist(5).
KEY_TYPES = {
    "Label": str,
    "ProgramArguments": list,
    "EnvironmentVariables": dict,
    "StartCalendarInterval": list,
    "StartInterval": int,
    "RunAtLoad": bool,
    "MaterializeDatalessFiles": bool,
    "StandardOutPath": str,
    "StandardErrorPath": str,
    "Umask": int,
}


def plist(home, settings):
    return plistlib.loads(launch_agent.render(home, settings)[0].encode())


def causes(home):
    return " ".join(problem.cause for problem in jobs.problems(home, load_settings(home)))


def test_show_prints_only_a_plist_that_launchd_would_take(brain, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    schedule("set", "2am", "--no-install")
    text = schedule("show", "--platform", "macos")
    job = plistlib.loads(text.encode())
    assert {key: type(value) for key, value in job.items()} == KEY_TYPES
    assert job["ProgramArguments"] == [SCRIPT, "run", "--if-due"]
    assert job["MaterializeDatalessFiles"]
    assert job["EnvironmentVariables"]["OPENBRAIN_HOME"] == str(brain.path)
    assert job["StandardOutPath"] == job["StandardErrorPath"] == str(brain.logs / "job.log")
    assert job["StartCalendarInterval"] == [{"Hour": 2, "Minute": 0}]
    assert (job["StartInterval"], job["RunAtLoad"]) == (1800, True)
    assert "sk-secret" not in text
    assert "OPENBRAIN_NOW" not in text


@pytest.mark.parametrize(
    ("cron", "zone", "entries"),
    [
        ("30 3 * * 7", "Europe/Berlin", [{"Weekday": 0, "Hour": 3, "Minute": 30}]),
        ("0 2 1 6 *", "Europe/Berlin", [{"Month": 6, "Day": 1, "Hour": 2, "Minute": 0}]),
        (
            "0 2 1 * mon",
            "Europe/Berlin",
            [{"Day": 1, "Hour": 2, "Minute": 0}, {"Weekday": 1, "Hour": 2, "Minute": 0}],
        ),
        ("0 2 1 * 0-6", "Europe/Berlin", [{"Hour": 2, "Minute": 0}]),
        ("*/20 * * * 1-5", "Europe/Berlin", [{"Minute": 0}, {"Minute": 20}, {"Minute": 40}]),
        ("0 2 * * sun", "Asia/Kolkata", [{"Weekday": 6, "Hour": 21, "Minute": 30}]),
        ("0 2 1 6 *", "Asia/Kolkata", [{"Hour": 21, "Minute": 30}]),
        ("0 22 * * sat", "America/New_York", [{"Weekday": 0, "Hour": 4, "Minute": 0}]),
    ],
)
def test_the_calendar_is_on_the_macs_clock(brain, mac, cron, zone, entries):
    assert plist(brain, settings_for(cron, zone))["StartCalendarInterval"] == entries


def test_each_home_has_one_label(brain, tmp_path):
    (tmp_path / "link").symlink_to(brain.path)
    assert launch_agent.label(Home(tmp_path / "link")) == launch_agent.label(brain)
    assert launch_agent.label(Home(tmp_path / "other")) != launch_agent.label(brain)


def test_the_job_uses_the_link_that_outlives_an_upgrade_if_it_is_ours(machine):
    link = machine.folder / "openbrain"
    link.symlink_to(SCRIPT)
    assert system.openbrain_command() == [str(link)]
    link.unlink()
    machine.has("openbrain")
    assert system.openbrain_command() == [SCRIPT]


def test_set_replaces_the_job_and_remove_takes_it_away(brain, mac):
    schedule("set", "2am")
    schedule("set", "3am")
    (file,) = (Path.home() / "Library/LaunchAgents").iterdir()
    assert plistlib.loads(file.read_bytes())["StartCalendarInterval"] == [{"Hour": 3, "Minute": 0}]
    assert mac.calls("launchctl").count(["bootstrap", f"gui/{os.getuid()}", str(file)]) == 2
    schedule("remove")
    assert not file.exists()
    assert not launch_agent.is_loaded(brain)
    assert mac.calls("sudo") == []


def test_problems_name_what_stops_the_job(brain, mac):
    schedule("set", "2am")
    assert causes(brain) == ""
    launch_agent.unload(brain)
    assert "not loaded" in causes(brain)
    brain.logs.rmdir()
    assert "folder for its log" in causes(brain)
    (file,) = launch_agent.files(brain)
    file.write_text(file.read_text().replace(SCRIPT, "/gone/openbrain"))
    assert "no longer starts: /gone/openbrain" in causes(brain)
    file.write_text(file.read_text().replace("MaterializeDatalessFiles", "LowPriorityIO"))
    assert "out of date" in causes(brain)
    file.write_text(file.read_text()[:300])
    assert "damaged" in causes(brain)
    file.unlink()
    assert "missing" in causes(brain)


def test_a_refusal_by_launchd_has_a_cause_and_a_remedy(brain, mac):
    mac.put("refuse-launchctl")
    with pytest.raises(OpenBrainError, match=r"launchctl: refused\. Log in"):
        schedule("set", "2am")


def test_a_line_break_in_the_home_is_refused(mac, tmp_path):
    with pytest.raises(OpenBrainError, match="control character in OPENBRAIN_HOME"):
        jobs.install(Home(tmp_path / "two\nlines"), settings_for())


def test_the_probe_runs_through_launchd_and_leaves_nothing(brain, mac):
    schedule("set", "4am", "--no-install")
    assert "At 04:00 every day" in jobs.probe(brain, ["schedule", "show"])
    assert list(mac.folder.glob("loaded-*")) == []


def test_a_probe_that_hangs_is_unloaded(brain, mac, monkeypatch):
    mac.put("hang")
    monkeypatch.setattr(launch_agent, "PROBE_SECONDS", 0)
    with pytest.raises(OpenBrainError, match="did not finish"):
        jobs.probe(brain, ["--help"])
    assert list(mac.folder.glob("loaded-*")) == []
