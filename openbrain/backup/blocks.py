"""The format of a backup: a folder with a manifest and compressed parts, complete in itself.

Files are cut into blocks that are named by their content. A block that the previous backup has is
hard-linked from there, so a night compresses and stores only what changed.
"""

import hashlib
import os
import re
import shutil
import zlib
from pathlib import Path, PureWindowsPath

import msgspec

from openbrain.archive import files as archive_files
from openbrain.errors import OpenBrainError

FORMAT_VERSION = 1
MANIFEST, ARCHIVE, HISTORY = "manifest.json", "archive.db", "history.bundle"
AUDIT = "audit"
BLOCK_BYTES = 128 * 1024


class Manifest(msgspec.Struct):
    version: int = FORMAT_VERSION
    archive_state: str = ""
    files_state: str = ""
    """These two change whenever there is something new to back up."""
    files: dict[str, list[str]] = {}
    """The parts of each file, by its path from the home."""
    parts: dict[str, int] = {}
    """The CRC-32 of each compressed part, by the SHA-256 of its content."""


class _ManifestHead(msgspec.Struct):
    """All that the manifests of all versions have in common."""

    version: int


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


class BlockWriter:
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


def _manifest(backup: Path) -> Manifest:
    try:
        written = (backup / MANIFEST).read_bytes()
        if msgspec.json.decode(written, type=_ManifestHead).version <= FORMAT_VERSION:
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
