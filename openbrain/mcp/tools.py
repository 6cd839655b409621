"""What all tools share. A tool's docstring and parameters are what the client's model reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import Field

from openbrain.actions import clients
from openbrain.config.home import Home
from openbrain.config.settings import Client
from openbrain.workspace import Workspace, open_workspace

UNNAMED = "mcp"
"""The client of a server that was started without `--client`."""

All = Annotated[bool, Field(description="Add the closed and archived ones.")]
Offset = Annotated[int, Field(ge=0, description="`next_offset` of the last answer.")]
Repository = Annotated[str, Field(description="The name of the repository or project folder.")]
Who = Annotated[str, Field(description="A name or an address.")]


class ToolGroup:
    def __init__(self, home: Home, client: str) -> None:
        self._home, self._client = home, client

    @contextmanager
    def _call(self, tool: str, ref: str = "") -> Iterator[tuple[Workspace, Client]]:
        """Open the brain anew, so that a new limit holds for a server that is running."""
        with (
            open_workspace(self._home.path) as workspace,
            clients.serving(workspace, self._client or UNNAMED, tool, ref) as client,
        ):
            yield workspace, client
