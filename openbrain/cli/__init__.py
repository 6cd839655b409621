"""The `openbrain` command."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from openbrain.cli.menu import Menu
from openbrain.cli.output import complain, say
from openbrain.errors import OpenBrainError, UsageError

app = typer.Typer(
    cls=Menu,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback(invoke_without_command=True)
def root(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Reads your sources each night and keeps a Markdown wiki of what you owe and are owed."""
    if version:
        from importlib import metadata

        say(metadata.version("openbrain"))
        raise typer.Exit


def main() -> None:
    """Run a command, and turn a failure into its cause and remedy."""
    gc.set_threshold(50_000)  # start-up makes many objects and no garbage
    atexit.register(gc.freeze)  # or the interpreter would search them all once more as it ends
    try:
        _run_unparsed(sys.argv[1:])
        app(prog_name="openbrain")
    except typer.Exit as stop:
        sys.exit(stop.exit_code)
    except (BrokenPipeError, KeyboardInterrupt) as stop:  # as Typer does for the other commands
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(130 if isinstance(stop, KeyboardInterrupt) else 1)
    except OpenBrainError as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _run_unparsed(arguments: list[str]) -> None:
    """These command lines fire all day. Typer loads pydantic to parse one, doubling its cost."""
    if arguments == ["context"]:
        from openbrain.cli.commands.agents import context

        context()
    elif arguments in (["run"], ["run", "--if-due"]):
        from openbrain.cli.commands.run import run

        run(if_due="--if-due" in arguments)
    else:
        return
    raise typer.Exit
