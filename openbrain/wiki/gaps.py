"""The ledger's record of what each question about a gap in the wiki is to change."""

from enum import StrEnum

from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Kind, entry_id

GAP = "gap"


class Gap(StrEnum):
    """What is unknown. Each has subjects, which are ids of entries or digests."""

    WHO = "who"
    """Who a frequent correspondent is: the digest of their address."""
    JOB = "job"
    """Whose job a loop is: the loop."""
    DATE = "date"
    """Which of two dates holds: the two entries."""
    OVER = "over"
    """Whether a silent project is over: the digest of its page, then its open loops."""


def gap_id(gap: Gap, *subjects: str) -> str:
    return entry_id(Kind.QUESTION, GAP, gap, *subjects)


def record_gap(draft: Draft, question_id: str, gap: Gap, *subjects: str) -> None:
    draft.ledger.set(GAP, question_id, ":".join([gap, *subjects]))


def gap_of(draft: Draft, question_id: str) -> tuple[Gap, list[str]] | None:
    gap, *subjects = draft.ledger.all(GAP).get(question_id, "").split(":")
    return (Gap(gap), subjects) if subjects and gap in tuple(Gap) else None
