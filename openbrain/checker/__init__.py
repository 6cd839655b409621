"""The checker: the only way from a reader's proposals to the wiki, and pure code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from openbrain.checker import commitments, notes, questions
from openbrain.checker.case import Case, Refuse
from openbrain.readers.proposals import Proposal, Proposals
from openbrain.wiki.parse import PageError

MOST_OF_A_KIND = 2000


@dataclass(frozen=True)
class Refusal:
    field: str
    """The list of `Proposals` that held it."""
    proposal: Proposal
    reason: str
    repairable: bool


def check(case: Case, proposals: Proposals) -> list[Refusal]:
    """Put what passes into the case's draft, and return the rest."""
    refusals = []
    for field, rule in _RULES:
        for proposal in _in_order(case, getattr(proposals, field)[:MOST_OF_A_KIND]):
            try:
                rule(case, proposal)
            except Refuse as refuse:
                refusals.append(Refusal(field, proposal, str(refuse), refuse.repairable))
            except PageError as broken:
                refusals.append(Refusal(field, proposal, broken.cause, repairable=False))
    return refusals


def _in_order(case: Case, proposals: Sequence[Proposal]) -> list[Proposal]:
    """By the time of their evidence. One that is blank says that nothing was found."""
    filled = (
        p for p in proposals if p.cite or any(getattr(p, a, "") for a in ("text", "id", "why"))
    )
    return sorted(filled, key=lambda proposal: case.position(proposal.cite))


_RULES: tuple[tuple[str, Callable[[Case, Any], None]], ...] = (
    ("commitments", commitments.open_loop),
    ("replies", commitments.open_reply),
    ("updates", commitments.update_loop),
    ("facts", notes.note_fact),
    ("logistics", notes.note_logistics),
    ("answers", questions.answer),
    ("questions", questions.ask),
    ("finds", notes.note_find),
    ("summary", notes.note_summary),
)
