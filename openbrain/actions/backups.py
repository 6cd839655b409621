"""Making and listing backups."""

from pathlib import Path

from openbrain import backup
from openbrain.config.home import Home
from openbrain.config.settings import load_settings
from openbrain.workspace import storage_errors


def back_up(home: Home) -> Path:
    """Back up the archive, the wiki and the settings, and return where to."""
    with storage_errors(home):
        load_settings(home)
        return backup.make(home)


def backups(home: Home) -> list[Path]:
    """The backups, newest first."""
    with storage_errors(home):
        return backup.listed(home)
