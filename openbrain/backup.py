"""Backups: each a folder with a manifest and compressed parts, complete in itself.

Files are cut into blocks that are named by their content. A block that the previous backup has is
hard-linked from there, so a night compresses and stores only what changed.
"""

import hashlib
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import msgspec
from filelock import FileLock, Timeout

from openbrain.archive import files as archive_files
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.settings import load_settings
from openbrain.errors import OpenBrainError
from openbrain.text.digest import digest
from openbrain.wiki.git import Git

FORMAT_VERSION = 1
MANIFEST, ARCHIVE, HISTORY = "manifest.json", "archive.db", "history.bundle"
AUDIT = "audit"
BLOCK_BYTES = 128 * 1024
KEPT_LATEST, KEPT_WEEKS = 7, 4

_NAME = re.compile(r"(\d{4}-\d\d-\d\d)\.(\d+)")


class Manifest(msgspec.Struct):
    version: int = FORMAT_VERSION
    archive_state: str = ""
    files_state: str = ""
    """These two change whenever there is something new to back up."""
    files: dict[str, list[str]] = {}
    """The parts of each file, by its path from the home."""
    parts: dict[str, int] = {}
    """The CRC-32 of each compressed part, by the SHA-256 of its content."""


class _Versioned(msgspec.Struct):
    """All that the manifests of all versions have in common."""

    version: int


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
    """Newest first, by their serial numbers, which a wrong clock cannot upset."""
    found = (folder for folder in home.backups.glob("*") if _NAME.fullmatch(folder.name))
    return sorted(found, key=_serial, reverse=True)


def day_of(backup: Path) -> date:
    return date.fromisoformat(backup.stem)


def unpack(backup: Path, target: Path) -> None:
    """Write the backup's files under `target`, checking every byte."""
    manifest = _manifest(backup)
    for path, parts in manifest.files.items():
        if PureWindowsPath(path).anchor or {"..", ".git"} & set(re.split(r"[/\\]", path.lower())):
            raise _damaged(backup, f"it names the path {path!r}")
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        with (target / path).open("wb") as file:
            file.writelines(_block(backup, part) for part in parts)
    if not (target / ARCHIVE).is_file() or not archive_files.is_sound(target / ARCHIVE):
        raise _damaged(backup, "its archive cannot be read")


@contextmanager
def locked(home: Home, name: str, seconds: float = 600) -> Iterator[None]:
    """Hold one of the home's locks. They are taken in the order run, backup, wiki."""
    try:
        held = FileLock(home.locks / name).acquire(seconds)
    except Timeout:
        raise OpenBrainError(
            f"Another OpenBrain process holds the {name} lock.", "Try again when it has finished."
        ) from None
    with held:
        yield


class _Writer:
    """A backup in the making."""

    def __init__(self, folder: Path, previous: Path | None) -> None:
        self.folder, self.manifest = folder, Manifest()
        self._previous = previous or folder
        try:
            self.before = _manifest(self._previous)
        except OpenBrainError:
            self.before = Manifest()  # there is nothing to share, so every block is stored afresh
        folder.mkdir()

    def add(self, path: str, file: Path) -> None:
        with file.open("rb") as opened:
            blocks = iter(lambda: opened.read(BLOCK_BYTES), b"")
            self.manifest.files[path] = [self._store(block) for block in blocks]

    def carry_over(self, path: str) -> bool:
        """Take a file from the previous backup, if it is intact there."""
        self.manifest.files[path] = parts = self.before.files.get(path, [])
        return bool(parts) and all(map(self._share, parts))

    def _store(self, block: bytes) -> str:
        part = hashlib.sha256(block).hexdigest()
        if not self._share(part):
            packed = zlib.compress(block, 3)
            (self.folder / part).write_bytes(packed)
            _block(self.folder, part)
            self.manifest.parts[part] = zlib.crc32(packed)
        return part

    def _share(self, part: str) -> bool:
        if part in self.manifest.parts:
            return True
        old = self._previous / part
        if not old.is_file() or zlib.crc32(old.read_bytes()) != self.before.parts.get(part):
            return False
        try:
            os.link(old, self.folder / part)
        except OSError:  # some file systems have no hard links
            shutil.copyfile(old, self.folder / part)
        self.manifest.parts[part] = self.before.parts[part]
        return True


def _make(home: Home, today: date, *, always: bool) -> Path:
    home.backups.mkdir(mode=0o700, exist_ok=True)
    for left in home.backups.glob("partial-*"):
        shutil.rmtree(left)
    previous = next(iter(listed(home)), None)
    with TemporaryDirectory(prefix="partial-", dir=home.backups) as name:
        scratch = Path(name)
        writer = _Writer(scratch / "backup", previous)
        new, old = writer.manifest, writer.before
        with locked(home, "wiki"):
            files = _files(home)
            new.archive_state = archive_files.fingerprint(home.archive)
            new.files_state = digest(*(_glance(file) for file in files.values()))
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


def _add_wiki(writer: _Writer, home: Home, files: dict[str, Path], scratch: Path) -> None:
    """A bundle has the history without git's settings, and cannot be made of a damaged one."""
    for path, file in files.items():
        writer.add(path, file)
    git = Git(home.wiki)
    if git.store.exists() and git.head():
        git.run("bundle", "create", "--quiet", str(scratch / HISTORY), "HEAD")
        writer.add(HISTORY, scratch / HISTORY)


def _files(home: Home) -> dict[str, Path]:
    """Hidden files in the wiki are left out, since an editor's plugins keep keys in them."""
    found = [home.settings, home.brief, *home.path.glob(f"{AUDIT}/*")]
    for parent, folders, names in os.walk(home.wiki):
        folders[:] = [name for name in folders if name[0] != "." or name == ".openbrain"]
        files = (Path(parent, name) for name in names if name[0] != "." and name.isprintable())
        found += (file for file in files if not file.is_symlink())
    return {f.relative_to(home.path).as_posix(): f for f in sorted(found) if f.is_file()}


def _glance(file: Path) -> str:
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


def _manifest(backup: Path) -> Manifest:
    try:
        written = (backup / MANIFEST).read_bytes()
        if msgspec.json.decode(written, type=_Versioned).version <= FORMAT_VERSION:
            return msgspec.json.decode(written, type=Manifest)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError):
        raise _damaged(backup, f"it has no readable {MANIFEST}") from None
    raise OpenBrainError(f"{backup} was written by a newer OpenBrain.", "Upgrade OpenBrain.")


def _block(backup: Path, part: str) -> bytes:
    try:
        block = zlib.decompressobj().decompress((backup / part).read_bytes(), BLOCK_BYTES)
    except (OSError, zlib.error):
        raise _damaged(backup, "a part is missing or cannot be read") from None
    if hashlib.sha256(block).hexdigest() != part:
        raise _damaged(backup, "a part has changed")
    return block


def _damaged(backup: Path, cause: str) -> OpenBrainError:
    return OpenBrainError(
        f"{backup} is not a sound backup: {cause}.",
        "Nothing was changed. `openbrain backup --list` shows the others.",
    )
