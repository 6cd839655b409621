"""An archive as a file, read as it is: the backup before a migration must not start one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from openbrain.archive.database import BUSY_SECONDS
from openbrain.text.digest import digest

_STATE = """SELECT (SELECT user_version FROM pragma_user_version),
    (SELECT max(number) || ref FROM changes),
    (SELECT count(*) || ' ' || total(progress) FROM queue),
    (SELECT count(*) FROM usage), (SELECT value FROM notes WHERE key = 'journal')"""


def fingerprint(path: Path) -> str:
    """Return a digest that changes whenever the archive holds something new to back up."""
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as archive:
        return digest(*map(str, archive.execute(_STATE).fetchone()))


def copy(path: Path, scratch: Path) -> None:
    """Write a consistent copy to a scratch file, without waiting for the disk."""
    with (
        closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as archive,
        closing(sqlite3.connect(scratch)) as target,
    ):
        target.execute("PRAGMA synchronous = OFF")
        archive.backup(target)


def is_sound(path: Path) -> bool:
    with closing(sqlite3.connect(path)) as archive:
        try:
            return archive.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        except sqlite3.DatabaseError:
            return False
