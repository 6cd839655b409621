"""The phrases of a text that could name a theme: pairs of words, and names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from openbrain.text.calendar_words import MONTHS, WEEKDAYS
from openbrain.text.words import STOP_WORDS, fold, stem

_ADDRESS = re.compile(r"(?<!\S)\S*(?:@|://|www\.)\S*")
_TOKEN = re.compile(r"[^\W_]+(?:['’]\w+)?|[^\w \t]|\n")
# The words of any working day, which say nothing of what a message is about.
_EVERYDAY = frozenset(
    map(
        stem,
        """able ago already always another anyone anything around ask attach available away back
        best better call cc check cheers come comment copy couple day dear discuss done early else
        end even ever every everyone everything feel find fine first follow forward free fw fwd fyi
        give go going good great happy hear hello help hey hope however know last late later least
        less like little long look lot made make many may maybe mean meet message mail email minute
        month morning afternoon evening need never new next night note number original part per
        possible probably put question quick rather really receive regards reply right said say see
        seem send sent several since someone something soon sorry sound start still subject sure
        take talk tell thing think thought time today together told tomorrow tonight try two three
        update use via want way week well whether wish within without work write wrote year yes
        yesterday yet hour pm am est cst pst cet utc inc corp ltd llc
        mr mrs ms dr pdf doc xls fax phone tel
        aber als auch auf aus bei bitte danke das dass dem den der des die ein eine einen fur hallo
        ich ist mit nicht noch sich sie sind und uns vom von wir zum zur avec dans des est les merci
        nous par pas pour que qui sur une vous con del gracias las los para por una
        """.split(),  # noqa: SIM905
    )
)


class Phrase(NamedTuple):
    key: tuple[str, ...]
    """The stems, which all its spellings share."""
    spelling: str


def phrases(text: str, *, names: bool) -> Iterator[Phrase]:
    """With `names`, also each word that has a capital and stands between words that have none."""
    before, before_key = "\n", ""
    for token, after in pairwise(_TOKEN.findall(_ADDRESS.sub("\n", text) + "\n")):
        word = token[:-2] if token.endswith(("'s", "’s")) else token
        key = _key(word)
        if key and before_key and key != before_key:
            yield Phrase((before_key, key), f"{before} {word}")
        if key and names and word[0].isupper() and before[0].islower() and not after.istitle():
            yield Phrase((key,), word)
        before, before_key = word, key


@lru_cache(maxsize=50_000)
def _key(word: str) -> str:
    """Empty for what cannot be part of a theme, such as a number, a code or a common word."""
    folded = fold(word)
    short_code = len(word) <= 3 and word[0].isupper() and word[1:].isdigit()  # Q2, S3
    if not (short_code or word.isalpha()) or len(word) > 24 or folded in STOP_WORDS:
        return ""
    if folded in MONTHS or folded in WEEKDAYS:
        return ""
    if len(word) < 3 and not (len(word) == 2 and word.isupper()):
        return ""
    return "" if stem(folded) in _EVERYDAY else stem(folded)
