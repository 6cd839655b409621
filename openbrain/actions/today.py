"""What needs the owner today."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date

from openbrain.actions.loops import Described, described
from openbrain.health import HealthReport
from openbrain.views.agenda import Agenda, agenda
from openbrain.views.screen import screen
from openbrain.wiki.entries import Entry
from openbrain.workspace import Workspace


@dataclass(frozen=True)
class TodaysMeeting:
    item: str
    time: str | None
    title: str
    attendees: list[str]
    loops: list[Described]
    unconfirmed: bool


@dataclass(frozen=True, kw_only=True)
class Today:
    """The `Agenda` in the shapes of `commitments --json`. Its lists are whole."""

    day: date
    problems: tuple[str, ...]
    health: HealthReport
    screen: dict[str, list[str]]
    """The ids that fit on one screen, best first, by heading."""
    reasons: dict[str, str]
    overdue: list[Described]
    due_soon: list[Described]
    undated: list[Described]
    waiting: list[Described]
    bills: list[Described]
    to_answer: list[Described]
    unanswered: list[Described]
    new: list[Described]
    probably_done: list[Described]
    candidates: list[Described]
    coming_up: list[Described]
    cancelled: list[Described]
    questions: list[Described]
    finds: list[Described]
    meetings: list[TodaysMeeting]
    open_loops: int
    old_loops: int
    shelved: int


def today(workspace: Workspace) -> Agenda:
    """The owner's agenda, as the wiki stands now."""
    return agenda(workspace, workspace.wiki.read())


def as_json(workspace: Workspace, agenda: Agenda) -> Today:
    """The agenda as programs get it."""

    def listed(entries: Iterable[Entry]) -> list[Described]:
        return [described(workspace, entry) for entry in entries]

    meetings = [
        TodaysMeeting(
            item=meeting.ref,
            time=meeting.time or None,
            title=meeting.title,
            attendees=[party.address or party.name for party in meeting.attendees],
            loops=listed(meeting.loops),
            unconfirmed=meeting.unconfirmed,
        )
        for meeting in agenda.meetings
    ]
    lists = (field.name for field in fields(Today) if field.type == list[Described])
    return Today(
        day=agenda.day,
        problems=agenda.problems,
        health=agenda.health,
        screen={part.heading: [e.id for e in part.entries] for part in screen(agenda).sections},
        reasons=agenda.reasons,
        meetings=meetings,
        open_loops=agenda.open_loops,
        old_loops=agenda.old_loops,
        shelved=agenda.shelved,
        **{name: listed(getattr(agenda, name)) for name in lists},
    )
