"""Settling two facts that disagree, once an answer plainly picks one."""

import re
from dataclasses import replace

from openbrain.text.negation import without_denials
from openbrain.text.words import fold, keywords, words
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, Status, entry_id
from openbrain.wiki.layout import archived
from openbrain.wiki.people import OWNER

_PLACE = re.compile(
    r"\W*(?:the )?(?:(first|1st|former|1)|second|2nd|latter|2)"
    r"(?: one)?(?: is (?:right|correct))?\W*"
)
_UNSURE = re.compile(
    r"\b(?:neither|both|either|maybe|perhaps|unsure|sure|know|wrong|incorrect|false|outdated|old"
    r"|was|used to|ask|depends)\b|\?"
)


def settle(draft: Draft) -> None:
    for new in draft.entries(Kind.FACT):
        if not (new.live and new.contests):
            continue
        question = draft.get(entry_id(Kind.QUESTION, "contest", new.id))
        old = draft.get(new.contests)
        if question and old and old.live and (verdict := picked(question.answer, old, new)):
            right, wrong = verdict
            if draft.ledger.edited(question.id, "answer") or not _is_owners(wrong, draft):
                draft.put(replace(right, contests=""))
                draft.put(replace(wrong, contests="", until=draft.today))
    _release(draft)


def _release(draft: Draft) -> None:
    """A fact whose rival was deleted or replaced is contested no longer, and needs no question."""
    for fact in (fact for fact in draft.entries(Kind.FACT) if fact.contests):
        rival = draft.get(fact.contests)
        if fact.live and not (rival and rival.live):
            draft.put(replace(fact, contests=""))
            for name in (fact.id, fact.contests):
                question = draft.get(entry_id(Kind.QUESTION, "contest", name))
                if question and question.live:
                    draft.put(archived(replace(question, status=Status.DROPPED), draft.today))


def picked(answer: str, first: Entry, second: Entry) -> tuple[Entry, Entry] | None:
    """The right fact and the wrong one: by place, or by a word that only one of them has."""
    answer = fold(answer)
    ours, theirs, said = map(_terms, (first.text, second.text, without_denials(answer)))
    for_first, for_second = said & (ours - theirs), said & (theirs - ours)
    for right, wrong in ((first, second), (second, first)):
        if words(answer) == words(right.text):
            return right, wrong
    if bool(for_first) != bool(for_second):
        # A number that neither fact has makes the answer a third claim.
        third = any(not word.isalpha() for word in said - ours - theirs)
        if third or _UNSURE.search(answer):
            return None
        return (first, second) if for_first else (second, first)
    if place := _PLACE.fullmatch(answer):
        return (first, second) if place[1] else (second, first)
    return None


def _terms(text: str) -> frozenset[str]:
    return keywords(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text))


def _is_owners(fact: Entry, draft: Draft) -> bool:
    said = not fact.evidence or any(cited.author == OWNER for cited in fact.evidence)
    return said or draft.ledger.edited(fact.id, "text")
