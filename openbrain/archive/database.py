"""The connection to `archive.db`: opening, migrating and transactions."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from openbrain.archive.migrations import MIGRATIONS
from openbrain.errors import OpenBrainError

BUSY_SECONDS = 60


class Database:
    def __init__(self, path: Path, before_migrating: Callable[[], object] | None = None) -> None:
        self._path = path
        # LangGraph may run a node on another thread, though never two at once.
        self.connection = sqlite3.connect(
            path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            self.execute("PRAGMA foreign_keys = ON")
            self._migrate(before_migrating)
        except BaseException:
            self.connection.close()
            raise

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, values)

    def value(self, sql: str, *values: object) -> Any:
        """Return the first column of the first row, or None."""
        return next(iter(self.column(sql, *values)), None)

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.execute(sql, *values)]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self.connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        self.execute("BEGIN")
        with self.connection:
            self.value("SELECT 1 FROM items LIMIT 1")  # SQLite takes it at the first read
            yield

    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self.connection.backup(copy)

    def _migrate(self, before_migrating: Callable[[], object] | None) -> None:
        version = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise OpenBrainError(
                f"{self._path} was written by a newer OpenBrain.", "Upgrade OpenBrain."
            )
        if version == len(MIGRATIONS):
            return
        if version and before_migrating:
            before_migrating()
        self.execute("PRAGMA journal_mode = WAL")
        with self.transaction():
            # Another process may have migrated while this one waited.
            for step in MIGRATIONS[self.value("PRAGMA user_version") :]:
                for statement in step:
                    self.execute(statement)
            self.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
