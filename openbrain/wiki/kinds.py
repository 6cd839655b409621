"""The kinds of entry, in one table: where each lives, how it is filed, ages and is queried.

A new kind is a letter in `entries.Kind`, which starts its ids, and a row in `KINDS`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from openbrain.wiki.entries import Basis, Direction, Entry, Kind, Status

CLOSED_DAYS = 14
"""How long a closed loop, an answered question or a replaced fact stays in sight."""
STALE_DAYS = 60
CANDIDATE_DAYS = 14
"""A guess that is older than this is not worth the owner's time."""


@dataclass(frozen=True)
class Template:
    """What a new page starts with."""

    type: str
    title: str
    description: str
    sections: tuple[str, ...] = ()


class Room(NamedTuple):
    """For how many days a section keeps an entry, and how many of the newest."""

    days: int
    most: int


@dataclass(frozen=True, kw_only=True)
class Ageing:
    """When an entry goes to `archive/`. The numbers are days, and `None` is never."""

    expires: bool = False
    """It leaves the day after its `until`, even if it has no evidence."""
    after_replaced: int | None = None
    after_its_day: int | None = None
    after_closed: int | None = None
    undated: int | None = None
    """Counted from its last evidence, unless the owner has edited it."""
    rooms: Mapping[tuple[str, str], Room] = field(default_factory=dict)
    """By page or folder, and section."""
    gives_way: Callable[[Entry, bool], bool] = lambda entry, edited: not (edited or entry.contests)
    """Whether a full room may push it out, given whether the owner has edited it."""


@dataclass(frozen=True, kw_only=True)
class KindRules:
    view: str | None
    """The SQL view that lists it, if any."""
    ageing: Ageing
    page: str = ""
    """Its own page. Without one it stands on the page of whatever it is about."""
    template: Template | None = None
    section: Callable[[Entry], str] | None = None
    """The section of its own page that its state calls for. Such a kind can leave the archive."""
    archive_section: str = "Notes"
    boxed: bool = False
    """It has a box to tick even while it is open."""
    newest_first: bool = False
    verb: str = "noted"
    """What the log calls its arrival."""
    noun: str = ""
    """What a source's page counts it as, if it does."""
    listing: str = "commitments"
    """The command that lists its ids."""


def _loop_section(entry: Entry) -> str:
    if entry.status is not Status.OPEN:
        return "Closed"
    if entry.direction is Direction.OWED_TO_ME:
        return "Waiting on"
    return "I owe" if entry.basis is Basis.PROMISED else "Asked of me"


def _question_section(entry: Entry) -> str:
    return "Answered" if entry.answer else "Stale" if entry.section == "Stale" else "Active"


def _reply_section(entry: Entry) -> str:
    if entry.status is not Status.OPEN:
        return "Closed"
    return "To answer" if entry.direction is Direction.I_OWE else "Waiting for an answer"


KINDS = {
    Kind.COMMITMENT: KindRules(
        page="commitments.md",
        template=Template(
            "commitments",
            "Commitments",
            "What you owe and what you are waiting for. Tick, reword, add or delete any line.",
            ("I owe", "Asked of me", "Waiting on", "Closed"),
        ),
        section=_loop_section,
        archive_section="Commitments",
        ageing=Ageing(
            rooms={("commitments.md", "Closed"): Room(CLOSED_DAYS, 15)},
            gives_way=lambda entry, _edited: bool(entry.evidence) and not entry.live,
        ),
        view="commitments",
        boxed=True,
        verb="opened",
        noun="loop",
    ),
    Kind.QUESTION: KindRules(
        page="open-questions.md",
        template=Template(
            "questions",
            "Open questions",
            "What the sources could not settle. Type an answer under a question.",
            ("Active", "Answered", "Stale"),
        ),
        section=_question_section,
        archive_section="Questions",
        ageing=Ageing(
            rooms={
                ("open-questions.md", "Answered"): Room(CLOSED_DAYS, 10),
                ("open-questions.md", "Stale"): Room(STALE_DAYS, 10),
            },
            gives_way=lambda entry, _edited: bool(entry.evidence or entry.on),
        ),
        view=None,
        verb="asked",
        noun="question",
        listing="questions",
    ),
    Kind.FACT: KindRules(
        ageing=Ageing(
            after_replaced=CLOSED_DAYS,
            rooms={
                ("sources", "Claims"): Room(30, 10),
                ("sources", "Facts"): Room(90, 20),
                ("sources", "Decisions"): Room(90, 20),
            },
        ),
        view="facts",
        noun="fact",
    ),
    Kind.LOGISTICS: KindRules(
        page="personal-logistics.md",
        template=Template(
            "logistics", "Personal logistics", "Trips, bookings, bills, renewals and appointments."
        ),
        ageing=Ageing(after_its_day=7, after_closed=7, undated=STALE_DAYS),
        view="facts",
        noun="note",
    ),
    Kind.MEMORY: KindRules(ageing=Ageing(expires=True), view="facts"),
    Kind.SUMMARY: KindRules(
        ageing=Ageing(rooms={("sources", "Lately"): Room(14, 7)}), view="facts", newest_first=True
    ),
    Kind.FIND: KindRules(
        ageing=Ageing(rooms={("sources", "Finds"): Room(14, 15)}),
        view="facts",
        newest_first=True,
        verb="found",
    ),
    Kind.REPLY: KindRules(
        page="replies.md",
        template=Template(
            "replies",
            "Replies",
            "Questions in mail and chat that want an answer. Tick one that needs none any more.",
            ("To answer", "Waiting for an answer", "Closed"),
        ),
        section=_reply_section,
        archive_section="Replies",
        ageing=Ageing(after_closed=2, undated=30),
        view=None,
        boxed=True,
        newest_first=True,
        verb="awaiting",
        listing="replies",
    ),
    Kind.CANDIDATE: KindRules(
        page="maybe.md",
        template=Template(
            "candidates",
            "Maybe",
            "Sentences that may be commitments. Tick one to make it a loop, or delete it.",
        ),
        archive_section="Not commitments",
        ageing=Ageing(after_closed=0, undated=CANDIDATE_DAYS),
        view=None,
        boxed=True,
        newest_first=True,
        verb="offered",
        listing="review",
    ),
}

if _missing := [kind.name for kind in Kind if kind not in KINDS]:
    raise LookupError(f"Every kind needs a row in KINDS, and {', '.join(_missing)} has none.")
