"""The one account of health: what is unread, why, and what to do.

`status`, `today`, `context`, the web page and the notifications all tell this and nothing else.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from openbrain.archive.runs import Run
from openbrain.config.locks import is_held
from openbrain.health.chores import failed_chores
from openbrain.health.owner_address import likely_address
from openbrain.schedule import due
from openbrain.text.plural import count
from openbrain.wiki.draft import Draft
from openbrain.workspace import Workspace

STALE_AFTER = timedelta(days=2)

Outcome = Literal["ok", "running", "killed", "stopped", "failed"]
HealthState = Literal["ok", "new", "running", "stale", "behind", "failed"]

_SUMMARIES: dict[HealthState, str] = {
    "ok": "",
    "new": "There has been no run here yet.",
    "running": "A run is in progress.",
    "stale": "The sources have not been read lately.",
    "behind": "Reading is behind.",
    "failed": "Something has failed, so this may be out of date.",
}


@dataclass(frozen=True, kw_only=True)
class HealthReport:
    state: HealthState
    problems: tuple[str, ...]
    """What the owner must see to, each with its cause and remedy, as plain text."""
    notes: tuple[str, ...]
    """Why the wiki is not up to date although nothing is wrong, such as a run in progress."""
    unread: int
    running_since: datetime | None
    last_run: datetime | None

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def lines(self) -> tuple[str, ...]:
        return self.problems + self.notes

    @property
    def summary(self) -> str:
        """One line for agents and notifications. It names no source, file or error."""
        unread = f" {_unread(self.unread)}." if self.unread else ""
        return _SUMMARIES[self.state] and f"{_SUMMARIES[self.state]}{unread}"


def health(workspace: Workspace, draft: Draft) -> HealthReport:
    """Judge the sources, the last run, the schedule and the pages."""
    archive, settings = workspace.archive, workspace.settings
    last = archive.runs.last()
    ended = outcome(workspace, last) if last else None
    unread = sum(archive.queue.count(s.name) for s in settings.sources if not s.paused)
    failures = [*_failed_sources(workspace), *map(str, draft.problems.values())]
    if last and ended in ("killed", "failed"):
        told = failures or any(archive.sources.health(s.name).error for s in settings.sources)
        failures += _failed_run(last, ended, unread, told=bool(told))
    failures += failed_chores(workspace)
    delays = list(_delays(workspace, last, ended, unread))
    only_syncs = not settings.sources and bool(draft.ledger.all("remote"))
    notes = [] if failures or delays or only_syncs else list(_notes(workspace, last, unread))
    if last and ended == "running":
        left = f" {_unread(unread)} so far." if unread else ""
        notes = [f"A run has been in progress since {last.started:%H:%M}.{left}"]
    if (address := likely_address(workspace)) and address.certain:
        failures.append(str(address))
    doubt = str(address) if address and not address.certain else ""
    states: dict[HealthState, object] = {
        "failed": failures,
        "running": ended == "running",
        "behind": delays or unread,
        "new": not (only_syncs or (last and settings.sources)),
        "stale": notes,
        "ok": True,
    }
    return HealthReport(
        state=next(state for state, holds in states.items() if holds),
        problems=(*failures, *delays),
        notes=(*notes, *filter(None, [doubt])),
        unread=unread,
        running_since=last.started if last and ended == "running" else None,
        last_run=last.started if last else None,
    )


def outcome(workspace: Workspace, run: Run) -> Outcome:
    """How a run ended. One that did not end is running only while the run's lock is held."""
    if run.ok is False:
        return "failed"
    last = None if run.finished else workspace.archive.runs.last()
    if not (run.finished or (last and last.id == run.id and is_held(workspace.home, "run"))):
        return "killed"
    return "running" if run.ok is None else "stopped" if run.cause else "ok"


def _failed_sources(workspace: Workspace) -> Iterator[str]:
    archive = workspace.archive
    for source in workspace.settings.sources:
        record = archive.sources.health(source.name)
        if record.error and not source.paused:
            since = f"since {record.last_success:%Y-%m-%d}" if record.last_success else "yet"
            waiting = archive.queue.count(source.name)
            unread = _unread(waiting) if waiting else f"It has not been read {since}"
            yield f"The source {source.name} failed. {record.error} {unread}."


def _failed_run(run: Run, ended: Outcome | None, unread: int, *, told: bool) -> Iterator[str]:
    """Tell of the last run, unless a failed source or a broken page has been `told` of."""
    start = f"The run of {run.started:%Y-%m-%d %H:%M}"
    left = f"{_unread(unread)}." if unread else "What is new may not have been fetched."
    if ended == "killed":
        yield f"{start} was cut off before it ended. {left} Run `openbrain run`."
    elif not (told and run.finished):
        yield f"{start} failed. {run.cause} {left} Run `openbrain run`."


def _delays(
    workspace: Workspace, last: Run | None, ended: Outcome | None, unread: int
) -> Iterator[str]:
    if last and ended == "stopped":
        left = _unread(unread) if unread else "Not everything was fetched and read"
        yield (
            f"The last run stopped at {last.cause}. {left}. "
            "Run `openbrain run` to go on, or raise the limit in onboarding.json."
        )
    missed = due.overdue(workspace.home, workspace.settings)
    # A run that is catching up writes the pages before it counts as a good night.
    if missed and not (last and last.started >= missed and (not last.finished or not last.ok)):
        yield f"The run due at {missed:%Y-%m-%d %H:%M} is overdue. Run `openbrain doctor`."


def _notes(workspace: Workspace, last: Run | None, unread: int) -> Iterator[str]:
    settings = workspace.settings
    if not settings.sources:
        yield "There are no sources yet. Add one with `openbrain source add`."
    elif last is None:
        yield "There has been no run here yet. Run `openbrain run`."
    elif unread:
        yield f"{_unread(unread)}, waiting for the next run. `openbrain run` reads them now."
    elif settings.now() - last.started > STALE_AFTER and not due.next_run(settings):
        paused = settings.schedule.paused
        why = "the schedule is paused" if paused else "no schedule is set"
        remedy = f"`openbrain run`, or `openbrain schedule {'resume' if paused else 'set'}`"
        yield f"Nothing has been read since {last.started:%Y-%m-%d}, as {why}. Run {remedy}."


def _unread(number: int) -> str:
    return f"{count(number, 'item')} {'is' if number == 1 else 'are'} unread"
