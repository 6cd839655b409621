"""Every address, and the function that answers it."""

from collections.abc import Callable

from starlette.responses import Response

from openbrain.web import (
    api,
    buttons,
    editor,
    graph,
    receipts,
    revisions,
    runs,
    subjects,
    today,
    wiki,
)
from openbrain.web.visit import Visit

Handler = Callable[[Visit], Response]

PAGES: dict[str, Handler] = {
    "/": today.today,
    "/loops": today.loops,
    "/questions": today.questions,
    "/projects": subjects.projects,
    "/people": subjects.people,
    "/entry/{id}": receipts.entry,
    "/entry/{id}/panel": receipts.panel,
    "/item/{ref}": receipts.item,
    "/draft/{id}": receipts.letter,
    "/wiki": wiki.contents,
    "/wiki/{path:path}": wiki.page,
    "/history/{path:path}": revisions.history,
    "/version/{version}/{path:path}": revisions.version,
    "/graph": graph.graph,
    "/runs": runs.runs,
    "/runs/{run}": runs.runs,
}
"""Each is kept until the brain changes."""

ROUTES: list[tuple[str, str, Handler]] = [
    ("GET", "/search", wiki.search),
    ("GET", "/prep", subjects.prep),
    ("GET", "/new", editor.new),
    ("GET", "/edit/{path:path}", editor.show),
    ("POST", "/edit/{path:path}", editor.save),
    ("POST", "/version/{version}/{path:path}", revisions.restore),
    ("POST", "/entries/{action}", buttons.change_entries),
    ("POST", "/projects/{action}", buttons.change_project),
    ("POST", "/undo", buttons.undo),
    ("POST", "/run", buttons.run),
    ("GET", "/api/version", api.version),
    ("GET", "/api/status", api.status),
    ("GET", "/api/today", api.today),
    ("GET", "/api/commitments", api.commitments),
    ("GET", "/api/questions", api.questions),
    ("GET", "/api/replies", api.replies),
    ("GET", "/api/people", api.people),
    ("GET", "/api/projects", api.projects),
    ("GET", "/api/log", api.log),
    ("GET", "/api/search", api.search),
    ("GET", "/api/read/{ref:path}", api.read),
    ("GET", "/api/draft/{id}", api.letter),
    ("GET", "/api/prep", api.prep),
    ("POST", "/api/commitments", api.add),
    ("POST", "/api/commitments/{id}/{action}", api.change_one),
    ("POST", "/api/questions/{id}/{action}", api.change_one),
    ("POST", "/api/entries/{action}", api.change_several),
    ("POST", "/api/projects/{action}", api.change_project),
    ("POST", "/api/undo", api.undo),
    ("POST", "/api/run", api.run),
]
