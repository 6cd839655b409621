"""One small request outside any run, which proves that the model can be used."""

import sys
import time

from pydantic import BaseModel

from openbrain.config.home import Home
from openbrain.config.settings import Model
from openbrain.llm.chat import Chat
from openbrain.llm.providers import provider_for
from openbrain.workspace import prompt

SECONDS = 120
"""A local server may first have to load the model."""


class _Ready(BaseModel):
    """No list or text, in which a small model could ramble until it is cut off."""

    ready: bool


class _Unmetered:
    def seconds_left(self) -> float:
        return SECONDS

    def tokens_left(self) -> int:
        return sys.maxsize

    def require(self, sent: int = 0, received: int = 0) -> None:
        pass

    def charge(self, sent: int, received: int) -> None:
        pass


def try_model(model: Model, home: Home) -> str:
    """It sends nothing of the owner's. Raises `OpenBrainError`."""
    provider = provider_for(model, home)
    started = time.monotonic()
    Chat(model, lambda: provider, _Unmetered()).ask(
        [("system", prompt("trial")), ("user", "Are you ready?")], _Ready
    )
    return f"{model.name} answered in {time.monotonic() - started:.1f} seconds."
