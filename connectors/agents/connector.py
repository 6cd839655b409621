"""What the owner typed to Claude Code and Codex."""

import io
import json
import os
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PureWindowsPath

import msgspec

from openbrain.sources import (
    Context,
    Item,
    Options,
    Origin,
    Page,
    Person,
    Skip,
    SourceError,
    digest,
)
from openbrain.sources.folders import Bookmark, File, Folder

from .transcript import AgentSession, AgentTurn
from .typed import set_pasted_apart

MAX_LINE_BYTES = 64_000_000
_SUFFIXES = (".jsonl", ".jsonl.zst")


class AgentsOptions(Options, frozen=True):
    path: str = ""
    """Empty means the usual folders of both hosts."""


class Agents:
    """Reads agents' logs. Each folder or queued log has its own part of the cursor."""

    summary = "What you typed to Claude Code and Codex"
    options = AgentsOptions
    window_days = 30

    def __init__(self, options: AgentsOptions, context: Context) -> None:
        self._path = options.path
        self._context = context

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        parts: dict[str, dict[str, str]] = {}
        for key, value in cursor.items():
            prefix, _, rest = key.partition(":")
            parts.setdefault(prefix, {})[rest] = value
        for folder in self._folders():
            prefix = digest(str(folder.root))
            for page in folder.fetch(parts.pop(prefix, {}), partial(self._read, since=since)):
                yield replace(page, cursor={f"{prefix}:{k}": v for k, v in page.cursor.items()})
        if gone := [f"{prefix}:{key}" for prefix, part in parts.items() for key in part]:
            yield Page(cursor=dict.fromkeys(gone))

    def test(self) -> str:
        if count := sum(len(folder.files()) for folder in self._folders()):
            return f"Transcripts found: {count}."
        raise SourceError(
            "No transcript of Claude Code or Codex was found.",
            f"Name their folder with `openbrain source edit {self._context.name} --set path=...`.",
        )

    def _folders(self) -> list[Folder]:
        """The folders to read. Hosts delete old logs, so only the owner's path must hold any."""
        folder = partial(Folder, context=self._context, suffixes=_SUFFIXES)
        if self._path:
            folders = [folder(self._path)]
        else:
            usual = [folder(str(path)) for path in _usual_folders() if path.is_dir()]
            folders = [found for found in usual if found.files()]
        return folders + [
            folder(str(path))
            for path in sorted(set(self._queued()))
            if not any(path.is_relative_to(walked.root) for walked in folders)
        ]

    def _queued(self) -> Iterator[Path]:
        home = self._context.home
        for entry in (home / "queue" / "transcripts").glob("*"):
            try:
                path = Path(os.fsdecode(entry.read_bytes().strip()))
                readable = path.is_absolute() and path.is_file() and path.stat().st_size
            except OSError:
                continue  # the entry has gone, or holds no path
            if readable and not path.resolve().is_relative_to(home.resolve()):
                yield path

    def _read(self, file: File, since: datetime) -> Iterator[Item | Skip | Bookmark]:
        for found in _turns(file):
            if not isinstance(found, AgentTurn):
                yield found
            elif (item := self._item(found, file)).at >= since:
                yield item

    def _item(self, turn: AgentTurn, file: File) -> Item:
        owner = self._context.owner
        session = turn.session or file.name
        project = PureWindowsPath(turn.folder).name  # which splits at both kinds of slash
        text, pasted = set_pasted_apart(turn.text)
        return Item(
            kind="agent",
            # A resumed session repeats earlier turns, with their times, under a new id.
            key=digest(turn.at.isoformat() if turn.at else session, turn.text, length=26),
            at=(turn.at or datetime.fromtimestamp(file.mtime_ns / 1e9, UTC)).astimezone(owner.zone),
            title=f"{turn.host} in {project}" if project else turn.host,
            text=text,
            quoted=pasted,
            author=Person(name=owner.name),
            origin=Origin.OWNER,
            threads=(session,),
            path=file.where,
        )


class _Place(msgspec.Struct, array_like=True):
    """Where reading stopped. `check` tells a file that grew from one that was rewritten."""

    offset: int = 0
    length: int = 0
    check: int = 0
    session: AgentSession = msgspec.field(default_factory=AgentSession)

    def advance(self, line: bytes) -> None:
        self.offset += len(line)
        self.length, self.check = len(line), zlib.crc32(line)

    def bookmark(self) -> Bookmark:
        return Bookmark(json.dumps(msgspec.to_builtins(self)))


def _usual_folders() -> list[Path]:
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    codex = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    return [claude / "projects", codex / "sessions", codex / "archived_sessions"]


def _turns(file: File) -> Iterator[AgentTurn | Skip | Bookmark]:
    with file.path.open("rb") as stream:
        if not file.name.lower().endswith(".zst"):
            yield from _scan(stream, _resume(stream, file.bookmark), file.where)
            return
        import zstandard

        try:
            with zstandard.open(stream, "rb") as plain:
                yield from _scan(io.BufferedReader(plain), _Place(), file.where)
        except zstandard.ZstdError:
            yield Skip(file.where, "It is not a valid Zstandard file.")


def _resume(stream: io.BufferedReader, bookmark: str) -> _Place:
    place = msgspec.convert(json.loads(bookmark or "[]"), _Place)
    stream.seek(place.offset - place.length)
    if zlib.crc32(stream.read(place.length)) == place.check:
        return place
    stream.seek(0)
    return _Place()


def _scan(
    stream: io.BufferedReader, place: _Place, where: str
) -> Iterator[AgentTurn | Skip | Bookmark]:
    bad = 0
    while line := stream.readline(MAX_LINE_BYTES):
        record = _record(line)
        if record is None and not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
            break  # the host is still writing this line
        place.advance(line)
        if record is None:
            bad += 1
        elif turns := place.session.read(record):
            yield from turns
            yield place.bookmark()
    yield from place.session.settle()
    if bad:
        yield Skip(where, f"Lines that are not JSON objects, or are over 64 MB: {bad}.")
    yield place.bookmark()


def _record(line: bytes) -> dict[str, object] | None:
    """One line's record. Only `json` accepts tool output that is cut inside a surrogate pair."""
    try:
        record = json.loads(line.decode("utf-8-sig", errors="replace").strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
