"""Matches a name with its short form: "SW" with "Southwest", "NP" with "North Pier"."""

import re
from collections.abc import Iterator

from openbrain.text.words import STOP_WORDS, keywords, words

LONGEST = 5
_SHORT = re.compile(rf"\b[A-Z]{{2,{LONGEST}}}\b")
_NAMES = re.compile(r"\b[A-Z]\w+(?:(?: [-&] | (?:of|and|for) |[ -])[A-Z]\w+)*")
_PARTED = re.compile(r"\b[A-Z]{1,3}(?:[&.][A-Z]{1,3})+\b")
_USUAL = [
    pair.split("=")
    for pair in re.split(
        r",\s+",
        """sr=senior, jr=junior, mgr=manager, asst=assistant, dir=director, dept=department,
        admin=administrative, assoc=associate, exec=executive, eng=engineer, prof=professor,
        corp=corporation, co=company, inc=incorporated, ltd=limited, intl=international,
        vp=vice president, svp=senior vice president, evp=executive vice president,
        md=managing director, ceo=chief executive officer, cfo=chief financial officer,
        coo=chief operating officer, cto=chief technology officer, hr=human resources,
        dep t=department, acct=accounting, acct=account, acctg=accounting, co=county,
        govt=government, univ=university, mgmt=management, ops=operations, ny=new york,
        nyc=new york, sf=san francisco, uk=united kingdom, eu=european union""",
    )
]
_UNIT = re.compile(r"(?i)(?<=\d)[a-z]{2,4}\b")
_JOINED = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_NO_NAMES = STOP_WORDS | {"pm", "fw", "fwd", "fyi", "cc", "ps"}


def other_forms(claim: str, evidence: str, seen: frozenset[str]) -> str:
    """The names in `claim` that `evidence` has in a shorter or a longer form.

    Two letters fit many names, so a long form must be among the stems that the reader has `seen`.
    """
    short = {word for word in _SHORT.findall(evidence) if word.lower() not in _NO_NAMES}
    spelt_out = [
        " ".join(name)
        for name in _runs(claim)
        if keywords(" ".join(name)) <= seen and any(_abbreviates(each, name) for each in short)
    ]
    initials = {_initials(name) for name in _runs(evidence)}
    said, claimed = f" {' '.join(words(evidence))} ", words(claim)
    # An address runs a name together.
    spelt_out += (" ".join(name) for name in _runs(claim) if f" {''.join(name).lower()} " in said)
    spelt_out += (full for brief, full in _USUAL if f" {brief} " in said)
    spelt_out += (brief for brief, full in _USUAL if brief in claimed and f" {full} " in said)
    spelt_out += (_JOINED.sub(" ", n) for n in _NAMES.findall(evidence) if _JOINED.search(n))
    spelt_out += ("".join(name) for name in _runs(evidence) if "".join(name) in claim)
    spelt_out += _UNIT.findall(evidence)
    joined = [name for name in _PARTED.findall(claim) if re.sub(r"\W", "", name) in short]
    joined += (re.sub(r"\W", "", name) for name in _PARTED.findall(evidence))
    return " ".join([*spelt_out, *joined, *initials.intersection(_SHORT.findall(claim))])


def _runs(text: str) -> Iterator[list[str]]:
    """Each series of neighbouring words with a capital, and each part of one."""
    for found in _NAMES.findall(text):
        name = re.findall(r"\b[A-Z]\w+", found)
        for start in range(len(name)):
            ends = range(start + 1, min(start + LONGEST, len(name)) + 1)
            yield from (name[start:end] for end in ends)


def _initials(name: list[str]) -> str:
    return "".join(word[0] for word in name)


def _abbreviates(short: str, name: list[str]) -> bool:
    if len(name) > 1:
        return short == _initials(name)
    return bool(re.match(".*".join(short), name[0], re.I))
