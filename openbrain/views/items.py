"""What generated pages ask of the archive."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice

from openbrain.archive import Archive
from openbrain.archive.items import Stored


def revision(archive: Archive) -> int:
    """Goes up whenever an item is added, changed or removed."""
    return int(archive.value("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") or 0)


def holds_no_items(archive: Archive) -> bool:
    """True on a machine that only shares the wiki, and must keep what another wrote from items."""
    return not revision(archive)


def latest(
    archive: Archive, genres: tuple[str, ...], now: datetime, window: timedelta, most: int
) -> Iterator[Stored]:
    """Newest first. The window ends at the newest item, so an old mailbox has one too."""
    rows = archive.execute(
        f"""SELECT id, at FROM items WHERE current AND NOT trashed AND at <= ?
            AND genre IN ({", ".join("?" * len(genres))}) ORDER BY at DESC, ref LIMIT ?""",
        now.timestamp(),
        *genres,
        most,
    ).fetchall()
    for number, at in rows:
        if rows[0][1] - at <= window.total_seconds() and (stored := archive.items.by_id(number)):
            yield stored


def sightings(archive: Archive, refs: Iterable[str]) -> list[tuple[str, str]]:
    """Each of these refs with each source that brought it. No item is decoded."""
    return archive.execute(
        """SELECT ref, source FROM json_each(?) AS wanted CROSS JOIN items ON ref = wanted.value
           CROSS JOIN sightings ON item = items.id""",
        json.dumps(list(refs)),
    ).fetchall()


def messages_with(archive: Archive, address: str, most: int) -> Iterator[Stored]:
    """From, to or copied to the address, newest first. Only those that are used get decoded."""
    numbers = archive.column(
        """SELECT DISTINCT id FROM parties CROSS JOIN items ON id = item
           WHERE address = ? AND genre = 'message' AND current ORDER BY at DESC, ref""",
        address,
    )
    return filter(None, map(archive.items.by_id, islice(numbers, most)))
