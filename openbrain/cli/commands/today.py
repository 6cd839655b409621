"""`today`."""

from typing import TYPE_CHECKING

import typer

from openbrain.cli.output import Json, say, say_json, warn

if TYPE_CHECKING:
    from openbrain.views.agenda import Agenda

app = typer.Typer()


@app.command()
def today(json: Json = False) -> None:
    """Show what needs you today."""
    from openbrain.actions.today import as_json, today
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = today(workspace)
        if json:
            say_json(as_json(workspace, found))
        else:
            _show(found)


def _show(agenda: "Agenda") -> None:
    from openbrain.cli.entry_line import entry_line
    from openbrain.views import screen

    for problem in agenda.problems:
        warn(problem)
    say(screen.day_line(agenda), bold=True)
    sections, meetings = screen.sections(agenda), screen.shown_meetings(agenda)
    blocks = {
        section.heading: [f"{entry.id}  {entry_line(entry)}" for entry in section.entries]
        + [f"and {section.more:,} more in {section.page}"] * bool(section.more)
        for section in sections
    }
    hidden = len(agenda.meetings) - len(meetings)
    blocks["Meetings"] = [
        line
        for meeting in meetings
        for line in (
            screen.meeting_line(meeting),
            *(f"  {e.id}  {entry_line(e)}" for e in meeting.loops),
        )
    ] + [f"and {hidden} more in your calendar"] * bool(hidden)
    blocks["Finds"] = [x for f in agenda.finds for x in (f"{f.text}  {f.url}", f"  {f.why}")]
    blocks["Questions"] = [x for q in agenda.questions for x in (f"{q.id}  {q.text}", f"  {q.why}")]
    for heading, lines in blocks.items():
        if lines:
            say(f"\n{heading}", bold=True)
            say("\n".join(f"  {line}".rstrip() for line in lines if line.strip()))
    if not any(blocks.values()):
        say("Nothing needs you today.")
    total = f"{screen.count(agenda.open_loops, 'open loop')} in all: `openbrain commitments`."
    for note in [total] * bool(agenda.open_loops) + screen.footnotes(agenda):
        say(f"\n{note}", dim=True)
