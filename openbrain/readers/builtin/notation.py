"""The notation of the rules: regular expressions that read more like the phrases they find.

    a, b      a list of alternatives
    (a|b)     either
    [a ]      optional, so `[A-Z]` is the only character class
    _         any one word
    ...       up to 60 characters
    $         the end, apart from punctuation
    I'll      a contraction also stands for its full form

Everything else is as in `re`. Case is ignored.
"""

import re

CAPITAL = r"(?=(?-i:[A-Z]))"
"""Put before a word that must have a capital."""

_IRREGULAR = {"can't": "(?:can'?t|can ?not)", "won't": "(?:won't|will not)"}
_FULL_FORMS = {"'ll": "will", "'m": "am", "'re": "are", "'ve": "have", "'d": "would", "'s": "is"}
_SYMBOLS = {
    "(": "(?:",
    "[": "(?:",
    "]": ")?",
    "_": r"\w[\w'-]{0,30}",
    "...": ".{0,60}?",
    "$": r"(?=\W*$)",
}
_TOKEN = re.compile(r"\\.|\[A-Z\]|\(\?|\b[a-z]+n't|'(?:ll|m|re|ve|d|s)\b|\.\.\.|[(\[\]_$]")


def either(listing: str) -> str:
    """A list as one group, for use inside a longer rule."""
    return "(" + "|".join(re.split(r",\s+", listing.strip())) + ")"


def pattern(rule: str) -> re.Pattern[str]:
    return re.compile(_TOKEN.sub(lambda token: _expanded(token[0]), rule), re.IGNORECASE)


def phrases(listing: str) -> re.Pattern[str]:
    """Finds any one of the phrases in a list, as whole words."""
    return pattern(rf"(?<!\w){either(listing)}(?!\w)")


def _expanded(token: str) -> str:
    if token.endswith("n't"):
        return _IRREGULAR.get(token, f"{token[:-3]}(?:n'?t| not)")
    if token in _FULL_FORMS:
        return f"(?:{token}| {_FULL_FORMS[token]})"
    return _SYMBOLS.get(token, token)
