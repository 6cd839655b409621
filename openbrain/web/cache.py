"""Keeps rendered pages until the brain changes."""

import threading
from collections.abc import Callable

from starlette.responses import Response

KEPT_PAGES = 32


class PageCache:
    """The pages of the latest version, by address."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._version = ""
        self._pages: dict[str, Response] = {}

    def get(self, version: str, address: str, render: Callable[[], Response]) -> Response:
        with self._lock:
            if version != self._version or len(self._pages) >= KEPT_PAGES:
                self._version, self._pages = version, {}
            pages = self._pages
        if address not in pages:
            pages[address] = render()
        return pages[address]
