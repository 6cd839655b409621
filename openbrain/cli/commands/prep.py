"""`prep`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Json, say, say_json

if TYPE_CHECKING:
    from openbrain.actions.prep import Prep

app = typer.Typer()


@app.command()
def prep(
    name: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WHO_OR_PROJECT]", help="Default: your next meeting."),
    ] = None,
    json: Json = False,
) -> None:
    """Get a one-screen brief on a person, a project or the next meeting."""
    from openbrain.access.audience import OWNER
    from openbrain.actions.prep import prep
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = prep(workspace, " ".join(name or ()), OWNER)
    if json:
        say_json(found)
    else:
        _show(found)


def _show(found: "Prep") -> None:
    from openbrain.cli.entry_line import described_line
    from openbrain.text.markup import unmarked

    say(" · ".join(filter(None, (found.title, found.when, found.ref))), bold=True)
    who = [" · ".join(filter(None, (p.name, p.address, p.about))) for p in found.who]
    if who[4:]:
        who[3:] = [f"Also {', '.join(person.name for person in found.who[3:])}"]
    _section("Who", who, 4)
    standing = [
        f"{line.day}, {line.author}: {line.text}" if line.author else unmarked(line.text)
        for line in found.standing
    ]
    _section("Where it stands", standing, 3)
    said = [
        (f"{w.day}, {w.author}: {w.subject}".rstrip(": "), f'  "{w.quote}"') for w in found.said
    ]
    _section("Last said", [line for lines in said for line in lines], 6)
    for heading, entries, room in (
        ("You owe", found.i_owe, 6),
        ("They owe", found.owed_to_me, 6),
        ("Unclear", found.unclear, 3),
    ):
        _section(heading, [f"{entry.id}  {described_line(entry)}" for entry in entries], room)
    if not (found.i_owe or found.owed_to_me):
        say("Nothing is open either way.")


def _section(heading: str, lines: Sequence[str], room: int) -> None:
    from openbrain.cli.entry_line import fitted

    if len(lines) > room:
        lines = [*lines[: room - 1], f"and {len(lines) - room + 1:,} more; `--json` has all"]
    if lines:
        say(heading, bold=True)
    for line in lines:
        say(f"  {fitted(line, 2)}")
