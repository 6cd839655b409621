"""`run`, `log` and `undo`."""

from typing import TYPE_CHECKING, Annotated

import typer

import openbrain
from openbrain.cli.output import Json, interactive, progress, say, say_json

if TYPE_CHECKING:
    from openbrain.run.report import RunReport

app = typer.Typer()


@app.command()
def run(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="Default: all that are not paused."),
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Fetch and read everything since this day.")
    ] = None,
    reread: Annotated[
        bool,
        typer.Option("--reread", help="Read stored items again, with today's brief and model."),
    ] = False,
    if_due: Annotated[
        bool, typer.Option("--if-due", help="Run only if the schedule says so.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would change. A model is still called.")
    ] = False,
    json: Json = False,
) -> None:
    """Fetch and read the sources, and update the wiki."""
    from openbrain.cli.arguments import day
    from openbrain.cli.background import when_due

    def perform() -> "RunReport":
        with progress() as show:
            return openbrain.Brain().run(
                sources or (),
                since=day(since, "--since"),
                reread=reread,
                dry_run=dry_run,
                if_due=if_due,
                progress=show,
            )

    report = when_due(perform) if if_due else perform()
    if report is None:
        if json:
            say_json({"ran": False, "ok": True})
        elif interactive():
            say("No run is due.")
        return

    from openbrain.cli import run_report as account

    if json:
        say_json(report)
    else:
        account.tell(report)
        if dry_run and report.ran:
            say("This was a dry run: nothing was changed.")
    account.tell_failures(report)
    raise typer.Exit(0 if report.ok else 1)


@app.command()
def log(
    limit: Annotated[int, typer.Option("-n", min=1, metavar="N", help="How many to show.")] = 5,
    refused: Annotated[
        bool, typer.Option("--refused", help="Show what the checker kept out of the wiki instead.")
    ] = False,
    json: Json = False,
) -> None:
    """Show what the latest runs, commands and hand edits changed."""
    from openbrain.cli.run_report import tell_changes

    if refused:
        return _refusals(limit, json)
    entries = openbrain.Brain().log(limit)
    if json:
        return say_json(entries)
    for logged in entries:
        say(f"{logged.at:%Y-%m-%d %H:%M}  {logged.summary}", bold=True)
        tell_changes(logged.changes, most=len(logged.changes))
    if not entries:
        say("Nothing has changed yet.")
    return None


@app.command()
def undo() -> None:
    """Take back the last run or command. Later hand edits stay."""
    from openbrain.cli.run_report import tell_changes

    undone = openbrain.Brain().undo()
    say(f"Undid: {undone.summary}, {undone.at:%Y-%m-%d %H:%M}")
    tell_changes(undone.changes)
    if undone.summary == "Run":
        say("Its items stay read. `openbrain run --reread` reads them again.")


def _refusals(limit: int, json: bool) -> None:
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        runs = workspace.archive.runs
        refusals = [refused for run in runs.recent(limit) for refused in runs.refusals(run.id)]
    if json:
        return say_json(refusals)
    for refused in refusals:
        say(f"{refused.ref or refused.source}: {refused.reason}")
        say(f"  {refused.proposal}", dim=True)
    if not refusals:
        say("The checker refused nothing in these runs.")
    return None
