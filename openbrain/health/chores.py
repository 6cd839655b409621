"""Remembering that a night's chore failed. That fails no run, and must not go unseen either."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from sqlite3 import Error as DatabaseError

from openbrain.errors import OpenBrainError
from openbrain.text.redact import redact
from openbrain.workspace import Workspace


class Chore(StrEnum):
    INDEX = "update of the search index"
    BACKUP = "backup"
    SYNC = "sync"


@contextmanager
def attempt(workspace: Workspace, chore: Chore) -> Iterator[None]:
    """Keep the error that ends the block until the next attempt, and pass it on."""
    clear(workspace, chore)
    try:
        yield
    except OpenBrainError as error:
        with suppress(DatabaseError):  # the disk may be why it failed
            workspace.archive.set_note(_key(chore), redact(str(error)))
        raise


def clear(workspace: Workspace, chore: Chore) -> None:
    if workspace.archive.note(_key(chore)):
        workspace.archive.set_note(_key(chore), None)


def failed_chores(workspace: Workspace) -> Iterator[str]:
    for chore in Chore:
        if error := workspace.archive.note(_key(chore)):
            yield f"The last {chore} failed. {error} The next run tries again."


def _key(chore: Chore) -> str:
    return f"failed {chore.name.lower()}"
