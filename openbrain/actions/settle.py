"""Settling entries: done, dropped, snoozed, woken, kept or dismissed.

Each takes several ids, or unique starts of ids, and changes all or none, in one step for `undo`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from openbrain.actions.editing import editing
from openbrain.actions.loops import future_day
from openbrain.errors import UsageError
from openbrain.views.ages import LISTED, REVIEWED
from openbrain.wiki import candidates, layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.wiki.hand_edits import amend
from openbrain.workspace import Workspace

_TO_DO = (Kind.COMMITMENT, Kind.REPLY, Kind.LOGISTICS, Kind.CANDIDATE)
_ON_THE_SCREEN = (*_TO_DO, Kind.QUESTION, Kind.FIND)


def done(workspace: Workspace, ids: Sequence[str]) -> list[Entry]:
    """Tick off loops, replies or bills. That also confirms one that is probably done."""

    def change(draft: Draft, entry: Entry) -> Entry:
        return replace(_as_loop(draft, entry), status=Status.DONE)

    return _settle(workspace, "Close", ids, _TO_DO, change)


def drop(workspace: Workspace, ids: Sequence[str]) -> list[Entry]:
    """Drop what will not be done. It is not learnt again."""
    return _settle(workspace, "Drop", ids, _ON_THE_SCREEN, lambda _, entry: _dropped(entry))


def dismiss(workspace: Workspace, ids: Sequence[str]) -> list[Entry]:
    """Drop what should not have been listed. Readers are shown such a loop as a mistake."""

    def change(draft: Draft, entry: Entry) -> Entry:
        if entry.kind is Kind.COMMITMENT:
            draft.ledger.set(candidates.REJECTED, entry.id, draft.today.isoformat())
        return _dropped(entry)

    return _settle(workspace, "Dismiss", ids, _ON_THE_SCREEN, change)


def reopen(workspace: Workspace, ids: Sequence[str]) -> list[Entry]:
    """Put closed or archived entries back on their page."""
    return _settle(workspace, "Reopen", ids, _ON_THE_SCREEN, _listed)


def keep(workspace: Workspace, ids: Sequence[str]) -> list[Entry]:
    """Say that these are open loops: a candidate becomes one, and "probably done" goes for good."""

    def change(draft: Draft, entry: Entry) -> Entry:
        return replace(_listed(draft, _as_loop(draft, entry)), probably_done="")

    return _settle(workspace, "Keep", ids, _TO_DO, change)


def snooze(workspace: Workspace, ids: Sequence[str], when: str | date) -> list[Entry]:
    """Keep entries out of sight until a later day. Their own dates stay as they are."""
    day = when if isinstance(when, date) else future_day(when, workspace.settings.now())
    if day <= workspace.settings.today():
        raise UsageError(f"{day} is not in the future.", "Give a later day.")

    def change(draft: Draft, entry: Entry) -> Entry:
        if entry.status is not Status.OPEN:
            raise UsageError(f"{entry.id} is {entry.status}.", "Only an open one can be snoozed.")
        return replace(_listed(draft, _as_loop(draft, entry)), snoozed=day)

    return _settle(workspace, "Snooze", ids, _TO_DO, change)


def wake(workspace: Workspace, ids: Sequence[str]) -> list[Entry]:
    """End a snooze now."""
    return _settle(workspace, "Wake", ids, _TO_DO, lambda _, entry: replace(entry, snoozed=None))


def _settle(
    workspace: Workspace,
    verb: str,
    ids: Sequence[str],
    kinds: Sequence[Kind],
    change: Callable[[Draft, Entry], Entry],
) -> list[Entry]:
    if not (ids := [part for typed in ids for part in typed.replace(",", " ").split()]):
        raise UsageError("No id was given.", "`openbrain today` shows them.")
    draft = workspace.wiki.read()
    found = list({(entry := _find(draft, typed, kinds)).id: entry for typed in ids}.values())
    what = f"{len(found)} entries" if found[1:] else f"a {found[0].kind.name.lower()}"
    with editing(workspace, f"{verb} {what}") as draft:
        settled = []
        for entry in found:
            changed = change(draft, _find(draft, entry.id, kinds))
            amend(draft, draft.get(changed.id) or entry, changed)
            settled.append(draft.get(changed.id) or changed)
    return settled


def _find(draft: Draft, typed: str, kinds: Sequence[Kind]) -> Entry:
    """The entry with this id. A candidate's id still names the loop that it became."""
    if typed.startswith(f"{Kind.CANDIDATE}-") and (loop := draft.get(candidates.loop_id(typed))):
        return loop
    entry = draft.find(typed, *kinds)
    if entry.page in draft.problems:
        raise draft.problems[entry.page]
    return entry


def _as_loop(draft: Draft, entry: Entry) -> Entry:
    return candidates.accept(draft, entry) if entry.kind is Kind.CANDIDATE else entry


def _dropped(entry: Entry) -> Entry:
    return replace(entry, status=Status.DROPPED)


def _listed(draft: Draft, entry: Entry) -> Entry:
    """The entry open and on its page, where it stays however old it is."""
    ledger, today = draft.ledger, draft.today.isoformat()
    ledger.remove(candidates.REJECTED, entry.id)
    if entry.kind is Kind.COMMITMENT:
        ledger.set(LISTED, entry.id, ledger.all(LISTED).get(entry.id, today))
        ledger.set(REVIEWED, entry.id, today)
    return layout.restored(replace(entry, status=Status.OPEN))
