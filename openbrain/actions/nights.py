"""Past runs: tokens per night, and what one run changed and refused."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from openbrain.actions.undo import undo_target
from openbrain.archive.runs import RefusalRecord, Run
from openbrain.health import Outcome, outcome
from openbrain.run.report import Changed, listed
from openbrain.search.reading import NotFound
from openbrain.wiki import history, ledger
from openbrain.wiki.git import WikiGit
from openbrain.wiki.log import in_words
from openbrain.workspace import Workspace

NIGHTS = 30
KEPT_RUNS = NIGHTS * 24
"""Enough for the chart of an hourly schedule."""

_ORDER = ("moved", "reopened", "closed", "dropped", "opened", "asked", "answered")
_last_read: tuple[object, list[Changed]] | None = None


@dataclass(frozen=True)
class RunAccount:
    run: Run
    changes: list[Changed]
    summary: str


@dataclass(frozen=True)
class Nights:
    runs: list[Run]
    outcomes: dict[int, Outcome]
    """How each run ended, by its id. `Run.cause` says why it failed or stopped."""
    tokens: dict[date, int]
    undo: str
    """The target that takes back `night`, while nothing has come after it."""
    night: RunAccount | None
    refusals: list[RefusalRecord]


def nights(workspace: Workspace, wanted: str = "") -> Nights:
    """The recent runs, with an account of the one that is `wanted`, or else of the last."""
    recent = workspace.archive.runs.recent(KEPT_RUNS)
    chosen = next((run for run in recent if wanted in ("", str(run.id))), None)
    if wanted and not chosen:
        raise NotFound(f"run {wanted}", refused=False)
    return Nights(
        runs=recent[:NIGHTS],
        outcomes={run.id: outcome(workspace, run) for run in (*recent[:NIGHTS], chosen) if run},
        tokens=_tokens_by_night(recent, workspace.settings.today()),
        undo=_undo(workspace, chosen) if chosen else "",
        night=account_of(workspace, chosen) if chosen else None,
        refusals=workspace.archive.runs.refusals(chosen.id) if chosen else [],
    )


def account_of(workspace: Workspace, run: Run) -> RunAccount:
    git, name = workspace.wiki.git, history.run_action(run.id)
    action = next((action for action in history.actions(git) if action.name == name), None)
    changes = _changes(git, action) if action else []
    summary = in_words(Counter(change.verb for change in changes))
    return RunAccount(run, changes, summary)


def _undo(workspace: Workspace, run: Run) -> str:
    name, last = history.run_action(run.id), workspace.archive.runs.last()
    busy = last and outcome(workspace, last) == "running"
    return name if not busy and undo_target(workspace) == name else ""


def _changes(git: WikiGit, action: history.Action) -> list[Changed]:
    """The last answer is kept: a long night takes a while to read, and commits never change."""
    global _last_read
    [tombstones] = git.read([f"HEAD:{ledger.PATH}"])
    key, last = (action.commits, ledger.Ledger(tombstones or "").all("forgot")), _last_read
    if last is None or last[0] != key:
        changes = listed(history.changes_in(git, action))
        changes.sort(key=lambda c: _ORDER.index(c.verb) if c.verb in _ORDER else len(_ORDER))
        last = _last_read = (key, changes)
    return last[1]


def _tokens_by_night(recent: list[Run], today: date) -> dict[date, int]:
    """Oldest first, with the nights that had no run."""
    spent = Counter[date]()
    for run in recent:
        spent[run.started.date()] += sum(usage.tokens for usage in run.usage.values())
    days = (today - timedelta(days=ago) for ago in reversed(range(NIGHTS)))
    return {day: spent[day] for day in days}
