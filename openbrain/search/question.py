"""What a query says beside its topic: when, from whom, and whether it wants the latest state."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple


class Period(NamedTuple):
    first: date
    last: date


@dataclass(frozen=True)
class Asked:
    topic: str
    """The query without `period` and `sender`."""
    period: Period | None = None
    """As in "last week". Only what was written then is wanted."""
    sender: str = ""
    """As in "from Priya". Only what they wrote is wanted."""
    around: Period | None = None
    """As in "in March", which may as well be when something takes place, and so only favours."""
    speaker: str = ""
    """As in "what did Priya say", which favours what they wrote."""
    by_owner: bool = False
    wants_latest: bool = False


_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = "a one two three four five six seven eight nine ten"
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS.split())}|few|couple of)"
_UNIT = r"(?P<unit>day|week|month|year)"

_RELATIVE = re.compile(
    rf"""(?ix) (?:\b(?:from|in|during|over|(?P<since>since))\ )? \b(?:
        (?P<day>yesterday|today|this\ morning)
      | (?:the\ )?(?:(?:last|past)\ {_COUNT}|past|(?<=the\ )last)\ {_UNIT}s?(?!\ of\b)
      | (?P<which>last|this)\ (?P<span>week|month|year)
      | (?:last|(?<=since\ ))\ ?(?P<weekday>{"|".join(_WEEKDAYS.split())})
      | (?P<ago>\d{{1,3}}|{"|".join(_NUMBERS.split())})\ (?P<step>day|week|month)s?\ ago
    )(?:['’]s)?\b"""
)
_NAMED = re.compile(
    rf"""(?ix) \b(?P<lead>in|on|from|during|since|of|last|early|late|mid)[ -](?:
        (?P<iso>\d{{4}}-\d\d-\d\d)
      | (?:(?P<before>\d\d?)(?:st|nd|rd|th)?\ )? (?P<month>{_MONTH})\b\.?
        (?:\ (?P<after>\d\d?)(?:st|nd|rd|th)?\b)? (?:,?\ (?P<year>(?:19|20)\d\d))?
    )"""
)
_NAME = r"[^\W\d_][\w.+@'-]*\w"
_FROM = re.compile(rf"(?i)\b(?:from|sent by|written by)[ :]({_NAME})(?: ({_NAME}))?")
_SPEAKER = re.compile(
    rf"(?i)\b(?:did|does|has|according to) ({_NAME})(?: ({_NAME}))?|\b({_NAME}) (?:said|sent|wrote)"
)
_BY_OWNER = re.compile(
    r"(?i)\b(?:did|have) I\b|\bI (?:said|sent|told|wrote|asked|promised|offered|quoted|replied)\b"
)
_OWNER_SAYING = re.compile(r"(?i)(?<=\bI) (?:say|said|write|wrote)\b")
_LATEST = re.compile(
    r"(?i)\b(?:latest|current(?:ly)?|now|final(?:ly)?|status|still|yet|recent(?:ly)?|newest"
    r"|stands?|end(?:ed)? up|in the end|eventually|these days|last(?! (?:week|month|year|name)))\b"
)
_ABOUT_MAIL = re.compile(r"(?i)\b(?:e-?mails?|mails?|messages?|anything|everything)\b")


def understand(query: str, today: date, is_sender: Callable[[str], bool]) -> Asked:
    """`is_sender` tells a person who has written from a place, as in "the flight from Denver"."""
    topic, period, sender = _OWNER_SAYING.sub("", query), None, ""
    if found := _RELATIVE.search(query):
        period = _relative(found, today)
        period = Period(period.first, today) if found["since"] else period
        topic = topic.replace(found[0], " ")
    around = next(filter(None, (_named(named, today) for named in _NAMED.finditer(topic))), None)
    for found in _FROM.finditer(topic):
        if sender := _known(found, is_sender):
            topic = topic.replace(found[0][: found.start(1) - found.start() + len(sender)], " ")
            break
    speakers = (_known(found, is_sender) for found in _SPEAKER.finditer(query))
    return Asked(
        topic=_ABOUT_MAIL.sub(" ", topic) if period or sender else topic,
        period=period,
        sender=sender,
        around=around,
        speaker=next(filter(None, speakers), ""),
        by_owner=bool(_BY_OWNER.search(query)),
        wants_latest=bool(_LATEST.search(topic)),
    )


def _known(found: re.Match[str], is_sender: Callable[[str], bool]) -> str:
    """The full name, or else its first word."""
    first, *rest = filter(None, found.groups())
    return next(filter(is_sender, (" ".join([first, *rest]), first)), "")


def _relative(found: re.Match[str], today: date) -> Period:
    if found["day"]:
        day = today - timedelta(found["day"].lower() == "yesterday")
        return Period(day, day)
    if found["unit"]:
        days = _count(found["count"] or "1") * _DAYS[found["unit"].lower()]
        return Period(today - timedelta(days), today)
    if found["weekday"]:
        back = (today.weekday() - _WEEKDAYS.split().index(found["weekday"].lower())) % 7 or 7
        return Period(today - timedelta(back), today - timedelta(back))
    if found["ago"]:
        step = _DAYS[found["step"].lower()]
        day, slack = today - timedelta(_count(found["ago"]) * step), timedelta((step + 1) // 2)
        return Period(day - slack, day + slack)
    start = _start_of(found["span"].lower(), today)
    if found["which"].lower() == "this":
        return Period(start, today)
    return Period(_start_of(found["span"].lower(), start - timedelta(1)), start - timedelta(1))


def _start_of(span: str, day: date) -> date:
    if span == "week":
        return day - timedelta(day.weekday())
    return day.replace(day=1, month=1 if span == "year" else day.month)


def _count(typed: str) -> int:
    if typed.isdecimal():
        return int(typed)
    numbers = _NUMBERS.split()
    return max(numbers.index(typed.lower()), 1) if typed.lower() in numbers else 4


def _named(found: re.Match[str], today: date) -> Period | None:
    """A month without a year is the latest one that has begun."""
    try:
        if found["iso"]:
            first = last = date.fromisoformat(found["iso"])
        else:
            month = [name[:3] for name in _MONTHS.split()].index(found["month"][:3].lower()) + 1
            year = int(found["year"] or today.year - (month > today.month))
            day = int(found["before"] or found["after"] or 0)
            first = date(year, month, day or 1)
            last = date(year, month, day or calendar.monthrange(year, month)[1])
    except ValueError:
        return None
    return Period(first, today if found["lead"].lower() == "since" else last)
