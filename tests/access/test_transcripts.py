"""Marks and tombstones hold for a transcript: when it moves, and through its event or speakers."""

import pytest

from tests.access.test_marked_pages import told
from tests.access.test_meetings import WORDS, ref_of
from tests.access.test_no_leak import DANA
from tests.forget.traces import traces
from tests.sync.machines import bare, cli, loop, second_machine

ADDRESS = "dana@lab.zorblat.example"
CALL = """WEBVTT

00:00:01.000 --> 00:00:04.000
Maya Lind: Have you thought about the pelican?

00:00:05.000 --> 00:00:08.000
Dana Quillfeather: Yes, the kumquat is fine for me.

00:00:09.000 --> 00:00:12.000
Maya Lind: Good. I will send you the marzipan plan by Friday.
"""
EVENT = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:1
DTSTART:20260302T090000Z
DTEND:20260302T100000Z
SUMMARY:Walrus talk
ATTENDEE;CN=Dana Quillfeather:mailto:dana@lab.zorblat.example
{}END:VEVENT
END:VCALENDAR
"""


@pytest.fixture
def call(maya, tmp_path):
    (tmp_path / "zoom").mkdir()
    (file := tmp_path / "zoom/2026-03-02 10.00 call.vtt").write_text(CALL)
    maya.add_source("meetings", path=file.parent)
    return file


@pytest.fixture
def event(maya, call, tmp_path):
    (file := tmp_path / "work.ics").write_text(EVENT.format(""))
    maya.add_source("calendar", path=file)
    return file


def stored(maya, *words):
    text = maya.cli("sql", "SELECT text FROM items", "--json").out
    return [word for word in words if word in text]


def moved_and_corrected(call):
    call.unlink()
    call.with_stem("2026-03-02 10.00 old").write_text(CALL.replace("fine", "very fine"))


def test_a_marked_transcript_stays_private_when_it_is_moved_and_corrected(maya, call):
    maya.run()
    cli(maya, "private", ref_of(maya, "kumquat"))
    moved_and_corrected(call)
    maya.run()
    assert stored(maya, "very fine") and told(maya, *WORDS) == []


def test_a_forgotten_transcript_stays_away_but_another_in_its_place_is_read(maya, call):
    maya.run()
    cli(maya, "forget", ref_of(maya, "kumquat"), "--yes")
    moved_and_corrected(call)
    call.write_text(CALL.replace("the ", "the gecko, or ").replace("kumquat", "fig"))
    maya.run()
    assert stored(maya, "the pelican", "kumquat", "gecko") == ["gecko"]


def test_a_turn_that_is_forgotten_on_another_machine_takes_its_meeting(maya, call, tmp_path):
    maya.run()
    cli(maya, "sync", host := bare(tmp_path / "host.git"))
    cli(laptop := second_machine(maya, tmp_path / "laptop"), "sync", host)
    cli(laptop, "forget", ref_of(maya, "marzipan"), "--yes")
    cli(laptop, "sync")
    cli(maya, "sync")
    assert stored(maya, *WORDS) == []


@pytest.mark.parametrize("line", ["CLASS:PRIVATE\n", "DESCRIPTION:About your salary\n"])
def test_a_meeting_is_private_once_its_event_is(maya, event, line):
    maya.run()
    assert told(maya, "walrus", "kumquat") == ["walrus", "kumquat"]
    event.write_text(EVENT.format(line))
    maya.run()
    assert told(maya, "walrus", "kumquat") == []


def test_a_forgotten_event_takes_its_title_from_the_meeting(maya, event):
    maya.run()
    cli(maya, "forget", ref_of(maya, "Walrus"), "--purge", "--yes")
    assert traces(maya.home, "walrus") == [] and stored(maya, "kumquat")


def test_a_speaker_is_marked_and_forgotten_by_an_address_that_came_later(maya, call):
    maya.run()
    maya.mail(DANA, "Hello there.")
    maya.run()
    cli(maya, "private", "--person", ADDRESS)
    assert told(maya, "kumquat", "quillfeather") == []
    cli(maya, "forget", "--person", ADDRESS, "--purge", "--yes")
    assert traces(maya.home, "kumquat", "quillfeather") == []


def test_what_an_excluded_guest_said_is_not_kept(maya, event):
    cli(maya, "source", "edit", "meetings", "--exclude", "zorblat.example")
    maya.run()
    assert stored(maya, *WORDS) == ["pelican", "marzipan"]


def test_a_forgotten_promise_is_not_learnt_again_from_a_moved_transcript(maya, call):
    maya.run()
    cli(maya, "forget", loop(maya, "marzipan").id, "--yes")
    moved_and_corrected(call)
    maya.run()
    assert "marzipan" not in maya.page()
