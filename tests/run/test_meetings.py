import os
from datetime import datetime

import pytest

from tests.rig import MAYA, STRANGER, TOM

TALK = [
    ("Maya Lind", "What about the costs?"),
    ("Tom Okafor", "I'll send the vendor quote by Friday."),
    ("Maya Lind", "Good. I'll book the venue by Thursday."),
    ("Speaker 3", "I'll order the catering by Wednesday."),
]
CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:offsite
SUMMARY:Offsite planning
DTSTART:20260302T140000Z
DTEND:20260302T150000Z
ATTENDEE;CN=Maya Lind:mailto:maya@fernway.example
ATTENDEE;CN=Tom Okafor:mailto:tom@north.example
END:VEVENT
END:VCALENDAR
"""


def vtt(talk):
    cues = (f"00:0{n}.000 --> 00:09.000\n<v {who}>{said}</v>" for n, (who, said) in enumerate(talk))
    return "WEBVTT\n\n" + "\n\n".join(cues)


def text(talk):
    return "\n\n".join(f"{who}: {said}" for who, said in talk)


@pytest.fixture
def save(maya, tmp_path):
    folder = tmp_path / "meetings"
    folder.mkdir()

    def save(name, content, kind="meetings", at="2026-03-02T18:00+01:00"):
        if not any(folder.iterdir()):
            maya.add_source(kind, path=folder)
        (folder / name).write_text(content)
        os.utime(folder / name, (datetime.fromisoformat(at).timestamp(),) * 2)

    return save


@pytest.fixture
def calendar(maya, tmp_path):
    def add():
        (tmp_path / "work.ics").write_text(CALENDAR)
        maya.add_source("calendar", path=tmp_path / "work.ics")

    return add


def loops(maya):
    found = maya.cli("commitments", "--all", "--json").json
    return sorted((c["direction"], c["counterparty"] or "", c["due"] or "") for c in found)


@pytest.mark.parametrize("kind", ["meetings", "notes"])
@pytest.mark.parametrize(("name", "write"), [("Offsite.vtt", vtt), ("Offsite.md", text)])
def test_promises_go_to_whoever_made_them(maya, save, kind, name, write):
    save(name, write(TALK), kind)
    maya.run()
    assert loops(maya) == [
        ("i_owe", "Tom Okafor", "2026-03-05"),
        ("owed_to_me", "Tom Okafor", "2026-03-06"),
    ]
    [hit] = maya.cli("search", "catering", "--json").json
    assert hit["path"].endswith(name)


def test_a_speaker_is_the_known_person_and_never_a_stranger_of_that_name(maya, save):
    maya.mail(TOM, "Hello.")
    maya.mail(STRANGER, "Hello.")
    save("Offsite.vtt", vtt([*TALK[:2], TALK[0], ("Sam Vale", "I'll send the floor plan today.")]))
    maya.run()
    assert {party for _, party, _ in loops(maya)} == {"tom@fernway.example", "Sam Vale"}


def test_the_event_names_the_speakers_and_dates_a_late_download(maya, save, calendar):
    maya.mail(MAYA, "Hello.", to=TOM)
    talk = [TALK[0], ("Tom", "I'll send the vendor quote tomorrow.")]
    maya.at("2026-03-05")
    save("Offsite.vtt", vtt(talk), at="2026-03-04T10:00+01:00")
    calendar()
    maya.run()
    assert loops(maya) == [("owed_to_me", "tom@north.example", "2026-03-03")]
    [loop] = maya.cli("commitments", "--json").json
    assert loop["evidence"][0]["at"] == "2026-03-02T15:00:01+01:00"
    assert "Offsite planning" in maya.cli("show", loop["evidence"][0]["item"]).out


def test_the_other_voice_in_granola_binds_nobody_but_hears_the_owner(maya, save, calendar):
    talk = [("Them", TALK[1][1]), ("Me", TALK[2][1])]
    save("a.txt", f"Meeting Title: Offsite\nDate: Mar 2\n\nTranscript:\n{text(talk)}")
    calendar()
    maya.run()
    assert loops(maya) == [("i_owe", "tom@north.example", "2026-03-05")]


def test_a_request_is_of_whoever_answers_it(maya, save):
    talk = [
        ("Tom Okafor", "Could you send the seating plan by Friday?"),
        ("Ana Duarte", "Sure."),
        ("Tom Okafor", "Could you review the hotel contract by Thursday?"),
        ("Maya Lind", "Sure."),
    ]
    save("Offsite.vtt", vtt(talk))
    maya.run()
    assert loops(maya) == [("i_owe", "Tom Okafor", "2026-03-05")]


def test_a_podcast_among_the_notes_binds_nobody(maya, save):
    save("Episode 4.vtt", vtt([("Ana Duarte", "And you?"), TALK[1]]), "notes")
    maya.run()
    assert loops(maya) == []


def test_naming_a_speaker_later_adds_their_promise_and_doubles_nothing(maya, save):
    save("2026-03-02 Offsite.vtt", vtt(TALK))
    maya.run()
    before = loops(maya)
    named = vtt(TALK).replace("Speaker 3", "Ana Duarte")
    save("2026-03-02 Offsite.vtt", named, at="2026-03-02T20:00+01:00")
    maya.run()
    assert loops(maya) == sorted([*before, ("owed_to_me", "Ana Duarte", "2026-03-04")])


def test_a_name_beside_a_to_do_is_its_assignee_if_the_owner_knows_them(maya):
    maya.mail(TOM, "Hello.")
    boxes = ["Tom: price the gate", "Order the badges (Tom)", "Garden: sweep the path"]
    maya.note("Minutes.md", "## Action items\n" + "".join(f"- [ ] {box}\n" for box in boxes))
    maya.run()
    assert loops(maya) == [("i_owe", "", ""), *[("owed_to_me", "tom@fernway.example", "")] * 2]


def test_a_forgotten_persons_later_words_are_not_kept(maya, save):
    maya.mail(TOM, "Hello.")
    maya.run()
    assert maya.cli("forget", "--person", "tom@fernway.example", "--yes").code == 0
    save("Offsite.vtt", vtt(TALK))
    maya.run()
    assert loops(maya) == [("i_owe", "", "2026-03-05")]
    assert maya.cli("search", "vendor quote", "--json").json == []


def test_a_model_sees_who_spoke_and_cannot_cite_an_unnamed_speaker(maya, model, save):
    def script(prompt):
        said = prompt.cite("vendor quote")
        found = {"cite": said, "text": "send the vendor quote", "who": "", "due": "by Friday"}
        return {"commitments": [found | {"id": "n1", "direction": "owed_to_me"}] if said else []}

    model.script = script
    save("Offsite.vtt", vtt(TALK))
    maya.run()
    assert loops(maya) == [("owed_to_me", "Tom Okafor", "2026-03-06")]
    assert "from Tom Okafor; to OWNER; spoken" in model.prompts[0].text
    assert not any(prompt.cite("catering") for prompt in model.prompts)


def test_talk_in_the_room_opens_and_closes_nothing(maya, save):
    talk = [
        ("Maya Lind", "Can you hear me? Okay so, um, I'll go through the party plan first."),
        ("Tom Okafor", "I'll just grab my headphones. Could you scroll down a bit?"),
        ("Maya Lind", "I'm gonna, uh, book the venue for the party by Thursday."),
        ("Tom Okafor", "I'll, um, I'll send you the load test results by Friday."),
        ("Maya Lind", "We decided to drop the band for the party. That is done."),
    ]
    save("Offsite.vtt", vtt(talk))
    maya.run()
    found = maya.cli("commitments", "--all", "--json").json
    assert sorted((c["text"], c["status"], c["probably_done"]) for c in found) == [
        ("Book the venue for the party", "open", None),
        ("Send the load test results", "open", None),
    ]
    assert "headphones" not in maya.page("today.md")


def test_a_later_meeting_closes_only_the_loop_that_it_names(maya, save):
    save("2026-03-02 Offsite.vtt", vtt(TALK))
    maya.run()
    maya.at("2026-03-06")
    talk = [("Tom Okafor", "Here we all are."), ("Maya Lind", "I booked the venue. It is done.")]
    save("2026-03-05 Offsite.vtt", vtt(talk), at="2026-03-05T18:00+01:00")
    maya.run()
    found = maya.cli("commitments", "--all", "--json").json
    settled = [c["text"] for c in found if c["status"] == "done" or c["probably_done"]]
    assert [text[:14] for text in settled] == ["Book the venue"]


def test_a_speakers_name_in_a_note_holds_to_the_end_of_its_line(maya):
    said = "Ana Duarte: I agree. I'll send the floor plan by Friday."
    maya.note("Call.md", f"{said}\n\nI'll measure the door tomorrow.")
    maya.run()
    assert loops(maya) == [("i_owe", "", "2026-03-03"), ("owed_to_me", "Ana Duarte", "2026-03-06")]
