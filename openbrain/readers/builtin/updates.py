"""What a clause does to the commitment that it is about."""

from typing import Literal

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import aftermath, reference, replies
from openbrain.readers.builtin.acts import Act
from openbrain.readers.builtin.audience import first_name
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.loops import Loop
from openbrain.readers.builtin.notation import phrases
from openbrain.readers.builtin.signals import Signal, gives_credit, refuses, reports
from openbrain.readers.proposals import Update
from openbrain.text import deadlines

Change = Literal["accepted", "moved", "done", "dropped", "chased"]

_ON_THE_WAY = phrases(
    """(I|we)['ve] [just |already ](drafted|checked|reviewed|called|spoke[n]|talked|ordered),
    (I|we)['ve] [just |already ](printed|scheduled|scanned|cancel[l]ed|added|made|prepared),
    paid for, (was|were|been) cancel[l]ed"""
)
_GONE = phrases("attached, here, sent, submitted, returned, paid(?! for), signed, [e]mailed, fixed")


def follow(
    passage: Passage, clauses: list[Clause], loops: list[Loop]
) -> tuple[list[Update], set[Act]]:
    """The updates to `loops`, and the acts that only repeat or answer one and so open nothing."""
    updates: list[Update] = []
    used: set[Act] = set()
    touched: set[str] = set()
    for clause in clauses:
        for loop, change in _effects(passage, clause, clauses, loops, touched):
            act = clause.act(promise=loop.is_owed_by_author_of(passage))
            if act and change != "done":
                used.add(act)
            if change:
                due = clause.due if change in ("accepted", "moved") else ""
                updates.append(Update(cite=[clause.number], id=loop.id, change=change, due=due))
                loop.apply(updates[-1], passage)
                touched.add(loop.id)
    if update := _unspoken(passage, clauses, loops, touched):
        updates.append(update)
    return updates, used


def _unspoken(
    passage: Passage, clauses: list[Clause], loops: list[Loop], touched: set[str]
) -> Update | None:
    """The reply as a whole may settle the one thing that its author owes in the thread."""
    owed = [
        loop
        for loop in loops
        if loop.is_owed_by_author_of(passage) and reference.is_a_reply(passage, loop)
    ]
    if len(owed) != 1 or owed[0].id in touched:
        return None
    if not (clause := replies.settling(passage, clauses, owed[0])):
        return None
    update = Update(cite=[clause.number], id=owed[0].id, change="done")
    owed[0].apply(update, passage)
    return update


def _effects(
    passage: Passage, clause: Clause, clauses: list[Clause], loops: list[Loop], touched: set[str]
) -> list[tuple[Loop, Change | None]]:
    loops = [loop for loop in loops if loop.open]
    if named := reference.named(passage, clause, loops):
        same = (loop for loop in named if not reference.is_another_task(passage, clause, loop))
        return [(loop, _change(passage, clause, clauses, loop, named=True)) for loop in same]
    implied: list[tuple[Loop, Change | None]] = [
        (loop, change)
        for loop in loops
        if loop.is_in_thread_of(passage)
        and (change := _change(passage, clause, clauses, loop, named=False))
        and reference.may_imply(passage, clause, clauses, loop, touched=loop.id in touched)
    ]
    # "Will do" agrees to all that was asked. "Done" is unclear unless only one thing was.
    agrees = implied and all(change == "accepted" for _, change in implied) and not clause.due
    return implied if agrees or len(implied) == 1 else []


def _change(
    passage: Passage, clause: Clause, clauses: list[Clause], loop: Loop, *, named: bool
) -> Change | None:
    day = deadlines.resolve(clause.due, passage.item.at)
    new_day = day is not None and day != loop.due and day >= passage.item.at.date()
    if loop.is_in_thread_of(passage) and aftermath.recalls_the_call(clause, loop):
        return "done"
    if not loop.is_owed_by_author_of(passage):
        return _by_creditor(passage, clause, loop, new_day=new_day)
    heard = loop.is_in_thread_of(passage) or replies.gives_a_verdict(clause, loop)
    if heard and replies.answers(clause, loop, named=named):
        return "done"
    change = _by_debtor(clause, loop, new_day=new_day, named=named)
    if change == "dropped" and any(Signal.POSTPONED in c.signals and c.due for c in clauses):
        return None  # "I can't do Monday, but Friday works."
    return change


def _by_debtor(clause: Clause, loop: Loop, *, new_day: bool, named: bool) -> Change | None:
    promises = clause.act(promise=True) is not None
    postpones = Signal.POSTPONED in clause.signals and new_day
    if not (promises or postpones):
        if refuses(clause.text, loop.verb_as_written):
            return "dropped"
        delivers = Signal.DELIVERED in clause.signals and not _only_prepares(clause, loop)
        if delivers or reports(clause.text, loop.verb_as_written):
            return "done"
        if Signal.DECLINED in clause.signals:
            return "dropped"
    dated = named and new_day and not clause.text.endswith("?")
    agrees = Signal.ACCEPTED in clause.signals or (dated and Signal.PENDING not in clause.signals)
    if loop.asked and (promises or postpones or agrees):
        return "accepted"
    expects = (promises and new_day) or (dated and replies.looks_ahead(clause.text))
    return "moved" if postpones or expects else None


def _only_prepares(clause: Clause, loop: Loop) -> bool:
    """An invoice that has been drafted has not been sent."""
    return bool(
        loop.is_a_delivery and _ON_THE_WAY.search(clause.text) and not _GONE.search(clause.text)
    )


def _by_creditor(passage: Passage, clause: Clause, loop: Loop, *, new_day: bool) -> Change | None:
    asks = clause.act(promise=False) is not None
    if new_day and (asks or Signal.POSTPONED in clause.signals):
        return "moved"
    if Signal.CANCELLED in clause.signals or aftermath.is_not_wanted(clause, loop):
        return "dropped"
    if asks or Signal.CHASED in clause.signals:
        return "chased"
    noted = not passage.item.to and gives_credit(clause.text, first_name(loop.party))
    received = Signal.RECEIVED in clause.signals or aftermath.is_in_hand(clause, loop)
    return "done" if noted or received else None
