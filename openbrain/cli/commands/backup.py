"""`backup` and `restore`."""

from typing import Annotated

import typer

from openbrain.cli.output import Yes, interactive, say

app = typer.Typer()


@app.command()
def backup(
    list: Annotated[bool, typer.Option("--list", help="List the backups, newest first.")] = False,
) -> None:
    """Back up the archive, the wiki and the settings. Each night does so too."""
    from openbrain.actions.backups import back_up, backups
    from openbrain.config.home import Home

    if list:
        return say("\n".join(map(str, backups(Home()))) or "There is no backup yet.")
    return say(f"Backed up to {back_up(Home())}")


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
