"""What Obsidian's Tasks, Dataview and Kanban plugins append to a line, such as `📅 2026-03-09`."""

import re
from datetime import date

_DAY = r"\d{4}-\d\d-\d\d"
_MARK = re.compile(
    rf"(?<=\S) +(?:[📅📆🗓⏳⌛🛫➕✅❌]\ufe0f? ?{_DAY}|[🔺⏫🔼🔽⏬]\ufe0f?|🔁 ?every [\w ,]{{1,60}}?"
    rf"|[🆔⛔🏁]\ufe0f? ?[\w,-]{{1,60}}|\[\w{{1,20}}:: ?[^\[\]]{{1,60}}\]|@@?\{{[\d:-]{{4,10}}\}})"
    r"(?: +#[\w/-]{1,60}){0,9} *$"
)
_DUE = re.compile(rf"((?:[📅📆🗓]\ufe0f? ?|\[due:: ?|@\{{))({_DAY})([\]}}]?)")
_CLOSED = re.compile(rf" +(?:[✅❌] ?{_DAY}|\[(?:completion|cancelled):: ?{_DAY}\])")
_LONGEST = 200
_MOST = 20


def split_marks(piece: str) -> tuple[str, str]:
    """A piece of a line, and the marks at its end."""
    end = len(piece)
    for _ in range(_MOST):
        if not (mark := _MARK.search(piece, max(0, end - _LONGEST), end)):
            break
        end = mark.start()
    return piece[:end], piece[end:]


def as_text(piece: str) -> str:
    """The piece, written so that words which end like a mark stay words."""
    mark = _MARK.search(piece, max(0, len(piece) - _LONGEST))
    return f"{piece[: mark.start()]}&#32;{mark[0].lstrip()}" if mark else piece


def due_in(marks: str) -> date | None:
    """Raises `ValueError` for a day that does not exist."""
    if not (found := _DUE.search(marks)):
        return None
    try:
        return date.fromisoformat(found[2])
    except ValueError:
        raise ValueError(f"{found[2]} is not a day of the calendar") from None


def with_due(marks: str, day: date | None) -> str:
    return _DUE.sub(rf"\g<1>{day}\g<3>", marks) if day else re.sub(f" +{_DUE.pattern}", "", marks)


def reopened(marks: str) -> str:
    return _CLOSED.sub("", marks)
