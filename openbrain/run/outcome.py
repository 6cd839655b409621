"""Putting on record how a run ended, and why."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from sqlite3 import Error as DatabaseError

from openbrain.errors import OpenBrainError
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


def conclude(workspace: Workspace, number: int, report: RunReport, stopped_by: str) -> None:
    """Judge the run before its pages are written, so that they tell the same as `status`."""
    failed = (source for source in report.sources if source.error)
    errors = [*report.errors, *(f"{source.name}: {source.error}" for source in failed)]
    report.ok = not errors
    workspace.archive.runs.conclude(number, report.ok, _safe(" ".join(errors) or stopped_by))


def _safe(cause: str) -> str:
    return redact(shorten(cause, LONGEST_CAUSE))
