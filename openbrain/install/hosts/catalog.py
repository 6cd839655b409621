"""Where each host keeps its settings, and what it supports."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_config_path

from openbrain.errors import UsageError
from openbrain.install.hosts.parts import Hook, Hooks, Part, Pointer, Server

# Codex allows a hook at the session's end three seconds at most.
_SESSION_HOOKS = {
    "SessionStart": Hook("start", seconds=10),
    "PreCompact": Hook("queue", seconds=3),
    "SessionEnd": Hook("queue", seconds=3),
}


@dataclass(frozen=True)
class Host:
    name: str
    """Also the name of its client, for limits and as the author of its notes."""
    folder: Path
    parts: list[Part]
    next_step: str


def all_hosts() -> list[Host]:
    return [_claude_code(), _codex(), _cursor(), _claude_desktop()]


def host_named(name: str) -> Host:
    hosts = {host.name: host for host in all_hosts()}
    if host := hosts.get("-".join(name.lower().replace("_", " ").split())):
        return host
    raise UsageError(f"No host is named {name!r}.", f"Choose from {', '.join(hosts)}.")


def _claude_code() -> Host:
    moved = os.environ.get("CLAUDE_CONFIG_DIR")
    folder = Path(moved or "~/.claude").expanduser()
    parts: list[Part] = [
        Server((folder if moved else Path.home()) / ".claude.json", "mcpServers"),
        Hooks(folder / "settings.json", _SESSION_HOOKS),
        Pointer(folder / "CLAUDE.md"),
    ]
    return Host("claude-code", folder, parts, "Start a new session.")


def _codex() -> Host:
    folder = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
    parts: list[Part] = [
        Server(folder / "config.toml", "mcp_servers"),
        Hooks(folder / "hooks.json", _SESSION_HOOKS),
        Pointer(folder / "AGENTS.md"),
    ]
    if (override := folder / "AGENTS.override.md").is_file():  # read in place of its sibling
        parts.append(Pointer(override))
    return Host("codex", folder, parts, "Codex runs the hooks once you trust them, in /hooks.")


def _cursor() -> Host:
    folder = Path.home() / ".cursor"
    parts: list[Part] = [
        Server(folder / "mcp.json", "mcpServers"),
        Hooks(folder / "hooks.json", {"sessionStart": Hook("start", seconds=10)}, grouped=False),
    ]
    return Host("cursor", folder, parts, "Open a new chat.")


def _claude_desktop() -> Host:
    folder = user_config_path("Claude", appauthor=False, roaming=True)
    server = Server(folder / "claude_desktop_config.json", "mcpServers")
    return Host("claude-desktop", folder, [server], "Quit Claude Desktop and open it again.")
