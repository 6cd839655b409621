"""What the archive keeps about each source: its cursor, its health and what it skipped."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from openbrain.archive.database import Database


@dataclass(frozen=True)
class Health:
    last_attempt: datetime | None = None
    last_success: datetime | None = None
    error: str | None = None


class Sources:
    def __init__(self, db: Database) -> None:
        self._db = db

    def cursor(self, source: str) -> dict[str, str]:
        return dict(self._db.execute("SELECT key, value FROM cursors WHERE source = ?", source))

    def move_cursor(self, source: str, changes: Mapping[str, str | None]) -> None:
        for key, value in changes.items():
            if value is None:
                self._db.execute("DELETE FROM cursors WHERE source = ? AND key = ?", source, key)
            else:
                self._db.execute("REPLACE INTO cursors VALUES (?, ?, ?)", source, key, value)

    def since(self, source: str) -> datetime | None:
        """Return how far back the cursor reaches."""
        return _time(self._db.value("SELECT since FROM sources WHERE name = ?", source))

    def restart(self, source: str, since: datetime | None) -> None:
        """Fetch afresh from `since`. Items that are already stored are not read again."""
        with self._db.transaction():
            self._db.execute("DELETE FROM cursors WHERE source = ?", source)
            self.clear_skips(source)
            self._set(source, since=since.isoformat() if since else None)

    def remove(self, source: str) -> None:
        """Drop the source's progress. Its items stay, since the wiki cites them."""
        with self._db.transaction():
            self.restart(source, None)
            self._db.execute("DELETE FROM sources WHERE name = ?", source)

    def health(self, source: str) -> Health:
        sql = "SELECT last_attempt, last_success, error FROM sources WHERE name = ?"
        for attempt, success, error in self._db.execute(sql, source):
            return Health(_time(attempt), _time(success), error)
        return Health()

    def record(self, source: str, now: datetime, error: str | None) -> None:
        success = {} if error else {"last_success": now.isoformat()}
        self._set(source, last_attempt=now.isoformat(), error=error, **success)

    def skip(self, source: str, place: str, reason: str) -> bool:
        """Record what could not be fetched. False means that it was already on record."""
        sql = "INSERT INTO skips VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET reason = ?3"
        return bool(self._db.execute(f"{sql} WHERE reason != ?3", source, place, reason).rowcount)

    def unskip(self, source: str, place: str) -> None:
        self._db.execute("DELETE FROM skips WHERE source = ? AND place = ?", source, place)

    def clear_skips(self, source: str) -> None:
        self._db.execute("DELETE FROM skips WHERE source = ?", source)

    def skips(self, source: str) -> list[tuple[str, str]]:
        sql = "SELECT place, reason FROM skips WHERE source = ?"
        return self._db.execute(sql, source).fetchall()

    def item_count(self, source: str) -> int:
        sql = """SELECT count(DISTINCT identity) FROM items INDEXED BY items_by_identity
                 CROSS JOIN sightings ON id = item WHERE source = ?"""
        return int(self._db.value(sql, source))

    def with_items(self) -> list[str]:
        """List the sources that brought an item, removed ones too."""
        return self._db.column("SELECT DISTINCT source FROM sightings")

    def has_items(self, source: str) -> bool:
        sql = "SELECT 1 FROM sightings WHERE source = ? COLLATE NOCASE LIMIT 1"
        return bool(self._db.value(sql, source))

    def scrub(self, cleaned: Callable[[str], str], places: Collection[str]) -> None:
        """Clean the errors, and drop the skips at `places` and all that `cleaned` would change."""
        for source, place, reason in self._db.execute("SELECT * FROM skips").fetchall():
            if place in places or cleaned(f"{place} {reason}") != f"{place} {reason}":
                self.unskip(source, place)
        for name, error in self._db.execute("SELECT name, error FROM sources").fetchall():
            if error and cleaned(error) != error:
                self._set(name, error=cleaned(error))
        for source, key in self._db.execute("SELECT source, key FROM cursors").fetchall():
            if cleaned(key) != key:
                self.move_cursor(source, {key: None})

    def _set(self, source: str, **columns: str | None) -> None:
        with self._db.transaction():
            self._db.execute("INSERT OR IGNORE INTO sources (name) VALUES (?)", source)
            assignments = ", ".join(f"{column} = ?" for column in columns)
            sql = f"UPDATE sources SET {assignments} WHERE name = ?"
            self._db.execute(sql, *columns.values(), source)


def _time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None
