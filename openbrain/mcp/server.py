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
from openbrain.mcp.tools import AgentTools
from openbrain.workspace import prompt

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def build(home: Home, client: str = "") -> MCPServer:
    """The owner names the client. What a client calls itself never chooses its limits."""
    try:
        tools = AgentTools(home, client and msgspec.convert(client, Name))
    except msgspec.ValidationError:
        raise UsageError(
            f"{client!r} cannot be a client's name.", "Use letters, digits, dots and hyphens."
        ) from None
    server = MCPServer(
        "openbrain", instructions=prompt("mcp"), version=version("openbrain"), log_level="WARNING"
    )
    reading: list[Callable[..., object]] = [
        tools.search,
        tools.read,
        tools.browse,
        tools.commitments,
        tools.questions,
        tools.changes,
    ]
    for tool in reading:
        server.add_tool(_as_json(tool), annotations=_READS, structured_output=False)
    server.add_tool(_as_json(tools.remember), annotations=_ADDS, structured_output=False)
    return server


def _as_json(tool: Callable[..., object]) -> Callable[..., str]:
    @wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            return msgspec.json.encode(tool(**arguments)).decode()
        except OpenBrainError as error:
            raise ToolError(str(error)) from error

    call.__doc__ = " ".join((tool.__doc__ or "").split())
    return call
