"""Which open commitment a clause is about, whether it names it or not."""

import re
from collections import Counter
from datetime import timedelta

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import aftermath, replies
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.english import FINISHED, PAPERS, topic
from openbrain.readers.builtin.loops import Loop, same_person
from openbrain.readers.builtin.notation import CAPITAL, phrases
from openbrain.readers.builtin.signals import Signal, encloses, reports, without_enclosing
from openbrain.text import deadlines

_REPLY_TIME = timedelta(days=14)
"""For this long, a bare "will do" answers a request in its thread."""

_NUMBERED = re.compile(r"\b[a-z]{0,3}\d+\b")
_CLOSING = {Signal.DELIVERED, Signal.RECEIVED, Signal.DECLINED}
_GOING_AHEAD = {Signal.ACCEPTED, Signal.DELIVERED, Signal.POSTPONED}
_NAMES_NOTHING = topic(
    """done sent finished completed handled sorted taken took ready enclosed attaching finally
    worry bother received arrived paid wrote written made bought spoke promised requested sorry
    delay wait below folder drive shared perfect fantastic lovely copies inbox set"""
)
_ANY_DELIVERY = topic(
    "document doc file pdf link version draft final revised updated latest original"
)
_ALL_OF_IT = phrases(
    "as (promised|requested), (what|thing|one|info|information) you (asked for|requested|wanted),"
    " ^all (done|fixed|sorted|set)(?=,)"
)
_POSTED = "(sent|[e][-]mailed|posted|uploaded|dropped|faxed|submitted)[ it| them][ over| off]"
_IT_HAS_GONE = phrases(
    rf"""^[I['ve] ][just ]{_POSTED} (?!to {CAPITAL})(to|at|this|yesterday),
    ^[I['ve] ][just ]{_POSTED}$,
    ^(it|that|they)('s|'re| went) (out|off$|gone|in your)"""
)
_MANNER = phrases(f"(via|through|using) .*, and {FINISHED}($|(?= via))")
_CALLS_IT_OFF = phrases(
    "[_,\\s][please ](hold off on|scratch|disregard|ignore) (this|that|it)(?=,)"
)
_ANOTHER_MATTER = phrases("also, separately, in return, by the way, btw, another, meanwhile")
_ABOUT_A_DETAIL = phrases("no need, worry about, bother, forget about, where, status")


def named(passage: Passage, clause: Clause, loops: list[Loop]) -> list[Loop]:
    """The loops that the clause names, less those that another one fits better."""
    shared = {}
    for loop in loops:
        words = _words(passage, clause, loop)
        fitting = loop.things & words and _names(passage, clause, loop, words)
        if fitting and (loop.is_in_thread_of(passage) or not _has_another_number(clause, loop)):
            shared[loop] = (loop.things | loop.verb) & words
    fits = Counter(shared.values())
    return [
        loop
        for loop, words in shared.items()
        if (fits[words] == 1 or loop.is_in_thread_of(passage))
        and not any(words < better for better in fits)
    ]


def _has_another_number(clause: Clause, loop: Loop) -> bool:
    """Invoice 17 is not invoice 18."""
    ours, theirs = (
        set(_NUMBERED.findall(text.replace(deadlines.find(text), "").lower()))
        for text in (clause.text, loop.action)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _words(passage: Passage, clause: Clause, loop: Loop) -> frozenset[str]:
    """Where a new thread says only "the draft is attached", its subject and files say what."""
    bare = _hands_over(clause, loop) and _handed_over(clause) <= PAPERS | loop.things
    if bare and not loop.is_in_thread_of(passage):
        return clause.topic | topic(" ".join((passage.item.title, *passage.item.attachments)))
    return clause.topic


def _hands_over(clause: Clause, loop: Loop) -> bool:
    reviewed = replies.gives_a_verdict(clause, loop) or aftermath.is_in_hand(clause, loop)
    return reviewed or Signal.DELIVERED in clause.signals


def _handed_over(clause: Clause) -> frozenset[str]:
    """Its words, less those that any delivery might have."""
    return (clause.topic & topic(without_enclosing(clause.text))) - _NAMES_NOTHING - _ANY_DELIVERY


def _names(passage: Passage, clause: Clause, loop: Loop, words: frozenset[str]) -> bool:
    """One word is enough inside the thread. It takes more to close, and more from outside."""
    count = len((loop.things | loop.verb) & words)
    if loop.is_in_thread_of(passage):
        fewest = min(len(topic(loop.action) - loop.verb), len(words))
        return not clause.signals & _CLOSING or count > 1 or fewest <= 2
    if passage.item.to and (loop.things <= words or _is_its_subject(passage, loop, words)):
        return True
    if not loop.things - PAPERS <= words:
        count -= len(loop.things & words & PAPERS)
    if not passage.item.to and topic(loop.party.name) & words:
        count += 1
    return count > 1 and 2 * count >= min(len(loop.things - PAPERS), 6)


def _is_its_subject(passage: Passage, loop: Loop, words: frozenset[str]) -> bool:
    """A mail headed "Postmortem" is about "Send a draft postmortem of the outage"."""
    subject = topic(passage.item.title) - PAPERS
    return bool(subject) and subject <= loop.things & words


def is_another_task(passage: Passage, clause: Clause, loop: Loop) -> bool:
    """Signing the contract is not reviewing it. Any promise in reply, though, takes a task up."""
    debtor = loop.is_owed_by_author_of(passage)
    act = clause.act(promise=debtor)
    if act is None or (debtor and loop.asked and loop.is_in_thread_of(passage)):
        return False
    verb, _, rest = act.action.partition(" ")
    if topic(verb) and loop.verb and topic(verb) != loop.verb:
        return True
    return 2 * len(topic(rest) & loop.things) < min(len(topic(rest)), len(loop.things))


def may_imply(
    passage: Passage, clause: Clause, clauses: list[Clause], loop: Loop, *, touched: bool
) -> bool:
    """Whether a clause that names no loop can be about this one, which is in its thread.

    It is `touched` if an earlier clause of the passage has dealt with it.
    """
    if not _involves(passage, loop):
        return False
    debtor = loop.is_owed_by_author_of(passage)
    fresh = passage.item.at.date() - loop.heard <= _REPLY_TIME
    others = (other for other in clauses if other is not clause)
    if Signal.POSTPONED in clause.signals:
        return True
    if act := clause.act(promise=debtor):
        takes_it_up = debtor and loop.asked and fresh and not touched
        return not _ANOTHER_MATTER.search(clause.text) and (takes_it_up or not topic(act.action))
    if _speaks_for_itself(clause, loop, debtor=debtor):
        return True
    if Signal.DELIVERED in clause.signals or (
        debtor and reports(clause.text, loop.verb_as_written)
    ):
        more = any(Signal.PENDING in o.signals or o.promises for o in others)
        return not more and _fits(passage, clause, loop)
    if Signal.DECLINED in clause.signals:
        willing = any(o.signals & _GOING_AHEAD or o.act(promise=True) for o in others)
        return loop.asked and not willing
    if Signal.RECEIVED in clause.signals or _ABOUT_A_DETAIL.search(clause.text):
        return clause.topic <= _NAMES_NOTHING
    return fresh and (debtor or len(clause.topic) <= 3 or bool(_CALLS_IT_OFF.match(clause.text)))


def _speaks_for_itself(clause: Clause, loop: Loop, *, debtor: bool) -> bool:
    """It can only be said of this kind of loop, as "looks good" of a review."""
    if replies.gives_a_verdict(clause, loop) or aftermath.recalls_the_call(clause, loop):
        return True
    return not debtor and (
        aftermath.is_in_hand(clause, loop) or aftermath.is_not_wanted(clause, loop)
    )


def is_a_reply(passage: Passage, loop: Loop) -> bool:
    """Whether it goes to the loop's other person in good time, and takes up its matter."""
    fresh = passage.item.at.date() - loop.heard <= _REPLY_TIME
    item = passage.item
    # With that person only in copy, the task is being handed on.
    addressed = item.to and any(same_person(one, loop.party) for one in (item.author, *item.to))
    subject = topic(item.title)
    reviews_it = replies.wants_a_verdict(loop) and len(subject) > 1 and subject <= loop.things
    return fresh and bool(addressed) and (loop.is_in_thread_of(passage) or reviews_it)


def _involves(passage: Passage, loop: Loop) -> bool:
    """A thread goes on when it is forwarded, but then with somebody else."""
    item = passage.item
    return not item.to or any(same_person(person, loop.party) for person in item.people)


def _fits(passage: Passage, clause: Clause, loop: Loop) -> bool:
    """Whether what is delivered or done can be the thing that was owed."""
    if loop.is_a_talk and encloses(clause.text):
        return False
    # What follows "via" or a second verb says how it was done, and names no other thing.
    things = _handed_over(clause) - topic(" ".join(_MANNER.findall(clause.text)))
    if things <= loop.verb or _ALL_OF_IT.search(clause.text) or _IT_HAS_GONE.search(clause.text):
        return True
    if loop.is_vague and (encloses(clause.text) or loop.verb & clause.topic):
        return True
    return bool(topic(" ".join(passage.item.attachments)) & loop.things)
