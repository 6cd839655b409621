"""Telling when one statement gives a new amount or date for what another stated."""

import re
from functools import lru_cache
from typing import NamedTuple

from openbrain.text.calendar_words import MONTHS, any_of
from openbrain.text.negation import is_negated
from openbrain.text.words import fold, keywords

_NUMBER = r"\d(?:[\d,.]{0,18}\d)?"
_MONTH = rf"(?:{any_of(MONTHS)})\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_VALUES = {
    "amount": re.compile(
        rf"[$€£¥] ?{_NUMBER}(?: ?(?:k|mm?|million|billion)\b)?"
        rf"|\b{_NUMBER} ?(?:€|(?:eur|usd|gbp|chf)\b)"
    ),
    "date": re.compile(
        rf"\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}\b)(?:,? \d{{4}})?|\b\d{{4}}-\d\d-\d\d"
    ),
}
_FORMERLY = re.compile(r"\b(?:from|was|instead of|not) $")
_FRAMING = keywords(
    """new now revised updated final current latest moved moves changed set scheduled planned
    postponed pushed slipped rose went goes raised lowered dropped comes instead date price cost
    total amount quote per year month week decided agreed confirmed news update"""
)


class Valued(NamedTuple):
    kind: str
    value: frozenset[str]
    subject: frozenset[str]


@lru_cache(maxsize=4096)
def valued(text: str) -> Valued | None:
    """Part a statement into its one amount or date, and the words of what has it."""
    said = fold(text[:600])
    for kind, pattern in _VALUES.items():
        found = [m[0] for m in pattern.finditer(said) if not _FORMERLY.search(said[: m.start()])]
        if len(found) > 1:
            return None
        if found:
            bare = re.sub(r"(?<=\d)(?:st|nd|rd|th|,)", "", found[0])
            value = frozenset(
                p[:3] if p.isalpha() else p for p in re.findall(r"[\d.]*\d|[a-z]+", bare)
            )
            return Valued(kind, value, keywords(pattern.sub(" ", said)) - _FRAMING)
    return None


def replaces(new: str, old: str) -> bool:
    """True if both are about the same thing in nearly the same words, and the value differs."""
    ours, theirs = valued(new), valued(old)
    if not (ours and theirs) or ours.kind != theirs.kind or is_negated(new) or is_negated(old):
        return False
    fewer, more = sorted((ours.subject, theirs.subject), key=len)
    same = bool(fewer) and fewer <= more and len(more) - len(fewer) <= (len(fewer) > 1)
    return same and not (ours.value <= theirs.value or theirs.value <= ours.value)
