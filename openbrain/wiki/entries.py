"""What the wiki knows, as values. `lines.py` turns them into Markdown and back."""

import re
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from openbrain.text.digest import digest


class Kind(StrEnum):
    """The first letter of an entry's id. Each has a row in `kinds.KINDS`."""

    COMMITMENT = "c"
    QUESTION = "q"
    FACT = "f"
    LOGISTICS = "l"
    MEMORY = "m"
    SUMMARY = "s"
    FIND = "r"
    REPLY = "a"
    """A question in a message that wants an answer."""
    CANDIDATE = "w"
    """A weak guess at a commitment. It is no loop until the owner says yes."""


class Status(StrEnum):
    OPEN = "open"
    DONE = "done"
    DROPPED = "dropped"


class Direction(StrEnum):
    I_OWE = "i_owe"
    OWED_TO_ME = "owed_to_me"


class Basis(StrEnum):
    PROMISED = "promised"
    ASKED = "asked"


@dataclass(frozen=True)
class Party:
    """The other person in a commitment."""

    name: str
    address: str = ""
    page: str = ""
    """Their page, from the root of the wiki, if they have one."""


@dataclass(frozen=True, order=True)
class Evidence:
    """A sentence that code found in a stored item."""

    day: date
    author: str
    quote: str
    ref: str


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One list item with the lines under it, or one question."""

    id: str
    text: str
    page: str
    """From the root of the wiki, such as `people/priya-raman.md`."""
    section: str = ""
    status: Status = Status.OPEN
    direction: Direction = Direction.I_OWE
    basis: Basis = Basis.PROMISED
    party: Party | None = None
    others: tuple[Party, ...] = ()
    """Who else stands on the party's side, when one request went to several people."""
    due: date | None = None
    wording: str = ""
    """A deadline that code could not turn into a date, as it was written."""
    on: date | None = None
    """When an event takes place, a question was asked or a memory was written."""
    snoozed: date | None = None
    until: date | None = None
    """When a fact stopped holding, or a working note expires."""
    probably_done: str = ""
    """The ref of the item that suggests it, until the owner confirms it or keeps it open."""
    replaces: str = ""
    contests: str = ""
    """The id of the fact that this one disagrees with."""
    agent: str = ""
    """The agent that wrote it. Such an entry never has the owner's authority."""
    project: str = ""
    importance: float | None = None
    url: str = ""
    unconfirmed: bool = False
    """It rests on a stranger's word."""
    private: bool = False
    why: str = ""
    """What a question's answer would change, or why a find was kept."""
    answer: str = ""
    evidence: tuple[Evidence, ...] = ()
    leads: tuple[Evidence, ...] = ()
    """Stored passages that may answer a question, best first."""
    notes: tuple[str, ...] = ()
    """Any other lines under it, as the owner typed them."""
    written: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The lines it was read from, so that an edit can keep every byte that it need not change."""

    @property
    def kind(self) -> Kind:
        return Kind(self.id[0])

    @property
    def two_sided(self) -> bool:
        """Whether it has a direction and another party."""
        return self.kind in (Kind.COMMITMENT, Kind.REPLY, Kind.CANDIDATE)

    @property
    def parties(self) -> tuple[Party, ...]:
        return (self.party, *self.others) if self.party else self.others

    @property
    def archived(self) -> bool:
        return self.page.startswith("archive/")

    @property
    def live(self) -> bool:
        """Still listed, and neither closed, answered nor replaced."""
        replaced = self.until is not None and self.kind is not Kind.MEMORY
        return self.status is Status.OPEN and not (self.archived or self.answer or replaced)

    def is_snoozed(self, today: date) -> bool:
        return self.snoozed is not None and self.snoozed > today

    def is_overdue(self, today: date) -> bool:
        return self.status is Status.OPEN and self.due is not None and self.due < today

    def is_past(self, today: date) -> bool:
        """Replaced, expired, dropped or archived."""
        ended = self.until is not None and (self.kind is not Kind.MEMORY or self.until < today)
        return ended or self.archived or self.status is Status.DROPPED


def is_entry_id(ref: str) -> bool:
    """Whether `ref` names an entry, and not an item or a page."""
    return bool(re.fullmatch(rf"[{''.join(Kind)}]-[a-z0-9]+", ref))


def entry_id(kind: Kind, *content: str) -> str:
    return f"{kind}-{digest(*content, length=10)}"


def answer_id(question_id: str) -> str:
    """The id of the fact that is made from a question's answer."""
    return entry_id(Kind.FACT, "answer", question_id)
