"""Reading what is new in a local file or folder, for every connector that takes a `path`."""

import errno
import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from openbrain.config.timeout import within
from openbrain.errors import SourceError
from openbrain.sources.connector import Context, Page, Skip
from openbrain.sources.item import Item

__all__ = ["Bookmark", "File", "Folder", "is_visible"]

OPENING_SECONDS = 20.0
ALLOW_ACCESS = (
    "On a Mac, allow the dialog that asks for this folder, or add your terminal and "
    f"{Path(sys.executable).resolve()} under System Settings > Privacy & Security > Full Disk "
    "Access. Then run `openbrain doctor`. A network drive must be connected."
)

_PAGE_ITEMS = 200
_PAGE_CHARACTERS = 8_000_000
_FILE = "file:"
_HELD = "held"
_LISTED = "listed"


class File(NamedTuple):
    location: str
    """The absolute path, as the system spells it."""
    name: str
    """The path inside the source, with `/` between folders."""
    size: int
    mtime_ns: int
    bookmark: str = ""
    """The last `Bookmark` that its reader gave, on this or an earlier version of the file."""
    known: bool = False
    """Whether an earlier version of it held anything."""

    @property
    def path(self) -> Path:
        return Path(self.location)

    @property
    def where(self) -> str:
        """The absolute path as text that can be stored and shown."""
        return _storable(self.location)


@dataclass(frozen=True)
class Bookmark:
    """Given by the reader of a long file after an item: where it would resume from here."""

    value: str


Reader = Callable[[File], Iterable[Item | Skip | Bookmark]]


def is_visible(folder: Path) -> bool:
    return not folder.name.startswith(".")


class Folder:
    """A source's `path`: one file, or a folder read recursively.

    `suffixes` are the lower-case name endings to read, and none means every file. `enter` decides
    which folders are walked. Hidden files and the brain's own folder are always passed over.
    """

    def __init__(
        self,
        path: str,
        context: Context,
        *,
        suffixes: tuple[str, ...] = (),
        enter: Callable[[Path], bool] = is_visible,
    ) -> None:
        self.root = Path(path).expanduser().absolute()
        # The wiki may be a link to a folder elsewhere, such as in a vault of notes.
        self._own = [Path(os.path.realpath(context.home / part)) for part in ("", "wiki")]
        self._suffixes = suffixes or ("",)
        self._enter = enter
        self._remedy = (
            "Bring it back, or point the source elsewhere with "
            f"`openbrain source edit {context.name} --set path=...`."
        )

    def files(self) -> list[File]:
        """Every file, newest first. Raises `SourceError` if the path cannot be read."""
        return self._list()[0]

    def changed(self, cursor: Mapping[str, str]) -> Iterator[File]:
        """The files that `fetch` would read."""
        for file in self.files():
            stamp, _, bookmark = _entry(cursor, _key(file))
            if stamp != _stamp(file):
                yield file._replace(bookmark=bookmark)

    def fetch(
        self, cursor: Mapping[str, str], read: Reader, *, deletions: bool = False
    ) -> Iterator[Page]:
        """Pages of what `read` gives for each file whose size or time has changed.

        A file for which it gives nothing is not one of the source's. One that cannot be opened
        is skipped, and tried again by the next fetch. With `deletions`, the items of a file that is
        gone are marked as deleted, once every folder can be read.
        """
        files, unreadable = self._list()
        page = _PageBuilder(items=[*unreadable])
        gone = {key for key in cursor if key.startswith(_FILE)}
        holds_items = False
        for file in files:
            gone.discard(key := _key(file))
            stamp, held, bookmark = _entry(cursor, key)
            if stamp != _stamp(file):
                yield from page.read(file._replace(bookmark=bookmark, known=bool(held)), read)
                held = page.held
            holds_items = holds_items or bool(held)
        if _HELD in cursor and not holds_items:
            raise SourceError(f"{self.root} used to hold items and now has none.", self._remedy)
        page.cursor.update(dict.fromkeys(gone))
        listing = None
        if deletions and (gone or _LISTED not in cursor):
            page.cursor[_LISTED] = None if unreadable else "yes"
            inside = _storable(str(self.root)) + os.sep
            listing = None if unreadable else (inside, {file.where for file in files})
        if page.items or page.cursor:
            yield replace(page.take(), listing=listing)

    def _list(self) -> tuple[list[File], list[Skip]]:
        if self._is_home(str(self.root)):
            raise SourceError(f"{self.root} is inside the brain's own folder.", self._remedy)
        status = self._open_root()
        if stat.S_ISREG(status.st_mode):
            name = _storable(self.root.name)
            return [File(str(self.root), name, status.st_size, status.st_mtime_ns)], []
        files: list[File] = []
        unreadable: list[Skip] = []
        seen = {os.path.realpath(self.root)}
        folders = [(str(self.root), "")]
        while folders:
            location, prefix = folders.pop()
            try:
                folders += self._scan(location, prefix, files, seen)
            except OSError as error:
                unreadable.append(_unreadable(_storable(location), error))
        files.sort(key=lambda file: (-file.mtime_ns, file.name))
        return files, unreadable

    def _open_root(self) -> os.stat_result:
        """Prove in bounded time that the path opens, since a Mac may first ask its owner."""

        def touch() -> os.stat_result:
            status = self.root.stat()
            (
                self.root.open("rb") if stat.S_ISREG(status.st_mode) else os.scandir(self.root)
            ).close()
            return status

        try:
            return within(OPENING_SECONDS, touch)
        except TimeoutError:
            cause = f"{self.root} did not open within {OPENING_SECONDS:g} seconds."
            raise SourceError(cause, ALLOW_ACCESS) from None
        except OSError as error:
            # A Mac's privacy rules refuse with EPERM, and a file's own mode with EACCES.
            remedy = ALLOW_ACCESS if error.errno == errno.EPERM else self._remedy
            raise SourceError(f"{self.root} cannot be read: {error.strerror}.", remedy) from error

    def _scan(
        self, location: str, prefix: str, files: list[File], seen: set[str]
    ) -> list[tuple[str, str]]:
        """Add one folder's files to `files`, and return the folders in it that are still new."""
        folders = []
        for entry in sorted(os.scandir(location), key=lambda entry: entry.name):
            try:
                status = entry.stat()
            except OSError:
                continue  # a broken link, or a file that has moved since it was listed
            is_folder = stat.S_ISDIR(status.st_mode)
            if (is_folder or entry.is_symlink()) and self._is_home(entry.path):
                continue
            name = prefix + _storable(entry.name)
            if is_folder:
                if self._enter(Path(entry)) and (real := os.path.realpath(entry)) not in seen:
                    seen.add(real)
                    folders.append((entry.path, name + "/"))
            elif stat.S_ISREG(status.st_mode) and self._wants(entry.name):
                files.append(File(entry.path, name, status.st_size, status.st_mtime_ns))
        return folders

    def _wants(self, name: str) -> bool:
        return not name.startswith((".", "~$")) and name.lower().endswith(self._suffixes)

    def _is_home(self, location: str) -> bool:
        return any(map(Path(os.path.realpath(location)).is_relative_to, self._own))


@dataclass
class _PageBuilder:
    """The page being filled. A file's cursor value is `stamp held bookmark`."""

    items: list[Item | Skip]
    cursor: dict[str, str | None] = field(default_factory=dict)
    characters: int = 0
    held: str = ""
    """Not empty if the file that was read last holds anything."""

    def read(self, file: File, reader: Reader) -> Iterator[Page]:
        key, bookmark = _key(file), file.bookmark
        self.held = "+" if bookmark and file.size else ""
        try:
            for found in reader(file):
                if isinstance(found, Bookmark):
                    bookmark = found.value
                    self.cursor[key] = f" + {bookmark}"
                    continue
                if len(self.items) >= _PAGE_ITEMS or self.characters >= _PAGE_CHARACTERS:
                    yield self.take()
                self._add(found)
        except OSError as error:
            self._add(_unreadable(file.where, error))
        else:
            self.cursor[key] = f"{_stamp(file)} {self.held} {bookmark}"

    def take(self) -> Page:
        page = Page(self.items, self.cursor)
        self.items, self.cursor, self.characters = [], {}, 0
        return page

    def _add(self, found: Item | Skip) -> None:
        self.items.append(found)
        self.held = "+"
        if isinstance(found, Item):
            self.characters += len(found.text) + len(found.quoted)
            self.cursor[_HELD] = "yes"


def _key(file: File) -> str:
    """A file's key in the cursor: a hash, since its name may tell of a forgotten mail."""
    return _FILE + hashlib.blake2s(file.name.encode(), digest_size=8).hexdigest()


def _entry(cursor: Mapping[str, str], key: str) -> list[str]:
    return cursor.get(key, "  ").split(" ", 2)


def _stamp(file: File) -> str:
    return f"{file.size}:{file.mtime_ns}"


def _unreadable(where: str, error: OSError) -> Skip:
    return Skip(where, f"It cannot be opened: {error.strerror}.")


def _storable(name: str) -> str:
    """A file name as text, with escapes for any bytes that are not."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")
