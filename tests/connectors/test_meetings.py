"""The files that each meeting app saves, as a source of their own and among notes."""

import io
import os
import shutil
from datetime import datetime

import docx
import pytest

from openbrain.sources import Genre, Origin
from tests.connectors.contract import OWNER, Contract, Rig, connect, sync

SAVED = datetime(2026, 3, 8, 23, 30, tzinfo=OWNER.zone)
TOM, MAYA = "I'll send the price list by Friday.", "I'll book the hall."
CUES = f"WEBVTT\n\n00:01.000 --> 00:02.000\nTom Okafor: {TOM}\n\n"
CUES += f"00:03.000 --> 00:04.000\nMaya Lind: {MAYA}"
MEET = f"""# 📝 Notes

Mar 2, 2026

## Offsite

Invited [Tom Okafor](mailto:tom@north.example) [Maya Lind](mailto:maya@fernway.example)

### Summary

Tom Okafor said that we will need a larger hall.

*You should review Gemini's notes to make sure they're accurate.*

# 📖 Transcript

Mar 2, 2026

## Offsite \\- Transcript

### 00:00:00 {{#00:00:00}}

**Tom Okafor:** I'll send the price list by
**Maya Lind:** Mhm.
**Tom Okafor:** Friday.

### 00:01:02

**Maya Lind:** {MAYA}

### Transcription ended after 00:01:30

*This editable transcript was computer generated and might contain errors.*
"""
TEAMS = f"""Offsite-20260302_150000-Meeting Recording
March 2, 2026, 3:00PM
1m 6s

Tom Okafor started transcription

Tom Okafor   0:04
{TOM}

Lind, Maya   0:09
{MAYA}

Tom Okafor stopped transcription
"""
TEAMS_COPIED = f"""Tom Okafor
0 minutes 4 seconds0:04
Tom Okafor 0 minutes 4 seconds
{TOM}
Maya Lind
1 minute1:00
Maya Lind 1 minute
{MAYA}
"""


def word(text):
    document, saved = docx.Document(), io.BytesIO()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(saved)
    return saved.getvalue()


@pytest.fixture(params=["meetings", "notes"])
def read(request, tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (SAVED.timestamp(),) * 2)
        return sync(connect(request.param, {"path": tmp_path}), {})

    return read


def spoken(items):
    return [(item.author.name, item.text) for item in items if item.genre is Genre.MESSAGE]


def owners_words(items):
    read = (item for item in items if item.genre is not Genre.RECORD)
    return " ".join(item.text for item in read if item.origin is Origin.OWNER)


class TestContract(Contract):
    @pytest.fixture
    def rig(self, tmp_path):
        def add(text):
            (tmp_path / f"{text}.vtt").write_text(CUES.replace(TOM, text))

        add("One")
        add("Two")
        return Rig(
            lambda: connect("meetings", {"path": tmp_path}), add, lambda: shutil.rmtree(tmp_path)
        )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Offsite/GMT20260302-140000_Recording.transcript.vtt", CUES),
        (
            "2026-03-02 15.00.00 Offsite 81234567890/meeting_saved_closed_caption.txt",
            f"[Tom Okafor] 15:00:04\n{TOM}\n\n[Maya Lind] 15:00:09\n{MAYA}\n",
        ),
        ("Offsite - 2026_03_02 15_00 CET - Notes by Gemini.md", MEET),
        (
            "Offsite (2026-03-02 at 06_00 GMT-8) - Transcript.txt",
            f"Tom Okafor: {TOM}\nMaya Lind: {MAYA}",
        ),
        ("Offsite.txt", TEAMS),
        ("Offsite.docx", word(TEAMS)),
        ("Offsite-20260302_150000.txt", TEAMS_COPIED),
        (
            "a.md",
            "---\ngranola_id: 1\ntitle: Offsite\ncreated_at: 2026-03-02T14:00:00.000Z\n---\n"
            f"## Transcript\n\n**Tom Okafor:** {TOM}\n\n**Me:** {MAYA}\n",
        ),
        (
            "Offsite 0123456789abcdef0123456789abcdef.md",
            "# Offsite\n\nDate: March 2, 2026 3:00 PM\n\nSummary\n\nWe will go.\n\nNotes\n\n"
            f"Transcript\n\nTom Okafor: {TOM}\n\nMaya Lind: {MAYA}\n",
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_each_apps_file_gives_the_same_meeting(read, name, content):
    items = read(name, content)
    assert spoken(items) == [("Tom Okafor", TOM), ("Maya Lind", MAYA)]
    assert owners_words(items) == MAYA
    first = next(item for item in items if item.kind == "meeting")
    assert (first.title, first.at.isoformat()) == ("Offsite", "2026-03-02T15:00:00+01:00")


@pytest.mark.parametrize(
    "content",
    [
        f"Me: Hello?  Them: {TOM}  Me: Bye.",
        f"Me: Hello?\n+1 555 0100: {TOM}\nTom: Bye.\nMe: Bye.",
        f"Me: Hello?\nana duarte: {TOM}\nTom: Bye.\nMe: Bye.",
        f"Me: Hello?\nEve March: {TOM}\nTom: Bye.\nMe: Bye.",
        f"# Offsite\n\nSummary\n\n{TOM}\n\nNotes\n\nTranscript\n\n{TOM}\n\nGood.",
        f"<meeting-notes>\n\t<transcript>\n\t\t{TOM}\n\t</transcript>\n</meeting-notes>",
        f"> [!note]- Transcript\n> **Me:** Hello?\n> **Guest:** {TOM}",
        f"1\n00:00:01,000 --> 00:00:02,000\n{TOM}\n",
    ],
)
def test_words_with_no_sure_speaker_bind_nobody_and_stay_searchable(read, content):
    items = read("Offsite.srt" if "-->" in content else "Offsite.md", content)
    assert not any(TOM in item.text for item in items if item.genre is not Genre.RECORD)
    assert any(TOM in item.text for item in items)


def test_a_name_in_lower_case_is_a_speaker_if_it_returns(read):
    talk = f"Me: Hello?\nana duarte: {TOM}\nTom: Good.\nana duarte: Bye.\nMe: Bye."
    assert ("Ana Duarte", TOM) in spoken(read("Offsite.txt", talk))


GRANOLA = "\n\n---\n\nChat with meeting transcript: https://notes.granola.ai/t/1"


@pytest.mark.parametrize(
    "summary",
    [
        "### Next Steps\n\n- Tom: Send the list\n- Maya to book the hall\n- Team: Send ideas"
        + GRANOLA,
        "### Action Items\n\n- Tom\n    - Send the list\n- Maya\n    - Book the hall" + GRANOLA,
        "Suggested next steps\nTom will send the list.\nMaya Lind will book the hall.\n\n"
        "You should review Gemini's notes to make sure they're accurate.",
        "### Next steps\n\n- [ ] \\[Tom\\] List: Send the list.\n"
        "- [ ] \\[Maya Lind\\] Book the hall.\n"
        "- [ ] \\[The group\\] Send ideas.\n\nYou should review Gemini's notes.",
        "Meeting summary for Offsite\n\nNext steps\n\n"
        "• Tom to send the list.\n• Maya: Book the hall.",
        "Generated by AI. Be sure to check.\n\nFollow-up tasks:\n* List: Send the list. (Tom)\n"
        "* Hall: Book the hall. (Maya)",
        "Summary\n\n### Action Items\n\n- [ ] Tom to send the list\n"
        "- [ ] @Maya Lind to book the hall\n"
        "- [ ] Send ideas\n\nNotes\n\nTranscript\n\nI'll pay.",
    ],
)
def test_of_an_apps_summary_only_the_to_dos_that_name_a_person_count(read, summary):
    note = read("Offsite.md", f"{summary}\n")[0]
    assert note.genre is Genre.RECORD
    assert [(t.mine, t.other and t.other.name) for t in note.tasks] == [
        (False, "Tom"),
        (True, None),
    ]
    assert all(task.text in note.text for task in note.tasks)


def test_fathom_gives_the_day_behind_the_title(read):
    text = f"Offsite - March 02\n\n0:01 - Tom Okafor\n  {TOM}\n\n0:05 - Maya Lind\n  {MAYA}\n"
    days = {item.at.day for item in read("Offsite.txt", text) if item.kind == "meeting"}
    assert days == {2}
