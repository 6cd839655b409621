"""Printing. Text from a source passes through here, so it never reaches the terminal as escapes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from openbrain.text.clean import printable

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
    """A line on a terminal that says what is under way. Anywhere else it prints nothing."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Starting") as status:
        yield lambda text: status.update(Text(printable(text)))


def counted(count: int, noun: str) -> str:
    """A number with its noun: `1 page`, `2 entries`."""
    plural = "entries" if noun == "entry" else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
