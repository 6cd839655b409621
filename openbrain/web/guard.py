"""Who is let in: the owner's own browser or program, at our own address, with the token.

A browser sends a host's cookies to every port, and honours only their path. So a browser's pages
lie under a path that is worked out from the token, and its cookie is for that path alone. No other
local server is sent the cookie, and neither the cookie nor the path opens anything by itself.
"""

import hmac
import re
import secrets
from urllib.parse import quote

from filelock import FileLock
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.text.digest import digest
from openbrain.web import templating

LOOPBACK = "127.0.0.1"
COOKIE = "openbrain"
COOKIE_SECONDS = 365 * 86_400

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, a browser would send our own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}

_ROOT = re.compile(r"/b/[^/]+")
_REFUSAL = {
    "error": "This needs the token.",
    "remedy": "Run `openbrain web`, and open the link that it prints.",
}


def token_of(home: Home) -> str:
    """Return the token. It is made on first use and kept, so that a bookmark outlives a restart."""
    with FileLock(home.locks / "web-token"):
        if not _stored_token(home):
            file = home.path / "web-token"
            file.unlink(missing_ok=True)
            write_atomically(file, f"{secrets.token_urlsafe(32)}\n".encode())
        return _stored_token(home)


def link(home: Home, port: int) -> str:
    return f"http://{LOOPBACK}:{port}/?token={token_of(home)}"


class Guard:
    """Stands before every route. Only the style and scripts need no token."""

    def __init__(self, app: ASGIApp, home: Home, port: int) -> None:
        self._app = app
        self._home = home
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        found = _ROOT.match(scope["path"])
        scope = {**scope, "root_path": found[0] if found else ""}
        answer = self._intercept(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        if self._is_foreign(request):
            return PlainTextResponse("OpenBrain answers only its own page.\n", 403)
        root = request.scope["root_path"]
        path = request.scope["path"].removeprefix(root)
        if path.startswith("/static/"):
            return None
        if not (token := _stored_token(self._home)):  # read each time, so deleting it revokes it
            return _refused(path)
        if request.method == "GET" and _same(request.query_params.get("token", ""), token):
            return _welcome(request, path, token)
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(bearer.strip(), token):
            return None
        if _same(root, _root(token)) and _same(request.cookies.get(COOKIE, ""), _cookie(token)):
            return None
        return _refused(path)

    def _is_foreign(self, request: Request) -> bool:
        """Another site, or a page on another local port, may link here and do nothing else."""
        headers = request.headers
        host = headers.get("host", "").lower()
        elsewhere = headers.get("sec-fetch-site") in ("same-site", "cross-site")
        followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        return (
            host not in self._hosts
            or headers.get("origin", f"http://{host}") != f"http://{host}"
            or (elsewhere and not followed_link)
        )


def _welcome(request: Request, path: str, token: str) -> Response:
    """Set the cookie, and take the token out of the address bar.

    A strict cookie would be withheld from this very redirect after a link on another site.
    """
    root, query = _root(token), request.url.remove_query_params("token").query
    response = RedirectResponse(f"{root}/{quote(path.lstrip('/'))}?{query}".removesuffix("?"), 303)
    response.set_cookie(
        COOKIE, _cookie(token), COOKIE_SECONDS, path=root, httponly=True, samesite="lax"
    )
    return response


def _refused(path: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"}
    if path.startswith("/api/"):
        return JSONResponse(_REFUSAL, 401, headers)
    return HTMLResponse(templating.render("locked.html", **_REFUSAL), 401, headers)


def _stored_token(home: Home) -> str:
    """Empty if the file is missing or damaged."""
    try:
        found = re.fullmatch(rb"([\w-]{32,})\s*", (home.path / "web-token").read_bytes())
    except FileNotFoundError:
        return ""
    return found[1].decode() if found else ""


def _root(token: str) -> str:
    return f"/b/{digest('path', token, length=16)}"


def _cookie(token: str) -> str:
    return digest("cookie for one path", token, length=48)


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
