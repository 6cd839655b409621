"""A night on which only the date has changed takes a short cut, to the same wiki."""

from datetime import date, timedelta

from openbrain import backup
from openbrain import views as pages
from openbrain.actions import project_edits
from openbrain.run import tidy
from openbrain.run.consolidate import consolidate
from openbrain.wiki.entries import Kind
from tests.rig import MAYA, PRIYA
from tests.views.furnish import entry, put


def what_a_whole_tidy_would_change(maya):
    with maya.open() as workspace:
        draft = workspace.wiki.read()
        before = draft.save()
        consolidate(workspace, draft)
        pages.refresh(workspace, draft)
        return [path for path, text in draft.save().items() if before.get(path) != text]


def test_quiet_nights_leave_nothing_for_a_whole_tidy(maya, monkeypatch):
    asked = maya.mail(PRIYA, "Could you send me the Atlas plan by Friday?", "Atlas")
    maya.mail(MAYA, "I will book the Atlas venue by 20 March.", reply_to=asked)
    maya.run()
    with maya.open() as workspace:
        project_edits.create(workspace, "Atlas")
    flight = entry(Kind.LOGISTICS, "Flight", "personal-logistics.md", on="2026-03-12")
    put(maya, flight, entry(Kind.QUESTION, "Who pays?", "open-questions.md", on="2026-03-02"))
    whole, nights = [], (0, 1, 4, 12, 18, 19, 35, 36, 70, 130)
    monkeypatch.setattr(tidy, "consolidate", lambda *both: whole.append(consolidate(*both)))
    for days in nights:
        maya.at(date(2026, 3, 3) + timedelta(days))
        maya.run()
        assert what_a_whole_tidy_would_change(maya) == [], days
    assert "Dormant" in maya.page("projects/index.md") and "Flight" not in maya.page(flight.page)
    assert 0 < len(whole) <= len(nights) // 2


def test_a_new_date_alone_makes_no_backup_but_a_typed_line_does(maya):
    maya.run()
    maya.at("2026-03-04")
    maya.run()
    assert len(backup.listed(maya.home)) == 1
    maya.write("today.md", maya.page("today.md") + "\nMy own remark.\n")
    maya.run()
    assert len(backup.listed(maya.home)) == 2
