"""One occurrence of an event, whichever calendar it came from, and the item that tells of it."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from openbrain.sources import (
    Event,
    Genre,
    Item,
    Origin,
    Owner,
    Person,
    Skip,
    digest,
    one_line,
    shorten,
)
from openbrain.sources.html import html_to_text

KIND = "event"

Standing = Literal["", "Tentative", "Declined", "Cancelled"]

_PREFIXES: dict[Standing, str] = {
    "Cancelled": "cancell?ed(?: event)?|abgesagt|annulée?|cancelad[oa]|annullat[oa]|geannuleerd"
    "|inställt|avbrutet|aflyst|annulleret|avlyst|peruutettu|anulowan[eo]|odwołane|zrušen[oé]"
    "|lemondva|anulat|[iİ]ptal edildi|отменено|скасовано|ακυρώθηκε"
    "|キャンセル(?:済み)?|已取消|취소됨?",
    "Declined": "declined|abgelehnt|refusée?|rechazad[oa]|recusad[oa]|rifiutat[oa]|geweigerd",
}
"""What Outlook puts before the title of an event, whose status it leaves as it was."""


@dataclass(frozen=True)
class Window:
    start: datetime
    end: datetime


@dataclass(frozen=True)
class Unread:
    """A file, calendar or series that cannot be read. Its known events are not taken for gone."""

    scope: str
    """A `home` or a `uid`."""
    skip: Skip


@dataclass(frozen=True, kw_only=True)
class Occurrence:
    home: str
    """The file or calendar that holds it."""
    uid: str
    slot: date | None
    """In a series, when it was first planned. That stays the same when it is moved."""
    start: date
    end: date
    """Both are dates for whole days, and the end is exclusive."""
    title: str
    place: str = ""
    description: str = ""
    standing: Standing = ""
    organiser: Person
    attendees: tuple[Person, ...] = ()
    """Without rooms and those who declined."""
    visibility: str = ""
    """iCalendar's `CLASS`, which Google spells alike."""
    sequence: int = 0
    url: str = ""
    path: str = ""

    def key(self, zone: ZoneInfo) -> str:
        if self.slot is None:
            return digest(self.uid)
        return digest(self.uid, str(int(local(self.slot, zone).timestamp())))

    def item(self, owner: Owner, at: datetime) -> Item:
        zone, key = owner.zone, self.key(owner.zone)
        title, state = shorten(self.title, 200), self.standing
        for meaning, prefix in _PREFIXES.items():
            if found := re.match(rf"(?:\[(?:{prefix})\]|(?:{prefix}) ?[:：]) ?", title, re.I):
                title, state = title[found.end() :], meaning
        title = title or "Untitled event"
        line = f"{state}: " * bool(state) + f"{title}, {self._when(zone)}"
        line += f", at {shorten(self.place, 200)}" * bool(one_line(self.place))
        people = {each.address or each.name: each for each in (self.organiser, *self.attendees)}
        others = tuple(each for who, each in people.items() if who and not owner.has_address(who))
        company = ", ".join(f"{each.name} {each.address}".strip() for each in others)
        own = not self.organiser.address or owner.has_address(self.organiser.address)
        event = Event(
            key=key,
            text=line,
            day=local(self.start, zone).date(),
            cancelled=state in ("Declined", "Cancelled"),
            attendees=others,
        )
        return Item(
            kind=KIND,
            key=key,
            at=at,
            title=title,
            text=f"{line}\nWith {company}" if company else line,
            quoted=html_to_text(self.description) if "</" in self.description else self.description,
            author=self.organiser,
            origin=Origin.OWNER if own else Origin.OTHER,
            genre=Genre.RECORD,
            to=self.attendees,
            url=self.url,
            path=self.path,
            labels=("private",) * (self.visibility.lower() in ("private", "confidential")),
            events=(event,),
        )

    def _when(self, zone: ZoneInfo) -> str:
        if not isinstance(self.start, datetime):
            last = local(self.end, zone).date() - timedelta(days=1)
            return f"{self.start} to {last}" if last > self.start else f"{self.start}, all day"
        start, end = local(self.start, zone), local(self.end, zone)
        begins = f"{start.date()} {start:%H:%M}"
        if end.timestamp() <= start.timestamp():
            return begins
        if end.date() == start.date():
            return f"{begins}-{end:%H:%M}"
        return f"{begins} to {end.date()} {end:%H:%M}"


def removed(key: str, day: date, at: datetime) -> Item:
    """The cancellation of an event that its calendar no longer lists."""
    line = f"The event on {day} is no longer on the calendar"
    event = Event(key=key, text=line, day=day, cancelled=True)
    return Item(
        kind=KIND,
        key=key,
        at=at,
        text=line,
        origin=Origin.OWNER,
        genre=Genre.RECORD,
        events=(event,),
    )


def local(moment: date, zone: ZoneInfo) -> datetime:
    """On the owner's clock. A day, or a time with no zone, is theirs already."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time(), zone)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def standing(status: str, answer: str) -> Standing:
    """From the event's status and the owner's answer, which iCalendar and Google spell alike."""
    if status.lower() in ("cancelled", "canceled"):
        return "Cancelled"
    if answer.lower() == "declined":
        return "Declined"
    return "Tentative" if "tentative" in (status.lower(), answer.lower()) else ""
