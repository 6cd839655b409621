"""Matches new transcripts to the calendar's events, and their speakers to people."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta

from msgspec.structs import replace

from openbrain.access.exclusions import Exclusions
from openbrain.archive.items import Stored
from openbrain.run.known_people import KnownPeople
from openbrain.sources.item import MEETING, Item, Origin, Person
from openbrain.text.words import keywords, words
from openbrain.wiki.forgotten import speaker_called
from openbrain.wiki.ledger import Ledger
from openbrain.workspace import Workspace

DAYS_TO_SAVE = 7
"""How long after its meeting a transcript with no date may have been downloaded."""
_ANY_TITLE = keywords("meeting call zoom teams meet notes")


def match_speakers(workspace: Workspace, ledger: Ledger) -> None:
    """Give an address to each name in the turns that wait to be read, where only one fits.

    This follows all gathering, since the calendar may be fetched after the transcripts.
    """
    archive = workspace.archive
    meetings = defaultdict[int, list[Stored]](list)
    for stored in archive.find.queued(MEETING):
        meetings[stored.thread].append(stored)
    known = KnownPeople(archive, workspace.settings.owner)
    for turns in meetings.values():
        first = min((turn.item for turn in turns), key=lambda item: item.at)
        names = {p.name for turn in turns for p in turn.item.people if p.name and not p.address}
        event = _event_of(workspace, first, names)
        guests = event.events[0].attendees if event else ()
        found = {name: _person(name, guests, known) for name in names}
        gone = {
            person
            for person in (*found.values(), *guests)
            if ledger.forgotten(person.address or speaker_called(person.name))
        }
        sources = archive.items.sources_of(turns[0].id)
        exclusions = [
            Exclusions(s.exclude) for s in workspace.settings.sources if s.name in sources
        ]
        shift = _shift(first, event, workspace.settings.now())
        with archive.transaction():
            for turn in turns:
                item = _matched(turn.item, found, event, gone)
                if item.author in gone or any(each.cover(item) for each in exclusions):
                    archive.items.delete([turn.id])
                elif (item := replace(item, at=item.at + shift)) != turn.item:
                    archive.items.rewrite(turn.id, item)
                    archive.people.add_contacts(item)


def _matched(item: Item, found: dict[str, Person], event: Item | None, gone: set[Person]) -> Item:
    def matched(person: Person) -> Person:
        return person if person.address else found.get(person.name, person)

    def listed(people: Iterable[Person]) -> tuple[Person, ...]:
        return tuple(person for person in dict.fromkeys(map(matched, people)) if person not in gone)

    to = item.to
    guests = event.events[0].attendees if event else ()
    if item.origin is Origin.OWNER and len(guests) == 1 and not (to or item.cc):
        to = guests  # whatever the transcript calls the other voice, the owner spoke to them
    return replace(
        item,
        title=event.title if event else item.title,
        url=event.url if event else item.url,
        undated=False,  # without an event, the day on which it was saved is the likeliest
        author=matched(item.author),
        to=listed(to),
        cc=listed(item.cc),
    )


def _event_of(workspace: Workspace, turn: Item, names: set[str]) -> Item | None:
    """The event that fits the meeting best: by its guests, its title and its hour."""

    def fit(item: Item) -> tuple[int, date, bool]:
        event, start = item.events[0], _start(item, turn)
        shared = len((keywords(item.title) & keywords(turn.title)) - _ANY_TITLE)
        guests = sum(bool(_called(name, event.attendees)) for name in names)
        near = bool(start and abs(start - turn.at) < timedelta(minutes=30))
        if event.day != turn.at.date() and not (shared and guests == len(names)):
            return 0, event.day, False
        return guests + shared + (near and _has_clock(turn)), event.day, near

    days = (turn.at.date() - timedelta(n) for n in range(DAYS_TO_SAVE if turn.undated else 1))
    records = (stored.item for day in days for stored in workspace.archive.find.records_on(day))
    held = [item for item in records if item.events[0].attendees and not item.events[0].cancelled]
    if turn.undated:
        held = [item for item in held if (_start(item, turn) or turn.at) <= turn.at]
    fits = sorted(map(fit, held), reverse=True)
    if not fits or not fits[0][0] or fits[1:2] == fits[:1]:
        return None
    return max(held, key=fit)


def _start(event: Item, turn: Item) -> datetime | None:
    """When an event begins, on the clock of the turn, which is the owner's."""
    found = re.search(rf"{event.events[0].day} \d\d:\d\d", event.events[0].text)
    return datetime.fromisoformat(found[0]).replace(tzinfo=turn.at.tzinfo) if found else None


def _has_clock(turn: Item) -> bool:
    """A transcript that gives only its day starts at noon."""
    return not turn.undated and turn.at.time() != time(12)


def _shift(turn: Item, event: Item | None, now: datetime) -> timedelta:
    """How far to move a meeting with no time of its own, so that it starts with its event."""
    start = _start(event, turn) if event and not _has_clock(turn) else None
    return start - turn.at if start and start <= now else timedelta()


def _person(name: str, guests: Sequence[Person], known: KnownPeople) -> Person:
    """The one guest who is called so, or else the one known person with that full name."""
    fitting = _called(name, guests) or known.by_full_name(name)
    if len({person.address for person in fitting}) != 1 or not fitting[0].address:
        return Person(name=name)
    return Person(fitting[0].address, max(fitting[0].name, name, key=len))


def _called(name: str, people: Iterable[Person]) -> list[Person]:
    """Those whose name has every word of this one. A guest with none has their mailbox's words."""
    wanted = words(name)
    return [
        person
        for person in people
        if (spelt := words(person.name or person.address.partition("@")[0]))
        if set(wanted) <= set(spelt) or (not person.name and spelt == wanted[:1])
    ]
