"""Compares the numbers, sums and dates of two texts by value, however each is spelt."""

import re
from datetime import date
from decimal import Decimal, InvalidOperation

from openbrain.text.calendar_words import MONTHS, WEEKDAYS
from openbrain.text.words import words

_DIGITS = r"\d+(?:[,.]\d+)*"
_SCALES = {
    **dict.fromkeys(("k", "thousand"), 10**3),
    **dict.fromkeys(("m", "mm", "mn", "mil", "mio", "million", "millions"), 10**6),
    **dict.fromkeys(("b", "bn", "billion", "billions"), 10**9),
}
_CURRENCY = r"[$€£¥₹]|(?<![a-z])(?:usd|eur|gbp|chf|dollars?|euros?|pounds?)\b"
_FIGURE = re.compile(
    rf"(?P<before>(?:{_CURRENCY}) ?)?(?P<digits>{_DIGITS})"
    rf"(?:[ -]?(?P<scale>{'|'.join(_SCALES)})\b)?(?P<after>(?= ?(?:{_CURRENCY})(?! ?\d)))?",
    re.I,
)
_SPELLED = {
    word: value
    for names, first, step in (
        ("two three four five six seven eight nine ten eleven twelve thirteen fourteen", 2, 1),
        ("fifteen sixteen seventeen eighteen nineteen", 15, 1),
        ("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    )
    for place, word in enumerate(names.split())
    for value in [first + place * step]
}
_ALSO_MEANS = {"one": 1, "first": 1, "second": 2, "third": 3, "fourth": 4, "dozen": 12, "noon": 12}
"""Too common to be claims in a line, but they bear out a digit."""
_LARGE = ("hundred", "thousand", "million", "billion")
_NUMERIC_DATE = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)(?:/(\d\d)(?:\d\d)?)?\b|\b\d{4}-(\d\d)-\d\d")
_ENGLISH = (
    "january february march april may june july august september october november december",
    "monday tuesday wednesday thursday friday saturday sunday",
)
_DAY_NAMES = frozenset(" ".join(_ENGLISH).split()) - {"march", "may"}


def missing_figures(text: str, evidence: str) -> list[str]:
    """The numbers, sums, months and weekdays of `text` that `evidence` does not have."""
    said, claimed = set(words(evidence)), words(_FIGURE.sub(" ", text))
    figures = list(_FIGURE.finditer(evidence)) if _may_count(text, claimed) else []
    values = {value for found in figures for value in _values(found)}
    values |= {_plain(found["digits"]) for found in figures}
    values |= {str(value) for word, value in (_SPELLED | _ALSO_MEANS).items() if word in said}
    sums = {value for found in figures if _may_be_money(found) for value in _values(found)}
    missing = [
        found[0]
        for found in _FIGURE.finditer(text.replace(":00", ""))
        if not _values(found) & (sums if _is_money(found) else values)
    ]
    missing += (word for word in claimed if word in _SPELLED and str(_SPELLED[word]) not in values)
    return missing + [w for w in claimed if (w in _LARGE or w in _DAY_NAMES) and w not in said]


def other_spellings(text: str, *, translated: bool) -> str:
    """The other ways to write the dates in `text`: "August" for "Aug" or "8/15".

    Short forms are often other words, so only full names are `translated`.
    """
    said, found = set(re.findall(r"[^\W\d_]+", text.lower())), list[str]()
    numbered = set[int]()
    for first, second, year, month in _NUMERIC_DATE.findall(text):
        numbered |= {int(part) for part in (first, second, month) if part}
        found += [f"20{year} 19{year}"] if year not in ("", "19", "20") else []
    for names, english in zip((MONTHS, WEEKDAYS), map(str.split, _ENGLISH), strict=True):
        meant = {names[word] for word in said & names.keys() if len(word) > 3 or word == "mai"}
        own = {name for name in names if any(full.startswith(name) for full in english)}
        short = {names[word] for word in said & own} | (numbered if names is MONTHS else set())
        found += (n for n in names if names[n] in (short if n in own else ()))
        found += (n for n in names if translated and names[n] in meant)
    return " ".join(found)


def without_day(text: str, day: date) -> str:
    """`text` less that day where it only tells which one is meant, as in "the 3 March report".

    After "by" or "on" it would be a deadline, and stays.
    """
    month = "|".join(name for name, number in MONTHS.items() if number == day.month)
    nth = rf"{day.day}(?:st|nd|rd|th)?"
    dated = rf"(?:(?:{month})\.? {nth}|{nth} (?:{month}))"
    return re.sub(rf"(?i)\b(the|first|second|\w+['’]s) {dated} (?=[^\W\d])", r"\1 ", text)


def has_figure(text: str) -> bool:
    return _may_count(text, words(text))


def _may_count(text: str, claimed: list[str]) -> bool:
    return bool(_FIGURE.search(text)) or any(word in _SPELLED for word in claimed)


def _is_money(found: re.Match[str]) -> bool:
    return bool(found["before"]) or found["after"] is not None


def _may_be_money(found: re.Match[str]) -> bool:
    """People leave the sign off "5MM" and "17,000", but a bare 2 is no sum."""
    return _is_money(found) or bool(found["scale"]) or "," in found["digits"]


def _values(found: re.Match[str]) -> set[str]:
    """What the figure may mean. In "5 m" the letter may be a scale or a unit."""
    plain, scale = _plain(found["digits"]), (found["scale"] or "").lower()
    if not scale:
        return {plain}
    try:
        scaled = f"{(Decimal(plain) * _SCALES[scale]).normalize():f}"
    except InvalidOperation:
        return {plain}
    return {scaled, plain} if len(scale) == 1 and not _is_money(found) else {scaled}


def _plain(number: str) -> str:
    """1,200.00 and 1200 are one number, and so are 2.70 and 2.7."""
    whole = re.sub(r"[,.](?=\d{3}(?!\d))", "", number).replace(",", ".")
    return (whole.rstrip("0").rstrip(".") if "." in whole else whole).lstrip("0") or "0"
