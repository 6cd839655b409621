"""The owner's own notes: Markdown, text, PDF and Word files, such as an Obsidian vault."""

from collections.abc import Iterator, Mapping
from datetime import datetime, time

from openbrain.sources import (
    Context,
    Genre,
    Item,
    Options,
    Origin,
    Page,
    Person,
    Skip,
    as_person,
    digest,
    printable,
)
from openbrain.sources.documents import MAX_BYTES, SUFFIXES, DocumentError, document_text
from openbrain.sources.folders import File, Folder
from openbrain.sources.markdown import MarkdownNote, day_in, read_note

MAX_TEXT_BYTES = 5_000_000
_SUFFIXES = (".md", ".markdown", ".txt", *SUFFIXES)
_TEMPLATE_FOLDERS = frozenset({"template", "templates", "templater"})
_CLIPPING_FOLDERS = frozenset({"clippings", "web clippings", "readwise"})


class NotesOptions(Options, frozen=True):
    path: str


class Notes:
    summary = "Your notes: Markdown, text, PDF and Word, such as an Obsidian vault"
    options = NotesOptions
    window_days = None

    def __init__(self, options: NotesOptions, context: Context) -> None:
        self._folder = Folder(options.path, context, suffixes=_SUFFIXES)
        self._owner = context.owner
        self._now = context.now

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        return self._folder.fetch(cursor, self._read, deletions=True)

    def test(self) -> str:
        count = len(self._folder.files())
        return f"Found {count:,} note{'s' * (count != 1)} in {self._folder.root}."

    def _read(self, file: File) -> Iterator[Item | Skip]:
        try:
            note = _load(file, self._owner.name)
        except DocumentError as error:
            yield Skip(file.where, str(error))
            return
        if note.text or note.quoted or file.known:
            yield self._item(file, note)

    def _item(self, file: File, note: MarkdownNote) -> Item:
        *folders, name = file.name.split("/")
        kinds = {folder.lower().strip("0123456789_-. ") for folder in folders}
        template = not kinds.isdisjoint(_TEMPLATE_FOLDERS)
        foreign = note.clipped or not kinds.isdisjoint(_CLIPPING_FOLDERS)
        stem = name.rpartition(".")[0] or name
        title = note.title or note.heading or stem
        return Item(
            kind="note",
            key=digest(file.where, length=20),
            at=self._written(file, note),
            title=title,
            text=note.text,
            # A note is remembered by its file's name too, so that stays searchable.
            quoted=note.quoted if title == stem else f"{note.quoted}\n\n{stem}".strip(),
            author=Person() if foreign else as_person(self._owner),
            origin=Origin.OTHER if foreign else Origin.OWNER,
            genre=Genre.RECORD if template or foreign else Genre.DOCUMENT,
            url=note.url,
            path=file.where,
            labels=note.tags,
            tasks=() if template or foreign else note.tasks,
        )

    def _written(self, file: File, note: MarkdownNote) -> datetime:
        """A note's own date holds for its first version. An edit is dated when it was made."""
        zone = self._owner.zone
        modified = min(datetime.fromtimestamp(file.mtime_ns // 10**9, zone), self._now)
        day = note.day or day_in(file.name)
        if file.known or day is None or day >= modified.date():
            return modified
        return datetime.combine(day, time(12), zone)


def _load(file: File, owner_name: str) -> MarkdownNote:
    with file.path.open("rb") as stream:
        data = stream.read(min(file.size, MAX_BYTES) + 1)
    if file.name.lower().endswith(SUFFIXES):
        # Most PDF and Word files were written by somebody else, and none says by whom.
        return MarkdownNote(text=printable(document_text(file.name, data)), clipped=True)
    if len(data) > MAX_TEXT_BYTES:
        raise DocumentError(f"It is larger than {MAX_TEXT_BYTES // 1_000_000} MB.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DocumentError(f"Line {line} is not UTF-8. Save it as UTF-8.") from None
    if "\0" in text:
        raise DocumentError("It holds NUL bytes, as UTF-16 does. Save it as UTF-8.")
    return read_note(printable(text), owner_name)
