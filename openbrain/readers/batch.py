"""The `Reader` interface, and the batch that a reader is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Protocol

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.proposals import Proposals
from openbrain.sources import Item, Person
from openbrain.text.subject_line import bare_subject
from openbrain.wiki.entries import Entry


@dataclass(frozen=True)
class Sentence:
    number: int
    """Unique within the batch."""
    text: str


class PieceKind(StrEnum):
    EARLIER = "earlier"
    """A message of the same thread, from the archive."""
    QUOTED = "quoted"
    FORWARD = "forwarded"
    ATTACHMENT = "attachment"
    SIGNATURE = "signature"


@dataclass(frozen=True, kw_only=True)
class ContextPiece:
    """Something that the owner would see with an item. It may name and date, but binds nobody."""

    kind: PieceKind
    author: Person
    trust: Trust
    text: str
    """Only the start of a long one."""
    ref: str
    """The stored item that holds it."""
    title: str = ""
    """A subject or a file name."""
    at: datetime | None = None
    number: int = 0
    """For a signature, the number by which a fact may cite it."""

    @property
    def is_message(self) -> bool:
        return self.kind in (PieceKind.EARLIER, PieceKind.QUOTED, PieceKind.FORWARD)


@dataclass(frozen=True, kw_only=True)
class Passage:
    """The sentences of one item that are to be read."""

    ref: str
    item: Item
    trust: Trust
    thread: int
    sentences: tuple[Sentence, ...]
    context: tuple[ContextPiece, ...] = ()
    """Messages oldest first, then attachments, then the signature."""
    related: tuple[str, ...] = ()
    """The ids of the batch's entries that cite this item's thread."""
    before: tuple[str, ...] = ()
    """The ids of the batch's entries that were opened after it was written, on the same day."""
    second_look: bool = False
    """It was read before a loop or question that it may bear on. Only updates and answers count."""

    @property
    def wordless(self) -> bool:
        """True if it only forwards or answers, so that its one sentence is a borrowed subject."""
        if self.item.text.strip():
            return False
        title = self.item.title.strip()
        return bare_subject(title) != title or any(piece.is_message for piece in self.context)

    @property
    def numbers(self) -> set[int]:
        """The numbers by which it can be cited."""
        return {s.number for s in self.sentences} | {p.number for p in self.context if p.number}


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
    tokens: int = 0
    """The capacity that it was made for, which is less than the reader's after a failure."""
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
