"""How a spoken turn is read otherwise than a mail.

A meeting is one thread with many subjects, so being in it ties a turn to no loop.
"""

import re
from dataclasses import replace

from openbrain.readers.batch import Passage
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.english import PAPERS
from openbrain.readers.builtin.loops import Loop
from openbrain.readers.builtin.notation import either, pattern, phrases
from openbrain.readers.builtin.reference import Reference
from openbrain.readers.proposals import Update
from openbrain.sources.item import MEETING

RECENT_TURNS = 2
"""For so many turns after a loop came up, "I'll do that" may be about it."""

_FILLER = re.compile(r",? \b(?:u[mh]+|erm?)\b,?|^(?:u[mh]+|erm?),? |, (?:like|you know),", re.I)
_STUTTER = re.compile(r"\b((?:[\w']+ ){0,2}[\w']+),? (?=\1\b)", re.I)
_THERE_AND_THEN = either(
    """go (through|over|first|next), (walk|talk|take) (you|us|me) through, run through,
    (start|begin) (with|by|off), kick [us |things ]off, recap, explain, repeat, pause, jump, hop,
    drop off$, [un]mute, scroll, zoom (in|out), speak up, say, show (you|me|us), pull [it |that ]up,
    hand [it ]over (to _)?$, let you go, be (honest|quick|brief), stop (there|here), hear,
    give you (an example|some context), (come|get) [back ]to (that|it)$, tell (me|us)"""
)
_IN_THE_ROOM = pattern(
    r"\b(I'll|we'll|let me|let's|gonna|going to|(can|could|would) you|please) "
    rf"[just |quickly |also ]{_THERE_AND_THEN}\b"
)
_OF_THE_CALL = phrases(
    """(my|your|the) (screen|mic|microphone|camera|headphones|headset), the recording$,
    in the chat, next slide, in a (second|sec|minute|moment), real quick"""
)


def spoken(passage: Passage, said: list[Clause]) -> list[Clause]:
    """The clauses without hesitations, and without what is done there and then."""
    if passage.item.kind != MEETING:
        return said
    fluent = (replace(c, text=_STUTTER.sub("", _FILLER.sub("", c.text))) for c in said)
    return [
        clause
        for clause in fluent
        if clause.due or not (_IN_THE_ROOM.search(clause.text) or _OF_THE_CALL.search(clause.text))
    ]


def at_hand(passage: Passage, said: list[Clause], loops: list[Loop]) -> list[Loop]:
    """The loops that a turn names, or that came up just before it."""
    if passage.item.kind != MEETING:
        return loops
    return [x for x in loops if _just_came_up(x, passage) or any(_names(c, x) for c in said)]


def supports(reference: Reference, update: Update) -> bool:
    """Whether a turn says enough for this update. What is promised in a room is done later."""
    loop, passage = reference.loop, reference.passage
    if passage.item.kind != MEETING:
        return True
    named = any(c.number in update.cite and _names(c, loop) for c in reference.named)
    if "done" not in update.change:
        return named or _just_came_up(loop, passage)
    if loop.is_in_thread_of(passage) and loop.opened == passage.item.at.date():
        return named and update.change == "done"
    return named


def _just_came_up(loop: Loop, passage: Passage) -> bool:
    return any(piece.ref in loop.refs for piece in passage.context[-RECENT_TURNS:])


def _names(clause: Clause, loop: Loop) -> bool:
    things = loop.things - PAPERS or loop.things
    return bool(things) and len(clause.topic & things) >= min(2, len(things))
