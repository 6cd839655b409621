"""What a host's hooks do: hand over the context at a session's start, and queue its transcript."""

import json
import os
from pathlib import Path

import msgspec

from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.settings import load_settings
from openbrain.config.timeout import within
from openbrain.errors import OpenBrainError
from openbrain.text.digest import digest

START_SECONDS = 5
"""A session starts without the context rather than wait for a busy wiki."""
QUEUED_TRANSCRIPTS = 500


class HookInput(msgspec.Struct):
    """What a host writes to the hook's standard input."""

    cwd: str | None = None
    workspace_roots: list[str] = []
    transcript_path: str | None = None
    cursor_version: str | None = None


def run(action: str, host: str, home: Home, given: str) -> str:
    """What the hook prints."""
    try:
        event = msgspec.json.decode(given.removeprefix("\ufeff").strip() or "{}", type=HookInput)
    except msgspec.DecodeError as error:
        raise OpenBrainError(f"The input from {host} is not understood: {error}.") from None
    if event.cursor_version and host != "cursor":
        return ""  # Cursor also runs Claude Code's hooks, and must not get that client's view
    if action == "queue":
        _queue(home, Path(event.transcript_path or "").expanduser())
        return ""
    folder = Path(next(iter(event.workspace_roots), event.cwd or "."))
    try:
        text = within(START_SECONDS, lambda: _context(home, host, folder))
    except TimeoutError:
        raise OpenBrainError("The wiki is busy, so this session has no context.") from None
    if host == "cursor":
        return json.dumps({"additional_context": text})
    output = {"hookEventName": "SessionStart", "additionalContext": text}
    return json.dumps({"hookSpecificOutput": output})


def _context(home: Home, client: str, folder: Path) -> str:
    from openbrain.actions.context import context, project_at
    from openbrain.workspace import open_workspace

    with open_workspace(home.path) as workspace:
        return context(workspace, project=project_at(folder), client=client)


def _queue(home: Home, transcript: Path) -> None:
    wanted = any(source.kind == "agents" for source in load_settings(home).sources)
    if not (wanted and transcript.is_absolute()):
        return
    folder = home.path / "queue" / "transcripts"
    write_atomically(folder / digest(str(transcript)), os.fsencode(transcript))
    queued = sorted(folder.glob("[!.]*"), key=lambda file: file.stat().st_mtime_ns)
    for oldest in queued[:-QUEUED_TRANSCRIPTS]:
        oldest.unlink(missing_ok=True)
