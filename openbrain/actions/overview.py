"""The whole lists behind the Today and Questions pages."""

from dataclasses import dataclass

from openbrain.actions.loops import question
from openbrain.actions.nights import RunAccount, account_of
from openbrain.views.agenda import Agenda, agenda, by_date
from openbrain.wiki.entries import Direction, Entry, Kind
from openbrain.wiki.parse import PageError
from openbrain.workspace import Workspace


@dataclass(frozen=True)
class Overview:
    plan: Agenda
    soon: list[Entry]
    later: list[Entry]
    waiting: list[Entry]
    snoozed: list[Entry]
    coming: list[Entry]
    night: RunAccount | None


@dataclass(frozen=True)
class QuestionLists:
    problems: list[PageError]
    active: list[Entry]
    answered: list[Entry]
    stale: list[Entry]


def overview(workspace: Workspace) -> Overview:
    draft = workspace.wiki.read()
    plan = agenda(workspace, draft)
    loops = sorted((e for e in draft.entries(Kind.COMMITMENT) if e.live), key=by_date)
    snoozed = [e for e in loops if e.is_snoozed(draft.today)]
    # The agenda's order comes first, and each loop is listed once.
    awake = {e.id: e for e in (*plan.overdue, *plan.waiting, *plan.due_soon, *plan.new, *loops)}
    for entry in snoozed:
        del awake[entry.id]
    owed = [e for e in awake.values() if _is_loop(e, Direction.I_OWE)]
    dated = {entry.id for entry in (*plan.overdue, *plan.due_soon)}
    last_run = workspace.archive.runs.recent(1)
    return Overview(
        plan=plan,
        soon=[entry for entry in plan.due_soon if _is_loop(entry, Direction.I_OWE)],
        later=[entry for entry in owed if entry.id not in dated],
        waiting=[e for e in awake.values() if _is_loop(e, Direction.OWED_TO_ME)],
        snoozed=snoozed,
        coming=[
            *plan.cancelled,
            *plan.coming_up,
            *(e for e in plan.new if e.kind is Kind.LOGISTICS),
        ],
        night=next((account_of(workspace.wiki.git, run) for run in last_run), None),
    )


def question_lists(workspace: Workspace) -> QuestionLists:
    draft = workspace.wiki.read()
    groups: dict[str, list[Entry]] = {"active": [], "answered": [], "stale": []}
    for entry in draft.entries(Kind.QUESTION):
        groups[question(workspace, entry).status].append(entry)
    return QuestionLists(list(draft.problems.values()), **groups)


def _is_loop(entry: Entry, direction: Direction) -> bool:
    return entry.kind is Kind.COMMITMENT and entry.direction is direction
