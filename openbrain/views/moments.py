"""Questions that were about a moment, such as "Can we meet at four?", and lapse with it."""

import re
from datetime import date, datetime, time

from openbrain.views.workdays import working_days
from openbrain.wiki.entries import Entry, Evidence, Kind

_ARRANGES = re.compile(
    r"(?i)\b(?:(?:can|could|shall|should) we|(?:do|would) you (?:want|like) to|how about|are you"
    r"|will you be|works? for you|suits? you|is (?:it|that) ok\w*|available|free)\b"
)
_A_MEETING = re.compile(
    r"(?i)\b(?:meet|get together|talk|chat|call|catch up|go|going|come|coming|join\w*|attend\w*"
    r"|lunch|dinner|coffee|drinks?|around|in the office|available|free|postpone|how about"
    r"|works? for you|suits? you)\b"
)
_CLOCK = re.compile(r"(?i)\b\d\d?(?::\d\d\b| ?[ap]\.?m\b| o'clock)|\bnoon\b")


def has_lapsed(entry: Entry, today: date) -> bool:
    """True for a question that arranged something for a time that is over."""
    if entry.kind is not Kind.REPLY or entry.snoozed or not entry.evidence:
        return False
    return all(_is_over(asked, today) for asked in entry.evidence)


def _is_over(asked: Evidence, today: date) -> bool:
    if not (_ARRANGES.search(asked.quote) and _A_MEETING.search(asked.quote)):
        return False
    from openbrain.text.deadlines import find, resolve

    if day := resolve(asked.quote, datetime.combine(asked.day, time(9))):
        return day < today
    # A time of day alone is that day's or the next one's.
    timed = bool(_CLOCK.search(asked.quote)) and not find(asked.quote)
    return timed and working_days(asked.day, today) > 1
