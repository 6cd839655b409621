"""Weak candidates for a commitment: which to offer, and the owner's verdicts on them."""

from dataclasses import replace

from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, Status

A_DAY = 3
MOST_VERDICTS = 200
ACCEPTED = "accepted"
"""The ledger's record of each loop that was a candidate, with the day of the yes."""
REJECTED = "rejected"
"""The ledger's record of each loop that the owner called not theirs, with the day."""


def loop_id(candidate_id: str) -> str:
    """The id that the same sentence gives a commitment, so a later reading adds no second one."""
    return f"{Kind.COMMITMENT}{candidate_id[1:]}"


def accept(draft: Draft, candidate: Entry) -> Entry:
    """Put a commitment in the candidate's place, which no reader may take away."""
    name, today = loop_id(candidate.id), draft.today.isoformat()
    loop = replace(
        candidate, id=name, page=layout.COMMITMENTS, section="", status=Status.OPEN, written=()
    )
    draft.remove(candidate.id)
    draft.put(loop := layout.filed(loop))
    draft.ledger.set("edited", f"{name}:text", today)
    draft.ledger.set(ACCEPTED, name, today)
    return loop


def offered(draft: Draft) -> list[Entry]:
    """The few to ask about today, newest first. One that was answered today still counts."""
    answered = sum(day == draft.today.isoformat() for day, _ in _answers(draft))
    waiting = [entry for entry in draft.entries(Kind.CANDIDATE) if entry.live and entry.evidence]
    waiting.sort(key=lambda e: (not e.unconfirmed, e.evidence[0].day, e.id), reverse=True)
    return waiting[: max(0, A_DAY - answered)]


def verdicts(draft: Draft) -> tuple[tuple[str, bool], ...]:
    """Each judged entry's first sentence, and whether it is a commitment. Newest first."""
    rejected = draft.ledger.all(REJECTED)
    judged = {*_answers(draft), *((day, name) for name, day in rejected.items())}
    entries = (draft.get(name) for _, name in sorted(judged, reverse=True)[:MOST_VERDICTS])
    return tuple(
        (entry.evidence[0].quote, entry.kind is Kind.COMMITMENT and not _refused(entry, draft))
        for entry in entries
        if entry and entry.evidence
        if _refused(entry, draft) or entry.id in draft.ledger.all(ACCEPTED)
    )


def _refused(entry: Entry, draft: Draft) -> bool:
    asked = entry.kind is Kind.CANDIDATE or entry.id in draft.ledger.all(REJECTED)
    return asked and entry.status is Status.DROPPED


def _answers(draft: Draft) -> list[tuple[str, str]]:
    """The day and entry of each yes and no to a candidate."""
    noes = (
        (day, key.removesuffix(":status"))
        for key, day in draft.ledger.all("edited").items()
        if key.startswith(f"{Kind.CANDIDATE}-") and key.endswith(":status")
    )
    return [*noes, *((day, name) for name, day in draft.ledger.all(ACCEPTED).items())]
