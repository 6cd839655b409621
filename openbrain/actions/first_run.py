"""A brain's first run, and what the set-up needs to know before it."""

from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from openbrain.run.report import RunReport
from openbrain.workspace import Workspace


def has_run(workspace: Workspace) -> bool:
    """True if any run was ever started."""
    return bool(workspace.archive.runs.recent(1))


def first_look(workspace: Workspace, progress: Callable[[str], None]) -> RunReport:
    """Read the last two weeks of every source. The rest stays queued for the next run."""
    from openbrain.run.night import RunRequest, start

    names = [source.name for source in workspace.settings.sources if not source.paused]
    request = RunRequest(sources=names, first_look=True, progress=progress)
    return start(workspace, request, dry_run=False, if_due=False)


def fetch_only(workspace: Workspace, progress: Callable[[str], None]) -> None:
    """Store and queue what a first look would, on a budget that allows no model call."""
    settings = workspace.settings
    broke = structs.replace(settings, limits=structs.replace(settings.limits, run_tokens=1))
    first_look(replace(workspace, settings=broke), progress)


def queued_sizes(workspace: Workspace) -> list[int]:
    """The estimated tokens of each unread item."""
    from openbrain.llm.budget import estimate_tokens

    archive = workspace.archive
    sources = (source for source in workspace.settings.sources if not source.paused)
    queued = {waiting.item for source in sources for waiting in archive.queue.pending(source.name)}
    stored = filter(None, map(archive.items.by_id, queued))
    return [estimate_tokens(each.item.text) for each in stored]
