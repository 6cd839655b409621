from openbrain.actions.first_run import first_look
from openbrain.run import night
from openbrain.text.progress import Counted
from tests.rig import PRIYA, TOM


def look(maya, progress=lambda _: None):
    with maya.open() as workspace:
        [source] = first_look(workspace, progress).sources
    return source


def test_a_first_look_reads_two_weeks_and_the_next_run_the_rest(maya, monkeypatch):
    monkeypatch.setattr(night, "FIRST_ITEMS", 1)
    maya.mail(TOM, "Maya, please send me the vendor list.", "Vendors", "2026-02-10 09:00")
    maya.mail(PRIYA, "Maya, can you send me the headcount plan by Friday?", at="2026-02-20 09:00")
    maya.mail(PRIYA, "Lunch was good.", "Lunch")
    told = []
    source = look(maya, told.append)
    assert (source.read, source.pending) == (2, 1)
    assert [(line.done, line.total) for line in told if isinstance(line, Counted)][-1] == (2, 2)
    assert "headcount" in maya.page() and "vendor" not in maya.page()
    assert maya.run(if_due=True).sources[0].pending == 0
    assert "vendor" in maya.page()


def test_a_first_look_at_an_old_mailbox_reads_its_newest(maya, monkeypatch):
    monkeypatch.setattr(night, "FIRST_ITEMS", 2)
    for day in (1, 2, 3):
        maya.mail(PRIYA, f"Day {day} went well.", f"Day {day}", f"2025-01-0{day} 09:00")
    source = look(maya)
    assert (source.read, source.pending) == (2, 1)
