"""Reducing a text to the terms by which projects and themes are recognised."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from openbrain.text.calendar_words import MONTHS, WEEKDAYS
from openbrain.text.words import STOP_WORDS, fold, stem, words

BREAK = "|"
"""Stands between two terms that are not neighbours."""

_NOISE = re.compile(
    r"(?<!\S)\S*(?:@|://|www\.)\S*|\.(?i:docx?|xlsx?|pptx?|pdf|txt|csv|md)\b|\b\d\d?/\d[\d/]*"
)
_TOKEN = re.compile(r"[^\W_]+(?:['’]\w+|&[A-Z]\w*)?|[^\w \t-]|\n|(?<= )-")
_DATES = (MONTHS.keys() | WEEKDAYS.keys()) - {"sun", "mars", "mayo"}
_REPLY = re.compile(r"(?i)^(?:\W*(?:re|fwd?|aw|wg|sv|tr|rv|automatic reply)\s*:)+\s*")


def _stems(listed: str) -> frozenset[str]:
    return frozenset(map(stem, listed.split()))


EVERYDAY = _stems(
    """able ago already always another anyone anything around ask attach attachment available away
    back best better call cc check cheers come copy couple day dear discuss done early else end
    even ever every everyone everything feel find fine first follow forward free fw fwd fyi give go
    going good great happy hear hello help hey hope however know last late later least less like
    little long look lot made make many may maybe mean meet message mail email minute month morning
    afternoon evening need never new next night note number original part per possible probably put
    question quick rather really receive regards reply right said say see seem send sent several
    since someone something soon sorry sound start still subject sure take talk tell thing think
    thought time today together told tomorrow tonight try two three update use via want way week
    well whether wish within without work write wrote year yes yesterday yet hour pm am est cst pst
    cet utc inc corp co ltd llc lp gmbh ag plc mr mrs ms dr fax phone tel urgent important asap
    reminder revised final draft latest confidential privileged info information weekly daily
    monthly weekend lunch dinner breakfast coffee file importance high low pls thx sync catch
    mtg conf appt standup retro zoom ooo recap quick hi oops wow re automatic accepted canceled
    com previously
    aber als auch auf aus bei bitte danke das dass dem den der des die ein eine einen fur hallo
    ich ist mit nicht noch sich sie sind und uns vom von wir zum zur avec dans des est les merci
    nous par pas pour que qui sur une vous con del gracias las los para por una"""
)
"""The words of any working day, which say nothing of what a message is about."""

GENERAL = _stems(
    """account action address agenda agreement agmt amendment analysis announcement approval
    article budget business change comment committee company conference confirm confirmation
    contact contract corporation cost credit customer data date deadline deal department detail
    document due estimate event expense feedback form group holiday idea invitation invoice issue
    item legal letter list management market master memo model name news notice offer office order
    outline paper payment people plan policy presentation price problem process product program
    project proposal rate report request response result resume review sale schedule service
    sheet slide staff status strategy summary support system task team term test training trip
    vacation version visit bank capital global holdings international limited national partners
    resources trust north south east west nda isda gtc msa sow rfp rfq loi mou dpa guaranty
    energy comments minutes university"""
)
"""The nouns of any office. They can be part of a matter's name, but are none by themselves."""

PLACES = _stems(
    """africa america asia australia brazil britain california canada china england europe florida
    france germany india italy japan mexico spain texas uk usa amsterdam atlanta austin berlin
    boston brussels calgary chicago dallas denver dubai dublin houston london madrid miami munich
    paris portland seattle singapore sydney tokyo toronto vancouver washington york zurich
    alabama alaska arizona arkansas carolina colorado connecticut dakota delaware georgia hawaii
    idaho illinois indiana iowa kansas kentucky louisiana maryland massachusetts michigan minnesota
    mississippi missouri montana nebraska nevada ohio oklahoma oregon pennsylvania tennessee utah
    vermont virginia wisconsin wyoming alberta ontario quebec scotland wales ireland bavaria"""
)
"""Many unrelated things happen in these, so one alone is a weak name."""


class Term(NamedTuple):
    key: str
    """The stem, which all its spellings share, or `BREAK`."""
    spelling: str
    opens: bool
    """It starts a sentence or a line, so its capital proves nothing."""


def terms(text: str) -> Iterator[Term]:
    """Yield the text's terms in order, with a break for each mark and stop word."""
    opens, before = True, ""
    for token in _TOKEN.findall(_NOISE.sub("\n", text)):
        word = token[:-2] if token.endswith(("'s", "’s")) else token
        small_number = word.isdigit() and len(word) < 3
        keys = (word,) if small_number and before.isupper() else _keys(word)  # as in SOC 2
        for key in keys:
            yield Term(key, word, opens)
        opens, before = token in '\n.!?:>*•#-"', word


def keys_of(text: str) -> frozenset[str]:
    return frozenset(term.key for term in terms(text)) - {BREAK}


def is_common(key: str) -> bool:
    """Tell whether any office uses the word, so that it is no name by itself."""
    return key in _common_words()


@cache
def _common_words() -> frozenset[str]:
    lines = Path(__file__).with_name("common_words.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if line[0] != "#" for word in line.split())


def subject_of(title: str) -> str:
    """Return a title without its Re: and Fwd:."""
    return _REPLY.sub("", title)


@lru_cache(maxsize=50_000)
def _keys(word: str) -> tuple[str, ...]:
    """Chinese, Japanese and Korean give several terms for a run of letters."""
    folded = fold(word)
    parts = [folded.replace("&", "")] if "&" in word else words(word)
    if len(parts) > 1 and word.isalnum():
        return tuple(parts)
    if len(parts) != 1 or not 2 <= len(word) <= 24 or word[0].isdigit():
        return (BREAK,)
    if folded in STOP_WORDS or folded in _DATES:
        return (BREAK,)
    return (stem(parts[0]),)
