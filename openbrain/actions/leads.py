"""Accepting or turning down a passage that research found for a question."""

from dataclasses import replace

from openbrain.actions.editing import editing
from openbrain.errors import UsageError
from openbrain.wiki.entries import Entry, Evidence, Kind, Status
from openbrain.wiki.hand_edits import amend
from openbrain.workspace import Workspace


def accept_lead(workspace: Workspace, prefix: str, lead: int | str = 1) -> Entry:
    """Make a lead the question's answer. `lead` is its place, from 1, or its item's ref."""
    with editing(workspace, "Accept a lead") as draft:
        question = draft.find(prefix, Kind.QUESTION)
        chosen = _chosen(question, lead)
        answered = replace(
            question,
            answer=chosen.quote,
            evidence=tuple(dict.fromkeys((*question.evidence, chosen))),
            leads=(),
            status=Status.OPEN,
        )
        amend(draft, question, answered)
    return answered


def reject_lead(workspace: Workspace, prefix: str, lead: int | str = 1) -> Entry:
    """Take a lead away. Only items that arrive later can bring another."""
    with editing(workspace, "Turn down a lead") as draft:
        question = draft.find(prefix, Kind.QUESTION)
        chosen = _chosen(question, lead)
        rest = tuple(other for other in question.leads if other != chosen)
        draft.put(question := replace(question, leads=rest))
    return question


def _chosen(question: Entry, lead: int | str) -> Evidence:
    if question.answer:
        raise UsageError(f"{question.id} is answered already.", "`openbrain answer` changes that.")
    for place, each in enumerate(question.leads, start=1):
        if str(lead) in (str(place), each.ref):
            return each
    which = f" {lead}" if question.leads else ""
    raise UsageError(f"{question.id} has no lead{which}.", "`openbrain questions` lists its leads.")
