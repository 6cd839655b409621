"""Anthropic's own API, through langchain-anthropic."""

from collections.abc import Sequence

import anthropic
from langchain_anthropic import ChatAnthropic

from openbrain.config.presets import address
from openbrain.config.settings import Model
from openbrain.llm.endpoint import Endpoint, completion
from openbrain.llm.provider import Completion, Message, Schema


class AnthropicApi:
    def __init__(self, model: Model, key: str | None) -> None:
        self._effort = {"effort": model.reasoning_effort} if model.reasoning_effort else {}
        self._endpoint = Endpoint(address(model), key, anthropic)
        self._chat = ChatAnthropic.model_validate(
            {
                "model": model.name.partition(":")[2],
                "base_url": address(model),
                "api_key": key or "none",
                "http_client": self._endpoint.http_client(),
                "anthropic_proxy": None,
                "max_retries": 2,
                "disable_streaming": True,
            }
        )

    def complete(
        self, messages: Sequence[Message], schema: Schema, max_tokens: int, seconds: float
    ) -> Completion:
        output = {"format": {"type": "json_schema", "schema": schema}, **self._effort}
        reply = self._endpoint.invoke(
            self._chat, messages, output_config=output, max_tokens=max_tokens, timeout=seconds
        )
        ended = reply.response_metadata.get("stop_reason")
        return completion(reply, cut_off=ended == "max_tokens", filtered=ended == "refusal")
