"""An entry as one line on the terminal."""

import shutil
import sys
from collections.abc import Sequence
from datetime import date

from openbrain.actions.loops import AwaitedReply, Commitment, Described
from openbrain.text.clean import shorten
from openbrain.views.ages import last_heard
from openbrain.wiki.entries import Entry, Evidence, Status
from openbrain.wiki.fields import role

NARROWEST, SHORTEST_TEXT, ROOM_FOR_TEXT = 60, 28, 60


def entry_line(entry: Entry) -> str:
    """Its text, person and state."""
    due = entry.due or entry.wording
    dates = (due and f"due {due}", entry.on and f"on {entry.on}")
    return entry.text + _details(entry, _person(entry), *dates)


def morning_line(entry: Entry, today: date, reasons: str = "") -> str:
    """As `entry_line`, with days as people say them, and cut to fit beside its id."""
    due = _day(entry.due, today) if entry.due else entry.wording
    heard = last_heard(entry) if entry.two_sided else entry.on
    rest = (f"due {due}" if due else heard and _day(heard, today), reasons)
    beside, details = len(entry.id) + 4, _details(entry, _person(entry), *rest)
    if entry.party and min(len(entry.text), ROOM_FOR_TEXT) + len(details) > _width() - beside:
        details = _details(entry, entry.party.name, *rest)
    text = shorten(entry.text, max(SHORTEST_TEXT, _width() - beside - len(details)))
    return fitted(text + details, beside)


def described_line(entry: Described) -> str:
    """As `entry_line`, for what an action has described."""
    parts: Sequence[object] = ()
    if isinstance(entry, AwaitedReply):
        parts = (entry.name, f"asked {entry.asked}")
    elif isinstance(entry, Commitment):
        due = entry.due or entry.due_wording
        parts = (
            entry.name,
            due and (f"overdue since {due}" if entry.overdue else f"due {due}"),
            entry.snoozed and f"snoozed until {entry.snoozed_until}",
            entry.probably_done and "probably done",
            entry.unconfirmed and "unconfirmed",
            entry.status is not Status.OPEN and entry.status,
        )
    return " · ".join(str(part) for part in (entry.text, *parts) if part)


def quote_line(cited: Evidence) -> str:
    return f'{cited.day}, {cited.author}: "{cited.quote}"'


def fitted(text: str, beside: int) -> str:
    """The text, cut so that a terminal's line also holds so many other characters."""
    return text if len(text) <= _width() - beside else shorten(text, _width() - beside)


def _width() -> int:
    return max(NARROWEST, shutil.get_terminal_size().columns) if sys.stdout.isatty() else 10_000


def _person(entry: Entry) -> str:
    return f"{role(entry)} {entry.party.name}" if entry.party else ""


def _details(entry: Entry, *parts: object) -> str:
    marks = (
        entry.unconfirmed and "unconfirmed",
        entry.status is not Status.OPEN and entry.status,
        entry.archived and "archived",
    )
    return "".join(f" · {part}" for part in (*parts, *marks) if part)


def _day(day: date, today: date) -> str:
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days)
    return near or (f"{day:%a} {day.day} {day:%b}" if abs((day - today).days) < 90 else str(day))
