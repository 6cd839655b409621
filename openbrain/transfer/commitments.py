"""Commitments for a spreadsheet or a to-do app."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from openbrain.actions.loops import Commitment
from openbrain.wiki.entries import Direction, Status

COLUMNS = (
    *("id", "text", "direction", "basis", "counterparty", "name"),
    *("due", "due_wording", "status", "unconfirmed", "evidence"),
)
_FORMULA = re.compile(r"""(?:^|;(?!-\)))(?=[\s"]{0,100}[-=+@＝＋－＠])""")
_TO_DO_STATUS = {Status.OPEN: "NEEDS-ACTION", Status.DONE: "COMPLETED", Status.DROPPED: "CANCELLED"}


def as_csv(commitments: Iterable[Commitment]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for commitment in commitments:
        cells = vars(commitment) | {
            "unconfirmed": "yes" if commitment.unconfirmed else "no",
            "evidence": _evidence(commitment),
        }
        writer.writerow(_as_text(str(cells[column] or "")) for column in COLUMNS)
    return text.getvalue()


def as_icalendar(
    commitments: Iterable[Commitment], now: datetime, private: Collection[str]
) -> bytes:
    """A to-do keeps its UID, so an app that imports the file again can update it."""
    from icalendar import Calendar, Todo, vText

    class Literal(vText):
        def to_ical(self) -> bytes:
            """The library would take a backslash before an N for a line break."""
            return b"\\\\".join(vText(part).to_ical() for part in self.split("\\"))

    calendar = Calendar()
    calendar.add("prodid", "-//OpenBrain//Commitments//EN")
    calendar.add("version", "2.0")
    for commitment in commitments:
        waiting = commitment.direction is Direction.OWED_TO_ME
        to_do = Todo()
        to_do.add("uid", f"{commitment.id}@openbrain")
        to_do.add("dtstamp", now.astimezone(UTC))
        to_do["summary"] = Literal(commitment.text + " (unconfirmed)" * commitment.unconfirmed)
        if commitment.id in private:
            to_do.add("class", "PRIVATE")
        to_do.add("status", _TO_DO_STATUS[commitment.status])
        to_do.add("categories", ["Waiting on" if waiting else "I owe"])
        if commitment.due:
            to_do.add("due", commitment.due)
        party = commitment.name and f"{'Waiting on' if waiting else 'For'} {commitment.name}"
        if description := "\n".join(filter(None, [party, _evidence(commitment)])):
            to_do["description"] = Literal(description)
        calendar.add_component(to_do)
    return bytes(calendar.to_ical())


def _evidence(commitment: Commitment) -> str:
    return " | ".join(f"{r.at:%Y-%m-%d}: {r.quote} ({r.item})" for r in commitment.evidence)


def _as_text(cell: str) -> str:
    """A spreadsheet takes what follows an apostrophe as text. Some split cells at semicolons."""
    return _FORMULA.sub(r"\g<0>'", cell)
