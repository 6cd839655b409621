"""OpenBrain's own export: one JSON object. Every later release reads every earlier version."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TypeVar

import msgspec
from msgspec import Meta, Struct

from openbrain.archive import Archive
from openbrain.archive.queue import Queued
from openbrain.config.settings import FORMAT_VERSION as SETTINGS_VERSION
from openbrain.config.settings import Name, Settings
from openbrain.errors import OpenBrainError
from openbrain.sources import Item
from openbrain.transfer import json_files
from openbrain.transfer.secret_settings import without_secrets
from openbrain.workspace import Workspace

VERSION_KEY = "openbrain_export"
VERSION = 1

_T = TypeVar("_T")


class Version(Struct, kw_only=True, omit_defaults=True):
    ref: Annotated[str, Meta(pattern=r"^[a-z]+:[a-z2-7]{12}\Z")]
    sources: list[Name]
    item: Item
    queued: Queued | None = None
    """None once it has been read."""


class History(Struct, kw_only=True, omit_defaults=True):
    """One item. The last of its versions is the current one."""

    versions: Annotated[list[Version], Meta(min_length=1)]
    trashed: bool = False


class Export:
    """An export on disk. Its items stay there until they are asked for."""

    def __init__(self, file: Path) -> None:
        self._file = file
        if (
            self._part(VERSION_KEY, int) > VERSION
            or self._part("settings.version", int) > SETTINGS_VERSION
        ):
            raise OpenBrainError(
                f"{file.name} was exported by a newer OpenBrain.",
                "Upgrade OpenBrain, then import it again. Nothing was imported.",
            )
        self.settings = self._part("settings", Settings)
        self.brief = self._part("brief", str)
        self.wiki = self._part("wiki", dict[str, str])

    def histories(self) -> Iterator[History]:
        for number, raw in enumerate(json_files.values(self._file, "items.item"), 1):
            yield self._typed(raw, History, f"item {number}")

    def _part(self, key: str, kind: type[_T]) -> _T:
        return self._typed(next(json_files.values(self._file, key), None), kind, f"`{key}`")

    def _typed(self, raw: Any, kind: type[_T], what: str) -> _T:
        try:
            return msgspec.convert(raw, kind)
        except msgspec.ValidationError as error:
            raise OpenBrainError(
                f"In {self._file.name}, {what} is not valid: {error}.",
                "Export it again. Nothing was imported.",
            ) from None


def write(workspace: Workspace, out: BinaryIO) -> None:
    """The brain as it is at one moment, even during a run. Each item has a line of its own."""
    archive, settings, home = workspace.archive, workspace.settings, workspace.home
    brief = home.brief.read_text("utf-8-sig", errors="replace") if home.brief.exists() else ""
    with ExitStack() as held:
        with workspace.wiki.locked():
            draft = workspace.wiki.read()
            draft.require_readable()
            held.enter_context(archive.snapshot())
        head = {
            VERSION_KEY: VERSION,
            "exported": settings.now(),
            "settings": without_secrets(settings),
            "brief": brief,
            "wiki": dict(sorted(draft.save().items())),
        }
        out.write(msgspec.json.format(msgspec.json.encode(head)).removesuffix(b"\n}"))
        out.write(b',\n  "items": [')
        for number, history in enumerate(_histories(archive)):
            out.write((b",\n    " if number else b"\n    ") + msgspec.json.encode(history))
        out.write(b"\n  ]\n}\n")


def _histories(archive: Archive) -> Iterator[History]:
    for identity in archive.items.identities():
        stored = archive.items.history(identity)
        versions = [
            Version(
                ref=version.ref,
                sources=archive.items.sources_of(version.id),
                item=version.item,
                queued=archive.queue.place_of(version.id),
            )
            for version in stored
        ]
        yield History(versions=versions, trashed=stored[-1].trashed)
