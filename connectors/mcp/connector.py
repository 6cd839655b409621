"""The connector: saved queries each night, and searching and opening for the agent."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from typing import TYPE_CHECKING

from openbrain.sources import Context, Dialogue, Found, Page, Skip, SourceError

from .options import McpOptions

if TYPE_CHECKING:
    from .tools import ServerTools


class Mcp:
    summary = "Any MCP server, through the read-only tools that you allow"
    options = McpOptions
    window_days = None
    public = True
    """Nothing tells where a server sends its queries."""

    def __init__(self, options: McpOptions, context: Context) -> None:
        self._options = options
        self._context = context

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        with self._connect() as tools:
            calls = [(use, "") for use in tools.that("list")]
            calls += [(use, q) for q in self._options.queries for use in tools.that("search")]
            for use, query in calls:
                yield Page(tools.call(use, query).items)
            if calls and len(tools.refusals) == len(calls):
                remedy = f"Check its access, and `openbrain source auth {self._context.name}`."
                raise SourceError(tools.refusals[0], remedy)

    def test(self) -> str:
        with self._connect() as tools:
            roles = ", ".join(f"{use.tool} to {use.role}" for use in tools.allowed)
        return f"The server answers. OpenBrain will use {roles}."

    def search(self, query: str) -> Found:
        with self._connect() as tools:
            found = [tools.call(use, query) for use in tools.that("search")]
        return Found(
            [item for each in found for item in each.items],
            [lead for each in found for lead in each.leads],
        )

    def open(self, lead: str) -> Found:
        found = Found([Skip(lead, "no allowed tool opens a result")])
        with self._connect() as tools:
            for use in tools.that("open"):
                found = tools.call(use, lead)
                if not all(isinstance(item, Skip) for item in found.items):
                    break
        return found

    def sign_in(self, dialogue: Dialogue) -> None:
        dialogue.say(
            "A server at a `url` gets its secret as a bearer token. "
            "A `command` gets it in the variable that `secret_env` names."
        )
        if secret := dialogue.ask("Secret (Enter if it needs none)", hidden=True).strip():
            self._context.secret.set(secret)

    def _connect(self) -> AbstractContextManager["ServerTools"]:
        from .tools import allowed_tools

        return allowed_tools(self._options, self._context)
