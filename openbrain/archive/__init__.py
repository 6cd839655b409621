"""The SQLite archive: the truth about what was fetched and what is still to be read.

All of its SQL is in this folder, and the connection never leaves it. A new question gets a method.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from openbrain.archive.database import Database
from openbrain.archive.finder import Finder
from openbrain.archive.items import Items
from openbrain.archive.people import AddressBook
from openbrain.archive.queue import Queue
from openbrain.archive.runs import Runs
from openbrain.archive.sketches import Members, Sketches
from openbrain.archive.sources import Sources
from openbrain.archive.traits import Traits


class Archive:
    def __init__(self, path: Path, before_migrating: Callable[[], object] | None = None) -> None:
        self.path = path
        self._db = db = Database(path, before_migrating)
        self.queue = Queue(db)
        self.people = AddressBook(db)
        self.items = Items(db, self.queue, self.people)
        self.find = Finder(db)
        self.sketches = Sketches(db)
        self.members = Members(db)
        self.traits = Traits(db)
        self.sources = Sources(db)
        self.runs = Runs(db)

    def close(self) -> None:
        self._db.connection.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Make changes all or nothing. One opened inside another is part of the outer one."""
        return self._db.transaction()

    def snapshot(self) -> AbstractContextManager[None]:
        """Read the archive as it is on entry, whatever others write meanwhile."""
        return self._db.snapshot()

    def note(self, key: str) -> str | None:
        """Read a small named value."""
        value: str | None = self._db.value("SELECT value FROM notes WHERE key = ?", key)
        return value

    def set_note(self, key: str, value: str | None) -> None:
        if value is None:
            self._db.execute("DELETE FROM notes WHERE key = ?", key)
        else:
            self._db.execute("REPLACE INTO notes VALUES (?, ?)", key, value)

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy, even while others write."""
        self._db.copy_to(path)

    def damage(self, *, thorough: bool = False) -> str | None:
        """Return the first fault that SQLite finds. A thorough check covers the indexes too."""
        found: str = self._db.value(f"PRAGMA {'integrity' if thorough else 'quick'}_check(1)")
        return None if found == "ok" else found

    def erase_deleted(self) -> bool:
        """Wipe deleted rows from free pages and the log. False if a reader holds on to the log."""
        self._db.execute("VACUUM")
        return not self._db.value("PRAGMA wal_checkpoint(TRUNCATE)")
