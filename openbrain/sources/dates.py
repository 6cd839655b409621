"""Reading the dates that sources write: in headers, in quoted mail, and in files' names."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from email.utils import parsedate_to_datetime

from openbrain.text.words import fold

__all__ = ["days_in", "read_time", "time_in"]

_MONTH_NAMES = """
    january jan januar janner januari janvier janv enero ene gennaio gen janeiro stycznia января янв
    february feb februar februari fevrier fevr fev febrero febbraio fevereiro lutego февраля фев
    march mar marz maerz mrz mars marts maart mrt marzo marco marca марта мар
    april apr avril avr abril abr aprile kwietnia апреля апр
    may mai maj mei mayo maggio mag maio maja мая
    june jun juni juin junio giugno giu junho czerwca июня июн
    july jul juli juillet juil julio luglio lug julho lipca июля июл
    august aug augustus augusti aout agosto ago sierpnia августа авг
    september sept sep septembre septiembre settembre set setembro wrzesnia сентября сен
    october oct oktober okt octobre octubre ottobre ott outubro out pazdziernika октября окт
    november nov novembre noviembre novembro listopada ноября ноя
    december dec dezember dez desember decembre diciembre dic dicembre dezembro grudnia декабря дек
"""
_MORE_MONTH_NAMES = """
    ledna ocak січня tammikuuta ianuarie ιανουαρίου gener
    února şubat лютого helmikuuta februarie φεβρουαρίου febrer
    března mart березня maaliskuuta március martie μαρτίου març
    dubna nisan квітня huhtikuuta április aprilie απριλίου
    května mayıs травня toukokuuta május μαΐου maig
    června haziran червня kesäkuuta június iunie ιουνίου juny
    července temmuz липня heinäkuuta július iulie ιουλίου juliol
    srpna ağustos серпня elokuuta augusztus αυγούστου agost
    září eylül вересня syyskuuta szeptember septembrie σεπτεμβρίου setembre
    října ekim жовтня lokakuuta octombrie οκτωβρίου
    listopadu kasım листопада marraskuuta noiembrie νοεμβρίου
    prosince aralık грудня joulukuuta decembrie δεκεμβρίου desembre
"""
_MONTHS = {
    name: number
    for table in (_MONTH_NAMES, _MORE_MONTH_NAMES)
    for number, names in enumerate(fold(table).strip().splitlines(), 1)
    for name in names.split()
}
_MONTH = rf"(?<![^\W\d_])(?P<m>{'|'.join(_MONTHS)})(?![^\W\d_])"
_YEAR = r"(?P<y>(?:19|20)\d\d)"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er)?"
_GAP = r"(?:[-_./, ]{1,3}(?:(?:de|of) )?)"
_DATES = (
    rf"(?<!\d){_YEAR}(?P<gap>[-_./ ]?)(?P<m>\d\d)(?P=gap)(?P<d>\d\d)(?!\d(?!\d{{3}}))",
    rf"(?<!\d){_YEAR}[-_./年년] ?(?P<m>\d\d?)[-_./月월] ?(?P<d>\d\d?)(?![\d:])",
    rf"(?<!\d){_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}(?![\d:])",
    rf"(?<![\d:]){_DAY}{_GAP}?{_MONTH}{_GAP}?{_YEAR}(?!\d)",
    rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}(?!\d)",
    rf"(?<![\d:.])(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?{_YEAR}(?!\d)",
    r"(?<![\d:/-])(?P<a>\d\d?)(?P<gap>[-_/])(?P<b>\d\d?)(?P=gap)(?P<y>(?:19|20)\d\d)(?!\d)",
)
_SHORT_YEAR_DATES = (
    rf"(?<![\d:]){_DAY}{_GAP}{_MONTH}{_GAP}(?P<y>\d\d)(?![\d:])",
    rf"{_MONTH}{_GAP}{_DAY}, (?P<y>\d\d)(?![\d:])",
    r"(?<![\d:.])(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d\d)(?![\d.])",
    r"(?<![\d:/])(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<y>\d\d)(?![\d/])",
)
_CLOCK = re.compile(
    r"(?P<before>오전|오후|午前|午後|上午|下午)? ?(?<![\d:.+-])(?P<h>\d\d?)(?:[:h.]|[시時时] ?)"
    r"(?P<m>\d\d)(?:[:.](?P<s>\d\d)(?:\.\d+)?)?(?![\d.])(?: ?(?P<after>[ap])\.? ?m\b\.?)?"
    r" ?(?:(?:gmt|utc)? ?(?P<sign>[+-])(?P<zh>\d\d?):?(?P<zm>\d\d)?\b|(?P<zone>[a-z]{1,4})\b)?"
)
_ZONES = {
    **{"z": 0, "ut": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "mez": 1, "cest": 2, "mesz": 2},
    **{"eet": 2, "eest": 3, "msk": 3, "jst": 9, "kst": 9, "aest": 10, "aedt": 11},
    **{"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8},
}


def read_time(text: str) -> datetime | None:
    """Read an ISO or a mail date, since writers use both whichever their format prescribes.

    One with no offset is in UTC. `None` if it is unreadable, or a stand-in such as 1970.
    """
    text = text.strip()
    try:
        at = datetime.fromisoformat(text) if text[:4].isdigit() else parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return at.replace(tzinfo=at.tzinfo or UTC) if 1970 < at.year < 9000 else None


def days_in(text: str, *, short_years: bool = False) -> list[date]:
    """Each day that the date in `text` can mean: two for `03/04/2026`, with 4 March first."""
    return _find_date(fold(text[:500]), short_years)[0]


def time_in(text: str, zone: tzinfo, *, before: datetime | None = None) -> datetime | None:
    """The moment that `text` spells in any usual way. It is in `zone` unless it names another.

    A date that can be read two ways is `None`, unless it is known to lie shortly `before` a time.
    """
    days, rest = _find_date(fold(text[:500]), short_years=True)
    if len(days) > 1 and before:
        days = sorted(day for day in days if day <= before.date() + timedelta(days=1))[-1:]
    if len(days) != 1 or days[0].year <= 1970:
        return None
    with suppress(ValueError):
        if clock := _CLOCK.search(rest):
            return datetime.combine(days[0], _time_of(clock, zone))
    return datetime.combine(days[0], time(12), zone)


def _find_date(text: str, short_years: bool) -> tuple[list[date], str]:
    """The readings of the last date in the plainest spelling, and the text without it."""
    for pattern in _DATES + _SHORT_YEAR_DATES * short_years:
        for match in reversed(list(re.finditer(pattern, text))):
            if days := _readings(match.groupdict()):
                return days, f"{text[: match.start()]} | {text[match.end() :]}"
    return [], text


def _readings(parts: dict[str, str]) -> list[date]:
    year = int(parts["y"])
    year += 0 if year > 99 else 2000 if year < 69 else 1900
    either = [(parts["a"], parts["b"]), (parts["b"], parts["a"])] if "a" in parts else []
    days = []
    for month, day in either or [(parts["m"], parts["d"])]:
        with suppress(ValueError):
            days.append(date(year, _MONTHS.get(month) or int(month), int(day)))
    return list(dict.fromkeys(days))


def _time_of(clock: re.Match[str], zone: tzinfo) -> time:
    hour = int(clock["h"])
    if (half := clock["after"] or clock["before"]) and hour <= 12:
        hour = hour % 12 + 12 * (half in ("p", "오후", "午後", "下午"))
    if clock["sign"]:
        offset = timedelta(hours=int(clock["zh"]), minutes=int(clock["zm"] or 0))
        zone = timezone(offset if clock["sign"] == "+" else -offset)
    elif clock["zone"] in _ZONES:
        zone = timezone(timedelta(hours=_ZONES[clock["zone"]]))
    return time(hour, int(clock["m"]), int(clock["s"] or 0), tzinfo=zone)
