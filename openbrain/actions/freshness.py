"""Telling cheaply whether the brain has changed."""

from pathlib import Path

from openbrain.health import outcome
from openbrain.search.indexing import glance
from openbrain.text.digest import digest
from openbrain.workspace import Workspace


def version(workspace: Workspace) -> str:
    """Differs after any change to the wiki, its history, the archive, the settings or the hour.

    A run that is killed changes no file, so how the last one stands is part of it too.
    """
    home = workspace.home
    pages, _ = glance(home.wiki)
    write_ahead_log = Path(f"{home.archive}-wal")
    others = (home.archive, write_ahead_log, home.settings, workspace.wiki.git.store / "logs/HEAD")
    last = workspace.archive.runs.last()
    state = outcome(workspace, last) if last else ""
    return digest(f"{workspace.settings.now():%F %H}", state, *map(_stamp, others), *pages)


def _stamp(file: Path) -> str:
    """SQLite makes an empty log for each reader, so an empty file counts as none."""
    try:
        facts = file.stat()
    except FileNotFoundError:
        return ""
    return f"{facts.st_size} {facts.st_mtime_ns}" if facts.st_size else ""
