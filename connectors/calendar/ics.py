"""The occurrences in an iCalendar file."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import icalendar
import recurring_ical_events
from icalendar.timezone import tzp

from openbrain.sources import Owner, Person, Skip, digest, one_line, shorten
from openbrain.sources.http import within

from .events import Occurrence, Unread, Window, local, standing
from .repairs import align_series, all_of, plain_lines

MAX_BYTES = 50_000_000
MAX_A_DAY = 48
"""How often a rule may repeat."""
MAX_OCCURRENCES = 20_000
"""Of one series in the window."""
SERIES_SECONDS = 10.0

_MALFORMED = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    OSError,
    RecursionError,
)
"""The libraries parse lazily, and fail on a bad value with whatever its use raises."""
_REPEATS_A_DAY = {"SECONDLY": 86_400, "MINUTELY": 1440, "HOURLY": 24}


@dataclass(frozen=True)
class IcsReader:
    where: str
    """What to call the file. Never its address, which is a secret."""
    owner: Owner
    window: Window
    path: str = ""

    def read(self, data: bytes) -> Iterator[Occurrence | Unread]:
        try:
            calendars = _parse(data)
        except _MALFORMED as error:
            reason = f"It is not a readable iCalendar file: {shorten(str(error), 160)}"
            yield Unread(self.where, Skip(self.where, reason))
            return
        held = {part.name for calendar in calendars for part in calendar.subcomponents}
        if held & {"VTODO", "VJOURNAL"} and "VEVENT" not in held:
            reason = "It holds only to-dos or journal entries, and no events."
            yield Unread("", Skip(self.where, reason))
        for calendar in calendars:
            series = defaultdict(list)
            for event in calendar.walk("VEVENT"):
                made_up = digest(_text(event, "SUMMARY"), str(event.get("DTSTART")))
                series[_text(event, "UID") or made_up].append(event)
            for uid, events in series.items():
                try:
                    yield from self._series(calendar, uid, events)
                except _MALFORMED as error:
                    where = f"{self.where}: {shorten(_text(events[0], 'SUMMARY') or uid, 60)}"
                    cause = shorten(str(error), 160) or "its rule takes too long to work out"
                    yield Unread(uid, Skip(where, f"The event cannot be read: {cause}"))

    def _series(self, calendar: Any, uid: str, events: list[Any]) -> list[Occurrence]:
        """The events by series, so that a broken one takes no other with it."""
        alone = calendar.copy()
        for event in events:
            _check(event)
            event["UID"] = uid
            alone.add_component(event)
        align_series(events, self.owner.zone)

        def expand() -> list[Any]:
            return list(recurring_ical_events.of(alone).between(self.window.start, self.window.end))

        repeats = any(
            name in each for each in events for name in ("RRULE", "RDATE", "RECURRENCE-ID")
        )
        found = within(SERIES_SECONDS, expand) if repeats else expand()
        if len(found) > MAX_OCCURRENCES:
            raise ValueError(f"it occurs more than {MAX_OCCURRENCES:,} times")
        return [self._occurrence(uid, event, repeats) for event in found]

    def _occurrence(self, uid: str, event: Any, repeats: bool) -> Occurrence:
        guests = [(_person(each), each.params) for each in all_of(event, "ATTENDEE")]
        answer = next(
            (
                _upper(given, "PARTSTAT")
                for who, given in guests
                if self.owner.has_address(who.address)
            ),
            "",
        )
        if _text(event, "X-MICROSOFT-CDO-BUSYSTATUS").upper() == "TENTATIVE":
            answer = answer or "TENTATIVE"
        return Occurrence(
            home=self.where,
            uid=uid,
            slot=self._moment(event, "RECURRENCE-ID") if repeats else None,
            start=self._moment(event, "DTSTART"),
            end=self._moment(event, "DTEND"),
            title=_text(event, "SUMMARY"),
            place=_text(event, "LOCATION"),
            description=_text(event, "DESCRIPTION"),
            visibility=_text(event, "CLASS"),
            standing=standing(_text(event, "STATUS"), answer),
            organiser=next(map(_person, all_of(event, "ORGANIZER")), Person()),
            attendees=tuple(
                who
                for who, given in guests
                if _upper(given, "PARTSTAT") != "DECLINED"
                and _upper(given, "CUTYPE") not in ("ROOM", "RESOURCE")
            ),
            sequence=int(event.get("SEQUENCE", 0)),
            path=self.path,
        )

    def _moment(self, event: Any, name: str) -> date:
        """Converted here, where a time that the owner's clock lacks fails only its own event."""
        moment = event[name].dt
        if not isinstance(moment, date):
            raise ValueError(f"its {name} is not a day or a time")
        return local(moment, self.owner.zone) if isinstance(moment, datetime) else moment


def _parse(data: bytes) -> list[Any]:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
    if b"BEGIN:VCALENDAR" not in data[:4096].upper():
        raise ValueError("it does not start with BEGIN:VCALENDAR in UTF-8")
    tzp.use_zoneinfo()  # forgets the zones that other files defined under the same names
    with warnings.catch_warnings(action="ignore"):  # about time zones that it had to guess
        calendars = icalendar.Calendar.from_ical(plain_lines(data), multiple=True)
    if not calendars:
        raise ValueError("it ends before END:VCALENDAR")
    for calendar in calendars:
        if _text(calendar, "METHOD").upper() == "CANCEL":
            for event in calendar.walk("VEVENT"):
                event["STATUS"] = "CANCELLED"
    return list(calendars)


def _check(event: Any) -> None:
    """Refuse what would be read at a wrong time, or never finish."""
    if "DTSTART" not in event:
        raise ValueError("it has no start")
    for name, _ in event.errors:
        if name in ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"):
            raise ValueError(f"its {name} is malformed")
    start = event["DTSTART"]
    zone = start.params.get("TZID")
    if zone and isinstance(start.dt, datetime) and start.dt.tzinfo is None:
        raise ValueError(f"its time zone {zone!r} is unknown")
    for rule in all_of(event, "RRULE"):
        interval = int(rule.get("INTERVAL", [1])[0])
        times = math.prod(len(rule.get(part, [0])) for part in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        if (
            interval < 1
            or times * _REPEATS_A_DAY.get(rule.get("FREQ", [""])[0], 1) > MAX_A_DAY * interval
        ):
            raise ValueError(f"it repeats more than {MAX_A_DAY} times a day")


def _text(component: Any, name: str) -> str:
    return next(map(str, all_of(component, name)), "").strip()


def _upper(parameters: Any, name: str) -> str:
    return str(parameters.get(name, "")).upper()


def _person(value: Any) -> Person:
    address = one_line(str(value.params.get("EMAIL") or value)).lower().removeprefix("mailto:")
    name = value.params.get("CN", "")
    name = one_line(", ".join(name) if isinstance(name, list) else name)
    return Person(address if "@" in address else "", "" if name.lower() == address else name)
