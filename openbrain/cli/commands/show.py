"""`show`."""

from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Json, say, say_json

if TYPE_CHECKING:
    from openbrain.actions.search import Links

app = typer.Typer()


@app.command()
def show(
    ref: Annotated[
        str, typer.Argument(help="An item's ref, an entry's id, or a page's path or title.")
    ],
    outline: Annotated[bool, typer.Option("--outline", help="Only the headings.")] = False,
    section: Annotated[
        str | None, typer.Option(metavar="HEADING", help="Only what is under this heading.")
    ] = None,
    links: Annotated[bool, typer.Option("--links", help="Links, backlinks and relations.")] = False,
    history: Annotated[bool, typer.Option("--history", help="When it changed.")] = False,
    thread: Annotated[bool, typer.Option("--thread", help="Its whole conversation.")] = False,
    as_json: Json = False,
) -> None:
    """Show an item, an entry with its evidence, or a page."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import search
    from openbrain.errors import UsageError
    from openbrain.workspace import open_workspace

    if sum([outline, section is not None, links, history, thread]) > 1:
        raise UsageError("Give only one of --outline, --section, --links, --history and --thread.")
    value: object
    with open_workspace() as workspace:
        if links:
            value = found = search.links(workspace, ref, OWNER)
            text = "\n".join(_link_lines(found)) or "No links."
        elif history:
            value = revisions = search.history(workspace, ref, OWNER)
            lines = (f"{one.at:%Y-%m-%d %H:%M}  {one.author}  {one.summary}" for one in revisions)
            text = "\n".join(lines) or "No history yet."
        elif thread:
            value = reading = search.thread(workspace, ref, OWNER)
            text = reading.text
        else:
            value = reading = (
                search.outline(workspace, ref, OWNER)
                if outline
                else search.show(workspace, ref, OWNER, section)
            )
            text = reading.text
    if as_json:
        say_json(value)
    else:
        say(text)


def _link_lines(found: "Links") -> list[str]:
    return [
        *(f"links to     {ref}" for ref in found.links),
        *(f"linked from  {ref}" for ref in found.backlinks),
        *(f"relation     {one.page} {one.type} {one.target}" for one in found.relations),
    ]
