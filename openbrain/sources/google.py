"""Signing in to Google and calling its APIs, for Gmail and Google Calendar."""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from openbrain.errors import SourceError
from openbrain.sources.connector import Context, Dialogue
from openbrain.sources.http import (
    MAIL_SECONDS,
    HttpStatus,
    RequestRefused,
    Service,
    Unavailable,
    rebase,
    unreadable,
)
from openbrain.sources.oauth import Account, OAuthProvider, client_in
from openbrain.sources.paging import follow

__all__ = ["Google", "GoogleListing", "GoogleReply"]

T = TypeVar("T")
L = TypeVar("L", bound="GoogleListing")

_ROOTS = {
    "gmail": ("v1", "https://gmail.googleapis.com/"),
    "calendar": ("v3", "https://www.googleapis.com/calendar/v3/"),
}
_INTERVAL = 0.2
"""The smallest quota that a project is known to get allows 300 messages a minute."""
_TESTING_SECONDS = 7 * 24 * 3600

_PUBLISH = (
    "Google ends a sign-in after seven days while the app's status is Testing. Give it a home "
    "page, a privacy policy and their domain at https://console.cloud.google.com/auth/branding, "
    "and choose Publish app under Audience."
)
_BLOCKED = (
    "Your Google Workspace administrator blocks this app. Ask them to trust its client ID under "
    "Security > API controls."
)
_SET_UP = """\
Google needs an OAuth client of your own. Making one takes about ten minutes, once.
  1. Create a project: https://console.cloud.google.com/projectcreate
  2. Enable the {name} API in it: https://console.cloud.google.com/apis/library
  3. Set up the consent screen: https://console.cloud.google.com/auth/audience
     Choose Internal if it is offered. Otherwise choose External. An app left in Testing is
     signed out every seven days, so under Branding give a home page, a privacy policy and
     their domain (any site of yours will do), and then under Audience choose Publish app.
  4. Create a client of the type Desktop app, and download its JSON file:
     https://console.cloud.google.com/auth/clients
Google will warn that the app is unverified. It is your own, and it can only read."""


class GoogleReply(msgspec.Struct, rename="camel"):
    """Google leaves out whatever is empty."""


class GoogleListing(GoogleReply):
    next_page_token: str | None = None


class Google:
    """Read-only access to one API: `gmail` or `calendar`."""

    def __init__(self, api: str, name: str, context: Context, base_url: str) -> None:
        self._api = api
        self._base_url = base_url
        self._secrets_of = context.secrets_of
        self._sign_in_again = f"Then run `openbrain source auth {context.name}`."
        self._service = Service(
            name,
            context,
            url=base_url,
            interval=_INTERVAL,
            longest=MAIL_SECONDS,
            classify=self._classify,
        )
        provider = OAuthProvider(
            consent_url="https://accounts.google.com/o/oauth2/v2/auth",
            token_url="https://oauth2.googleapis.com/token",
            scopes=(f"https://www.googleapis.com/auth/{api}.readonly",),
            consent_parameters={"access_type": "offline", "prompt": "consent"},
            explain=_explain,
        )
        self._account = Account(provider, self._service, context, base_url)

    def sign_in(self, dialogue: Dialogue) -> None:
        client_id, client_secret = self._choose_client(dialogue)
        if self._account.sign_in(dialogue, client_id, client_secret).refresh_token_expires_in:
            dialogue.say(f"This sign-in will not last. {_PUBLISH} {self._sign_in_again}")

    def _choose_client(self, dialogue: Dialogue) -> tuple[str, str]:
        """The client of an earlier sign-in, since Google shows a client's secret only once."""
        question = "Path of the client's JSON file"
        known = next(filter(None, map(client_in, self._secrets_of(tuple(_ROOTS)))), None)
        if known is None:
            dialogue.say(_SET_UP.format(name=self._service.name))
            return _read_client(dialogue.ask(question))
        dialogue.say(f"Your Google client {known[0]} needs the {self._service.name} API enabled.")
        typed = dialogue.ask(f"{question} (Enter: use that client again)")
        return _read_client(typed) if typed.strip() else known

    def get(self, schema: type[T], request: Callable[[Any], Any]) -> T:
        """Execute the request that `request` builds from the API's client."""

        def execute(token: str) -> object:
            prepared = request(self._client)
            prepared.headers["authorization"] = f"Bearer {token}"
            return prepared.execute()

        try:
            return msgspec.convert(self._account.call(execute), schema, strict=False)
        except (msgspec.ValidationError, UnicodeDecodeError):
            raise unreadable(self._service.name) from None

    def optional(self, schema: type[T], request: Callable[[Any], Any]) -> T:
        """Like `get`, but an empty reply where the server has no such thing."""
        try:
            return self.get(schema, request)
        except RequestRefused as refusal:
            if refusal.is_about_account or refusal.status == 403:  # one scope covers every request
                raise
            return schema()

    def pages(
        self, schema: type[L], collection: Callable[[Any], Any], **query: object
    ) -> Iterator[L]:
        """List the collection that `collection` picks from the API's client."""

        def page(token: str | None) -> L:
            return self.get(schema, lambda api: collection(api).list(pageToken=token, **query))

        return follow(page, lambda reply: reply.next_page_token)

    @cached_property
    def _client(self) -> Any:
        import httplib2
        from googleapiclient.discovery import build

        version, root = _ROOTS[self._api]
        return build(
            self._api,
            version,
            http=httplib2.Http(timeout=self._service.timeout),
            client_options={"api_endpoint": rebase(root, self._base_url)},
            static_discovery=True,
            cache_discovery=False,
        )

    def _classify(self, error: Exception) -> HttpStatus | SourceError | None:
        from googleapiclient.errors import HttpError
        from httplib2 import HttpLib2Error

        name = self._service.name
        if isinstance(error, HttpLib2Error):
            return Unavailable(f"{name} cannot be reached ({type(error).__name__}).")
        if not isinstance(error, HttpError):
            return None
        reasons = _reasons(error.content)
        if reasons & {"rateLimitExceeded", "userRateLimitExceeded"}:
            return HttpStatus(429, error.resp)
        if "failedPrecondition" in reasons:  # HTTP 400, yet the same request usually works next
            return Unavailable(f"{name} is not ready, or is switched off for this account.")
        for reason, cause, remedy in (
            ("domainPolicy", "is blocked by an administrator", f"{_BLOCKED} {self._sign_in_again}"),
            (
                "accessNotConfigured",
                "is not enabled in your Google Cloud project",
                f"Enable the {name} API at https://console.cloud.google.com/apis/library.",
            ),
            ("dailyLimitExceeded", "has used up today's quota", "The next run catches up."),
        ):
            if reason in reasons:
                return SourceError(f"{name} {cause}.", remedy)
        return HttpStatus(error.status_code, error.resp)


class _Reason(msgspec.Struct):
    reason: str = ""


class _Failure(msgspec.Struct):
    errors: list[_Reason] = []


class _FailureReply(msgspec.Struct):
    error: _Failure


def _reasons(body: bytes) -> set[str]:
    try:
        return {each.reason for each in msgspec.json.decode(body, type=_FailureReply).error.errors}
    except (msgspec.DecodeError, UnicodeDecodeError):
        return set()


def _explain(code: str, age: float) -> str:
    if code == "invalid_grant" and age >= _TESTING_SECONDS:
        return f"The usual cause: {_PUBLISH}"
    return {
        "admin_policy_enforced": _BLOCKED,
        "access_not_configured": _BLOCKED,
        "org_internal": "The app is Internal, so use an account of its organisation.",
        "access_denied": "If you did not cancel, publish the app or add yourself as a test user.",
        "invalid_client": "Download the client's JSON file again.",
        "deleted_client": "The OAuth client was deleted, so create a new one.",
    }.get(code, "")


class _ClientFile(msgspec.Struct):
    client_id: str
    client_secret: str = ""


def _read_client(typed: str) -> tuple[str, str]:
    """The id and secret in the file at a path that was typed, or dragged into the terminal."""
    remedy = "Download the JSON file of a client of the type Desktop app, and give its path."
    path = Path(typed.strip().strip("'\"").replace("\\ ", " ")).expanduser()
    try:
        clients = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, _ClientFile])
    except OSError as error:
        raise SourceError(f"That file cannot be opened: {error.strerror}.", remedy) from None
    except (ValueError, msgspec.DecodeError):
        raise SourceError("That is not an OAuth client's JSON file in UTF-8.", remedy) from None
    if not (client := clients.get("installed")):
        raise SourceError("That client is not of the type Desktop app.", remedy)
    return client.client_id, client.client_secret
