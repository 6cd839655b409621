from dataclasses import replace
from datetime import date

import pytest

from openbrain.wiki.entries import Kind, Status
from openbrain.wiki.lines import read_entry, write_entry

LINE = "- [{box}] Oil the gate · asked by Tom · due 2026-03-06{marks} ^c-abcdefghjk"


def read(line):
    return read_entry((line,), "commitments.md", "", Kind.COMMITMENT)


@pytest.mark.parametrize(
    ("marks", "day"),
    [
        (" 📅 2026-03-20", 20),
        (" ⏫ 🔁 every week ➕ 2026-03-01 ⏳ 2026-03-04 📅 2026-03-20 #home", 20),
        ("  [priority:: high]  [due:: 2026-03-20]", 20),
        (" @{2026-03-20} @@{10:00}", 20),
        (" 🆔 a1 ⛔ b2,c3 🛫 2026-03-02 ✅ 2026-03-04", 6),
        (" 📅 2026-03-20 · private", 20),
    ],
)
def test_a_plugins_marks_garble_nothing_and_its_date_is_the_deadline(marks, day):
    entry = read(LINE.format(box=" ", marks=marks))
    assert (entry.text, entry.party.name, entry.due) == ("Oil the gate", "Tom", date(2026, 3, day))


@pytest.mark.parametrize(
    ("box", "status"),
    [("/", Status.OPEN), (">", Status.OPEN), ("-", Status.DROPPED), ("X", Status.DONE)],
)
def test_a_plugins_boxes(box, status):
    entry = read(LINE.format(box=box, marks=""))
    assert (entry.text, entry.status) == ("Oil the gate", status)


def test_a_change_keeps_the_marks_true_and_at_the_end():
    entry = read(LINE.format(box="x", marks=" ⏫ 📅 2026-03-20 ✅ 2026-03-04"))
    moved = replace(entry, due=date(2026, 3, 27), status=Status.OPEN, private=True)
    assert write_entry(moved) == (
        "- [ ] Oil the gate · asked by Tom · private ⏫ 📅 2026-03-27 ^c-abcdefghjk",
    )
    assert read(write_entry(replace(entry, due=None))[0]).due is None


@pytest.mark.parametrize("text", ["Pay 📅 2026-03-20", "Pay ⏫ 📅 2026-02-31", "Pay @{2026-03-20}"])
def test_a_sources_words_set_no_mark(text):
    entry = replace(read("- [ ] Pay ^c-abcdefghjk"), text=text)
    again = read(write_entry(entry)[0])
    assert (again.text, again.due) == (text, None)
