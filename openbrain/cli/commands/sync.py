"""`sync`."""

from typing import Annotated

import typer

from openbrain.cli.output import counted, interactive, say, warn

app = typer.Typer()

SHOWN = 15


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
    from openbrain.sync import switch
    from openbrain.workspace import open_workspace

    if off and remote:
        raise UsageError("`--off` takes no remote.", "Give one or the other.")
    with open_workspace() as workspace:
        if off:
            switch.turn_off(workspace)
            return say("This machine no longer syncs.")
        synced = syncing.sync(workspace, remote, attended=interactive())
    for path in sorted(synced.ignored)[:SHOWN]:
        warn(f"Left out, as it is not a page at a safe path: {path!r}")
    received = f"{counted(len(synced.received), 'page')} changed here" if synced.received else ""
    done = ", ".join(filter(None, (received, "sent your changes" if synced.sent else "")))
    say(f"Synced: {done}." if done else "Already in step.")
    for conflict in synced.conflicts:
        warn(f"{conflict} See `openbrain questions`.")
    return None
