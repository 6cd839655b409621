"""The `run` action: one night, with a sync before and after it."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time

from openbrain.run.night import RunRequest, start
from openbrain.run.report import RunReport
from openbrain.schedule.due import is_due
from openbrain.sync import exchange as sync
from openbrain.workspace import Workspace


def run(
    workspace: Workspace,
    sources: Sequence[str] = (),
    *,
    since: date | None = None,
    reread: bool = False,
    dry_run: bool = False,
    if_due: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> RunReport:
    """Fetch and read these sources, or all. A source that fails is in the report."""
    midnight = datetime.combine(since, time(), workspace.settings.owner.zone) if since else None
    request = RunRequest(sources=sources, since=midnight, reread=reread, progress=progress)
    idle = dry_run or (if_due and not is_due(workspace.home, workspace.settings))
    before = [] if idle else sync.if_configured(workspace)
    report = start(workspace, request, dry_run=dry_run, if_due=if_due)
    if report.ran and not dry_run:
        report.notices += dict.fromkeys([*before, *sync.if_configured(workspace)])
    return report
