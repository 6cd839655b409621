"""Meetings for connectors: who said what in a transcript, and each turn as an item."""

from openbrain.sources.meetings.dialogue import split_transcript
from openbrain.sources.meetings.items import MeetingFacts, meeting_facts, turn_items
from openbrain.sources.meetings.names import is_owners_label
from openbrain.sources.meetings.subtitles import SUBTITLES, subtitle_turns
from openbrain.sources.meetings.turns import SpokenTurn

__all__ = [
    "SUBTITLES",
    "MeetingFacts",
    "SpokenTurn",
    "is_owners_label",
    "meeting_facts",
    "split_transcript",
    "subtitle_turns",
    "turn_items",
]
