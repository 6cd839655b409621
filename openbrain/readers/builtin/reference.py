"""Which of a passage's clauses may be about which open loop."""

import re
from dataclasses import dataclass

from openbrain.readers.batch import Passage
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.english import PAPERS, topic
from openbrain.readers.builtin.loops import Loop
from openbrain.sources.mail.parts import answered_quote
from openbrain.text import deadlines

OPENING_CLAUSES = 10
"""A reply comes to the point early. Later clauses count only if they name the loop."""
MOST_NAMING = 6

_NUMBERED = re.compile(r"\b[a-z]{0,3}\d+\b")


@dataclass(frozen=True)
class Reference:
    """What one passage has to say about one loop."""

    loop: Loop
    passage: Passage
    named: tuple[Clause, ...]
    """The clauses that name this loop at least as well as any other."""
    unnamed: tuple[Clause, ...]
    """Those that name no loop."""
    rivals: int
    """The other loops in the thread that the same side owes."""

    @property
    def clauses(self) -> list[Clause]:
        return sorted((*self.named, *self.unnamed), key=lambda clause: clause.number)


def references(passage: Passage, clauses: list[Clause], loops: list[Loop]) -> list[Reference]:
    naming = [_named(passage, clause, loops) for clause in clauses] if loops else []
    unnamed = tuple(
        c for c, named in zip(clauses[:OPENING_CLAUSES], naming, strict=False) if not named
    )
    heading = topic(" ".join((passage.item.title, *passage.item.attachments)))
    in_thread = [loop for loop in loops if loop.is_in_thread_of(passage)]
    found = []
    for loop in loops:
        named = tuple(c for c, some in zip(clauses, naming, strict=True) if loop in some)
        if loop in in_thread or named or heading & loop.words or loop.is_carried_out_by(passage):
            rivals = sum(
                o is not loop and (o.mine, o.kind) == (loop.mine, loop.kind) for o in in_thread
            )
            found.append(Reference(loop, passage, named[:MOST_NAMING], unnamed, rivals))
    return found


def has_another_number(text: str, loop: Loop) -> bool:
    """Invoice 17 is not invoice 18."""
    if not _NUMBERED.search(text.lower()) or not _NUMBERED.search(loop.action.lower()):
        return False
    ours, theirs = (
        set(_NUMBERED.findall(each.replace(deadlines.find(each), "").lower()))
        for each in (text, loop.action)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _named(passage: Passage, clause: Clause, loops: list[Loop]) -> list[Loop]:
    """The loops that the clause names, less those that another one fits better."""
    words = clause.topic | topic(answered_quote(passage.item, clause.text))
    shared = {}
    for loop in loops:
        common = loop.things & words
        in_thread = loop.is_in_thread_of(passage)
        if common and (
            in_thread or (common - PAPERS and not has_another_number(clause.text, loop))
        ):
            shared[loop] = (common | (topic(loop.verb) & words), in_thread)
    return [
        loop
        for loop, (ours, here) in shared.items()
        if not any(
            (ours < theirs and there >= here) or (ours == theirs and there > here)
            for theirs, there in shared.values()
        )
    ]
