"""Finding stored items by time, thread, person or source."""

import json
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import islice

from openbrain.archive.database import Database
from openbrain.archive.items import Stored, select
from openbrain.sources.item import BOOKMARK, Task

# Saying so lets SQLite use its index of all that is not a message.
_NO_MESSAGE = "genre != 'message'"


class Finder:
    def __init__(self, db: Database) -> None:
        self._db = db

    def latest(
        self, genres: tuple[str, ...], now: datetime, window: timedelta, most: int
    ) -> Iterator[Stored]:
        """Yield the newest items. The window ends at the newest, so an old mailbox has one too."""
        rows = self._db.execute(
            f"""SELECT id, at FROM items WHERE current AND NOT trashed AND at <= ?
                AND genre IN ({", ".join("?" * len(genres))}) ORDER BY at DESC, ref LIMIT ?""",
            now.timestamp(),
            *genres,
            most,
        ).fetchall()
        return self._decoded(n for n, at in rows if rows[0][1] - at <= window.total_seconds())

    def messages_with(self, address: str, most: int) -> Iterator[Stored]:
        """Yield the messages from, to or copied to the address, newest first."""
        numbers = self._db.column(
            """SELECT DISTINCT id FROM parties CROSS JOIN items ON id = item
               WHERE address = ? AND genre = 'message' AND current ORDER BY at DESC, ref""",
            address,
        )
        return self._decoded(islice(numbers, most))

    def in_thread(self, thread: int, most: int = -1) -> Iterator[Stored]:
        """Yield the current version of each item in the thread."""
        return select(self._db, "thread = ? AND current LIMIT ?", thread, most)

    def earlier_in_thread(self, thread: int, before: datetime, most: int) -> Iterator[Stored]:
        """Yield the last items of the thread before a time, newest first."""
        sql = """SELECT id FROM items WHERE thread = ? AND current AND NOT trashed AND at < ?
                 ORDER BY at DESC, ref LIMIT ?"""
        return self._decoded(self._db.column(sql, thread, before.timestamp(), most))

    def alike_before(self, stored: Stored, window: timedelta, most: int) -> Iterator[Stored]:
        """Yield the last earlier items with its title or author, but none that is left unread."""
        item = stored.item
        sql = """SELECT id FROM items WHERE at BETWEEN ?1 AND ?2 AND (at, ref) < (?2, ?3)
                 AND current AND (title = ?4 OR EXISTS (SELECT 1 FROM parties
                      WHERE item = id AND role = 'author' AND address = ?5))
                 AND id NOT IN (SELECT item FROM queue WHERE state IN ('old', 'aside'))
                 ORDER BY at DESC, ref LIMIT ?6"""
        span = (item.at - window).timestamp(), item.at.timestamp()
        return self._decoded(
            self._db.column(sql, *span, stored.ref, item.title, item.author.address, most)
        )

    def later_in_thread(self, thread: int, after: datetime, most: int) -> list[Stored]:
        return self._later(after, most, "thread = ?", thread)

    def later_between(self, address: str, after: datetime, most: int) -> list[Stored]:
        """List the messages that the address wrote, or that the owner wrote to it."""
        between = """genre = 'message' AND id IN (SELECT item FROM parties JOIN items ON id = item
                     WHERE address = ? AND (role = 'author' OR origin = 'owner'))"""
        return self._later(after, most, between, address)

    def later_messages(self, after: datetime, most: int) -> list[Stored]:
        return self._later(after, most, "genre = 'message'")

    def later_documents(self, after: datetime, most: int) -> list[Stored]:
        return self._later(after, most, f"{_NO_MESSAGE} AND genre = 'document'")

    def records_on(self, day: date) -> list[Stored]:
        """List the records that hold an event on that day."""
        records = f"{_NO_MESSAGE} AND genre = 'record' AND current AND NOT trashed"
        return list(select(self._db, f"{records} AND instr(details, ?)", f'"day":"{day}"'))

    def events_called(self, title: str, day: date) -> list[Stored]:
        """List every version of the records of that title and day, cancelled or not."""
        records = f"{_NO_MESSAGE} AND genre = 'record' AND title = ? AND instr(details, ?)"
        return list(select(self._db, records, title, f'"day":"{day}"'))

    def of_kind(self, kind: str) -> Iterator[Stored]:
        return select(self._db, "kind = ?", kind)

    def queued(self, kind: str) -> Iterator[Stored]:
        """Yield the items of a kind that wait to be read."""
        waiting = "SELECT item FROM queue WHERE state IN ('unread', 'reread')"
        return select(self._db, f"id IN ({waiting}) AND +kind = ?", kind)

    def with_task(self, task: Task) -> list[Stored]:
        """List the owner's current documents that may hold a to-do in the same words."""
        documents = f"{_NO_MESSAGE} AND genre = 'document' AND current AND NOT trashed"
        wanted = f"{documents} AND origin = 'owner' AND instr(details, ?)"
        return list(select(self._db, wanted, json.dumps(task.text, ensure_ascii=False)))

    def queued_feed_items(self, source: str) -> Iterator[Stored]:
        return select(
            self._db,
            "genre = 'feed' AND id IN (SELECT item FROM queue JOIN sightings USING (item)"
            " WHERE source = ? AND state IN ('unread', 'reread'))",
            source,
        )

    def expired(self, stored_before: datetime) -> list[tuple[int, str]]:
        """List the id and ref of public posts that were read, and that nobody saved."""
        return self._db.execute(
            f"""SELECT id, ref FROM items WHERE {_NO_MESSAGE} AND genre = 'feed' AND url != ''
                AND id NOT IN (SELECT item FROM queue WHERE state IN ('unread', 'reread'))
                AND stored < ? AND origin != 'owner' AND weight < ?""",
            stored_before.timestamp(),
            BOOKMARK,
        ).fetchall()

    def sightings(self, refs: Iterable[str]) -> list[tuple[str, str]]:
        """Pair each of these refs with each source that brought it. No item is decoded."""
        return self._db.execute(
            """SELECT ref, source FROM json_each(?) AS wanted CROSS JOIN items ON ref = wanted.value
               CROSS JOIN sightings ON item = items.id""",
            json.dumps(list(refs)),
        ).fetchall()

    def headers(self, refs: Iterable[str]) -> Iterator[tuple[str, str, list[str]]]:
        """Yield each of these refs with its title and addresses. No item is decoded."""
        sql = """SELECT ref, title, (SELECT json_group_array(address) FROM parties WHERE item = id)
                 FROM items WHERE ref IN (SELECT value FROM json_each(?))"""
        for ref, title, addresses in self._db.execute(sql, json.dumps(list(refs))):
            yield ref, title, json.loads(addresses)

    def refs_and_addresses(self) -> Iterator[tuple[str, str]]:
        """Pair each item's identity with each of its refs, and with each address in it."""
        return self._db.execute(
            "SELECT identity, ref FROM items"
            " UNION SELECT identity, address FROM parties JOIN items ON id = item"
        )

    def only_from(self, source: str) -> list[str]:
        """List the identities of the items that this source brought and no other did."""
        return self._db.column(
            "SELECT identity FROM items JOIN sightings ON id = item"
            " GROUP BY identity HAVING min(source = ?)",
            source,
        )

    def has_name(self, name: str) -> bool:
        """Tell whether an item has this very name, address, `@domain` or label."""
        whole = f'{name}"' if name.startswith("@") else f'"{name}"'
        sql = """SELECT 1 FROM people WHERE instr(lower(json_array(address, name)), lower(?1))
                 UNION ALL SELECT 1 FROM items WHERE instr(lower(details), lower(?1)) LIMIT 1"""
        return bool(self._db.value(sql, whole))

    def _later(self, after: datetime, most: int, condition: str, *values: object) -> list[Stored]:
        """List the first current items after a time that have been read, oldest first."""
        condition += """ AND current AND at > ? AND id NOT IN (SELECT item FROM queue)
                        ORDER BY at LIMIT ?"""
        return list(select(self._db, condition, *values, after.timestamp(), most))

    def _decoded(self, numbers: Iterable[int]) -> Iterator[Stored]:
        """Decode items one at a time, since most callers stop early."""
        for number in numbers:
            yield from select(self._db, "id = ?", number)
