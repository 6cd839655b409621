"""The wiki's contents, a page, and search."""

from urllib.parse import quote

from starlette.responses import Response

from openbrain.actions import pages, revisions
from openbrain.web import subjects
from openbrain.web.markup import Typesetter
from openbrain.web.visit import Visit
from openbrain.wiki import layout


def contents(visit: Visit) -> Response:
    deleted = revisions.deleted_pages(visit.workspace)
    return visit.render("contents.html", deleted=deleted, **vars(pages.contents(visit.workspace)))


def page(visit: Visit) -> Response:
    """Show a page. One that is not there opens in the editor."""
    try:
        found = pages.open_page(visit.workspace, visit["path"])
    except pages.NotFound:
        return visit.redirect(f"/edit/{quote(visit['path'])}")

    def unwritten(path: str, title: str) -> str:
        return visit.address(f"/edit/{quote(path)}", title=title)

    typesetter = Typesetter(found.targets, lambda _, ref: visit.link_to(ref), unwritten)
    parts = list(typesetter.parts(found.page))
    path = found.page.path
    project = subjects.of_project(visit, path) if path.startswith("projects/") else {}
    is_person = path.startswith("people/") and not layout.is_listing(path)
    template = "project.html" if project else "person.html" if is_person else "page.html"
    return visit.render(template, path=path, parts=parts, **project, **vars(found))


def search(visit: Visit) -> Response:
    """Show the hits. While the owner types, only keywords count: no key waits for an encoder."""
    if not (query := visit.get("q").strip()):
        return visit.render("search.html", query="", pages=[], hits=[])
    found = pages.look_for(visit.workspace, query, keywords_only=bool(visit.get("typing")))
    return visit.render("search.html", query=query, **vars(found))
