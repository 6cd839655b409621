"""Letting a new role, price or date end the fact that gave the old one."""

import re
from dataclasses import replace
from datetime import date

from openbrain.text import changes
from openbrain.views.terms import is_common
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.people import OWNER

_ANEW = re.compile(
    r"(?i)\b(?:now|new|moved?s?|revised|changed?|slip\w*|postponed|pushed|raised|rose|goes"
    r"|instead)\b"
)
_POSITIONS = {
    "manager": re.compile(r"(?i)\b(?:now reports|will report) to\b"),
    "role": re.compile(
        r"(?i)\b(?:is now(?! reporting)|promoted to|appointed|has been named"
        r"|join\w+ (?:\w+ ){0,3}as|is (?:our|the|your) new|has left the|is leaving the)\b"
    ),
}


def supersede(draft: Draft) -> None:
    """Facts that the owner typed or edited stay, and so do those that are in dispute."""
    facts = [
        fact
        for fact in draft.entries(Kind.FACT)
        if fact.live and not (fact.unconfirmed or fact.contests or draft.edited_by_owner(fact))
        if changes.valued(fact.text) or _position(fact)
    ]
    facts.sort(key=lambda fact: (_day(fact), fact.id))
    for at, old in enumerate(facts):
        later = (draft.get(new.id) for new in facts[at + 1 :] if _ends(new, old))
        if (new := next(filter(None, later), None)) and (current := draft.get(old.id)):
            draft.put(replace(current, until=_day(new)))
            draft.put(replace(new, replaces=new.replaces or old.id))


def _ends(new: Entry, old: Entry) -> bool:
    """Two people who merely differ replace nothing: the later must say that it is a change."""
    ours, theirs = new.evidence[0].author, old.evidence[0].author
    if _day(new) <= _day(old) or (theirs == OWNER != ours):
        return False
    if _position(old):
        return new.page == old.page and _position(new) == _position(old)
    valued = changes.valued(old.text)
    named = valued is not None and not all(map(is_common, valued.subject))
    meant = ours == theirs or bool(_ANEW.search(new.text))
    return (new.page == old.page or named) and meant and changes.replaces(new.text, old.text)


def _position(fact: Entry) -> str:
    """Say which of a person's positions it states, if any."""
    stated = (what for what, pattern in _POSITIONS.items() if pattern.search(fact.text))
    return next(stated, "") if fact.page.startswith("people/") else ""


def _day(fact: Entry) -> date:
    return fact.evidence[0].day
