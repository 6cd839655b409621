"""What a connector is. It fetches; storing, reading and trusting are not its business."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, Protocol, runtime_checkable

import msgspec

from openbrain.config.settings import Owner
from openbrain.sources.item import Item


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of a connector's settings, which the owner gives as `--set key=value`.

    A `tuple[str, ...]` field is given as a comma-separated list. A field named `path` is made
    absolute when the source is added.
    """


class Secret(Protocol):
    """The one secret of a source: a pasted key, or whatever its sign-in needs to keep."""

    def get(self) -> str | None: ...

    def set(self, value: str) -> None: ...

    def delete(self) -> None: ...

    def lock(self) -> AbstractContextManager[object]:
        """Hold this while refreshing a token, so that no two processes spend the same one."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """What OpenBrain lends a connector."""

    name: str
    """The source's name, for remedies such as `openbrain source auth NAME`."""
    owner: Owner
    now: datetime
    secret: Secret
    home: Path
    """The brain's own folder, which a connector must never read as a source."""
    deadline: float
    """The `time.monotonic()` at which the run's time is up."""
    dollars_left: float = math.inf
    """What the owner's monthly cap still allows. A service that charges must stay within it."""
    secrets_of: Callable[[Sequence[str]], Iterable[str]] = lambda kinds: ()
    """The secrets of the sources of these kinds, so that a second account can share a client."""

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


@dataclass(frozen=True)
class Skip:
    """An item that cannot be read. It is reported and counted, and stops nothing."""

    where: str
    reason: str


@dataclass(frozen=True)
class Page:
    """One step of a fetch. Its items and its cursor are stored in one transaction."""

    items: Sequence[Item | Skip] = ()
    cursor: Mapping[str, str | None] = field(default_factory=dict)
    """The keys of the cursor that change. `None` removes a key."""
    trashed: Sequence[tuple[str, str]] = ()
    """The kind and key of items that the service says were deleted. Their quotes stay."""
    cost: float = 0.0
    """What the service charged for this page, in US dollars."""
    notice: str = ""
    """Something the owner should be told, such as a cap that was reached."""
    listing: tuple[str, Collection[str]] | None = None
    """A folder and every `Item.path` that is in it now. Its other items count as deleted."""


class Connector(Protocol):
    """Registered under its kind in the `openbrain.connectors` entry-point group."""

    summary: ClassVar[str]
    """One line for menus."""
    options: ClassVar[type[Options]]
    window_days: ClassVar[int | None]
    """How far back a first sync goes. `None` means that it always fetches everything."""

    def __init__(self, options: Any, context: Context) -> None:
        """Must not touch the network or need a sign-in."""

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        """Everything new since `cursor`, which starts empty, and nothing older than `since`.

        `since` stays the same for as long as the cursor lasts: an earlier one, or a change of
        options, starts with an empty cursor. The fetch may be stopped after any page.
        Repeating an item is harmless. Raises `SourceError` when the whole source cannot be read.
        """

    def test(self) -> str:
        """Prove the connection and say what was found, or raise `SourceError`."""


@dataclass(frozen=True)
class Lead:
    """Something that exploring can open."""

    id: str
    title: str


@dataclass(frozen=True)
class Found:
    items: Sequence[Item | Skip] = ()
    leads: Sequence[Lead] = ()


@runtime_checkable
class Explorable(Protocol):
    """A connector with no complete change feed, whose read-only tools the agent may use."""

    @property
    def public(self) -> bool:
        """Whether queries leave for a public service, and so may hold only the owner's words."""

    def search(self, query: str) -> Found: ...

    def open(self, lead: str) -> Found:
        """Open a lead that `search` or `open` gave."""


class Dialogue(Protocol):
    """How a sign-in talks to the owner."""

    def say(self, text: str) -> None: ...

    def ask(self, question: str, *, hidden: bool = False) -> str: ...

    def browse(self, url: str) -> bool:
        """Show the address, and try to open it. False means that there is no browser here."""


@runtime_checkable
class SignsIn(Protocol):
    """A connector that needs a secret. `source auth --token-stdin` stores a bare token instead."""

    def sign_in(self, dialogue: Dialogue) -> None:
        """Guide the owner through the service's set-up and store the secret."""
