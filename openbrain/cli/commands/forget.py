"""`forget`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Yes, interactive, progress, say, warn
from openbrain.text.plural import count

if TYPE_CHECKING:
    from openbrain.forget.removal import Removal
    from openbrain.workspace import Workspace

app = typer.Typer()

SHOWN = 15


@app.command()
def forget(
    ref: Annotated[
        str, typer.Argument(metavar="[REF]", help="An item's ref, an entry's id or a page.")
    ] = "",
    person: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Everything from or to this person.")
    ] = "",
    source: Annotated[
        str, typer.Option(metavar="NAME", help="Everything that this source brought.")
    ] = "",
    purge: Annotated[
        bool, typer.Option("--purge", help="Erase it from history, logs and backups too.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Remove something and all that came from it, for good."""
    from openbrain.errors import OpenBrainError, UsageError
    from openbrain.forget import request as forgetting
    from openbrain.workspace import open_workspace

    named = sum(bool(given.strip()) for given in (ref, person, source))
    if named > 1 or not (named or purge):
        raise UsageError("Name one thing to forget.", "Give a REF, `--person` or `--source`.")
    request = forgetting.Request(ref=ref, person=person, source=source, purge=purge)
    with open_workspace() as workspace:
        if not yes:
            removal = forgetting.preview(workspace, request)
            if named:
                _show(removal, "This would remove")
            if purge:
                say("A purge rewrites the wiki's history and deletes all logs and backups.")
                say("It takes forgotten addresses out of your brief, goals and exclusions too.")
            if not interactive():
                raise OpenBrainError("Nothing was changed.", "Add `--yes` to go ahead.")
            if not typer.confirm("Forget it? This cannot be undone"):
                return say("Nothing was changed.")
        with progress() as step:
            removal = forgetting.forget(workspace, request, step)
        if named:
            _show(removal, "Removed", listing=False)
        if purge:
            say("All that was forgotten is now erased from history and backups.")
            for name, option in removal.options:
                warn(
                    f"The option `{option}` of {name} still holds a forgotten address. Change it "
                    f"with `openbrain source edit {name} --set {option}=...`, then purge again."
                )
        else:
            say("History and backups hold it until `openbrain forget --purge`.", dim=True)
        if any(s.name.casefold() == source.casefold() for s in workspace.settings.sources):
            say(
                f"What is new in {source} is still read, until `openbrain source remove`.", dim=True
            )
        _pass_on(workspace, purged=purge)
    return None


def _pass_on(workspace: "Workspace", *, purged: bool) -> None:
    """A purge is not over while the remote holds the words, so it syncs at once."""
    from openbrain.sync import exchange, switch

    if switch.is_on(workspace):
        for notice in exchange.if_configured(workspace) if purged else ():
            warn(notice)
        where = "on your other machines" if purged else "here, then on your other machines"
        say(f"Run `openbrain sync` {where}.", dim=True)


def _show(removal: "Removal", verb: str, *, listing: bool = True) -> None:
    parts = {
        "item": sorted(removal.items.values(), reverse=True),
        "entry": [f"{entry.id}  {entry.text}" for entry in removal.entries],
        "page": removal.pages,
    }
    counts = [count(len(lines), noun) for noun, lines in parts.items() if lines]
    if removal.evidence:
        counts.append(count(removal.evidence, "line") + " of evidence on other entries")
    if removal.trimmed:
        counts.append("the copies in " + count(len(removal.trimmed), "other item"))
    say(f"{verb} {', '.join(counts) or 'nothing that is stored now'}.", bold=True)
    for lines in parts.values() if listing else ():
        _list(lines)
    if removal.repeats:
        say("These other items open with the same words. They stay unless you forget them too:")
        _list(removal.repeats)


def _list(lines: Sequence[str]) -> None:
    for line in lines[:SHOWN]:
        say(f"  {line}")
    if len(lines) > SHOWN:
        say(f"  and {len(lines) - SHOWN:,} more", dim=True)
