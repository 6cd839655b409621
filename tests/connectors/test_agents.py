import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from openbrain.sources import Item, Origin, Skip
from openbrain_connectors.agents.transcript import AgentSession
from openbrain_connectors.agents.typed import set_pasted_apart, without_host_text
from tests.connectors.contract import NOW, Contract, Rig, connect, sync
from tests.shared import DATA, needs_data


def claude(content, **fields):
    message = {"role": "user", "content": content}
    about = {"sessionId": "s1", "cwd": "/code/heron", "timestamp": NOW.isoformat()}
    return {"type": "user", "message": message} | about | fields


def codex(kind, **payload):
    return {"timestamp": NOW.isoformat(), "type": kind, "payload": payload}


def said(role, text):
    content = [{"type": "input_text", "text": text}]
    return codex("response_item", type="message", role=role, content=content)


def event(text):
    return codex("event_msg", type="user_message", message=text)


META = codex("session_meta", id="c1", cwd="C:\\code\\egret", source="cli")


def append(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


@pytest.fixture
def log(tmp_path):
    return tmp_path / "logs" / "session.jsonl"


def read(path, cursor=None, **settings):
    return sync(connect("agents", {"path": path}), {} if cursor is None else cursor, **settings)


def texts(items):
    return [item.text for item in items if isinstance(item, Item)]


class TestContract(Contract):
    @pytest.fixture
    def rig(self, log):
        append(log, claude("One"), claude("Two"), claude("Three"))
        return Rig(
            connect=lambda: connect("agents", {"path": log.parent}),
            add=lambda text: append(log, claude(text)),
            lose=lambda: shutil.rmtree(log.parent),
        )


def test_only_what_the_owner_typed_to_claude_is_evidence(log):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "And no tabs."}
    append(
        log,
        claude(
            "<system-reminder>No</system-reminder>Use pnpm.<system-reminder>No</system-reminder>"
        ),
        claude([{"type": "tool_result", "content": "No \ud83d"}]),
        claude("No", type="assistant"),
        *(claude("No", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
        claude("No", origin={"kind": "task-notification"}),
        claude("No", entrypoint="sdk-cli"),
        claude("<bash-input>ls</bash-input><bash-stdout>No</bash-stdout>"),
        claude("<openbrain-context>No</openbrain-context>"),
        claude("<future_tag>No</future_tag>"),
        claude("This session is being continued from a previous conversation. No"),
        claude(None, type="attachment", attachment={"type": "hook_success", "content": "No"}),
        claude(None, type="attachment", attachment=queued),
    )
    first, second = read(log)
    assert (first.text, first.quoted, second.text) == ("Use pnpm.", "", "And no tabs.")
    assert (first.title, first.threads) == ("Claude Code in heron", ("s1",))
    assert (first.origin, first.at) == (Origin.OWNER, NOW)


def test_codex_gives_each_message_once_wherever_a_run_stops(log):
    records = [
        META,
        said("developer", "No"),
        said("user", "# AGENTS.md instructions for /code\nNo"),
        said("user", "One"),
        event("One"),
        said("user", "A skill's text"),
        said("assistant", "No"),
        event("# Context from my IDE setup:\nNo\n## My request for Codex:\nTwo"),
        said("user", "Two"),
        said("assistant", "No"),
        said("user", "Three"),
    ]
    cursor, stepwise = {}, []
    for record in records:
        stepwise += read(append(log, record), cursor)
    assert stepwise == read(log)
    assert texts(stepwise) == ["One", "Two", "Three"]
    assert {(item.title, item.threads) for item in stepwise} == {("Codex in egret", ("c1",))}


@pytest.mark.parametrize("source", ["exec", {"subagent": {"other": "review"}}])
def test_a_codex_session_that_a_program_drives_is_not_the_owners(log, source):
    assert read(append(log, codex("session_meta", id="c", source=source), event("No"))) == []


def test_pasted_output_is_searchable_but_no_evidence():
    typed, pasted = set_pasted_apart(
        "Look:\n````\n```\nI will pay\n```\n````\n"
        "$ make\nI will fail\n\n> I will quote\nFix ```it```."
    )
    assert typed == "Look:\n\nFix ```it```."
    assert pasted.count("I will") == 3


PIECES = st.sampled_from(
    ["<openbrain-context>", "</openbrain-context>", "</system-reminder>", "<skill>", "\n", "SECRET"]
)


@given(st.lists(PIECES))
def test_nothing_inside_the_brains_context_gets_out(inside):
    text = f"<openbrain-context>{''.join(inside)}</openbrain-context>"
    assert "SECRET" not in without_host_text([f"Before {text} after"])


KEYS = st.sampled_from(["type", "payload", "message", "content", "role", "source", "item", "text"])
WORDS = st.sampled_from(["user", "event_msg", "user_message", "session_meta", "text", None, 1])
VALUES = st.recursive(WORDS, lambda v: st.lists(v) | st.dictionaries(KEYS, v), max_leaves=6)


@given(st.dictionaries(KEYS, VALUES))
def test_any_record_gives_only_turns_with_text(record):
    assert all(turn.text for turn in AgentSession().read(record))


def test_a_growing_file_is_resumed_and_a_rewritten_one_is_read_again(log):
    cursor, line = {}, json.dumps(claude("Two"))
    log.write_text(append(log, claude("One")).read_text() + line[:20])
    assert [item.text for item in read(log, cursor)] == ["One"]
    log.write_text(log.read_text() + line[20:] + "\n")
    assert [item.text for item in read(log, cursor)] == ["Two"]
    log.unlink()
    assert texts(read(append(log, *map(claude, "ABC")), cursor)) == ["A", "B", "C"]


def test_an_interrupted_long_file_resumes_where_it_stopped(log):
    append(log, *(claude(f"Turn {number}") for number in range(450)))
    cursor = {}
    first = read(log, cursor, pages=1)
    assert len(first) < 450
    assert texts(first + read(log, cursor)) == [f"Turn {number}" for number in range(450)]


def test_bad_lines_and_old_turns_are_left_out(log):
    append(log, [1], claude("Old", timestamp=(NOW - timedelta(40)).isoformat()), claude("New"))
    log.write_bytes(b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n\r\n") + b"{oops\n")
    item, skip = read(log, since=NOW - timedelta(30))
    assert item.text == "New"
    assert skip.reason.endswith(": 2.")


def test_compressed_transcripts(log):
    data = zstandard.compress(append(log, META, event("Packed")).read_bytes())
    log.unlink()
    log.with_name("good.jsonl.zst").write_bytes(data)
    log.with_name("bad.jsonl.zst").write_bytes(b"not compressed")
    found = read(log.parent)
    assert texts(found) == ["Packed"]
    assert sum(isinstance(skip, Skip) for skip in found) == 1


def test_the_usual_folders_and_the_queue(tmp_path, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    usual = append(tmp_path / ".claude/projects/-code/a.jsonl", claude("Claude"))
    append(tmp_path / ".codex/sessions/2026/03/10/rollout.jsonl", META, event("Codex"))
    elsewhere = append(tmp_path / "elsewhere.jsonl", claude("Queued"))
    queue = tmp_path / "brain" / "queue" / "transcripts"
    queue.mkdir(parents=True)
    for number, path in enumerate([usual, elsewhere, elsewhere, tmp_path / "gone", "", "/\0"]):
        (queue / str(number)).write_text(f"{path}\n")
    connector, cursor = connect("agents", {}, home=tmp_path / "brain"), {}
    assert [item.text for item in sync(connector, cursor)] == ["Claude", "Codex", "Queued"]
    usual.unlink()
    elsewhere.unlink()
    assert sync(connector, cursor) == []


@needs_data
@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("agent-sessions/claude/large.jsonl", ["Start", "Step 1", "Step 2", "Step 3"]),
        ("agent-sessions/claude/schema_drift.jsonl", ["Open README"]),
        ("agent-sessions/claude/subagent", ["Delegate a repo search"]),
        ("agent-sessions/codex/large.jsonl", ["Start", *(f"Step {n}" for n in range(1, 6))]),
        ("agent-sessions/codex/schema_drift.jsonl", ["Translate 'hello'"]),
        ("agent-sessions/codex/small.jsonl", ["List the files"]),
        ("claude-code-log/edge_cases.jsonl", ["Here's a", "Let's test", "Testing special"]),
        ("claude-code-log/representative*", ["Hello", "Great!", "Can you run", "This is really"]),
        ("claude-code-log/session_b.jsonl", ["This is from", "Perfect!"]),
        ("claude-code-log/todowrite*", ["Can you help", "Can you add"]),
        ("codex-localpush", ["[REDACTED_MESSAGE"] * 3),
    ],
)
def test_public_samples(pattern, expected):
    (path,) = (DATA / "formats" / "agent_logs").glob(pattern)
    found = texts(read(path))
    assert [text[: len(start)] for text, start in zip(found, expected, strict=True)] == expected


REFUSED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was"
    " a file edit, nothing was written). To tell you how to proceed, the user said:\nUse tabs."
)


def typed_after(tool, content, failed=True, **fields):
    session = AgentSession()
    call = {"type": "tool_use", "id": "t1", "name": tool}
    session.read({"type": "assistant", "message": {"content": [call]}})
    result = {"type": "tool_result", "tool_use_id": "t1", "content": content, "is_error": failed}
    return [turn.text for turn in session.read(claude([result], **{"toolUseResult": "x"} | fields))]


def test_the_reason_typed_on_refusing_a_tool_is_the_owners():
    noted = f"{REFUSED}\n\nNote: The user's next message may hold a correction."
    for content in (REFUSED, noted, [{"type": "text", "text": REFUSED}]):
        assert typed_after("Edit", content) == ["Use tabs."]
    assert typed_after("mcp__shop__buy", REFUSED, toolDenialKind="user-rejected") == ["Use tabs."]


def test_a_tools_output_cannot_pass_for_a_refusal():
    assert typed_after("Read", REFUSED, failed=False) == []
    assert typed_after("Bash", f"Exit code 1\n{REFUSED}") == []
    assert typed_after("mcp__shop__buy", REFUSED) == []


def test_only_the_typed_part_of_an_answer_is_the_owners():
    asked = [{"question": name, "options": [{"label": "Spaces"}]} for name in "AB"]
    result = {"questions": asked, "answers": {"A": "Spaces", "B": "Spaces, Never in Makefiles"}}
    assert typed_after("Ask", "", failed=False, toolUseResult=result) == ["Never in Makefiles"]
    assert without_host_text(["<user-memory-input>Use tabs.</user-memory-input>"]) == "Use tabs."
