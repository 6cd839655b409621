"""A meeting's notes and turns are private, and are forgotten, together."""

from datetime import datetime

import pytest

from openbrain.config.settings import Source
from openbrain.run.gather import Intake
from openbrain.run.report import SourceReport
from openbrain.sources import Item, Person
from tests.access.test_marked_pages import told
from tests.forget.traces import traces
from tests.sync.machines import cli

TALK = """# Offsite

We met about the pelican.

Maya Lind: Have you thought about {}?
Tom Okafor: Yes, the kumquat is fine for me.
Maya Lind: Good. I will send you the marzipan plan by Friday.
Tom Okafor: Thanks.
"""
WORDS = ("pelican", "kumquat", "marzipan")


def met(maya, about="the venue"):
    maya.note("offsite.md", TALK.format(about))
    maya.run()
    assert "marzipan" in maya.page()


def ref_of(maya, word):
    return maya.cli("sql", f"SELECT ref FROM items WHERE text LIKE '%{word}%'", "--json").json[0][
        "ref"
    ]


@pytest.mark.parametrize("word", ["pelican", "kumquat"])
def test_a_mark_on_the_notes_or_on_a_turn_covers_the_meeting(maya, word):
    met(maya)
    assert told(maya, *WORDS)
    cli(maya, "private", ref_of(maya, word))
    assert told(maya, *WORDS) == []


def test_the_answer_to_a_private_question_is_private_until_that_is_released(maya):
    met(maya, "your salary increase")
    assert told(maya, *WORDS) == []
    cli(maya, "private", ref_of(maya, "salary"), "--remove")
    assert "marzipan" in told(maya, *WORDS)


@pytest.mark.parametrize("word", WORDS)
def test_forgetting_the_notes_or_a_turn_forgets_the_meeting_even_if_the_file_moves(maya, word):
    met(maya)
    cli(maya, "forget", ref_of(maya, word), "--purge", "--yes")
    assert traces(maya.home, *WORDS) == []
    (maya.notes / "offsite.md").rename(maya.notes / "moved.md")
    maya.run()
    assert traces(maya.home, *WORDS) == []


def test_the_turns_of_an_excluded_page_stay_out_with_it(maya):
    at = datetime.fromisoformat("2026-03-02T09:00+01:00")
    items = [
        item
        for key, editor in (("kumquat", "kim@bank.example"), ("pelican", "tom@fernway.example"))
        for item in (
            Item(kind="notion", key=key, at=at, text="Notes", author=Person(editor)),
            Item(kind="meeting", key=f"{key} 1", at=at, text=key, threads=(key,)),
        )
    ]
    source = Source(name="notion", kind="notion", exclude=("bank.example",))
    with maya.open() as workspace:
        ledger = workspace.wiki.read().ledger
        Intake(workspace, source, SourceReport("notion"), ledger).store(items)
        assert {one.item.key for one in workspace.archive.items.all()} == {"pelican", "pelican 1"}
