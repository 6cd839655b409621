"""The way from a request to a page's function and back."""

from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode, urlsplit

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
from openbrain.web import graph, runs, templating, today, wiki
from openbrain.web.cache import PageCache
from openbrain.web.guard import Guard
from openbrain.web.routes import PAGES, ROUTES, Handler
from openbrain.web.visit import Values, Visit
from openbrain.wiki import layout
from openbrain.workspace import open_workspace

MAX_BODY_BYTES = 40_000_000
MAX_FIELDS = 10_000

_TYPED = ("text", "who", "due", "title")
"""The fields that a failed form gives back."""


def create_app(home: Home, port: int) -> ASGIApp:
    rendered = PageCache()
    app = Starlette(
        routes=[
            *(_route(home, "GET", path, page, rendered) for path, page in PAGES.items()),
            *(_route(home, *route) for route in ROUTES),
            Mount("/static", StaticFiles(packages=[("openbrain.web", "static")])),
        ],
        exception_handlers={OpenBrainError: _failed, HTTPException: _failed},
        max_body_size=MAX_BODY_BYTES,
    )
    return Guard(app, home, port)


def warm_up(home: Home) -> None:
    """Parse the wiki and the last run now, so that the first visit does not wait for that."""
    with suppress(OpenBrainError), open_workspace(home.path) as workspace:  # the page will say it
        # The run goes first: its older versions of a page displace the present one's parse.
        for page in (runs.runs, today.today, wiki.page, graph.graph):
            page(Visit(workspace, values=Values(path=layout.COMMITMENTS)))


def _route(
    home: Home, method: str, path: str, handler: Handler, kept: PageCache | None = None
) -> Route:
    def respond(request: Request, values: Values) -> Response:
        root = request.scope["root_path"]
        with open_workspace(home.path) as workspace:
            visit = Visit(
                workspace,
                path=_path(request),
                values=values,
                version=freshness.version(workspace) if method == "GET" else "",
                root=root,
                came_from=_came_from(request),
                scripted=_wants_json(request),
            )
            if kept is None:
                return handler(visit)
            return kept.get(visit.version, repr((root, path, values)), lambda: handler(visit))

    async def endpoint(request: Request) -> Response:
        query, body = request.query_params.multi_items(), await _body(request)
        request.state.values = Values([*query, *body, *request.path_params.items()])
        return await run_in_threadpool(respond, request, request.state.values)

    return Route(path, endpoint, methods=[method])


async def _body(request: Request) -> Iterable[tuple[str, str]]:
    if not _path(request).startswith("/api/"):
        limits = {"max_files": 0, "max_fields": MAX_FIELDS, "max_part_size": MAX_BODY_BYTES}
        async with request.form(**limits) as form:
            return [(name, str(value)) for name, value in form.multi_items()]
    try:
        shape = dict[str, str | list[str] | None]
        given = msgspec.json.decode(await request.body() or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"The body is not a JSON object of strings: {error}.") from None
    return [
        (name, each)
        for name, value in given.items()
        for each in (value if isinstance(value, list) else [value or ""])
    ]


def _path(request: Request) -> str:
    return str(request.scope["path"].removeprefix(request.scope["root_path"]))


def _came_from(request: Request) -> str:
    """The page with the form, without the notice that it showed."""
    try:
        referrer = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return "/"
    query = urlencode(
        [pair for pair in parse_qsl(referrer.query) if pair[0] not in ("did", "undo")]
    )
    return f"{referrer.path.removeprefix(request.scope['root_path'])}?{query}".removesuffix("?")


def _wants_json(request: Request) -> bool:
    return _path(request).startswith("/api/") or request.headers.get("accept") == "application/json"


def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, OpenBrainError):
        status = {NotFound: 404, UsageError: 400}.get(type(error), 409)
        cause, remedy, headers = error.cause, error.remedy, None
    else:
        assert isinstance(error, HTTPException)
        status, cause, remedy, headers = error.status_code, f"{error.detail}.", "", error.headers
    if _wants_json(request):
        return JSONResponse({"error": cause, "remedy": remedy}, status, headers)
    sent = getattr(request.state, "values", {}) if request.method == "POST" else {}
    html = templating.render(
        "failed.html",
        cause=cause,
        remedy=remedy,
        typed=[sent[name] for name in _TYPED if sent.get(name)],
        visit=None,
        root=request.scope["root_path"],
        here="",
        brain="",
    )
    return HTMLResponse(html, status, headers)
