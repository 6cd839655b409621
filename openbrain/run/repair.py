"""A model's one chance to correct the proposals that the checker refused."""

from collections.abc import Sequence

from openbrain.checker import Refusal
from openbrain.readers.batch import Turn
from openbrain.readers.proposals import Proposals
from openbrain.workspace import prompt

MOST_REPAIRED = 30


def request(refusals: Sequence[Refusal]) -> Turn:
    """Only the refused part of the reply is sent back, which keeps the request small."""
    refused, reasons = Proposals(), [prompt("repair")]
    for refusal in refusals[:MOST_REPAIRED]:
        getattr(refused, refusal.field).append(refusal.proposal)
        reasons.append(f"- {refusal.field}, cite {refusal.proposal.cite}: {refusal.reason}")
    return Turn(refused, "\n".join(reasons))


def corrected(first: Proposals, refused: Proposals, corrections: Proposals) -> Proposals:
    """The first reply, in which a refused proposal gives way to one that cites the same."""
    result = Proposals()
    for name in Proposals.model_fields.keys() - {"look_up"}:
        new = getattr(corrections, name)
        cited = {number for proposal in new for number in proposal.cite}
        replaced = [old for old in getattr(refused, name) if cited.intersection(old.cite)]
        kept = [old for old in getattr(first, name) if old not in replaced]
        setattr(result, name, kept + [proposal for proposal in new if proposal not in kept])
    return result
