import csv
import json
import os
import subprocess
import sys
from datetime import date

import pytest
from icalendar import Calendar

from openbrain.wiki import layout
from openbrain.wiki.entries import Direction, Entry, Party, Status

TEXTS = ["=SUM(A1:A9)", "Pay Zoë; +49 30, today", "@Tom owes the keys"]


@pytest.fixture
def busy(maya):
    states = (
        {"due": date(2026, 3, 9)},
        {"status": Status.DONE},
        {"direction": Direction.OWED_TO_ME, "party": Party("-Tom")},
    )
    with maya.open() as workspace, workspace.wiki.edit("Add") as draft:
        for letter, text, state in zip("abc", TEXTS, states, strict=True):
            entry = Entry(id=f"c-{letter * 10}", text=text, page=layout.COMMITMENTS, **state)
            draft.put(layout.filed(entry))
    return maya


def test_text_stays_text_in_a_spreadsheet(busy, tmp_path):
    busy.cli("export", tmp_path / "loops.CSV")
    with (tmp_path / "loops.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["id"])
    assert [(row["text"], row["due"], row["status"], row["name"]) for row in rows] == [
        ("'=SUM(A1:A9)", "2026-03-09", "open", ""),
        ("Pay Zoë;' +49 30, today", "", "done", ""),
        ("'@Tom owes the keys", "", "open", "'-Tom"),
    ]


def test_to_dos(busy, tmp_path):
    busy.cli("export", tmp_path / "loops.txt", "--format", "ics")
    to_dos = Calendar.from_ical((tmp_path / "loops.txt").read_bytes()).walk("VTODO")
    first, second, third = sorted(to_dos, key=lambda to_do: to_do["uid"])
    assert [to_do["summary"] for to_do in (first, second, third)] == TEXTS
    assert (first.decoded("due"), second["status"]) == (date(2026, 3, 9), "COMPLETED")
    assert third["description"] == "Waiting on -Tom"


def test_standard_output_is_utf8_whatever_the_locale(busy):
    command, env = [sys.executable, "-m", "openbrain", "export"], {"PYTHONIOENCODING": "ascii"}
    printed = subprocess.run(command, capture_output=True, check=True, env=os.environ | env).stdout
    assert "Zoë" in json.loads(printed)["wiki"]["commitments.md"]


def test_wrong_usage_writes_nothing(maya):
    for arguments in (
        [maya.notes / "a.xlsx"],
        [maya.notes],
        [maya.notes / "absent" / "a.json"],
        [maya.home.settings],
        ["--page", "index.md"],
        [maya.notes / "a.json", "--html", maya.notes],
    ):
        assert maya.cli("export", *arguments).code == 2
    assert list(maya.notes.iterdir()) == []


def test_a_to_do_keeps_its_text_and_its_marks(maya):
    typed = "- [ ] Buy milk ;-) · unconfirmed\n- [ ] Copy C:\\Notes · private\n"
    maya.edit("## I owe\n", f"## I owe\n\n{typed}")
    assert "Buy milk ;-)" in exported_csv(maya)
    maya.cli("export", maya.notes / "all.ics", "--with-private")
    _, milk, copy = (maya.notes / "all.ics").read_text().split("BEGIN:VTODO")
    assert "(unconfirmed)" in milk and "CLASS" not in milk
    assert "SUMMARY:Copy C:\\\\Notes" in copy and "CLASS:PRIVATE" in copy


def exported_csv(maya):
    maya.cli("export", maya.notes / "loops.csv")
    return (maya.notes / "loops.csv").read_text()
