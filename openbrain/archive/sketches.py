"""What generated pages have derived from items: each one's sketch, and its projects.

Every row goes with its item, and all can be worked out again from the items and the wiki.
"""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from openbrain.archive.database import Database
from openbrain.archive.items import Stored, select

_LIVE = "current AND NOT trashed"
_SKETCHED = f"""SELECT id, ref, thread, at, genre, origin, kind, weight, sketch
                FROM items JOIN sketches ON item = id WHERE {_LIVE}"""


class SketchRow(NamedTuple):
    id: int
    ref: str
    thread: int
    at: int
    genre: str
    origin: str
    kind: str
    weight: float
    sketch: str


class Member(NamedTuple):
    """An item of a project."""

    id: int
    ref: str
    thread: int
    genre: str
    written: str
    title: str


class Sketches:
    def __init__(self, db: Database) -> None:
        self._db = db

    def missing(self, changed_after: int) -> Iterator[Stored]:
        """Yield the items that have changed since then and have no sketch."""
        numbers = self._db.column(
            f"""SELECT id FROM changes JOIN items USING (ref) WHERE number > ? AND {_LIVE}
                AND origin != 'forged' AND id NOT IN (SELECT item FROM sketches)""",
            changed_after,
        )
        for number in numbers:
            yield from select(self._db, "id = ?", number)

    def put(self, stored: Stored, sketch: str) -> None:
        self._db.execute("REPLACE INTO sketches VALUES (?, ?)", stored.id, sketch)

    def remove_of(self, project: str) -> int:
        sql = "DELETE FROM sketches WHERE item IN (SELECT item FROM members WHERE project = ?)"
        return self._db.execute(sql, project).rowcount

    def latest(self, genres: tuple[str, ...], until: float, most: int) -> list[SketchRow]:
        """List the newest of these genres up to a time."""
        wanted = (
            "+genre IN (SELECT value FROM json_each(?))"  # the plus keeps to the index of times
        )
        condition = f"{wanted} AND at <= ? ORDER BY at DESC LIMIT ?"
        return self._rows(condition, json.dumps(genres), until, most)

    def of_threads(self, threads: Iterable[int]) -> list[SketchRow]:
        return self._rows("thread IN (SELECT value FROM json_each(?))", json.dumps(list(threads)))

    def threads_with(self, terms: Iterable[str], most: int) -> list[int]:
        """List the newest threads in which one item may have all these terms."""
        wanted = list(terms)
        found = "".join(" AND instr(sketch, ?)" for _ in wanted)
        return self._db.column(
            f"""SELECT thread FROM items JOIN sketches ON item = id WHERE genre != 'bulk'{found}
                GROUP BY thread ORDER BY max(at) DESC LIMIT ?""",
            *wanted,
            most,
        )

    def _rows(self, condition: str, *values: object) -> list[SketchRow]:
        return list(map(SketchRow._make, self._db.execute(f"{_SKETCHED} AND {condition}", *values)))


class Members:
    """Which items belong to which project. A project is known here by a digest alone."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, project: str) -> list[Member]:
        """List its items, newest first."""
        sql = f"""SELECT id, ref, thread, genre, written, title FROM members JOIN items ON id = item
                  WHERE project = ? AND {_LIVE} ORDER BY at DESC, ref"""
        return list(map(Member._make, self._db.execute(sql, project)))

    def threads(self, project: str) -> set[int]:
        sql = "SELECT thread FROM members JOIN items ON id = item WHERE project = ?"
        return set(self._db.column(sql, project))

    def of_threads(self, threads: Iterable[int]) -> list[tuple[int, str]]:
        """Pair each of these threads with each of its projects."""
        return self._db.execute(
            """SELECT DISTINCT thread, project FROM items JOIN members ON item = id
               WHERE thread IN (SELECT value FROM json_each(?))""",
            json.dumps(list(threads)),
        ).fetchall()

    def of_refs(self, refs: Iterable[str]) -> list[tuple[str, str]]:
        """Pair each of these refs with each of its projects."""
        return self._db.execute(
            """SELECT ref, project FROM items JOIN members ON item = id
               WHERE ref IN (SELECT value FROM json_each(?))""",
            json.dumps(list(refs)),
        ).fetchall()

    def states(self) -> dict[str, str]:
        """Return for each project a text that changes whenever its items do."""
        sql = """SELECT project, count(*) || ' ' || total(number)
                 FROM members JOIN items ON id = item JOIN changes USING (ref) GROUP BY project"""
        return dict(self._db.execute(sql))

    def add(self, project: str, thread: int) -> None:
        """Add every version of every item that the thread has now."""
        sql = """INSERT OR IGNORE INTO members SELECT ?, id FROM items
                 WHERE thread = ? AND origin != 'forged'"""
        self._db.execute(sql, project, thread)

    def remove(self, project: str, thread: int) -> None:
        items = "SELECT id FROM items WHERE thread = ?"
        sql = f"DELETE FROM members WHERE project = ? AND item IN ({items})"
        self._db.execute(sql, project, thread)

    def hand_over(self, project: str, to: str) -> None:
        self._db.execute("UPDATE OR REPLACE members SET project = ? WHERE project = ?", to, project)

    def clear(self, project: str) -> None:
        self._db.execute("DELETE FROM members WHERE project = ?", project)
