"""`commitments`, `done`, `drop`, `reopen` and `snooze`."""

from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.arguments import All, Id
from openbrain.cli.output import Json, say, say_json, warn

if TYPE_CHECKING:
    from datetime import date

    from openbrain.actions.loops import Commitment

app = typer.Typer()


@app.command()
def commitments(all: All = False, json: Json = False) -> None:
    """List what you owe and what you are waiting for."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import loops
    from openbrain.actions.status import status
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = loops.commitments(workspace, OWNER, all=all)
        if json:
            return say_json(found)
        today, healthy = workspace.settings.today(), status(workspace).ok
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
    if not healthy:
        warn("This list may be behind: a night failed or is overdue. See `openbrain status`.")
    return None


@app.command()
def done(id: Id) -> None:
    """Tick a commitment off."""
    from openbrain.actions import settle
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        say(f"Done: {settle.done(workspace, id).text}")


@app.command()
def drop(id: Id) -> None:
    """Drop a commitment. It is not learnt again."""
    from openbrain.actions import settle
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        say(f"Dropped: {settle.drop(workspace, id).text}")


@app.command()
def reopen(id: Id) -> None:
    """Put a closed or archived commitment back on the list."""
    from openbrain.actions import settle
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        say(f"Open: {settle.reopen(workspace, id).text}")


@app.command()
def snooze(
    id: Id,
    when: Annotated[
        list[str], typer.Argument(metavar="WHEN", help="2026-03-09, friday, 3d or 2w.")
    ],
) -> None:
    """Keep a commitment out of sight until a later day."""
    from openbrain.actions import loops
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        snoozed = loops.snooze(workspace, id, " ".join(when))
    say(f"Snoozed until {snoozed.snoozed_until}: {snoozed.text}")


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
