"""The routes, and the way from a request to a page's function and back."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from openbrain.actions import freshness
from openbrain.actions.pages import NotFound
from openbrain.config.home import Home
from openbrain.errors import OpenBrainError, UsageError
from openbrain.web import (
    api,
    buttons,
    editor,
    graph,
    receipts,
    revisions,
    runs,
    templating,
    today,
    wiki,
)
from openbrain.web.cache import PageCache
from openbrain.web.guard import Guard
from openbrain.web.visit import Visit
from openbrain.wiki import layout
from openbrain.workspace import open_workspace

MAX_BODY_BYTES = 20_000_000

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">'
    '<path d="M0 12a8 8 0 0 1 16 0z" fill="#b9791a"/></svg>'
)

Handler = Callable[[Visit], Response]

PAGES: dict[str, Handler] = {
    "/": today.today,
    "/questions": today.questions,
    "/entry/{id}": receipts.entry,
    "/item/{ref}": receipts.item,
    "/wiki": wiki.contents,
    "/wiki/{path:path}": wiki.page,
    "/history/{path:path}": revisions.history,
    "/graph": graph.graph,
    "/runs": runs.runs,
    "/runs/{run}": runs.runs,
}
"""Each is kept until the brain changes."""

ROUTES: list[tuple[str, str, Handler]] = [
    ("GET", "/search", wiki.search),
    ("GET", "/edit/{path:path}", editor.show),
    ("POST", "/edit/{path:path}", editor.save),
    ("POST", "/entry/{id}/{action}", buttons.act),
    ("POST", "/undo", buttons.undo),
    ("GET", "/api/version", api.version),
    ("GET", "/api/status", api.status),
    ("GET", "/api/commitments", api.commitments),
    ("GET", "/api/questions", api.questions),
    ("GET", "/api/search", api.search),
    ("GET", "/api/read/{ref:path}", api.read),
    ("POST", "/api/commitments/{id}/{action}", api.settle),
    ("POST", "/api/questions/{id}/answer", api.answer),
    ("POST", "/api/undo", api.undo),
]


def create_app(home: Home, port: int) -> ASGIApp:
    _warm_up(home)
    rendered = PageCache()
    app = Starlette(
        routes=[
            *(_route(home, "GET", path, page, rendered) for path, page in PAGES.items()),
            *(_route(home, *route) for route in ROUTES),
            Route("/icon.svg", Response(_ICON, media_type="image/svg+xml"), methods=["GET"]),
            Mount("/static", StaticFiles(packages=[("openbrain.web", "static")])),
        ],
        exception_handlers={OpenBrainError: _failed, HTTPException: _failed},
        max_body_size=MAX_BODY_BYTES,
    )
    return Guard(app, home, port)


def _warm_up(home: Home) -> None:
    """Parse the wiki and the last run now, so that the first visit does not wait for that."""
    with suppress(OpenBrainError), open_workspace(home.path) as workspace:  # the page will say it
        # The run goes first: its older versions of a page displace the present one's parse.
        for page in (runs.runs, today.today, wiki.page, graph.graph):
            page(Visit(workspace, "/", {"path": layout.COMMITMENTS}, ""))


def _route(
    home: Home, method: str, path: str, handler: Handler, kept: PageCache | None = None
) -> Route:
    def respond(request: Request, body: Mapping[str, str]) -> Response:
        values = {**request.query_params, **body, **request.path_params}
        with open_workspace(home.path) as workspace:
            visit = Visit(workspace, request.scope["path"], values, freshness.version(workspace))
            if kept is None:
                return handler(visit)
            return kept.get(visit.version, repr((path, values)), lambda: handler(visit))

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(respond, request, await _body(request))

    return Route(path, endpoint, methods=[method])


async def _body(request: Request) -> Mapping[str, str]:
    if not _is_api(request):
        async with request.form(max_files=0, max_part_size=MAX_BODY_BYTES) as form:
            return {name: str(value) for name, value in form.items()}
    try:
        return msgspec.json.decode(await request.body() or b"{}", type=dict[str, str])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"The body is not a JSON object of strings: {error}.") from None


def _is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, OpenBrainError):
        status = {NotFound: 404, UsageError: 400}.get(type(error), 409)
        cause, remedy, headers = error.cause, error.remedy, None
    else:
        assert isinstance(error, HTTPException)
        status, cause, remedy, headers = error.status_code, f"{error.detail}.", "", error.headers
    if _is_api(request):
        return JSONResponse({"error": cause, "remedy": remedy}, status, headers)
    html = templating.render("failed.html", cause=cause, remedy=remedy, visit=None, here="")
    return HTMLResponse(html, status, headers)
