"""Transcripts of meetings, as Zoom, Meet, Teams, Granola and Notion save them."""

import msgspec

from openbrain.sources import Genre, Item
from openbrain.sources.folders import File
from openbrain.sources.markdown import MarkdownNote, Speech

from .notes import Notes


class Meetings(Notes):
    """Reads files as notes do, but takes no word for the owner's unless they are its speaker."""

    summary = "Transcripts of meetings: .vtt, .srt, and what Zoom, Meet, Teams and Granola save"
    _noun = "transcript"

    def _speech(self, file: File) -> Speech:
        return "expected"

    def _was_there(self, note: MarkdownNote) -> bool:
        return True

    def _item(self, file: File, note: MarkdownNote, *, template: bool, foreign: bool) -> Item:
        """What stands around the speech. It may be anybody's, so only its to-dos count."""
        item = super()._item(file, note, template=template, foreign=foreign)
        return msgspec.structs.replace(item, genre=Genre.RECORD)
