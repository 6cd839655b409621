"""Applies a batch: the wiki, its commit and the queue move in one step."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from openbrain.access.trust import Trust
from openbrain.archive.queue import IMPOSTOR, Queue, State
from openbrain.archive.runs import RefusalRecord
from openbrain.checker import Refusal, check, structured
from openbrain.checker.case import Case
from openbrain.config.settings import Owner
from openbrain.readers.batch import Batch, Passage
from openbrain.readers.proposals import Proposals
from openbrain.run.known_people import KnownPeople
from openbrain.run.related import later_items
from openbrain.run.triage import Selection
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.text.words import words
from openbrain.wiki.draft import Change, Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.history import run_action
from openbrain.wiki.log import log_changes
from openbrain.workspace import Workspace

ROUTINE = 3
"""An event with more occurrences than this is a routine, and no appointment."""


@dataclass(frozen=True)
class Applied:
    read: int
    refused: int
    changes: dict[str, Change]
    skipped: list[str]


def case_for(workspace: Workspace, source: str, batch: Batch, draft: Draft) -> Case:
    return Case(batch, source, draft, cache(workspace.archive.items.get))


def apply(
    workspace: Workspace,
    run: int,
    source: str,
    taken: Selection,
    batch: Batch,
    proposals: Proposals,
) -> Applied:
    """Check the proposals against the wiki as it is now, since the owner may have edited it."""
    archive = workspace.archive
    with workspace.wiki.edit(f"Read {source}", run_action(run)) as draft:
        if any(archive.items.by_id(stored.id) is None for stored, _, _ in taken.items):
            return Applied(0, 0, {}, [])  # forgotten while the model read it; the rest stays queued
        case = case_for(workspace, source, batch, draft)
        refused = check(case, proposals)
        _structured(workspace, case, taken)
        _reconsider(draft, taken.reread, case.confirmed)
        for refusal in refused:
            archive.runs.refuse(run, logged(source, batch, refusal))

        finished = {s.id: waiting for s, waiting, _ in taken.items if s.id not in taken.progress}
        skipped = _set_impostors_aside(archive.queue, taken, batch.owner)
        finished = {item: waiting for item, waiting in finished.items() if item not in skipped}
        for change in draft.changes.values():
            entry = change.after
            if not change.before and entry and entry.live and entry.kind in _LOOPS:
                archive.queue.look_again(later_items(entry, archive, case.people, batch.owner))
        archive.queue.finish(finished)
        for item, progress in taken.progress.items():
            archive.queue.advance(item, progress)
        log_changes(draft, source, draft.changes.values())
    states = Counter(waiting.state for waiting in finished.values())
    return Applied(
        states[State.UNREAD] + states[State.REREAD],
        sum(not refusal.redundant for refusal in refused),
        draft.changes,
        list(skipped.values()),
    )


_LOOPS = (Kind.COMMITMENT, Kind.REPLY, Kind.QUESTION)


def drawn_from(entries: Iterable[Entry], passages: Iterable[Passage]) -> list[Entry]:
    """The entries that an earlier reading of these passages made."""
    sentences = {(p.ref, sentence.text) for p in passages for sentence in p.sentences}
    return [
        e for e in entries if e.evidence and (e.evidence[0].ref, e.evidence[0].quote) in sentences
    ]


def _structured(workspace: Workspace, case: Case, taken: Selection) -> None:
    """Apply the to-dos and events that the sources know as data."""
    items, known = workspace.archive.items, KnownPeople(workspace.archive, case.batch.owner)
    for stored, waiting, trust in sorted(taken.items, key=lambda row: row[0].item.at):
        item = stored.item
        previous = items.by_id(waiting.previous) if waiting.previous else None
        if item.tasks:
            assigned = replace(stored, item=known.with_assignees(item))
            before = known.with_assignees(previous.item) if previous else None
            structured.note_tasks(case, assigned, trust, before)
        if previous and trust in (Trust.OWNER, Trust.KNOWN):
            holders = workspace.archive.find.with_task
            structured.note_deleted_tasks(case, item, previous.item, holders)
        if item.events:
            series = workspace.archive.find.in_thread(stored.thread, ROUTINE + 1)
            recurring = sum(len(other.item.events) for other in series) > ROUTINE
            structured.note_events(case, stored, trust, recurring=recurring)


def _set_impostors_aside(queue: Queue, taken: Selection, owner: Owner) -> dict[int, str]:
    skipped = {}
    for stored, _, trust in taken.items:
        if trust is Trust.IMPOSTOR:
            author = stored.item.author
            reason = f"{shorten(author.address, 80)} {IMPOSTOR}"
            if not owner.has_address(author.address) and words(author.name) == words(owner.name):
                reason += "; if it is yours, add it with `openbrain init`"
            queue.put_aside(stored.id, reason)
            skipped[stored.id] = f"{stored.ref}: {reason}"
    return skipped


def _reconsider(draft: Draft, reread: list[Passage], confirmed: set[str]) -> None:
    """Remove what a new brief or model no longer finds, unless the owner has touched it.

    Ids come from the evidence, so a later reread that finds the entry again gives it the same one.
    """
    for entry in drawn_from(draft.entries(), reread) if reread else ():
        if entry.live and entry.id not in confirmed and not draft.touched(entry):
            draft.remove(entry.id)


def logged(source: str, batch: Batch, refusal: Refusal, ref: str | None = None) -> RefusalRecord:
    """The record of a refusal. `ref` is the item that it cites, if that is not in the batch."""
    cite = set(refusal.proposal.cite)
    refs = (p.ref for p in batch.passages if cite & p.numbers)
    proposal = f"{refusal.field}: {refusal.proposal.model_dump_json(exclude_defaults=True)}"
    # Tied to an item in any case, so that forgetting the item takes the record with it.
    ref = ref or next(refs, batch.passages[0].ref if batch.passages else None)
    return RefusalRecord(source, ref, redact(shorten(proposal, 500)), redact(refusal.reason))
