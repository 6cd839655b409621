"""The locks that keep OpenBrain's processes out of each other's way."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from openbrain.config.home import Home
from openbrain.errors import OpenBrainError


@contextmanager
def locked(home: Home, name: str, seconds: float = 600) -> Iterator[None]:
    """Hold one of the home's locks. They are taken in the order run, backup, wiki, settings."""
    try:
        held = FileLock(home.locks / name).acquire(seconds)
    except Timeout:
        raise OpenBrainError(
            f"Another OpenBrain process holds the {name} lock.", "Try again when it has finished."
        ) from None
    with held:
        yield


def is_held(home: Home, name: str) -> bool:
    """Tell whether anybody holds the lock at this moment, this process included."""
    try:
        with FileLock(home.locks / name).acquire(0):
            return False
    except Timeout:
        return True
