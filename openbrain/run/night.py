"""One run, from the lock to the report, and the dry run that rehearses it on a copy."""

import copy
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from openbrain import backup, search
from openbrain import views as pages
from openbrain.archive import Archive
from openbrain.config.settings import Source
from openbrain.errors import OpenBrainError
from openbrain.health.chores import Chore, attempt
from openbrain.llm.budget import Budget
from openbrain.run import wrong_clock
from openbrain.run.gather import Intake, connector_errors, follow_settings
from openbrain.run.logs import logging_to
from openbrain.run.outcome import conclude, recorded_run
from openbrain.run.read import SessionRunner
from openbrain.run.report import RunReport, SourceReport, listed
from openbrain.run.speakers import match_speakers
from openbrain.run.tidy import is_tidy, tidy
from openbrain.run.visit import SourceVisit
from openbrain.schedule import due
from openbrain.text.redact import redact
from openbrain.views import themes
from openbrain.wiki import layout
from openbrain.wiki.draft import Change
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.store import Wiki
from openbrain.workspace import Workspace, storage_errors

FIRST_FETCH_SECONDS = 90
FIRST_DAYS = timedelta(days=14)
FIRST_ITEMS = 200
"""A first look reads at least this many of the newest, so that an old mailbox shows something."""


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    sources: Sequence[str] = ()
    """Names. Empty means every source that is not paused."""
    since: datetime | None = None
    reread: bool = False
    first_look: bool = False
    """Fetch briefly, read only what is recent and skip the chores. The next run does the rest."""
    rehearsal: bool = False
    """It runs on a copy of the brain."""
    progress: Callable[[str], None] = lambda _: None


def start(workspace: Workspace, request: RunRequest, *, dry_run: bool, if_due: bool) -> RunReport:
    """Do a run, unless another holds the lock or, with `if_due`, none is due."""
    home, settings = workspace.home, workspace.settings
    lock = FileLock(home.locks / "run")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return RunReport(ran=False, notices=["Another run is in progress."])
    try:
        if if_due and not due.is_due(home, settings):
            return RunReport(ran=False)
        if dry_run:
            return _rehearse(workspace, request)
        with logging_to(home):
            return _perform(workspace, request)
    finally:
        lock.release()


def run(workspace: Workspace, request: RunRequest) -> RunReport:
    """Gather, read and tidy. The caller holds the run's lock."""
    settings = workspace.settings
    named = list({name.casefold(): settings.source(name) for name in request.sources}.values())
    sources = named or [source for source in settings.sources if not source.paused]
    with recorded_run(workspace) as number:
        return _night(workspace, request, sources, number)


def _night(
    workspace: Workspace, request: RunRequest, sources: Sequence[Source], number: int
) -> RunReport:
    settings, archive = workspace.settings, workspace.archive
    with workspace.wiki.edit("Start the run") as draft:
        wrong_clock.take_back(workspace, draft, number)
        if not is_tidy(workspace, draft):
            pages.settle(workspace, draft)
        ledger, broken = draft.ledger, list(draft.problems.values())
    follow_settings(workspace)
    budget = Budget(settings, archive.runs, number)
    report = RunReport(errors=[str(problem) for problem in broken])
    if not settings.sources:
        report.notices.append("There are no sources yet. Add one with `openbrain source add`.")

    visits = []
    for place, source in enumerate(sources):
        # Each fetch may take a share of the time, so that none can use up the night.
        deadline = time.monotonic() + budget.seconds_left() / min(3, len(sources) - place + 1)
        if request.first_look:
            deadline = min(deadline, time.monotonic() + FIRST_FETCH_SECONDS)
        visits.append(_gather(workspace, source, request, number, deadline, ledger))

    match_speakers(workspace, ledger)

    reading, failure = SessionRunner(workspace, number, budget, request.progress), None
    try:
        if blocking := [problem for problem in broken if problem.page in layout.CORE]:
            raise blocking[0]
        recent = archive.queue.only_recent(settings.now() - FIRST_DAYS, FIRST_ITEMS)
        with recent if request.first_look else nullcontext():
            reading.read(visits)
        if not request.first_look:
            reading.research(visits, rehearsal=request.rehearsal)
    except OpenBrainError as error:
        failure = str(error)
    for visit in visits:
        _close(workspace, visit.report, number, failure)
    report.sources = [visit.report for visit in visits]
    if failure and failure not in report.errors + [source.error for source in report.sources]:
        report.errors.append(failure)
    if reading.stopped_by:
        report.notices.append(f"Reading stopped at {reading.stopped_by}. The next run goes on.")

    conclude(workspace, number, report, reading.stopped_by, whole=not request.first_look)
    report.changes = listed(_tidy(workspace, number, reading.changes))
    return report


def _gather(
    workspace: Workspace,
    source: Source,
    request: RunRequest,
    number: int,
    deadline: float,
    ledger: Ledger,
) -> SourceVisit:
    report, queue = SourceReport(source.name), workspace.archive.queue
    intake, connector = Intake(workspace, source, report, ledger), None
    before = workspace.archive.items.last_id()
    request.progress(f"{source.name}: fetching")
    try:
        with connector_errors(source.name):
            connector = workspace.connector(source, deadline)
        intake.gather(connector, request.since, number, deadline, request.progress)
    except OpenBrainError as error:
        report.error, connector = redact(str(error)), None
    if request.reread:
        queue.reread(source.name, request.since)
    if request.since:
        queue.limit_to(source.name, request.since, before)
    return SourceVisit(source, report, intake, connector)


def _close(workspace: Workspace, report: SourceReport, number: int, failure: str | None) -> None:
    archive = workspace.archive
    report.pending = archive.queue.count(report.name)
    report.error = report.error or (failure if report.pending else None)
    if usage := archive.runs.usage(number).get(report.name):
        report.tokens, report.cost = usage.tokens, usage.cost
    archive.sources.record(report.name, workspace.settings.now(), report.error)


def _tidy(workspace: Workspace, number: int, changes: dict[str, Change]) -> list[Change]:
    """Consolidate and rewrite the generated pages. Returns all that the run changed."""
    tidied = tidy(workspace, number)
    merged = {n: Change(changes.get(n, c).before, c.after) for n, c in tidied.items()}
    return list((changes | merged).values())


def _perform(workspace: Workspace, request: RunRequest) -> RunReport:
    home, settings, whole = workspace.home, workspace.settings, not request.sources
    if whole:
        due.record_start(home, settings)
    report = run(workspace, request)
    if request.first_look:
        return report
    chores: dict[Chore, Callable[[], None]] = {
        Chore.INDEX: lambda: _index(workspace, request),
        Chore.BACKUP: lambda: _back_up(workspace),
    }
    for chore, do in chores.items():
        try:
            with attempt(workspace, chore):
                do()
        except OpenBrainError as error:
            report.notices.append(str(error))
    if whole:
        due.record_end(home, settings, report.ok)
    return report


def _index(workspace: Workspace, request: RunRequest) -> None:
    """Themes go by the new items' vectors, or by their words if those cannot be had."""
    try:
        search.update(workspace, progress=request.progress)
    finally:
        themes.write(workspace)


def _back_up(workspace: Workspace) -> None:
    with workspace.wiki.locked():
        # Every backup would compress the loose objects afresh.
        workspace.wiki.git.run("repack", "-d", "--quiet")
        workspace.wiki.git.run("gc", "--auto", "--quiet")
    with storage_errors(workspace.home):
        backup.nightly(workspace.home, workspace.settings.today())


def _rehearse(workspace: Workspace, request: RunRequest) -> RunReport:
    """The real run on a copy. Only what it cost is recorded, since the monthly cap must hold."""
    with _scratch_copy(workspace) as scratch:
        report = run(scratch, replace(request, rehearsal=True))
        [rehearsal] = scratch.archive.runs.recent(1)
    if rehearsal.usage:
        runs = workspace.archive.runs
        number = runs.start(rehearsal.started, reads=False)
        for source, usage in rehearsal.usage.items():
            runs.spend(number, source, usage)
        runs.finish(number, workspace.settings.now(), report.ok)
    return report


@contextmanager
def _scratch_copy(workspace: Workspace) -> Iterator[Workspace]:
    """A copy of the brain in the home, which is private. It shares secrets, which may rotate."""
    for left in workspace.home.path.glob("dry-run-*"):
        shutil.rmtree(left)
    with TemporaryDirectory(prefix="dry-run-", dir=workspace.home.path) as folder:
        home = copy.copy(workspace.home)
        home.wiki, home.archive, home.index = (Path(folder, n) for n in ("wiki", "db", "index"))
        with workspace.wiki.locked():
            shutil.copytree(workspace.home.wiki, home.wiki, symlinks=True)
            workspace.archive.copy_to(home.archive)
        with closing(Archive(home.archive)) as archive:
            wiki = Wiki(home.wiki, Path(folder, "lock"), archive, workspace.settings)
            yield Workspace(home, workspace.settings, archive, wiki)
