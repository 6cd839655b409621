"""The buttons. Each makes its change, says so, and offers to undo it."""

from starlette.responses import JSONResponse, Response

from openbrain.actions.background_run import start_run
from openbrain.actions.undo import undo as undo_change
from openbrain.errors import UsageError
from openbrain.text.clean import shorten
from openbrain.web import verbs
from openbrain.web.templating import SAID
from openbrain.web.visit import Visit, place_of


def change_entries(visit: Visit) -> Response:
    if not (visit["action"] == "add" or visit.get("id") or visit.get("ids")):
        raise UsageError("Nothing is selected.", "Tick the rows first.")
    (first, *more), target = verbs.change_entries(visit, visit["action"])
    what = f"{1 + len(more):,} entries" if more else shorten(first.text, 70)
    return reply(visit, visit["action"], what=what, undo=target)


def change_project(visit: Visit) -> Response:
    page = verbs.change_project(visit, action := visit["action"])
    go = "" if action in ("rename", "move") else place_of(page) if page else "/projects"
    return reply(visit, action, go=go)


def undo(visit: Visit) -> Response:
    if not visit["target"]:
        raise UsageError("The request does not say what to undo.", "Nothing was changed.")
    changes = undo_change(visit.workspace, visit["target"]).changes
    what = shorten(changes[0].text, 70) if len(changes) == 1 else f"{len(changes):,} changes"
    return reply(visit, "undo", what=what)


def run(visit: Visit) -> Response:
    start_run(visit.workspace)
    return reply(visit, "run")


def reply(visit: Visit, did: str, *, what: str = "", undo: str = "", go: str = "") -> Response:
    """Lead back to the form's page, or on to `go`. The script is told the same, and stays put."""
    if not visit.scripted:
        return visit.redirect(go or visit.came_from, did=did, undo=undo)
    said = f"{SAID[did].removesuffix('.')}: {what}" if what else SAID[did]
    return JSONResponse({"said": said, "undo": undo, "go": go and visit.address(go, did=did)})
