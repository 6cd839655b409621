"""Ranking posts and search results, so that only the few that matter reach the wiki."""

import re
from collections.abc import Iterable

from openbrain.archive import Archive
from openbrain.checker.notes import MOST_FINDS
from openbrain.readers.batch import Passage
from openbrain.readers.proposals import Find
from openbrain.sources.item import BOOKMARK, SAVED_QUERY, Genre, Item
from openbrain.text.clean import shorten
from openbrain.text.sentences import split
from openbrain.text.words import STOP_WORDS, keywords, stem, words

CANDIDATES = 12
"""How many of a night's items from one source a reader is shown."""

# The words in which people frame an interest, as opposed to the interest.
_FRAMING = keywords(
    "anything everything things keep care interested interest matters related touches news posts"
    " stories articles links like want new work live use follow especially people read"
)
_UNWANTED = re.compile(r"(?i)\b(?:ignore|skip|never|except|nothing about|not interested in|no)\b")


class Interests:
    """The words that the owner's brief and goal are for, and those they are against."""

    def __init__(self, *texts: str) -> None:
        self._wanted: dict[str, str] = {}
        unwanted: list[str] = []
        for text in texts:
            ignoring = False
            for line in re.split(r"\n|(?<=[.;!])\s", text):
                if line.startswith("#"):
                    ignoring = bool(re.search(r"(?i)ignore|skip|rejected", line))
                    continue
                liked, *disliked = ["", line] if ignoring else _UNWANTED.split(line)
                self._wanted |= {stem(w): w for w in words(liked) if w not in STOP_WORDS}
                unwanted += (part for rest in disliked for part in re.split(r",| and | or ", rest))
        self._unwanted = [found for part in unwanted if (found := keywords(part) - _FRAMING)]

    def matches(self, text: str) -> list[str]:
        return [
            self._wanted[key] for key in sorted((keywords(text) - _FRAMING) & self._wanted.keys())
        ]

    def score(self, item: Item) -> float:
        """Zero means not worth showing. An owner who names no interest gets the top of the feed."""
        opening = item.text[:2000]
        if item.weight < BOOKMARK and any(
            u <= keywords(f"{item.title} {opening}") for u in self._unwanted
        ):
            return 0
        found = len(self.matches(item.title)) + len(self.matches(f"{item.title} {opening}"))
        wanted_anyway = item.weight >= SAVED_QUERY or not self._wanted
        return item.weight * (found + wanted_anyway)

    def reason(self, item: Item) -> str:
        reasons = []
        if item.weight >= SAVED_QUERY:
            reasons.append("you saved it" if item.weight >= BOOKMARK else "it answers your query")
        if matches := self.matches(f"{item.title} {item.text[:2000]}"):
            reasons.append(f"it mentions {', '.join(matches[:4])}")
        return " and ".join(reasons) or "it is near the top of the feed"


def outranked(archive: Archive, source: str, interests: Interests) -> list[int]:
    """The queued feed items that are not among the best. They stay searchable in the archive."""
    queued = archive.find.queued_feed_items(source)
    ranked = sorted((-interests.score(stored.item), stored.id) for stored in queued)
    return [item for rank, (score, item) in enumerate(ranked) if rank >= CANDIDATES or not score]


def gist(item: Item) -> list[str]:
    """The little of a feed item that a reader sees."""
    lines = [shorten(item.title, 300), *split(item.text[:2000])[:2]]
    return list(dict.fromkeys(filter(None, lines)))


def best_finds(passages: Iterable[Passage], interests: Interests) -> list[Find]:
    """The finds when there is no model to choose them."""
    feed = [passage for passage in passages if passage.item.genre is Genre.FEED]
    feed.sort(key=lambda passage: (-interests.score(passage.item), passage.ref))
    return [
        Find(cite=[passage.sentences[0].number], why=interests.reason(passage.item))
        for passage in feed[:MOST_FINDS]
    ]
