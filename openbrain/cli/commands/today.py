"""`today`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from openbrain.cli.output import Json, say, say_json
from openbrain.text.clean import printable

if TYPE_CHECKING:
    from openbrain.views.agenda import Agenda
    from openbrain.wiki.entries import Entry

app = typer.Typer()


@app.command()
def today(json: Json = False) -> None:
    """Show what needs you today, on one screen."""
    from openbrain.actions.today import as_json, today
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = today(workspace)
        if json:
            say_json(as_json(workspace, found))
        else:
            _show(found)


def _show(agenda: "Agenda") -> None:
    from openbrain.cli.entry_line import fitted
    from openbrain.views import screen

    shown = screen.screen(agenda)
    say(screen.day_line(agenda), bold=True)
    for line in shown.health:
        typer.secho(printable(line), fg="yellow")
    if shown.meetings:
        say("Meetings", bold=True)
    for meeting in shown.meetings:
        say(f"  {fitted(screen.meeting_line(meeting), 2)}")
    for section in shown.sections:
        hint = typer.style(f"  ({section.hint})", dim=True) if section.hint else ""
        typer.echo(typer.style(section.heading, bold=True) + hint)
        for entry in section.entries:
            first, *more = _lines(entry, agenda)
            say(f"  {entry.id}  {first}")
            for line in filter(None, more):
                say(f"      {fitted(line, 6)}", dim=True)
    if not (shown.sections or shown.meetings):
        say(screen.all_clear(agenda))
    if shown.left_out:
        say(f"{shown.left_out} See `openbrain commitments` and `replies`.", dim=True)
    for note in screen.footnotes(agenda):
        say(note, dim=True)


def _lines(entry: "Entry", agenda: "Agenda") -> Iterator[str]:
    """The entry's line, then why it matters, a lead, or what suggests that it is done."""
    from openbrain.cli.entry_line import fitted, morning_line, quote_line

    if entry in agenda.finds:
        yield from (f"{fitted(entry.text, len(entry.url) + 18)}  {entry.url}".rstrip(), entry.why)
    elif entry in agenda.questions:
        yield from (fitted(entry.text, 16), entry.why)
        yield from (f"Lead: {quote_line(lead)}" for lead in entry.leads[:1])
    else:
        yield morning_line(entry, agenda.day, agenda.reasons.get(entry.id, ""))
        yield next((quote_line(e) for e in entry.evidence if e.ref == entry.probably_done), "")
