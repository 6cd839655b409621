"""What the providers behind a LangChain chat model have in common."""

import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage

from openbrain.config.presets import is_local
from openbrain.errors import OpenBrainError
from openbrain.llm.provider import Completion, Message, ModelDown, ModelFailed, ModelUnwilling
from openbrain.llm.tracing import shielded
from openbrain.text.clean import shorten
from openbrain.text.redact import redact

LOADING_SECONDS, LOADING_PAUSE = 120, 2.0

_NEW_KEY = "Run `openbrain init` and give a valid key, or pipe one to `init --yes --key-stdin`."
_FILTER = re.compile(r"(?i)content[ _](?:filter|policy|management)|moderation|usage polic")
_RETRY_DELAY = re.compile(rb'"retryDelay"\s*:\s*"(\d+(?:\.\d+)?)s"')
_REMEDIES = {
    401: _NEW_KEY,
    402: "Add credit with the provider.",
    404: "Check model.name and model.base_url in onboarding.json.",
    429: "Check the provider's balance and limits, or wait for the next run.",
}


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str | None = field(repr=False)
    sdk: ModuleType
    """`openai` or `anthropic`, whose errors have the same names and fields."""

    def http_client(self) -> Any:
        """The owner was told that text for a local model stays here, whatever proxy is set."""
        hooks = {"response": [_pass_on_retry_delay]}
        return self.sdk.DefaultHttpxClient(trust_env=not is_local(self.url), event_hooks=hooks)

    def invoke(self, chat: BaseChatModel, messages: Sequence[Message], **fields: Any) -> AIMessage:
        try:
            return self._once_loaded(lambda: chat.invoke(list(messages), **fields))
        except self.sdk.APIError as error:
            raise self._failure(error) from None
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise ModelFailed(
                f"{self.url} did not answer like a chat endpoint: {self._safe(str(error))}.",
                "Check model.base_url, which for an `openai:` model usually ends in /v1.",
            ) from None

    def _once_loaded(self, call: Callable[[], AIMessage]) -> AIMessage:
        """Wait for a server that is loading its model, as a local one is after a wake."""
        deadline = time.monotonic() + LOADING_SECONDS
        while True:
            try:
                with shielded():
                    return call()
            except self.sdk.APIStatusError as error:
                loading = error.status_code == 503 and "loading" in str(error.body).lower()
                if not loading or time.monotonic() >= deadline:
                    raise
            time.sleep(LOADING_PAUSE)

    def _failure(self, error: Any) -> OpenBrainError:
        if isinstance(error, self.sdk.APITimeoutError):
            return ModelUnwilling(f"The model at {self.url} did not answer in time.")
        if not isinstance(error, self.sdk.APIStatusError):
            return ModelDown(
                f"The model at {self.url} cannot be reached.",
                "Start its server, or check the network and model.base_url.",
            )
        said = self._safe(_message(error.body))
        cause = f"The model at {self.url} answered {error.status_code}: {said}."
        if error.status_code == 403:  # also how a provider's moderation refuses one item
            return ModelUnwilling(cause, _NEW_KEY)
        filtered = _FILTER.search(str(error.body))
        if filtered or error.status_code >= 500 or error.status_code in (408, 409):
            return ModelUnwilling(cause)
        remedy = _REMEDIES.get(error.status_code)
        return ModelDown(cause, remedy) if remedy else ModelFailed(cause)

    def _safe(self, text: str) -> str:
        text = text.replace(self.key, "[redacted]") if self.key else text
        return shorten(redact(text), 300).rstrip(".")


def completion(reply: AIMessage, *, cut_off: bool, filtered: bool) -> Completion:
    usage = reply.usage_metadata
    return Completion(
        text=json.dumps(reply.tool_calls[0]["args"]) if reply.tool_calls else str(reply.text),
        sent=usage["input_tokens"] if usage else 0,
        received=usage["output_tokens"] if usage else 0,
        cut_off=cut_off,
        filtered=filtered,
    )


def _pass_on_retry_delay(response: Any) -> None:
    """Set Retry-After, which the SDK obeys, from the body, where Gemini says how long to wait."""
    if response.status_code == 429 and (delay := _RETRY_DELAY.search(response.read())):
        response.headers.setdefault("Retry-After", delay[1].decode())


def _message(body: object) -> str:
    """Anthropic wraps an error in `error`, and Gemini wraps that in a list."""
    if isinstance(body, list) and body:
        return _message(body[0])
    if isinstance(body, dict) and (inner := body.get("message") or body.get("error")):
        return _message(inner)
    return str(body)
