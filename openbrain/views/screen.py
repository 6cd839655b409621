"""The part of the agenda that fits on one screen."""

from collections import Counter
from dataclasses import dataclass, replace

from openbrain.views.agenda import Agenda
from openbrain.views.meetings import Meeting
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry

ROOM = 18
"""The entries that the sections share, apart from meetings, questions and finds."""
PRESSING = ("Overdue", "Due soon")
"""These take two lines a turn."""
MOST_MEETINGS = 8
MOST_LOOPS_A_MEETING = 3
NAMED_ATTENDEES = 3


@dataclass(frozen=True)
class AgendaList:
    heading: str
    entries: tuple[Entry, ...]
    more: int
    """How many did not fit."""
    page: str
    """Where those are."""


def sections(agenda: Agenda) -> list[AgendaList]:
    """The lists that are not empty. They take lines in turn, so none crowds out another."""
    lists = {
        "Overdue": (agenda.overdue, layout.COMMITMENTS),
        "Due soon": (agenda.due_soon, layout.COMMITMENTS),
        "Waiting too long": (agenda.waiting, layout.COMMITMENTS),
        "Coming up": (agenda.coming_up, layout.LOGISTICS),
        "Cancelled": (agenda.cancelled, layout.LOGISTICS),
        "New since yesterday": (agenda.new, layout.COMMITMENTS),
    }
    turns = [
        (at // (2 if name in PRESSING else 1), name)
        for name, (entries, _) in lists.items()
        for at in range(len(entries))
    ]
    room = Counter(name for _, name in sorted(turns, key=lambda turn: turn[0])[:ROOM])
    # "And 1 more" would take the line in which that entry fits.
    room.update([name for name, (entries, _) in lists.items() if len(entries) == room[name] + 1])
    return [
        AgendaList(name, entries[: room[name]], len(entries) - room[name], page)
        for name, (entries, page) in lists.items()
        if entries
    ]


def shown_meetings(agenda: Agenda) -> list[Meeting]:
    """On a crowded day, those with open loops or other people go first. No loop comes up twice."""
    ranked = sorted(agenda.meetings, key=lambda m: (m.unconfirmed, not m.loops, not m.attendees))
    shown, raised = [], set[str]()
    for meeting in (m for m in agenda.meetings if m in ranked[:MOST_MEETINGS]):
        loops = [entry for entry in meeting.loops if entry.id not in raised][:MOST_LOOPS_A_MEETING]
        raised.update(entry.id for entry in loops)
        shown.append(replace(meeting, loops=tuple(loops)))
    return shown


def meeting_line(meeting: Meeting) -> str:
    """Plain text."""
    names = ", ".join(party.name for party in meeting.attendees[:NAMED_ATTENDEES])
    others = len(meeting.attendees) - NAMED_ATTENDEES
    line = f"{meeting.time or 'All day:'} {meeting.title}"
    line += f", with {names}" if names else ""
    line += f" and {others} more" if others > 0 else ""
    return line + (" (invited by a stranger)" if meeting.unconfirmed else "")


def day_line(agenda: Agenda) -> str:
    day = agenda.day
    return f"{day:%A} {day.day} {day:%B %Y}"


def footnotes(agenda: Agenda) -> list[str]:
    """What is not on the screen, and how to see it. Safe as Markdown and on a terminal."""
    notes = []
    if agenda.shelved:
        notes.append(
            f"{count(agenda.shelved, 'open loop')} had been silent for over 30 days when first "
            "read, and went to the archive. Go through them with `openbrain review`, or list them "
            "with `openbrain commitments --all`."
        )
    if agenda.old_loops:
        notes.append(
            f"{count(agenda.old_loops, 'listed loop')} saw no movement for over 30 days. "
            "`openbrain review` settles each with one key."
        )
    return notes


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
