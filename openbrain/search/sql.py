"""One read-only query over views of the commitments, facts and items. See docs/search.md."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import msgspec

from openbrain.access.privacy import Privacy
from openbrain.archive.view import attach_items
from openbrain.errors import OpenBrainError, UsageError
from openbrain.wiki.entries import Entry
from openbrain.wiki.kinds import KINDS
from openbrain.wiki.relations import relations
from openbrain.workspace import Workspace

SECONDS = 5.0
MAX_ROWS = 100_000
MAX_BYTES = 100_000_000
"""Of one value, and of the whole result."""

Value = str | int | float | None

_SHARED: dict[str, Callable[[Entry], object]] = {
    "page": lambda entry: entry.page,
    "private": lambda entry: entry.private,
    "unconfirmed": lambda entry: entry.unconfirmed,
    "archived": lambda entry: entry.archived,
}
COMMITMENTS: dict[str, Callable[[Entry], object]] = {
    "id": lambda entry: entry.id,
    "text": lambda entry: entry.text,
    "direction": lambda entry: entry.direction,
    "basis": lambda entry: entry.basis,
    "counterparty": lambda entry: entry.party and (entry.party.address or entry.party.name),
    "due": lambda entry: entry.due,
    "status": lambda entry: entry.status,
    **_SHARED,
}
FACTS: dict[str, Callable[[Entry], object]] = {
    "id": lambda entry: entry.id,
    "text": lambda entry: entry.text,
    "kind": lambda entry: entry.kind.name.lower(),
    "day": lambda entry: entry.on or min((cited.day for cited in entry.evidence), default=None),
    "until": lambda entry: entry.until,
    "replaces": lambda entry: entry.replaces or None,
    "agent": lambda entry: entry.agent or None,
    "project": lambda entry: entry.project or None,
    "importance": lambda entry: entry.importance,
    **_SHARED,
}
VIEWS = {"commitments": COMMITMENTS, "facts": FACTS}
"""The columns of each view that a row of `KINDS` names."""
_EVIDENCE = ("entry", "item", "day", "author", "quote")
_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_LISTED = f"The views are {', '.join(VIEWS)}, evidence, relations and items."


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[Value]]


def query(workspace: Workspace, sql: str, *, seconds: float = SECONDS) -> Table:
    """It sees everything, private or not, and so is for the owner alone."""
    with closing(sqlite3.connect("file::memory:", uri=True, isolation_level=None)) as db:
        _create_views(db, workspace, judged="private" in sql.lower() or "*" in sql)
        deadline = time.monotonic() + seconds
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)
        db.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
        db.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
        )
        try:
            cursor = db.execute(sql)
            if cursor.description is None:
                raise UsageError("There is no query.", f"Give one SELECT. {_LISTED}")
            return Table(_distinct([column[0] for column in cursor.description]), _rows(cursor))
        except (sqlite3.Error, ValueError) as error:
            if time.monotonic() > deadline:
                raise OpenBrainError(
                    f"The query took more than {seconds:g} seconds.", "Narrow it."
                ) from None
            raise UsageError(
                f"The query cannot be run: {str(error).rstrip('.')}.",
                f"Give one SELECT; nothing can be changed. {_LISTED}",
            ) from None


def _create_views(db: sqlite3.Connection, workspace: Workspace, *, judged: bool) -> None:
    """`judged` works out the column `private`, which reads every cited item."""
    draft = workspace.wiki.read()
    entries = draft.entries(archived=True)
    if judged:
        privacy = Privacy(workspace, draft)
        entries = [replace(entry, private=bool(privacy.of_entry(entry))) for entry in entries]
    held: dict[str, list[Entry]] = {view: [] for view in VIEWS}
    for entry in entries:
        if view := KINDS[entry.kind].view:
            held[view].append(entry)
    for view, columns in VIEWS.items():
        _fill(db, view, list(columns), ([get(e) for get in columns.values()] for e in held[view]))
    cited = ((e.id, c.ref, c.day, c.author, c.quote) for e in entries for c in e.evidence)
    _fill(db, "evidence", _EVIDENCE, cited)
    _fill(db, "relations", ("subject", "type", "object", "item"), relations(draft))
    attach_items(db, workspace.archive.path)
    db.execute("SELECT * FROM json_each('[]')")  # its first use counts as a write


def _fill(
    db: sqlite3.Connection, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    db.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
    insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})"
    db.executemany(insert, (msgspec.to_builtins(row) for row in rows))


def _distinct(names: list[str]) -> list[str]:
    """A join can give two columns one name, and JSON would keep only one of them."""
    earlier = (names[:at].count(name) for at, name in enumerate(names))
    return [f"{name}:{n}" if n else name for name, n in zip(names, earlier, strict=True)]


def _rows(cursor: sqlite3.Cursor) -> list[list[Value]]:
    rows: list[list[Value]] = []
    size = 0
    for row in cursor:
        rows.append([value.hex() if isinstance(value, bytes) else value for value in row])
        size += sum(len(value) if isinstance(value, str) else 8 for value in rows[-1])
        if len(rows) > MAX_ROWS or size > MAX_BYTES:
            raise OpenBrainError(
                f"The result has more than {MAX_ROWS:,} rows or {MAX_BYTES // 10**6} MB.",
                "Add a LIMIT, or select fewer columns.",
            )
    return rows
