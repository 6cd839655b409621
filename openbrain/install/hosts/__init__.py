"""Connecting the brain to the programs that run agents, by merging into their settings."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from openbrain.config.home import Home
from openbrain.errors import OpenBrainError
from openbrain.install.hosts import checks
from openbrain.install.hosts.catalog import Host, all_hosts, host_named
from openbrain.install.hosts.files import SettingsFile
from openbrain.install.hosts.parts import Part
from openbrain.text.redact import redact
from openbrain.workspace import storage_errors


@dataclass(frozen=True)
class Edit:
    path: Path
    diff: str
    """The changed lines alone, since their neighbours may hold other servers' keys."""


def found() -> list[str]:
    """The names of the hosts that have been used on this machine."""
    return [host.name for host in all_hosts() if host.folder.is_dir()]


def connect(home: Home, host: str, *, dry_run: bool = False) -> list[Edit]:
    """Install the server, hooks and pointer, in place of any other brain's."""
    chosen = host_named(host)
    return _apply(home, chosen.parts, lambda part, file: part.add(file, home, chosen.name), dry_run)


def disconnect(home: Home, host: str, *, dry_run: bool = False) -> list[Edit]:
    """Remove what leads to this brain. Another brain's connection stays."""
    with storage_errors(home):
        parts = _mentioning_us(host_named(host))
    return _apply(home, parts, lambda part, file: part.remove(file, home), dry_run)


def problems(home: Home) -> list[OpenBrainError]:
    """Run each hook and server that leads to this brain, as its host would."""
    failures = []
    for host in all_hosts():
        try:
            with storage_errors(home):
                parts = _mentioning_us(host)
                causes = [cause for part in parts for cause in checks.faults(part, home, host.name)]
        except OpenBrainError as error:
            failures.append(error)
        else:
            remedy = f"Run `openbrain connect {host.name}` again."
            failures += [OpenBrainError(cause, remedy) for cause in dict.fromkeys(causes)]
    return failures


def _mentioning_us(host: Host) -> list[Part]:
    """A file that we never wrote to is not ours to complain about."""
    return [p for p in host.parts if p.path.is_file() and b"openbrain" in p.path.read_bytes()]


def _apply(
    home: Home, parts: list[Part], change: Callable[[Part, SettingsFile], str], dry_run: bool
) -> list[Edit]:
    """Nothing is written until every file has been understood."""
    with storage_errors(home):
        files = [SettingsFile(part.path) for part in parts]
        planned = [(file, change(part, file)) for part, file in zip(parts, files, strict=True)]
        changed = [(file, text) for file, text in planned if text != file.text]
        for file, text in [] if dry_run else changed:
            file.write(text)
    return [Edit(file.path, _diff(file.text, text)) for file, text in changed]


def _diff(before: str, after: str) -> str:
    lines = list(unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]
    return redact("\n".join(line for line in lines if not line.startswith("@@")))
