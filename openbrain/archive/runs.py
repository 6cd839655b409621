"""The record of runs: when, what each source cost, and what the checker refused."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from openbrain.archive.database import Database

KEPT_REFUSALS = 2000


@dataclass(frozen=True)
class Usage:
    tokens: int = 0
    cost: float = 0.0
    """In US dollars: the model's tokens at the owner's prices, and what a service charged."""


@dataclass(frozen=True)
class Run:
    id: int
    started: datetime
    ok: bool | None
    """None while it runs, and after it was killed."""
    usage: dict[str, Usage]
    finished: bool = True
    cause: str = ""
    """Why it failed or, if it is `ok`, the limit at which it stopped."""


@dataclass(frozen=True)
class RefusalRecord:
    source: str
    ref: str | None
    proposal: str
    reason: str


class Runs:
    def __init__(self, db: Database) -> None:
        self._db = db

    def start(self, now: datetime, *, reads: bool = True) -> int:
        """Record a run. The real clock numbers it, so a restored archive repeats no number."""
        sql = """INSERT INTO runs (id, started, reads)
                 SELECT max(?, coalesce(max(id), 0) + 1), ?, ? FROM runs RETURNING id"""
        return int(self._db.value(sql, int(time.time()), now.isoformat(), reads))

    def conclude(self, run: int, ok: bool, cause: str) -> None:
        self._db.execute("UPDATE runs SET ok = ?, cause = ? WHERE id = ?", ok, cause, run)

    def finish(self, run: int, now: datetime, ok: bool | None = None) -> None:
        with self._db.transaction():
            sql = "UPDATE runs SET finished = ?, ok = coalesce(?, ok) WHERE id = ?"
            self._db.execute(sql, now.isoformat(), ok, run)
            sql = "DELETE FROM refusals WHERE rowid <= (SELECT max(rowid) FROM refusals) - ?"
            self._db.execute(sql, KEPT_REFUSALS)

    def spend(self, run: int, source: str, usage: Usage) -> None:
        self._db.execute(
            "INSERT INTO usage VALUES (?, ?, ?3, ?4)"
            " ON CONFLICT DO UPDATE SET tokens = tokens + ?3, cost = cost + ?4",
            run,
            source,
            usage.tokens,
            usage.cost,
        )

    def spent_in_month(self, now: datetime) -> float:
        sql = "SELECT total(cost) FROM usage JOIN runs ON run = id WHERE started LIKE ?"
        return float(self._db.value(sql, f"{now:%Y-%m}-%"))

    def refuse(self, run: int, refused: RefusalRecord) -> None:
        self._db.execute(
            "INSERT INTO refusals VALUES (?, ?, (SELECT id FROM items WHERE ref = ?), ?, ?)",
            run,
            refused.source,
            refused.ref,
            refused.proposal,
            refused.reason,
        )

    def refusals(self, run: int) -> list[RefusalRecord]:
        sql = """SELECT source, ref, proposal, reason FROM refusals LEFT JOIN items ON id = item
                 WHERE run = ? ORDER BY refusals.rowid"""
        return [RefusalRecord(*row) for row in self._db.execute(sql, run)]

    def reasons_refused(self, item: int, most: int) -> list[str]:
        """List why proposals that cite the item were refused, in any run."""
        sql = "SELECT DISTINCT reason FROM refusals WHERE item = ? LIMIT ?"
        return self._db.column(sql, item, most)

    def all_refusals(self) -> list[tuple[int, int | None, str]]:
        """List the row, item and proposal of every refusal."""
        sql = "SELECT rowid, item, proposal || ' ' || reason FROM refusals"
        return self._db.execute(sql).fetchall()

    def delete_refusals(self, rows: Iterable[int]) -> None:
        for row in rows:
            self._db.execute("DELETE FROM refusals WHERE rowid = ?", row)

    def scrub(self, cleaned: Callable[[str], str]) -> None:
        """Clean the causes of runs that failed."""
        for run, cause in self._db.execute("SELECT id, cause FROM runs").fetchall():
            if cause and cleaned(cause) != cause:
                self._db.execute("UPDATE runs SET cause = ? WHERE id = ?", cleaned(cause), run)

    def usage(self, run: int) -> dict[str, Usage]:
        rows = self._db.execute("SELECT source, tokens, cost FROM usage WHERE run = ?", run)
        return {source: Usage(tokens, cost) for source, tokens, cost in rows}

    def recent(self, limit: int) -> list[Run]:
        """Newest first."""
        return self._latest("TRUE", limit)

    def last(self) -> Run | None:
        """The latest that read the sources, and was no dry run or record of spending."""
        return next(iter(self._latest("reads", 1)), None)

    def _latest(self, condition: str, limit: int) -> list[Run]:
        sql = f"""SELECT id, started, ok, finished IS NOT NULL, cause FROM runs WHERE {condition}
                  ORDER BY id DESC LIMIT ?"""
        return [
            Run(
                id=run,
                started=datetime.fromisoformat(at),
                ok=None if ok is None else bool(ok),
                usage=self.usage(run),
                finished=bool(finished),
                cause=cause,
            )
            for run, at, ok, finished, cause in self._db.execute(sql, limit).fetchall()
        ]
