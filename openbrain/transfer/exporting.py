"""`export`: the whole brain as JSON, or its commitments as CSV or iCalendar."""

import codecs
import logging
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from openbrain.access.audience import OWNER, PUBLIC, Audience
from openbrain.actions import loops
from openbrain.errors import UsageError
from openbrain.transfer import commitments, own_format
from openbrain.workspace import Workspace

FORMATS = ("json", "csv", "ics")

log = logging.getLogger(__name__)


def format_of(file: Path | None, asked: str | None) -> str:
    ending = file.suffix[1:].lower() if file else ""
    chosen = (asked or ending or "json").lower()
    if chosen not in FORMATS:
        raise UsageError(
            f"There is no format named {chosen!r}.", "Use `--format json`, csv or ics."
        )
    return chosen


def write(workspace: Workspace, out: BinaryIO, format: str, audience: Audience) -> None:
    """JSON moves the whole brain, and so holds everything. `audience` is for the other formats."""
    if format == "json":
        own_format.write(workspace, out)
        return
    listed = loops.commitments(workspace, audience, all=True)
    if format == "csv":
        out.write(commitments.as_csv(listed).encode())
    else:
        shared = {loop.id for loop in loops.commitments(workspace, PUBLIC, all=True)}
        private = {loop.id for loop in listed} - shared
        out.write(commitments.as_icalendar(listed, workspace.settings.now(), private))
    if hidden := len(loops.commitments(workspace, OWNER, all=True)) - len(listed):
        log.warning("Left out as private: %d. `--with-private` adds them.", hidden)


def save(workspace: Workspace, file: Path, format: str, audience: Audience) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    if file.exists() and not file.is_file():
        raise UsageError(f"{file} is not a file.", "Name a file, or none for standard output.")
    file = file.resolve()
    if file.is_relative_to(workspace.home.path.resolve()):
        raise UsageError(f"{file} is inside the brain's own folder.", "Choose another place.")
    if not file.parent.is_dir():
        raise UsageError(f"There is no folder {file.parent}.", "Create it first.")
    with TemporaryDirectory(prefix=".openbrain-", dir=file.parent) as folder:
        partial = Path(folder, "export")
        partial.touch(mode=0o600)
        with partial.open("wb") as out:
            if format == "csv":
                out.write(codecs.BOM_UTF8)  # without it, Excel takes the file for a legacy encoding
            write(workspace, out, format, audience)
            out.flush()
            os.fsync(out.fileno())
        partial.replace(file)
