"""What changed for one client since its cursor.

The wiki is compared with digests of what the client could see before, not with git. So a hand edit
counts at once, a purge breaks no cursor, and a change to something hidden leaves no trace.
"""

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
from filelock import FileLock

from openbrain.access.audience import audience_of
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.settings import Client
from openbrain.search.reading import Library
from openbrain.text.digest import digest
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry
from openbrain.workspace import Workspace

NOW = "now"
_GONE = ""


@dataclass(frozen=True)
class Changes:
    entries: list[Entry]
    pages: list[str]
    """Those whose own text changed."""
    removed: list[str]
    """The ids of entries."""
    cursor: str
    more: bool
    restarted: bool
    """The cursor was not known, so this starts from the beginning."""


class _Seen(msgspec.Struct):
    """A cache. If it is lost, the new `epoch` tells that old cursors mean nothing."""

    epoch: str = msgspec.field(default_factory=lambda: secrets.token_hex(3))
    last: int = 0
    marks: dict[str, tuple[int, str]] = {}
    """By an entry's id or the digest of a page's path: the change's number, and a digest."""

    def follow(self, digests: dict[str, str]) -> None:
        for key, content in (dict.fromkeys(self.marks, _GONE) | digests).items():
            if key not in self.marks or self.marks[key][1] != content:
                self.last += 1
                self.marks[key] = (self.last, content)

    def number(self, cursor: str) -> int | None:
        if found := re.fullmatch(rf"{self.epoch}\.([0-9]{{1,12}})", cursor):
            return int(found[1])
        return self.last if cursor == NOW else None


def changes_since(workspace: Workspace, client: Client, cursor: str, limit: int) -> Changes:
    library = Library(workspace, audience_of(client))
    visible = filter(library.visible.allows_entry, library.draft.entries(archived=True))
    entries = {entry.id: entry for entry in visible}
    pages = {digest(path): path for path in library.pages() if not layout.is_listing(path)}
    seen = _follow(workspace.home, client.name, dict(_digests(library, entries, pages)))
    start = seen.number(cursor)
    present = entries.keys() | pages.keys()
    later = sorted(
        (number, key)
        for key, (number, _) in seen.marks.items()
        if number > (start or 0) and (key in present or (start is not None and "-" in key))
    )
    keys, more = [key for _, key in later[:limit]], len(later) > limit
    return Changes(
        entries=[entries[key] for key in keys if key in entries],
        pages=[pages[key] for key in keys if key in pages],
        removed=[key for key in keys if key not in present],
        cursor=f"{seen.epoch}.{later[limit - 1][0] if more else seen.last}",
        more=more,
        restarted=bool(cursor) and start is None,
    )


def _digests(
    library: Library, entries: dict[str, Entry], pages: dict[str, str]
) -> Iterator[tuple[str, str]]:
    for name, entry in entries.items():
        yield name, digest(repr(entry))
    for key, path in pages.items():
        yield key, digest(*library.draft.page(path).prose.split())


def _follow(home: Home, client: str, digests: dict[str, str]) -> _Seen:
    file = home.index / "changes" / f"{digest(client.lower())}.json"
    with FileLock(home.locks / "changes"):
        try:
            seen = msgspec.json.decode(file.read_bytes(), type=_Seen)
        except (FileNotFoundError, UnicodeDecodeError, msgspec.DecodeError):
            seen = _Seen()
        seen.follow(digests)
        write_atomically(file, msgspec.json.encode(seen))
    return seen
