"""The wiki's contents, a page, and search."""

from urllib.parse import quote

from starlette.responses import Response

from openbrain.actions import pages
from openbrain.web.markup import Typesetter
from openbrain.web.visit import Visit


def address(ref: str) -> str:
    """Where a page, an item or an entry is shown."""
    if ref.endswith(".md"):
        return f"/wiki/{quote(ref)}"
    return f"/item/{quote(ref, safe=':')}" if ":" in ref else f"/entry/{quote(ref)}"


def contents(visit: Visit) -> Response:
    return visit.render("contents.html", **vars(pages.contents(visit.workspace)))


def page(visit: Visit) -> Response:
    found = pages.open_page(visit.workspace, visit["path"])
    parts = list(Typesetter(found.targets, lambda _, ref: address(ref)).parts(found.page))
    return visit.render("page.html", path=found.page.path, parts=parts, **vars(found))


def search(visit: Visit) -> Response:
    """Show the hits. While the owner types, only keywords count: no key waits for an encoder."""
    if not (query := visit.get("q").strip()):
        return visit.render("search.html", query="", pages=[], hits=[])
    found = pages.look_for(visit.workspace, query, keywords_only=bool(visit.get("typing")))
    return visit.render("search.html", query=query, address=address, **vars(found))
