"""The checker: the only way from a reader's proposals to the wiki, and pure code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from openbrain.checker import commitments, notes, questions, updates
from openbrain.checker.case import Case, Redundant, Refuse
from openbrain.readers.proposals import Proposal, Proposals, Update
from openbrain.wiki.parse import PageError

MOST_OF_A_KIND = 2000


@dataclass(frozen=True)
class Refusal:
    field: str
    """The list of `Proposals` that held it."""
    proposal: Proposal
    reason: str
    repairable: bool
    redundant: bool = False
    """It was not wrong, but had nothing left to change."""


def check(case: Case, proposals: Proposals) -> list[Refusal]:
    """Put what passes into the case's draft, and return the rest, each with its reason."""
    refusals = []
    for field, proposal in _in_order(case, proposals):
        try:
            _RULES[field](case, proposal)
        except Refuse as refuse:
            redundant = isinstance(refuse, Redundant)
            refusals.append(Refusal(field, proposal, str(refuse), refuse.repairable, redundant))
        except PageError as broken:
            refusals.append(Refusal(field, proposal, broken.cause, repairable=False))
    for field in _RULES:
        for proposal in getattr(proposals, field)[MOST_OF_A_KIND:][:1]:
            reason = f"it and those after it are past the {MOST_OF_A_KIND:,} that a batch may have"
            refusals.append(Refusal(field, proposal, reason, repairable=False))
    return refusals


def _in_order(case: Case, proposals: Proposals) -> list[tuple[str, Proposal]]:
    """Each field's proposals by the time of their evidence, without the blank ones.

    Loops open and change in one sequence, so the result is the same in one batch as in many.
    """

    def place(pair: tuple[str, Proposal]) -> tuple[int, float, bool, int]:
        field, proposal = pair
        update = isinstance(proposal, Update)
        at, number = (max if update else min)(
            (case.position([n]) for n in proposal.cite), default=(0, 0)
        )
        return 0 if field in _LOOPS else list(_RULES).index(field), at, update, number

    filled = (
        (field, proposal)
        for field in _RULES
        for proposal in getattr(proposals, field)[:MOST_OF_A_KIND]
        if proposal.cite or any(getattr(proposal, a, "") for a in ("text", "id", "why"))
    )
    return sorted(filled, key=place)


_LOOPS = ("commitments", "replies", "updates")
_RULES: dict[str, Callable[[Case, Any], None]] = {
    "commitments": commitments.open_loop,
    "replies": commitments.open_reply,
    "updates": updates.update_loop,
    "facts": notes.note_fact,
    "logistics": notes.note_logistics,
    "answers": questions.answer,
    "questions": questions.ask,
    "finds": notes.note_find,
    "summary": notes.note_summary,
}
