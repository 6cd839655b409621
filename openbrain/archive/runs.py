"""The record of runs: when, what each source cost, and what the checker refused."""

import time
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


@dataclass(frozen=True)
class Refused:
    source: str
    ref: str | None
    proposal: str
    reason: str


class Runs:
    def __init__(self, db: Database) -> None:
        self._db = db

    def start(self, now: datetime) -> int:
        """Record a run. The real clock numbers it, so a restored archive repeats no number."""
        sql = """INSERT INTO runs (id, started)
                 SELECT max(?, coalesce(max(id), 0) + 1), ? FROM runs RETURNING id"""
        return int(self._db.value(sql, int(time.time()), now.isoformat()))

    def finish(self, run: int, now: datetime, ok: bool) -> None:
        with self._db.transaction():
            sql = "UPDATE runs SET finished = ?, ok = ? WHERE id = ?"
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

    def refuse(self, run: int, refused: Refused) -> None:
        self._db.execute(
            "INSERT INTO refusals VALUES (?, ?, (SELECT id FROM items WHERE ref = ?), ?, ?)",
            run,
            refused.source,
            refused.ref,
            refused.proposal,
            refused.reason,
        )

    def refusals(self, run: int) -> list[Refused]:
        sql = """SELECT source, ref, proposal, reason FROM refusals LEFT JOIN items ON id = item
                 WHERE run = ? ORDER BY refusals.rowid"""
        return [Refused(*row) for row in self._db.execute(sql, run)]

    def reasons_refused(self, item: int, most: int) -> list[str]:
        """List why proposals that cite the item were refused, in any run."""
        sql = "SELECT DISTINCT reason FROM refusals WHERE item = ? LIMIT ?"
        return self._db.column(sql, item, most)

    def clear_refusals(self) -> None:
        self._db.execute("DELETE FROM refusals")

    def usage(self, run: int) -> dict[str, Usage]:
        rows = self._db.execute("SELECT source, tokens, cost FROM usage WHERE run = ?", run)
        return {source: Usage(tokens, cost) for source, tokens, cost in rows}

    def recent(self, limit: int) -> list[Run]:
        """List the last runs, newest first."""
        rows = self._db.execute("SELECT id, started, ok FROM runs ORDER BY id DESC LIMIT ?", limit)
        return [
            Run(run, datetime.fromisoformat(at), None if ok is None else bool(ok), self.usage(run))
            for run, at, ok in rows.fetchall()
        ]
