"""The index file: documents, their terms and their vectors. It is a cache and can be deleted.

A document owns a run of ids, called slots: its own id for its head, then one for each chunk. FTS5
keeps only which slots hold a term, which is small and quick to read; `ranking` does the scoring.
An item's text is not kept here, since the archive has it.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import Stemmer

from openbrain.errors import OpenBrainError
from openbrain.search.document import Document, terms
from openbrain.text.digest import digest

FORMAT = f"5 {Stemmer.version()}"
"""A query must be stemmed as the documents were."""
BUSY_SECONDS = 60
WASTE = 0.2
"""With so many removed slots to each live one, it pays to read through every term."""

_TABLES = {
    "state": "TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    "documents": """TABLE documents (
        id INTEGER PRIMARY KEY, ref TEXT NOT NULL UNIQUE, version TEXT NOT NULL, shelf TEXT,
        slots INTEGER NOT NULL, own INTEGER NOT NULL,
        day INTEGER NOT NULL, weight REAL NOT NULL, whole TEXT NOT NULL)""",
    "bodies": "TABLE bodies (id INTEGER PRIMARY KEY, body BLOB NOT NULL)",
    "vectors": "TABLE vectors (id INTEGER PRIMARY KEY, rows BLOB NOT NULL)",
    "unencoded": "TABLE unencoded (id INTEGER PRIMARY KEY)",
    "terms": """VIRTUAL TABLE terms
        USING fts5(words, content='', detail=none, columnsize=0, tokenize=ascii)""",
    "postings": "VIRTUAL TABLE postings USING fts5vocab(terms, instance)",
    "removed": "TABLE removed (slot INTEGER PRIMARY KEY)",
}

ItemLookup = Callable[[str], Document | None]


class StaleIndex(Exception):
    """The file is damaged or has another format, and must be built anew."""

    def __str__(self) -> str:
        return "its parts do not agree"


class Index:
    """One connection. Get it from `with_index`."""

    def __init__(self, path: Path, items: ItemLookup) -> None:
        self._items = items
        self._db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        try:
            self._prepare()
            self.identity = self.get("identity")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """See one state of the index, whatever other processes write meanwhile."""
        with self._db:
            self._db.execute("BEGIN")
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Every change is made inside this transaction."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def supposing(self) -> Iterator[None]:
        """A transaction whose changes nobody else ever sees."""
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            self._db.rollback()

    def get(self, name: str) -> str:
        row = self._db.execute("SELECT value FROM state WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else ""

    def set(self, name: str, value: str) -> None:
        self._db.execute("REPLACE INTO state VALUES (?, ?)", [name, value])

    def put(self, document: Document, shelf: str | None = None) -> None:
        """Add or replace a document. Its shelf is its page of the wiki; an item has none."""
        if self.holds(document):
            return
        self.remove(document.ref)
        first = self._next_slot()
        chunks, own = document.chunks()
        self._db.executemany(
            "INSERT INTO terms (rowid, words) VALUES (?, ?)", _slot_terms(first, document, chunks)
        )
        day = document.day.toordinal() if document.day else 0
        self._db.execute(
            "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                first,
                document.ref,
                _version(document),
                shelf,
                len(chunks) + 1,
                own,
                day,
                document.weight,
                document.whole and digest(document.whole),
            ],
        )
        if shelf is not None:
            body = zlib.compress(msgspec.msgpack.encode(document))
            self._db.execute("INSERT INTO bodies VALUES (?, ?)", [first, body])
        self._db.execute("INSERT INTO unencoded VALUES (?)", [first])
        self._touch()

    def remove(self, ref: str) -> None:
        """Its terms are only hidden, until `tidy` or `scrub`."""
        sql = "SELECT id, slots FROM documents WHERE ref = ?"
        for id, slots in self._db.execute(sql, [ref]).fetchall():
            self._db.executemany("INSERT INTO removed VALUES (?)", zip(range(id, id + slots)))
            for table in ("documents", "bodies", "vectors", "unencoded"):
                self._db.execute(f"DELETE FROM {table} WHERE id = ?", [id])
            self._touch()

    def shelved(self, shelf: str | None) -> list[str]:
        """The refs on a shelf, or on none."""
        test = "IS" if shelf is None else "="
        found = self._db.execute(f"SELECT ref FROM documents WHERE shelf {test} ?", [shelf])
        return [ref for (ref,) in found]

    def holds(self, document: Document) -> bool:
        sql = "SELECT 1 FROM documents WHERE ref = ? AND version = ?"
        return bool(self._db.execute(sql, [document.ref, _version(document)]).fetchone())

    def id_of(self, ref: str) -> int | None:
        row = self._db.execute("SELECT id FROM documents WHERE ref = ?", [ref]).fetchone()
        return int(row[0]) if row else None

    def document(self, id: int) -> Document | None:
        """`None` for an item that has just left the archive."""
        sql = "SELECT ref, shelf, body FROM documents LEFT JOIN bodies USING (id) WHERE id = ?"
        try:
            ref, shelf, body = self._db.execute(sql, [id]).fetchone()
            if shelf is not None:
                return msgspec.msgpack.decode(zlib.decompress(body), type=Document)
        except (TypeError, zlib.error, msgspec.DecodeError):
            raise StaleIndex from None
        return self._items(ref)

    def use_encoder(self, name: str) -> None:
        """Vectors of two encoders cannot be compared, so a new one starts from none."""
        if self.get("encoder") != name:
            with self.writing():
                self._db.execute("DELETE FROM vectors")
                self._db.execute("REPLACE INTO unencoded SELECT id FROM documents")
                self.set("encoder", name)
                self._touch()

    def unencoded(self, chunks: int, *, latest_first: bool = False) -> list[Document]:
        """Documents that wait for vectors, until they have so many chunks."""
        order = "DESC" if latest_first else "ASC"  # written in order, vectors fill their pages
        sql = f"""SELECT id, own FROM unencoded CROSS JOIN documents USING (id)
                  ORDER BY unencoded.id {order} LIMIT ?"""
        documents = []
        with self.reading():
            for id, own in self._db.execute(sql, [chunks]).fetchall():
                if chunks > 0 and (document := self.document(id)):
                    documents.append(document)
                    chunks -= own
        return documents

    def count_unencoded(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM unencoded").fetchone()[0])

    def put_vectors(self, document: Document, rows: bytes) -> None:
        """Store them, unless another process has changed the text under this ref since."""
        sql = "SELECT id FROM documents WHERE ref = ? AND (shelf IS NULL OR version = ?)"
        for (id,) in self._db.execute(sql, [document.ref, _version(document)]).fetchall():
            self._db.execute("REPLACE INTO vectors VALUES (?, ?)", [id, rows])
            self._db.execute("DELETE FROM unencoded WHERE id = ?", [id])
            self._touch()

    def catalogue(self) -> Iterable[tuple[int, int, int, int, float, str, str]]:
        return self._db.execute(
            "SELECT id, slots, own, day, weight, ref, whole FROM documents ORDER BY id"
        )

    def vectors(self) -> Iterable[tuple[int, bytes]]:
        return self._db.execute("SELECT id, rows FROM vectors ORDER BY id")

    def vectors_of(self, refs: Iterable[str]) -> list[tuple[str, bytes]]:
        sql = """SELECT ref, rows FROM documents CROSS JOIN vectors USING (id)
                 WHERE ref IN (SELECT value FROM json_each(?))"""
        return self._db.execute(sql, [json.dumps(list(refs))]).fetchall()

    def postings(self, term: str) -> str:
        """The slots that hold `term`, joined by commas, which NumPy reads faster than rows."""
        quoted = '"' + term.replace('"', '""') + '"'
        sql = "SELECT group_concat(rowid) FROM terms WHERE terms MATCH ? AND rowid NOT IN removed"
        return self._db.execute(sql, [quoted]).fetchone()[0] or ""

    def clear(self) -> None:
        with self.writing():
            for name in _TABLES:
                self._db.execute(f"DROP TABLE {name}")
            self._create()

    def tidy(self) -> None:
        """Take out the terms of removed documents, once there are many."""
        (removed,) = self._db.execute("SELECT count(*) FROM removed").fetchone()
        if removed and removed > WASTE * self._count_slots():
            self._sweep()

    def scrub(self) -> None:
        """Leave no byte of removed documents in the files, and give back the space."""
        self._sweep()
        self._db.execute("INSERT INTO terms (terms) VALUES ('optimize')")
        self._db.execute("VACUUM")
        (blocked, *_) = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if blocked:
            raise OpenBrainError(
                "Another process is using the search index, so it still holds removed text.",
                "Run `openbrain reindex` when that has finished.",
            )

    def _count_slots(self) -> int:
        return int(self._db.execute("SELECT total(slots) FROM documents").fetchone()[0])

    def _next_slot(self) -> int:
        sql = """SELECT max(
            coalesce((SELECT id + slots FROM documents ORDER BY id DESC LIMIT 1), 0),
            coalesce((SELECT max(slot) + 1 FROM removed), 0))"""
        return int(self._db.execute(sql).fetchone()[0])

    def _sweep(self) -> None:
        """To delete a row, FTS5 must be told its terms, and only its own postings still say."""
        with self.writing():
            self._db.execute(
                """INSERT INTO terms (terms, rowid, words)
                   SELECT 'delete', doc, group_concat(term, ' ') FROM postings
                   WHERE doc IN removed GROUP BY doc"""
            )
            self._db.execute("DELETE FROM removed")

    def _prepare(self) -> None:
        self._db.execute("PRAGMA synchronous = NORMAL")
        tables = {name for (name,) in self._db.execute("SELECT name FROM sqlite_schema")}
        if not tables:
            self._db.execute("PRAGMA page_size = 16384")
            self._db.execute("PRAGMA journal_mode = WAL")
            with self.writing():
                self._create()
        elif not tables.issuperset(_TABLES) or self.get("format") != FORMAT:
            raise StaleIndex

    def _create(self) -> None:
        for definition in _TABLES.values():
            self._db.execute(f"CREATE {definition}")
        self._db.execute("CREATE INDEX shelves ON documents (shelf) WHERE shelf IS NOT NULL")
        self.set("format", FORMAT)
        self.set("identity", os.urandom(8).hex())
        self._touch()

    def _touch(self) -> None:
        """Tell every process that what it has loaded is out of date."""
        self.set("stamp", os.urandom(8).hex())


def _version(document: Document) -> str:
    return digest(msgspec.json.encode(document).decode())


def _slot_terms(first: int, document: Document, chunks: list[str]) -> Iterator[tuple[int, str]]:
    yield first, " ".join(document.head())
    for slot, chunk in enumerate(chunks, first + 1):
        yield slot, " ".join(terms(chunk))
