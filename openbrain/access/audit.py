"""What agents wrote and were refused, as a hash chain of ids. It never holds text.

Each line names the hash of the one before, and `head` the hash of the last, so a line that is
changed, removed or cut off the end shows.
"""

import hashlib
import re
from datetime import datetime
from pathlib import Path

import msgspec
from filelock import FileLock

from openbrain.config import clock
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.errors import OpenBrainError
from openbrain.text.digest import digest

FILE_BYTES = 2_000_000
"""A full file takes the place of the older one."""
CONTINUED = "continued"
"""The action of a file's first line, unless the chain starts there."""

_ID = re.compile(r"|[a-z]-[a-z0-9]{8,}|[a-z]+:[a-z0-9]+")


class AuditRecord(msgspec.Struct, frozen=True):
    at: datetime
    client: str
    action: str
    refused: bool
    id: str
    previous: str


class _Log:
    def __init__(self, home: Home) -> None:
        self.folder = home.path / "audit"
        self.current, self.older = self.folder / "log.jsonl", self.folder / "older.jsonl"
        self.head = self.folder / "head"
        self.lock = FileLock(home.locks / "audit")

    def lines(self) -> list[bytes]:
        return (_read(self.older) + _read(self.current)).splitlines()

    def last_hash(self) -> str:
        """The head, or the line after it if a crash came between the two writes."""
        head = _read(self.head).decode(errors="replace")
        last = _read(self.current).rstrip().rpartition(b"\n")[2]
        return _hash(last) if (found := _decode(last)) and found.previous == head else head

    def append(self, client: str, action: str, refused: bool = False, name: str = "") -> None:
        previous = self.last_hash()
        line = msgspec.json.encode(
            AuditRecord(clock.now(), client, action, refused, name, previous)
        )
        write_atomically(self.head, previous.encode())
        with self.current.open("ab") as file:
            file.write(line + b"\n")
        write_atomically(self.head, _hash(line).encode())


def record(home: Home, client: str, action: str, ref: str = "", *, refused: bool = False) -> None:
    """A page's path can be somebody's name, so it is logged as a digest."""
    log = _Log(home)
    with log.lock:
        if log.current.exists() and log.current.stat().st_size > FILE_BYTES:
            log.current.replace(log.older)
            log.append("", CONTINUED)
        log.append(client, action, refused, ref if _ID.fullmatch(ref) else f"digest:{digest(ref)}")


def problems(home: Home) -> list[OpenBrainError]:
    log = _Log(home)
    if not log.folder.exists():
        return []
    with log.lock:
        fault = _fault(log.lines(), log.last_hash())
    remedy = "Find out what changed it. Then move the folder away to start a new log."
    return [OpenBrainError(f"The audit log in {log.folder} {fault}.", remedy)] if fault else []


def _fault(lines: list[bytes], head: str) -> str:
    expected = ""
    for number, line in enumerate(lines, start=1):
        found = _decode(line)
        if found is None:
            return f"has a damaged record, number {number}"
        if found.previous != expected and (number, found.action) != (1, CONTINUED):
            return f"was changed just before record {number}"
        expected = _hash(line)
    return "" if expected == head else "was changed or cut off at its end"


def _decode(line: bytes) -> AuditRecord | None:
    try:
        return msgspec.json.decode(line, type=AuditRecord)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _hash(line: bytes) -> str:
    return hashlib.sha256(line).hexdigest()


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
