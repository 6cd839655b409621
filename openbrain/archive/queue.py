"""What is still to be read. An item that two sources brought is read once, by the first."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from openbrain.archive.database import Database

IMPOSTOR = "is forged or imitates a known address"
"""Stands in the reason of an item that was set aside for its sender. Archives store it."""


class State(StrEnum):
    UNREAD = "unread"
    REREAD = "reread"
    SECOND_LOOK = "second_look"
    """Read already, but before a loop that it may close was opened."""
    OLD = "old"
    """From before the `--since` of the run that fetched it."""
    ASIDE = "aside"
    """It is forged, or a working model kept failing on it."""


@dataclass(frozen=True)
class Waiting:
    item: int
    state: State
    previous: int | None
    """The version that was last read, if this is an edit."""
    progress: int
    """How many of its sentences earlier batches took."""
    failure: str
    """What went wrong when a model last tried it alone, if anything."""
    thread: int
    at: float


class Queued(Struct, kw_only=True, omit_defaults=True):
    """An item's place in the queue, in terms that hold in any archive. Exports store it."""

    state: State
    previous: str | None = None
    """The ref of the version that was last read."""
    progress: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    reason: str = ""


_OF_SOURCE = "EXISTS (SELECT 1 FROM sightings WHERE sightings.item = queue.item AND source = ?)"
_PENDING = "state IN ('unread', 'reread', 'second_look')"


class Queue:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._pending = _PENDING

    @contextmanager
    def only_recent(self, since: datetime, least: int) -> Iterator[None]:
        """Offer only items from `since` on, or the newest `least`, during the block."""
        newest = "SELECT at FROM queue CROSS JOIN items ON id = item ORDER BY at DESC LIMIT ?"
        start = float(min([since.timestamp(), *self._db.column(newest, least)]))
        self._pending = f"{_PENDING} AND (SELECT at FROM items WHERE id = item) >= {start}"
        try:
            yield
        finally:
            self._pending = _PENDING

    def add(self, item: int, replacing: int | None = None) -> None:
        """Queue a version in place of the one that it replaces."""
        previous = replacing
        for state, earlier in self._db.execute(
            "DELETE FROM queue WHERE item = ? RETURNING state, previous", replacing
        ).fetchall():
            previous = replacing if state == State.SECOND_LOOK else earlier
        self._db.execute(
            "REPLACE INTO queue (item, state, previous) VALUES (?, 'unread', ?)", item, previous
        )

    def pending(self, source: str) -> list[Waiting]:
        """List what is to be read: the latest threads first, then second looks and failures."""
        rows = self._db.execute(
            f"""SELECT item, state, previous, progress, reason, thread, at
                FROM queue CROSS JOIN items ON id = item
                WHERE {self._pending} AND {_OF_SOURCE}
                ORDER BY reason != '', state = 'second_look',
                    max(at) OVER (PARTITION BY thread) DESC, thread, at, ref""",
            source,
        )
        return [Waiting(item, State(state), *rest) for item, state, *rest in rows]

    def place_of(self, item: int) -> Queued | None:
        """Return the item's place, or None once it has been read."""
        sql = """SELECT state, ref, progress, reason FROM queue LEFT JOIN items ON id = previous
                 WHERE item = ?"""
        for state, previous, progress, reason in self._db.execute(sql, item).fetchall():
            return Queued(state=State(state), previous=previous, progress=progress, reason=reason)
        return None

    def put_back(self, item: int, place: Queued) -> None:
        self._db.execute(
            "INSERT INTO queue (item, state, previous, progress, reason)"
            " VALUES (?, ?, (SELECT id FROM items WHERE ref = ?), ?, ?)",
            item,
            place.state.value,
            place.previous,
            place.progress,
            place.reason,
        )

    def count(self, source: str) -> int:
        sql = f"SELECT count(*) FROM queue WHERE {self._pending} AND {_OF_SOURCE}"
        return int(self._db.value(sql, source))

    def finish(self, items: Iterable[int]) -> None:
        self._db.connection.executemany("DELETE FROM queue WHERE item = ?", [(i,) for i in items])

    def advance(self, item: int, progress: int) -> None:
        self._db.execute("UPDATE queue SET progress = ? WHERE item = ?", progress, item)

    def look_again(self, items: Iterable[int]) -> None:
        self._db.connection.executemany(
            "INSERT OR IGNORE INTO queue (item, state) VALUES (?, 'second_look')",
            [(item,) for item in items],
        )

    def fail(self, item: int, reason: str) -> None:
        self._db.execute("UPDATE queue SET reason = ? WHERE item = ?", reason, item)

    def put_aside(self, item: int, reason: str) -> None:
        self._db.execute(
            "UPDATE queue SET state = 'aside', reason = ? WHERE item = ?", reason, item
        )

    def aside(self, source: str) -> list[tuple[str, str]]:
        """List the ref of each item that was set aside, and why."""
        return self._db.execute(
            "SELECT ref, reason FROM queue CROSS JOIN items ON id = item"
            f" WHERE state = 'aside' AND {_OF_SOURCE}",
            source,
        ).fetchall()

    def is_from_impostor(self, ref: str) -> bool:
        """Whether the item is forged, or was set aside for its look-alike sender."""
        sql = """SELECT 1 FROM items LEFT JOIN queue ON id = item
                 WHERE ref = ? AND (origin = 'forged' OR (state = 'aside' AND instr(reason, ?)))"""
        return bool(self._db.value(sql, ref, IMPOSTOR))

    def limit_to(self, source: str, since: datetime, fetched_after: int) -> None:
        """Take up what an earlier limit left, and leave unread what was fetched from before it.

        `fetched_after` is the id of the last item stored before this run. A backlog stays queued.
        """
        self._db.execute(
            f"""UPDATE queue SET state =
                iif((SELECT at FROM items WHERE id = item) < ?, 'old', 'unread')
                WHERE (state = 'old' OR (state = 'unread' AND item > ?)) AND {_OF_SOURCE}""",
            since.timestamp(),
            fetched_after,
            source,
        )

    def reread(self, source: str, since: datetime | None) -> None:
        self._db.execute(
            """REPLACE INTO queue (item, state)
               SELECT id, 'reread' FROM items JOIN sightings ON id = item
               WHERE source = ?1 AND current AND (?2 IS NULL OR at >= ?2)""",
            source,
            since and since.timestamp(),
        )
