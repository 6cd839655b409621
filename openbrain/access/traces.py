"""Tracing a text that was made from items back to them, by their refs or by their words."""

import re
from collections.abc import Callable, Iterable

from openbrain.archive.items import Stored
from openbrain.text.words import STOP_WORDS, words
from openbrain.wiki.entries import Kind

ENTRY_ID = re.compile(rf"(?<=[\^`])[{''.join(Kind)}]-[a-z0-9]{{8,}}\b")


def repeats_hidden(
    text: str, items: Iterable[Stored], is_hidden: Callable[[Stored], object]
) -> bool:
    """Whether a word of the text stands in a hidden one of these items, and in no other.

    A title or an alias cites nothing, so this is how to tell what it rests on. A word that stands
    in none of the items is the owner's, or a fixed part of the page.
    """
    unexplained = set(words(text)) - STOP_WORDS
    hidden: set[str] = set()
    for stored in items if unexplained else ():
        if shared := unexplained & _words_of(stored):
            if is_hidden(stored):
                hidden |= shared
            elif not (unexplained := unexplained - shared):
                break
    return not unexplained.isdisjoint(hidden)


def _words_of(stored: Stored) -> set[str]:
    item = stored.item
    names = (f"{person.name} {person.address}" for person in item.people)
    return set(words(" ".join([item.title, item.text, item.quoted, *item.attachments, *names])))
