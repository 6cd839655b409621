"""Recognising what a file or folder holds, and reading it as items."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import msgspec

from openbrain.config import clock
from openbrain.config.home import Home
from openbrain.config.secrets import StoredSecret
from openbrain.config.settings import Owner
from openbrain.errors import OpenBrainError
from openbrain.run.gather import BEGINNING
from openbrain.sources import Context, Item, Skip, registry
from openbrain.sources.folders import File, Folder, is_visible
from openbrain.sources.mail.files import messages
from openbrain.transfer import chatgpt, claude, json_files, memories, notion, own_format, zips

_MAIL = (".eml", ".emlx", ".mbox", ".mbx")
_UNPACKED = (*_MAIL, *memories.MARKDOWN, ".html", ".csv", ".json", ".zip")
_MOST_JSON_FILES = 3
"""Among more than these, none is the export of a memory system."""


@dataclass(frozen=True)
class Foreign:
    """Another product's export."""

    format: str
    items: Iterable[Item | Skip]


@contextmanager
def recognised(path: Path, home: Home, owner: Owner) -> Iterator[Foreign | Path]:
    """What `path` holds. A path is the file of an OpenBrain export. Use it inside the block."""
    context = Context(
        name="import",
        owner=owner,
        now=clock.now(),
        secret=StoredSecret(home, "import"),
        home=home.path,
        deadline=math.inf,
    )
    if not path.exists():
        raise OpenBrainError(f"{path} does not exist.", "Check the path.")
    if path.resolve().is_relative_to(home.path.resolve()):
        raise OpenBrainError(f"{path} is inside the brain's own folder.", "Move it out first.")
    with TemporaryDirectory(prefix="openbrain-import-") as scratch:
        yield _unwrap(_Contents(path, path, context), Path(scratch))


def _unwrap(contents: "_Contents", scratch: Path) -> Foreign | Path:
    """Zips are opened only while nothing is recognised, so an attached zip stays closed."""
    packed_bytes = sum(file.size for file in contents.zips())
    unpacker = zips.Unpacker(packed_bytes, contents.context.owner.zone, _worth_unpacking)
    for depth in range(zips.MAX_DEPTH + 1):
        packed = contents.zips()
        if not (packed and contents.root.is_file()) and (found := contents.recognise()):
            if isinstance(found, Path):
                return found
            return replace(found, items=chain(unpacker.skips, map(contents.placed, found.items)))
        if not packed:
            damage = "".join(f" {skip.where}: {skip.reason}" for skip in unpacker.skips[:1])
            raise OpenBrainError(
                f"{contents.given} is not in a format that can be imported.{damage}",
                "Give an export of OpenBrain, Notion, ChatGPT, Claude or Mnemosyne, mbox or .eml "
                "mail, or Markdown memories. For calendars, feeds and transcripts, use "
                "`source add`.",
            )
        if depth < zips.MAX_DEPTH:
            (folder := scratch / str(depth)).mkdir()
            for file in packed:
                unpacker.unpack(file.path, folder)
            contents = _Contents(folder, contents.given, contents.context)
    raise OpenBrainError(
        f"{contents.given} has zips nested more than {zips.MAX_DEPTH} deep.",
        "If you trust it, unpack it yourself and import the folder.",
    )


def _worth_unpacking(name: str) -> bool:
    """Not images or video. Maildir's messages and many an mbox have no ending to go by."""
    path = PurePosixPath(name.lower())
    maybe_mail = not path.suffix or path.parent.name in ("cur", "new")
    return not name.startswith("__MACOSX/") and (maybe_mail or path.suffix in _UNPACKED)


class _Contents:
    """The files at `root`, which is the path that was `given` or the folder it was unpacked to."""

    def __init__(self, root: Path, given: Path, context: Context) -> None:
        self.root, self.given, self.context = root, given, context
        self._files = sorted(Folder(str(root), context, enter=_enter).files(), key=lambda f: f.name)

    def zips(self) -> list[File]:
        return self._files if self._starts_with(b"PK") else self._ending(".zip")

    def recognise(self) -> Foreign | Path | None:
        owner = self.context.owner
        if self._starts_with(b"{", b"[") and not self._ending(*memories.MARKDOWN, ".csv"):
            return self._json(self.root)
        if chats := [f for f in self._files if chatgpt.FILE_NAME.fullmatch(f.path.name)]:
            if len(chats) == 1 and (found := self._json(chats[0].path)):
                return found
            return Foreign("chatgpt", _each(chats, self._conversations))
        markdown = self._ending(*memories.MARKDOWN)
        pages = [f for f in self._files if notion.FILE_NAME.fullmatch(f.path.name)]
        if 2 * len(pages) > len(markdown):
            return Foreign("notion", _each(pages, lambda file: notion.read(file, owner)))
        if sum(map(_is_mail, self._files)) > len(markdown):
            return Foreign("mail", self._mail())
        if markdown:
            return Foreign("memories", _each(markdown, self._memory))
        exports = self._ending(".json")
        each = (self._json(file.path) for file in exports if len(exports) <= _MOST_JSON_FILES)
        return next(filter(None, each), None)

    def placed(self, found: Item | Skip) -> Item | Skip:
        """With a path that leads to what the owner gave, and not to a scratch folder."""
        if isinstance(found, Skip):
            return replace(found, where=self._place(found.where))
        return msgspec.structs.replace(found, path=self._place(found.path))

    def _place(self, path: str) -> str:
        return path.replace(str(self.root), str(self.given), 1)

    def _json(self, file: Path) -> Foreign | Path | None:
        keys, owner = json_files.outline(file), self.context.owner
        if own_format.VERSION_KEY in keys:
            return file
        if memories.MNEMOSYNE_KEY in keys:
            return Foreign("mnemosyne", memories.read_mnemosyne(file, owner, self.context.now))
        if claude.KEY in keys:
            return Foreign("claude", claude.read(file, owner))
        return Foreign("chatgpt", chatgpt.read(file, owner)) if "item.mapping" in keys else None

    def _conversations(self, file: File) -> Iterator[Item | Skip]:
        json_files.outline(file.path)
        return chatgpt.read(file.path, self.context.owner)

    def _memory(self, file: File) -> Iterator[Item]:
        return memories.read_markdown(file, self._place(file.where), self.context.owner)

    def _mail(self) -> Iterator[Item | Skip]:
        connector = registry.build("mail", {"path": str(self.root)}, self.context)
        for page in connector.fetch({}, BEGINNING):
            yield from page.items

    def _ending(self, *suffixes: str) -> list[File]:
        return [file for file in self._files if file.name.lower().endswith(suffixes)]

    def _starts_with(self, *signs: bytes) -> bool:
        if not self.root.is_file():
            return False
        with self.root.open("rb") as stream:
            return stream.read(4096).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(signs)


def _enter(folder: Path) -> bool:
    """A zip of an agent's home has the hidden folder at its top, and Maildir++ hides its own."""
    alone = not is_visible(folder) and len(list(folder.parent.iterdir())) == 1
    return is_visible(folder) or alone or (folder / "cur").is_dir()


def _is_mail(file: File) -> bool:
    if file.name.lower().endswith(_UNPACKED):
        return file.name.lower().endswith(_MAIL)
    try:
        return any(messages(file))
    except OSError:
        return False


def _each(
    files: list[File], read: Callable[[File], Iterable[Item | Skip]]
) -> Iterator[Item | Skip]:
    """One bad file stops nothing."""
    for file in files:
        try:
            yield from read(file)
        except OpenBrainError as error:
            yield Skip(file.where, str(error))
        except OSError as error:
            yield Skip(file.where, f"It cannot be opened: {error.strerror}.")
