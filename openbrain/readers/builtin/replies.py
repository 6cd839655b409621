"""Replies that settle a commitment without saying so."""

from openbrain.readers.batch import Passage
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.loops import Loop
from openbrain.readers.builtin.notation import pattern, phrases
from openbrain.readers.builtin.signals import Signal

_SUBSTANCE = 6
"""A reply with this many telling words is more than an acknowledgement."""
_AT_LENGTH = 20
"""With this many, a date or a question in it is part of the answer, and no delay."""

_WANTS_AN_ANSWER = phrases(
    """^(confirm|let _ know|tell|advise|rsvp|explain|clarify|remind me|get back|find out),
    ^describe, whether, how (many|much)"""
)
_WANTS_A_VERDICT = phrases(
    """^(review|look|(take|have) a look|check|read|approve|comment|sign off|proofread),
    ^(send|give|provide) (_ ){0,2}(comments|feedback|thoughts|input|views?|advice|opinion),
    ^(send|give) the (ok|approval|sign-off|go-ahead),
    ^let _ know (your thoughts|if ...\\b(acceptable|ok|okay|looks? _))"""
)
_WANTS_A_FIGURE = phrases(
    "^(send|give|provide) (_ ){0,3}(quote|price|estimate|number|count|address|details|title|dates?)"
)
_A_FIGURE = pattern(r"\d|\w: \w")
_YES_OR_NO = phrases(r"^(yes|no|nope|confirmed|confirming)($|(?=,|\.| -| that))")
_COMES_OR_NOT = phrases("(I|we)'ll be there, count (me|us) (in|out), (I|we) can't make it")
_VERDICT = phrases(
    """looks? (good|fine|ok|okay|great), lgtm, no [further ](comments|changes|objections?|concerns),
    all (fine|good), ^(approved|reviewed|[all ]signed off),
    (fine|ok|okay|good) (with|by) me, I'm (fine|ok|okay|good|happy) with, I agree with, ^go ahead$,
    (my|our) [attached ](comments|changes|edits|revisions),
    comments [are ](inline|below|in the _), good to go,
    ^[I ](went|read) through it"""
)
_OPINION = phrases(
    r"""I (think|suggest|recommend|found|agree|disagree), I'd, should, seems?, too _, my view,
    (clause|section|page|paragraph|slide) \d+"""
)
_AHEAD = phrases(r"will, \w+'ll, going to, gonna, should, expect, aiming, for sure")
_NOT_DONE = phrases(r"(I|we) (haven't|still|won't|can't), I'm still, yet, so far, no time")
_PUTS_IT_OFF = phrases(
    r"""busy, swamped, buried, snowed, travel\w*, away, out of (the office|town), vacation, holiday,
    sick, ill, later, soon, shortly, when I, once I, bear with, on my list, can't, couldn't, unable,
    forward(ed|ing), cc'?(ing|d|ed), copying, looping, adding, asked, waiting, (I|we)'ll,
    (I|we) [still ](need|have) to, won't open, corrupt\w*, (better|right|best) person"""
)
_NO_DOCUMENT = pattern(r"\.(png|jpe?g|gif|vcf|ics|p7s)$")


def looks_ahead(sentence: str) -> bool:
    return bool(_AHEAD.search(sentence))


def wants_a_verdict(loop: Loop) -> bool:
    return bool(_WANTS_A_VERDICT.match(loop.text))


def gives_a_verdict(clause: Clause, loop: Loop) -> bool:
    return wants_a_verdict(loop) and bool(_VERDICT.search(clause.text))


def answers(clause: Clause, loop: Loop, *, named: bool) -> bool:
    """Whether it gives the information or the opinion that was asked for."""
    if loop.verb_as_written.lower() == "rsvp" and _COMES_OR_NOT.search(clause.text):
        return True
    unsettled = clause.signals - {Signal.ACCEPTED, Signal.DELIVERED}
    if unsettled or clause.acts or clause.text.endswith("?"):
        return False
    if wants_a_verdict(loop):
        return gives_a_verdict(clause, loop)
    if looks_ahead(clause.text) and Signal.ACCEPTED in clause.signals:
        return False
    if _WANTS_AN_ANSWER.search(loop.action):
        return named or bool(_YES_OR_NO.match(clause.text))
    states_it = named and _A_FIGURE.search(clause.text) and not _defers(clause)
    return bool(states_it and _WANTS_A_FIGURE.match(loop.action))


def settling(passage: Passage, clauses: list[Clause], loop: Loop) -> Clause | None:
    """The heart of a debtor's reply that brings a file or a full answer, and puts nothing off."""
    wants_words = wants_a_verdict(loop) or _WANTS_AN_ANSWER.search(loop.action)
    settles = _is_a_full_answer(clauses, loop) if wants_words else _brings(passage, clauses, loop)
    return max(clauses, key=lambda clause: len(clause.topic), default=None) if settles else None


def _is_a_full_answer(clauses: list[Clause], loop: Loop) -> bool:
    size = sum(len(clause.topic) for clause in clauses)
    if size < _SUBSTANCE or any(c.promises or _NOT_DONE.search(c.text) for c in clauses):
        return False
    to_the_point = any(c.topic & loop.things or _OPINION.search(c.text) for c in clauses)
    return to_the_point and (size >= _AT_LENGTH or not any(map(_defers, clauses)))


def _brings(passage: Passage, clauses: list[Clause], loop: Loop) -> bool:
    """A clause that says what is enclosed has been weighed already, and is about something else."""
    files = [name for name in passage.item.attachments if not _NO_DOCUMENT.search(name)]
    explained = any(Signal.DELIVERED in clause.signals or _defers(clause) for clause in clauses)
    return bool(files) and loop.is_a_delivery and not explained


def _defers(clause: Clause) -> bool:
    unsettled = clause.signals - {Signal.DELIVERED, Signal.RECEIVED}
    asks_or_promises = clause.text.endswith("?") or clause.act(promise=True)
    return bool(unsettled or asks_or_promises or clause.due or _PUTS_IT_OFF.search(clause.text))
