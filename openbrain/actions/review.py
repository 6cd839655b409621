"""Going through what waits for the owner's verdict, with one key each."""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum

from openbrain.actions import settle
from openbrain.actions.loops import read_intact
from openbrain.views.ages import is_old, last_active
from openbrain.wiki import candidates, layout
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.workspace import Workspace

SNOOZE = timedelta(days=14)


class Verdict(StrEnum):
    DONE = "done"
    DROP = "drop"
    SNOOZE = "snooze"
    NOT_MINE = "not mine"
    """Dropped, and shown to readers as an example of what to skip."""
    KEEP = "keep"
    """Open and listed, and not asked about again for 30 days."""


def loops_to_review(workspace: Workspace, prefixes: Sequence[str] = ()) -> list[Entry]:
    """Those named, or else the probably done, leads, today's candidates, replies and old loops."""
    draft = read_intact(workspace, layout.COMMITMENTS)
    if prefixes:
        kinds = (Kind.COMMITMENT, Kind.REPLY, Kind.CANDIDATE)
        return list(dict.fromkeys(draft.find(prefix, *kinds) for prefix in prefixes))
    awake = [e for e in draft.entries() if e.live and not e.is_snoozed(draft.today)]
    old = [
        entry
        for entry in draft.entries(Kind.COMMITMENT, archived=True)
        if entry.status is Status.OPEN and (entry.archived or is_old(entry, draft))
    ]
    old.sort(key=lambda e: (not e.archived, last_active(e, draft), e.id), reverse=True)
    doubted = (entry for entry in awake if entry.probably_done)
    replies = (entry for entry in awake if entry.kind is Kind.REPLY)
    led = (entry for entry in awake if entry.leads)
    return list(dict.fromkeys([*doubted, *led, *candidates.offered(draft), *replies, *old]))


def probably_done(workspace: Workspace) -> list[Entry]:
    """The listed loops that wait for a confirmation."""
    loops = read_intact(workspace, layout.COMMITMENTS).entries(Kind.COMMITMENT)
    return [entry for entry in loops if entry.live and entry.probably_done]


def decide(workspace: Workspace, prefix: str, verdict: Verdict) -> None:
    """Carry out one verdict, as a command of its own that `undo` takes back."""
    if verdict is Verdict.SNOOZE:
        settle.snooze(workspace, [prefix], workspace.settings.today() + SNOOZE)
        return
    actions = {
        Verdict.DONE: settle.done,
        Verdict.DROP: settle.drop,
        Verdict.NOT_MINE: settle.dismiss,
        Verdict.KEEP: settle.keep,
    }
    actions[verdict](workspace, [prefix])
