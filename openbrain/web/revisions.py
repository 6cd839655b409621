"""The History page."""

from starlette.responses import Response

from openbrain.actions import revisions
from openbrain.web.visit import Visit


def history(visit: Visit) -> Response:
    found = revisions.history(visit.workspace, visit["path"], visit.number("skip", 0))
    return visit.render("history.html", **vars(found))
