"""What the owner's yes and no teach the reader."""

from collections.abc import Sequence
from itertools import pairwise

from openbrain.text.words import words

_LIKE = 0.25
"""Sentences that share less of their wording say nothing about each other."""
_FOR_THE_SAME = 4.0
_FOR_ANY, _MOST_FOR_ANY = 0.04, 0.6


class Verdicts:
    def __init__(self, verdicts: Sequence[tuple[str, bool]]) -> None:
        self._said = [(_wording(quote), 1 if yes else -1) for quote, yes in verdicts]
        leaning = _FOR_ANY * sum(sign for _, sign in self._said)
        self._leaning = max(-_MOST_FOR_ANY, min(_MOST_FOR_ANY, leaning))

    def shift(self, sentence: str) -> float:
        """The log-odds to add: much for a sentence like one they judged, a little for any."""
        ours = _wording(sentence)
        alike = ((len(ours & said) / (len(ours | said) or 1), sign) for said, sign in self._said)
        near = sum(sign * share for share, sign in alike if share >= _LIKE)
        return self._leaning + _FOR_THE_SAME * max(-1.5, min(1.0, near))


def _wording(sentence: str) -> frozenset[str]:
    """Its words and pairs of words, since "keep me posted" is all stop words."""
    said = words(sentence)
    return frozenset((*said, *map(" ".join, pairwise(said))))
