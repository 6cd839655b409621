"""`source add`, `list`, `edit`, `remove`, `pause`, `resume`, `test` and `auth`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from openbrain.cli.arguments import pairs
from openbrain.cli.output import Json, complain, interactive, say, say_json, warn
from openbrain.errors import OpenBrainError, UsageError

app = typer.Typer()
source = typer.Typer(help="Choose what the brain reads.", no_args_is_help=True)
app.add_typer(source, name="source")

_NO_SOURCES = "There are no sources yet. Add one with `openbrain source add`."

Name = Annotated[str, typer.Argument(metavar="NAME")]
Goal = Annotated[str | None, typer.Option(help="What to keep from it, in your own words.")]
Set = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="An option of its kind.")
]
Exclude = Annotated[
    list[str] | None, typer.Option(help="A sender, domain or label that is never stored.")
]


@source.command()
def add(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="See `openbrain source kinds`.")],
    name: Annotated[str, typer.Option(help="Default: its kind.", show_default=False)] = "",
    goal: Goal = None,
    options: Set = None,
    exclude: Exclude = None,
) -> None:
    """Add a source."""
    from openbrain.actions import sources
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        added = sources.add(
            workspace,
            kind.lower(),
            pairs(options),
            name=name,
            goal=goal or "",
            exclude=exclude or (),
        )
    step = f"source auth {added.name}" if sources.signs_in(added) else "run"
    say(f"Added {added.name}. Next: openbrain {step}")
    if (path := added.options.get("path")) and not Path(path).exists():
        warn(f"{path} does not exist yet, and a run will fail until it does.")


@source.command()
def kinds() -> None:
    """List the kinds of source, with their options."""
    from msgspec.structs import fields

    from openbrain.sources import registry

    for kind in registry.kinds():
        try:
            connector = registry.connector_class(kind)
        except OpenBrainError as error:
            warn(str(error))
            continue
        say(f"{kind:<11} {connector.summary}")
        say(f"{'':<11} {', '.join(field.name for field in fields(connector.options))}", dim=True)


@source.command("list")
def list_sources(json: Json = False) -> None:
    """List the sources."""
    from openbrain.config.home import Home
    from openbrain.config.settings import load_settings
    from openbrain.workspace import goal_of

    found = load_settings(Home()).sources
    if json:
        return say_json(found)
    for each in found:
        say(f"{each.name} ({each.kind}){', paused' if each.paused else ''}", bold=True)
        say(f"  goal: {' '.join(goal_of(each).split())}")
        for key, value in (*each.options.items(), *(("exclude", x) for x in each.exclude)):
            say(f"  {key}: {value}")
    if not found:
        say(_NO_SOURCES)
    return None


@source.command()
def edit(name: Name, goal: Goal = None, options: Set = None, exclude: Exclude = None) -> None:
    """Change a source. `--set key=` restores a default, and `--exclude ""` empties that list."""
    from openbrain.workspace import open_workspace

    changes: dict[str, object] = {} if goal is None else {"goal": goal}
    if exclude:
        with open_workspace() as workspace:
            kept = () if "" in exclude else workspace.settings.source(name).exclude
        changes["exclude"] = excluded = tuple(dict.fromkeys(filter(None, (*kept, *exclude))))
    if not (changes or options):
        raise UsageError("There is nothing to change.", "Give `--goal`, `--set` or `--exclude`.")
    _edit(name, pairs(options), **changes)
    say(
        f"Changed {name}."
        + (" `openbrain run --reread` applies the goal to old items." if goal else "")
        + (f" It excludes {', '.join(excluded) or 'nothing'}." if exclude else "")
    )


@source.command()
def remove(name: Name) -> None:
    """Stop reading a source, and delete its secret. What it brought stays."""
    from openbrain.actions import sources
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        sources.remove(workspace, name)
    say(f"Removed {name}. `openbrain forget --source {name}` removes what it brought.")


@source.command()
def pause(name: Name) -> None:
    """Leave a source out of runs."""
    _edit(name, {}, paused=True)
    say(f"Paused {name}.")


@source.command()
def resume(name: Name) -> None:
    """Read a paused source again, from where it stopped."""
    _edit(name, {}, paused=False)
    say(f"Resumed {name}.")


@source.command()
def test(name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None) -> None:
    """Prove that a source, or each one, can be read."""
    from openbrain.actions import sources
    from openbrain.workspace import open_workspace

    failed = False
    with open_workspace() as workspace:
        chosen = [workspace.settings.source(name)] if name else workspace.settings.sources
        if not chosen:
            say(_NO_SOURCES)
        for each in chosen:
            try:
                say(f"{each.name}: {sources.test(workspace, each)}")
            except OpenBrainError as error:
                complain(f"{each.name}: {error}")
                failed = True
    raise typer.Exit(int(failed))


@source.command()
def auth(
    name: Name,
    token_stdin: Annotated[
        bool, typer.Option("--token-stdin", help="Read a key or access token from standard input.")
    ] = False,
) -> None:
    """Sign in to a source's service."""
    from openbrain.actions import sources
    from openbrain.cli.dialogue import Terminal
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        chosen = workspace.settings.source(name)
        if token_stdin:
            if not (token := sys.stdin.readline().strip()):
                raise UsageError("Standard input held no token.", "Pipe it in as one line.")
            workspace.secret(chosen).set(token)
            return say(f"Stored. Next: openbrain source test {chosen.name}")
        if not interactive():
            raise UsageError("Signing in needs a terminal.", "Use one, or `--token-stdin`.")
        sources.sign_in(workspace, chosen, Terminal())
        return say(f"{chosen.name}: {sources.test(workspace, chosen)}")


def _edit(name: str, options: Mapping[str, str], **changes: object) -> None:
    from openbrain.actions import sources
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        sources.edit(workspace, name, options, **changes)
