"""`today` and `review`."""

from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Json, interactive, say, say_json, warn

if TYPE_CHECKING:
    from openbrain.views.agenda import Agenda
    from openbrain.wiki.entries import Entry

app = typer.Typer()

KEYS = {"d": "done", "x": "drop", "s": "snooze", "n": "not mine", "r": "reopen"}
LEGEND = "d done · x drop · s snooze 2 weeks · n not mine · r reopen or keep · Enter skip · q quit"
SKIP, QUIT = ("\r", "\n", " "), ("q", "\x1b", "")


@app.command()
def today(json: Json = False) -> None:
    """Show what needs you today."""
    from openbrain.actions.today import as_json
    from openbrain.views.agenda import agenda
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = agenda(workspace, workspace.wiki.read())
        if json:
            say_json(as_json(workspace, found))
        else:
            _show(found)


@app.command()
def review(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="These, instead of the old ones.")
    ] = None,
) -> None:
    """Settle old loops with one key each: done, drop, snooze, not mine or reopen."""
    from openbrain.actions.review import Verdict, decide, loops_to_review
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        loops = loops_to_review(workspace, ids or ())
        if not loops:
            say("No loop is old enough to review.")
        elif not interactive():
            for entry in loops:
                say(f"{entry.id}  {_line(entry)}")
            say(
                "Run this in a terminal to settle them, or use `done`, `drop` and `snooze`.",
                dim=True,
            )
        else:
            say(LEGEND)
            for number, entry in enumerate(loops, start=1):
                say(f"\n{number}/{len(loops)}  {_line(entry)}", bold=True)
                for cited in entry.evidence[-2:]:
                    say(f'  {cited.day}, {cited.author}: "{cited.quote}"', dim=True)
                if (key := _key()) in QUIT:
                    break
                if key in KEYS:
                    decide(workspace, entry.id, Verdict(KEYS[key]))
                say(f"  {KEYS.get(key, 'skipped')}")


def _key() -> str:
    while True:
        try:
            key = typer.getchar().lower()
        except EOFError:
            return "q"
        if key in (*KEYS, *SKIP, *QUIT):
            return key


def _show(agenda: "Agenda") -> None:
    from openbrain.views import screen

    for problem in agenda.problems:
        warn(problem)
    say(screen.day_line(agenda), bold=True)
    sections, meetings = screen.sections(agenda), screen.shown_meetings(agenda)
    blocks = {
        section.heading: [f"{entry.id}  {_line(entry)}" for entry in section.entries]
        + [f"and {section.more:,} more in {section.page}"] * bool(section.more)
        for section in sections
    }
    hidden = len(agenda.meetings) - len(meetings)
    blocks["Meetings"] = [
        line
        for meeting in meetings
        for line in (
            screen.meeting_line(meeting),
            *(f"  {e.id}  {_line(e)}" for e in meeting.loops),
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


def _line(entry: "Entry") -> str:
    from openbrain.wiki.fields import role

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
