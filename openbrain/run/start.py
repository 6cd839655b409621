"""What surrounds a run: its lock, its schedule, a dry run's scratch copy, and the chores after."""

import copy
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from openbrain import backup, search
from openbrain.archive import Archive
from openbrain.errors import OpenBrainError
from openbrain.run.logs import logging_to
from openbrain.run.night import Request, run
from openbrain.run.report import RunReport
from openbrain.schedule import due
from openbrain.wiki.store import Wiki
from openbrain.workspace import Workspace, storage_errors


def start(workspace: Workspace, request: Request, *, dry_run: bool, if_due: bool) -> RunReport:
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


def _perform(workspace: Workspace, request: Request) -> RunReport:
    home, settings, whole = workspace.home, workspace.settings, not request.sources
    if whole:
        due.record_start(home, settings)
    report = run(workspace, request)
    try:
        search.update(workspace, progress=request.progress)
        with workspace.wiki.locked():
            # Every backup would compress the loose objects afresh.
            workspace.wiki.git.run("repack", "-d", "--quiet")
            workspace.wiki.git.run("gc", "--auto", "--quiet")
        with storage_errors(home):
            backup.nightly(home, settings.today())
    except OpenBrainError as error:
        report.notices.append(str(error))
    if whole:
        due.record_end(home, settings, report.ok)
    return report


def _rehearse(workspace: Workspace, request: Request) -> RunReport:
    """The real run on a copy. Only what it cost is recorded, since the monthly cap must hold."""
    with _scratch_copy(workspace) as scratch:
        report = run(scratch, request)
        [rehearsal] = scratch.archive.runs.recent(1)
    if rehearsal.usage:
        runs = workspace.archive.runs
        number = runs.start(rehearsal.started)
        for source, usage in rehearsal.usage.items():
            runs.spend(number, source, usage)
        runs.finish(number, workspace.settings.now(), report.ok)
    return report


@contextmanager
def _scratch_copy(workspace: Workspace) -> Iterator[Workspace]:
    """It lies inside the home, which is private, and shares the real secrets, which may rotate."""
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
