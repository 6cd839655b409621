"""The promises and requests of a passage, each with the chance that it is a commitment."""

import math
from collections.abc import Iterator

from openbrain.access.trust import Trust
from openbrain.readers.batch import Passage
from openbrain.readers.builtin import tasks, titles
from openbrain.readers.builtin.addressees import CROWD
from openbrain.readers.builtin.candidate import Candidate
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.decisions import Features, odds
from openbrain.readers.builtin.english import is_task_verb, topic
from openbrain.readers.builtin.notation import phrases

LEAST = 0.12
"""A clause that is less of a promise or request than this is not weighed."""
CLOSELY_READ = 25
"""Past so many clauses, only a plain promise or request is worth the classifier's time."""

_PERSONAL = phrases(
    r"""I, we, me, us, my, you, u, your[s], please, pls, plz, kindly, will, \w+'ll, ill, gonna,
    need\w*, due, can, could, would, should, remind\w*, requir\w+, asap, to follow, ^\w+ing"""
)
_PLAIN = phrases("I'll, (can|could|would) you, please")
_STATES_A_DEADLINE = phrases(
    """(need|needs|needed|want|like|have|get|done|ready|back) (_ ){0,5}(by|before),
    need (it|this|them|these), deadline, due, no later than, at the latest, give me (until|till),
    (would be|is) (great|fine|ideal|good), ^[ideally |preferably |hopefully ](by|before)"""
)
_CONDITION = phrases("if, unless, in case, once, when")
_WE = phrases("we('ll| can| should| need|'re)")
_PLEASE = phrases("please, pls, plz, kindly")
_REPLY = phrases("^re:? _")


def candidates(passage: Passage, clauses: list[Clause]) -> Iterator[tuple[Candidate, Features]]:
    by_owner = passage.trust is Trust.OWNER
    in_a_room = passage.item.kind == "meeting"  # There, a promise is made to everybody.
    heard = ((i, c) for i, c in enumerate(clauses) if c.address.binds or in_a_room)
    acting = {i: c for i, c in heard if _is_worth_asking(c, 0 if in_a_room else i) and _acts(c)}
    for index, clause in acting.items():
        promise = clause.is_promise
        if not (promise or clause.address.binds):
            continue
        task, cite = tasks.find(clause.text, promise=promise), [clause.number]
        if not task.due and (beside := _deadline_beside(clauses, index)):
            task, cite = task._replace(due=beside.due), [*cite, beside.number]
        parties = clause.address.others
        # With nobody in particular to hear it, as in a channel, only a dated promise binds.
        if parties or (promise and (task.due or in_a_room)):
            candidate = Candidate(
                clause=clause,
                task=task,
                promise=promise,
                mine=promise == by_owner,
                parties=parties[: 1 if promise or len(parties) >= CROWD else None],
                cite=cite,
            )
            rivals = [other.acts.firm for at, other in acting.items() if at != index]
            context = setting(passage, clause, index, len(clauses))
            yield (
                candidate,
                context | _wording(candidate) | {"firmest other": max(rivals, default=0)},
            )


def setting(passage: Passage, clause: Clause, index: int, length: int) -> Features:
    """Who says it to how many, and where in the message."""
    item = passage.item
    unnamed = 0 if clause.address.by_name else len(item.to)
    return {
        "by owner": passage.trust is Trust.OWNER,
        "by stranger": passage.trust is Trust.STRANGER,
        "by name": clause.address.by_name,
        "to several": unnamed > 1,
        "to several, from another": unnamed > 1 and passage.trust is not Trust.OWNER,
        "readers": math.log1p(min(len(item.to) + len(item.cc), 30)) / 2,
        "to a crowd": unnamed >= CROWD,
        "to a crowd, dated": unnamed >= CROWD and bool(clause.due),
        "position": math.log1p(min(index, CLOSELY_READ)),
        "length": math.log(min(length, CLOSELY_READ)),
        "in a reply": bool(_REPLY.match(item.title)),
        "above other text": bool(item.quoted),
    }


def _wording(candidate: Candidate) -> Features:
    acts, task = candidate.clause.acts, candidate.task
    return {
        "firm": odds(acts.firm),
        "firm, plainly": acts.firm,
        "act": odds(max(acts.promise, acts.request)),
        "promise": candidate.promise,
        "question": acts.question,
        "accept": acts.accept,
        "deliver": acts.deliver,
        "calls off": max(acts.cancel, acts.decline),
        "dated": bool(task.due),
        "framed": task.framed,
        "known verb": task.framed and is_task_verb(task.action.split()[0]),
        "vague": titles.is_vague(task.action),
        "things": math.log1p(len(topic(task.action))),
        "conditional": bool(_CONDITION.search(candidate.clause.text)),
        "please": bool(_PLEASE.search(candidate.clause.text)),
        "we": bool(_WE.search(candidate.clause.text)),
    }


def _is_worth_asking(clause: Clause, index: int) -> bool:
    if index >= CLOSELY_READ:
        return bool(_PLAIN.search(clause.text))
    words = clause.text.split()
    return (
        "?" in clause.text or bool(_PERSONAL.search(clause.text)) or any(map(is_task_verb, words))
    )


def _acts(clause: Clause) -> bool:
    return max(clause.acts.promise, clause.acts.request) >= LEAST


def _deadline_beside(clauses: list[Clause], index: int) -> Clause | None:
    """As in "Could you check the totals? I need them by Friday."."""
    for clause in (*clauses[index + 1 : index + 3], *clauses[max(0, index - 1) : index]):
        if _STATES_A_DEADLINE.search(clause.text) and clause.due:
            task = tasks.find(clause.text, promise=clause.is_promise)
            if clause.acts.firm < 0.5 or not task.framed or titles.is_vague(task.action):
                return clause
    return None
