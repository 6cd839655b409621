"""`people`."""

from typing import Annotated

import typer

from openbrain.cli.arguments import AsOf, day_of
from openbrain.cli.output import Json, say, say_json

app = typer.Typer()


@app.command()
def people(
    name: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WHO]", help="Print the page of this name, surname or address."),
    ] = None,
    as_of: AsOf = None,
    json: Json = False,
) -> None:
    """List the people you deal with and who they are, or print one."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import people as action
    from openbrain.cli.page_text import say_page
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        day = day_of(as_of, needs=name)
        if name:
            page = action.person(workspace, " ".join(name), OWNER, as_of=day)
            return say_json(page) if json else say_page(page.text)
        found = action.people(workspace, OWNER)
    if json:
        return say_json(found)
    width = min(28, max((len(card.name) for card in found), default=0))
    for card in found:
        say(f"{card.name:<{width}}  {card.about or ''}".rstrip())
    return None if found else say("Nobody has a page yet. They come with the people you write to.")
