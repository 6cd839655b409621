import json
import subprocess
import tomllib
from pathlib import Path

import pytest

from openbrain.actions import hooks
from openbrain.config.home import Home
from openbrain.install import hosts

HOSTS = ["claude-code", "codex", "cursor", "claude-desktop"]
OTHER_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo hi"}]}
OTHER_SERVER = {"mcpServers": {"other": {"command": "o", "env": {"KEY": "hunter2"}}}}
EXISTING = {
    ".claude.json": json.dumps({"name": "Zoë", **OTHER_SERVER}, indent=2, ensure_ascii=False),
    ".claude/settings.json": json.dumps({"hooks": {"SessionStart": [OTHER_HOOK]}}, indent=4) + "\n",
    ".claude/CLAUDE.md": "# Mine\r\nBe brief.\r\n",
    ".codex/config.toml": '# mine\nmodel = "x"\n\n[mcp_servers.a]\ncommand = "a"  # a\n',
    ".codex/AGENTS.override.md": "Be brief.",
    ".cursor/mcp.json": "\ufeff" + json.dumps(OTHER_SERVER, indent="\t").replace("\n", "\r\n"),
}


@pytest.fixture(autouse=True)
def user(isolated, monkeypatch):
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    return Path.home()


def write(user, files):
    for name, text in files.items():
        (user / name).parent.mkdir(parents=True, exist_ok=True)
        (user / name).write_bytes(text.encode())


def files(user):
    found = (file for file in user.rglob("*") if file.is_file())
    return {file.relative_to(user).as_posix(): file.read_bytes().decode() for file in found}


def disconnect_all(home):
    return [edit for host in HOSTS for edit in hosts.disconnect(home, host)]


def hook(maya, action, host="claude-code", **event):
    return maya.cli("hook", action, host, maya.home.path, stdin=json.dumps(event))


def test_connecting_merges_repeats_and_is_undone_byte_for_byte(maya, user):
    write(user, EXISTING)
    assert hosts.found() == HOSTS[:3]
    assert "+" in maya.cli("connect", "codex", "--dry-run").out
    assert files(user) == EXISTING

    shown = "".join(maya.cli("connect", host).out for host in HOSTS)

    assert "OPENBRAIN_HOME" in shown and "hunter2" not in shown
    connected = files(user)
    assert list(json.loads(connected[".claude.json"])["mcpServers"]) == ["other", "openbrain"]
    events = json.loads(connected[".claude/settings.json"])["hooks"]
    assert list(events) == ["SessionStart", "PreCompact", "SessionEnd"]
    assert events["SessionStart"][0] == OTHER_HOOK
    server = tomllib.loads(connected[".codex/config.toml"])["mcp_servers"]["openbrain"]
    assert server["args"][-3:] == ["mcp", "--client", "codex"]
    assert str(maya.wiki) in connected[".codex/AGENTS.override.md"]
    cursor = json.loads(connected[".cursor/hooks.json"])
    assert cursor["version"] == 1 and "hook start" in cursor["hooks"]["sessionStart"][0]["command"]

    assert all("already connected" in maya.cli("connect", host).out for host in HOSTS)
    assert files(user) == connected
    maya.cli("connect", "Claude Code", "--remove")
    assert files(user)[".claude.json"] == EXISTING[".claude.json"]
    disconnect_all(maya.home)
    assert files(user) == EXISTING


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "x"',
        'mcp_servers = { a = { command = "a" } }\n',
        '[mcp_servers.a]\ncommand = "a"\n[tui]\nx = 1\n[mcp_servers.b]\ncommand = "b"\n',
    ],
)
def test_any_spelling_of_toml_keeps_its_meaning(maya, user, text):
    write(user, {".codex/config.toml": text})
    for home in (Home(user / "other"), maya.home):
        hosts.connect(home, "codex")
    settings, before = tomllib.loads(files(user)[".codex/config.toml"]), tomllib.loads(text)
    ours = settings["mcp_servers"].pop("openbrain")
    assert ours["env"]["OPENBRAIN_HOME"] == str(maya.home.path)
    assert settings == {"mcp_servers": {}} | before
    disconnect_all(maya.home)
    assert tomllib.loads(files(user).get(".codex/config.toml", "")) == before


@pytest.mark.parametrize(
    "broken",
    [
        {".claude/settings.json": "{ // mine\n}"},
        {".claude/settings.json": "[]"},
        {".codex/config.toml": "model = "},
        {".codex/config.toml": 'mcp_servers.a.command = "a"\nmodel = "x"\n'},
        {".claude/settings.json": '{"hooks": {"PreCompact": "x"}}'},
        {".claude.json": '{"mcpServers": {"openbrain": {"command": "npx", "args": ["x"]}}}'},
    ],
)
def test_settings_that_are_not_understood_stop_every_change(maya, user, broken):
    write(user, broken)
    result = maya.cli("connect", "codex" if ".codex/config.toml" in broken else "claude-code")
    assert result.code == 1 and str(user / next(iter(broken))) in result.err
    assert files(user) == broken


def test_another_brain_takes_over_but_cannot_disconnect_this_one(maya, user):
    other = Home(user / "it's a home")
    hosts.connect(other, "claude-code")
    hosts.connect(maya.home, "claude-code")
    assert "a home" not in "".join(files(user).values())
    assert disconnect_all(other) == []


def test_moved_folders_and_linked_dotfiles_are_respected(maya, user, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(user / "work"))
    write(user, {"dotfiles/settings.json": "{}\n", "work/CLAUDE.md": "Hi\n"})
    (user / "work/settings.json").symlink_to(user / "dotfiles/settings.json")
    hosts.connect(maya.home, "claude-code")
    assert "hook start" in files(user)["dotfiles/settings.json"]
    assert "openbrain" in files(user)["work/.claude.json"]
    disconnect_all(maya.home)
    assert files(user)["work/settings.json"] == "{}\n"


def test_problems_runs_each_hook_and_server(maya, user):
    maya.home.path.rename(odd := maya.home.path.with_name("Maya's $home"))
    hosts.connect(home := Home(odd), "cursor")
    assert hosts.problems(home) == []

    for name in (".cursor/mcp.json", ".cursor/hooks.json"):
        write(user, {name: files(user)[name].replace('"command": "', '"command": "/gone')})
    server, start = hosts.problems(home)
    assert "did not start" in server.cause and "sessionStart" in start.cause
    command = json.loads(files(user)[".cursor/hooks.json"])["hooks"]["sessionStart"][0]["command"]
    assert subprocess.run(command, shell=True, capture_output=True).returncode == 0


def test_the_start_hook_gives_each_host_the_projects_context(maya):
    maya.brain.remember("Deploy with make", project="atlas")
    claude = hook(maya, "start", cwd="/code/atlas").json["hookSpecificOutput"]
    assert claude["hookEventName"] == "SessionStart"
    assert "Deploy with make" in claude["additionalContext"]
    cursor = hook(maya, "start", "cursor", workspace_roots=["/code/atlas"]).json
    assert cursor == {"additional_context": claude["additionalContext"]}
    assert hook(maya, "start", cursor_version="2.0").out.strip() == ""


@pytest.mark.parametrize("action", ["start", "queue"])
def test_a_hook_that_fails_says_why_and_exits_0(maya, user, action):
    for home, given in ((maya.home.path, "{"), (maya.home.path, "[]"), (user / "none", "{}")):
        result = maya.cli("hook", action, "codex", home, stdin=given)
        assert (result.code, result.out, bool(result.err)) == (0, "", True)
    assert maya.cli("hook", action, "--from-a-newer-version").code == 0


def test_a_session_does_not_wait_for_a_busy_wiki(maya, monkeypatch):
    monkeypatch.setattr(hooks, "START_SECONDS", 0.05)
    with maya.open() as workspace, workspace.wiki.locked():
        result = hook(maya, "start")
    assert (result.code, result.out) == (0, "") and "busy" in result.err


def test_transcripts_are_queued_for_an_agents_source_and_the_queue_is_bounded(
    maya, user, monkeypatch
):
    queue, transcript = maya.home.path / "queue/transcripts", user / "session.jsonl"
    said = {"role": "user", "content": "We chose the zeppelin."}
    transcript.write_text(
        json.dumps({"type": "user", "timestamp": "2026-03-02T09:00:00Z", "message": said}) + "\n"
    )
    hook(maya, "queue", transcript_path=str(transcript))
    assert not queue.exists()

    maya.add_source("agents")
    for path in (str(transcript), str(transcript), None, "relative.jsonl"):
        assert hook(maya, "queue", transcript_path=path).err == ""
    assert [file.read_text() for file in queue.iterdir()] == [str(transcript)]
    maya.run()
    assert maya.brain.recall("zeppelin", source="agents")

    monkeypatch.setattr(hooks, "QUEUED_TRANSCRIPTS", 3)
    for number in range(5):
        hook(maya, "queue", transcript_path=f"/{number}.jsonl")
    assert len(list(queue.iterdir())) == 3
