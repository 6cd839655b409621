"""Flights and hotels in the printed itinerary that a travel agent's booking system sends."""

import re
from collections.abc import Iterator
from datetime import date

from openbrain.config.settings import Owner
from openbrain.sources.item import Event
from openbrain.text.calendar_words import MONTHS
from openbrain.text.digest import digest
from openbrain.text.words import bare_words

_REACH = 30_000
_MAX_EVENTS = 12

_REFERENCE = re.compile(r"BOOKING REF:? +([A-Z0-9]{6})\b")
_TRAVELLER = re.compile(r"(?m)^[> \t]{0,80}([A-Z][A-Z' -]{1,30})/([A-Z]{2,20})\b")
_WORDS = r"[A-Z][\w.'-]{0,20}(?: [\w.'&-]{1,20}){0,5}"
_SEGMENT = re.compile(
    rf"(?m)^[> ]{{0,9}}(?P<service>{_WORDS}) {{1,30}}"
    r"(?P<day>\d\d)(?P<month>[A-Z]{3}) (?P<rest>.+)"
)
_FLIGHT = re.compile(r"(.{14}) (.{14}) (\d{1,2})(\d\d)([AP]?)\b")
"""The columns are of fixed width."""


def itinerary(text: str, owner: Owner, sender: str, today: date) -> tuple[Event, ...]:
    """The owner's own, whoever passes it on. Keys hold the sender's domain, as a booking's do."""
    reference = _REFERENCE.search(text[:_REACH])
    traveller = reference and _TRAVELLER.search(text, reference.end(), _REACH)
    if not (reference and traveller and _is_owner(traveller, owner)):
        return ()
    events: dict[str, Event] = {}
    for day, said in _segments(text[reference.end() : _REACH], today):
        key = digest(sender.rpartition("@")[2], reference[1], said.partition(",")[0])
        events.setdefault(key, Event(key=key, text=f"{said}, reference {reference[1]}", day=day))
    return tuple(events.values())[:_MAX_EVENTS]


def _is_owner(traveller: re.Match[str], owner: Owner) -> bool:
    """The first name may be a longer form, or have a title joined to it."""
    name = bare_words(owner.name) or [""]
    return name[-1] in bare_words(traveller[1]) and name[0][:1] == traveller[2][0].lower()


def _segments(text: str, today: date) -> Iterator[tuple[date, str]]:
    for found in _SEGMENT.finditer(text):
        try:
            day = date(today.year, MONTHS[found["month"].lower()], int(found["day"]))
            day = day.replace(year=day.year + ((today - day).days > 60))
        except (KeyError, ValueError):
            continue
        if found["service"] == "HOTEL":
            yield day, f"Hotel {found['rest'].strip()[:60].title()}, {day}"
        elif flight := _FLIGHT.match(found["rest"]):
            hour = int(flight[3]) % 12 + 12 * (flight[5] == "P") if flight[5] else int(flight[3])
            route = " to ".join(map(_place, flight.groups()[:2]))
            yield day, f"Flight {route}, {found['service'].title()}, {day} {hour:02}:{flight[4]}"


def _place(printed: str) -> str:
    return " ".join(word if len(word) == 2 else word.title() for word in printed.split())
