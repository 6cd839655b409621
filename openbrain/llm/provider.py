"""What a model provider is, and how it fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from openbrain.errors import OpenBrainError

Message = tuple[Literal["system", "user", "assistant"], str]
Schema = dict[str, Any]


class ModelDown(OpenBrainError):
    """No request can work now: the server, the key or the model's name is at fault."""


class ModelFailed(OpenBrainError):
    """This request failed. A smaller or different one may work."""


class ModelUnwilling(ModelFailed):
    """A server's error or its content filter stopped this request. It may pass another night."""


@dataclass(frozen=True)
class Completion:
    text: str
    sent: int = 0
    """Tokens as the provider counted them, or 0 if it did not say. So is `received`."""
    received: int = 0
    cut_off: bool = False
    filtered: bool = False
    """A content filter or a refusal ended it, so even a valid text is not the whole answer."""


class ModelProvider(Protocol):
    def complete(
        self, messages: Sequence[Message], schema: Schema, max_tokens: int, seconds: float
    ) -> Completion:
        """One reply in the shape of `schema`. Raises `ModelDown` or `ModelFailed`."""
