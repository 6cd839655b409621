"""Commitments as notes and minutes record them, where nobody is being spoken to."""

from collections.abc import Iterator
from dataclasses import replace

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage
from openbrain.readers.builtin.acts import CLEAR, Act
from openbrain.readers.builtin.audience import is_called
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.draft import Draft
from openbrain.readers.builtin.english import TASK_VERBS, topic
from openbrain.readers.builtin.notation import CAPITAL, either, pattern, phrases
from openbrain.sources.item import Person

_WHO = rf"(?P<who>{CAPITAL}\w+[ {CAPITAL}\w\w+])"
_TO_DO = pattern(r"(to[-]do[:]|(action[ item]|reminder|note to self):) (?P<action>\w.+)")
_MUST = pattern(r"[I ][still ](need to|have to|must) (?P<action>\w.+)")
_DEALS_WITH = pattern(
    r"\b(told|promised|send|e[-]mail|call|ask|tell|give|get|remind|ping|text|pay"
    rf"|(back|reply|talk|speak|up|send ...) (to|with)) {_WHO}\b"
)
_IS_TO = either("will, to, is going to, [has ](promised|agreed) to, said (he|she|they)('d|'ll)")
_ACTION_ITEM = pattern(
    rf"[(action[ item]|next step)s?: ]@?{_WHO}[, .{{1,100}}?,] {_IS_TO} "
    r"(?P<action>(?P<verb>_) (?!(on|in|by|at|from|next|today|tomorrow)\b).+)"
)
_NOBODY = phrases("I, we, it, this, that, they, he, she, you, need, have, want, how, remember")
_FOR_US = phrases("me, us")


def to_dos(clause: Clause) -> Iterator[Draft]:
    """In their own notes, owners give orders to themselves. So does every recipe, but undated."""
    named = _DEALS_WITH.search(clause.text)
    party = Person(name=named["who"]) if named and topic(named["who"]) else Person()
    if to_do := _TO_DO.match(clause.text) or (clause.due and _MUST.match(clause.text)):
        yield Draft(Act(True, to_do["action"], clause.due, CLEAR), True, party, [clause.number])
        return
    for act in clause.acts[:1]:
        if act.weight >= CLEAR and (act.due or (act.promise and party.name)):
            yield Draft(replace(act, promise=True), True, party, [clause.number])


def action_items(clause: Clause, passage: Passage, owner: Owner, *, own_note: bool) -> list[Draft]:
    """As in "Ann to book the room". Other people's count only in the owner's own notes."""
    item = _ACTION_ITEM.match(clause.text)
    if not item or item["verb"] not in TASK_VERBS or _NOBODY.match(item["who"]):
        return []
    by_owner = passage.trust is Trust.OWNER
    mine = all(is_called(Person(name=owner.name), name) for name in item["who"].split())
    if not (mine or (own_note and (clause.due or _FOR_US.search(clause.text)))):
        return []
    party = Person(name="" if mine else item["who"]) if by_owner else passage.item.author
    act = Act(mine == by_owner, item["action"], clause.due, CLEAR)
    return [Draft(act, mine, party, [clause.number])]
