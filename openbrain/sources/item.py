"""What a connector hands over. These types are also the archive's stored format."""

from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from openbrain.config.settings import Owner

BOOKMARK = 3.0
"""The `Item.weight` of a post that the owner saved. It is always wanted, and never expires."""
SAVED_QUERY = 2.0
"""The `Item.weight` of a post that answers a query which the owner wrote."""
MEETING = "meeting"
"""The `Item.kind` of a turn in a meeting. A speaker who has only a name is given an address."""
MEETING_NOTES = ("note", "notion")
"""The kinds that may hold a transcript. The key of such an item is the thread of its turns."""


class Person(Struct, frozen=True, omit_defaults=True):
    address: str = ""
    """A mail address in lower case, or a handle with its service, such as `x:1234`."""
    name: str = ""


def as_person(owner: Owner) -> Person:
    """The owner under their first address, whatever a service calls them."""
    return Person(next(iter(owner.emails), "").lower(), owner.name)


class Origin(StrEnum):
    """What the source itself can vouch for about an item's author."""

    OWNER = "owner"
    COLLEAGUE = "colleague"
    """Shares a workspace with the owner."""
    OTHER = "other"
    """OpenBrain decides from the address whether the owner knows them."""
    FORGED = "forged"
    """The source can tell that the claimed author did not write it."""


class Genre(StrEnum):
    """How an item is read."""

    MESSAGE = "message"
    """Written by one person to others."""
    DOCUMENT = "document"
    """A note or page. When it is edited, only what changed is read again."""
    BULK = "bulk"
    """Sent by a machine or to a list. Read only if it looks like a bill, booking or assignment."""
    FEED = "feed"
    """A public post or search result. Ranked against the brief, and only the best are kept."""
    RECORD = "record"
    """Searchable, and its tasks and events count, but no reader sees its text."""


class Task(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A to-do that concerns the owner and whose state the source knows. No model reads it."""

    key: str
    """Stays the same when the to-do is ticked, and is unique within its item."""
    text: str
    """Its wording, which must stand in the item's `text`."""
    done: bool = False
    mine: bool = True
    """True if the owner is to do it, false if the owner waits for `other`."""
    other: Person | None = None
    due: date | None = None
    named: str = ""
    """A word in the place of an assignee. It is theirs if the owner knows somebody called so."""


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A meeting, booking or bill that the source knows as data. No model reads it."""

    key: str
    """The same for every change or cancellation of this event, in whichever item it comes."""
    text: str
    """One line that describes it, which must stand in the item's `text`."""
    day: date
    cancelled: bool = False
    attendees: tuple[Person, ...] = ()


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One version of one message, page or post."""

    kind: str
    """The first part of its ref, in lower-case letters. Gmail and IMAP both give `mail`."""
    key: str
    """Its identity within `kind`: the same through every source and after every edit."""
    at: datetime
    """When it was written, with the author's own offset where that is known."""
    text: str
    """The author's own words, as plain text or Markdown. Only these can be evidence."""
    title: str = ""
    undated: bool = False
    """True if its own time is missing or unreadable, so that `at` is only when it was saved."""
    quoted: str = ""
    """Quoted history, forwarded text, signatures, attachments: searchable, never evidence."""
    author: Person = Person()
    origin: Origin = Origin.OTHER
    genre: Genre = Genre.MESSAGE
    to: tuple[Person, ...] = ()
    cc: tuple[Person, ...] = ()
    threads: tuple[str, ...] = ()
    """Items of a kind that share any of these strings form one conversation."""
    url: str = ""
    path: str = ""
    labels: tuple[str, ...] = ()
    attachments: tuple[str, ...] = ()
    """File names."""
    tasks: tuple[Task, ...] = ()
    events: tuple[Event, ...] = ()
    weight: float = 1.0
    """In a feed, how much interest the owner has shown: 1, `SAVED_QUERY` or `BOOKMARK`."""
    via: str = ""
    """The From address, where a list or a shared mailbox stands there for the author."""
    answers: tuple[tuple[int, int], ...] = ()
    """For each answer between quotations: its paragraph of `text`, and the quote's of `quoted`."""
    parser: int = 0
    """For mail, the edition of the parser. Another may find other words, and so another key."""

    @property
    def people(self) -> tuple[Person, ...]:
        return (self.author, *self.to, *self.cc)


def meeting_key(item: Item) -> str:
    """What a meeting's turns share with the notes around them. Empty for other kinds."""
    if item.kind == MEETING:
        return next(iter(item.threads), "")
    return item.key if item.kind in MEETING_NOTES else ""
