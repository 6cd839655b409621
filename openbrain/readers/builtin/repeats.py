"""The evidence that a promise or request only says again what is already open."""

import math

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import titles
from openbrain.readers.builtin.candidate import Candidate
from openbrain.readers.builtin.decisions import Features
from openbrain.readers.builtin.english import PAPERS, topic
from openbrain.readers.builtin.loops import Loop
from openbrain.readers.builtin.notation import phrases
from openbrain.readers.builtin.reference import has_another_number
from openbrain.text import deadlines

_ANOTHER_MATTER = phrases(
    "also, separately, in addition, in return, by the way, btw, another, meanwhile, second, ^and"
)
_FOLLOWS_THROUGH = phrases(
    """^_ (it|them|this|that), ^let _ know, ^get back, ^advise, ^respond, ^(call|give) (me|us),
    (your|any|my) (comments|thoughts|feedback|changes)"""
)


def within_message(earlier: Candidate, later: Candidate) -> Features:
    """As in "Please review the draft. Send me your comments by Friday."."""
    gap = later.clause.number - max(earlier.cite)
    return _compared(earlier.task.action, later) | {
        "gap": math.log1p(max(gap, 0)),
        "earlier is firm": earlier.clause.acts.firm,
    }


def plainly_differ(earlier: Candidate, later: Candidate) -> bool:
    """Each has its own date, or each is a whole task with no word of the other."""
    ours, theirs = earlier.task, later.task
    if titles.is_vague(ours.action) or titles.is_vague(theirs.action):
        return False
    seen = _compared(ours.action, later)
    whole = min(earlier.chance, later.chance) >= 0.5 and ours.framed and theirs.framed
    unrelated = whole and not (seen["share"] or seen["follows through"])
    return unrelated or bool(ours.due and theirs.due and ours.due != theirs.due)


def across_messages(loop: Loop, candidate: Candidate, passage: Passage) -> Features | None:
    """As in "Sure, I'll dig it out on Friday". None if the two cannot be one."""
    in_thread = loop.is_in_thread_of(passage)
    if loop.mine != candidate.mine or not loop.is_between_people_of(passage):
        return None
    said = candidate.clause.topic | topic(passage.item.title)
    if has_another_number(candidate.task.action, loop) or not (in_thread or said & loop.words):
        return None
    acts, day = candidate.clause.acts, deadlines.resolve(candidate.task.due, passage.item.at)
    takes_it_up = in_thread and loop.asked and candidate.promise
    return _compared(loop.action, candidate) | {
        "in thread": in_thread,
        "takes it up": takes_it_up,
        "answers": max(acts.accept, acts.postpone, acts.chase, acts.pending),
        "share of message": len(said & loop.words) / (len(loop.words) or 1),
        "another day, elsewhere": not in_thread and bool(day and loop.due and day != loop.due),
        "days": math.log1p(min(max((passage.item.at.date() - loop.heard).days, 0), 90)) / 2,
    }


def _compared(action: str, candidate: Candidate) -> Features:
    (verb, _, rest), (new_verb, _, new_rest) = (
        a.partition(" ") for a in (action, candidate.task.action)
    )
    old, new = topic(rest), topic(titles.trimmed(f"do {new_rest}", candidate.task.due))
    return {
        "share": len(old & new) / (min(len(old), len(new)) or 1),
        "each has its own thing": bool(old - new - PAPERS and new - old - PAPERS),
        "new things": math.log1p(len(new - old)),
        "same verb": verb.lower() == new_verb.lower(),
        "earlier is vague": titles.is_vague(action),
        "vague": titles.is_vague(candidate.task.action),
        "follows through": bool(_FOLLOWS_THROUGH.search(candidate.task.action)),
        "framed": candidate.task.framed,
        "firm": candidate.clause.acts.firm,
        "another matter": bool(_ANOTHER_MATTER.search(candidate.clause.text)),
    }
