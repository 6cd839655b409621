import os
import shutil
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.sources import Genre, Origin
from openbrain.sources.markdown import read_note
from tests.connectors.contract import OWNER, Contract, Rig, connect, sync
from tests.shared import DATA, needs_data
from tests.sources.letters import pdf, word

SAVED = datetime(2026, 3, 8, 23, 30, tzinfo=OWNER.zone)


@pytest.fixture
def save(tmp_path):
    """Saves a note, and returns what the next fetch makes of it."""
    cursor = {}

    def save(content, name="Note.md"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (SAVED.timestamp(), SAVED.timestamp()))
        (item,) = sync(connect("notes", {"path": tmp_path}), cursor)
        return item

    return save


class TestContract(Contract):
    @pytest.fixture
    def rig(self, tmp_path):
        def add(text):
            (tmp_path / f"{text}.md").write_text(f"- [ ] {text}")

        for text in ("One", "Two", "Three"):
            add(text)
        return Rig(
            lambda: connect("notes", {"path": tmp_path}), add, lambda: shutil.rmtree(tmp_path)
        )


def test_a_note_is_the_owners_document(save, tmp_path):
    item = save("\ufeff---\r\nTags: [home, '#rent']\r\n---\r\nCall Bo.\r\n")
    assert (item.title, item.text, item.labels) == ("Note", "Call Bo.", ("home", "rent"))
    assert (item.origin, item.genre, item.at) == (Origin.OWNER, Genre.DOCUMENT, SAVED)
    assert item.path == str(tmp_path / "Note.md")


@pytest.mark.parametrize(
    ("name", "front", "day"),
    [
        ("2026-03-02 Standup.md", "", 2),
        ("202603031415.md", "", 3),
        ("2026-03-02.md", "---\ndate: 2026/03/04\n---\n", 4),
        ("a.md", "---\ncreated: '[[2026-03-05]]'\n---\n", 5),
        ("a.md", "---\ndate: 2026-13-45\n---\n", 8),
        ("Trip 2026-08-01.md", "", 8),
    ],
)
def test_a_note_has_its_own_date_and_an_edit_the_day_it_was_made(save, name, front, day):
    first, edited = save(front + "Words", name), save(front + "More words", name)
    assert (first.at.date(), edited.at, edited.key) == (date(2026, 3, day), SAVED, first.key)


@pytest.mark.parametrize(
    "line",
    [
        "- [ ] Pay rent 📅 2026-03-09",
        "\t* [ ] Pay rent ⏳ 2026-03-01 📅 2026-03-09 ^ab12",
        "1. [\xa0] Pay rent [due:: 2026-03-09]",
        "+ [/] Pay rent, due 2026-03-09",
        "- [ ] Pay\xa0rent\xa0due\xa02026-03-09",
        "> [!todo]\n> - [ ] Pay rent @due(2026-03-09)",
    ],
)
def test_a_checkbox_keeps_its_key_when_ticked(save, line):
    (task,) = save(line).tasks
    assert (task.text, task.due, task.done) == ("Pay rent", date(2026, 3, 9), False)
    (ticked,) = save("- [X] Pay rent ✅ 2026-03-08").tasks
    assert (ticked.key, ticked.done) == (task.key, True)


def test_a_recurring_task_is_open_while_any_copy_is(save):
    (task,) = save("- [x] Water 📅 2026-03-02\n- [ ] Water 📅 2026-03-09\n- [x] Water").tasks
    assert (task.done, task.due) == (False, date(2026, 3, 9))


def test_quotations_and_code_are_not_the_owners_words(save):
    item = save("Mine\n\n> - [ ] I will\npay\n\n````\n```\n- [ ] Example\n````\nAlso mine")
    assert (item.text, item.tasks) == ("Mine\n\n\nAlso mine", ())
    assert "I will\npay" in item.quoted


@pytest.mark.parametrize(
    ("name", "front", "origin"),
    [
        ("99 Templates/Day.md", "", Origin.OWNER),
        ("Clippings/Post.md", "", Origin.OTHER),
        ("Post.md", "---\ntags:\n  - clippings\n---\n", Origin.OTHER),
        ("Post.md", "---\nsource: https://x.example\nauthor: Ada\n---\n", Origin.OTHER),
        ("Post.md", "---\ntitle: Tips: a list\ntags: clippings\n---\n", Origin.OTHER),
    ],
)
def test_templates_and_clippings_are_only_searchable(save, name, front, origin):
    item = save(front + "- [ ] Pay", name)
    assert (item.origin, item.genre, item.tasks) == (origin, Genre.RECORD, ())


def test_text_between_two_rules_is_not_front_matter(save):
    assert save("---\n- [ ] Pay\ndate: soon\n---\n").tasks[0].text == "Pay"


def test_documents_are_searchable_and_not_the_owners_words(save):
    items = save(pdf("Heron lease"), "a.pdf"), save(word("Otter terms"), "b.DOCX")
    assert [item.text for item in items] == ["Heron lease", "Otter terms"]
    assert {(item.origin, item.genre) for item in items} == {(Origin.OTHER, Genre.RECORD)}


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ("\r\n# Atlas launch \r\nWords\r\n## Risks", "Atlas launch"),
        ("---\ntitle: Atlas\n---\n# Launch", "Atlas"),
        ("# Agenda\nWords\n# Actions", "2026-03-05 Sync"),
        ("Words\n# Actions", "2026-03-05 Sync"),
        ("```\n# a comment\n```\n#tag", "2026-03-05 Sync"),
    ],
)
def test_the_title_is_the_notes_own_and_the_file_name_stays_searchable(save, content, title):
    item = save(content, "2026-03-05 Sync.md")
    assert item.title == title
    assert "Sync" in item.title + item.quoted


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: "plain".encode("utf-16-le"), "UTF-16"),
        ("a.md", lambda: b"x" * 6_000_000, "larger than 5 MB"),
        ("a.pdf", lambda: pdf("Secret", password="x"), "password"),
        ("a.pdf", lambda: pdf(""), "no text"),
        ("a.docx", lambda: b"PK rubbish", "not a readable Word file"),
        ("a.docx", lambda: word("x" * 11_000_000), "unpacks"),
    ],
)
def test_a_file_that_cannot_be_read_is_skipped_with_its_cause(save, name, make, cause):
    assert cause in save(make(), name).reason


PIECES = [
    "---\n",
    "\n",
    "- [ ] ",
    "- [x] ",
    "> ",
    "```",
    "date: ",
    "📅 ",
    "2026-02-30",
    "[",
    "&a ",
    "*a",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_tasks_stand_in_the_text_of_any_note(text):
    note = read_note(text, "Maya")
    assert all(task.text and task.text in note.text for task in note.tasks)


@needs_data
def test_a_real_vault():
    items = sync(connect("notes", {"path": DATA / "formats/obsidian"}), {})
    notes = {item.title: item for item in items}
    assert notes["Buy wisely"].origin == Origin.OTHER
    assert notes["2023-09-12 Meeting with Steph"].at.date() == date(2023, 9, 12)
    assert [task.done for item in items for task in item.tasks] == [True] * 3


@pytest.mark.parametrize("charset", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_note_reads_the_same_however_windows_saved_it(save, charset):
    assert save("I’ll pay Zoë £5.".encode(charset), "a.txt").text == "I’ll pay Zoë £5."


def test_pasted_terminal_colours_hide_no_to_do(save):
    assert [task.text for task in save("\x1b[32m- [ ] Call Bo\x1b[0m").tasks] == ["Call Bo"]


def test_a_transcript_that_the_owner_has_no_part_in_stays_whole_and_binds_nobody(tmp_path):
    text = "8 May\n" + "\n".join(["Ann: I'll send the plan.", "Bo: I will read it."] * 4)
    (tmp_path / "Talk.md").write_text(text)
    [item] = sync(connect("notes", {"path": tmp_path}), {})
    assert (item.text, item.genre, item.origin) == (text, Genre.RECORD, Origin.OTHER)


def test_logseqs_old_copies_of_a_page_are_passed_over(save, tmp_path):
    for folder in ("bak", "version-files"):
        (tmp_path / "logseq" / folder).mkdir(parents=True)
        (tmp_path / "logseq" / folder / "Garden.md").write_text("- TODO Oil the gate")
    assert save("- DONE Oil the gate").tasks[0].done
