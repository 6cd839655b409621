import pytest

from openbrain.config.settings import Schedule
from tests.rig import PRIYA


@pytest.fixture
def desktop(maya, monkeypatch):
    shown = []
    monkeypatch.setattr(
        "openbrain.actions.notifications.notify", lambda title, text: shown.append(text)
    )
    maya.configure(schedule=Schedule(cron="0 2 * * *", digest_hour=8))
    return shown


def fire(maya, day, *times):
    for time in times:
        maya.at(day, time)
        code = maya.cli("run", "--if-due").code
    return code


def test_one_digest_a_day_and_none_on_an_empty_one(maya, desktop):
    fire(maya, "2026-03-02", "02:00", "08:00")
    maya.mail(PRIYA, "Could you send me the plan by tomorrow?")
    maya.edit(
        "## I owe\n",
        "## I owe\n- [ ] Pay Ann · due 2026-03-01\n- [ ] Scan · due 2026-03-01 · private\n",
    )
    fire(maya, "2026-03-03", "02:00", "07:30")
    assert desktop == []
    fire(maya, "2026-03-03", "08:00", "08:30")
    assert desktop == ["1 due, 1 overdue"]


def test_a_failed_night_is_announced_once_and_tried_again(maya, desktop):
    maya.mailbox.rename(gone := maya.mailbox.with_name("gone"))
    assert fire(maya, "2026-03-03", "02:00", "02:30") == 1
    assert desktop == ["mail failed. Run `openbrain doctor`."]
    assert "may be out of date" in maya.cli("commitments").err
    gone.rename(maya.mailbox)
    assert fire(maya, "2026-03-03", "04:00") == 0
    assert maya.brain.status().ok


def test_settings_that_stop_every_night_are_announced_too(maya, desktop):
    maya.home.settings.write_text("{")
    assert fire(maya, "2026-03-03", "02:00", "02:30") == 1
    assert desktop == ["The run failed. Run `openbrain doctor`."]
