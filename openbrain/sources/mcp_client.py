"""The official MCP client, made synchronous and held to the run's time limit.

Importing the SDK takes about a second, so import this module only where a server is called.
"""

import json
import logging
import math
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import anyio
import httpx2
import msgspec
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.oauth import AuthorizationRequiredError, OAuthError, OAuthUnavailableError
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError, RequestTimeoutError
from mcp.types import CallToolResult, TextContent, Tool
from pydantic import ValidationError

from openbrain.errors import SourceError
from openbrain.sources.connector import Context
from openbrain.sources.http import HttpStatus, Limited, Service, Unavailable, unreadable
from openbrain.text.clean import shorten

__all__ = [
    "LocalServer",
    "McpSession",
    "RemoteServer",
    "ToolFailed",
    "connect",
    "parse",
    "sign_in_failure",
    "text_of",
]

T = TypeVar("T")

SECONDS = 60.0
"""How long a server may take to start, and to answer one call."""
MAX_TOOL_PAGES = 100

# The SDK logs tracebacks and addresses for the failures that are reported here in a sentence.
for _name in ("mcp", "httpx2"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class LocalServer:
    """A server on standard input and output. It gets `env` and only a few of our own variables."""

    command: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class RemoteServer:
    url: str
    auth: httpx2.Auth | None = None
    interval: float = 0.0
    """Seconds between calls."""


class ToolFailed(SourceError):
    """The server works, but refused this one call."""


class McpSession:
    """A connection to a server, made by `connect`. Calls to a `RemoteServer` are retried."""

    def __init__(self, name: str, server: LocalServer | RemoteServer, context: Context) -> None:
        self._name, self._server, self._context = name, server, context
        url, interval = (
            (server.url, server.interval) if isinstance(server, RemoteServer) else ("", 0)
        )
        self._service = Service(
            name, context, url=url, interval=interval, longest=None, classify=self._classify
        )
        self._http_failure: HttpStatus | None = None

    def tools(self) -> dict[str, Tool]:
        async def list_all() -> dict[str, Tool]:
            tools: dict[str, Tool] = {}
            cursor = None
            for _ in range(MAX_TOOL_PAGES):
                page = await self._client.list_tools(cursor=cursor)
                tools |= {tool.name: tool for tool in page.tools}
                if not (cursor := page.next_cursor):
                    break
            return tools

        return self._run(list_all)

    def call(self, tool: str, arguments: Mapping[str, Any]) -> CallToolResult:
        """Call a tool. Raises `ToolFailed` if the call failed, `SourceError` if the server did."""

        async def request() -> CallToolResult:
            result = await self._client.call_tool(tool, dict(arguments))
            if result.is_error and (limit := _rate_limit(result)):
                raise Limited(f"{self._name} is limiting requests.", limit.retry_after_seconds)
            return result

        result = self._run(request)
        if result.is_error:
            raise self._refusal(text_of(result))
        return result

    def start(self, stack: ExitStack) -> None:
        self._portal: BlockingPortal = stack.enter_context(start_blocking_portal())
        transport = self._transport(stack)

        @asynccontextmanager
        async def started() -> AsyncIterator[Client]:
            self._http_failure = None
            with anyio.fail_after(self._service.limit(SECONDS)) as limit:
                async with Client(transport(), validate_tool_results=False) as client:
                    limit.deadline = math.inf  # from here on, each call has its own limit
                    yield client

        def enter() -> Client:
            return stack.enter_context(self._portal.wrap_async_context_manager(started()))

        self._client = self._service.call(enter)

    def _transport(self, stack: ExitStack) -> Callable[[], Any]:
        server = self._server
        if isinstance(server, LocalServer):
            # What a server prints could be anything, its key included, so nobody sees it.
            noise = stack.enter_context(tempfile.TemporaryFile("w"))  # noqa: SIM115
            program, *arguments = server.command
            start = StdioServerParameters(command=program, args=arguments, env=dict(server.env))
            return lambda: stdio_client(start, errlog=noise)
        http = httpx2.AsyncClient(
            auth=server.auth,
            timeout=self._service.limit(SECONDS),
            event_hooks={"response": [self._note]},
        )
        stack.callback(self._portal.call, http.aclose)
        return lambda: streamable_http_client(
            server.url, http_client=http, keep_open_on_network_error=True
        )

    async def _note(self, reply: httpx2.Response) -> None:
        """Remember a failure's status and `Retry-After`, which the SDK's errors leave out."""
        if reply.request.method == "POST":
            self._http_failure = (
                HttpStatus(reply.status_code, reply.headers) if reply.is_error else None
            )

    def _run(self, request: Callable[[], Awaitable[T]]) -> T:
        async def in_time() -> T:
            self._http_failure = None
            with anyio.fail_after(self._service.limit(SECONDS)):
                return await request()

        return self._service.call(lambda: self._portal.call(in_time))

    def _classify(self, error: Exception) -> HttpStatus | SourceError | None:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, OAuthError):
            return sign_in_failure(error, self._name, self._context)
        if isinstance(error, TimeoutError | RequestTimeoutError):
            return SourceError(f"{self._name} did not answer in time.", self._remedy())
        if isinstance(error, ValidationError):
            return unreadable(self._name)
        if isinstance(error, ConnectionClosedError | OSError | httpx2.TransportError):
            if isinstance(self._server, RemoteServer):
                return Unavailable(f"{self._name} cannot be reached.")
            return SourceError(f"{self._name} did not start, or has stopped.", self._remedy())
        if isinstance(error, MCPError):
            # A server may send the refusal of one call, such as for its arguments, as HTTP 400.
            failure = self._http_failure
            return failure if failure and failure.code != 400 else self._refusal(str(error))
        return None

    def _refusal(self, words: str) -> ToolFailed:
        words = words.replace(self._context.secret.get() or "\0", "[secret]")
        return ToolFailed(f"{self._name} refused a call: {shorten(words, 200)}", self._remedy())

    def _remedy(self) -> str:
        if isinstance(self._server, LocalServer):
            return "Run the source's `command` in a terminal to see what is wrong."
        return f"Check the server, then run `openbrain source test {self._context.name}`."


@contextmanager
def connect(
    name: str, server: LocalServer | RemoteServer, context: Context
) -> Iterator[McpSession]:
    """A session with a server, which errors call `name`. A program is stopped afterwards."""
    stack = ExitStack()
    try:
        session = McpSession(name, server, context)
        session.start(stack)
        yield session
    finally:
        stack.close()  # handed the caller's exception, the SDK would wrap it in a group


def sign_in_failure(error: OAuthError, name: str, context: Context) -> HttpStatus | SourceError:
    if isinstance(error, AuthorizationRequiredError):
        return HttpStatus(401)
    if isinstance(error, OAuthUnavailableError):
        return Unavailable(f"The sign-in service of {name} cannot be reached.", error.retry_after)
    return SourceError(
        f"Signing in to {name} failed ({error.reason}).",
        f"Check that its address is https, then run `openbrain source auth {context.name}`.",
    )


class _ToolError(msgspec.Struct):
    code: str = ""
    retry_after_seconds: float | None = None


def _rate_limit(result: CallToolResult) -> _ToolError | None:
    """The rate limit that a failed call reports. Notion sends one this way, and not as HTTP 429."""
    told = result.structured_content or parse(text_of(result))
    try:
        error = msgspec.convert(told.get("error", told), _ToolError, strict=False)
    except (AttributeError, msgspec.ValidationError):
        return None
    return error if error.code == "rate_limited" else None


def text_of(result: CallToolResult) -> str:
    return "\n".join(part.text for part in result.content if isinstance(part, TextContent))


def parse(text: str) -> Any:
    """The JSON value in a tool's text, or else the text itself."""
    try:
        return json.loads(text) if text.lstrip()[:1] in ("{", "[") else text
    except (ValueError, RecursionError):
        return text
