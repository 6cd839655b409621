"""Marks a promise to talk as probably done once the calendar shows that the two have met."""

import re
from dataclasses import replace
from datetime import date, timedelta

from openbrain.archive import Archive
from openbrain.sources.item import Origin
from openbrain.text.clean import one_line, shorten
from openbrain.text.words import keywords
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Evidence, Kind
from openbrain.wiki.people import People

DAYS_BACK = 14
FEW = 3
"""A meeting with more people than this counts only if its title shares a word with the loop."""

_TALK = re.compile(
    r"(?i)(?:talk|speak|discuss|meet|chat|catch up|go over|walk \w+ through|call (?P<whom>\w+)"
    r"|(?:set up|schedule|arrange|book) (?:an? |some )?(?:\w+ )?(?:meeting|call|time|chat))\b"
)


def note_held(archive: Archive, draft: Draft) -> None:
    talks = [entry for entry in draft.entries(Kind.COMMITMENT) if _awaits_a_talk(entry, draft)]
    if not talks:
        return
    people = People(draft)
    for back in range(DAYS_BACK, 0, -1):
        day = draft.today - timedelta(days=back)
        for entry in [talk for talk in talks if talk.evidence[-1].day < day]:
            if held := _meeting(entry, day, archive, people):
                draft.put(replace(entry, evidence=(*entry.evidence, held), probably_done=held.ref))
                talks.remove(entry)


def _awaits_a_talk(entry: Entry, draft: Draft) -> bool:
    talk = _TALK.match(entry.text)
    if not (talk and entry.live and entry.evidence and entry.party) or entry.probably_done:
        return False
    # "Call the plumber" is not done by meeting whoever asked for it.
    with_them = not talk["whom"] or talk["whom"] in ("me", *entry.party.name.split())
    return with_them and not draft.ledger.edited(entry.id, "probably_done", "status")


def _meeting(entry: Entry, day: date, archive: Archive, people: People) -> Evidence | None:
    matter = keywords(_TALK.sub("", entry.text, count=1))
    for stored in archive.find.records_on(day):
        item = stored.item
        for event in item.events:
            if event.day != day or event.cancelled:
                continue
            invited = any(people.is_party(person, entry.party) for person in event.attendees)
            trusted = item.origin is Origin.OWNER or people.is_party(item.author, entry.party)
            apt = len(event.attendees) <= FEW or matter & keywords(item.title)
            if invited and trusted and apt:
                return Evidence(day, "Calendar", shorten(one_line(event.text), 300), stored.ref)
    return None
