"""What items say about people and firms, and what passed between a person and the owner."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from openbrain.archive.database import Database

_LIVE = "current AND NOT trashed AND origin != 'forged'"
_AMONG = "IN (SELECT value FROM json_each(?))"
_RECIPIENTS = "(SELECT count(*) FROM roles AS r WHERE r.item = id AND r.role = 'to')"


class Trait(NamedTuple):
    who: str
    """An address, a name in plain letters, or `@domain`."""
    what: str
    value: str


class Stated(NamedTuple):
    """A trait, with the item that states it."""

    who: str
    what: str
    value: str
    item: int
    ref: str
    at: int
    uses: int
    """How many items state the same."""


class Contact(NamedTuple):
    """A message from a person, or from the owner to them."""

    id: int
    ref: str
    thread: int
    at: int
    theirs: bool
    recipients: int


class Tally(NamedTuple):
    """The messages between the owner and an address."""

    address: str
    sent: int
    """By the owner, to them and few others."""
    received: int
    direct: int
    """The threads in which they wrote to few."""
    colleague: bool
    """A workspace vouches for them."""
    latest: int
    """The id of the newest message from them, or else to them."""


class Traits:
    """The rows of `traits` go with an item's sketch."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, item: int, traits: Iterable[Trait]) -> None:
        sql = "INSERT OR IGNORE INTO traits (who, what, value, item) VALUES (?, ?, ?, ?)"
        self._db.connection.executemany(sql, [(*trait, item) for trait in traits])

    def of(self, whom: Iterable[str], until: float) -> list[Stated]:
        """List the statements up to a time, newest first. Of each value, only the ends."""
        sql = f"""SELECT who, what, value, id, ref, at, uses FROM (
                      SELECT who, what, value, id, ref, at, count(*) OVER same AS uses,
                          row_number() OVER (same ORDER BY at, ref) AS place
                      FROM traits CROSS JOIN items ON id = item
                      WHERE who {_AMONG} AND at <= ? AND {_LIVE}
                      WINDOW same AS (PARTITION BY who, what, value))
                  WHERE place <= 3 OR place > uses - 3 ORDER BY at DESC, ref, value"""
        return list(map(Stated._make, self._db.execute(sql, json.dumps(list(whom)), until)))

    def spellings(self, addresses: Iterable[str]) -> list[str]:
        """List the names that go with these addresses: their own first, then the most used."""
        wanted = json.dumps(list(addresses))
        in_headers = f"""SELECT name FROM people CROSS JOIN items CROSS JOIN roles AS own
            WHERE address {_AMONG} AND name != '' AND {_LIVE}
            AND id IN (SELECT item FROM roles WHERE person = people.person
                       ORDER BY item DESC LIMIT 20)
            AND own.item = id AND own.person = people.person
            GROUP BY name ORDER BY max(role = 'author') DESC, count(*) DESC, name"""
        in_texts = f"""SELECT value FROM traits WHERE who {_AMONG} AND what = 'name'
            GROUP BY value ORDER BY count(*) DESC, value"""
        return [name for sql in (in_headers, in_texts) for name in self._db.column(sql, wanted)]

    def contacts(self, addresses: Iterable[str], until: float) -> list[Contact]:
        """List the messages up to a time, newest first."""
        sql = f"""SELECT DISTINCT id, ref, thread, at, origin != 'owner', {_RECIPIENTS}
                  FROM parties CROSS JOIN items ON id = item
                  WHERE address {_AMONG} AND at <= ? AND genre = 'message' AND {_LIVE}
                  AND (role = 'author') != (origin = 'owner') ORDER BY at DESC, id DESC"""
        return list(map(Contact._make, self._db.execute(sql, json.dumps(list(addresses)), until)))

    def tallies(self, until: float, seconds: float, few: int) -> list[Tally]:
        """Count by address, newest first, over a span that ends with the newest message.

        All the turns of one meeting count as one.
        """
        newest = "SELECT max(at) FROM items WHERE at <= ? AND +genre = 'message'"
        end = self._db.value(newest, until) or until
        sql = f"""WITH recent AS MATERIALIZED (
                      SELECT id, at, thread, origin, iif(kind = 'meeting', -thread, id) AS occasion,
                          origin = 'owner' AS own,
                          {_RECIPIENTS} <= ? AS few
                      FROM items WHERE at BETWEEN ? AND ? AND +genre = 'message' AND {_LIVE})
                  SELECT address, count(DISTINCT iif(own AND few, occasion, NULL)),
                      count(DISTINCT iif(own, NULL, occasion)),
                      count(DISTINCT iif(few AND NOT own, thread, NULL)), max(origin = 'colleague'),
                      substr(max(printf('%d%012d%d', NOT own, at, id)), 14) + 0
                  FROM recent CROSS JOIN parties ON item = id
                  WHERE role = iif(own, 'to', 'author') GROUP BY address ORDER BY max(at) DESC"""
        return list(map(Tally._make, self._db.execute(sql, few, end - seconds, end)))

    def touched(self, changed_after: int) -> set[str]:
        """Return the addresses in, and the subjects of, the items that changed since then."""
        changed = "SELECT id FROM changes CROSS JOIN items USING (ref) WHERE number > ?1"
        sql = f"""SELECT address FROM parties WHERE item IN ({changed})
                  UNION SELECT who FROM traits WHERE item IN ({changed})"""
        return set(self._db.column(sql, changed_after))
