"""`remember`."""

from typing import Annotated

import typer

from openbrain.cli.output import Json, say, say_json

app = typer.Typer()


@app.command()
def remember(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="One fact or preference.")],
    importance: Annotated[
        float | None, typer.Option(metavar="0..1", help="Ranks it among the notes.")
    ] = None,
    project: Annotated[str, typer.Option(metavar="NAME", help="Only for this project.")] = "",
    until: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Its last day: 2026-03-09, friday or 3d.")
    ] = None,
    replaces: Annotated[
        str, typer.Option(metavar="ID", help="The memory or fact that no longer holds.")
    ] = "",
    private: Annotated[bool, typer.Option("--private", help="Keep it from agents.")] = False,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Mark it as this agent's, not yours.")
    ] = None,
    json: Json = False,
) -> None:
    """Keep a note in the wiki."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import memory
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        note = memory.Note(
            text=" ".join(text),
            agent=agent,
            importance=importance,
            project=project,
            until=until,
            replaces=replaces,
            private=private,
        )
        kept = memory.remember(workspace, note, OWNER)
    if json:
        say_json(kept)
    else:
        say(f"{'Remembered' if kept.new else 'Already known'} as {kept.id}: {kept.text}")
