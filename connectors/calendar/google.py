"""The occurrences in a Google calendar."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

import msgspec

from openbrain.sources import Owner, Person, Skip, one_line
from openbrain.sources.google import Google, GoogleListing, GoogleReply

from .events import Occurrence, Unread, Window, standing


class _Time(GoogleReply):
    day: date | None = msgspec.field(default=None, name="date")
    date_time: datetime | None = None


class _Guest(GoogleReply):
    email: str = ""
    display_name: str = ""
    response_status: str = ""
    resource: bool = False
    is_self: bool = msgspec.field(default=False, name="self")

    @property
    def person(self) -> Person:
        return Person(self.email.lower(), one_line(self.display_name))


class _GoogleEvent(GoogleReply):
    id: str
    uid: str = msgspec.field(default="", name="iCalUID")
    status: str = ""
    event_type: str = ""
    summary: str = ""
    location: str = ""
    description: str = ""
    visibility: str = ""
    html_link: str = ""
    start: _Time | None = None
    end: _Time | None = None
    original_start_time: _Time | None = None
    organizer: _Guest | None = None
    attendees: tuple[_Guest, ...] = ()


class _Events(GoogleListing):
    items: tuple[Any, ...] = ()


def read_google(
    google: Google, calendar: str, owner: Owner, window: Window
) -> Iterator[Occurrence | Unread]:
    """Every event in the window. Reading it whole needs no sync token, which could expire."""
    pages = google.pages(
        _Events,
        lambda api: api.events(),
        calendarId=calendar,
        singleEvents=True,
        timeMin=window.start.isoformat(),
        timeMax=window.end.isoformat(),
        maxResults=2500,
    )
    for page in pages:
        for each in page.items:
            try:
                yield from _occurrence(msgspec.convert(each, _GoogleEvent), calendar, owner)
            except msgspec.ValidationError as error:
                yield Unread(calendar, Skip(calendar, f"An event cannot be read: {error}."))


def _occurrence(event: _GoogleEvent, calendar: str, owner: Owner) -> Iterator[Occurrence]:
    start = _moment(event.start)
    if start is None or event.event_type == "workingLocation":  # a deleted event has no start
        return
    # On somebody else's calendar, `self` is that person.
    own = (
        guest.response_status
        for guest in event.attendees
        if owner.has_address(guest.email) or (guest.is_self and calendar == "primary")
    )
    yield Occurrence(
        home=calendar,
        uid=event.uid or event.id,
        slot=_moment(event.original_start_time),
        start=start,
        end=_moment(event.end) or start,
        title=event.summary,
        place=event.location,
        description=event.description,
        visibility=event.visibility,
        standing=standing(event.status, next(own, "")),
        organiser=event.organizer.person if event.organizer else Person(),
        attendees=tuple(
            guest.person
            for guest in event.attendees
            if not guest.resource and guest.response_status != "declined"
        ),
        url=event.html_link,
    )


def _moment(time: _Time | None) -> date | None:
    return None if time is None else time.date_time or time.day
