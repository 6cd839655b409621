"""Where the server is, and what may be asked of it."""

import os
import re
import shlex
from pathlib import Path

from openbrain.sources import Options


class McpOptions(Options, frozen=True):
    command: str = ""
    url: str = ""
    tools: tuple[str, ...] = ()
    queries: tuple[str, ...] = ()
    secret_env: str = ""

    def __post_init__(self) -> None:
        if bool(self.command_words()) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        if self.url and not re.fullmatch(r"https?://[^\s/]\S*", self.url):
            raise ValueError("`url` must start with https://")

    def command_words(self) -> list[str]:
        """Split the command into words and expand `~/`, since no shell runs it."""
        command = self.command.replace("\\", "\\\\") if os.name == "nt" else self.command
        words = shlex.split(command)
        return [str(Path(word).expanduser()) if word.startswith("~/") else word for word in words]
