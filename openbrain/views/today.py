"""`today.md`: the agenda on one screen. A tick or an answer there reaches the real entry."""

from openbrain.views import screen
from openbrain.views.agenda import Agenda, agenda
from openbrain.views.health import warnings
from openbrain.views.mirrors import and_more, mirrored, under
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import escape, escape_inline, link
from openbrain.workspace import Workspace

PAGE = layout.TODAY


def refresh(workspace: Workspace, draft: Draft) -> None:
    if PAGE in draft.problems:
        return
    if not draft.has_page(PAGE):
        draft.page(PAGE, "Today", "What needs you today. Tick or answer right here.")
        draft.page(PAGE).set_meta(type="today")
    draft.page(PAGE).set_region("today", _lines(agenda(workspace, draft)))


def _lines(agenda: Agenda) -> list[str]:
    sections, body = screen.sections(agenda), []
    for section in sections:
        lines = [line for entry in section.entries for line in mirrored(entry, PAGE)]
        if section.more:
            lines.append(and_more(section.more, section.page, PAGE))
        body += under(section.heading, lines)
    body += under("Meetings", _meetings(agenda, {e.id for s in sections for e in s.entries}))
    body += under("Finds", [line for find in agenda.finds for line in mirrored(find, PAGE)])
    # Last, because all that follows a question is read as its answer.
    questions = [line for entry in agenda.questions for line in ("", *mirrored(entry, PAGE))]
    body += under("Questions", questions[1:])

    loops = link(screen.count(agenda.open_loops, "open loop"), layout.COMMITMENTS, PAGE)
    opening = f"{screen.day_line(agenda)}. {'' if body else 'Nothing needs you today. '}"
    opening += f"{loops} in all." if agenda.open_loops else ""
    notes = [line for note in screen.footnotes(agenda) for line in ("", note)]
    return [*warnings(agenda.problems), opening.rstrip(), *notes, *body]


def _meetings(agenda: Agenda, listed: set[str]) -> list[str]:
    """A page can hold one mirror of an entry, so a loop that is listed above is only named."""
    shown, lines = screen.shown_meetings(agenda), []
    for meeting in shown:
        lines.append(f"- {escape(screen.meeting_line(meeting))}")
        for entry in meeting.loops:
            if entry.id in listed:
                words = f"`{entry.id}`" if entry.private else escape_inline(entry.text)
                lines.append(f"  - See above: {words}")
            else:
                lines += (f"  {line}" for line in mirrored(entry, PAGE))
    more = len(agenda.meetings) - len(shown)
    return [*lines, f"- and {more} more in your calendar"] if more else lines
