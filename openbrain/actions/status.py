"""Whether the brain is keeping up."""

from dataclasses import dataclass
from datetime import datetime

from openbrain.archive.runs import Usage
from openbrain.config.settings import Source
from openbrain.health import HealthReport, health
from openbrain.readers.registry import reader_kind
from openbrain.schedule import due
from openbrain.workspace import Workspace


@dataclass(frozen=True)
class SourceStatus:
    name: str
    kind: str
    paused: bool
    items: int
    pending: int
    skipped: int
    last_attempt: datetime | None
    last_success: datetime | None
    error: str | None
    tokens: int
    """In the last run, as is `cost`."""
    cost: float
    skips: list[str]
    """Each skipped item, with the reason."""


@dataclass(frozen=True)
class StatusReport:
    ok: bool
    health: HealthReport
    problems: list[str]
    sources: list[SourceStatus]
    model: str
    uses_tokens: bool
    next_run: datetime | None
    token_budget: int
    spent_this_month: float
    monthly_cap: float | None


def health_of(workspace: Workspace) -> HealthReport:
    """What is unread, why, and what to do."""
    return health(workspace, workspace.wiki.read())


def status(workspace: Workspace) -> StatusReport:
    settings, runs = workspace.settings, workspace.archive.runs
    usage = last.usage if (last := runs.last()) else {}
    sources = [_source(workspace, s, usage.get(s.name, Usage())) for s in settings.sources]
    found = health_of(workspace)
    return StatusReport(
        ok=found.ok,
        health=found,
        problems=list(found.problems),
        sources=sources,
        model=settings.model.name,
        uses_tokens=reader_kind(settings.model).uses_model,
        next_run=due.next_run(settings),
        token_budget=settings.limits.run_tokens,
        spent_this_month=runs.spent_in_month(settings.now()),
        monthly_cap=settings.limits.monthly_spend,
    )


def _source(workspace: Workspace, source: Source, usage: Usage) -> SourceStatus:
    archive, name = workspace.archive, source.name
    record = archive.sources.health(name)
    skips = [": ".join(skip) for skip in (*archive.sources.skips(name), *archive.queue.aside(name))]
    return SourceStatus(
        name=name,
        kind=source.kind,
        paused=source.paused,
        items=archive.sources.item_count(name),
        pending=archive.queue.count(name),
        skipped=len(skips),
        last_attempt=record.last_attempt,
        last_success=record.last_success,
        error=record.error,
        tokens=usage.tokens,
        cost=usage.cost,
        skips=skips,
    )
