"""Knowing an item's words again: in a quotation, or in a file that was moved or corrected."""

import re
from collections import defaultdict
from collections.abc import Iterable

from openbrain.sources.item import MEETING, Item
from openbrain.text.redact import redact

SHORTEST_COPY, LONGEST_COPY = 4, 24
"""A copy is known by its opening words. Fewer than four could be anybody's."""
TELLING_TURNS, SHORTEST_TURN = 3, 6


class Openings:
    """Finds texts inside others, however they were wrapped and quoted."""

    def __init__(self) -> None:
        self._by_start = defaultdict[tuple[str, ...], set[tuple[str, ...]]](set)

    def add(self, text: str) -> None:
        words = _words(text[:2000])[:LONGEST_COPY]
        if len(words) >= SHORTEST_COPY:
            self._by_start[words[:SHORTEST_COPY]].add(words)

    def occur_in(self, text: str) -> bool:
        words = _words(text) if self._by_start else ()
        return any(
            words[at : at + len(opening)] == opening
            for at in range(len(words))
            for opening in self._by_start.get(words[at : at + SHORTEST_COPY], ())
        )


def meeting_names(parts: Iterable[Item]) -> list[str]:
    """Its longest turns. Any one of them tells the meeting, whatever its file or speakers."""
    turns = {_words(redact(part.text)) for part in parts if part.kind == MEETING}
    longest = sorted(turns, key=lambda turn: (len(turn), turn))[-TELLING_TURNS:]
    return [f"turn {' '.join(turn)}" for turn in longest if len(turn) >= SHORTEST_TURN]


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))
