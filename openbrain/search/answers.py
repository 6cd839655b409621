"""Choosing the message that stands for its thread.

The closest match to a question is often the same question in somebody's mail, and every reply
shares its subject. What the searcher wants is the message that answers.
"""

import math
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from openbrain.archive.items import Stored
from openbrain.search.document import query_terms, terms
from openbrain.search.question import Asked
from openbrain.sources.item import Origin
from openbrain.text.words import keywords

if TYPE_CHECKING:
    from openbrain.search.ranking import Strength

WEIGHTS = {
    "matches": 1.2,
    "matches by its own words": 1.4,
    "matches by what it quotes": 0.6,
    "has the words": 1.0,
    "states the words": 1.4,
    "says more": 1.0,
    "is late": 0.6,
    "is the latest state": 1.5,
    "is by the owner": 1.4,
    "is by who is named": 0.7,
    "asks": -0.8,
    "answers": 0.7,
    "has that kind of answer": 1.0,
}
"""Rounded from a logistic fit to model-labelled questions about three mailboxes."""
RIVALS = 12
CHARACTERS = 4000
ENOUGH_WORDS = 15

_QUESTION = re.compile(
    r"(?i)\?|^(?:wh(?:o|at|en|ere|y|ich)|how|did|do|does|is|are|was|were|has|have|am|can|will)\b"
)
_ABOUT_ASKING = re.compile(r"(?i)\b(?:ask|request|question)")
_REQUEST = re.compile(r"(?i)\?|\b(?:please|could you|can you|let me know)\b")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_KINDS_OF_ANSWER = {
    re.compile(r"(?i)\bwhen\b|\bwhat (?:time|day|date)"): re.compile(
        r"(?i)\b\d\d?[:/]\d|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow"
        r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\d(?:st|nd|rd|th)\b"
    ),
    re.compile(
        r"(?i)\bhow (?:much|many|long|big|far)|\b(?:number|price|cost|address|rate|amount)\b"
    ): re.compile(r"\d\d|[$€£]"),
}


def best_answers(
    messages: Sequence[Stored], strength_of: Callable[[str], "Strength | None"], asked: Asked
) -> list[str]:
    """The refs of a thread's messages that pass the filters, the likeliest answer first."""
    messages = sorted(messages, key=lambda stored: (stored.item.at, stored.ref))
    strengths = {s.ref: strength for s in messages if (strength := strength_of(s.ref))}
    places = [at for at, stored in enumerate(messages) if stored.ref in strengths]
    strongest = sorted(places, key=lambda at: (-strengths[messages[at].ref].score, -at))[:RIVALS]
    rivals = {*strongest, *(at + 1 for at in strongest)}.intersection(places)
    merits = {at: _merit(messages, at, strengths, asked) for at in rivals}
    return [messages[at].ref for at in sorted(merits, key=lambda at: (-merits[at], -at))]


def _merit(
    messages: Sequence[Stored], at: int, strengths: dict[str, "Strength"], asked: Asked
) -> float:
    item, strength = messages[at].item, strengths[messages[at].ref]
    best = max(other.score for other in strengths.values()) or 1
    text, wanted = item.text[:CHARACTERS], set(query_terms(asked.topic))
    telling = wanted - terms(item.title)
    stated = " ".join(part for part in _SENTENCE_END.split(text) if not part.endswith("?"))
    says = math.log1p(min(len(keywords(text) - wanted), ENOUGH_WORDS)) / math.log1p(ENOUGH_WORDS)
    lateness = at / (len(messages) - 1)
    signs: dict[str, float] = {
        "matches": strength.score / best,
        "matches by its own words": strength.own,
        "matches by what it quotes": strength.quoted,
        "has the words": len(telling & terms(text)) / (len(telling) or 1),
        "states the words": len(telling & terms(stated)) / (len(telling) or 1),
        "says more": says,
        "is late": lateness,
        "is the latest state": asked.wants_latest * lateness * says,
        "is by the owner": asked.by_owner and item.origin is Origin.OWNER,
        "is by who is named": bool(wanted & terms(item.author.name)),
    }
    if _QUESTION.search(asked.topic) and not _ABOUT_ASKING.search(asked.topic):
        earlier = (s for s in reversed(messages[:at]) if s.item.author != item.author)
        asker = next(earlier, None)
        if asker and asker.ref in strengths and _REQUEST.search(asker.item.text[:CHARACTERS]):
            signs["answers"] = strengths[asker.ref].score / best
        signs["asks"] = "?" in text
        signs["has that kind of answer"] = any(
            question.search(asked.topic) and answer.search(text)
            for question, answer in _KINDS_OF_ANSWER.items()
        )
    return sum(WEIGHTS[name] * value for name, value in signs.items())
