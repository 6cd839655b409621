"""The owner's own notes: Markdown, text, PDF and Word files, such as an Obsidian vault."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from pathlib import Path

import msgspec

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
from openbrain.sources.charsets import decode
from openbrain.sources.documents import MAX_BYTES, SUFFIXES, DocumentError, document_text
from openbrain.sources.folders import File, Folder, is_visible
from openbrain.sources.markdown import MarkdownNote, Speech, day_in, read_note
from openbrain.sources.meetings import (
    SUBTITLES,
    MeetingFacts,
    is_owners_label,
    meeting_facts,
    subtitle_turns,
    turn_items,
)

MAX_TEXT_BYTES = 5_000_000
_SUFFIXES = (".md", ".markdown", ".txt", *SUBTITLES, *SUFFIXES)
_TEMPLATE_FOLDERS = frozenset({"template", "templates", "templater"})
_CLIPPING_FOLDERS = frozenset({"clippings", "web clippings", "readwise", "podcasts"})
_TRANSCRIPT = re.compile(r"trans[ck]ri|closed_caption|meeting_saved_", re.I)


class NotesOptions(Options, frozen=True):
    path: str


class Notes:
    summary = "Your notes: Markdown, text, PDF and Word, such as an Obsidian vault"
    options = NotesOptions
    window_days = None
    _noun = "note"

    def __init__(self, options: NotesOptions, context: Context) -> None:
        self._folder = Folder(options.path, context, suffixes=_SUFFIXES, enter=_holds_notes)
        self._owner = context.owner
        self._now = context.now

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        return self._folder.fetch(cursor, self._read, deletions=True)

    def test(self) -> str:
        count = len(self._folder.files())
        return f"Found {count:,} {self._noun}{'s' * (count != 1)} in {self._folder.root}."

    def _read(self, file: File) -> Iterator[Item | Skip]:
        folders = {name.lower().strip("0123456789_-. ") for name in file.name.split("/")[:-1]}
        template = not folders.isdisjoint(_TEMPLATE_FOLDERS)
        clipping = not folders.isdisjoint(_CLIPPING_FOLDERS)
        try:
            note = _load(
                file, self._owner.name, "none" if template or clipping else self._speech(file)
            )
        except DocumentError as error:
            yield Skip(file.where, str(error))
            return
        if note.turns and not self._was_there(note) and _is_only_speech(note):
            # No turn binds anybody, and search finds more in the whole than in its parts.
            said = (f"{turn.speaker}: {turn.text}".removeprefix(": ") for turn in note.turns)
            whole = dataclasses.replace(note, text="\n".join([note.text, *said]).strip())
            yield self._item(file, whole, template=template, foreign=True)
            return
        if note.text or note.quoted or (file.known and not note.turns):
            yield self._item(file, note, template=template, foreign=clipping or note.clipped)
        if note.turns:
            meeting, binding = self._meeting(file, note), self._was_there(note)
            for turn in turn_items(note.turns, meeting, self._owner, binding=binding):
                yield msgspec.structs.replace(turn, labels=note.tags)

    def _meeting(self, file: File, note: MarkdownNote) -> MeetingFacts:
        head = [f"Date: {note.written}", *[ln for ln in note.text.split("\n", 24)[:24] if ln][:8]]
        return meeting_facts(file, head, note.title or note.heading, self._owner, self._now)

    def _was_there(self, note: MarkdownNote) -> bool:
        """Whether the owner speaks or is named. Notes also keep the transcripts of podcasts."""
        first = re.escape(self._owner.name.split()[0])
        said = "\n".join([*note.present, note.text, *(turn.text for turn in note.turns)])
        speaks = any(is_owners_label(name, self._owner.name) for name in note.present)
        return speaks or bool(re.search(rf"(?<!\w){first}(?!\w)", said, re.I))

    def _speech(self, file: File) -> Speech:
        return "expected" if _TRANSCRIPT.search(file.name) else "possible"

    def _item(self, file: File, note: MarkdownNote, *, template: bool, foreign: bool) -> Item:
        name = file.name.rpartition("/")[2]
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
            genre=Genre.RECORD if template or foreign or note.summarised else Genre.DOCUMENT,
            url=note.url,
            path=file.where,
            labels=note.tags,
            tasks=() if template or foreign else note.tasks,
        )

    def _written(self, file: File, note: MarkdownNote) -> datetime:
        """When a version was written: the note's own date for the first, else when it was saved."""
        zone = self._owner.zone
        modified = min(datetime.fromtimestamp(file.mtime_ns // 10**9, zone), self._now)
        day = note.day or day_in(file.name)
        if note.summarised and not file.known:
            return self._meeting(file, note).start
        # A running list was created long before its open boxes were written.
        running = not (note.dated or day_in(file.name)) and any(not t.done for t in note.tasks)
        if file.known or running or day is None or day >= modified.date():
            return modified
        return datetime.combine(day, time(12), zone)


def _holds_notes(folder: Path) -> bool:
    """Logseq keeps old copies of its pages, whose to-dos are still open."""
    is_backup = folder.parent.name == "logseq" and folder.name in ("bak", "version-files")
    return is_visible(folder) and not is_backup


def _is_only_speech(note: MarkdownNote) -> bool:
    """Whether nothing but a title or a date stands beside the transcript."""
    return not note.tasks and "\n" not in note.text


def _load(file: File, owner_name: str, speech: Speech) -> MarkdownNote:
    with file.path.open("rb") as stream:
        data = stream.read(min(file.size, MAX_BYTES) + 1)
    name = file.name.lower()
    if name.endswith(SUFFIXES):
        text = printable(document_text(name, data))
        if speech == "expected" or (speech != "none" and name.endswith(".docx")):
            note = read_note(text, owner_name, speech=speech)
            if note.turns or note.summarised:
                return dataclasses.replace(note, summarised=True, clipped=False)
        # Most PDF and Word files were written by somebody else, and none says by whom.
        return MarkdownNote(text=text.strip(), clipped=True)
    if len(data) > MAX_TEXT_BYTES:
        raise DocumentError(f"It is larger than {MAX_TEXT_BYTES // 1_000_000} MB.")
    if "\0" in (text := decode(data)):
        raise DocumentError("It holds NUL bytes, as UTF-16 does. Save it as UTF-8.")
    text = printable(text)
    if text.strip() and (name.endswith(SUBTITLES) or text.startswith("WEBVTT")):
        turns = subtitle_turns(text)
        if speech == "none":
            return MarkdownNote(text="\n".join(turn.text for turn in turns), clipped=True)
        speakers = dict.fromkeys(turn.speaker for turn in turns if turn.speaker)
        return MarkdownNote(text="", turns=tuple(turns), present=tuple(speakers))
    note = read_note(text, owner_name, speech=speech)
    return read_note(text, owner_name) if note.clipped and note.turns else note
