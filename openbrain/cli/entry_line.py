"""An entry as one line on the terminal."""

import shutil
import sys
from datetime import date

from openbrain.text.clean import shorten
from openbrain.wiki.entries import Entry, Evidence
from openbrain.wiki.fields import role

SHORTEST_TEXT = 40


def entry_line(entry: Entry, today: date | None = None, reasons: str = "") -> str:
    """Its text, person and state. With `today`, it is cut to the terminal's width."""
    due = entry.due or entry.wording
    parts = (
        entry.party and f"{role(entry)} {entry.party.name}",
        due and f"due {'today' if due == today else due}",
        entry.on and ("today" if entry.on == today else f"on {entry.on}"),
        reasons,
        entry.unconfirmed and "unconfirmed",
        entry.status != "open" and entry.status,
        entry.archived and "archived",
    )
    details = "".join(f" · {part}" for part in parts if part)
    return (fitted(entry.text, len(entry.id) + len(details) + 4) if today else entry.text) + details


def quote_line(cited: Evidence) -> str:
    return f'{cited.day}, {cited.author}: "{cited.quote}"'


def fitted(text: str, beside: int) -> str:
    """The text, cut so that a terminal's line also holds so many other characters."""
    if not sys.stdout.isatty():
        return text
    return shorten(text, max(SHORTEST_TEXT, shutil.get_terminal_size().columns - beside))
