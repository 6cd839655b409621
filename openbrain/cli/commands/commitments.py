"""`commitments`."""

from typing import TYPE_CHECKING

import typer

from openbrain.cli.arguments import All
from openbrain.cli.output import Json, say, say_json, warn

if TYPE_CHECKING:
    from openbrain.actions.loops import Commitment

app = typer.Typer()


@app.command()
def commitments(all: All = False, json: Json = False) -> None:
    """List what you owe and what you are waiting for."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import loops
    from openbrain.actions.status import health_of
    from openbrain.cli.entry_line import described_line
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = loops.commitments(workspace, OWNER, all=all)
        if json:
            return say_json(found)
        health = health_of(workspace)
    shown = [c for c in found if all or not c.snoozed]
    for heading in ("I owe", "Asked of me", "Waiting on", "Probably done", "Closed"):
        if group := [c for c in shown if _heading(c) == heading]:
            say(heading, bold=True)
            for commitment in sorted(group, key=lambda c: (c.due is None, c.due)):
                say(f"  {commitment.id}  {described_line(commitment)}")
    if len(shown) < len(found):
        say(f"{len(found) - len(shown)} snoozed; `--all` shows them.", dim=True)
    elif not found:
        say("Nothing is open.")
    if health.summary:
        warn(f"{health.summary} See `openbrain status`.")
    return None


def _heading(commitment: "Commitment") -> str:
    if commitment.status != "open":
        return "Closed"
    if commitment.probably_done:
        return "Probably done"
    if commitment.direction == "owed_to_me":
        return "Waiting on"
    return "I owe" if commitment.basis == "promised" else "Asked of me"
