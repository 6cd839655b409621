"""`replies` and `draft`."""

from datetime import timedelta
from typing import Annotated

import typer

from openbrain.cli.arguments import Id
from openbrain.cli.output import Json, say, say_json, warn

app = typer.Typer()

RECENT = timedelta(days=30)


@app.command()
def replies(
    all: Annotated[bool, typer.Option("--all", help="Add the snoozed and the old ones.")] = False,
    json: Json = False,
) -> None:
    """List the questions in mail and chat that still want an answer."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import loops
    from openbrain.cli.entry_line import described_line
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found, today = loops.replies(workspace, OWNER), workspace.settings.today()
    if json:
        return say_json(found)
    shown = [r for r in found if all or (r.asked >= today - RECENT and not r.snoozed)]
    for direction, heading in (("i_owe", "To answer"), ("owed_to_me", "Waiting for an answer")):
        if group := [reply for reply in shown if reply.direction == direction]:
            say(heading, bold=True)
            for reply in group:
                say(f"  {reply.id}  {described_line(reply)}")
    if len(shown) < len(found):
        say(f"{len(found) - len(shown):,} snoozed or old; `--all` shows them.", dim=True)
    elif not found:
        say("No question is waiting for an answer.")
    return None


@app.command()
def draft(
    id: Id,
    open: Annotated[bool, typer.Option("--open", help="Open it in your mail program.")] = False,
    json: Json = False,
) -> None:
    """Print a reply or a reminder for a loop. Nothing is sent."""
    from openbrain.access.audience import OWNER
    from openbrain.actions.draft import draft
    from openbrain.cli.dialogue import open_in_browser
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        letter = draft(workspace, id, OWNER)
    if json:
        say_json(letter)
    else:
        say(f"To: {letter.to}\nSubject: {letter.subject}\n\n{letter.body}")
    if open and not open_in_browser(letter.mailto):
        warn("No mail program can be opened from here. Copy the text instead.")
