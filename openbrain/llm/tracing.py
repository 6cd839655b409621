"""LangSmith tracing, which no inherited environment variable can turn on or break."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from openbrain.config.home import Home
from openbrain.config.secrets import StoredSecret
from openbrain.config.settings import Tracing
from openbrain.errors import OpenBrainError
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.workspace import Workspace

if TYPE_CHECKING:
    from langsmith import Client

LANGSMITH = "https://api.smith.langchain.com"
KEY = "langsmith"
"""The name of the secret."""
FLUSH_SECONDS = 15


@contextmanager
def tracing(workspace: Workspace) -> Iterator[None]:
    """Trace the block if the owner opted in. A trace that cannot be sent fails nothing."""
    from langsmith import tracing_context

    chosen = workspace.settings.tracing
    destination = _destination(workspace.home, chosen)
    with shielded():
        client = _client(*destination) if destination else None
        with tracing_context(
            enabled=bool(client), client=client, project_name=chosen.project, replicas=[]
        ):
            try:
                yield
            finally:
                if client:
                    client.close(timeout=FLUSH_SECONDS)


@contextmanager
def shielded() -> Iterator[None]:
    """Hide LangChain's variables from the block, and trace it only inside `tracing`.

    Turning tracing off is not enough: `LANGCHAIN_TRACING` then makes every call raise.
    """
    from langsmith import get_tracing_context, tracing_context

    hidden = {
        name: os.environ.pop(name)
        for name in list(os.environ)
        if name.startswith(("LANGCHAIN_", "LANGSMITH_")) and "_HIDE_" not in name
    }
    try:
        with tracing_context(enabled=bool(get_tracing_context()["enabled"])):
            yield
    finally:
        os.environ.update(hidden)


def inherited(name: str) -> str | None:
    """A LangSmith variable, such as `API_KEY`, under its present or its old name."""
    value = os.environ.get(f"LANGSMITH_{name}") or os.environ.get(f"LANGCHAIN_{name}") or ""
    return value.strip() or None


def endpoint(chosen: Tracing) -> str:
    return (chosen.endpoint or inherited("ENDPOINT") or LANGSMITH).rstrip("/")


def tracing_key(home: Home, chosen: Tracing) -> str | None:
    """Only a server of the owner's own may do without one."""
    key = StoredSecret(home, KEY).get() or inherited("API_KEY")
    if not key and endpoint(chosen) == LANGSMITH:
        raise OpenBrainError(
            "Tracing is on, but there is no key for LangSmith, so nothing is traced.",
            "Set LANGSMITH_API_KEY and run `openbrain init --yes --tracing`, or `--no-tracing`.",
        )
    return key


def _destination(home: Home, chosen: Tracing) -> tuple[str, str | None] | None:
    try:
        return (endpoint(chosen), tracing_key(home, chosen)) if chosen.enabled else None
    except OpenBrainError as error:
        _log(error)
        return None


def _client(url: str, key: str | None) -> "Client":
    from langsmith import Client
    from urllib3.util import Retry

    # It reports each failed batch on stderr, unless its logger has a handler.
    logging.getLogger("langsmith").handlers[:] = [logging.NullHandler()]
    return Client(
        url,
        api_key=key or "none",
        anonymizer=_redacted,
        omit_traced_runtime_info=True,
        retry_config=Retry(total=1),
        timeout_ms=(3000, 10_000),
        tracing_error_callback=_log,
    )


def _redacted(value: Any) -> Any:
    """A session's state holds whole items, which no redaction has passed over yet."""
    if isinstance(value, dict):
        return {key: _redacted(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_redacted(part) for part in value]
    return redact(value) if isinstance(value, str) else value


def _log(error: Exception) -> None:
    """The client's later lines quote a part of the key."""
    cause = shorten(str(error).partition("\n")[0], 160)
    logging.getLogger(__name__).warning("A trace was not sent: %s", cause)
