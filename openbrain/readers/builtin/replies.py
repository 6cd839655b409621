"""Questions in mail and chat that want a written answer."""

import math
from collections.abc import Iterator

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import openings, subjects, titles
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.decisions import Features, odds
from openbrain.readers.builtin.notation import phrases
from openbrain.readers.proposals import Reply
from openbrain.text.subject_line import bare_subject

_WANTED = 0.3
"""A question that names nothing, such as "How are you?", must be plainly meant."""
_MAY_ASK = phrases("wonder[ing], curious, ^(who|what|when|where|which|why|how|do|did|is|are|any)")
_RHETORICAL = phrases("(can|would) you (believe|imagine), who knew, guess what")


def candidates(passage: Passage, clauses: list[Clause]) -> Iterator[tuple[Clause, Features]]:
    if passage.item.kind == "meeting":  # A spoken question is answered in the room.
        return
    asking = {
        index: clause
        for index, clause in enumerate(clauses[: openings.CLOSELY_READ])
        if clause.address.binds and clause.address.others
        if "?" in clause.text or _MAY_ASK.search(clause.text)
        if not _RHETORICAL.search(clause.text)
        if clause.acts.question >= openings.LEAST
        and (clause.topic or clause.acts.wanted >= _WANTED)
    }
    for index, clause in asking.items():
        features = {
            "wanted": odds(clause.acts.wanted),
            "question": odds(clause.acts.question),
            "request": clause.acts.request,
            "mark": "?" in clause.text,
            "things": math.log1p(len(clause.topic)),
            "questions": math.log(len(asking)),
            "no subject": not bare_subject(passage.item.title),
        }
        yield clause, features | openings.setting(passage, clause, index, len(clauses))


def reply(passage: Passage, asked: list[Clause], *, mine: bool) -> Reply:
    """One entry for a message's questions, worded as the first of them."""
    text = titles.quoted(asked[0].text)
    subject = subjects.missing_from(text, passage, asked[0].number)
    other = asked[0].address.others[0]
    return Reply(
        cite=sorted({clause.number for clause in asked}),
        direction="i_owe" if mine else "owed_to_me",
        who=other.address or other.name,
        text=titles.beside_subject(text, subject),
    )
