"""Tells whether a passage holds the sort of thing that an English question asks for."""

import re

from openbrain.text.calendar_words import MONTHS, WEEKDAYS, any_of
from openbrain.text.words import STOP_WORDS, fold, keywords, words

FRAMING = keywords(
    "many long often big anyone somebody anybody exactly actually currently know name called kind"
    " role still need going supposed say said tell told"
)
"""Words that shape a question, and that its answer has no reason to repeat."""

_DAYS = {name: n for name, n in (MONTHS | WEEKDAYS).items() if name not in ("may", "sat", "sun")}
_SMALL = r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|hundred|half|free)\b"
_TIME = (
    rf"(?i)\b{any_of(_DAYS)}|\b(?:mon|tues|wednes|thurs|fri|satur|sun)days\b|\bmay \d|\d[/:.-]\d"
    r"|\d ?[ap]\.?m\b|\b\d+(?:st|nd|rd|th)\b|\b(?:19|20)\d\d\b|\bq[1-4]\b"
    r"|\b(?:today|tonight|tomorrow|noon|days?|weeks?|months?|years?|spring|summer|autumn|winter)\b"
)
_MONEY = (
    r"(?i)[$€£¥₹] ?\.?\d|\d ?(?:[$€£%]|k\b|mm?\b|million|billion|usd|eur|gbp|chf|dollar|pound|cent)"
    r"|\d[.,]\d\d|\b(?:usd|eur|gbp|chf) ?\d|\bfree\b"
)
_SORTS = [
    (re.compile(asking, re.I), re.compile(answer))
    for asking, answer in (
        (r"\be-?mail address\b", r"\w@\w"),
        (r"\b(?:phone|fax|mobile|cell|extension)\b", r"\d{3}"),
        (r"\baddress\b", r"\d+,? [A-Z]\w+|[A-Z]\w+ \d+\b|\w@\w"),
        (r"\bhow much\b.*\b(?:cost|pay|paid|charge)|\bwhat\b.*\b(?:cost|price|fee)\b", _MONEY),
        (r"^(?:by |until |since )?when\b|\b(?:what|which) (?:day|date|time|month|year)\b", _TIME),
        (r"\bhow (?:much|many|big|long|large|old|far|high)\b|\bnumber\b", rf"(?i)\d|{_SMALL}"),
    )
]
_YES_OR_NO = re.compile(r"(?i)(?:do|does|did|is|are|was|were|will|can|should|must|has|have) ")
_WANTS_A_NAME = re.compile(r"(?i)^(?:\w+ )?(?:who|whom|whose|where)\b")
_WHO_IS = re.compile(
    r"^(?i:who is|what is(?=.* role\b)) ((?:[A-Z][\w.-]* ?){1,4})(?:['’]s role|\(.*\))?\?*$"
)
_CAPITAL = re.compile(r"\b[^\W\d_a-z][\w'’-]+")


def names_in(question: str) -> frozenset[str]:
    """The stems of the names and figures in a question, unless it has capitals throughout."""
    rest = question.partition(" ")[2]
    named = [*_CAPITAL.findall(rest), *re.findall(r"\d{3,}", rest)]
    return keywords(" ".join(named)) if re.search(r"\b[a-z]", rest) else frozenset()


def could_answer(question: str, passage: str) -> bool:
    """False if a date, sum, name or the like is asked for, and the passage brings none."""
    if who := _WHO_IS.match(question):
        name = "|".join(map(re.escape, who[1].split()))
        role = rf"\b(?:{name})(?:,| is| as| \(| [-–—]) ?(?:now )?(?:our|my|your|the|their|an?) \w"
        does = rf"\b(?:{name}) (?:runs|heads|leads|manages|handles|works|reports|joined|joins)\b"
        return bool(re.search(f"{role}|{does}", passage))
    if _YES_OR_NO.match(question):  # only a passage that speaks of the matter itself can say
        matter = keywords(question) - names_in(question) - FRAMING
        if 2 * len(matter & keywords(passage)) < len(matter):
            return False
    asked = set(words(question))
    for asking, answer in _SORTS:
        if asking.search(question):
            return any(
                not found[0].isalpha() or fold(found[0]) not in asked
                for found in answer.finditer(passage)
            )
    if _WANTS_A_NAME.match(question):
        named = set(words(" ".join(_CAPITAL.findall(passage)))) - asked - STOP_WORDS
        return bool(named or re.search(r"\b(?:I|[Ww]e|in|at|on)\b", passage))
    return bool(keywords(passage) - keywords(question))
