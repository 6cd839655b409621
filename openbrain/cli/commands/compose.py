"""`add` and `edit`."""

from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.arguments import Id
from openbrain.cli.output import Json, say, say_json

if TYPE_CHECKING:
    from openbrain.wiki.entries import Entry
    from openbrain.workspace import Workspace

app = typer.Typer()

To = Annotated[str | None, typer.Option(metavar="WHO", help="You owe it to this name or address.")]
From = Annotated[str | None, typer.Option("--from", metavar="WHO", help="They owe it to you.")]
Due = Annotated[str | None, typer.Option(metavar="WHEN", help="2026-03-09, friday, 3d or none.")]


@app.command()
def add(
    text: Annotated[list[str], typer.Argument(metavar="TEXT")],
    to: To = None,
    from_: From = None,
    due: Due = None,
    json: Json = False,
) -> None:
    """Add a loop."""
    from openbrain.actions import compose
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        who = {"to": to or "", "from_": from_ or ""}
        _tell(workspace, compose.add(workspace, " ".join(text), due=due or "", **who), json)


@app.command()
def edit(
    id: Id,
    text: Annotated[str | None, typer.Option(help="Its new wording.")] = None,
    to: To = None,
    from_: From = None,
    due: Due = None,
    json: Json = False,
) -> None:
    """Correct a loop's wording, date or person."""
    from openbrain.actions import compose
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        _tell(workspace, compose.edit(workspace, id, text=text, due=due, to=to, from_=from_), json)


def _tell(workspace: "Workspace", entry: "Entry", json: bool) -> None:
    from openbrain.actions.loops import described
    from openbrain.cli.entry_line import entry_line

    if json:
        say_json(described(workspace, entry))
    else:
        say(f"{entry.id}  {entry_line(entry)}")
