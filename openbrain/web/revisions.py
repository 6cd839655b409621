"""A page's history, and one of its versions."""

from starlette.responses import Response

from openbrain.actions import page_edits, revisions
from openbrain.web.buttons import reply
from openbrain.web.visit import Visit, place_of


def history(visit: Visit) -> Response:
    found = revisions.history(visit.workspace, visit["path"], visit.number("skip", 0))
    return visit.render("history.html", **vars(found))


def version(visit: Visit) -> Response:
    found, text = revisions.version(visit.workspace, visit["path"], visit["version"])
    return visit.render("version.html", path=visit["path"], version=found, text=text)


def restore(visit: Visit) -> Response:
    page_edits.restore_version(visit.workspace, visit["path"], visit["version"])
    return reply(visit, "restore", go=place_of(visit["path"]))
