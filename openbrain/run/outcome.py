"""Putting on record how a run ended, and why."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from sqlite3 import Error as DatabaseError

from openbrain.errors import OpenBrainError
from openbrain.health.owner_address import likely_address
from openbrain.run.report import RunReport
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.workspace import Workspace

LONGEST_CAUSE = 1000


@contextmanager
def recorded_run(workspace: Workspace) -> Iterator[int]:
    """Number a run and record its end. One that an error ends keeps that as its cause."""
    runs, settings = workspace.archive.runs, workspace.settings
    number = runs.start(settings.now())
    try:
        yield number
    except Exception as error:
        known = isinstance(error, OpenBrainError | OSError)
        cause = str(error) if known else f"It raised {type(error).__name__}."
        with suppress(DatabaseError, OSError):  # the disk may be why it failed
            runs.conclude(number, False, _safe(cause))
        raise
    runs.finish(number, settings.now())


def conclude(
    workspace: Workspace, number: int, report: RunReport, stopped_by: str, *, whole: bool
) -> None:
    """Judge the run before its pages are written, so that they tell the same as `status`.

    A run that was not meant to read the `whole` backlog has not been stopped by a limit.
    """
    failed = (source for source in report.sources if source.error)
    errors = [*report.errors, *(f"{source.name}: {source.error}" for source in failed)]
    if not stopped_by and any(source.more_to_fetch for source in report.sources):
        stopped_by = "its time for fetching (limits.run_minutes)"
    if address := likely_address(workspace):
        report.notices.append(str(address))
    report.ok = not errors
    cause = " ".join(errors) or (stopped_by if whole else "")
    workspace.archive.runs.conclude(number, report.ok, _safe(cause))


def _safe(cause: str) -> str:
    return redact(shorten(cause, LONGEST_CAUSE))
