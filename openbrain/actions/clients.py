"""What each agent's client may see and do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import structs

from openbrain.access import audit
from openbrain.access.audience import client_named
from openbrain.access.visibility import is_within
from openbrain.config.settings import Client, Settings, update_settings
from openbrain.errors import OpenBrainError, UsageError
from openbrain.search.reading import NotFound
from openbrain.text.words import fold
from openbrain.workspace import Workspace

_USUAL_FOLDERS = ("people", "firms", "projects", "topics", "notes", "sources", "archive")


class Refused(OpenBrainError):
    """An agent asked for more than it may do."""

    def __init__(self, cause: str, remedy: str = "Ask the owner.", *, ref: str = "") -> None:
        super().__init__(cause, remedy)
        self.ref = ref


@contextmanager
def serving(workspace: Workspace, name: str, tool: str, ref: str = "") -> Iterator[Client]:
    """Yield the client of one call, and log it if it asks for something hidden."""
    client = client_named(workspace.settings, name)
    try:
        yield client
    except NotFound as error:
        if error.refused:
            audit.record(workspace.home, client.name, tool, ref, refused=True)
        raise


def require_memory(workspace: Workspace, client: Client) -> None:
    """Refuse, and log, a note from a client that may only read."""
    if client.read_only:
        audit.record(workspace.home, client.name, "remember", refused=True)
        raise Refused("This client may only read.")


def limit(workspace: Workspace, name: str, **changes: Any) -> Client:
    """`changes` are fields of `Client`. The others stay as they are."""
    settings = workspace.settings
    if changes.get("write") and changes.get("read_only"):
        raise UsageError("A client cannot both write and only read.", "Nothing was changed.")
    if changes.get("write") or changes.get("read_only"):
        changes = {"write": False, "read_only": False} | changes
    if changes.get("sources"):
        changes["sources"] = tuple(settings.source(source).name for source in changes["sources"])
    if changes.get("folders"):
        changes["folders"] = tuple(_folder(workspace, folder) for folder in changes["folders"])

    def change(now: Settings) -> Settings:
        client = structs.replace(client_named(now, name), **changes)
        return structs.replace(now, clients=(*_without(now, name), client))

    return client_named(update_settings(workspace.home, change), name)


def reset(workspace: Workspace, name: str) -> None:
    def change(now: Settings) -> Settings:
        if (others := _without(now, name)) == now.clients:
            raise UsageError(
                f"No client named {name!r} has limits.", "See `openbrain client list`."
            )
        return structs.replace(now, clients=others)

    update_settings(workspace.home, change)


def _without(settings: Settings, name: str) -> tuple[Client, ...]:
    return tuple(client for client in settings.clients if fold(client.name) != fold(name))


def _folder(workspace: Workspace, typed: str) -> str:
    name = typed.strip().replace("\\", "/").removeprefix("./").strip("/")
    known = (*_USUAL_FOLDERS, *workspace.wiki.read().paths)
    if not any(is_within(path, name) for path in known):
        raise UsageError(
            f"The wiki has no folder or page {typed!r}.", "Name one such as notes or profile.md."
        )
    return name
