"""`projects`, and `project` with the owner's verbs."""

from typing import Annotated

import typer

from openbrain.cli.arguments import AsOf, day_of
from openbrain.cli.output import Json, say, say_json
from openbrain.text.plural import count

app = typer.Typer()
project = typer.Typer(help="Create, rename, merge or split a project.", no_args_is_help=True)
app.add_typer(project, name="project")

Name = Annotated[str, typer.Argument(metavar="PROJECT", help="Its title, an alias or its page.")]
Title = Annotated[str, typer.Argument(metavar="TITLE", help="At most six words.")]


@app.command()
def projects(
    name: Annotated[
        list[str] | None, typer.Argument(metavar="[PROJECT]", help="Print this one's page.")
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="Add the dormant ones.")] = False,
    as_of: AsOf = None,
    json: Json = False,
) -> None:
    """List your projects and where each stands, or print one."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import projects as action
    from openbrain.cli.page_text import say_page
    from openbrain.text.clean import shorten
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        day = day_of(as_of, needs=name)
        if name:
            page = action.project(workspace, " ".join(name), OWNER, as_of=day)
            return say_json(page) if json else say_page(page.text)
        found = action.projects(workspace, OWNER, dormant=True, items=json)
    shown = [card for card in found if all or not card.dormant]
    if json:
        return say_json(shown)
    for card in shown:
        news = f"last news {card.last_news}" if card.last_news else ""
        loops = count(len(card.loops), "open loop") if card.loops else ""
        say(
            " · ".join(filter(None, (card.title, "dormant" * card.dormant, news, loops))), bold=True
        )
        for line in card.standing[:1]:
            said = f'{line.author}: "{line.text}"' if line.author else line.text
            say(f"  {shorten(said, 200)}")
        if card.next_step:
            whose = f", from {card.next_from}" if card.next_from else ""
            say(f"  Next{whose}: {card.next_text}  {card.next_step}")
    if len(shown) < len(found):
        say(f"{len(found) - len(shown):,} dormant; `--all` shows them.", dim=True)
    elif not found:
        say("No project has turned up yet. Start one with `openbrain project create TITLE`.")
    return None


@project.command()
def threads(name: Name, json: Json = False) -> None:
    """List a project's threads, with the ref of each."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import projects as action
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = action.threads(workspace, name, OWNER)
    if json:
        return say_json(found)
    for each in found:
        say(f"{each.ref}  {each.at:%Y-%m-%d}  {each.subject} ({count(each.items, 'item')})")
    return None if found else say("It has no thread yet.")


@project.command()
def create(
    title: Title,
    alias: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name that it goes by.")
    ] = None,
) -> None:
    """Start a project. What goes by its names is filed under it."""
    _edit("create", "Created", title, alias or ())


@project.command()
def rename(name: Name, title: Title) -> None:
    """Give a project another title."""
    _edit("rename", "Renamed", name, title)


@project.command()
def merge(name: Name, into: Annotated[str, typer.Argument(help="The one that stays.")]) -> None:
    """Make one project part of another."""
    _edit("merge", "Merged into", name, into)


@project.command()
def split(
    name: Name,
    title: Title,
    refs: Annotated[
        list[str] | None, typer.Argument(metavar="[REF]...", help="An item of each thread.")
    ] = None,
) -> None:
    """Make a new project of some threads of another."""
    _edit("split", "Split off", name, title, refs or ())


@project.command()
def dismiss(name: Name) -> None:
    """Remove a project for good. Its items stay."""
    _edit("dismiss", "Dismissed", name)


@project.command()
def move(
    ref: Annotated[str, typer.Argument(metavar="REF", help="An item of the thread.")],
    to: Annotated[
        str | None, typer.Argument(metavar="[PROJECT]", help="Leave out for no project.")
    ] = None,
) -> None:
    """Put a thread in a project, or in none."""
    _edit("move", "Moved to", ref, to)


def _edit(verb: str, done: str, *values: object) -> None:
    from openbrain.actions import project_edits
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        page = getattr(project_edits, verb)(workspace, *values)
    say(f"{done} {page or 'no project'}.")
