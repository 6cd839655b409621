"""A meeting's notes and turns are private, and are forgotten, together."""

import pytest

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
