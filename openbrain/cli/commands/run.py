"""`run`."""

from typing import TYPE_CHECKING, Annotated

import typer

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
        from openbrain import nightly
        from openbrain.workspace import open_workspace

        first_day = day(since, "--since")
        with progress() as show, open_workspace() as workspace:
            return nightly.run(
                workspace,
                sources or (),
                since=first_day,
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
