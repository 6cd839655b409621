"""Files that other programs wrote, through the real commands: each is read, or has its cause."""

import email
import json
from pathlib import Path

from openbrain.sources import Origin
from tests.shared import DATA, needs_data
from tests.transfer.samples import held

pytestmark = needs_data
FORMATS = DATA / "formats"


def fetched(maya, kind, folder, *flags):
    """The names of the files that gave items, and the cause of each skip by its file's name."""
    assert maya.cli("source", "add", kind, "--set", f"path={FORMATS / folder}").code == 0
    assert maya.cli("run", kind, *flags).code == 0
    status = maya.cli("status", "--json").json["sources"][-1]
    assert (status["error"], status["pending"]) == (None, 0)
    skips = (skip.partition(": ") for skip in status["skips"])
    return {Path(i.path).name for i in held(maya)}, {Path(f).name: cause for f, _, cause in skips}


def imported(maya, path):
    """The report of a first import. A second must add nothing."""
    first, second = (maya.cli("import", path, "--json").json for _ in range(2))
    assert second["items"] == 0
    return first


def names(folder, pattern):
    return {path.name for path in (FORMATS / folder).rglob(pattern)}


def test_every_folder_has_a_test_here():
    assert {f"test_{folder.name}" for folder in FORMATS.iterdir()} <= globals().keys()


def test_notion(maya):
    reports = [imported(maya, path) for path in sorted((FORMATS / "notion").iterdir())]
    assert [(report["items"], report["skipped"]) for report in reports] == [(279, []), (4, [])]
    pages = {item.title: item for item in held(maya)}
    assert "[x]  Call Mom" in pages["Weekly To-do List"].text
    assert "[ ] This is a todo-list item." in pages["Block Reference"].text
    assert [task for page in pages.values() for task in page.tasks] == []  # all are templates'
    assert not any("cspell" in page.text for page in pages.values())
    assert maya.cli("search", "peaceful forest walk", "--json").json[0]["title"] == "Journal"


def test_chatgpt(maya):
    reports = [imported(maya, path) for path in sorted((FORMATS / "chatgpt").iterdir())]
    assert [(r["items"], r["skipped"]) for r in reports] == [(1, []), (5, []), (5, [])]
    answer, *turns = held(maya)
    assert (answer.text, answer.origin) == ("", Origin.OTHER) and answer.quoted
    assert all(turn.origin is Origin.OWNER and turn.quoted for turn in turns)
    branches = ["hi there", "so cool bro", "tell me a story", "hi again", "tell me a joke"]
    assert [turn.text for turn in turns[5:]] == branches


def test_mime(maya):
    [skipped] = imported(maya, FORMATS / "mime")["skipped"]
    assert "example13.eml: It is not a mail" in skipped
    items = {Path(item.path).name: item for item in held(maya)}
    ids = {
        path.name: email.message_from_bytes(path.read_bytes())["Message-ID"]
        for path in (FORMATS / "mime").rglob("*.eml")
    }
    stored = {ids[name] for name in items} - {None}
    # Many samples are variations of one message, and so are one item.
    assert {name for name in ids.keys() - items if ids[name] not in stored} <= {"example13.eml"}
    assert items["japanese_iso_2022.eml"].text == "すみません。"


def test_replies(maya, tmp_path):
    """Most are bare bodies, so each is given the headers of a mail."""
    replies, folder = FORMATS / "replies", tmp_path / "replies"
    folder.mkdir()
    labels = ("_sender", "_signature", "_reply_text")
    files = [f for f in replies.rglob("*") if f.is_file() and not f.name.endswith(labels)]
    for number, file in enumerate(files):
        head = f"Subject: {number}\nDate: 2 Mar 2026 09:00 +0000\n"
        if file.suffix != ".eml":
            kind = "html" if file.suffix == ".html" else "plain"
            head += f"From: a@a.example\nContent-Type: text/{kind}; charset=utf-8\n\n"
        content = head.encode() + file.read_bytes().replace(b"#sig#", b"")
        (folder / f"{file.parent.name} {file.name} {number}.eml").write_bytes(content)
    report = maya.cli("import", folder, "--json").json
    assert (report["items"], report["skipped"]) == (len(files), [])
    for item in held(maya):
        group, name, _ = Path(item.path).name.split()
        if group == "standard_replies":
            assert item.text == "Hello", name
        elif group == "crisp-forwards" and "body" in name:
            assert "Doe" not in item.text and item.quoted, name


def test_obsidian(maya):
    read, skips = fetched(maya, "notes", "obsidian")
    assert (read, skips) == (names("obsidian", "*.md"), {})


def test_agent_logs(maya):
    read, skips = fetched(maya, "agents", "agent_logs", "--since", "2020-01-01")
    # In a subagent's transcript, the prompts are the main agent's and not the owner's.
    assert names("agent_logs", "*.jsonl") - read == {"agent-a0ad4f44468bdf20d.jsonl"}
    assert list(skips) == ["edge_cases.jsonl"] and "not JSON" in skips["edge_cases.jsonl"]


def test_feeds(maya):
    read, skips = fetched(maya, "feed", "feeds", "--since", "1990-01-01")
    titles = {item.title for item in held(maya)}
    for answer in (FORMATS / "feeds").rglob("*.serde.json"):
        assert "not a JSON Feed" in skips[answer.name]
        (feed,) = set(answer.parent.glob(answer.name.replace("serde.json", "*"))) - {answer}
        if feed.name not in read and not any(skip.startswith(feed.name) for skip in skips):
            # It is empty, or repeats the entries of another sample.
            entries = json.loads(answer.read_bytes())["entries"]
            assert {entry["title"]["content"] for entry in entries} <= titles, feed.name


def test_ical(maya):
    """Only events near the clock are fetched; the calendar's own tests check their times."""
    maya.at("2020-10-03")
    read, skips = fetched(maya, "calendar", "ical")
    assert any("Office-2012" in name for name in read)
    causes = {
        "bad_rrule_missing_until_event.ics": "UNTIL",
        "issue_97_simple_journal.ics": "no events",
        "issue_97_simple_todo.ics": "no events",
        "issue_97_todo_nodtstart.ics": "no events",
        "ms_timezones.ics": "DTSTART",
    }
    assert skips.keys() == causes.keys()
    assert all(cause in skips[name] for name, cause in causes.items())
    assert "use `source add`" in maya.cli("import", FORMATS / "ical").err
