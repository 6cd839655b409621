"""Stored items. A version never changes; an edit is a new version of the same identity."""

from collections.abc import Collection, Iterable, Iterator, Sized
from dataclasses import dataclass
from datetime import datetime

import msgspec

from openbrain.archive import rows
from openbrain.archive.database import Database
from openbrain.archive.people import AddressBook
from openbrain.archive.queue import Queue
from openbrain.archive.threads import linked_thread, thread_for
from openbrain.sources.item import MEETING, MEETING_NOTES, Item, Origin, Person, meeting_key
from openbrain.text.clean import one_line
from openbrain.text.digest import digest


def identity_of(kind: str, key: str) -> str:
    """Return what all versions of an item share."""
    return digest(kind, key)


def ref_of(item: Item) -> str:
    """Return the name of this version, which evidence cites."""
    state = [msgspec.json.encode(part).decode() for part in (*item.tasks, *item.events)]
    words = " ".join(item.text.split())
    return f"{item.kind}:{digest(item.kind, item.key, item.title, words, *state)}"


@dataclass(frozen=True)
class Stored:
    id: int
    ref: str
    thread: int
    current: bool
    trashed: bool
    item: Item


def select(db: Database, condition: str, *values: object) -> Iterator[Stored]:
    """Yield the rows of `items` that meet an SQL condition, decoded one at a time."""
    sql = f"SELECT id, ref, thread, current, trashed, {rows.SELECTED} FROM items WHERE {condition}"
    for number, ref, thread, current, trashed, *rest in db.execute(sql, *values):
        yield Stored(number, ref, thread, bool(current), bool(trashed), rows.item_from(rest))


class Items:
    def __init__(self, db: Database, queue: Queue, people: AddressBook) -> None:
        self._db = db
        self._queue = queue
        self._people = people

    def add(self, source: str, item: Item, now: datetime) -> bool:
        """Store and queue the item. False means that this version was already the current one."""
        ref, identity = ref_of(item), identity_of(item.kind, item.key)
        latest = self._db.value("SELECT id FROM items WHERE identity = ? AND current", identity)
        if latest is None and (twin := self._parsed_earlier(item)):
            self.sight(twin.id, source)
            self._relabel(twin, item)
            return False
        known = self.get(ref)
        number = known.id if known else self._insert(item, ref, identity, now)
        vouched = known is not None and _says_more(item, known.item)
        if known and vouched:
            self.rewrite(number, msgspec.structs.replace(item, labels=self._labels(known, item)))
        elif known and _is_sent_to_others(item, known.item):
            to, labels = (*known.item.to, *item.to), self._labels(known, item)
            self.rewrite(number, msgspec.structs.replace(known.item, to=to, labels=labels))
            self._people.add_contacts(item)
        elif known and item.kind != "mail" and item.quoted != known.item.quoted:
            # Front matter or an event's description changed, which may have made it private.
            edited = {"quoted": item.quoted, "labels": self._labels(known, item)}
            self.rewrite(number, msgspec.structs.replace(known.item, **edited))
        elif known:
            self._relabel(known, item)
        if known and known.trashed:  # it is back at its source
            self.make_current(number)
        if vouched or not known:
            self._people.add_contacts(item)
        if latest != number or vouched:
            if known or latest:  # a first version starts as the current one
                self.make_current(number)
            self._queue.add(number, replacing=latest if latest != number else None)
        self.sight(number, source)
        return bool(latest != number)

    def relabel(self, copy: Item) -> None:
        """Give the stored item the labels of a copy that is not to be stored itself."""
        if stored := self.current(identity_of(copy.kind, copy.key)):
            self._relabel(stored, copy)

    def sight(self, number: int, source: str) -> None:
        """Put on record that this source brought the version."""
        if self._db.execute(
            "INSERT OR IGNORE INTO sightings VALUES (?, ?)", number, source
        ).rowcount:
            self._changed("id = ?", number)

    def unsight(self, source: str) -> None:
        """Stop counting any item as this source's."""
        self._changed("id IN (SELECT item FROM sightings WHERE source = ?)", source)
        self._db.execute("DELETE FROM sightings WHERE source = ?", source)

    def make_current(self, number: int, *, trashed: bool = False) -> None:
        versions = "identity = (SELECT identity FROM items WHERE id = ?1)"
        self._changed(f"{versions} AND (current OR id = ?1)", number)
        sql = f"UPDATE items SET current = (id = ?1), trashed = ?2 WHERE {versions}"
        self._db.execute(sql, number, trashed)

    def rewrite(self, number: int, item: Item) -> None:
        """Change a version under its ref: a copy says more about it, or a part was forgotten."""
        columns = rows.columns_of(item)
        sql = f"UPDATE items SET ({', '.join(columns)}) = ({_marks(columns)}) WHERE id = ?"
        self._db.execute(sql, *columns.values(), number)
        self._db.execute("DELETE FROM roles WHERE item = ?", number)
        rows.add_roles(self._db, number, item)
        self._changed("id = ?", number)

    def rename(self, identity: str, ref: str, stored_after: int) -> None:
        """Give a version that was just stored the ref that it had in another archive."""
        sql = "UPDATE items SET ref = ? WHERE identity = ? AND id > ?"
        self._db.execute(sql, ref, identity, stored_after)

    def trash(self, kind: str, key: str) -> None:
        """Mark an item that the service deleted. What cites it keeps its receipt."""
        meeting = linked_thread(self._db, MEETING, key) if kind in MEETING_NOTES else None
        going = "identity = ? OR thread = ?", identity_of(kind, key), meeting
        self._db.execute(f"UPDATE items SET trashed = 1 WHERE {going[0]}", *going[1:])
        self._changed(*going)

    def of_meeting(self, item: Item) -> list[Stored]:
        """List the notes and turns of the meeting that the item is part of, if it is of one."""
        key = meeting_key(item)
        if not key or (thread := linked_thread(self._db, MEETING, key)) is None:
            return []
        notes = (self.current(identity_of(kind, key)) for kind in MEETING_NOTES)
        return [*filter(None, notes), *select(self._db, "thread = ? AND current", thread)]

    def trash_missing(self, source: str, folder: str, paths: Collection[str]) -> None:
        """Mark the source's items whose file lay in `folder` and is not among `paths`."""
        sql = """SELECT path, kind, key FROM items JOIN sightings ON item = id
                 WHERE source = ? AND current AND NOT trashed AND instr(path, ?) = 1"""
        for path, kind, key in self._db.execute(sql, source, folder).fetchall():
            if path not in paths:
                self.trash(kind, key)

    def delete(self, ids: Iterable[int]) -> None:
        """Remove these versions, and all that the archive derived from them."""
        with self._db.transaction():
            for number in ids:
                self._changed("id = ?", number)
                self._db.execute("DELETE FROM items WHERE id = ?", number)
            self._people.remove_unused_contacts()

    def get(self, ref: str) -> Stored | None:
        return next(select(self._db, "ref = ?", ref), None)

    def by_id(self, number: int) -> Stored | None:
        return next(select(self._db, "id = ?", number), None)

    def all(self) -> Iterator[Stored]:
        """Yield every version, in the order stored."""
        return select(self._db, "1")

    def count(self) -> int:
        return int(self._db.value("SELECT count(*) FROM items"))

    def identities(self) -> list[str]:
        """List each item's identity, in the order first stored."""
        return self._db.column("SELECT identity FROM items GROUP BY identity ORDER BY min(id)")

    def history(self, identity: str) -> list[Stored]:
        """List an item's versions, with the current one last."""
        return list(select(self._db, "identity = ? ORDER BY current, id", identity))

    def current(self, identity: str) -> Stored | None:
        return next(select(self._db, "identity = ? AND current", identity), None)

    def last_id(self) -> int:
        return int(self._db.value("SELECT coalesce(max(id), 0) FROM items"))

    def starting_with(self, prefix: str, limit: int = 2) -> list[Stored]:
        return list(select(self._db, "ref >= ? AND ref < ? LIMIT ?", prefix, prefix + "~", limit))

    def versions(self, item: Item) -> list[Stored]:
        return list(select(self._db, "identity = ? ORDER BY id", identity_of(item.kind, item.key)))

    def involving(self, address: str) -> Iterator[Stored]:
        """Yield the versions from, to or copied to this address, newest first."""
        return select(
            self._db,
            "id IN (SELECT item FROM parties WHERE address = ?) ORDER BY at DESC",
            address.lower(),
        )

    def is_in_a_document(self, quote: str) -> bool:
        """Tell whether a current note or page has these words."""
        sql = """SELECT 1 FROM items WHERE genre != 'message' AND genre = 'document' AND current
                 AND NOT trashed AND instr(replace(text, char(10), ' '), ?) LIMIT 1"""
        return bool(self._db.value(sql, quote))

    def sources_of(self, number: int) -> list[str]:
        return self._db.column("SELECT source FROM sightings WHERE item = ?", number)

    def thread_of(self, ref: str) -> int | None:
        thread: int | None = self._db.value("SELECT thread FROM items WHERE ref = ?", ref)
        return thread

    def contacts(self) -> list[Person]:
        return self._people.contacts()

    def people_at(self, domain: str) -> list[Person]:
        return self._people.at_domain(domain)

    def revision(self) -> int:
        """Return a number that goes up whenever an item is added, changed or removed."""
        return int(self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0)

    def never_held_any(self) -> bool:
        """Tell whether this machine only shares the wiki, and so must keep what another wrote."""
        return not self.revision()

    def changed_since(self, number: int, ref: str) -> bool:
        """Tell whether the ref's last change has this number or a later one."""
        sql = "SELECT 1 FROM changes WHERE ref = ? AND number >= ?"
        return bool(self._db.value(sql, ref, number))

    def changes(self, after: int, limit: int = 1000) -> list[tuple[int, str]]:
        """List the refs added, replaced, sighted, trashed or deleted since change `after`."""
        sql = "SELECT number, ref FROM changes WHERE number > ? ORDER BY number LIMIT ?"
        return self._db.execute(sql, after, limit).fetchall()

    def _relabel(self, stored: Stored, copy: Item) -> None:
        if (labels := self._labels(stored, copy)) != stored.item.labels:
            self.rewrite(stored.id, msgspec.structs.replace(stored.item, labels=labels))

    def _labels(self, stored: Stored, copy: Item) -> tuple[str, ...]:
        """A mail may lie in several folders, so a copy only adds, unless it is the one place."""
        one_place = copy.kind != "mail" or (copy.url and copy.url == stored.item.url)
        replaces = one_place and len(self.sources_of(stored.id)) <= 1
        labels = copy.labels if replaces else (*stored.item.labels, *copy.labels)
        return tuple(dict.fromkeys(map(one_line, labels)))

    def _parsed_earlier(self, item: Item) -> Stored | None:
        """Find the same mail as an earlier parser stored it, with other words and another key."""
        if not (item.parser and item.threads):
            return None
        thread = linked_thread(self._db, item.kind, item.threads[0])
        for stored in select(self._db, "thread = ? AND at = ?", thread, int(item.at.timestamp())):
            old = stored.item
            same = old.threads[:1] == item.threads[:1] and not _says_more(item, old)
            if (
                old.parser < item.parser
                and same
                and (item.via or old.author.address == item.author.address)
            ):
                return stored
        return None

    def _insert(self, item: Item, ref: str, identity: str, now: datetime) -> int:
        columns = rows.columns_of(item) | {
            "ref": ref,
            "identity": identity,
            "stored": int(now.timestamp()),
            "thread": thread_for(self._db, item),
        }
        sql = f"INSERT INTO items ({', '.join(columns)}) VALUES ({_marks(columns)}) RETURNING id"
        number: int = self._db.value(sql, *columns.values())
        rows.add_roles(self._db, number, item)
        return number

    def _changed(self, condition: str, *values: object) -> None:
        self._db.execute(
            f"REPLACE INTO changes (ref) SELECT ref FROM items WHERE {condition}", *values
        )


def _says_more(copy: Item, stored: Item) -> bool:
    """Tell whether a copy outranks what is stored, as a sent mail or a bookmark does."""
    proven = copy.origin is Origin.OWNER and stored.origin is not Origin.OWNER
    return proven or (copy.origin is stored.origin and copy.weight > stored.weight)


def _is_sent_to_others(copy: Item, stored: Item) -> bool:
    """Tell whether the owner sent the same words in the same second to others: a mail merge."""
    own = copy.kind == "mail" and copy.origin is stored.origin is Origin.OWNER
    added = {person.address for person in copy.to} - {""}
    return own and bool(added) and added.isdisjoint(person.address for person in stored.people)


def _marks(columns: Sized) -> str:
    return ", ".join("?" * len(columns))
