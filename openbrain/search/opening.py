"""Opening the index beside other processes, and replacing one that is damaged or too old."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TypeVar

from filelock import FileLock

from openbrain.errors import OpenBrainError
from openbrain.search.contents import item_document
from openbrain.search.index import BUSY_SECONDS, Index, StaleIndex
from openbrain.workspace import Workspace, storage_errors

T = TypeVar("T")

_NOT_DAMAGE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}


def with_index(workspace: Workspace, work: Callable[[Index], T]) -> T:
    """Do `work`, and once more on an empty index if the present one proves unusable."""
    folder = workspace.home.index
    try:
        with closing(_open(workspace)) as index, _unless_damaged():
            return work(index)
        _check_archive(workspace)
        with closing(_open(workspace, damaged=index.identity)) as index:
            return work(index)
    except (StaleIndex, sqlite3.DatabaseError, OSError) as error:
        raise OpenBrainError(
            f"The search index cannot be used: {str(error).rstrip('.')}.",
            f"Check that {folder} can be written and that its disk has room, then try again.",
        ) from None


def _check_archive(workspace: Workspace) -> None:
    """The work reads two databases, and SQLite's error does not say which one is damaged."""
    with storage_errors(workspace.home):
        if workspace.archive.damage():
            raise OpenBrainError(
                f"{workspace.home.archive} is damaged.", "Run `openbrain restore`."
            )


def _open(workspace: Workspace, damaged: str | None = None) -> Index:
    """One process at a time, so that none pairs an old file with its replacement's journal."""
    folder, items = workspace.home.index, partial(item_document, workspace)
    path = folder / "search.db"
    folder.mkdir(mode=0o700, exist_ok=True)
    with FileLock(folder / "lock").acquire(BUSY_SECONDS, poll_interval=0.005):
        with _unless_damaged():
            index = Index(path, items)
            if index.identity != damaged:
                return index
            index.close()
        for file in folder.glob(f"{path.name}*"):
            file.unlink(missing_ok=True)
        return Index(path, items)


@contextmanager
def _unless_damaged() -> Iterator[None]:
    """Leave the block quietly at a sign of damage."""
    try:
        yield
    except (StaleIndex, sqlite3.DatabaseError) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
            raise
