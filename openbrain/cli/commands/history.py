"""`log` and `undo`."""

from typing import Annotated

import typer

from openbrain.cli.output import Json, say, say_json

app = typer.Typer()


@app.command()
def log(
    limit: Annotated[int, typer.Option("-n", min=1, metavar="N", help="How many to show.")] = 5,
    refused: Annotated[
        bool, typer.Option("--refused", help="Show what the checker kept out of the wiki instead.")
    ] = False,
    json: Json = False,
) -> None:
    """Show what the latest runs, commands and hand edits changed."""
    from openbrain.actions import undo as history
    from openbrain.cli.run_report import tell_changes
    from openbrain.workspace import open_workspace

    if refused:
        return _refusals(limit, json)
    with open_workspace() as workspace:
        entries = history.log(workspace, limit)
    if json:
        return say_json(entries)
    for logged in entries:
        say(f"{logged.at:%Y-%m-%d %H:%M}  {logged.summary}  {logged.id}".rstrip(), bold=True)
        tell_changes(logged.changes, most=len(logged.changes))
    if not entries:
        say("Nothing has changed yet.")
    return None


@app.command()
def undo(
    target: Annotated[
        str, typer.Argument(metavar="[ID]", help="From `log`. Refuses if it is no longer the last.")
    ] = "",
) -> None:
    """Take back the last run or command. Later hand edits stay."""
    from openbrain.actions import undo as history
    from openbrain.cli.run_report import tell_changes
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        undone = history.undo(workspace, target)
    say(f"Undid: {undone.summary}, {undone.at:%Y-%m-%d %H:%M}")
    tell_changes(undone.changes)
    if undone.summary == "Run":
        say("Its items stay read. `openbrain run --reread` reads them again.")


def _refusals(limit: int, json: bool) -> None:
    from openbrain.actions.refusals import refusals as refused_in
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        refusals = refused_in(workspace, limit)
    if json:
        return say_json(refusals)
    for refused in refusals:
        say(f"{refused.ref or refused.source}: {refused.reason}")
        say(f"  {refused.proposal}", dim=True)
    if not refusals:
        say("The checker refused nothing in these runs.")
    return None
