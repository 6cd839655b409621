"""Telling a line from its denial, which has all the same keywords."""

import re

_NEGATION = re.compile(r"(?i)\b(?:not|no|never|cannot|nicht|kein\w*|pas)\b|n['’]t\b")


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


_DENIED = re.compile(
    r"(?:\bnot\b|n.t\b|\bnever\b|\bno longer\b|\binstead of\b|\brather than\b)[^,;.]*"
)


def without_denials(folded: str) -> str:
    """The text without the clauses that it denies: "not tom, priya" keeps only Priya."""
    return _DENIED.sub("", folded)
