"""Merging two notes of one booking or appointment, such as a confirmation and its reminder."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date
from itertools import combinations

from openbrain.access.domains import firm_of
from openbrain.archive.items import Items
from openbrain.run.consolidate.duplicates import pooled
from openbrain.text.calendar_words import MONTHS, WEEKDAYS
from openbrain.text.negation import is_negated
from openbrain.text.words import fold, keywords
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, entry_id

LEAST_WORDS = 2

# What a confirmation and a reminder say differently about the same day.
_FRAMING = keywords(
    " ".join(["reminder confirmed confirmation upcoming today tomorrow", *MONTHS, *WEEKDAYS])
)
# A time and a destination, which a bag of words would confuse with the date and the way back.
_DETAILS = (re.compile(r"\d{1,2}(?::\d\d|(?= ?[ap]m\b))"), re.compile(r"\bto \w+"))


def merge(draft: Draft, items: Items) -> None:
    """One that its source keeps up to date stays, since a change or cancellation needs its id."""
    days = defaultdict[tuple[str, date, bool], list[Entry]](list)
    for entry in draft.entries(Kind.LOGISTICS):
        if entry.live and entry.on and not draft.edited_by_owner(entry):
            days[entry.page, entry.on, entry.unconfirmed].append(entry)
    for entries in days.values():
        while _merge_pairs(draft, items, entries):
            entries[:] = filter(None, (draft.get(entry.id) for entry in entries))


def _merge_pairs(draft: Draft, items: Items, entries: list[Entry]) -> bool:
    merged = set[str]()
    for a, b in combinations(sorted(entries, key=lambda e: (e.evidence[0].day, e.id)), 2):
        if merged.isdisjoint((a.id, b.id)) and _same(a, b) and _may_join(a, b, items):
            kept, gone = (b, a) if _is_event(b, items) else (a, b)
            if not _is_event(gone, items):
                draft.remove(gone.id)
                text = max(kept.text, gone.text, key=lambda text: len(_told(text)))
                draft.put(replace(pooled(kept, gone), text=text))
                merged |= {a.id, b.id}
    return bool(merged)


def _told(text: str) -> frozenset[str]:
    return keywords(text) - _FRAMING


def _same(a: Entry, b: Entry) -> bool:
    """One says all that the other does. Two entries from one item are two things."""
    fewer, more = sorted((_told(a.text), _told(b.text)), key=len)
    if not (fewer <= more and len(fewer) >= LEAST_WORDS):
        return False
    details = ([detail.search(fold(e.text)) for e in (a, b)] for detail in _DETAILS)
    agree = all(x[0].lstrip("0") == y[0].lstrip("0") for x, y in details if x and y)
    apart = {cited.ref for cited in a.evidence}.isdisjoint(cited.ref for cited in b.evidence)
    return agree and apart and is_negated(a.text) == is_negated(b.text)


def _may_join(a: Entry, b: Entry, items: Items) -> bool:
    """The first sender may change an entry, so no stranger's is joined with another's."""
    if not a.unconfirmed:
        return True
    ours, theirs = (items.get(entry.evidence[0].ref) for entry in (a, b))
    if ours is None or theirs is None:
        return False
    return firm_of(ours.item.author.address) == firm_of(theirs.item.author.address)


def _is_event(entry: Entry, items: Items) -> bool:
    """Whether it comes from a calendar or from schema.org data."""
    cited = filter(None, (items.get(evidence.ref) for evidence in entry.evidence))
    keys = (event.key for stored in cited for event in stored.item.events)
    return any(entry_id(Kind.LOGISTICS, "event", key) == entry.id for key in keys)
