"""Telling cheaply whether the brain has changed."""

from pathlib import Path

from openbrain.search.indexing import glance
from openbrain.text.digest import digest
from openbrain.workspace import Workspace


def version(workspace: Workspace) -> str:
    """Differs after any change to the wiki, its history, the archive, the settings or the hour."""
    home = workspace.home
    pages, _ = glance(home.wiki)
    write_ahead_log = Path(f"{home.archive}-wal")
    others = (home.archive, write_ahead_log, home.settings, workspace.wiki.git.store / "logs/HEAD")
    return digest(f"{workspace.settings.now():%F %H}", *map(_stamp, others), *pages)


def _stamp(file: Path) -> str:
    """SQLite makes an empty log for each reader, so an empty file counts as none."""
    try:
        facts = file.stat()
    except FileNotFoundError:
        return ""
    return f"{facts.st_size} {facts.st_mtime_ns}" if facts.st_size else ""
