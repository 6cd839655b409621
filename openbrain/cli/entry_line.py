"""An entry as one line on the terminal."""

from openbrain.wiki.entries import Entry
from openbrain.wiki.fields import role


def entry_line(entry: Entry) -> str:
    parts = (
        entry.text,
        entry.party and f"{role(entry)} {entry.party.name}",
        (due := entry.due or entry.wording) and f"due {due}",
        entry.on and f"on {entry.on}",
        entry.unconfirmed and "unconfirmed",
        entry.status != "open" and entry.status,
        entry.archived and "archived",
    )
    return " · ".join(str(part) for part in parts if part)
