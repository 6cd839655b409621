"""Whom the owner means when they retype the person on a loop, or type it on a person's page."""

from dataclasses import replace
from difflib import SequenceMatcher

from openbrain.text.words import fold, words
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Party
from openbrain.wiki.people import People

RESPELT = 0.85
"""Two names that are this alike are spellings of one."""


def with_party_meant(draft: Draft, before: Entry, after: Entry) -> Entry:
    """Move the loop to the person whose name, link or address was typed.

    The three stand together in one field, and people change one of them and leave the rest.
    """
    old, new = before.party, after.party
    if new is None or new == old:
        return after
    people = People(draft)
    if old is None:
        page = people.page_for(new)
    elif new.address not in ("", old.address):
        page = people.page_of(new.address)
        new = replace(new, page=page) if new.page == old.page else new
    elif new.page not in ("", old.page):
        page = new.page if new.page in people.addresses else ""
    else:
        page = people.page_for(Party(new.name))
        if page in ("", people.page_for(old)) and _is_respelt(old.name, new.name):
            return replace(after, party=replace(new, address=old.address))
        new = Party(new.name)
    return replace(after, party=_on_page(people, page, new) if page else new)


def on_persons_page(draft: Draft, loop: Entry, heading: str) -> Entry:
    """Give a loop that names nobody its page's person, and the direction of its heading."""
    people = People(draft)
    if loop.party or loop.page not in people.addresses:
        return loop
    direction = layout.direction_under(heading) or loop.direction
    return replace(loop, party=people.party_on(loop.page), direction=direction)


def _on_page(people: People, page: str, typed: Party) -> Party:
    person = people.party_on(page)
    address = typed.address if typed.address in people.addresses[page] else person.address
    fits = set(words(typed.name)) <= set(words(person.name))
    return Party(typed.name if fits else person.name, address, page)


def _is_respelt(old: str, new: str) -> bool:
    """Whether `new` is a shorter, longer or corrected `old`."""
    before, after = set(words(old)), set(words(new))
    alike = SequenceMatcher(None, fold(old), fold(new)).ratio() >= RESPELT
    return alike or before <= after or after <= before
