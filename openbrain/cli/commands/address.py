"""`address`."""

from typing import Annotated

import typer

from openbrain.cli.output import progress, say

app = typer.Typer()


@app.command()
def address(address: Annotated[str, typer.Argument(metavar="ADDRESS")]) -> None:
    """Add an address of yours, and read your mail again with it."""
    from openbrain import nightly
    from openbrain.actions.addresses import add_address
    from openbrain.cli import run_report
    from openbrain.config.home import Home
    from openbrain.workspace import open_workspace

    settings = add_address(Home(), address)
    say(f"Your addresses: {', '.join(settings.owner.emails)}.")
    with progress() as show, open_workspace() as workspace:
        report = nightly.run(workspace, reread=True, progress=show)
    run_report.tell(report)
    run_report.tell_failures(report)
    if not report.ran:
        say("Run `openbrain run --reread` when it has ended.")
    raise typer.Exit(0 if report.ok else 1)
