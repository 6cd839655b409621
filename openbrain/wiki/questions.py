"""Keeping the list of open questions short."""

from dataclasses import replace
from datetime import timedelta

from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind

MOST_ACTIVE = 10
MOST_A_NIGHT = 3
"""New questions that OpenBrain thinks of itself."""
STALE_AFTER = timedelta(days=21)


def is_active(question: Entry) -> bool:
    """Neither answered nor stale."""
    return question.live and question.section != layout.STALE


def active_questions(draft: Draft) -> list[Entry]:
    return list(filter(is_active, draft.entries(Kind.QUESTION)))


def asked_today(draft: Draft) -> int:
    """How many questions were put to the owner today. One that a source answered never was."""
    today = (q for q in draft.entries(Kind.QUESTION, archived=True) if q.on == draft.today)
    return sum(not q.answer or draft.ledger.edited(q.id, "answer") for q in today)


def retire_questions(draft: Draft) -> None:
    """Those long unanswered go stale, and so do the oldest past ten. The owner's own never do."""
    active = active_questions(draft)
    asked = [q for q in active if q.on and q.page == layout.QUESTIONS]
    room = MOST_ACTIVE - (len(active) - len(asked))
    asked.sort(key=lambda q: (q.on, [cited.day for cited in q.evidence], q.id), reverse=True)
    for rank, question in enumerate(asked):
        if rank >= room or (question.on and draft.today - question.on > STALE_AFTER):
            draft.put(replace(question, section=layout.STALE))
