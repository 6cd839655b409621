"""The server on the official SDK: its tools, their hints, and how a failure reaches the client."""

from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any

import msgspec
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from openbrain.config.home import Home
from openbrain.config.settings import Name
from openbrain.errors import OpenBrainError, UsageError
from openbrain.mcp.answers import Reply, encoded
from openbrain.mcp.matters import MatterTools
from openbrain.mcp.reading import ReadingTools
from openbrain.mcp.writing import WritingTools
from openbrain.text.clean import shorten
from openbrain.workspace import prompt

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_CHANGES = _ADDS.model_copy(update={"destructive_hint": True})
_LONGEST_ERROR = 2000


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """Many models send "" or null for each option that they do not use."""
        given = {key: value for key, value in arguments.items() if value not in ("", None)}
        return await super().call_tool(name, given, context)


def build(home: Home, client: str = "") -> MCPServer:
    """The owner names the client. What a client calls itself never chooses its limits."""
    try:
        client = client and msgspec.convert(client, Name)
    except msgspec.ValidationError:
        raise UsageError(
            f"{client!r} cannot be a client's name.", "Use letters, digits, dots and hyphens."
        ) from None
    server = _Server(
        "openbrain", instructions=prompt("mcp"), version=version("openbrain"), log_level="WARNING"
    )
    reading, matters = ReadingTools(home, client), MatterTools(home, client)
    writing = WritingTools(home, client)
    tools: list[tuple[ToolAnnotations, list[Callable[..., Reply]]]] = [
        (_READS, [reading.search, reading.read, reading.thread, reading.browse, reading.changes]),
        (_READS, [matters.context, matters.person, matters.project]),
        (_READS, [matters.commitments, matters.replies, matters.questions]),
        (_ADDS, [writing.remember, writing.add_loop]),
        (_CHANGES, [writing.write_page, writing.close_loop]),
    ]
    for hints, group in tools:
        for tool in group:
            server.add_tool(_as_json(tool), annotations=hints, structured_output=False)
    return server


def _as_json(tool: Callable[..., Reply]) -> Callable[..., str]:
    @wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            return encoded(tool(**arguments))
        except OpenBrainError as error:
            raise ToolError(shorten(str(error), _LONGEST_ERROR)) from error

    call.__doc__ = " ".join((tool.__doc__ or "").split())
    return call
