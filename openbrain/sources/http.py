"""Retries, pacing and the wording of failures, for every connector and client library.

    service = Service("Notion", context, url=options.base_url, interval=1 / 3, classify=classify)
    service.call(lambda: client.search(...))    # any library, given `timeout=service.timeout`
    service.get(url, params={...}).json()       # plain HTTP

Errors name the service and never repeat a library's message, which may hold a token or a
private address. Tests replace `openbrain.sources.http.sleep` to skip the waits.
"""

import logging
import ssl
import weakref
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cached_property
from http.client import HTTPException
from ipaddress import ip_address
from time import monotonic, sleep, time
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec
import tenacity
import truststore

from openbrain.config.timeout import within
from openbrain.errors import SourceError
from openbrain.sources.connector import Context

__all__ = [
    "MAIL_SECONDS",
    "Download",
    "HttpStatus",
    "Limited",
    "RequestRefused",
    "Service",
    "Unavailable",
    "is_loopback",
    "rebase",
    "tls",
    "unreadable",
    "within",
]

T = TypeVar("T")

TRIES = 6
LIMITED_TRIES = 8
"""Outlasts a quota that is counted by the minute, even if the service names no time."""
FIRST_WAIT = 0.5
TIMEOUT = 15.0
"""Seconds of silence after which a request is given up."""
PATIENCE = 30.0
"""Seconds after which a failing call is not tried again, unless the service names a time."""
LONGEST_WAIT = 16 * 60.0
"""Covers a rate-limit window of a quarter of an hour."""
REQUEST_SECONDS = 45.0
MAIL_SECONDS = 300.0
"""How long a whole request may take: usually, and where the reply may be a large mail."""
GRACE = 3.0
"""Seconds that a request still gets when the time is up, so that its page can be finished."""
MAX_BYTES = 50_000_000

_TRY_LATER = "The next run catches up. If this lasts, check the network and the service's status."

logging.getLogger("httpx").setLevel(logging.WARNING)  # at INFO it logs every address


@dataclass(frozen=True)
class HttpStatus:
    """An HTTP failure, as a connector found it inside its library's exception."""

    code: int
    headers: Mapping[str, str] = field(default_factory=dict)


class RequestRefused(SourceError):
    """The service's final answer. A connector catches it to handle a status such as 404."""

    def __init__(self, status: int, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.status = status

    @property
    def is_about_account(self) -> bool:
        """Whether every other request would be refused too."""
        return self.status in (401, 402)


class Unavailable(SourceError):
    """A failure that may pass, and so is retried. `wait` is the pause the service asked for."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause, _TRY_LATER)
        self.wait = wait


class Limited(Unavailable):
    """A rate limit, which says nothing about the item that was asked for."""


Classify = Callable[[Exception], HttpStatus | SourceError | None]
"""What a library's exception means. `None` leaves it to the rules for network failures."""


@dataclass(frozen=True)
class Download:
    status: int
    """2xx, or 304 in answer to a conditional request."""
    headers: Mapping[str, str]
    content: bytes
    url: str
    """Where any redirects led."""
    service: str

    def json(self, schema: Any = Any) -> Any:
        try:
            return msgspec.json.decode(self.content, type=schema)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise unreadable(self.service) from None


class Service:
    """One hosted service. Calls are `interval` seconds apart, unless `url` is on this machine.

    A request may take `longest` seconds in all, since a library's time-out only ends silence.
    `None` is for a caller with a limit of its own. `transport` carries the requests of `get`.
    """

    def __init__(
        self,
        name: str,
        context: Context,
        *,
        url: str = "",
        interval: float = 0.0,
        longest: float | None = REQUEST_SECONDS,
        classify: Classify = lambda error: None,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        self.name = name
        self._context = context
        self._interval = 0.0 if is_loopback(_host(url)) else interval
        self._longest = longest
        self._classify = classify
        self._transport = transport
        self._next_call = 0.0

    @property
    def timeout(self) -> float:
        """The time-out to give a client library."""
        return self.limit(TIMEOUT)

    def limit(self, seconds: float) -> float:
        """`seconds`, or less if the run's time is nearly up."""
        return min(seconds, max(GRACE, self._context.seconds_left()))

    def call(self, request: Callable[[], T]) -> T:
        """Make one request, paced and retried. Raises `SourceError`, such as `RequestRefused`."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Unavailable),
            wait=_wait,
            stop=self._gives_up,
            sleep=sleep,
            reraise=True,
        )
        return retrying(lambda: self._attempt(request))

    def get(
        self,
        url: str,
        *,
        params: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        max_bytes: int = MAX_BYTES,
    ) -> Download:
        """GET through `call`, following redirects, within a size."""

        def download() -> Download:
            with self._client.stream(
                "GET", url, params=params, headers=headers, timeout=self.timeout
            ) as reply:
                if reply.status_code != httpx.codes.NOT_MODIFIED:
                    reply.raise_for_status()
                body = self._read(reply, max_bytes)
                return Download(reply.status_code, reply.headers, body, str(reply.url), self.name)

        return self.call(download)

    @cached_property
    def _client(self) -> httpx.Client:
        client = httpx.Client(
            transport=self._transport,
            follow_redirects=True,
            headers={"User-Agent": "OpenBrain"},
            verify=tls(),
        )
        weakref.finalize(self, client.close)
        return client

    def _read(self, reply: httpx.Response, max_bytes: int) -> bytes:
        body = bytearray()
        for chunk in reply.iter_bytes():
            body += chunk
            if len(body) > max_bytes:
                raise SourceError(
                    f"{self.name} sent more than {max_bytes:,} bytes.", "Check the address."
                )
        return bytes(body)

    def _attempt(self, request: Callable[[], T]) -> T:
        if (early := self._next_call - monotonic()) > 0:
            sleep(early)
        self._next_call = monotonic() + self._interval
        if self._longest is None:
            return self._explained(request)
        try:
            return within(self.limit(self._longest), lambda: self._explained(request))
        except TimeoutError:
            # Not retried: the abandoned request may still be using the library's connection.
            raise SourceError(f"{self.name} did not answer in time.", _TRY_LATER) from None

    def _explained(self, request: Callable[[], T]) -> T:
        try:
            return request()
        except SourceError:
            raise
        except Exception as error:
            meaning = self._classify(error) or self._network_failure(error)
            if meaning is None:
                raise
            raise (self._failure(meaning) if isinstance(meaning, HttpStatus) else meaning) from None

    def _gives_up(self, state: tenacity.RetryCallState) -> bool:
        if state.upcoming_sleep > min(LONGEST_WAIT, self._context.seconds_left()):
            return True
        failure = _last_failure(state)
        if isinstance(failure, Limited):
            return state.attempt_number >= LIMITED_TRIES
        tired = failure.wait is None and (state.seconds_since_start or 0) > PATIENCE
        return state.attempt_number >= TRIES or tired

    def _failure(self, status: HttpStatus) -> SourceError:
        code, source = status.code, self._context.name
        sign_in = f"`openbrain source auth {source}`"
        wait = _retry_after(status.headers)
        if code == 429:
            return Limited(f"{self.name} is limiting requests (HTTP {code}).", wait)
        if code == 408 or (code >= 500 and code != httpx.codes.NOT_IMPLEMENTED):
            return Unavailable(f"{self.name} is failing (HTTP {code}).", wait)
        cause, remedy = {
            401: (
                "does not accept the sign-in: it is wrong, expired or revoked",
                f"Run {sign_in}.",
            ),
            402: (
                "says that the account's balance is empty",
                f"Add credit and run `openbrain run {source}`, or change account with {sign_in}.",
            ),
            403: ("denies access", f"Check the account's permissions, then run {sign_in}."),
        }.get(
            code, ("refused the request", f"Check the options: `openbrain source edit {source}`.")
        )
        return RequestRefused(code, f"{self.name} {cause} (HTTP {code}).", remedy)

    def _network_failure(self, error: Exception) -> HttpStatus | SourceError | None:
        if isinstance(error, httpx.HTTPStatusError):
            return HttpStatus(error.response.status_code, error.response.headers)
        if isinstance(error, httpx.InvalidURL | httpx.UnsupportedProtocol | httpx.TooManyRedirects):
            return SourceError(
                f"{self.name} has an address that is not valid or redirects without end.",
                "Give one that starts with https:// and opens in a browser.",
            )
        causes = list(_causes(error))
        if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes):
            return SourceError(
                f"{self.name} has a certificate that cannot be verified.",
                "Check the address, this machine's clock and any proxy.",
            )
        if any(isinstance(cause, TimeoutError | httpx.TimeoutException) for cause in causes):
            return Unavailable(f"{self.name} did not answer in time.")
        if isinstance(error, OSError | HTTPException | httpx.RequestError):
            return Unavailable(f"{self.name} cannot be reached ({type(error).__name__}).")
        return None


def tls() -> ssl.SSLContext:
    """A context that trusts the system's certificates. A python.org Python has none of its own."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def unreadable(service: str) -> SourceError:
    """The error for a reply that is not what the service documents."""
    return SourceError(
        f"{service} sent a reply that cannot be read.",
        "Check the address, and whether the network wants a sign-in. The next run catches up.",
    )


def rebase(url: str, base_url: str) -> str:
    """`url` with the scheme and host of `base_url`, if there is one."""
    if not base_url:
        return url
    try:
        base = httpx.URL(base_url)
    except httpx.InvalidURL:
        base = httpx.URL()
    if base.scheme not in ("http", "https") or not base.host:
        raise SourceError("`base_url` is not a web address.", "Give one like https://host:8443.")
    return urlsplit(url)._replace(scheme=base.scheme, netloc=base.netloc.decode()).geturl()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""  # the first request reports it


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """`Retry-After` holds seconds or a date."""
    value = next((str(v) for k, v in headers.items() if k.lower() == "retry-after"), "").strip()
    try:
        return (
            float(value)
            if value[:1].isdigit()
            else parsedate_to_datetime(value).timestamp() - time()
        )
    except (ValueError, OverflowError):
        return None


def _last_failure(state: tenacity.RetryCallState) -> Unavailable:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, Unavailable)  # nothing else is retried
    return failure


def _wait(state: tenacity.RetryCallState) -> float:
    asked = _last_failure(state).wait
    return FIRST_WAIT * 2.0 ** (state.attempt_number - 1) if asked is None else max(0.0, asked)
