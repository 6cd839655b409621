"""The ways to write a day, each with what it means on a given day."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache

from openbrain.text.calendar_words import MONTHS, NUMBERS, WEEKDAYS, any_of

_FRIDAY, _SUNDAY = 4, 6
_SOON = timedelta(days=21)
_LOOK_BACK = timedelta(days=60)
"""A date without a year that lies this little in the past is overdue, not next year's."""

_MONTH = rf"(?P<month>{any_of(MONTHS)})"
_WEEKDAY = rf"(?P<weekday>{any_of(WEEKDAYS)})"
_NAMED_DAY = rf"(?:(?:this |next )?{_WEEKDAY}\.?,? (?:the |den |le )?)?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er)?"
_SPAN = rf"(?P<first>\d{{1,2}})(?:st|nd|rd|th|\.)?(?: ?[-–] ?| through | thru ){_DAY}"
_UP_TO_31 = r"3[01]|[12]\d|0?[1-9]"
_YEAR = r"(?:\.? ?,? ?(?:de |of |in )?(?P<year>(?:19|20)\d\d))?"
_NO_UNIT = r"(?![:.,]\d|%| ?[ap]\.?m\b)"
_NO_NOUN = (
    r"(?![ -](?!(?:and|or|but|so|if|at|in|on|to|for|with|as|by|because|whether|when|is|was"
    r"|will|would|works|please|instead|then|too|now|latest|unless|until"
    r"|the|i|we|you|it|that|which|from|thanks)\b)[a-z])"
)
_SHORT_YEAR = rf"(?:(?:[-/]|\.? ['’]|\.? (?=[23]\d{_NO_NOUN}))(?P<year>\d\d){_NO_UNIT})"
_LETTER = r"[^\W\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
"""Chinese, Japanese and Korean put no space between a date and the next word."""
_NEXT = r"next|nächste[nrs]?|kommende[nrs]?|próxim[oa]|prochaine?|que viene"
_END = r"(?:end|close|ende|fin|finales)(?: of| de| du| der| des)?(?: the| la| this| dieser| esta)?"
_WEEK = r"(?:week|woche|semaine|semana)"
_AFTER = rf"(?: (?:{_NEXT})(?<!next))?"
CLOSE_OF_DAY = r"eod|cob|eob|(?:end|close) of (?:the )?(?:day|business|play)"

Meaning = Callable[[re.Match[str], date], date]
"""Raises ValueError for a day that does not exist or cannot be told."""


def _in_year(month: int, day: int, year: str | None, today: date) -> date:
    if year:
        return date(int(year) + (2000 if len(year) == 2 else 0), month, day)
    earliest = today - _LOOK_BACK
    return date(earliest.year + ((month, day) < (earliest.month, earliest.day)), month, day)


def _agreeing(match: re.Match[str], day: date) -> date:
    weekday = match.groupdict().get("weekday")
    if weekday and WEEKDAYS.get(weekday.lower()) != day.weekday():
        raise ValueError(f"{day} is not a {weekday}")
    return day


def _looked_up(names: dict[str, int], word: str) -> int:
    return int(names.get(word.lower(), word))


def _calendar_day(match: re.Match[str], today: date) -> date:
    month = _looked_up(MONTHS, match["month"])
    return _agreeing(match, _in_year(month, int(match["day"]), match["year"], today))


def end_of_span(match: re.Match[str], today: date) -> date:
    if not 0 < int(match["first"]) < int(match["day"]):
        raise ValueError("the days are in the wrong order")
    return _calendar_day(match, today)


def _either_order(match: re.Match[str], today: date) -> date:
    """3/4 is in March or in April, unless only one exists, fits the weekday or is near."""
    a, b = int(match["a"]), int(match["b"])
    orders = {(month, day) for month, day in ((a, b), (b, a)) if month <= 12} or {(a, b)}
    days = [_in_year(month, day, match["year"], today) for month, day in orders]
    if len(days) > 1 and match["weekday"]:
        days = [day for day in days if day.weekday() == _looked_up(WEEKDAYS, match["weekday"])]
    elif len(days) > 1 and not match["year"]:
        near, far = sorted(days, key=lambda day: abs(day - today))
        if today <= near <= today + _SOON and abs(far - today) > 2 * _LOOK_BACK:
            days = [near]
    if len(days) != 1:
        raise ValueError("the day and the month could be either way round")
    return _agreeing(match, days[0])


def _first_of_month(today: date, ahead: int) -> date:
    year, month = divmod(today.year * 12 + today.month - 1 + ahead, 12)
    return date(year, month + 1, 1)


def _day_of_month(match: re.Match[str], today: date) -> date:
    day = int(match["day"])
    ahead = _is_next(match) or day < today.day
    return _agreeing(match, _first_of_month(today, ahead).replace(day=day))


def _is_next(match: re.Match[str]) -> bool:
    return bool(re.search(_NEXT, match[0], re.IGNORECASE))


def _in_week(weekday: int, today: date, ahead: int) -> date:
    return today + timedelta(weeks=ahead, days=weekday - today.weekday())


def named_weekday(match: re.Match[str], today: date) -> date:
    weekday = _looked_up(WEEKDAYS, match["weekday"])
    if re.search(rf"next|(?:{_NEXT}) {_WEEK}", match[0], re.IGNORECASE):
        return _in_week(weekday, today, 1)
    if weekday == today.weekday() and re.search("this", match[0], re.IGNORECASE):
        return today
    return _in_week(weekday, today, weekday <= today.weekday())


def _end_of_week(match: re.Match[str], today: date) -> date:
    return _in_week(_FRIDAY, today, _is_next(match) or today.weekday() > _FRIDAY)


def _weekend(match: re.Match[str], today: date) -> date:
    return _in_week(_SUNDAY, today, _is_next(match))


def _end_of_month(match: re.Match[str], today: date) -> date:
    return _first_of_month(today, 1 + _is_next(match)) - timedelta(days=1)


def _end_of_named_month(match: re.Match[str], today: date) -> date:
    first = _in_year(_looked_up(MONTHS, match["month"]), 28, match["in_year"], today)
    return _first_of_month(first, 1) - timedelta(days=1)


def _end_of_year(match: re.Match[str], today: date) -> date:
    return date(today.year + _is_next(match), 12, 31)


def _after_a_while(match: re.Match[str], today: date) -> date:
    count, unit = _looked_up(NUMBERS, match["count"]), match["unit"].lower()
    if unit.startswith(("business", "working")):
        start = min(today.weekday(), _FRIDAY)
        weeks, weekday = divmod(start + count, 5)
        return _in_week(weekday, today, weeks)
    if unit.startswith("h"):
        if count % 24:
            raise ValueError("the day depends on the hour")
        return today + timedelta(hours=count)
    return today + timedelta(days=count * (7 if re.match(_WEEK, unit) else 1))


def _no_single_day(match: re.Match[str], today: date) -> date:
    raise ValueError("it is a deadline, but names no day")


def close_of_day(match: re.Match[str], today: date) -> date:
    return today


def _days_ahead(days: int) -> Meaning:
    return lambda _, today: today + timedelta(days=days)


@cache
def grammar() -> list[tuple[re.Pattern[str], Meaning]]:
    spaced: list[tuple[str, Meaning]] = [
        (
            rf"{_NAMED_DAY}(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
            _calendar_day,
        ),
        (rf"{_NAMED_DAY}{_MONTH}\.? ?(?:the )?{_DAY}{_YEAR}{_NO_UNIT}", _calendar_day),
        (rf"{_NAMED_DAY}(?:the )?{_DAY}\.?(?: of | de |[ -])?{_MONTH}-?{_YEAR}", _calendar_day),
        (rf"{_NAMED_DAY}{_DAY}[ /-]?{_MONTH}{_SHORT_YEAR}", _calendar_day),
        (rf"{_NAMED_DAY}{_MONTH}\.? {_DAY},? ['’](?P<year>\d\d)", _calendar_day),
        (r"(?P<year>\d{4})\. (?P<month>\d\d?)\. (?P<day>\d\d?)\.?", _calendar_day),
        (rf"{_MONTH}\.? ?{_SPAN}{_NO_NOUN}{_YEAR}{_NO_UNIT}", end_of_span),
        (rf"{_SPAN}\.?(?: of | de | ){_MONTH}{_YEAR}", end_of_span),
        (
            rf"{_NAMED_DAY}(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{{4}}|(?<=\.\d\d\.)\d\d)?",
            _calendar_day,
        ),
        (
            rf"{_NAMED_DAY}(?P<a>{_UP_TO_31})(?:/|-(?=\d\d?-))(?P<b>{_UP_TO_31})"
            r"(?:[/-](?P<year>\d{4}|\d\d))?",
            _either_order,
        ),
        (
            rf"(?:{_WEEKDAY},? (?:the )?|the )(?P<day>\d\d?)(?:st|nd|rd|th)"
            rf"(?: (?:day )?of (?:this|next|the) month)?{_NO_NOUN}",
            _day_of_month,
        ),
        (
            rf"(?:(?:{_NEXT}) {_WEEK},? (?:on )?|this (?:coming )?|(?:{_NEXT}) )?{_WEEKDAY}"
            rf"(?:,? (?:of )?(?:this|next) week)?{_AFTER}",
            named_weekday,
        ),
        (r"(?:the )?day after tomorrow|übermorgen|après-demain|pasado mañana", _days_ahead(2)),
        (r"tomm?orr?ow|tmrw?|morgen|demain|mañana", _days_ahead(1)),
        (
            r"today|tonight|this (?:morning|afternoon|evening)|heute(?: morgen)?|aujourd['’]hui"
            r"|ce soir|hoy|esta (?:tarde|noche|mañana)",
            _days_ahead(0),
        ),
        (CLOSE_OF_DAY, close_of_day),
        (rf"eow|{_END} (?:(?:{_NEXT}) )?{_WEEK}{_AFTER}|(?:this|next) week", _end_of_week),
        (r"(?:this|next|over the) weekend", _weekend),
        (
            r"(?:early|mid|middle of|beginning of|start of)[ -](?:next|this|the) (?:week|month)"
            r"|(?<=by )the weekend|(?<=before )the weekend|next (?:month|quarter)"
            r"|end of (?:the |this )?(?:quarter|sprint|q[1-4])"
            r"|(?:in|within) (?:the next )?(?:a )?(?:few|couple(?: of)?) (?:days|weeks)",
            _no_single_day,
        ),
        (
            rf"eom|month[ -]end|monatsende|{_END} (?:(?:{_NEXT}) )?"
            rf"(?:month|monats|mois|mes){_AFTER}",
            _end_of_month,
        ),
        (rf"{_END} {_MONTH}(?:,? (?P<in_year>20\d\d))?(?! \d)", _end_of_named_month),
        (rf"eoy|year[ -]end|jahresende|{_END} (?:next )?year", _end_of_year),
        (
            r"(?:in|within|over|innerhalb von|dans|sous|d'ici|en|dentro de)(?: the next)? "
            rf"(?P<count>\d{{1,3}}|{any_of(NUMBERS)}) (?P<unit>(?:business |working )?days?"
            rf"|hours|tagen|jours|días|{_WEEK}[sn]?)(?! (?:of|after|before|from (?!now|today)))",
            _after_a_while,
        ),
    ]
    unspaced: list[tuple[str, Meaning]] = [
        (
            r"(?:(?P<year>\d{4}) ?[年년] ?)?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日号號일]",
            _calendar_day,
        ),
        ("今天|今日|오늘", _days_ahead(0)),
        ("明天|明日|내일", _days_ahead(1)),
        ("后天|明後日|모레", _days_ahead(2)),
    ]
    whole = [
        (rf"(?<![/$.-])(?<!{_LETTER})(?<!\d:)(?:{pattern})(?!{_LETTER}|/|-\d)", meaning)
        for pattern, meaning in spaced
    ]
    return [(re.compile(pattern, re.IGNORECASE), meaning) for pattern, meaning in whole + unspaced]
