"""Merging entries that say the same, as when two addresses turn out to be one person."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace

from openbrain.text.negation import is_negated
from openbrain.text.words import keywords
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Basis, Entry, Kind
from openbrain.wiki.people import People

LEAST_SHARED = 0.75
"""One entry must have all the other's keywords, and those must be this share of its own."""


def merge(draft: Draft) -> None:
    """The older entry keeps its id and takes the other's evidence."""
    people = People(draft)
    while _merge_pairs(draft, people):
        pass  # a merged entry has more words, and may now cover a third


def pooled(kept: Entry, gone: Entry) -> Entry:
    """With the evidence of both, and private if either was."""
    evidence = sorted((*kept.evidence, *gone.evidence), key=lambda cited: cited.day)
    return replace(kept, private=kept.private or gone.private, evidence=tuple(evidence))


def _merge_pairs(draft: Draft, people: People) -> bool:
    entries = [
        entry
        for entry in draft.entries()
        if entry.kind in (Kind.COMMITMENT, Kind.FACT) and entry.live
        if not (entry.contests or entry.replaces or draft.edited_by_owner(entry))
    ]
    kept: dict[str, Entry] = {}
    saying = defaultdict[Hashable, list[str]](list)
    for entry in sorted(entries, key=lambda entry: (entry.evidence[0].day, entry.id)):
        # Two that are alike enough share one of their first words, so not all pairs are compared.
        own = sorted(keywords(entry.text))
        first = own[: int(len(own) * (1 - LEAST_SHARED)) + 1]
        keys = [(_group(entry, people), word) for word in first]
        others = (kept[name] for key in keys for name in saying[key])
        if twin := next((other for other in others if _same(other, entry)), None):
            draft.remove(entry.id)
            entry = layout.filed(_merged(twin, entry))
            draft.put(entry)
        kept[entry.id] = entry
        for key in keys:
            saying[key].append(entry.id)
    return len(kept) < len(entries)


def _group(entry: Entry, people: People) -> Hashable:
    party = entry.party
    who = party and (people.page_for(party) or party.address or party.name)
    return entry.kind, entry.page, entry.direction, who, entry.unconfirmed, is_negated(entry.text)


def _same(a: Entry, b: Entry) -> bool:
    """Two entries from one item are two things, however alike they sound."""
    fewer, more = sorted((keywords(a.text), keywords(b.text)), key=len)
    apart = {cited.ref for cited in a.evidence}.isdisjoint(cited.ref for cited in b.evidence)
    agree = all(x == y for x, y in ((a.due, b.due), (a.wording, b.wording)) if x and y)
    return apart and agree and fewer <= more and len(fewer) >= LEAST_SHARED * len(more)


def _merged(older: Entry, newer: Entry) -> Entry:
    due = older.due or newer.due
    return replace(
        pooled(older, newer),
        text=max(older.text, newer.text, key=lambda text: len(keywords(text))),
        basis=Basis.PROMISED if Basis.PROMISED in (older.basis, newer.basis) else Basis.ASKED,
        due=due,
        wording="" if due else older.wording or newer.wording,
    )
