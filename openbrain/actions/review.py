"""Going through old loops, with one verdict each."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from enum import StrEnum

from openbrain.actions.editing import editing
from openbrain.actions.loops import read_intact
from openbrain.views.ages import LISTED, REVIEWED, is_old, last_active
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.wiki.hand_edits import amend
from openbrain.workspace import Workspace

SNOOZE = timedelta(days=14)


class Verdict(StrEnum):
    DONE = "done"
    DROP = "drop"
    SNOOZE = "snooze"
    NOT_MINE = "not mine"
    """Dropped, and shown to readers as an example of what to skip."""
    REOPEN = "reopen"
    """Open and listed, and not asked about again for 30 days."""


_STATUS = {
    Verdict.DONE: Status.DONE,
    Verdict.DROP: Status.DROPPED,
    Verdict.NOT_MINE: Status.DROPPED,
}


def loops_to_review(workspace: Workspace, prefixes: Sequence[str] = ()) -> list[Entry]:
    """Those named, or else the open ones that are old: the listed first, then the archived."""
    draft = read_intact(workspace, layout.COMMITMENTS)
    if prefixes:
        return list(dict.fromkeys(draft.find(prefix, Kind.COMMITMENT) for prefix in prefixes))
    loops = [
        entry
        for entry in draft.entries(Kind.COMMITMENT, archived=True)
        if entry.status is Status.OPEN and (entry.archived or is_old(entry, draft))
    ]
    return sorted(loops, key=lambda e: (not e.archived, last_active(e, draft), e.id), reverse=True)


def decide(workspace: Workspace, prefix: str, verdict: Verdict) -> None:
    """Each verdict is a command of its own, which `undo` takes back."""
    with editing(workspace, f"Review a commitment: {verdict}") as draft:
        entry, ledger, today = draft.find(prefix, Kind.COMMITMENT), draft.ledger, draft.today
        changed = replace(entry, status=_STATUS.get(verdict, Status.OPEN))
        if changed.status is Status.OPEN:
            snoozed = today + SNOOZE if verdict is Verdict.SNOOZE else None
            changed = layout.restored(replace(changed, snoozed=snoozed))
            ledger.set(LISTED, entry.id, ledger.all(LISTED).get(entry.id, today.isoformat()))
            ledger.set(REVIEWED, entry.id, today.isoformat())
        if verdict is Verdict.NOT_MINE:
            ledger.set("rejected", entry.id, today.isoformat())
        else:
            ledger.remove("rejected", entry.id)
        amend(draft, entry, changed)
