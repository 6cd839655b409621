"""Running a host's hooks and server just as its settings spell them."""

import json
import subprocess
import time
from collections.abc import Iterator

from openbrain.actions.context import OPENING
from openbrain.config.home import Home
from openbrain.config.secrets import StoredSecret
from openbrain.config.settings import load_settings
from openbrain.errors import SourceError
from openbrain.install.hosts.files import SettingsFile, Table
from openbrain.install.hosts.parts import Hook, Hooks, Part, Server
from openbrain.sources import Context
from openbrain.text.clean import shorten

SERVER_SECONDS = 60


def faults(part: Part, home: Home, host: str) -> Iterator[str]:
    file = SettingsFile(part.path)
    if isinstance(part, Server) and (server := part.installed(file, home)):
        yield from _server_faults(server, home, host)
    if isinstance(part, Hooks):
        for event, command in part.installed(file, home):
            if fault := _hook_fault(command, event, part.events[event], home):
                yield f"The {event} hook of {host} {fault.rstrip('.')}."


def _hook_fault(command: str, event: str, hook: Hook, home: Home) -> str:
    """A hook always exits 0, so only what it prints tells of a failure."""
    given = json.dumps({"hook_event_name": event, "cwd": str(home.path)})
    try:
        done = subprocess.run(
            command,
            shell=True,
            input=given,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=hook.seconds,
        )
    except subprocess.TimeoutExpired:
        return f"took more than {hook.seconds} seconds"
    if complaint := done.stderr.strip():
        return f"failed: {shorten(complaint.splitlines()[-1], 300)}"
    return "gave no context" if hook.action == "start" and OPENING not in done.stdout else ""


def _server_faults(server: Table, home: Home, host: str) -> Iterator[str]:
    from openbrain.sources.mcp_client import LocalServer, connect

    settings = load_settings(home)
    context = Context(
        name=host,
        owner=settings.owner,
        now=settings.now(),
        secret=StoredSecret(home, f"mcp:{host}"),
        home=home.path,
        deadline=time.monotonic() + SERVER_SECONDS,
    )
    command = [str(word) for word in (server.get("command"), *(server.get("args") or ()))]
    variables = {name: str(value) for name, value in server["env"].items()}
    try:
        with connect(f"The server of {host}", LocalServer(command, variables), context) as session:
            session.call("browse", {})
    except SourceError as error:
        yield error.cause
