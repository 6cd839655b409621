"""`review`."""

from typing import Annotated

import typer

from openbrain.cli.output import interactive, say

app = typer.Typer()

KEYS = {"d": "done", "x": "drop", "s": "snooze", "n": "not mine", "r": "reopen"}
LEGEND = "d done · x drop · s snooze 2 weeks · n not mine · r reopen or keep · Enter skip · q quit"
SKIP, QUIT = ("\r", "\n", " "), ("q", "\x1b", "")


@app.command()
def review(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="These, instead of the old ones.")
    ] = None,
) -> None:
    """Settle old loops with one key each: done, drop, snooze, not mine or reopen."""
    from openbrain.actions.review import Verdict, decide, loops_to_review
    from openbrain.cli.entry_line import entry_line
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        loops = loops_to_review(workspace, ids or ())
        if not loops:
            say("No loop is old enough to review.")
        elif not interactive():
            for entry in loops:
                say(f"{entry.id}  {entry_line(entry)}")
            say(
                "Run this in a terminal to settle them, or use `done`, `drop` and `snooze`.",
                dim=True,
            )
        else:
            say(LEGEND)
            for number, entry in enumerate(loops, start=1):
                say(f"\n{number}/{len(loops)}  {entry_line(entry)}", bold=True)
                for cited in entry.evidence[-2:]:
                    say(f'  {cited.day}, {cited.author}: "{cited.quote}"', dim=True)
                if (key := _key()) in QUIT:
                    break
                if key in KEYS:
                    decide(workspace, entry.id, Verdict(KEYS[key]))
                say(f"  {KEYS.get(key, 'skipped')}")


def _key() -> str:
    while True:
        try:
            key = typer.getchar().lower()
        except EOFError:
            return "q"
        if key in (*KEYS, *SKIP, *QUIT):
            return key
