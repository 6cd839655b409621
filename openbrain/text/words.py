"""The words that carry a text's meaning, for cheap comparisons."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but
    by can could d did do does doing don for from get got had has have having he her here hers hi
    him his how i if in into is it its just let ll m me might more most much must my no nor not now
    of off ok on once one only or other our ours out over own please re s same shall she should so
    some such t than thank thanks that the their them then there these they this those through to
    too under until up us ve very was we were what when where which while who whom why will with
    would you your yours""".split()  # noqa: SIM905
)

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{_CJK}]+)|[^\W_{_CJK}]+")


def fold(text: str) -> str:
    """`text` without case and accents."""
    if text.isascii():
        return text.lower()
    split = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", split))


def words(text: str) -> list[str]:
    """The folded words. Chinese, Japanese and Korean come as overlapping pairs of characters."""
    found: list[str] = []
    for match in _WORD.finditer(fold(text)):
        if run := match[1]:
            found += (run[i : i + 2] for i in range(max(1, len(run) - 1)))
        else:
            found.append(match[0])
    return found


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=20_000)
def keywords(text: str) -> frozenset[str]:
    """The stems of the words that are not stop words."""
    return frozenset(stem(word) for word in words(text) if word not in STOP_WORDS)


def likeness(a: str, b: str) -> float:
    """The share of all their keywords that two texts have in common, from 0 to 1."""
    ours, theirs = keywords(a), keywords(b)
    return len(ours & theirs) / (len(ours | theirs) or 1)


_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def bare_words(name: str) -> list[str]:
    """The words of a name as typed on an English keyboard: Wałęsa gives walesa, O'Neil oneil."""
    return words(re.sub("['’]", "", fold(name).translate(_LETTERS)))
