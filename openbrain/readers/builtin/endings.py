"""The evidence that a passage finishes a commitment, or answers a question."""

import math
from typing import NamedTuple

from openbrain.access.trust import Trust
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.decisions import Features, odds
from openbrain.readers.builtin.english import PAPERS, documents, task_verb, topic
from openbrain.readers.builtin.formulas import NOT_QUITE, approves, is_courtesy, only_thanks
from openbrain.readers.builtin.notation import phrases
from openbrain.readers.builtin.reference import Reference, has_another_number
from openbrain.sources.item import Genre
from openbrain.text.words import words

_ANY_ENDING = PAPERS | topic(
    """done sent finished completed handled sorted taken ready enclosed attaching finally sorry
    received arrived promised requested delay below folder drive shared perfect latest revised
    uploaded portal emailed left desk inbox signed completed"""
)
"""Words that any delivery might have, and that name no other thing."""
_HANDING_OVER = "attach send do finish complete upload email forward share put drop request ask"
_HANDS_IT_OVER = phrases(
    r"""here\w*, attach\w+, enclosed, sent, [e-]mailed, faxed, forwarded, uploaded, shared, below,
    following, done, submitted, signed, left, https?, folder, inbox, way"""
)
_DOUBTS = (
    *("hedged", "delivers another thing", "of another kind", "delivery: another deed"),
    *("nothing final", "talk: a delivery", "in copy only"),
)
_BARS = (
    *("another number", "somebody else's deed", "also pending", "unnamed among rivals"),
    *("approves, but a deed is owed", "nothing handed over"),
)


class Ending(NamedTuple):
    clause: Clause
    """The one that most looks like the end, and is no mere greeting or thanks."""
    features: Features
    is_apt: bool
    """Whether the owner, shown that clause alone, would see what it has to do with the loop."""
    is_a_reply: bool
    """It is from the debtor, in the thread or under its subject."""
    is_a_sign: bool
    """It tells of no end, but the debtor writes where it was asked, or the creditor thanks."""
    is_stray: bool
    """It is from another conversation, and does not both name the matter and tell of an end."""

    @property
    def is_doubtful(self) -> bool:
        """Whether its words may well mean something else."""
        return any(self.features[doubt] > 0.5 for doubt in _DOUBTS)

    @property
    def is_unsafe(self) -> bool:
        """Whether the owner must confirm it, however good the circumstances."""
        return any(self.features[bar] > 0.5 for bar in _BARS)


def ending(reference: Reference) -> Ending | None:
    if not reference.clauses:
        return None
    clause = max(reference.clauses, key=lambda clause: _telling(clause, reference))
    shared = _said(reference, clause) | _matter(reference, clause) | _outlook(reference)
    # The same words mean more from the debtor in the thread than from anybody elsewhere.
    place = situation(reference)
    features = shared | {f"{place}: {name}": value for name, value in shared.items()} | {place: 1}
    replying = place == "debtor in thread" or (
        "debtor" in place and shared["share of subject"] == 1
    )
    answers = replying and (reference.loop.wants_words or shared["file"])
    says_so = _finality(clause) >= 0.3 or bool(clause.topic & reference.loop.words)
    names_it = clause.topic & reference.loop.words or shared["share in clause"] or shared["talk"]
    nearby = place.endswith("in thread") or shared["share of subject"] == 1
    # Thanks for a request that nobody answered here: it was met some other way.
    thanks = (
        place == "creditor in thread" and reference.loop.asked and only_thanks(reference.clauses)
    )
    is_apt = not is_courtesy(clause) and bool(answers or says_so)
    is_stray = not (nearby or (names_it and (_finality(clause) >= 0.5 or shared["file"])))
    features |= {"only thanks": thanks, "apt": is_apt, "stray": is_stray}
    in_its_place = replying or bool(shared["to whom it names"])
    looks_ahead = any(shared[f"also {act}"] >= 0.5 for act in ("promise", "accept", "postpone"))
    return Ending(
        clause,
        features,
        is_apt=is_apt,
        is_a_reply=replying and not shared["in copy only"],
        is_a_sign=thanks or (in_its_place and not (is_courtesy(clause) or looks_ahead)),
        is_stray=is_stray and not (names_it and shared["to whom it names"]),
    )


def situation(reference: Reference) -> str:
    loop, passage = reference.loop, reference.passage
    where = "in thread" if loop.is_in_thread_of(passage) else "elsewhere"
    if not loop.is_between_people_of(passage):
        return f"third person {where}"
    return f"{'debtor' if loop.is_owed_by_author_of(passage) else 'creditor'} {where}"


def _finality(clause: Clause) -> float:
    return clause.acts.closes + max(clause.acts.deliver, clause.acts.receive)


def _telling(clause: Clause, reference: Reference) -> float:
    named = clause in reference.named
    shared = min(len(clause.topic & reference.loop.words), 3)
    worth = _finality(clause) * (1 + named) + 0.12 * shared + 0.03 * min(len(clause.topic), 3)
    return worth + (reference.loop.wants_words and approves(clause)) - is_courtesy(clause)


def _said(reference: Reference, clause: Clause) -> Features:
    loop, acts, item = reference.loop, clause.acts, reference.passage.item
    file = bool(documents(item.attachments))
    size = math.log1p(min(40, sum(len(c.topic) for c in reference.clauses)))
    deeds = {verb for word in words(clause.text) if (verb := task_verb(word)) not in ("", word)}
    another_deed = bool(deeds) and deeds.isdisjoint((loop.verb, *_HANDING_OVER.split()))
    return {
        "closes": odds(max(acts.closes, 0.7 * file - acts.pending)),  # A file says "here it is".
        "deliver": acts.deliver,
        "receive": acts.receive,
        "did it": (loop.verb in deeds) * acts.closes,
        "file": file,
        "size": size / 2,
        "hedged": bool(NOT_QUITE.search(clause.text)) and not loop.wants_words,
        "another deed": another_deed,
        "nothing final": _finality(clause) < 0.2 and not (loop.wants_words or item.attachments),
        "nothing handed over": loop.is_a_delivery
        and not (file or acts.receive > 0.5 or clause in reference.named)
        and not any(_HANDS_IT_OVER.search(each.text) for each in reference.clauses),
        "delivery: another deed": another_deed and loop.is_a_delivery and acts.receive < 0.5,
        "somebody else's deed": item.genre is Genre.DOCUMENT
        and not (loop.mine or loop.names & topic(clause.text) or acts.receive > 0.5),
        "approves": loop.wants_words and approves(clause),
        "approves, but a deed is owed": not loop.wants_words
        and approves(clause)
        and loop.is_owed_by_author_of(reference.passage),
        "wants words": loop.wants_words,
        "wants words: size": loop.wants_words * size / 2,
        "delivery": loop.is_a_delivery,
        "delivery: deliver": loop.is_a_delivery * acts.deliver,
        "talk": loop.is_a_talk,
        "talk: a delivery": loop.is_a_talk and bool(_HANDS_IT_OVER.search(clause.text)),
        "only asked": loop.asked,
        "mine": loop.mine,
    }


def _matter(reference: Reference, clause: Clause) -> Features:
    """Whether it is the same thing, between the same people, in good time."""
    loop, item = reference.loop, reference.passage.item
    named = clause in reference.named
    subject = topic(item.title)
    files = topic(" ".join(item.attachments))
    said = frozenset[str]().union(subject, *(c.topic for c in reference.clauses))
    other_things = clause.topic - loop.words - subject - _ANY_ENDING
    if loop.is_in_thread_of(reference.passage):  # "The Atlas cluster" is not "the Atlas test".
        in_part = named and _share(loop.things, clause.topic | files) < 0.4
        another_kind = in_part and len(other_things) > 1 and not loop.wants_words
    else:
        more = other_things | files - loop.words
        another_kind = _is_of_another_kind(loop.things, said | files, more)
    days = (item.at.date() - loop.heard).days
    return {
        "named": named,
        "named, closes": named * clause.acts.closes,
        "share in clause": _share(loop.things, clause.topic | files),
        "share in clause, closes": _share(loop.things, clause.topic | files) * clause.acts.closes,
        "share in message": _share(loop.words, said),
        "words in message": math.log1p(len(loop.words & said - PAPERS)),
        "share of subject": _share(subject, loop.words),
        "delivers another thing": (not named and not loop.is_vague and len(other_things) > 1)
        * max(clause.acts.deliver, clause.acts.closes - clause.acts.receive, bool(files)),
        "of another kind": another_kind,
        "quotes it": bool(loop.quote) and _share(topic(loop.quote), topic(item.quoted[:1500])) == 1,
        "another number": has_another_number(clause.text, loop),
        "unnamed among rivals": not named and reference.rivals > 0,
        "vague": loop.is_vague,
        "in copy only": reference.passage.trust is Trust.OWNER
        and loop.is_with(*item.cc)
        and not loop.is_with(*item.to),
        "names the party": bool(loop.names & topic(clause.text)),
        "to whom it names": loop.is_carried_out_by(reference.passage),
        "days": math.log1p(min(max(days, 0), 90)) / 2,
    }


def _outlook(reference: Reference) -> Features:
    """What else the message says, which may show that the work is still ahead."""
    return {
        f"also {act}": max(getattr(clause.acts, act) for clause in reference.clauses)
        for act in ("promise", "request", "question", "accept", "postpone", "pending", "chase")
    }


def _share(wanted: frozenset[str], found: frozenset[str]) -> float:
    return min(1, len(wanted & found) / min(len(wanted), 5)) if wanted else 0


def _is_of_another_kind(wanted: frozenset[str], said: frozenset[str], more: frozenset[str]) -> bool:
    """The travel budget is not the marketing budget: each has a word that the other lacks."""
    return len(wanted) <= 3 and bool(wanted - said - PAPERS) and bool(more - _ANY_ENDING)
