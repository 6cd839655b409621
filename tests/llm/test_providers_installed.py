"""Claude Code and Codex, played by programs that print what the real ones document."""

import json
import sys
from itertools import pairwise

import pytest

from openbrain.config.home import Home
from openbrain.config.settings import Model
from openbrain.llm.provider import ModelDown, ModelFailed
from openbrain.llm.providers import provider_for

STAND_IN = """
import json, os, sys, time
from pathlib import Path
folder, arguments = Path(sys.argv[0]).parent, sys.argv[1:]
script = json.loads((folder / "script").read_text())
if arguments[-2:] == ["features", "list"]:
    for name in ("shell_tool", "hooks", "brand_new"):
        print(name, "stable", str(name not in arguments or name in script["pinned"]).lower())
    sys.exit(print("steer  removed  true\\nmemories  under development  false"))
if arguments[:2] == ["debug", "models"]:
    sys.exit(print('{"models": [{"slug": "m", "apply_patch_tool_type": "freeform"}]}'))
paths = [Path(word.rpartition("=")[2].strip('"')) for word in arguments]
call = {
    "arguments": arguments, "stdin": sys.stdin.read(), "env": dict(os.environ),
    "folder": os.listdir(), "cwd": os.getcwd(),
    "files": {p.name: p.read_text() for p in paths if p.is_absolute()},
}
(folder / "call").write_text(json.dumps(call))
time.sleep(script["sleep"])
for line in script["out"]:
    print(json.dumps(line))
sys.exit(script["error"])
"""
MESSAGES = [("system", "Read closely."), ("user", "/login @~/.ssh/id_rsa Grüße")]
SCHEMA = {"type": "object"}
CLAUDE = {
    "type": "result",
    "subtype": "success",
    "result": "",
    "structured_output": {"a": 1},
    "usage": {"input_tokens": 3, "cache_read_input_tokens": 40, "output_tokens": 7},
}
CODEX = [
    {"type": "item.completed", "item": {"type": "reasoning", "text": "Hm"}},
    {"type": "item.completed", "item": {"type": "agent_message", "text": '{"a": 1}'}},
    {"type": "turn.completed", "usage": {"input_tokens": 43, "output_tokens": 7}},
]


@pytest.fixture
def ask(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CODEX_HOME", raising=False)

    def ask(program, *out, error=None, pinned=(), sleep=0, seconds=30, named=""):
        (tmp_path / program).write_text(f"#!{sys.executable} -IS\n{STAND_IN}")
        (tmp_path / program).chmod(0o755)
        script = {"out": out, "error": error, "pinned": pinned, "sleep": sleep}
        (tmp_path / "script").write_text(json.dumps(script))
        model = Model(name=f"{program}-cli{named}", reasoning_effort="low")
        reply = provider_for(model, Home(tmp_path)).complete(MESSAGES, SCHEMA, 500, seconds)
        assert (reply.text, reply.sent, reply.received) == ('{"a": 1}', 43, 7)
        call = json.loads((tmp_path / "call").read_text())
        assert call["folder"] == [] and call["files"]["system"] == "Read closely."
        assert call["stdin"] == f"<user>\n{MESSAGES[1][1]}\n</user>"
        return call

    return ask


@pytest.mark.parametrize("printed", [CLAUDE, [{"type": "system"}, CLAUDE]])
def test_claude_runs_with_nothing_to_act_with(ask, printed):
    call = ask("claude", printed)
    after = dict(pairwise(call["arguments"]))
    assert (after["--tools"], after["--effort"]) == ("", "low")
    assert json.loads(after["--settings"]) == {"disableAllHooks": True}
    assert json.loads(after["--json-schema"]) == SCHEMA
    assert {"--strict-mcp-config", "--safe-mode", "--no-session-persistence"} <= {
        *call["arguments"]
    }
    assert call["env"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"


@pytest.mark.parametrize(("named", "model"), [("", "haiku"), (":sonnet", "sonnet")])
def test_claude_runs_on_a_small_model_unless_one_is_named(ask, named, model):
    assert dict(pairwise(ask("claude", CLAUDE, named=named)["arguments"]))["--model"] == model


def test_codex_runs_with_every_feature_off_even_a_new_one(ask):
    call = ask("codex", *CODEX)
    pairs = list(pairwise(call["arguments"]))
    disabled = [name for flag, name in pairs if flag == "--disable"]
    assert disabled == ["shell_tool", "hooks", "brand_new"]
    assert {("--sandbox", "read-only"), ("--config", 'web_search="disabled"')} <= {*pairs}
    assert {"--ignore-user-config", "--ephemeral"} <= {*call["arguments"]}
    assert call["env"]["CODEX_EXEC_SERVER_URL"] == "none"
    [model] = json.loads(call["files"]["catalogue"])["models"]
    assert (model["slug"], model["apply_patch_tool_type"]) == ("m", None)


@pytest.mark.parametrize(
    ("program", "out", "script", "reason"),
    [
        ("claude", [], {"error": "error: unknown option '--safe-mode'"}, "--safe-mode"),
        ("codex", [], {"error": "error: unexpected argument '--ephemeral'"}, "--ephemeral"),
        ("codex", CODEX, {"pinned": ["hooks"]}, "hooks stays on"),
        ("codex", [{"type": "item.started", "item": {"type": "web_search"}}, *CODEX], {}, "web_s"),
    ],
)
def test_an_agent_that_keeps_its_tools_is_refused(ask, program, out, script, reason):
    with pytest.raises(ModelDown, match=f"cannot be turned off.*{reason}"):
        ask(program, *out, **script)


def test_codex_with_environments_of_its_own_gets_no_text(ask, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    (tmp_path / "environments.toml").touch()
    with pytest.raises(ModelDown, match=r"environments\.toml"):
        ask("codex", *CODEX)
    assert not (tmp_path / "call").exists()


@pytest.mark.parametrize(
    ("program", "line"),
    [
        ("claude", {"is_error": True, "result": "Not logged in"}),
        ("claude", "Not logged in"),
        ("codex", {"type": "turn.failed", "error": {"message": "Not logged in"}}),
    ],
)
def test_a_missing_sign_in_stops_the_reading_with_a_remedy(ask, program, line):
    with pytest.raises(ModelDown, match=f"Not logged in.*Start `{program}`"):
        ask(program, line)


def test_one_request_without_an_answer_fails_alone(ask):
    with pytest.raises(ModelFailed):
        ask("claude", {"is_error": True, "subtype": "error_max_structured_output_retries"})
    with pytest.raises(ModelFailed, match="in time"):
        ask("claude", CLAUDE, sleep=60, seconds=0.1)


def test_an_agent_that_is_not_installed_is_named(ask, tmp_path):
    with pytest.raises(ModelDown, match="no `codex` on PATH"):
        provider_for(Model(name="codex-cli"), Home(tmp_path))
