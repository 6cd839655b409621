"""The Runs page: each source's health, tokens per night, and what a run changed and refused."""

from starlette.responses import Response

from openbrain.actions.nights import nights
from openbrain.actions.status import status
from openbrain.web.visit import Visit


def runs(visit: Visit) -> Response:
    found = nights(visit.workspace, visit.get("run"))
    return visit.render("runs.html", status=status(visit.workspace), **vars(found))
