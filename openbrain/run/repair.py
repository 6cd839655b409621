"""Gives a model one chance to correct the proposals that the checker refused."""

from collections.abc import Sequence
from dataclasses import replace

from openbrain.checker import Refusal
from openbrain.readers.batch import Batch, Turn
from openbrain.readers.proposals import Proposals
from openbrain.workspace import prompt

MOST_REPAIRED = 30


def request(refusals: Sequence[Refusal]) -> Turn:
    """Ask for corrections. Only the refused part is sent back, which keeps the request small."""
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


def part_to_show(batch: Batch, refused: Proposals) -> Batch:
    """The threads that the refused proposals cite, or all if one cites nothing that was shown."""
    proposals = [each for name, sent in refused if name != "look_up" for each in sent]
    threads = {n: passage.thread for passage in batch.passages for n in passage.numbers}
    if not all(proposal.cite and threads.keys() >= set(proposal.cite) for proposal in proposals):
        return batch
    cited = {threads[number] for proposal in proposals for number in proposal.cite}
    ids = any(getattr(p, a, "") for p in proposals for a in ("replaces", "contradicts"))
    return replace(
        batch,
        passages=tuple(passage for passage in batch.passages if passage.thread in cited),
        entries=batch.entries if ids or refused.updates or refused.answers else (),
    )
