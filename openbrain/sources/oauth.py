"""The one browser sign-in and the one token refresh."""

import queue
import re
import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import time
from typing import Self, TypeVar
from urllib.parse import parse_qsl

import httpx
import msgspec

from openbrain.errors import SourceError
from openbrain.sources.connector import Context, Dialogue
from openbrain.sources.credentials import bare_token, required_secret
from openbrain.sources.http import RequestRefused, Service, rebase, tls, unreadable

__all__ = ["Account", "OAuthProvider", "Redirect"]

T = TypeVar("T")

BROWSER_SECONDS = 300.0
_EXPIRY_MARGIN = 60.0


class Denied(SourceError):
    """A sign-in or a refresh was refused. `code` is the OAuth error, such as `invalid_grant`."""

    def __init__(self, code: str, remedy: str) -> None:
        self.code = code if re.fullmatch("[a-z_]{1,40}", code) else "unknown_error"
        super().__init__(f"The sign-in was refused, or has expired ({self.code}).", remedy)


class Redirect:
    """Catches the browser's return from a consent page.

    with Redirect() as redirect:
        code = redirect.wait(dialogue, consent_address(redirect.uri))["code"]
    """

    def __init__(self, port: int = 0) -> None:
        self._state = ""
        self._answers: queue.SimpleQueue[dict[str, str]] = queue.SimpleQueue()
        receive = self._receive

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                expected = receive(self.path)
                self.send_response(200 if expected else 400)
                self.send_header("Content-Type", "text/plain")
                self.end_headers()
                self.wfile.write(b"Return to OpenBrain." if expected else b"Not this sign-in.")

            def log_message(self, format: str, *args: object) -> None:
                """The address holds the code."""

        try:
            self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        except (OSError, OverflowError):
            raise SourceError(
                f"The sign-in cannot listen on port {port}.", "Close the program that uses it."
            ) from None
        self.uri = f"http://127.0.0.1:{self._server.server_port}/callback"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def wait(self, dialogue: Dialogue, url: str) -> dict[str, str]:
        """Send the owner to `url`, and return the answer that carries that address's `state`."""
        again = "Start the sign-in again."
        self._state = _parameters(url)["state"]
        if not dialogue.browse(url):
            pasted = dialogue.ask(
                "Open that address on any machine and agree. The browser ends on a 127.0.0.1 "
                "page that may not load. Paste that page's whole address here",
                hidden=True,
            )
            if not self._receive(pasted) and self._answers.empty():
                raise SourceError("That is not the address on which this sign-in ended.", again)
        try:
            answer = self._answers.get(timeout=BROWSER_SECONDS)
        except queue.Empty:
            raise SourceError("The browser did not come back in time.", again) from None
        if "error" in answer:
            raise Denied(answer["error"], again)
        return answer

    def _receive(self, address: str) -> bool:
        answer = _parameters(address)
        ours = secrets.compare_digest(answer.get("state", "").encode(), self._state.encode())
        if expected := bool(self._state) and ours and ("code" in answer or "error" in answer):
            self._answers.put(answer)
        return expected


class Grant(msgspec.Struct, frozen=True, kw_only=True):
    """What is kept as the secret. A bare token is a grant that cannot be refreshed."""

    access_token: str
    refresh_token: str = ""
    client_id: str = ""
    client_secret: str = ""
    expires_at: float | None = None
    signed_in_at: float = 0.0


class TokenReply(msgspec.Struct, frozen=True):
    access_token: str = ""
    refresh_token: str | None = None
    expires_in: float | None = None
    refresh_token_expires_in: float | None = None
    error: str = ""


@dataclass(frozen=True, kw_only=True)
class OAuthProvider:
    consent_url: str
    token_url: str
    scopes: tuple[str, ...]
    consent_parameters: Mapping[str, str] = field(default_factory=dict)
    explain: Callable[[str, float], str] = lambda code, age: ""
    """What to do about an OAuth error, given the seconds since the sign-in."""


class Account:
    """One source's sign-in to one service."""

    def __init__(
        self, provider: OAuthProvider, service: Service, context: Context, base_url: str = ""
    ) -> None:
        self._provider = provider
        self._service = service
        self._context = context
        self._base_url = base_url
        self._grant: Grant | None = None
        self._sign_in_again = f"Run `openbrain source auth {context.name}`."

    def sign_in(
        self, dialogue: Dialogue, client_id: str, client_secret: str = "", port: int = 0
    ) -> TokenReply:
        """The authorization-code flow with PKCE. Stores the grant."""
        from oauthlib.oauth2 import WebApplicationClient

        client = WebApplicationClient(client_id)
        verifier = secrets.token_urlsafe(64)
        with Redirect(port) as redirect:
            url = client.prepare_request_uri(
                self._provider.consent_url,
                redirect_uri=redirect.uri,
                scope=list(self._provider.scopes),
                state=secrets.token_urlsafe(24),
                code_challenge=client.create_code_challenge(verifier, "S256"),
                code_challenge_method="S256",
                **self._provider.consent_parameters,
            )
            try:
                code = redirect.wait(dialogue, rebase(url, self._base_url))["code"]
            except Denied as denial:
                raise self._denied(denial.code, age=0) from None
        blank = Grant(
            access_token="", client_id=client_id, client_secret=client_secret, signed_in_at=time()
        )
        reply = self._exchange(
            blank,
            grant_type="authorization_code",
            code=code,
            code_verifier=verifier,
            redirect_uri=redirect.uri,
        )
        with self._context.secret.lock():
            self._store(blank, reply)
        return reply

    def call(self, request: Callable[[str], T]) -> T:
        """`Service.call` with an access token, which is refreshed if it is old or refused."""
        grant = self._grant = self._grant or self._stored()
        if grant.refresh_token and _has_expired(grant):
            grant = self._refresh(grant)
        try:
            return self._service.call(lambda: request(grant.access_token))
        except RequestRefused as refusal:
            if refusal.status != 401 or not grant.refresh_token:
                raise
        fresh = self._refresh(grant)
        return self._service.call(lambda: request(fresh.access_token))

    def _refresh(self, stale: Grant) -> Grant:
        # A refresh token may work only once, and another process may just have spent it.
        with self._context.secret.lock():
            grant = self._grant = self._stored()
            if grant != stale and not _has_expired(grant):
                return grant
            self._context.secret.set(msgspec.json.encode(grant).decode())  # proves it can be stored
            reply = self._exchange(
                grant, grant_type="refresh_token", refresh_token=grant.refresh_token
            )
            return self._store(grant, reply)

    def _exchange(self, grant: Grant, **form: str) -> TokenReply:
        form["client_id"] = grant.client_id
        if grant.client_secret:
            form["client_secret"] = grant.client_secret
        url = rebase(self._provider.token_url, self._base_url)

        def post() -> httpx.Response:
            response = httpx.post(url, data=form, timeout=self._service.timeout, verify=tls())
            explained = response.status_code in (400, 401, 403)
            return response if explained else response.raise_for_status()

        try:
            reply = msgspec.json.decode(
                self._service.call(post).content, type=TokenReply, strict=False
            )
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise unreadable(self._service.name) from None
        if not reply.access_token:
            raise self._denied(reply.error, age=time() - grant.signed_in_at)
        return reply

    def _denied(self, code: str, age: float) -> Denied:
        return Denied(code, f"{self._provider.explain(code, age)} {self._sign_in_again}".strip())

    def _store(self, old: Grant, reply: TokenReply) -> Grant:
        self._grant = msgspec.structs.replace(
            old,
            access_token=reply.access_token,
            refresh_token=reply.refresh_token or old.refresh_token,
            expires_at=None if reply.expires_in is None else time() + reply.expires_in,
        )
        self._context.secret.set(msgspec.json.encode(self._grant).decode())
        return self._grant

    def _stored(self) -> Grant:
        secret = required_secret(self._context)
        try:
            return msgspec.json.decode(secret, type=Grant)
        except msgspec.DecodeError:
            return Grant(access_token=bare_token(secret, self._context))


def client_in(secret: str) -> tuple[str, str] | None:
    """The id and secret of the OAuth client through which a stored sign-in was made."""
    try:
        grant = msgspec.json.decode(secret, type=Grant)
    except msgspec.DecodeError:
        return None
    return (grant.client_id, grant.client_secret) if grant.client_id else None


def _has_expired(grant: Grant) -> bool:
    return grant.expires_at is not None and grant.expires_at - _EXPIRY_MARGIN < time()


def _parameters(address: str) -> dict[str, str]:
    query = address.strip(" \t\r\n'\"<>").partition("?")[2]
    return dict(parse_qsl(query.partition("#")[0]))
