"""Chooses the sentences of an item that a reader is shown."""

import re
from collections.abc import Iterable

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.run import feeds
from openbrain.sources.item import Genre, Item
from openbrain.text.clean import one_line
from openbrain.text.sentences import split
from openbrain.text.words import words

BULK_SENTENCES = 30
"""A bill or booking says what matters before its small print."""
CROWD = 25
"""A message to more people than this is an announcement."""
OPENING = 900
"""The characters of a skimmed message that are shown in any case."""
MOST_PICKED = 8

_MATTERS = re.compile(
    r"""(?ix)\b( invoice | (amount|balance|payment|total)\ (is\ )?(over)?due | (is|are)\ (over)?due
      | due\ (date|on|by) | pay\ by | (your|new)\ (\w+\ )?(bill|statement|flight|trip|stay|visit)
      | booking | reservation | itinerary | boarding\ pass | check-in | appointment | e-ticket
      | renews? | renewal | (will\ expire|expires)\ on | (re)?scheduled\ for | cancell?ed
      | confirmation\ (code|number) | will\ be\ (charged|billed)
      | assigned | requested\ your\ (review|approval|signature) | action\ required
      | (reply|text)\ \w+\ to\ confirm
      | rechnung | buchung | termin | facture | réservation | rendez-vous | factura | reserva | cita
    )\b"""
)
_TO_DO = re.compile(r"(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]+\[.\].*$")
_ASKS = re.compile(r"(?i)\w\?|\b(?:please|pls|need you|must|deadline|no later than|bitte|merci)\b")


def sentences_to_read(item: Item, trust: Trust, earlier: Item | None) -> list[str]:
    """What a reader may cite, without what it read in the `earlier` version."""
    if trust is Trust.IMPOSTOR or item.genre is Genre.RECORD:
        return []
    if item.genre is Genre.FEED:
        return feeds.gist(item)
    sentences = _sentences(item)
    personal = item.genre is Genre.MESSAGE and trust is not Trust.STRANGER
    if item.kind == "mail" and personal and item.title and not (item.text.strip() or earlier):
        return [one_line(item.title)]  # what it forwards or attaches may be the promised thing
    if item.genre is Genre.BULK:
        sentences = sentences[:BULK_SENTENCES]
        if item.events or not _MATTERS.search(" ".join([item.title, *sentences])):
            return []
    read = set(_sentences(earlier)) if earlier else set()
    return [sentence for sentence in sentences if sentence not in read]


def is_announcement(item: Item, trust: Trust, owner: Owner) -> bool:
    """True for someone else's mail that goes to a crowd, or does not have the owner's address."""
    if item.kind != "mail" or item.genre is not Genre.MESSAGE or trust is Trust.OWNER:
        return False
    addressed = (*item.to, *item.cc)
    return len(addressed) > CROWD or not any(owner.has_address(p.address) for p in addressed)


def unrepeated(sentences: list[str], copies: Iterable[Item]) -> list[str]:
    """Of a mail that mostly repeats earlier ones, what is new and what tells of a bill or trip."""
    known = {sentence for copy in copies for sentence in _sentences(copy)}
    new = [sentence for sentence in sentences if sentence not in known]
    if 2 * len("".join(new)) > len("".join(sentences)):
        return sentences
    kept = {*new, *list(filter(_MATTERS.search, sentences))[:MOST_PICKED]}
    return [sentence for sentence in sentences if sentence in kept]


def skimmed(sentences: list[str], owner: Owner) -> list[str]:
    """The opening, and the later sentences that name the owner or ask for something."""
    opening = size = 0
    while opening < len(sentences) and size < OPENING:
        size, opening = size + len(sentences[opening]), opening + 1
    name, rest = set(words(owner.name)[:1]), range(opening, len(sentences))
    # "Maya:" may stand on a line of its own.
    named = {n for n in rest if name & set(words(f"{sentences[n - 1]} {sentences[n]}"))}
    asking = [n for n in rest if _ASKS.search(sentences[n]) or _MATTERS.search(sentences[n])]
    return sentences[:opening] + [sentences[n] for n in sorted(named.union(asking[:MOST_PICKED]))]


def _sentences(item: Item) -> list[str]:
    """What a reader may cite. To-dos and events are left to code."""
    if not item.text.strip():
        subject_only = item.genre is Genre.MESSAGE and item.title and not item.quoted
        return [one_line(item.title)] if subject_only else []
    text = _TO_DO.sub("", item.text) if item.genre is Genre.DOCUMENT else item.text
    coded = {one_line(task.text) for task in item.tasks} | {one_line(e.text) for e in item.events}
    return [sentence for sentence in split(text) if sentence.lstrip("#-* ") not in coded]
