"""Decides who stands on the other side of a loop, and so may change it."""

import re
from dataclasses import replace

from openbrain.access.trust import Trust
from openbrain.checker.case import Case, Cited, Refuse
from openbrain.readers.batch import Passage
from openbrain.sources.item import Person
from openbrain.text.clean import shorten
from openbrain.text.words import keywords, words
from openbrain.wiki.entries import Direction, Entry, Party

MOST_PARTIES = 12
_GREETING = re.compile(r"(?i)\s*(?:(?:hi|hey|hello|dear|good \w+),? )?(\w+) ?[,:!\n–—-]")
_BETWEEN_NAMES = re.compile(r" *[,;&] *(?:and )?| and ")


def parties_of(
    case: Case, who: str, cited: Cited, direction: Direction
) -> tuple[Party | None, tuple[Party, ...]]:
    """The other party, and any more. Others speak only for themselves; the owner may name anyone.

    A request of the owner's that names nobody is to everyone on its To line.
    """
    first = cited.first
    found = _named(case, who.strip(), cited)
    if first.trust is not Trust.OWNER:
        return case.people.party(first.item.author), ()
    if not found:
        to = [case.people.party(person) for person in first.item.to if not case.is_owner(person)]
        found = to if direction is Direction.OWED_TO_ME and len(to) <= MOST_PARTIES else to[:1]
    others = (replace(other, page="") for other in found[1:] if other.address)
    return next(iter(found), None), tuple(others)[:MOST_PARTIES]


def is_party(case: Case, person: Person, entry: Entry) -> bool:
    return any(case.people.is_party(person, party) for party in entry.parties)


def require_party(case: Case, passage: Passage, entry: Entry) -> None:
    if passage.trust is Trust.OWNER:
        return
    if not is_party(case, passage.item.author, entry):
        raise Refuse("its author is no party to this commitment", repairable=False)
    if passage.trust is Trust.STRANGER and not entry.unconfirmed:
        raise Refuse("a stranger may only change a loop that they opened", repairable=False)


def share_a_party(case: Case, a: Entry, b: Entry) -> bool:
    """True also if either has none."""

    def same(ours: Party, theirs: Party) -> bool:
        if ours.address and theirs.address:
            return theirs.address in case.people.aliases(ours.address)
        return bool(keywords(ours.name) & keywords(theirs.name))

    pairs = [(ours, theirs) for ours in a.parties for theirs in b.parties]
    return not pairs or any(same(*pair) for pair in pairs)


def _named(case: Case, who: str, cited: Cited) -> list[Party]:
    """The people in `who`, which may be one name with a comma in it or a list."""
    names = [name for name in _BETWEEN_NAMES.split(who) if name and name.lower() != "owner"]
    if not names:
        return []
    whole = case.person(who, cited) if who.count("@") < 2 else None
    people = [whole] if whole else [case.person(name, cited) for name in names]
    if any(people):
        return [case.people.party(person) for person in dict.fromkeys(people) if person]
    if greeted := _greeted(who, cited.first):
        party = case.people.party(greeted)
        return [party if party.name != party.address else replace(party, name=shorten(who, 60))]
    name = case.line(who.title() if who.islower() else who, cited, naming=True)
    return [] if name == case.batch.owner.name else [Party(name)]


def _greeted(who: str, passage: Passage) -> Person | None:
    """The only recipient, if the message greets them as `who`: "Lizzie" is in no header."""
    item, name = passage.item, words(who)
    greeting = _GREETING.match(item.text)
    greets = greeting and name and words(greeting[1])[:1] == name[:1]
    return item.to[0] if greets and len(item.to) == 1 and len(name) == 1 else None


def by_debtor(passage: Passage, direction: Direction) -> bool:
    """True if the passage's author is the one who owes."""
    return (passage.trust is Trust.OWNER) == (direction is Direction.I_OWE)
