"""The `Reader` interface, and the batch that a reader is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.proposals import Proposals
from openbrain.sources import Item
from openbrain.wiki.entries import Entry


@dataclass(frozen=True)
class Sentence:
    number: int
    """Unique within the batch."""
    text: str


@dataclass(frozen=True, kw_only=True)
class Passage:
    """The sentences of one item that are to be read."""

    ref: str
    item: Item
    trust: Trust
    thread: int
    sentences: tuple[Sentence, ...]
    related: tuple[str, ...] = ()
    """The ids of the batch's entries that cite this item's thread."""
    before: tuple[str, ...] = ()
    """The ids of the batch's entries that were opened after it was written, on the same day."""
    second_look: bool = False
    """It was read before a loop or question that it may bear on. Only updates and answers count."""


@dataclass(frozen=True, kw_only=True)
class Batch:
    owner: Owner
    brief: str
    goal: str
    today: date
    passages: tuple[Passage, ...]
    """Oldest first."""
    entries: tuple[Entry, ...] = ()
    """The open commitments, questions, facts and logistics that the passages may bear on."""
    language: str = ""
    verdicts: tuple[tuple[str, bool], ...] = ()
    """Sentences that the owner did or did not take for a commitment, newest first."""


@dataclass(frozen=True)
class Turn:
    """A reader's earlier reply to this batch, and what it was told in return."""

    reply: Proposals
    response: str


class Reader(Protocol):
    """Turns a batch into proposals. It writes nothing: the checker decides what is kept."""

    capacity: int
    """The estimated tokens of passages and entries that one batch may hold."""
    converses: bool
    """Whether it can use a look-up, repair a refused proposal and choose among feed items."""

    def read(self, batch: Batch, turns: Sequence[Turn] = ()) -> Proposals: ...
