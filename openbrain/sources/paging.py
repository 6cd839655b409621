"""Reading a list that a service gives page by page."""

from collections.abc import Callable, Iterator
from typing import TypeVar

__all__ = ["follow"]

T = TypeVar("T")


def follow(
    request: Callable[[str | None], T], next_token: Callable[[T], str | None]
) -> Iterator[T]:
    """Each reply, from `request(None)` until one names no next page or one that was read."""
    token: str | None = None
    asked: set[str] = set()
    while True:
        reply = request(token)
        yield reply
        if not (token := next_token(reply)) or token in asked:
            return
        asked.add(token)
