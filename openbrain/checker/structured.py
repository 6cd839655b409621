"""To-dos and events that a source knows as data. They need no reader, but the same trust."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, datetime

from openbrain.access.trust import Trust
from openbrain.archive.items import Stored, identity_of
from openbrain.checker.case import Case, evidence_from
from openbrain.checker.duplicates import restates
from openbrain.checker.notes import same_sender
from openbrain.sources.item import Event, Genre, Item, Task
from openbrain.text import deadlines
from openbrain.text.clean import one_line, shorten
from openbrain.text.markup import unmarked
from openbrain.text.words import keywords
from openbrain.wiki import layout
from openbrain.wiki.entries import Basis, Direction, Entry, Evidence, Kind, Status, entry_id
from openbrain.wiki.forgotten import names_of_quote

SAME_TASK = 0.5
LONGEST_QUOTE = 600


def note_tasks(case: Case, stored: Stored, trust: Trust, previous: Item | None) -> None:
    """Open, move and close the item's to-dos, as far as they differ from the `previous` version."""
    item = stored.item
    before = {task.key: task for task in previous.tasks} if previous else {}
    quotes = {_quote(task) for task in item.tasks}
    for task in item.tasks if trust in (Trust.OWNER, Trust.KNOWN) else ():
        was = before.get(task.key)
        name = entry_id(Kind.COMMITMENT, "task", identity_of(item.kind, item.key), task.key)
        if task == was or not keywords(task.text):
            continue
        evidence = evidence_from(stored.ref, item, trust, _quote(task))
        if case.draft.ledger.forgotten(name, *names_of_quote(evidence.ref, evidence.quote)):
            continue
        entry = case.draft.get(name) or _same_task(case, stored, trust, task, quotes)
        if entry:
            put_back = previous and not was and entry.status is Status.DROPPED
            _update_task(case, entry, task, bool(put_back or (was and was.done)), evidence)
        elif not task.done:
            entry = Entry(
                id=name,
                text=_title(task.text),
                page=layout.COMMITMENTS,
                direction=Direction.I_OWE if task.mine else Direction.OWED_TO_ME,
                basis=Basis.PROMISED if task.mine and trust is Trust.OWNER else Basis.ASKED,
                party=case.people.party(task.other) if task.other else None,
                due=task.due or _due_in_words(task, item.at),
                evidence=(evidence,),
            )
            case.keep(entry)


def note_deleted_tasks(
    case: Case, item: Item, previous: Item, holders: Callable[[Task], Iterable[Stored]]
) -> None:
    """Drop the loop of each open to-do that was deleted, unless it moved to another note.

    `holders` gives the current items that have such a to-do.
    """
    keys, quotes = {task.key for task in item.tasks}, {_quote(task) for task in item.tasks}
    for task in (task for task in previous.tasks if task.key not in keys and not task.done):
        for entry in case.index.like(Kind.COMMITMENT, task.text, SAME_TASK / 2):
            if entry.status is not Status.OPEN or not _stands_for(case, entry, item, task):
                continue
            if any(cited.quote in quotes for cited in entry.evidence):
                continue  # it was reworded
            moved = [
                (other, same)
                for other in holders(task)
                for same in other.item.tasks
                if same.text == task.text and (not same.done or other.item.at >= previous.at)
            ]
            if not moved:
                case.keep(case.revised(entry, status=Status.DROPPED))
                continue
            other, same = max(moved, key=lambda pair: pair[0].item.at)
            cited = evidence_from(other.ref, other.item, Trust.OWNER, _quote(same))
            entry = case.revised(entry, status=Status.DONE) if same.done else entry
            case.keep(case.supported(entry, [cited]))


def _stands_for(case: Case, entry: Entry, item: Item, task: Task) -> bool:
    """True if the loop is this to-do's own. One that a message opened outlives a note of it."""
    cited = [
        (each.quote, stored.item) for each in entry.evidence if (stored := case.fetch(each.ref))
    ]
    opened_by_a_task = any(cited[0][0] == _quote(t) for t in cited[0][1].tasks) if cited else False
    return opened_by_a_task and any(q == _quote(task) and i.key == item.key for q, i in cited)


def note_events(case: Case, stored: Stored, trust: Trust, *, recurring: bool) -> None:
    """Keep bookings and appointments. Meetings and routines stay in the calendar's own items."""
    item = stored.item
    for event in item.events if trust is not Trust.IMPOSTOR else ():
        name = entry_id(Kind.LOGISTICS, "event", event.key)
        entry = case.draft.get(name)
        cited = evidence_from(stored.ref, item, trust, _quote(event))
        if entry is None and (legs := _legs_cancelled(case, item, event)):
            for leg in legs:
                whole = Event(
                    key=event.key,
                    text=f"Cancelled: {leg.text}",
                    day=leg.on or event.day,
                    cancelled=True,
                )
                _update_event(case, leg, whole, cited)
            continue
        if entry is None:
            routine = item.genre is Genre.RECORD and (recurring or event.attendees)
            past = item.genre is Genre.RECORD and event.day < case.batch.today
            if routine or past or case.draft.ledger.forgotten(name):
                continue
            entry = Entry(
                id=name, text="", page=layout.LOGISTICS, unconfirmed=trust is Trust.STRANGER
            )
        elif trust is Trust.STRANGER and not same_sender(case, entry, item.author):
            continue
        _update_event(case, entry, event, cited)


def _legs_cancelled(case: Case, item: Item, event: Event) -> list[Entry]:
    """The legs of the journey that a cancellation names, perhaps only by its reference."""
    if not event.cancelled or item.genre is Genre.RECORD:
        return []
    said = keywords(event.text) - keywords("Cancelled")
    return [
        entry
        for entry in case.draft.entries(Kind.LOGISTICS)
        if entry.live and said <= keywords(entry.text)
        if same_sender(case, entry, item.author)
    ]


def _update_event(case: Case, entry: Entry, event: Event, evidence: Evidence) -> None:
    if evidence in entry.evidence:
        return
    stored = case.fetch(evidence.ref)
    last = case.fetch(entry.evidence[-1].ref) if entry.evidence else None
    edited = stored and last and stored.item.key == last.item.key
    if last and stored and not edited and stored.item.at < last.item.at:
        return
    status = Status.DROPPED if event.cancelled else Status.OPEN
    entry = replace(entry, evidence=(*entry.evidence, evidence))
    case.keep(case.revised(entry, text=shorten(event.text, 300), on=event.day, status=status))


def _update_task(case: Case, entry: Entry, task: Task, was_over: bool, cited: Evidence) -> None:
    reworded = cited.quote not in (evidence.quote for evidence in entry.evidence)
    typed = _due_in_words(task, case.when(cited)) if reworded else None
    changed = case.revised(entry, due=task.due or typed or entry.due)
    if task.done and entry.status is Status.OPEN:
        changed = case.revised(changed, status=Status.DONE)
    elif was_over and not task.done:
        changed = layout.restored(case.revised(changed, status=Status.OPEN))
    if entry.evidence and _title(entry.text) == _title(entry.evidence[-1].quote):
        changed = case.revised(changed, text=_title(task.text))
    if changed != entry or reworded:
        case.keep(replace(changed, evidence=tuple(dict.fromkeys((*entry.evidence, cited)))))


def _same_task(
    case: Case, stored: Stored, trust: Trust, task: Task, siblings: set[str]
) -> Entry | None:
    """The commitment behind a to-do that was reworded, or that another source opened."""
    for entry in case.index.like(Kind.COMMITMENT, task.text, SAME_TASK):
        cited = [other for e in entry.evidence if (other := case.fetch(e.ref))]
        if (entry.direction is Direction.I_OWE) != task.mine:
            continue
        if any(other.item.key == stored.item.key for other in cited):
            gone = entry.evidence[-1].quote not in siblings - {_quote(task)}
            if gone and (entry.live or task.done or entry.evidence[-1].quote == _quote(task)):
                return entry
            continue
        allowed = trust is Trust.OWNER or case.people.is_party(stored.item.author, entry.party)
        too_old = task.done and cited and stored.item.at < cited[0].item.at
        if entry.live and restates(task.text, entry.text) and allowed and not too_old:
            return entry
    return None


def _due_in_words(task: Task, at: datetime) -> date | None:
    """The deadline in a to-do's words. Ask only when they are new: every edit moves `at`."""
    return deadlines.resolve(deadlines.find(task.text), at)


def _title(wording: str) -> str:
    return shorten(unmarked(wording) or wording, 300)


def _quote(part: Task | Event) -> str:
    return one_line(part.text)[:LONGEST_QUOTE].rstrip()
