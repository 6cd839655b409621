"""What a passage does to a loop that is already open."""

from datetime import timedelta
from typing import Literal

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import endings
from openbrain.readers.builtin.candidate import Candidate
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.decisions import probability
from openbrain.readers.builtin.english import PAPERS, documents
from openbrain.readers.builtin.formulas import puts_off
from openbrain.readers.builtin.loops import Loop
from openbrain.readers.builtin.reference import Reference
from openbrain.readers.proposals import Update
from openbrain.text import deadlines
from openbrain.wiki.entries import Kind

DONE_BY_REPLY, DONE_OTHERWISE = (0.25, 0.55), (0.4, 0.75)
"""The chance from which a loop is closed, and from which it is closed despite doubtful words."""
PROBABLY_DONE, PROBABLY_DONE_BY_A_SIGN, ANSWERED = 0.08, 0.2, 0.3
SAID, PLAINLY_SAID = 0.5, 0.7
"""How sure the classifier must be of an act that moves a loop, and of one that drops it."""
_REPLY_TIME = timedelta(days=14)
"""For this long, a bare "will do" answers a request in its thread."""


def follow(reference: Reference) -> Update | None:
    loop, ending = reference.loop, endings.ending(reference)
    if ending is None:
        return None
    if loop.kind is Kind.REPLY:
        answered = probability("answered", ending.features) >= ANSWERED
        return _update(loop, ending.clause, "done") if answered else None
    chance = probability("done", ending.features)
    about = _plainly_about(reference)
    delivered = chance >= SAID and ending.clause.acts.deliver >= PLAINLY_SAID
    if not delivered and (dropped := _dropped(reference, about)):
        return dropped
    ahead = next(filter(None, (_still_ahead(reference, c, about) for c in about)), None)
    if ahead and (ahead.change == "moved" or chance < SAID):
        return ahead
    acts = ending.clause.acts
    if max(acts.pending, acts.postpone) >= SAID and not loop.wants_words:
        return None
    if _is_done(reference, ending, chance):
        return _update(loop, ending.clause, "done")
    likely = (ending.is_apt and not ending.is_stray and chance >= PROBABLY_DONE) or (
        ending.is_a_sign and chance >= PROBABLY_DONE_BY_A_SIGN
    )
    if likely and loop.kind is Kind.COMMITMENT and not loop.probably_done:
        return _update(loop, ending.clause, "probably_done")
    return None


def repeated(loop: Loop, candidate: Candidate, passage: Passage) -> Update:
    """What it does to a loop that it is promised or asked for again."""
    due = candidate.task.due if _is_a_new_day(candidate.task.due, loop, passage) else ""
    if candidate.promise and loop.asked:
        return Update(cite=candidate.cite, id=loop.id, change="accepted", due=due)
    return Update(cite=candidate.cite, id=loop.id, change="moved" if due else "chased", due=due)


def _is_done(reference: Reference, ending: endings.Ending, chance: float) -> bool:
    """Whether the loop may close without a word from the owner."""
    if not ending.is_apt or ending.is_unsafe or ending.is_stray:
        return False
    if reference.passage.wordless and not documents(reference.passage.item.attachments):
        return False
    needed = (DONE_BY_REPLY if ending.is_a_reply else DONE_OTHERWISE)[ending.is_doubtful]
    return chance >= needed and reference.loop.is_between_people_of(reference.passage)


def _plainly_about(reference: Reference) -> list[Clause]:
    """The clauses that can hardly be about anything else."""
    loop, passage = reference.loop, reference.passage
    if not loop.is_between_people_of(passage):
        return []
    if not loop.is_in_thread_of(passage):
        things = loop.things - PAPERS
        return [c for c in reference.named if len(c.topic & things) >= min(2, len(things))]
    if passage.item.at.date() - loop.heard > _REPLY_TIME:
        return list(reference.named)
    # "Will do" agrees to all that was asked. Anything else is unclear unless only one thing was.
    implied = (
        c
        for c in reference.unnamed
        if not reference.rivals or (c.acts.accept >= SAID and not c.due)
    )
    return sorted((*reference.named, *implied), key=lambda clause: not clause.due)


def _dropped(reference: Reference, about: list[Clause]) -> Update | None:
    loop = reference.loop
    act = "decline" if loop.is_owed_by_author_of(reference.passage) else "cancel"
    for clause in about:
        if getattr(clause.acts, act) >= (SAID if clause in reference.named else PLAINLY_SAID):
            # "I can't do Monday, but Friday works."
            others = (c.acts for c in about if c is not clause and c.due)
            if not any(max(acts.postpone, acts.accept, acts.promise) >= SAID for acts in others):
                return _update(loop, clause, "dropped")
    return None


def _still_ahead(reference: Reference, clause: Clause, about: list[Clause]) -> Update | None:
    loop, acts = reference.loop, clause.acts
    debtor = loop.is_owed_by_author_of(reference.passage)
    dated = _is_a_new_day(clause.due, loop, reference.passage)
    put_off = max(puts_off(other) for other in about if other.number == clause.number)
    if dated and max(put_off, acts.accept * debtor) >= SAID:
        change: Literal["accepted", "moved"] = "accepted" if debtor and loop.asked else "moved"
        return Update(cite=[clause.number], id=loop.id, change=change, due=clause.due)
    if debtor and loop.asked and acts.accept >= SAID:
        return _update(loop, clause, "accepted")
    if not debtor and acts.chase >= SAID:
        return _update(loop, clause, "chased")
    return None


def _is_a_new_day(wording: str, loop: Loop, passage: Passage) -> bool:
    day = deadlines.resolve(wording, passage.item.at)
    return day is not None and day != loop.due and day >= passage.item.at.date()


def _update(
    loop: Loop,
    clause: Clause,
    change: Literal["accepted", "done", "probably_done", "dropped", "chased"],
) -> Update:
    return Update(cite=[clause.number], id=loop.id, change=change)
