"""The day's meetings, which stay in the calendar's own items, and the loops that bear on them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from openbrain.sources.item import Event, Item, Origin
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, Party, entry_id
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

if TYPE_CHECKING:
    from openbrain.access.visibility import Visibility

CROWD = 15
"""Nobody brings up a loop with one person at a meeting larger than this."""


@dataclass(frozen=True, kw_only=True)
class Meeting:
    ref: str
    time: str
    """Such as 14:00-14:30. Empty if it takes the whole day."""
    title: str
    attendees: tuple[Party, ...]
    loops: tuple[Entry, ...]
    """What is open with the attendees, both ways."""
    unconfirmed: bool
    """A stranger sent the invitation."""


def meetings(
    workspace: Workspace,
    draft: Draft,
    loops: Sequence[Entry],
    visible: "Visibility | None",
    day: date,
) -> list[Meeting]:
    """In the order of the day. An appointment that is an entry of the wiki is left out."""
    events = [
        (stored, event)
        for stored in workspace.archive.find.records_on(day)
        for event in stored.item.events
        if event.day == day and not event.cancelled
        if event.attendees or not draft.get(entry_id(Kind.LOGISTICS, "event", event.key))
        if not visible or visible.allows_item(stored)
    ]
    if not events:
        return []
    people = People(draft)
    found = [
        Meeting(
            ref=stored.ref,
            time=_time(event),
            title=stored.item.title or event.text,
            attendees=tuple(map(people.party, event.attendees)),
            loops=_open_with(event, loops, people),
            unconfirmed=_from_stranger(workspace, stored.item, people),
        )
        for stored, event in events
    ]
    return sorted(found, key=lambda meeting: (meeting.time, meeting.title, meeting.ref))


def _time(event: Event) -> str:
    found = re.search(rf"{event.day} (\d\d:\d\d(?:-\d\d:\d\d)?)", event.text)
    return found[1] if found else ""


def _open_with(event: Event, loops: Sequence[Entry], people: People) -> tuple[Entry, ...]:
    attendees = event.attendees if len(event.attendees) <= CROWD else ()
    return tuple(e for e in loops if any(people.is_party(who, e.party) for who in attendees))


def _from_stranger(workspace: Workspace, item: Item, people: People) -> bool:
    if item.origin is not Origin.OTHER:
        return item.origin is Origin.FORGED
    from openbrain.access.trust import TrustBook

    book = TrustBook(workspace.settings.owner, workspace.archive.items, people)
    return not book.knows(item.author.address)
