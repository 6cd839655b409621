"""The other names that a sender or a recipient goes by."""

import re
from collections.abc import Iterable

from openbrain.sources.item import Person
from openbrain.text.words import words
from openbrain.wiki.people import name_of

SHORTEST_FIRM = 5

_USUAL = """james jim jimmy jamie, robert bob bobby, william bill billy, richard rick dick,
    david dave, michael mike mick, joseph joe, thomas tom tommy, john jack johnny, anthony tony,
    andrew andy drew, charles chuck charlie, edward ed eddie ted, stephen steven steve, daniel
    danny, nicholas nick, lawrence larry, gerald jerry, henry hank, jacob jake, kenneth kenny,
    francis frank, elizabeth liz lizzie beth betsy, katherine kathryn kathleen kate katie kathy,
    catherine cathy kate, margaret maggie meg peggy, susan sue susie, deborah debra debbie,
    jennifer jenny, rebecca becky, patricia patty trish, victoria vicky, cynthia cindy,
    sandra sandy, judith judy, abigail abby, amanda mandy"""
_SAME_NAME = [set(names.split()) for names in _USUAL.split(",")]


def names_for(claim: str, people: Iterable[Person]) -> str:
    """The words of `claim` that name one of them: Jeff for Jeffrey, or Winn for dwinn@."""
    people = list(people)
    full = {word for person in people for word in words(name_of(person))}
    known = set[str]().union(*(names for names in _SAME_NAME if names & full))
    known.update(part for person in people for part in _run_into(person.address))
    return " ".join(
        word
        for word in words(claim)
        if word in known or (len(word) > 2 and any(each.startswith(word) for each in full))
    )


def _run_into(address: str) -> list[str]:
    """The surname after one or two initials, and the firm at the start of a domain."""
    mailbox, _, domain = address.partition("@")
    name, firm = re.split(r"[^a-z]", mailbox)[0], domain.partition(".")[0]
    surnames = [name[start:] for start in (1, 2) if len(name) - start > start + 1]
    return [*surnames, *(firm[:end] for end in range(SHORTEST_FIRM, len(firm)))]
