"""The allowed tools of a server, and how each is called."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from mcp.client.oauth import BearerAuth
from mcp.types import Tool

from openbrain.sources import Context, Found, Skip, SourceError, shorten
from openbrain.sources.credentials import required_secret, required_token
from openbrain.sources.mcp_client import LocalServer, McpSession, RemoteServer, ToolFailed, connect

from .options import McpOptions
from .results import items_of, leads_of, records_of

Role = Literal["list", "search", "open"]

_REFERENCE = re.compile(r"(?i:(?:.*_)?(?:id|uri|url|path|key|ref|slug))|.*(?:Id|ID|Uri|Url|Path)")
_DISALLOW = "Take it out of `tools`."


@dataclass(frozen=True)
class ToolUse:
    """How a tool is called, as its input schema shows."""

    tool: str
    role: Role
    argument: str = ""
    numeric: bool = False


class ServerTools:
    def __init__(self, session: McpSession, options: McpOptions, context: Context) -> None:
        self._session = session
        self._server = options.url or options.command
        self._context = context
        offered = session.tools()
        missing = [name for name in options.tools if name not in offered]
        if missing or not options.tools:
            raise SourceError(
                f"The MCP server has no tool named {missing[0]}."
                if missing
                else "No tool of the MCP server is allowed yet.",
                f"Allow some that only read: `openbrain source edit {context.name} "
                f"--set tools=A,B`. It offers {shorten(', '.join(offered), 1000)}.",
            )
        self.allowed = [_use(offered[name]) for name in options.tools]
        self.refusals: list[str] = []

    def that(self, role: Role) -> list[ToolUse]:
        return [use for use in self.allowed if use.role == role]

    def call(self, use: ToolUse, value: str) -> Found:
        given = int(value) if use.numeric and value.isdecimal() else value
        try:
            result = self._session.call(use.tool, {use.argument: given} if use.argument else {})
        except ToolFailed as failure:
            self.refusals.append(failure.cause)
            return Found([Skip(f"{use.tool} {value}".strip(), failure.cause)])
        records = list(records_of(result))
        openers = tuple(opener.argument for opener in self.that("open"))
        if use.role == "open" and len(records) == 1:
            records, openers = [{**records[0], "id": value}], ()
        items = items_of(records, self._server, use.tool, self._context.now)
        return Found(list(items), leads_of(records, openers))


@contextmanager
def allowed_tools(options: McpOptions, context: Context) -> Iterator[ServerTools]:
    with connect("The MCP server", _server(options, context), context) as session:
        yield ServerTools(session, options, context)


def _server(options: McpOptions, context: Context) -> LocalServer | RemoteServer:
    if options.url:
        auth = BearerAuth(required_token(context)) if context.secret.get() else None
        return RemoteServer(options.url, auth)
    env = {options.secret_env: required_secret(context)} if options.secret_env else {}
    return LocalServer(options.command_words(), env)


def _use(tool: Tool) -> ToolUse:
    if _admits_writing(tool):
        raise SourceError(
            f"The MCP server says that {tool.name} changes things, and OpenBrain only reads.",
            _DISALLOW,
        )
    properties = tool.input_schema.get("properties") or {}
    needed = tool.input_schema.get("required") or [n for n in ("query", "q") if n in properties][:1]
    if not needed:
        return ToolUse(tool.name, "list")
    if len(needed) > 1:
        raise SourceError(
            f"{tool.name} needs {len(needed)} arguments, and OpenBrain gives a tool at most one.",
            _DISALLOW,
        )
    numeric = properties.get(needed[0], {}).get("type") in ("integer", "number")
    opens = numeric or _REFERENCE.fullmatch(needed[0])
    return ToolUse(tool.name, "open" if opens else "search", needed[0], numeric)


def _admits_writing(tool: Tool) -> bool:
    hints = tool.annotations
    if hints is None or hints.read_only_hint:
        return False
    return hints.read_only_hint is False or bool(hints.destructive_hint)
