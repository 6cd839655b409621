"""Unpacking zips within limits. Sizes are checked first; `zipfile` holds a member to its own."""

import lzma
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, tzinfo
from pathlib import Path, PureWindowsPath

from openbrain.errors import OpenBrainError
from openbrain.sources import Skip

MAX_DEPTH = 3
MAX_FILES = 1_000_000
MAX_BYTES = 200 * 10**9
MAX_RATIO = 100
"""Text packs to a tenth or so. Only a file made to fill a disk does ten times better."""
ALWAYS_ALLOWED_BYTES = 50 * 10**6

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)
_UNPACK_IT = "Nothing was imported. If you trust it, unpack it yourself and import the folder."


class Unpacker:
    """One import's allowance, which zips inside zips share."""

    def __init__(self, packed_bytes: int, zone: tzinfo, wanted: Callable[[str], bool]) -> None:
        self._limit = min(MAX_BYTES, max(ALWAYS_ALLOWED_BYTES, packed_bytes * MAX_RATIO))
        self._zone, self._wanted = zone, wanted
        self._bytes = self._files = 0
        self.skips: list[Skip] = []
        """The members that could not be unpacked."""

    def unpack(self, file: Path, folder: Path) -> None:
        try:
            with zipfile.ZipFile(file) as archive:
                self._admit(file.name, archive.infolist())
                for member in archive.infolist():
                    if not member.is_dir() and self._wanted(member.filename):
                        self._extract(archive, member, folder)
        except (*_DAMAGE, UnicodeDecodeError) as error:
            raise OpenBrainError(
                f"{file.name} is a damaged zip: {error}.", "Download it again."
            ) from None

    def _admit(self, name: str, members: list[zipfile.ZipInfo]) -> None:
        self._files += len(members)
        self._bytes += sum(member.file_size for member in members)
        if self._files > MAX_FILES:
            raise OpenBrainError(f"{name} holds more than {MAX_FILES:,} files.", _UNPACK_IT)
        if self._bytes > self._limit:
            raise OpenBrainError(
                f"{name} expands past the limit of {self._limit // 10**6:,} MB for its size.",
                _UNPACK_IT,
            )
        for member in members:
            if escapes(member.filename):
                raise OpenBrainError(
                    f"{name} has a path that escapes its folder: {member.filename[:200]!r}.",
                    "Nothing was imported.",
                )
            if member.flag_bits & 1:
                raise OpenBrainError(f"{name} is protected by a password.", _UNPACK_IT)

    def _extract(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> None:
        if member.file_size > shutil.disk_usage(folder).free:
            raise OpenBrainError(
                f"There is no room to unpack {member.filename} in {folder.parent}.",
                "Set TMPDIR to a folder on a larger disk.",
            )
        target = folder.joinpath(*map(_short, PureWindowsPath(member.filename).parts))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, target.open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        except (*_DAMAGE, OSError) as error:
            with suppress(OSError):  # it may never have been made
                target.unlink()
            self.skips.append(Skip(member.filename, f"It cannot be unpacked: {error}."))
            return
        with suppress(ValueError):  # some writers leave the date as zeros
            written = datetime(*member.date_time, tzinfo=self._zone).timestamp()
            os.utime(target, (written, written))


def escapes(name: str) -> bool:
    """Whether a relative path leaves its folder on any system."""
    path = PureWindowsPath(name)
    return bool(path.anchor) or ".." in path.parts


def _short(name: str) -> str:
    """Notion's names can outgrow a file system's 255 bytes. The end has the page's id."""
    return name.encode()[-240:].decode(errors="ignore")
