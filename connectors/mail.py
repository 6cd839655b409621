"""Mail in local files: `.eml`, mbox, Maildir and Google Takeout."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

import msgspec

from openbrain.sources import Context, Item, Options, Origin, Page, Skip
from openbrain.sources.folders import Bookmark, File, Folder, is_visible
from openbrain.sources.mail import (
    RawMessage,
    gmail_labels,
    is_inbox,
    is_sent_folder,
    is_sent_label,
    is_unwanted,
    is_withdrawn,
    messages,
    parse_message,
    was_delivered,
)

_MARKS_SENT = "marks-sent"
_MAILDIR = ("cur", "new")
_DRAFT_OR_TRASHED = re.compile(r"[:!;]2,[A-Z]*[DT][A-Za-z]*$")
_FOLDER_SUFFIX = re.compile(r"\.(?:mbox|sbd)$", re.I)
_APPLE_INSIDE = re.compile(r"(?<=\.mbox/)(?:[0-9A-F-]{36}/)?(?:Data/(?:\d+/)*)?Messages/")
_NESTED = re.compile(r"\.|inbox\.|\[[\w ]+\]\.", re.I)
"""How a name starts that holds several folders, with dots between them."""
_OUTLOOK = (".pst", ".ost", ".olm", ".msg")
_PACKED = (".zip", ".tgz", ".gz")


class MailOptions(Options, frozen=True):
    path: str


class Mail:
    summary = "Mail on this machine: .eml files, mbox, Maildir or Google Takeout"
    options = MailOptions
    window_days = None

    def __init__(self, options: MailOptions, context: Context) -> None:
        self._path = options.path
        self._context = context

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        return _LocalMailbox(self._path, self._context, cursor).pages()

    def test(self) -> str:
        folder = _LocalMailbox(self._path, self._context, {}).folder
        for file in folder.files():
            with suppress(OSError):  # a run reports the file
                if any(messages(file)):
                    return f"Found mail in {folder.root}."
        return f"There is no mail in {folder.root} yet."


class _LocalMailbox:
    """One fetch. It learns on the way whether this mailbox marks the mail that its owner sent."""

    def __init__(self, path: str, context: Context, cursor: Mapping[str, str]) -> None:
        self.folder = Folder(path, context, enter=self._enter)
        self._owner = context.owner
        self._cursor = cursor
        root = self.folder.root
        self._all_sent = is_sent_folder((root.parent if root.is_file() else root).name)
        self._marks_sent = self._all_sent or _MARKS_SENT in cursor

    def pages(self) -> Iterator[Page]:
        for page in self.folder.fetch(self._cursor, self._read):
            learnt = {_MARKS_SENT: "yes"} if self._marks_sent else {}
            yield replace(page, cursor={**page.cursor, **learnt}, notice=_undated(page))

    def _enter(self, folder: Path) -> bool:
        """Maildir++ hides its folders, as in `.Sent`, and `tmp` holds half-delivered mail."""
        if folder.name == "tmp" and (folder.parent / "cur").is_dir():
            return False
        wanted = is_visible(folder) or any((folder / part).is_dir() for part in _MAILDIR)
        self._marks_sent |= wanted and is_sent_folder(_readable(folder.name))
        return wanted

    def _read(self, file: File) -> Iterator[Item | Skip | Bookmark]:
        if file.name.lower().endswith(_OUTLOOK):
            yield Skip(file.where, "Outlook's own format is not read. Export it as mbox or .eml.")
        elif file.name.lower().endswith(_PACKED) and "/" not in file.name:  # deeper: an attachment
            yield Skip(file.where, "It is a compressed archive. If it holds mail, unpack it.")
        elif not _DRAFT_OR_TRASHED.search(file.name):
            for stored in messages(file):
                labels, folders = gmail_labels(stored.raw), _folders(file, stored)
                sent = self._is_marked_sent(labels, folders)
                self._marks_sent |= sent
                chosen_by_name = file.path == self.folder.root
                places = labels if chosen_by_name else labels + folders
                if not (any(map(is_unwanted, places)) or is_withdrawn(stored.raw, sent=sent)):
                    yield self._item(file, stored, sent, labels, folders)
                if stored.bookmark:
                    yield Bookmark(stored.bookmark)

    def _item(
        self, file: File, stored: RawMessage, sent: bool, labels: list[str], folders: list[str]
    ) -> Item | Skip:
        saved = datetime.fromtimestamp(file.mtime_ns // 10**9, self._owner.zone)
        item = parse_message(
            stored.raw,
            owner=self._owner,
            sent=sent or None,
            where=file.where + ("" if stored.offset is None else f", at byte {stored.offset}"),
            received=stored.stored,
            saved=saved,
            labels=dict.fromkeys(labels + folders),
            path=file.where,
        )
        if not isinstance(item, Item) or item.origin is not Origin.OWNER or sent:
            return item
        if labels or not _was_filed_after_sending(stored, folders):
            self._marks_sent = self._marks_sent or self._unread_mail_marks_sent
            if self._marks_sent:
                return msgspec.structs.replace(item, origin=Origin.FORGED)
        return item

    @cached_property
    def _unread_mail_marks_sent(self) -> bool:
        """Look ahead, so that the order of the files does not decide whom to believe."""
        for file in self.folder.changed(self._cursor):
            with suppress(OSError):  # reported when its turn comes
                for stored in messages(file):
                    if self._is_marked_sent(gmail_labels(stored.raw), _folders(file, stored)):
                        return True
        return False

    def _is_marked_sent(self, labels: list[str], folders: list[str]) -> bool:
        labelled = any(map(is_sent_label, labels))
        return self._all_sent or labelled or any(map(is_sent_folder, folders))


def _undated(page: Page) -> str:
    """A notice about the mail on the page that has only its file's time, often that of a copy."""
    paths = [item.path for item in page.items if isinstance(item, Item) and item.undated]
    if not paths:
        return ""
    where = paths[0] + (f" and {len(paths) - 1} more" if paths[1:] else "")
    return (
        f"In {where}, the Date header is missing, is no date, or can be read two ways, as "
        "03/04/2026 can. The mail was read, but a deadline such as Friday got no day."
    )


def _was_filed_after_sending(stored: RawMessage, folders: list[str]) -> bool:
    """Whether it is a sender's own copy that lies in a folder such as Projects or All Mail."""
    return bool(folders) and not is_inbox(folders[-1]) and not was_delivered(stored.raw)


def _folders(file: File, stored: RawMessage) -> list[str]:
    """The mail folders that a message lies in. An mbox file is a folder itself."""
    names = _APPLE_INSIDE.sub("", file.name).split("/")[: -1 if stored.offset is None else None]
    names = [_FOLDER_SUFFIX.sub("", name) for name in names]
    parts = (
        part for name in names for part in (name.split(".") if _NESTED.match(name) else [name])
    )
    return [_readable(part) for part in parts if part not in ("", "mbox", *_MAILDIR)]


def _readable(name: str) -> str:
    """A folder's name, which Maildir keeps as IMAP spells it: `Entw&APw-rfe`."""
    if "&" in name and re.fullmatch(r"(?:[ -%'-~]|&[A-Za-z0-9+,]{3,}-|&-)+", name):
        from imapclient import imap_utf7

        with suppress(UnicodeError):
            return str(imap_utf7.decode(name.encode()))
    return name
