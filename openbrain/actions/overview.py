"""The ranked morning, and the whole lists from which it chooses."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from openbrain.actions.loops import question
from openbrain.actions.nights import RunAccount, account_of
from openbrain.views.agenda import Agenda, agenda, by_date
from openbrain.views.ages import last_heard
from openbrain.views.screen import Screen, screen
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Direction, Entry, Kind, Status
from openbrain.wiki.parse import PageError
from openbrain.wiki.people import People
from openbrain.workspace import Workspace


@dataclass(frozen=True)
class Overview:
    plan: Agenda
    screen: Screen
    night: RunAccount | None
    names: list[str]


@dataclass(frozen=True)
class LoopLists:
    plan: Agenda
    lists: dict[str, list[Entry]]
    """No entry is in two."""
    names: list[str]


@dataclass(frozen=True)
class QuestionLists:
    problems: list[PageError]
    active: list[Entry]
    answered: list[Entry]
    stale: list[Entry]


def overview(workspace: Workspace) -> Overview:
    draft = workspace.wiki.read()
    plan, last = agenda(workspace, draft), workspace.archive.runs.last()
    night = account_of(workspace, last) if last else None
    return Overview(plan, screen(plan), night, known_names(draft))


def loop_lists(workspace: Workspace) -> LoopLists:
    """Sort every loop and awaited reply into its list, the costliest to miss first."""
    draft = workspace.wiki.read()
    plan = agenda(workspace, draft)
    names = ("mine", "theirs", "answer", "asked", "probably", "maybe", "snoozed", "old", "closed")
    lists: dict[str, list[Entry]] = {name: [] for name in names}
    for entry in sorted(draft.entries(archived=True), key=by_date):
        if name := _list_of(entry, draft.today):
            lists[name].append(entry)
    for entries in lists.values():
        entries.sort(key=lambda e: -plan.costs[e.id].points if e.id in plan.costs else 0)
    for name in ("maybe", "old", "closed"):
        lists[name] = _newest_first(lists[name])
    return LoopLists(plan, lists, known_names(draft))


def question_lists(workspace: Workspace) -> QuestionLists:
    draft = workspace.wiki.read()
    groups: dict[str, list[Entry]] = {"active": [], "answered": [], "stale": []}
    for entry in draft.entries(Kind.QUESTION):
        if entry.status is not Status.DROPPED:
            groups[question(workspace, entry).status].append(entry)
    return QuestionLists(list(draft.problems.values()), **groups)


def entries_by_id(workspace: Workspace) -> dict[str, Entry]:
    return {entry.id: entry for entry in workspace.wiki.read().entries()}


def known_names(draft: Draft) -> list[str]:
    people = People(draft)
    return sorted(set(map(people.title, people.addresses)))


def _list_of(entry: Entry, today: date) -> str:
    if not entry.two_sided or (entry.archived and entry.kind is not Kind.COMMITMENT):
        return ""
    if entry.status is not Status.OPEN:
        return "" if entry.archived or entry.kind is Kind.CANDIDATE else "closed"
    mine = entry.direction is Direction.I_OWE
    conditions = {
        "old": entry.archived,
        "snoozed": entry.is_snoozed(today),
        "maybe": entry.kind is Kind.CANDIDATE,
        "answer" if mine else "asked": entry.kind is Kind.REPLY,
        "probably": bool(entry.probably_done),
        "mine" if mine else "theirs": True,
    }
    return next(name for name, holds in conditions.items() if holds)


def _newest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: last_heard(entry) or date.max, reverse=True)
