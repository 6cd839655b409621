"""`done`, `drop`, `reopen`, `snooze`, `wake`, `keep` and `dismiss`."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Annotated

import typer

from openbrain.cli.output import say
from openbrain.errors import UsageError

app = typer.Typer()

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Ids, or unique starts of them.")]


@app.command()
def done(ids: Ids) -> None:
    """Tick off loops, replies or bills."""
    _settle("done", ids, "Done")


@app.command()
def drop(ids: Ids) -> None:
    """Drop loops for good."""
    _settle("drop", ids, "Dropped")


@app.command()
def reopen(ids: Ids) -> None:
    """List closed or archived loops again."""
    _settle("reopen", ids, "Open")


@app.command()
def keep(ids: Ids) -> None:
    """Keep open what is probably done, or say yes to a maybe."""
    _settle("keep", ids, "Open")


@app.command()
def dismiss(ids: Ids) -> None:
    """Put away a question, booking, reply or maybe, or a loop that is not yours."""
    _settle("dismiss", ids, "Dismissed")


@app.command()
def wake(ids: Ids) -> None:
    """End a snooze now."""
    _settle("wake", ids, "Awake")


@app.command()
def snooze(
    typed: Annotated[
        list[str], typer.Argument(metavar="ID... WHEN", help="WHEN: 2026-03-09, friday, 3d or 2w.")
    ],
) -> None:
    """Hide loops until a later day."""
    from openbrain.actions import settle
    from openbrain.workspace import open_workspace

    if len(typed) < 2:
        raise UsageError("Give an id and a day.", "Such as `openbrain snooze c-7k2 friday`.")
    with open_workspace() as workspace:
        ids = typed[:1] + list(takewhile(_is_id, typed[1:-1]))
        for entry in settle.snooze(workspace, ids, " ".join(typed[len(ids) :])):
            say(f"Snoozed until {entry.snoozed}: {entry.text}")


def _is_id(word: str) -> bool:
    """Whether a word is an id, and not the start of a day such as "next friday" or "9 March"."""
    day = r"\d+(st|nd|rd|th|\.)?,?|in|next|this|until|till|on|the|end|an?|one|two|three|day"
    names = (
        r"(mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W?"
    )
    return not re.fullmatch(f"{day}|{names}", word, re.I)


def _settle(action: str, ids: Sequence[str], outcome: str) -> None:
    from openbrain.actions import settle
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        for entry in getattr(settle, action)(workspace, ids):
            say(f"{outcome}: {entry.text}")
