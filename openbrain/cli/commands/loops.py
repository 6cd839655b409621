"""`commitments`, `done`, `drop`, `reopen`, `snooze`, `questions` and `answer`."""

from typing import TYPE_CHECKING, Annotated

import typer

import openbrain
from openbrain.cli.output import Json, say, say_json, warn

if TYPE_CHECKING:
    from datetime import date

    from openbrain.actions.loops import Commitment

app = typer.Typer()

Id = Annotated[str, typer.Argument(metavar="ID", help="Its id, or any unique start of it.")]
All = Annotated[bool, typer.Option("--all", help="Add the closed and archived ones.")]


@app.command()
def commitments(all: All = False, json: Json = False) -> None:
    """List what you owe and what you are waiting for."""
    from openbrain.config.home import Home
    from openbrain.config.settings import load_settings

    found = openbrain.Brain().commitments(all=all)
    if json:
        return say_json(found)
    today = load_settings(Home()).today()
    shown = [c for c in found if all or not (c.snoozed_until and c.snoozed_until > today)]
    for heading in ("I owe", "Asked of me", "Waiting on", "Closed"):
        if group := [c for c in shown if _heading(c) == heading]:
            say(heading, bold=True)
            for commitment in sorted(group, key=lambda c: (c.due is None, c.due)):
                say(f"  {commitment.id}  {_line(commitment, today)}")
    if len(shown) < len(found):
        say(f"{len(found) - len(shown)} snoozed; `--all` shows them.", dim=True)
    elif not found:
        say("Nothing is open.")
    _warn_if_behind()
    return None


@app.command()
def done(id: Id) -> None:
    """Tick a commitment off."""
    say(f"Done: {openbrain.Brain().done(id).text}")


@app.command()
def drop(id: Id) -> None:
    """Drop a commitment. It is not learnt again."""
    say(f"Dropped: {openbrain.Brain().drop(id).text}")


@app.command()
def reopen(id: Id) -> None:
    """Put a closed or archived commitment back on the list."""
    say(f"Open: {openbrain.Brain().reopen(id).text}")


@app.command()
def snooze(
    id: Id,
    when: Annotated[
        list[str], typer.Argument(metavar="WHEN", help="2026-03-09, friday, 3d or 2w.")
    ],
) -> None:
    """Keep a commitment out of sight until a later day."""
    snoozed = openbrain.Brain().snooze(id, " ".join(when))
    say(f"Snoozed until {snoozed.snoozed_until}: {snoozed.text}")


@app.command()
def questions(all: All = False, json: Json = False) -> None:
    """List what the sources could not settle."""
    found = openbrain.Brain().questions(all=all)
    if json:
        return say_json(found)
    for question in found:
        say(f"{question.id}  {question.text}" + (" (stale)" if question.status == "stale" else ""))
        if question.answer or question.why:
            say(
                f"  Answer: {question.answer}" if question.answer else f"  {question.why}", dim=True
            )
    if not found:
        say("No question is open.")
    return None


@app.command()
def answer(id: Id, text: Annotated[list[str], typer.Argument(metavar="TEXT")]) -> None:
    """Answer a question. The answer becomes a fact of yours."""
    say(f"Answered: {openbrain.Brain().answer(id, ' '.join(text)).text}")


def _warn_if_behind() -> None:
    if not openbrain.Brain().status().ok:
        warn("This list may be behind: a night failed or is overdue. See `openbrain status`.")


def _heading(commitment: "Commitment") -> str:
    if commitment.status != "open":
        return "Closed"
    if commitment.direction == "owed_to_me":
        return "Waiting on"
    return "I owe" if commitment.basis == "promised" else "Asked of me"


def _line(commitment: "Commitment", today: "date") -> str:
    due = commitment.due or commitment.due_wording
    late = commitment.status == "open" and commitment.due and commitment.due < today
    parts = (
        commitment.text,
        commitment.name,
        due and (f"overdue since {due}" if late else f"due {due}"),
        commitment.unconfirmed and "unconfirmed",
        commitment.status != "open" and commitment.status,
    )
    return " · ".join(str(part) for part in parts if part)
