"""Turning what was typed on the command line into values."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

import typer

from openbrain.errors import UsageError

Id = Annotated[str, typer.Argument(metavar="ID", help="Its id, or any unique start of it.")]
All = Annotated[bool, typer.Option("--all", help="Add the closed and archived ones.")]
AsOf = Annotated[
    str | None, typer.Option("--as-of", metavar="DATE", help="Show what held on this day.")
]


def day(typed: str | None, flag: str) -> date | None:
    from openbrain.text.deadlines import parse_date

    try:
        return parse_date(typed) if typed else None
    except ValueError as error:
        raise UsageError(f"{flag}: {str(error).rstrip('.')}.", "Use YYYY-MM-DD.") from None


def pairs(typed: Sequence[str] | None) -> dict[str, str]:
    """The values of `--set key=value`."""
    for pair in typed or ():
        if "=" not in pair:
            raise UsageError(f"{pair!r} has no value.", "Write it as `--set key=value`.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in typed or ())}


def day_of(as_of: str | None, *, needs: object) -> date | None:
    """The day of `--as-of`, which is about one page."""
    if as_of and not needs:
        raise UsageError("`--as-of` shows one page as it was.", "Give a name as well.")
    return day(as_of, "--as-of")
