"""Ollama cuts a prompt that overflows its window, and answers as if it had read it all.

Its OpenAI endpoint cannot raise the window. So a reply that may rest on a cut prompt is refused,
and the items stay queued.
"""

from collections.abc import Sequence

import httpx
import msgspec

from openbrain.config.presets import address, is_local
from openbrain.config.settings import Model
from openbrain.llm.budget import estimate_tokens
from openbrain.llm.provider import Message, ModelDown

USUAL_WINDOWS = (2048, 4096, 8192)
SMALLEST_CONTEXT = 4096


class _Loaded(msgspec.Struct):
    name: str
    context_length: int = 0


class _Running(msgspec.Struct):
    models: list[_Loaded]


def refuse_truncation(
    model: Model, messages: Sequence[Message], sent: int, *, ollama: bool
) -> None:
    """`sent` is the prompt's size as the server counted it."""
    size = estimate_tokens("".join(text for _, text in messages))
    window = _ollama_window(model) if ollama else 0
    # Where the server does not tell, a count that stops at a usual window gives the cut away.
    window = window or next((w for w in USUAL_WINDOWS if w - 2 <= sent <= w < size * 0.7), 0)
    if not 0 < window < model.context_tokens:
        return
    lower = f", or run `openbrain init --yes --context-tokens {window}`"
    raise ModelDown(
        f"The server at {address(model)} keeps only {window:,} tokens of a request and silently "
        f"drops the rest, but model.context_tokens is {model.context_tokens:,}.",
        "Raise its context length: in Ollama's app with the slider under Settings, or for `ollama "
        f"serve` with OLLAMA_CONTEXT_LENGTH={model.context_tokens}"
        f"{lower if window >= SMALLEST_CONTEXT else ''}.",
    )


def _ollama_window(model: Model) -> int:
    """The window of the model that has just answered, or 0 if an old Ollama or a proxy hides it."""
    url, name = address(model).rstrip("/").removesuffix("/v1"), model.name.partition(":")[2]
    try:
        reply = httpx.get(f"{url}/api/ps", timeout=10, trust_env=not is_local(url))
        running = msgspec.json.decode(reply.content, type=_Running).models
    except (httpx.HTTPError, msgspec.DecodeError):
        return 0
    names = (name.casefold(), f"{name.casefold()}:latest")
    return next((each.context_length for each in running if each.name.casefold() in names), 0)
