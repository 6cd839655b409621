"""Asking a model for a typed reply, within the budget and with one repair."""

import contextvars
import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from openbrain.config.settings import Model
from openbrain.config.timeout import within
from openbrain.llm.budget import estimate_tokens
from openbrain.llm.provider import (
    Message,
    ModelDown,
    ModelFailed,
    ModelProvider,
    ModelUnwilling,
    Schema,
)
from openbrain.text.clean import shorten

Reply = TypeVar("Reply", bound=BaseModel)

CALL_SECONDS = 900
"""Enough for a local model on a laptop's processor."""
SHORTEST_REPLY = 256
MOST_TOKENS = 2_000_000
"""No request or reply is longer, so a server that counts more is not believed."""


class Allowance(Protocol):
    """What a chat needs of a budget."""

    def seconds_left(self) -> float: ...

    def tokens_left(self) -> int: ...

    def require(self, sent: int = 0, received: int = 0) -> None: ...

    def charge(self, sent: int, received: int) -> None: ...


class Chat:
    def __init__(
        self, model: Model, connect: Callable[[], ModelProvider], budget: Allowance
    ) -> None:
        """`connect` is called at the first request, since importing a client takes seconds."""
        self.budget = budget
        self.context_tokens = model.context_tokens
        self.output_tokens = min(model.output_tokens, model.context_tokens // 3)
        self._provider = cache(connect)
        self._answered = False

    def ask(self, messages: Sequence[Message], shape: type[Reply]) -> Reply:
        """Raises `Spent`, `ModelDown` or `ModelFailed`."""
        text = self._complete(messages, schema_of(shape))
        try:
            return _parse(text, shape)
        except ValueError as error:
            # A server that ignores `response_format` has not shown the model the schema yet.
            complaint = f"Not valid: {error}. Reply with JSON alone: {json.dumps(schema_of(shape))}"
        again: list[Message] = [("assistant", shorten(text, 1000) or "-"), ("user", complaint)]
        try:
            return _parse(self._complete([*messages, *again], schema_of(shape)), shape)
        except ValueError as error:
            raise ModelFailed(
                f"The model's reply is not the JSON it was asked for: {error}."
            ) from None

    def _complete(self, messages: Sequence[Message], schema: Schema) -> str:
        provider = self._provider()
        size = estimate_tokens("".join(text for _, text in messages) + json.dumps(schema))
        if size + SHORTEST_REPLY > self.context_tokens:
            raise ModelFailed("The request does not fit in model.context_tokens.")
        cap = min(self.output_tokens, self.context_tokens - size)
        affordable = min(cap, max(SHORTEST_REPLY, self.budget.tokens_left() - size))
        self.budget.require(size, affordable)
        seconds = min(CALL_SECONDS, self.budget.seconds_left())
        context = contextvars.copy_context()  # keeps the call inside the session's trace
        try:
            reply = within(
                seconds,
                lambda: context.run(provider.complete, messages, schema, affordable, seconds),
            )
        except TimeoutError:
            if self._answered:
                self.budget.require()  # a working model that the end of the night cut short
            raise ModelDown(
                f"The model did not answer within {seconds:.0f} seconds.",
                "Check its server, or raise limits.run_minutes.",
            ) from None
        self._answered = True
        self.budget.charge(
            _believed(reply.sent) or size, _believed(reply.received) or estimate_tokens(reply.text)
        )
        if reply.filtered:
            raise ModelUnwilling("The provider's content filter stopped the model's reply.")
        if reply.cut_off:
            self.budget.require(size, cap if affordable < cap else 0)
            raise ModelFailed(
                f"The model's reply was cut off at {cap:,} tokens (model.output_tokens)."
            )
        return reply.text


def _believed(count: int) -> int:
    return count if 0 < count <= MOST_TOKENS else 0


def _parse(text: str, shape: type[Reply]) -> Reply:
    """Models without a grammar put thoughts before the object, or a code fence around it."""
    answer = text.rpartition("</think>")[2]
    try:
        reply = shape.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise ValueError(shorten(f"{where} {first['msg']}", 160)) from None
    if not reply.model_fields_set:
        raise ValueError("it is an empty object")
    return reply


@cache
def schema_of(shape: type[BaseModel]) -> Schema:
    """The plain, strict JSON schema that every server accepts: inline, with all keys required."""
    full = shape.model_json_schema()

    def strict(node: dict[str, Any]) -> Schema:
        node = full["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        plain = {key: node[key] for key in ("type", "enum") if key in node}
        if "items" in node:
            plain["items"] = strict(node["items"])
        if "properties" in node:
            plain["properties"] = {name: strict(part) for name, part in node["properties"].items()}
            plain |= {"required": list(node["properties"]), "additionalProperties": False}
        return plain

    return strict(full)
