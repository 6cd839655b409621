"""What needs the owner today."""

from collections.abc import Iterable

from openbrain.actions import loops
from openbrain.views.agenda import Agenda, agenda
from openbrain.wiki.entries import Entry, Kind
from openbrain.workspace import Workspace

_LISTS = (
    *("overdue", "due_soon", "undated", "waiting", "bills", "to_answer", "unanswered", "new"),
    *("probably_done", "candidates", "coming_up", "cancelled", "questions", "finds"),
)
_AS_THEY_ARE = ("day", "problems", "health", "reasons", "open_loops", "old_loops", "shelved")


def today(workspace: Workspace) -> Agenda:
    """The owner's agenda, as the wiki stands now."""
    return agenda(workspace, workspace.wiki.read())


def as_json(workspace: Workspace, agenda: Agenda) -> dict[str, object]:
    """The agenda in the shapes of `commitments --json`: whole lists, not one screen."""

    def listed(entries: Iterable[Entry]) -> list[object]:
        return [_entry(workspace, entry) for entry in entries]

    meetings = [
        {
            "item": meeting.ref,
            "time": meeting.time or None,
            "title": meeting.title,
            "attendees": [party.address or party.name for party in meeting.attendees],
            "loops": listed(meeting.loops),
            "unconfirmed": meeting.unconfirmed,
        }
        for meeting in agenda.meetings
    ]
    return {
        **{name: getattr(agenda, name) for name in _AS_THEY_ARE},
        **{name: listed(getattr(agenda, name)) for name in _LISTS},
        "meetings": meetings,
    }


def _entry(workspace: Workspace, entry: Entry) -> object:
    if entry.two_sided or entry.kind is Kind.QUESTION:
        return loops.described(workspace, entry)
    details = {"url": entry.url or None, "why": entry.why} if entry.kind is Kind.FIND else {}
    return {
        "id": entry.id,
        "text": entry.text,
        "on": entry.on,
        "unconfirmed": entry.unconfirmed,
    } | details
