"""The settings that travel with the wiki: what is private, and what each client may not do.

A client's leave to see private things does not travel, so no remote can grant it.
"""

from collections.abc import Iterable
from functools import reduce

import msgspec
from msgspec.structs import replace

from openbrain.config.settings import Client, Private, Settings
from openbrain.errors import OpenBrainError
from openbrain.text.digest import digest
from openbrain.text.words import fold

AGREED = "synced marks"
"""The archive's note of what both sides last had, as digests, by which a removal shows."""

Mark = tuple[str, str]
"""A list of `Private` and a name in it, or `client` and its limits as JSON."""

_CLIENT = "client"


def encoded(settings: Settings, stored: str) -> str:
    """Return the marks as the remote stores them. One that never had any is left without."""
    marks = sorted(_marks_of(settings))
    return msgspec.json.encode(marks).decode() if marks or stored else ""


def agreed(stored: str) -> str:
    return " ".join(digest(*mark) for mark in _decoded(stored))


def merged(settings: Settings, stored: str, before: str) -> Settings:
    """Add the remote's marks, and drop those that either side removed since `before`."""
    ours, theirs, known = _marks_of(settings), _decoded(stored), set(before.split())
    marks = [
        mark
        for mark in dict.fromkeys([*ours, *theirs])
        if (mark in ours and mark in theirs) or digest(*mark) not in known
    ]
    if marks == ours:
        return settings
    lists = {
        group: tuple(name for kind, name in marks if kind == group)
        for group in Private.__struct_fields__
    }
    limits = [msgspec.json.decode(text, type=Client) for kind, text in marks if kind == _CLIENT]
    granted = [Client(name=c.name, private=True) for c in settings.clients if c.private]
    clients = _strictest([*granted, *(replace(client, private=False) for client in limits)])
    return replace(settings, private=Private(**lists), clients=clients)


def _marks_of(settings: Settings) -> list[Mark]:
    private = msgspec.structs.asdict(settings.private)
    limits = (replace(client, private=False) for client in settings.clients)
    return [
        *((group, name) for group, names in private.items() for name in names),
        *((_CLIENT, msgspec.json.encode(c).decode()) for c in limits if c != Client(name=c.name)),
    ]


def _decoded(stored: str) -> list[Mark]:
    try:
        marks = msgspec.json.decode(stored or "[]", type=list[Mark])
        for kind, text in marks:
            if kind == _CLIENT:
                msgspec.json.decode(text, type=Client)
            else:
                msgspec.convert({kind: [text]}, Private)
    except msgspec.DecodeError as error:
        raise OpenBrainError(
            f"The remote's private marks cannot be read: {error}.",
            "Upgrade OpenBrain, or delete the remote's branch `marks`. Nothing was changed.",
        ) from None
    return marks


def _strictest(clients: Iterable[Client]) -> tuple[Client, ...]:
    """Join the limits that two machines set on one client."""
    by_name: dict[str, list[Client]] = {}
    for client in clients:
        by_name.setdefault(fold(client.name), []).append(client)
    return tuple(reduce(_both, same) for same in by_name.values())


def _both(one: Client, other: Client) -> Client:
    def common(a: tuple[str, ...] | None, b: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return b if a is None else a if b is None else tuple(name for name in a if name in b)

    return replace(
        one,
        read_only=one.read_only or other.read_only,
        sources=common(one.sources, other.sources),
        folders=common(one.folders, other.folders),
    )
