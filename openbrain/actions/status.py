"""Whether the brain is keeping up."""

from dataclasses import dataclass
from datetime import datetime

from openbrain.archive.runs import Usage
from openbrain.config.settings import Source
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
    problems: list[str]
    """What is wrong apart from a source's own error."""
    sources: list[SourceStatus]
    model: str
    uses_tokens: bool
    next_run: datetime | None
    token_budget: int
    spent_this_month: float
    monthly_cap: float | None


def status(workspace: Workspace) -> StatusReport:
    settings, runs = workspace.settings, workspace.archive.runs
    usage = next((run.usage for run in runs.recent(1)), {})
    sources = [_source(workspace, s, usage.get(s.name, Usage())) for s in settings.sources]
    problems = [str(problem) for problem in workspace.wiki.read().problems.values()]
    if missed := due.overdue(workspace.home, settings):
        problems.append(
            f"The run due at {missed:%Y-%m-%d %H:%M} is overdue. Run `openbrain doctor`."
        )
    return StatusReport(
        ok=not (problems or any(source.error and not source.paused for source in sources)),
        problems=problems,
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
    health = archive.sources.health(name)
    skips = [": ".join(skip) for skip in (*archive.sources.skips(name), *archive.queue.aside(name))]
    return SourceStatus(
        name=name,
        kind=source.kind,
        paused=source.paused,
        items=archive.sources.item_count(name),
        pending=archive.queue.count(name),
        skipped=len(skips),
        last_attempt=health.last_attempt,
        last_success=health.last_success,
        error=health.error,
        tokens=usage.tokens,
        cost=usage.cost,
        skips=skips,
    )
