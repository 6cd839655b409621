"""`today.md`: the agenda on one screen. A tick or an answer there reaches the real entry."""

import re
from collections.abc import Iterable

from openbrain.text.clean import shorten
from openbrain.text.plural import count
from openbrain.views import screen
from openbrain.views.agenda import Agenda, agenda
from openbrain.views.mirrors import mirrored, under
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.escape import escape, escape_inline, link
from openbrain.wiki.lines import write_evidence
from openbrain.workspace import Workspace

PAGE = layout.TODAY
FRAME = 9
"""The lines of its front matter, title and markers, which count towards the screen."""

_OUR_COMMAND = re.compile(r"\\`(openbrain [\w @.+-]+)\\`")
_HINTS = {
    screen.PROBABLY_DONE: "Tick to confirm. To keep one open, delete its words `probably done`.",
    screen.MAYBE: "Are these loops? Put `x` in the box for yes, or `-` for no.",
}


def refresh(workspace: Workspace, draft: Draft) -> None:
    if PAGE in draft.problems:
        return
    if not draft.has_page(PAGE):
        draft.page(PAGE, "Today", "What needs you today. Tick or answer right here.")
        draft.page(PAGE).set_meta(type="today")
    plan = agenda(workspace, draft)
    for room in range(screen.LINES - FRAME, 0, -1):
        lines = _lines(plan, screen.screen(plan, room))
        if FRAME + sum(map(bool, lines)) <= screen.LINES:
            break
    draft.page(PAGE).set_region("today", lines)


def warnings(found: Iterable[str]) -> list[str]:
    """The problems as Markdown, each followed by a blank line. Only our commands are code."""
    lines = []
    for problem in found:
        text = _OUR_COMMAND.sub(r"`\1`", escape_inline(shorten(problem, 400)))
        lines += [f"> **Needs attention.** {text}", ""]
    return lines


def _lines(agenda: Agenda, shown: screen.Screen) -> list[str]:
    meetings = [f"- {escape(screen.meeting_line(m))} `{m.ref}`" for m in shown.meetings]
    body = under("Meetings", meetings)
    # Questions come last, because all that follows one is read as its answer.
    for section in shown.sections:
        lines = [line for entry in section.entries for line in _entry_lines(entry, agenda)]
        hint = [_HINTS[section.heading], ""] if section.heading in _HINTS else []
        body += under(section.heading, hint + (lines if lines[0] else lines[1:]))
    loops = link(count(agenda.open_loops, "open loop"), layout.COMMITMENTS, PAGE)
    opening = [
        f"{screen.day_line(agenda)}.",
        "" if body else screen.all_clear(agenda),
        f"{loops} in all." if agenda.open_loops else "",
        shown.left_out,
    ]
    notes = [line for note in screen.footnotes(agenda) for line in ("", note)]
    return [*warnings(agenda.problems), " ".join(filter(None, opening)), *notes, *body]


def _entry_lines(entry: Entry, agenda: Agenda) -> list[str]:
    first, *rest = mirrored(entry, PAGE)
    if entry.kind is Kind.QUESTION:
        return ["", first, *rest]
    if entry in agenda.bills:
        first = f"- [ ] {first.removeprefix('- ')}"
    if entry.probably_done:
        signs = (cited for cited in entry.evidence if cited.ref == entry.probably_done)
        rest += [f"  {write_evidence(cited)}" for cited in signs][:1]
    elif entry.party and (reasons := agenda.reasons.get(entry.id)):
        # After a field, words that are no field are not taken for the entry's text.
        line, _, name = first.rpartition(" ^")
        meetings = "".join(f" `{m.ref}`" for m in agenda.meetings if entry in m.loops)
        first = f"{line} · {reasons}{meetings} ^{name}"
    return [first, *rest]
