"""What a host can be given: a server, hooks and a pointer. Each returns its file's new text."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openbrain.config.home import Home
from openbrain.errors import OpenBrainError
from openbrain.install.hosts.files import SettingsFile, Table
from openbrain.schedule.system import environment, openbrain_command
from openbrain.workspace import prompt

SERVER = "openbrain"

_HOOK = re.compile(r".*openbrain.* hook (?:start|queue) [\w-]+ (?P<home>.+) \|\| exit 0")
_POINTER = re.compile(r"(?s)\n?<!-- openbrain -->\n.*?<!-- end of openbrain -->\n?")


@dataclass(frozen=True)
class Server:
    path: Path
    key: str

    def add(self, file: SettingsFile, home: Home, client: str) -> str:
        program, *arguments = openbrain_command()
        arguments += ["mcp", "--client", client]
        # A host that is started from the desktop has a bare PATH, and the wiki needs git.
        folders = [str(Path(shutil.which("git") or program).parent), *os.defpath.split(os.pathsep)]
        variables = environment(home) | {"PATH": os.pathsep.join(dict.fromkeys(folders))}

        def change(settings: Table) -> None:
            servers = file.child(settings, self.key, dict)
            if SERVER not in servers:
                servers[SERVER] = {"command": program, "args": arguments, "env": variables}
                return
            server = file.child(servers, SERVER, dict)
            if "mcp" not in file.child(server, "args", list):
                raise OpenBrainError(
                    f"{self.path} has another server named {SERVER}.", "Rename or remove that one."
                )
            server.update(command=program, args=arguments)
            file.child(server, "env", dict).update(variables)

        return file.edited(change)

    def remove(self, file: SettingsFile, home: Home) -> str:
        def change(settings: Table) -> None:
            del settings[self.key][SERVER]
            if not settings[self.key]:
                del settings[self.key]

        return file.edited(change) if self.installed(file, home) else file.text

    def installed(self, file: SettingsFile, home: Home) -> Table | None:
        server = file.child(file.load(), self.key, dict).get(SERVER)
        variables = server.get("env") if isinstance(server, dict) else None
        place = variables.get("OPENBRAIN_HOME") if isinstance(variables, dict) else None
        return server if place and _is_home(str(place), home) else None


@dataclass(frozen=True)
class Hook:
    action: str
    seconds: int


@dataclass(frozen=True)
class Hooks:
    path: Path
    events: Mapping[str, Hook]
    grouped: bool = True
    """Whether an event lists groups of handlers. Cursor lists handlers, and wants a `version`."""

    def add(self, file: SettingsFile, home: Home, client: str) -> str:
        def change(settings: Table) -> None:
            if not self.grouped:
                settings.setdefault("version", 1)
            for event, hook in self.events.items():
                words = [*openbrain_command(), "hook", hook.action, client, str(home.path)]
                # Even with OpenBrain gone, the host sees no failure.
                command = f"{shlex.join(words)} || exit 0"
                listed = file.child(file.child(settings, "hooks", dict), event, list)
                if ours := next(filter(_home_of, _handlers(listed)), None):
                    ours["command"] = command
                    continue
                handler = {"type": "command", "command": command, "timeout": hook.seconds}
                listed.append({"hooks": [handler]} if self.grouped else handler)

        return file.edited(change)

    def remove(self, file: SettingsFile, home: Home) -> str:
        def change(settings: Table) -> None:
            events = settings["hooks"]
            for event in {event for event, _ in self.installed(file, home)}:
                events[event] = _without(events[event], lambda it: _is_home(_home_of(it), home))
                if not events[event]:
                    del events[event]
            if not events:
                del settings["hooks"]
            if settings == {"version": 1}:
                settings.clear()

        return file.edited(change) if self.installed(file, home) else file.text

    def installed(self, file: SettingsFile, home: Home) -> list[tuple[str, str]]:
        """Each event with its command."""
        events = file.child(file.load(), "hooks", dict)
        return [
            (event, handler["command"])
            for event in self.events
            for handler in _handlers(file.child(events, event, list))
            if _is_home(_home_of(handler), home)
        ]


@dataclass(frozen=True)
class Pointer:
    path: Path

    def add(self, file: SettingsFile, home: Home, client: str) -> str:
        words = prompt("pointer").format(wiki=home.wiki)
        block = f"<!-- openbrain -->\n{words}\n<!-- end of openbrain -->"
        if old := _POINTER.search(file.text):
            return file.text.replace(old[0].strip("\n"), block, 1)
        return f"{file.text}\n{block}\n" if file.text else f"{block}\n"

    def remove(self, file: SettingsFile, home: Home) -> str:
        return _POINTER.sub(lambda old: "" if f"`{home.wiki}`" in old[0] else old[0], file.text)


Part = Server | Hooks | Pointer


def _handlers(listed: list[Any]) -> Iterator[Table]:
    for member in listed:
        if _is_group(member):
            yield from _handlers(member["hooks"])
        elif isinstance(member, dict):
            yield member


def _without(listed: list[Any], unwanted: Callable[[Table], bool]) -> list[Any]:
    """A group goes with its last handler."""
    kept = []
    for member in listed:
        if _is_group(member) and member["hooks"]:
            if rest := _without(member["hooks"], unwanted):
                kept.append(member | {"hooks": rest})
        elif not (isinstance(member, dict) and unwanted(member)):
            kept.append(member)
    return kept


def _is_group(member: object) -> bool:
    return isinstance(member, dict) and isinstance(member.get("hooks"), list)


def _home_of(handler: Table) -> str:
    """Empty if the handler is not OpenBrain's."""
    found = _HOOK.fullmatch(str(handler.get("command")))
    try:
        return shlex.split(found["home"])[0] if found else ""
    except ValueError:
        return ""


def _is_home(place: str, home: Home) -> bool:
    return bool(place) and Home(place).path.resolve() == home.path.resolve()
