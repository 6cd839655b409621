"""`sql`."""

from typing import Annotated

import typer

from openbrain.cli.output import Json, say, say_json

app = typer.Typer()


@app.command()
def sql(
    query: Annotated[
        str, typer.Argument(help="One SELECT over commitments, facts, evidence and items.")
    ],
    as_json: Json = False,
) -> None:
    """Run one read-only SQL query."""
    from openbrain.actions.search import sql as run
    from openbrain.text.clean import one_line
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        table = run(workspace, query)
    if as_json:
        say_json([dict(zip(table.columns, row, strict=True)) for row in table.rows])
        return
    say("\t".join(table.columns), bold=True)
    for row in table.rows:
        say("\t".join("" if value is None else one_line(str(value)) for value in row))
