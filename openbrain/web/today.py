"""The Today and Questions pages."""

from starlette.responses import Response

from openbrain.actions import overview
from openbrain.views.screen import footnotes
from openbrain.web.visit import Visit


def today(visit: Visit) -> Response:
    found = overview.overview(visit.workspace)
    return visit.render("today.html", notes=footnotes(found.plan), **vars(found))


def questions(visit: Visit) -> Response:
    return visit.render("questions.html", **vars(overview.question_lists(visit.workspace)))
