"""Other agents' memories: a Mnemosyne export, or Markdown files.

A model wrote them, so they are records: searchable, never the owner's word and never evidence.
"""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import msgspec

from openbrain.config.settings import Owner
from openbrain.sources import Genre, Item, Person, Skip, digest
from openbrain.sources.folders import File
from openbrain.sources.markdown import read_note
from openbrain.text.clean import shorten
from openbrain.transfer import json_files
from openbrain.transfer.text_files import modified, read_text

MNEMOSYNE_KEY = "mnemosyne_export"
MARKDOWN = (".md", ".markdown")
# `legacy_memories` repeats the working memories without saying which were withdrawn: it goes last.
_TABLES = (
    "working_memory",
    "episodic_memory",
    "scratchpad",
    "triples",
    "canonical_facts",
    "legacy_memories",
)


class _Row(msgspec.Struct):
    """A row of any of the tables."""

    id: str | int = ""
    content: str = ""
    subject: str = ""
    predicate: str = ""
    object: str = ""
    name: str = ""
    body: str = ""
    timestamp: str | None = None
    created_at: str | None = None
    valid_until: str | None = None
    superseded_by: str | None = None

    @property
    def text(self) -> str:
        fact = f"{self.name}: {self.body}" if self.body else ""
        triple = f"{self.subject} {self.predicate.replace('_', ' ')} {self.object}"
        return (self.content or fact or triple).strip()


def read_mnemosyne(file: Path, owner: Owner, now: datetime) -> Iterator[Item | Skip]:
    """Every memory that still holds."""
    seen = set()
    for table in _TABLES:
        for number, raw in enumerate(json_files.values(file, f"{table}.item"), 1):
            try:
                row = msgspec.convert(raw, _Row, strict=False)
                at = _time(row.timestamp or row.created_at, owner) or now
                until = _time(row.valid_until, owner)
            except (msgspec.ValidationError, ValueError) as error:
                yield Skip(f"{file}, {table} {number}", f"It is not a memory: {error}.")
                continue
            key = digest("mnemosyne", str(row.id), row.text, length=26)
            if row.text and not (key in seen or row.superseded_by or (until and until <= now)):
                yield Item(
                    kind="memory",
                    key=key,
                    at=at,
                    title=shorten(row.text, 80),
                    text=row.text,
                    author=Person(name="Mnemosyne"),
                    genre=Genre.RECORD,
                    path=str(file),
                )
            seen.add(key)


def read_markdown(file: File, place: str, owner: Owner) -> Iterator[Item]:
    """`place` is where the owner keeps the file, which tells two agents' `MEMORY.md` apart."""
    note = read_note(read_text(file), owner.name)
    if note.text or note.quoted:
        yield Item(
            kind="memory",
            key=digest(place, length=26),
            at=modified(file, owner),
            title=note.title or file.path.stem,
            text=note.text,
            quoted=note.quoted,
            author=Person(name="Another agent"),
            genre=Genre.RECORD,
            url=note.url,
            path=file.where,
            labels=note.tags,
        )


def _time(written: str | None, owner: Owner) -> datetime | None:
    """Mnemosyne writes local time with no offset."""
    if not written:
        return None
    time = datetime.fromisoformat(written)
    return time if time.tzinfo else time.replace(tzinfo=owner.zone)
