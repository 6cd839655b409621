"""Deadline wording and the day it means. Whatever the grammar does not know is declined."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from openbrain.text.date_grammar import (
    CLOSE_OF_DAY,
    Meaning,
    close_of_day,
    end_of_span,
    grammar,
    named_weekday,
)

_NOON, _EVENING = 12, 17
_FAR, _TOO_FAR = timedelta(days=183), timedelta(days=245)

_CUE = re.compile(
    r"\b(?:(?P<firm>by|before|due(?: on| by)?|until|till?|no later than|deadline(?: is|:)?|to"
    r"|bis(?: zum)?|spätestens|avant|d'ici|pour|antes del?|para|hasta)|on|for|am)"
    rf" (?:(?:the|le|el|la|{CLOSE_OF_DAY}|noon|midday|first thing|\d[\d:]* ?[ap]m|on),? ){{0,3}}$",
    re.IGNORECASE,
)
_UNTIL = ("까지", "まで", "前")
"""These follow their date."""
_NOT_A_DEADLINE = re.compile(
    r"\b(?:not|instead of|rather than|from|since|dated|as of|than(?<!later than)|happy|guten"
    r"|effective|starting|beginning|commencing|between|ending|through|forward to"
    r"|(?<!deadline )(?<!date )(?<!end )(?<!close )of"
    r"|(?:great|good|nice|lovely)) (?:the |on |by )?$",
    re.IGNORECASE,
)
# Words beside a date that make it mean some other day.
_SHIFT_BEFORE = re.compile(
    r"\b(?:last|past|post|previous|every|each|after|following|black|easter|good|next"
    r"|letzten|jeden|(?:por|de|esta) la"
    r"|(?:days?|weeks?|months?|night|\w+day) (?:before|from|prior to|of)|week -"
    r"|first|second|third|fourth)(?: the)? $",
    re.IGNORECASE,
)
_SHIFT_AFTER = re.compile(
    r" (?:after next|week\b|ago|dernier|pasado|(?:of )?(?:last|next) (?:week|month|year)"
    r"|of (?:the|each|every) month|since|\w+ (?:week|month|year)s? from"
    r"|the (?:twent|thirt|\w+th\b)|(?:nineteen|twenty|seventeen)\b)"
    r"|(?<=day)[ -]\(?(?:\d\d?(?:[.-]\d\d?)?(?![\d:]| ?[ap]\.?m|h\b| uhr|[.-]\d)|\w{3}-\d)",
    re.IGNORECASE,
)
_WITHIN_THE_DAY = re.compile(r"\b(?:by|due|no later than|bis|spätestens|d'ici)\b", re.IGNORECASE)
_LATE_IN_THE_DAY = re.compile(rf"\b(?:{CLOSE_OF_DAY}|evening|night)\b", re.IGNORECASE)
_ANOTHER_WEEK = re.compile(r"next|coming|nächst|kommend|prochain|próxim|que viene", re.IGNORECASE)


class _Mention(NamedTuple):
    match: re.Match[str]
    meaning: Meaning

    @property
    def before(self) -> str:
        return self.match.string[max(0, self.match.start() - 48) : self.match.start()]

    @property
    def shifted(self) -> bool:
        after = _SHIFT_AFTER.match(self.match.string, self.match.end())
        return bool(after or _SHIFT_BEFORE.search(self.before))

    def day(self, at: datetime, *, start: bool) -> date:
        day = self.meaning(self.match, at.date())
        if self.meaning is named_weekday and day - at.date() == timedelta(weeks=1):
            return _today_or_next_week(self.match.string, at, day)
        is_span = self.meaning is end_of_span
        return day.replace(day=int(self.match["first"])) if start and is_span else day


def resolve(wording: str, at: datetime, *, start: bool = False) -> date | None:
    """The day that `wording` means when written at `at`, or None if that cannot be told.

    A task for "March 9-12" is due on the 12th. A trip on those days is listed by its `start`.
    """
    mentions = _mentions(" ".join(wording.split()))
    if any(mention.shifted for mention in mentions):
        return None
    try:
        days = {mention.day(at, start=start) for mention in mentions}
    except (ValueError, OverflowError):
        return None
    return days.pop() if len(days) == 1 else None


def due(wording: str, at: datetime) -> date | None:
    """As `resolve`, for a task in a message, where a date that has passed is never next year's."""
    day = resolve(wording, at)
    if day is None or any(m.match.groupdict().get("year") for m in _mentions(wording)):
        return day
    limit = _TOO_FAR if _WITHIN_THE_DAY.search(wording) else _FAR
    in_words = not re.search(r"\d", wording)
    return day if in_words or day - at.date() <= limit else None


def find(sentence: str) -> str:
    """The wording in `sentence` that most likely is its deadline, or an empty string."""
    best, wording = -1, ""
    for mention in _mentions(sentence):
        if mention.shifted or _NOT_A_DEADLINE.search(mention.before):
            continue
        cue = _CUE.search(mention.before)
        rank = 0 if not cue else 2 if cue["firm"] else 1
        if sentence.startswith(_UNTIL, mention.match.end()):
            rank = 2
        elif not cue and _is_ordinary_word(mention):
            continue
        # Of "today or Monday", the later one is the deadline.
        if rank > best or (wording and mention.before.endswith(f"{wording[-40:]} or ")):
            best, wording = max(best, rank), (cue[0] if cue else "") + mention.match[0]
    return wording


def parse_date(text: str) -> date:
    """A full date as people type it. Raises ValueError with the cause."""
    typed = " ".join(text.split())
    for pattern, meaning in grammar():
        if (match := pattern.fullmatch(typed)) and match.groupdict().get("year"):
            try:
                if meaning is end_of_span:
                    raise ValueError("it names several days")
                return meaning(match, date.min)
            except ValueError as error:
                raise ValueError(f"{typed!r} is not a clear date: {error}") from None
    raise ValueError(f"{typed!r} is not a full date such as 2026-03-09")


def _today_or_next_week(wording: str, at: datetime, next_week: date) -> date:
    """ "By Monday" on a Monday is today in the morning, and next week's in the evening."""
    late = _LATE_IN_THE_DAY.search(wording)
    if _ANOTHER_WEEK.search(wording) or at.hour >= _EVENING:
        return next_week
    if not (late or _WITHIN_THE_DAY.search(wording)):
        return next_week
    if late or at.hour < _NOON:
        return at.date()
    raise ValueError("it could be today or a week from today")


def _is_ordinary_word(mention: _Mention) -> bool:
    """Whether it needs a word such as "by" to be a date: "sat", "1/2", "the February 2 outage"."""
    words = mention.match[0].lower()
    if (
        mention.match.string.startswith(("'s", "’s"), mention.match.end())
        or "may" in mention.match[0]
    ):
        return True
    if words in ("sat", "sun", "wed", "mon", "domingo") or re.fullmatch(r"\d+[/.]\d+\.?", words):
        return True
    return mention.before.lower().endswith(("the ", "our ", "my ")) and "end" not in words


def _mentions(text: str) -> list[_Mention]:
    """The longest matches that do not overlap, from left to right."""
    found = [_Mention(m, meaning) for rule, meaning in grammar() for m in rule.finditer(text)]
    kept: list[_Mention] = []
    for mention in sorted(found, key=lambda m: (m.match.start(), -m.match.end())):
        if not kept or mention.match.start() >= kept[-1].match.end():
            kept.append(mention)
    # In "EOD on the 9th", the close of day is only a time.
    return [mention for mention in kept if mention.meaning is not close_of_day] or kept
