"""`forget`, `backup`, `restore` and `sync`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Yes, interactive, progress, say, warn

if TYPE_CHECKING:
    from openbrain.forget.removal import Removal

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
    from openbrain.sync import remote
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
        if remote.url_of(workspace.wiki.git):
            say("Run `openbrain sync` here, then on your other machines.", dim=True)
    return None


@app.command()
def backup(
    list: Annotated[bool, typer.Option("--list", help="List the backups, newest first.")] = False,
) -> None:
    """Back up the archive, the wiki and the settings. Each night does so too."""
    from openbrain import backup as backups
    from openbrain.config.home import Home
    from openbrain.config.settings import load_settings
    from openbrain.workspace import storage_errors

    home = Home()
    with storage_errors(home):
        if list:
            return say("\n".join(map(str, backups.listed(home))) or "There is no backup yet.")
        load_settings(home)
        return say(f"Backed up to {backups.make(home)}")


@app.command()
def restore(
    backup: Annotated[
        str, typer.Argument(metavar="[BACKUP]", help="Its name, day or path. Default: the newest.")
    ] = "",
    yes: Yes = False,
) -> None:
    """Go back to a backup. What it replaces is kept, so only a terminal is asked."""
    from openbrain.config.home import Home
    from openbrain.transfer import restore as restoring

    home = Home()
    chosen = restoring.find(home, backup)
    if not yes and interactive() and not typer.confirm(f"Go back to the backup {chosen.name}?"):
        return say("Nothing was changed.")
    restored = restoring.restore(home, chosen)
    say(f"Restored {chosen}")
    if restored.replaced:
        say(f"What it replaced is in {restored.replaced}")
    if not restored.history:
        say("The backup is older than a purge, so the wiki's history starts afresh.")
    return None


@app.command()
def sync(
    remote: Annotated[
        str,
        typer.Argument(
            metavar="[REMOTE]",
            help="The URL or path of a git repository. It is remembered. gcrypt::URL encrypts it.",
        ),
    ] = "",
    off: Annotated[bool, typer.Option("--off", help="Stop syncing with the remote.")] = False,
) -> None:
    """Keep the wiki in step with your other machines.

    On each machine, run `openbrain init` and then `openbrain sync REMOTE`, where REMOTE starts as
    an empty bare repository. From then on `openbrain sync` is enough.
    """
    from openbrain.errors import UsageError
    from openbrain.sync import exchange as syncing
    from openbrain.sync.remote import set_url
    from openbrain.workspace import open_workspace

    if off and remote:
        raise UsageError("`--off` takes no remote.", "Give one or the other.")
    with open_workspace() as workspace:
        if off:
            set_url(workspace.wiki.git, "")
            return say("This machine no longer syncs.")
        synced = syncing.sync(workspace, remote, attended=interactive())
    for path in sorted(synced.ignored)[:SHOWN]:
        warn(f"Left out, as it is not a page at a safe path: {path!r}")
    received = f"{_counted(len(synced.received), 'page')} changed here" if synced.received else ""
    done = ", ".join(filter(None, (received, "sent your changes" if synced.sent else "")))
    say(f"Synced: {done}." if done else "Already in step.")
    for conflict in synced.conflicts:
        warn(f"{conflict} See `openbrain questions`.")
    return None


def _show(removal: "Removal", verb: str, *, listing: bool = True) -> None:
    parts = {
        "item": sorted(removal.items.values(), reverse=True),
        "entry": [f"{entry.id}  {entry.text}" for entry in removal.entries],
        "page": removal.pages,
    }
    counts = [_counted(len(lines), noun) for noun, lines in parts.items() if lines]
    if removal.evidence:
        counts.append(_counted(removal.evidence, "line") + " of evidence on other entries")
    if removal.trimmed:
        counts.append("the copies in " + _counted(len(removal.trimmed), "other item"))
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


def _counted(count: int, noun: str) -> str:
    plural = "entries" if noun == "entry" else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
