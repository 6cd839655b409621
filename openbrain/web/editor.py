"""The editor of a page. Whatever goes wrong, it comes back with what was typed."""

from urllib.parse import quote

from starlette.responses import Response

from openbrain.actions import page_edits
from openbrain.actions.pages import NotFound
from openbrain.errors import OpenBrainError
from openbrain.web.buttons import reply
from openbrain.web.visit import Visit, place_of


def new(visit: Visit) -> Response:
    path = page_edits.path_for(visit["title"])
    return visit.redirect(f"/edit/{quote(path)}", title=visit["title"])


def show(visit: Visit) -> Response:
    source = page_edits.page_source(visit.workspace, visit["path"], visit.get("title"))
    return visit.render("edit.html", path=visit["path"], problem="", **vars(source))


def save(visit: Visit) -> Response:
    path, typed, base = visit["path"], visit["text"], visit["base"]
    try:
        saved = page_edits.save_page(visit.workspace, path, typed, base)
    except OpenBrainError as error:
        if visit.scripted or isinstance(error, NotFound):
            raise
        source = page_edits.PageSource(typed, base, was_deleted=False)
        return visit.render("edit.html", 422, path=path, problem=str(error), **vars(source))
    return reply(visit, saved, go=place_of(path))
