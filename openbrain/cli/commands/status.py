"""`status`."""

from datetime import datetime
from typing import TYPE_CHECKING

import typer

from openbrain.cli.output import Json, complain, say, say_json

if TYPE_CHECKING:
    from openbrain.actions.status import SourceStatus, StatusReport

app = typer.Typer()

SKIPS_SHOWN = 10


@app.command()
def status(json: Json = False) -> None:
    """Show each source's health, the queue, spending and the next run."""
    from openbrain.actions.status import status
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = status(workspace)
    if json:
        say_json(found)
    else:
        _tell(found)
    for problem in found.problems:
        complain(problem)
    raise typer.Exit(0 if found.ok else 1)


def _tell(found: "StatusReport") -> None:
    for source in found.sources:
        state = "paused" if source.paused else "failing" if source.error else _state(source)
        say(f"{source.name} ({source.kind}): {state}", bold=True)
        say(f"  {source.items:,} stored, {source.pending:,} unread, {source.skipped:,} skipped")
        attempt, success = _time(source.last_attempt), _time(source.last_success)
        say(f"  last attempt {attempt}, last success {success}")
        if source.tokens or source.cost:
            say(
                f"  last run: {source.tokens:,} tokens"
                + (f", ${source.cost:.3f}" if source.cost else "")
            )
        for skip in source.skips[:SKIPS_SHOWN]:
            say(f"  skipped {skip}", dim=True)
    for note in found.health.notes:
        say(note)
    tokens = sum(source.tokens for source in found.sources)
    used = f", {tokens:,} of {found.token_budget:,} tokens in the last run"
    say(f"Reader: {found.model}{used if found.uses_tokens else ''}")
    if found.spent_this_month or found.monthly_cap is not None:
        cap = "" if found.monthly_cap is None else f" of ${found.monthly_cap:.2f}"
        say(f"This month: ${found.spent_this_month:.2f}{cap}")
    say(f"Next run: {_time(found.next_run) if found.next_run else 'none is scheduled'}")


def _state(source: "SourceStatus") -> str:
    return "not all read" if source.pending else "ok" if source.last_success else "not read yet"


def _time(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M}" if moment else "never"
