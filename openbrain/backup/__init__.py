"""Making, listing and rotating backups. `transfer/restore.py` puts one back."""

import os
import re
import shutil
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from openbrain.archive import files as archive_files
from openbrain.backup.blocks import ARCHIVE, AUDIT, HISTORY, MANIFEST, BlockWriter
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.locks import locked
from openbrain.config.settings import load_settings
from openbrain.errors import OpenBrainError
from openbrain.text.digest import digest
from openbrain.wiki.git import WikiGit
from openbrain.wiki.layout import TODAY
from openbrain.wiki.parse import REGION_END, REGION_START

KEPT_LATEST, KEPT_WEEKS = 7, 4

_GENERATED = re.compile(rf"(?ms)^revision: \w+$|{REGION_START.pattern}.*?{REGION_END}")
_NAME = re.compile(r"(\d{4}-\d\d-\d\d)\.(\d+)")


def make(home: Home) -> Path:
    """Back up now. The caller must not hold the wiki's lock."""
    with locked(home, "backup"):
        return _make(home, load_settings(home).today(), always=True)


def nightly(home: Home, today: date) -> Path | None:
    """Back up unless that was done today or nothing has changed. Returns the new backup."""
    with locked(home, "backup"):
        before = listed(home)
        if before and day_of(before[0]) == today:
            return None
        made = _make(home, today, always=False)
        return None if made in before else made


def listed(home: Home) -> list[Path]:
    """List the backups, newest first, by their serial numbers, which a wrong clock cannot upset."""
    found = (folder for folder in home.backups.glob("*") if _NAME.fullmatch(folder.name))
    return sorted(found, key=_serial, reverse=True)


def day_of(backup: Path) -> date:
    return date.fromisoformat(backup.stem)


def _make(home: Home, today: date, *, always: bool) -> Path:
    home.backups.mkdir(mode=0o700, exist_ok=True)
    for left in home.backups.glob("partial-*"):
        shutil.rmtree(left)
    previous = next(iter(listed(home)), None)
    with TemporaryDirectory(prefix="partial-", dir=home.backups) as name:
        scratch = Path(name)
        writer = BlockWriter(scratch / "backup", previous)
        new, old = writer.manifest, writer.before
        with locked(home, "wiki"):
            files = _files(home)
            new.archive_state = archive_files.fingerprint(home.archive)
            new.files_state = digest(*(_glance(file, home) for file in files.values()))
            same_archive = not always and new.archive_state == old.archive_state
            if previous and same_archive and new.files_state == old.files_state:
                return previous
            if not (same_archive and writer.carry_over(ARCHIVE)):
                archive_files.copy(home.archive, scratch / ARCHIVE)
            _add_wiki(writer, home, files, scratch)
        if (scratch / ARCHIVE).exists():
            if not archive_files.is_sound(scratch / ARCHIVE):
                raise OpenBrainError(f"{home.archive} is damaged.", "Run `openbrain restore`.")
            writer.add(ARCHIVE, scratch / ARCHIVE)
        write_atomically(writer.folder / MANIFEST, msgspec.json.encode(new))
        serial = _serial(previous) + 1 if previous else 1
        made = writer.folder.rename(home.backups / f"{today}.{serial}")
    _rotate(home)
    return made


def _add_wiki(writer: BlockWriter, home: Home, files: dict[str, Path], scratch: Path) -> None:
    """Add the files, and the history as a bundle, which cannot be made of a damaged one."""
    for path, file in files.items():
        writer.add(path, file)
    git = WikiGit(home.wiki)
    if git.store.exists() and git.head():
        git.run("bundle", "create", "--quiet", str(scratch / HISTORY), "HEAD")
        writer.add(HISTORY, scratch / HISTORY)


def _files(home: Home) -> dict[str, Path]:
    """List what to back up, but for hidden files, in which an editor's plugins keep keys."""
    found = [home.settings, home.brief, *home.path.glob(f"{AUDIT}/*")]
    for parent, folders, names in os.walk(home.wiki):
        folders[:] = [name for name in folders if name[0] != "." or name == ".openbrain"]
        files = (Path(parent, name) for name in names if name[0] != "." and name.isprintable())
        found += (file for file in files if not file.is_symlink())
    return {f.relative_to(home.path).as_posix(): f for f in sorted(found) if f.is_file()}


def _glance(file: Path, home: Home) -> str:
    """Return a text that changes with the file. A new date on `today.md` is worth no backup."""
    if file == home.wiki / TODAY:
        return _GENERATED.sub("", file.read_text(encoding="utf-8", errors="replace"))
    stat = file.stat()
    return f"{file} {stat.st_size} {stat.st_mtime_ns}"


def _rotate(home: Home) -> None:
    backups = listed(home)
    weeks: dict[tuple[int, ...], Path] = {}
    for backup in backups[KEPT_LATEST:]:
        weeks.setdefault(day_of(backup).isocalendar()[:2], backup)
    for backup in set(backups[KEPT_LATEST:]) - set(list(weeks.values())[:KEPT_WEEKS]):
        shutil.rmtree(backup)


def _serial(backup: Path) -> int:
    return int(backup.suffix[1:])
