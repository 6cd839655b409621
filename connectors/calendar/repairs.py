"""Puts right what calendar programs write against RFC 5545, before the library reads it."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, tzinfo
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from icalendar import vDDDTypes
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from openbrain.sources.charsets import decode

_MENU_ZONE = re.compile(rb'TZID="\((?:UTC|GMT)[-+:\d]{0,6}\) ([^"\r\n]{1,100})"')
_NAMED_ZONE = re.compile(
    rb'TZID="?((?:UTC|GMT)(?P<sign>[-+])(?P<hours>\d\d?)(?::?00)?|(?P<us>[A-Z][a-z]{1,9}) Time'
    rb'|tzone://Microsoft/Utc)(?:"|(?=;|:\d{8}))'
)
_EMPTY = re.compile(rb"(?m)^(?:DTEND|DURATION|EXDATE|RDATE|SEQUENCE)(?:;[^:\n]*)?:\n")
_LAST_YEAR = 9000


def all_of(component: Any, name: str) -> list[Any]:
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]


def align_series(events: Sequence[Any], zone: tzinfo) -> None:
    """Give a series' other dates the type of its start. The library would read them as UTC."""
    for event in events:
        if str(event.get("X-MICROSOFT-CDO-ALLDAYEVENT")).upper() == "TRUE":
            for name in ("DTSTART", "DTEND", "RECURRENCE-ID"):
                if name in event and isinstance(moment := event[name].dt, datetime):
                    event[name] = vDDDTypes(moment.date() if moment.time() == time() else moment)
    first = next((event for event in events if "RECURRENCE-ID" not in event), events[0])
    start = first["DTSTART"].dt
    for event in events:
        for rule in all_of(event, "RRULE"):
            for last in rule.get("UNTIL", [])[:1]:
                rule["UNTIL"] = [_last_moment(last, start, zone)]
        extra = [day for listed in all_of(event, "RDATE") for day in listed.dts]
        for day in (*extra, *all_of(event, "RECURRENCE-ID")):
            if isinstance(start, datetime) and type(day.dt) is date:
                day.dt = datetime.combine(day.dt, start.timetz())


def _last_moment(last: date, start: date, zone: tzinfo) -> date:
    """A bare day includes all of it. For whole days, Outlook writes local midnight in UTC."""
    if last.year > _LAST_YEAR:
        last = date(_LAST_YEAR, 1, 1)
    if not isinstance(start, datetime):
        local = last.astimezone(zone) if isinstance(last, datetime) and last.tzinfo else None
        return local.date() if local and local.time() == time() else last
    if not isinstance(last, datetime):
        last = datetime.combine(last, time(23, 59, 59))
    if start.tzinfo and not last.tzinfo:
        return last.replace(tzinfo=start.tzinfo).astimezone(UTC)
    return last


def plain_lines(data: bytes) -> bytes:
    """Unfolded lines in UTF-8, without empty times.

    Exchange also puts spaces in rules, and names a zone as its menu shows it.
    """
    unfolded = re.sub(rb"(?:\r\n?|\n)[ \t]", b"", data)
    lines = (line if line.isascii() else decode(line).encode() for line in unfolded.splitlines())
    data = _EMPTY.sub(b"", b"\n".join(line.rstrip() for line in lines))
    defined = set(re.findall(rb"(?m)^TZID:(.*)", data))
    data = _NAMED_ZONE.sub(lambda zone: zone[0] if zone[1] in defined else _known(zone), data)
    data = re.sub(rb"(?m)^RRULE:.*", lambda rule: rule[0].replace(b" ", b""), data)
    return _MENU_ZONE.sub(lambda zone: _zone_parameter(zone[1]) or zone[0], data)


def _known(zone: re.Match[bytes]) -> bytes:
    """For `GMT+0900` or `Eastern Time`. The signs of the Etc zones are the other way round."""
    if zone["sign"]:
        return b"TZID=Etc/GMT%b%d" % (b"-" if zone["sign"] == b"+" else b"+", int(zone["hours"]))
    return (_zone_parameter(zone[1]) or zone[0]) if zone["us"] else b"TZID=UTC"


@cache
def _zone_parameter(places: bytes) -> bytes | None:
    """For `Eastern Time (US & Canada)` or `Canberra, Melbourne, Sydney`."""
    names = places.decode(errors="replace").removesuffix(" (US & Canada)")
    cities = {
        zone.rpartition("/")[2]: zone for zone in sorted(available_timezones()) if "/" in zone
    }
    zones = [WINDOWS_TO_OLSON.get(names.replace(" Time", " Standard Time"))]
    zones += [cities.get(name.strip().replace(" ", "_")) for name in names.split(",")]
    return next((f"TZID={zone}".encode() for zone in zones if zone), None)
