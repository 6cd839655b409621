"""Telling from its words whether an item is about pay, health or a legal dispute.

It needs no model and no encoder, and takes a fraction of a millisecond for a mail, since it is
asked at every read.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product, takewhile
from typing import NamedTuple

from openbrain.access.sensitive_words import HARMLESS, MATTERS
from openbrain.sources.item import Genre, Item
from openbrain.text.words import fold

TELLING, OWNED, HINT = 3, 2, 1
"""What a phrase weighs."""
WORDS_A_POINT = 350
"""A longer text needs more, as an article or a contract mentions many things in passing."""
MOST_NEEDED = 9
CROWD = 20
"""With more recipients, a mail is an announcement."""

_WORD = re.compile(r"[a-z0-9]+|[.!?;:,#]")
_SUM = re.compile(r"(?:[$€£] ?\d|\b(?!401k)\d{1,3}(?:k\b|[,.]\d00\b|(?:\.\d)?%))(?:[,.]?\d)*+k?")
_POSSESSIVE = re.compile(r"['’]s\b")
_READERS = {"your", "dein", "deine", "ihr", "ihre", "votre", "tu"}
_OWNERS = _READERS | {"my", "his", "her", "mein", "meine", "mon", "mi"}
_BETWEEN = frozenset(
    """new current annual own last next latest recent first base total monthly yearly year mom dad
    mother father son daughter wife husband partner""".split()  # noqa: SIM905
)
"""What may stand between the owner and the thing, as in "her new doctor"."""


class _Phrase(NamedTuple):
    text: str
    matter: str
    weight: int


def matter_of(item: Item) -> str | None:
    """The sensitive matter that an item is about, such as "health". A public post has none."""
    if item.genre is Genre.FEED:
        return None
    bulk = item.genre is Genre.BULK or len(item.people) > CROWD
    titled = (phrase.matter for _, phrase in _found(_words(item.title)) if phrase.weight > HINT)
    text = " . ".join([item.title, *item.attachments, item.text, item.quoted])
    return (None if bulk else next(titled, None)) or matter_in(text, bulk=bulk)


def matter_in(text: str, *, bulk: bool = False) -> str | None:
    """`bulk` mail tells of such things all the time, so there they must be the reader's own."""
    words = _words(text)
    needed = min(TELLING + len(words) // WORDS_A_POINT, MOST_NEEDED)
    weights = defaultdict[str, dict[str, int]](dict)
    for at, phrase in _found(words):
        if phrase.weight > HINT and _owner(words, at) in (_READERS if bulk else _OWNERS):
            return phrase.matter
        if bulk and phrase.weight == TELLING == needed and _addresses_reader(words, at):
            return phrase.matter
        weights[phrase.matter][phrase.text.removesuffix("s")] = phrase.weight
    enough = (matter for matter, found in weights.items() if sum(found.values()) >= needed)
    return None if bulk else next(enough, None)


def _found(words: list[str]) -> Iterator[tuple[int, _Phrase]]:
    """The longest phrase at each place, and none that lies inside another."""
    (phrases, longest), end = _phrases(), 0
    for at in [at for at, word in enumerate(words) if word in longest]:
        for stop in range(min(at + longest[words[at]], len(words)), max(at, end), -1):
            spelt = " ".join(words[at:stop])
            if phrase := phrases.get(spelt) or phrases.get(spelt.removesuffix("s")):
                end = stop
                yield at, phrase
                break


def _owner(words: list[str], at: int) -> str:
    before = (word for word in reversed(words[max(0, at - 3) : at]) if word not in _BETWEEN)
    return next((word for word in before if not (word.isdigit() or word == "#")), "")


def _addresses_reader(words: list[str], at: int) -> bool:
    """A portal's short notice says "you" or "your" earlier in the sentence."""
    before = takewhile(lambda word: word not in ".!?", reversed(words[: at + 1]))
    return any(word == "you" or word in _READERS for word in before)


def _words(text: str) -> list[str]:
    return _WORD.findall(_SUM.sub(" # ", _POSSESSIVE.sub("", fold(text).replace("#", " "))))


@cache
def _phrases() -> tuple[dict[str, _Phrase], dict[str, int]]:
    """Each by its spelling, and for each first word the length of its longest."""
    phrases, longest = dict[str, _Phrase](), dict[str, int]()
    listings = [("", HARMLESS, 0)] + [
        (matter, listing, weight)
        for matter, vocabulary in MATTERS.items()
        for listing, weight in zip(vocabulary, (TELLING, OWNED, HINT), strict=True)
    ]
    for matter, listing, weight in listings:
        for written in listing.split(","):
            for words in product(*(part.split("|") for part in written.split())):
                phrases.setdefault(text := " ".join(words), _Phrase(text, matter, weight))
                longest[words[0]] = max(len(words), longest.get(words[0], 1))
    plurals = {f"{text}s": 1 for text in phrases if " " not in text}
    return phrases, plurals | longest
