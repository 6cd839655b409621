"""What the set-up needs to know before a brain's first run."""

from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from openbrain.workspace import Workspace


def has_run(workspace: Workspace) -> bool:
    """True if any run was ever started."""
    return bool(workspace.archive.runs.recent(1))


def fetch_only(workspace: Workspace, progress: Callable[[str], None]) -> None:
    """Store and queue everything, in a run whose budget allows no model call."""
    from openbrain.run.night import RunRequest, start

    settings = workspace.settings
    broke = structs.replace(settings, limits=structs.replace(settings.limits, run_tokens=1))
    names = [source.name for source in settings.sources if not source.paused]
    request = RunRequest(sources=names, progress=progress)
    start(replace(workspace, settings=broke), request, dry_run=False, if_due=False)


def queued_sizes(workspace: Workspace) -> list[int]:
    """The estimated tokens of each unread item."""
    from openbrain.llm.budget import estimate_tokens

    archive = workspace.archive
    sources = (source for source in workspace.settings.sources if not source.paused)
    queued = {waiting.item for source in sources for waiting in archive.queue.pending(source.name)}
    stored = filter(None, map(archive.items.by_id, queued))
    return [estimate_tokens(each.item.text) for each in stored]
