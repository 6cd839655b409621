"""Printing. Text from a source passes through here, so it never reaches the terminal as escapes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from openbrain.text.clean import printable
from openbrain.text.progress import Counted

Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def say(text: str = "", *, bold: bool = False, dim: bool = False) -> None:
    typer.secho(printable(text), bold=bold or None, dim=dim or None)


def complain(text: str) -> None:
    typer.secho(printable(text), err=True, fg="red")


def warn(text: str) -> None:
    typer.secho(printable(text), err=True, fg="yellow")


def say_json(value: object) -> None:
    """Print dataclasses, structs, dates and plain values as ASCII JSON."""
    import json

    import msgspec

    typer.echo(json.dumps(msgspec.to_builtins(value), indent=2))


def interactive() -> bool:
    """Whether there is somebody to ask."""
    return sys.stdin is not None and sys.stdin.isatty()


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A bar on a terminal, with what is under way. Anywhere else it prints nothing."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = (SpinnerColumn(), BarColumn(24), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)

        def show(text: str) -> None:
            nonlocal task
            done, total = (text.done, text.total) if isinstance(text, Counted) else (0, None)
            bar.remove_task(task)  # an update cannot take a total away again
            task = bar.add_task(printable(text), completed=done, total=total)

        yield show
