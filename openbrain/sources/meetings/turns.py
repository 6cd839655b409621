"""Spoken turns, put together from the scraps into which captions cut them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from openbrain.text.clean import one_line

_INTERJECTION = 5
"""The most words that another speaker can put into the middle of a sentence."""
_MURMUR = re.compile(r"(?:(?:yeah|yep|yes|mhm|mm|hmm|uh|um|huh|ok|okay|right|oh)\b\W*){1,9}", re.I)
_LEADS_ON = re.compile(r"(?:,|\b(?:a|and|at|before|by|for|I|I'll|of|on|the|to|until|with))$")


class SpokenTurn(NamedTuple):
    speaker: str
    """Empty if the transcript gives no name."""
    text: str


def is_unfinished(text: str) -> bool:
    return not text.rstrip("\"'”’ ").endswith(tuple(".?!。？！"))


def is_murmur(text: str) -> bool:
    return bool(_MURMUR.fullmatch(text))


def joined(scraps: Iterable[SpokenTurn]) -> list[SpokenTurn]:
    """One turn for each run of a speaker. A sentence that others talk across is kept whole."""
    runs: list[tuple[str, list[str]]] = []
    for speaker, text in scraps:
        if text := text.strip():
            if (run := _continued(runs, speaker, text)) is None:
                runs.append((speaker, [text]))
            else:
                run.append(text)
                while runs[-1][1] is not run and all(map(is_murmur, runs[-1][1])):
                    runs.pop()
    return [SpokenTurn(speaker, one_line(" ".join(run))) for speaker, run in runs]


def _continued(runs: list[tuple[str, list[str]]], speaker: str, text: str) -> list[str] | None:
    for back, (who, run) in enumerate(reversed(runs[-4:])):
        if who == speaker:
            goes_on = text[0].islower() or _LEADS_ON.search(run[-1][-10:])
            return run if not back or (who and goes_on and is_unfinished(run[-1])) else None
        if sum(len(scrap.split()) for scrap in run[: _INTERJECTION + 1]) > _INTERJECTION:
            break
    return None
