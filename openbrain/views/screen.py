"""The part of the agenda that fits on one screen, the same in the terminal, file and browser."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from openbrain.text.calendar_words import in_words
from openbrain.text.plural import count
from openbrain.views.agenda import Agenda
from openbrain.views.meetings import Meeting
from openbrain.views.ranking import DUE_TODAY
from openbrain.views.workdays import working_day, working_days
from openbrain.wiki.entries import Basis, Direction, Entry, Kind

LINES = 36
MOST_PROBLEMS = 3
MOST_MEETINGS = 6
NAMED_ATTENDEES = 3
WORTH_A_LINE = 35
"""An entry with fewer points is shown only on a light day."""
FADED = 20
"""With fewer it is shown only in its turn, unless the owner surely owes it or its day is ahead."""
LIGHT_DAY, OWNERS_LIGHT_DAY = 14, 24
"""The lines up to which a screen is filled with anything, and with what the owner has to do."""
TURNS = 2
"""How many of the owner's undated loops are shown whatever their rank, in rotation."""
WEEK = 5
"""The working days before a faded entry that is doubtful, or another's, has its turn again."""
CROWDING = 3
"""The points that an entry loses for each above it in its section, so none fills the screen."""

TODAY, OVERDUE, TO_DO, TO_ANSWER = "Due today", "Overdue", "To do", "To answer"
WAITING, COMING_UP, CANCELLED = "Waiting on", "Coming up", "Cancelled"
PROBABLY_DONE, MAYBE, FINDS, QUESTIONS = "Probably done", "Maybe", "Finds", "Questions"


@dataclass(frozen=True)
class _Heading:
    counted_as: str
    points: int = 0
    """Those of its entries that have none of their own."""
    height: int = 1
    hint: str = ""
    """How to settle them in the terminal."""


_HEADINGS = {
    TODAY: _Heading("due today"),
    OVERDUE: _Heading("overdue"),
    TO_DO: _Heading("to do"),
    TO_ANSWER: _Heading("to answer"),
    WAITING: _Heading("waiting on others"),
    COMING_UP: _Heading("coming up", 50),
    CANCELLED: _Heading("cancelled", 70),
    PROBABLY_DONE: _Heading("probably done", 0, 2, "`openbrain confirm`, or `keep ID`"),
    MAYBE: _Heading("", 0, 1, "are these loops? `openbrain keep ID` or `dismiss ID`"),
    FINDS: _Heading("", 42, 2),
    QUESTIONS: _Heading("", 44, 2, "`openbrain answer ID TEXT`, or `accept ID` for its lead"),
}


@dataclass(frozen=True)
class ScreenSection:
    heading: str
    entries: tuple[Entry, ...]
    hint: str


@dataclass(frozen=True)
class Screen:
    health: tuple[str, ...]
    meetings: tuple[Meeting, ...]
    sections: tuple[ScreenSection, ...]
    left_out: str
    """What is open and not shown, in counts. Empty if nothing is."""


def screen(agenda: Agenda, lines: int = LINES) -> Screen:
    """Choose by cost what fits in `lines`, with a line for the day and one for each heading."""
    health = agenda.health.lines
    if len(health) > MOST_PROBLEMS:
        more = count(len(health) - MOST_PROBLEMS + 1, "more problem")
        health = (*health[: MOST_PROBLEMS - 1], f"And {more}: see `openbrain status`.")
    meetings = _meetings(agenda)
    room = lines - 2 - len(health) - len(footnotes(agenda)) - len(meetings) - bool(meetings)
    lists, shown, used = _lists(agenda), dict[str, list[Entry]](), 0
    for points, heading, entry in sorted(_bids(agenda, lists), key=lambda bid: -bid[0]):
        height = _height(heading, entry) + (heading not in shown)
        wanted = points >= WORTH_A_LINE or _presses(heading, entry, agenda)
        filling = _filling(points, heading, entry, agenda.day)
        if used + height <= (room if wanted else min(room, filling)):
            used += height
            shown.setdefault(heading, []).append(entry)
    sections = tuple(
        ScreenSection(name, tuple(e for e in lists[name] if e in shown[name]), heading.hint)
        for name, heading in _HEADINGS.items()
        if name in shown
    )
    return Screen(health, meetings, sections, _left_out(agenda, lists, sections, len(meetings)))


def meeting_line(meeting: Meeting) -> str:
    """A meeting's time, title and people, as plain text."""
    names = ", ".join(party.name for party in meeting.attendees[:NAMED_ATTENDEES])
    others = len(meeting.attendees) - NAMED_ATTENDEES
    line = f"{meeting.time or 'All day:'} {meeting.title}"
    line += f", with {names}" if names else ""
    line += f" and {others} more" if others > 0 else ""
    return line + (" (invited by a stranger)" if meeting.unconfirmed else "")


def day_line(agenda: Agenda) -> str:
    day = agenda.day
    return f"{in_words(day)} {day.year}"


def all_clear(agenda: Agenda) -> str:
    """What to say of an empty screen. It claims no more than has been read."""
    current = agenda.health.state == "ok"
    return "Nothing needs you today." if current else "Nothing needs you in what has been read."


def footnotes(agenda: Agenda) -> list[str]:
    """A line on the loops that are too old to list. Safe as Markdown and on a terminal."""
    parts = []
    if agenda.shelved:
        parts.append(f"{count(agenda.shelved, 'old loop')} went to the archive when first read")
    if agenda.old_loops:
        parts.append(f"{count(agenda.old_loops, 'listed loop')} saw no movement for 30 days")
    return [f"{'; '.join(parts)}. `openbrain review` settles each with one key."] if parts else []


def _filling(points: int, heading: str, entry: Entry, day: date) -> int:
    """Up to how many lines a screen is filled with an entry that is not worth one."""
    owed = heading in (OVERDUE, TO_DO) and not entry.unconfirmed
    ahead = heading == COMING_UP or (heading == WAITING and entry.due and entry.due >= day)
    if points < FADED and not (owed or ahead):
        return 0
    return OWNERS_LIGHT_DAY if heading in (TO_DO, TO_ANSWER) else LIGHT_DAY


def _presses(heading: str, entry: Entry, agenda: Agenda) -> bool:
    """True for a reply, or work of the owner's, that is left out only for want of room."""
    if heading not in (OVERDUE, TO_DO) and entry.kind is not Kind.REPLY:
        return False
    return entry in agenda.due_soon or agenda.costs[entry.id].points >= WORTH_A_LINE


def _height(heading: str, entry: Entry) -> int:
    return _HEADINGS[heading].height + bool(entry.leads)


def _lists(agenda: Agenda) -> dict[str, list[Entry]]:
    """Every entry that could be shown, under its heading, the costliest first."""
    at_meetings = (loop for meeting in agenda.meetings for loop in meeting.loops)
    dated = (*agenda.overdue, *agenda.due_soon, *agenda.bills, *agenda.waiting)
    others = (*agenda.new, *agenda.undated, *agenda.to_answer, *agenda.unanswered, *at_meetings)
    lists: dict[str, list[Entry]] = {name: [] for name in _HEADINGS}
    lists[COMING_UP] += agenda.coming_up
    for entry in dict.fromkeys((*dated, *others)):
        lists[_heading_of(entry, agenda)].append(entry)
    lists |= {
        CANCELLED: list(agenda.cancelled),
        PROBABLY_DONE: list(agenda.probably_done),
        MAYBE: list(agenda.candidates),
        FINDS: list(agenda.finds),
        QUESTIONS: list(agenda.questions),
    }
    for entries in lists.values():
        entries.sort(key=lambda e: -agenda.costs[e.id].points if e.id in agenda.costs else 0)
    return lists


def _heading_of(entry: Entry, agenda: Agenda) -> str:
    if entry.kind is Kind.LOGISTICS and entry not in agenda.bills:
        return COMING_UP
    if entry.direction is Direction.OWED_TO_ME:
        return WAITING
    if entry.kind is Kind.REPLY:
        return TO_ANSWER
    day = entry.due or entry.on
    return TODAY if day == agenda.day else OVERDUE if day and day < agenda.day else TO_DO


def _bids(agenda: Agenda, lists: dict[str, list[Entry]]) -> Iterator[tuple[int, str, Entry]]:
    """Each entry's claim to a line. A section's best and those whose turn it is come early."""
    undated = [entry for entry in lists[TO_DO] if not entry.due]
    faded = [entry for entry in lists[OVERDUE] if not _presses(OVERDUE, entry, agenda)]
    promised = [e for e in lists[WAITING] if e in agenda.waiting and e.basis is Basis.PROMISED]
    turn = [
        *_in_turn(agenda.day, [e for e in undated if not e.unconfirmed], TURNS),
        *_in_turn(agenda.day, [e for e in faded if not e.unconfirmed], 1),
        *_in_turn(agenda.day, promised, 1, WEEK),
    ]
    if_room = [
        *_in_turn(agenda.day, [e for e in (*undated, *faded) if e.unconfirmed], 1, WEEK),
        *_in_turn(agenda.day, lists[PROBABLY_DONE], 1, WEEK),
    ]
    for heading, entries in lists.items():
        for above, entry in enumerate(entries):
            own = agenda.costs.get(entry.id)
            points = own.points if own else _HEADINGS[heading].points
            if heading == COMING_UP and entry.on and entry not in agenda.new:
                points -= 4 * working_days(agenda.day, entry.on)
            if heading == QUESTIONS:
                points -= 3 * working_days(entry.on or agenda.day, agenda.day)
            if heading in (QUESTIONS, MAYBE) and points < WORTH_A_LINE:
                points = 0  # the owner has passed it over, so even old work comes first
            if heading == TODAY or (heading == COMING_UP and entry.on == agenda.day):
                yield DUE_TODAY, heading, entry
            elif entry in turn or (above == 0 and points >= WORTH_A_LINE):
                yield DUE_TODAY - 1, heading, entry
            else:
                points -= CROWDING * above
                yield max(points, WORTH_A_LINE) if entry in if_room else points, heading, entry


def _in_turn(day: date, entries: Sequence[Entry], number: int, rest: int = 1) -> list[Entry]:
    """The day's few of these entries, so that each comes up within a fixed time.

    A round takes at least `rest` turns, so that one of a few does not stand there every day.
    """
    pool, start = sorted(entries, key=lambda e: e.id), working_day(day) * number
    places = ((start + step) % max(len(pool), rest) for step in range(number))
    return [pool[place] for place in places if place < len(pool)]


def _meetings(agenda: Agenda) -> tuple[Meeting, ...]:
    """In the order of the day. On a crowded one, those with open loops or other people stay."""
    ranked = sorted(agenda.meetings, key=lambda m: (m.unconfirmed, not m.loops, not m.attendees))
    return tuple(meeting for meeting in agenda.meetings if meeting in ranked[:MOST_MEETINGS])


def _left_out(
    agenda: Agenda, lists: dict[str, list[Entry]], sections: Sequence[ScreenSection], meetings: int
) -> str:
    shown = {entry.id for section in sections for entry in section.entries}
    hidden = Counter({"in your calendar": len(agenda.meetings) - meetings})
    for heading, entries in lists.items():
        hidden[_HEADINGS[heading].counted_as] += sum(entry.id not in shown for entry in entries)
    listed = {e.id for entries in lists.values() for e in entries if e.kind is Kind.COMMITMENT}
    hidden["not yet due or snoozed"] = agenda.open_loops - len(listed)
    counts = [f"{number:,} {what}" for what, number in hidden.items() if what and number]
    return f"Left out: {', '.join(counts)}." if counts else ""
