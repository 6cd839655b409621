"""Any OpenAI-compatible chat endpoint, through langchain-openai."""

from collections.abc import Sequence

import openai
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from openbrain.config.presets import address, preset_of
from openbrain.config.settings import Model
from openbrain.llm.endpoint import Endpoint, completion
from openbrain.llm.provider import Completion, Message, Schema
from openbrain.llm.truncation import refuse_truncation


class OpenAICompatible:
    def __init__(self, model: Model, key: str | None) -> None:
        self._model, self._preset = model, preset_of(model)
        self._endpoint = Endpoint(address(model), key, openai)
        self._chat = ChatOpenAI(
            model=model.name.partition(":")[2],
            base_url=address(model),
            api_key=SecretStr(key or "none"),
            reasoning_effort=model.reasoning_effort,
            http_client=self._endpoint.http_client(),
            openai_proxy=None,
            max_retries=2,
            disable_streaming=True,
            use_responses_api=False,
        )

    def complete(
        self, messages: Sequence[Message], schema: Schema, max_tokens: int, seconds: float
    ) -> Completion:
        shape = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        }
        cap = self._preset.cap_field if self._preset else "max_tokens"
        more = self._preset.body if self._preset else {}
        # Plain body fields, since the client's own parsing raises on a reply that is cut off.
        body = {cap: max_tokens, "response_format": shape, **more}
        reply = self._endpoint.invoke(self._chat, messages, extra_body=body, timeout=seconds)
        about = reply.response_metadata
        ended = about.get("finish_reason")
        filtered = ended == "content_filter" or bool(reply.additional_kwargs.get("refusal"))
        done = completion(reply, cut_off=ended == "length", filtered=filtered)
        ollama = about.get("system_fingerprint") == "fp_ollama"
        refuse_truncation(self._model, messages, done.sent, ollama=ollama)
        return done
