"""`search` and `reindex`."""

from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.arguments import day
from openbrain.cli.output import Json, say, say_json, warn

if TYPE_CHECKING:
    from openbrain.actions.search import Hit

app = typer.Typer()


def _day_option(help: str) -> object:
    return typer.Option(metavar="DATE", help=help)


@app.command()
def search(
    query: Annotated[list[str], typer.Argument(help="Words or a question.", metavar="QUERY")],
    top_k: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many hits.")] = 5,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this source's items, or `wiki`.")
    ] = None,
    person: Annotated[
        str | None, typer.Option(metavar="WHO", help="Only what involves this name or address.")
    ] = None,
    since: Annotated[str | None, _day_option("Only from this day on.")] = None,
    until: Annotated[str | None, _day_option("Only up to this day.")] = None,
    as_of: Annotated[str | None, _day_option("Answer from what was known on this day.")] = None,
    keywords_only: Annotated[
        bool, typer.Option("--keywords-only", help="Do without the encoder.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Search the wiki and everything that was fetched, by keywords and by meaning."""
    from openbrain.access.audience import OWNER
    from openbrain.actions.search import search as find
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        hits = find(
            workspace,
            " ".join(query),
            OWNER,
            top_k=top_k,
            source=source,
            person=person,
            since=day(since, "--since"),
            until=day(until, "--until"),
            as_of=day(as_of, "--as-of"),
            keywords_only=keywords_only,
        )
    if as_json:
        say_json(hits)
        return
    for hit in hits:
        _tell(hit)
    if not hits:
        say("Nothing relevant was found.")


@app.command()
def reindex() -> None:
    """Build the search index anew. It is only a cache, so nothing can be lost."""
    from openbrain.actions.search import reindex as rebuild
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        rebuild(workspace, progress=warn)
    say("The search index was rebuilt.")


def _tell(hit: "Hit") -> None:
    """A title that only repeats the start of the snippet is left out."""
    repeats = hit.title and hit.snippet.startswith(hit.title.removesuffix("…"))
    say(hit.snippet if repeats else hit.title or "(no title)", bold=True)
    if not repeats:
        say(f"  {hit.snippet}")
    when = f"{hit.day}  " if hit.day else ""
    say(f"  {when}{hit.ref}  {hit.score:.2f}\n\n", dim=True)
