"""What people say once a commitment is over, such as "the tap works again".

The same words are said of other things all day, so each rule looks at the commitment too.
"""

import re
from collections.abc import Iterable

from openbrain.readers.builtin import replies
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.english import topic
from openbrain.readers.builtin.loops import Loop
from openbrain.readers.builtin.notation import pattern, phrases
from openbrain.readers.builtin.signals import reports

_THING = r"(?P<thing>_( (?!until|till|before|yet|without)_){0,4}?)"
_STOP = r"($|(?=,| (after all|any[ ]more|last night|yesterday|this morning)\b))"
_NOT_WANTED = (
    pattern(rf"\b(I|we) don't need {_THING}{_STOP}"),
    pattern(rf"\b(don't (spend|waste) [any ][more ]time on|let's (drop|skip)) {_THING}{_STOP}"),
    pattern(rf"\bcancel my request for {_THING}{_STOP}"),
    pattern(rf"\bno {_THING} [is ]needed{_STOP}"),
    pattern(rf"^{_THING} (isn't|aren't) (needed|necessary){_STOP}"),
)
_DO_NOT = pattern(rf"(^|\b(so|please) )don't (?P<verb>_) {_THING}{_STOP}")
_IN_HAND = (
    pattern(rf"^[I |we ][just ](went|looked|read) (through|over) {_THING}{_STOP}"),
    pattern(rf"^(I|we) have {_THING} now{_STOP}"),
    pattern(rf"^{_THING} [just ](landed|hit (my|our) account){_STOP}"),
    pattern(rf"^{_THING} looks? (great|perfect|fantastic|lovely){_STOP}"),
    pattern(rf"^{_THING} (works|is working|are working) [_ ](now|again){_STOP}"),
)
_REMARKS = "[_ ](comments|feedback|edits|suggestions|input)"
_USES_A_REVIEW = phrases(
    f"""(based on|incorporat(ed|es)|address(ed|es)|reflects) your {_REMARKS},
    per your ({_REMARKS}|notes), thank(s| you) for (your|the) {_REMARKS}"""
)
_RECALLS_A_CALL = phrases(
    """as [we ][just ]discussed, per our (conversation|call|discussion),
    thanks for (calling|the call), (good|great|nice) (talking|speaking|chatting)"""
)


def is_not_wanted(clause: Clause, loop: Loop) -> bool:
    """Its creditor has no more use for it, says not to do it, or has done it instead."""
    order = None if clause.due else _DO_NOT.search(clause.text)
    if order and order["verb"].lower() == loop.verb_as_written.lower():
        return order["thing"].lower() in ("anything", "it", "them") or _is_its_thing(order, loop)
    done_instead = "myself" in clause.text and reports(clause.text, loop.verb_as_written)
    return (done_instead and bool(clause.topic & loop.things)) or _says(_NOT_WANTED, clause, loop)


def is_in_hand(clause: Clause, loop: Loop) -> bool:
    """Its creditor has the thing, or has made use of the review that they asked for."""
    if clause.acts or replies.looks_ahead(clause.text):
        return False
    if replies.wants_a_verdict(loop):
        return bool(_USES_A_REVIEW.search(clause.text))
    return _says(_IN_HAND, clause, loop)


def recalls_the_call(clause: Clause, loop: Loop) -> bool:
    """After "please call me", an "as we discussed" shows that they did."""
    return loop.is_a_call and bool(_RECALLS_A_CALL.search(clause.text)) and not clause.acts


def _says(rules: Iterable[re.Pattern[str]], clause: Clause, loop: Loop) -> bool:
    return any(_is_its_thing(match, loop) for rule in rules if (match := rule.search(clause.text)))


def _is_its_thing(match: re.Match[str], loop: Loop) -> bool:
    """It must be most of it: "no charts needed" does not call off a report with charts."""
    thing = topic(match["thing"])
    whole = 2 * len(thing) >= len(topic(loop.action) - loop.verb)
    return bool(thing) and thing <= loop.things and whole and not match.string.endswith("?")
