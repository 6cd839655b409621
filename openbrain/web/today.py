"""The Today, Loops and Questions pages."""

from starlette.responses import Response

from openbrain.actions import overview
from openbrain.actions.pages import NotFound
from openbrain.views import screen
from openbrain.web.templating import spelt
from openbrain.web.visit import Visit
from openbrain.wiki.entries import Direction

ROWS = 100
"""How many loops are listed until the owner asks for all."""

_NEWS = ("moved", "reopened", "closed", "dropped", "answered")
"""What a night did that the lists cannot show."""
_BESIDE = (screen.COMING_UP, screen.CANCELLED, screen.MAYBE, screen.QUESTIONS, screen.FINDS)


def today(visit: Visit) -> Response:
    found = overview.overview(visit.workspace)
    sections, changes = found.screen.sections, found.night.changes if found.night else []
    shown = {entry.id for section in sections for entry in section.entries}
    new = {change.id for change in changes if change.verb in ("opened", "awaiting")}
    return visit.render(
        "today.html",
        main=[section for section in sections if section.heading not in _BESIDE],
        side=[section for section in sections if section.heading in _BESIDE],
        new=new if shown - new else (),  # after a first run the mark would be on every row
        news=[c for c in changes if c.verb in _NEWS or (c.verb == "opened" and c.id not in shown)],
        headings=screen,
        headline=_headline(found),
        **vars(found),
    )


def loops(visit: Visit) -> Response:
    found, chosen = overview.loop_lists(visit.workspace), visit.get("show", "mine")
    if chosen not in found.lists:
        raise NotFound(chosen, refused=False)
    most = len(found.lists[chosen]) if visit.flag("all") else ROWS
    return visit.render("loops.html", chosen=chosen, most=most, **vars(found))


def questions(visit: Visit) -> Response:
    return visit.render("questions.html", **vars(overview.question_lists(visit.workspace)))


def _headline(found: overview.Overview) -> str:
    """Sum up the day in a line."""
    plan = found.plan
    owed = (*plan.due_soon, *plan.overdue, *plan.bills)
    days = [e.due or e.on or plan.day for e in owed if e.direction is Direction.I_OWE]
    due, late = sum(day == plan.day for day in days), sum(day < plan.day for day in days)
    if not (found.screen.sections or plan.meetings):
        return screen.all_clear(plan)
    counts = (
        (late, "" if due else "thing", " overdue"),
        (len(plan.to_answer), "question", " to answer"),
        (len(plan.meetings), "meeting", ""),
    )
    first = f"{spelt(due, 'thing') if due else 'nothing'} due today"
    others = (spelt(number, noun) + rest for number, noun, rest in counts if number)
    return f"{', '.join([first, *others]).capitalize()}."
