"""The Today and Questions pages."""

from starlette.responses import Response

from openbrain.actions.loops import question
from openbrain.views.agenda import agenda, by_date
from openbrain.views.screen import footnotes
from openbrain.web.runs import account_of
from openbrain.web.visit import Visit
from openbrain.wiki.entries import Direction, Entry, Kind


def today(visit: Visit) -> Response:
    workspace, draft = visit.workspace, visit.library.draft
    plan = agenda(workspace, draft)
    loops = sorted((e for e in draft.entries(Kind.COMMITMENT) if e.live), key=by_date)
    snoozed = [e for e in loops if e.snoozed and e.snoozed > draft.today]
    # The agenda's order comes first, and each loop is listed once.
    awake = {e.id: e for e in (*plan.overdue, *plan.waiting, *plan.due_soon, *plan.new, *loops)}
    for entry in snoozed:
        del awake[entry.id]
    owed = [e for e in awake.values() if _is_loop(e, Direction.I_OWE)]
    dated = {entry.id for entry in (*plan.overdue, *plan.due_soon)}
    last_run = workspace.archive.runs.recent(1)
    return visit.render(
        "today.html",
        plan=plan,
        notes=footnotes(plan),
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


def questions(visit: Visit) -> Response:
    draft = visit.library.draft
    groups: dict[str, list[Entry]] = {"active": [], "answered": [], "stale": []}
    for entry in draft.entries(Kind.QUESTION):
        groups[question(entry).status].append(entry)
    return visit.render("questions.html", problems=list(draft.problems.values()), **groups)


def _is_loop(entry: Entry, direction: Direction) -> bool:
    return entry.kind is Kind.COMMITMENT and entry.direction is direction
