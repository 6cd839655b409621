"""`import` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from openbrain.cli.output import Json, progress, say, say_json, warn

app = typer.Typer()

SHOWN_SKIPS = 10


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file, a zip or a folder.")],
    name: Annotated[str, typer.Option(help="The source to count its items under.")] = "",
    json: Json = False,
) -> None:
    """Bring in mail, Markdown memories, or an export of Notion, ChatGPT, Mnemosyne or OpenBrain."""
    from openbrain.config.home import Home
    from openbrain.transfer.importing import import_path

    with progress() as show:
        report = import_path(Home(), file, name=name, progress=show)
    if json:
        return say_json(report)
    items = f"{report.items:,} item{'s' * (report.items != 1)}"
    if not (report.items or report.entries):
        say("Nothing in it was new.")
    elif report.source:
        say(f"Imported {items} as the source {report.source}.")
    else:
        say(f"Imported {items} and {report.entries:,} of the wiki's entries.")
    if report.pending:
        say(f"Searchable now. `openbrain run` reads the {report.pending:,} still unread.")
    for skipped in report.skipped[:SHOWN_SKIPS]:
        warn(f"Skipped {skipped}")
    if len(report.skipped) > SHOWN_SKIPS:
        warn(f"{len(report.skipped):,} were skipped in all. `openbrain status --json` lists them.")
    for notice in report.notices:
        say(notice)
    return None


@app.command()
def export(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Standard output if there is none.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="json|csv|ics", help="By default the file's ending, or json."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write wiki pages as a static site.")
    ] = None,
    page: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A page for --html. Repeatable.")
    ] = None,
    with_quotes: Annotated[
        bool, typer.Option("--with-quotes", help="With --html, keep the quoted evidence.")
    ] = False,
    with_private: Annotated[
        bool, typer.Option("--with-private", help="In CSV or iCalendar, add what is private.")
    ] = False,
) -> None:
    """Write the whole brain as JSON, commitments as CSV or iCalendar, or pages as HTML."""
    from openbrain.access.audience import OWNER, PUBLIC
    from openbrain.errors import UsageError
    from openbrain.transfer import exporting
    from openbrain.workspace import open_workspace

    if html and (file or format or with_private):
        raise UsageError(
            "`--html` writes a folder.", "Leave out FILE, `--format` and `--with-private`."
        )
    if not html and (page or with_quotes):
        raise UsageError("`--page` and `--with-quotes` are for a site.", "Add `--html FOLDER`.")
    file = None if file is None or str(file) == "-" else file.expanduser()
    chosen, audience = exporting.format_of(file, format), OWNER if with_private else PUBLIC
    with open_workspace() as workspace:
        if html:
            from openbrain.web.static_site import write

            folder = html.expanduser()
            written = write(workspace, folder, page or (), with_quotes=with_quotes)
            say(f"Wrote {len(written):,} file{'s' * (len(written) != 1)} to {folder}.")
        elif file:
            exporting.save(workspace, file, chosen, audience)
            say(f"Wrote {file}.")
        else:
            exporting.write(workspace, sys.stdout.buffer, chosen, audience)
            sys.stdout.flush()
