"""`sync`."""

import sys
from typing import Annotated

import typer

from openbrain.cli.output import interactive, say, warn
from openbrain.text.plural import count

app = typer.Typer()

SHOWN = 15


@app.command()
def sync(
    remote: Annotated[
        str,
        typer.Argument(
            metavar="[REMOTE]",
            help="The URL or path of a git repository. It is remembered.",
        ),
    ] = "",
    off: Annotated[bool, typer.Option("--off", help="Stop syncing with the remote.")] = False,
    encrypt: Annotated[
        bool | None,
        typer.Option(
            "--encrypt/--plain",
            help="Encrypt a remote that is in the clear, or leave a new one readable.",
        ),
    ] = None,
    key_stdin: Annotated[
        bool, typer.Option("--key-stdin", help="Read the remote's key from standard input.")
    ] = False,
    show_key: Annotated[
        bool, typer.Option("--show-key", help="Print the key, for another machine.")
    ] = False,
) -> None:
    """Keep the wiki in step with your other machines.

    On each machine, run `openbrain init` and then `openbrain sync REMOTE`, where REMOTE starts as
    an empty repository. The first machine encrypts it and shows the key; the others ask for that.
    From then on `openbrain sync` is enough.
    """
    from openbrain.errors import UsageError
    from openbrain.sync import exchange as syncing
    from openbrain.sync import switch
    from openbrain.sync.channel import SyncOptions
    from openbrain.workspace import open_workspace

    if (off or show_key) and (remote or key_stdin or encrypt is not None or off == show_key):
        raise UsageError("`--off` and `--show-key` go with nothing else.", "Give one thing.")
    key = sys.stdin.readline().strip() if key_stdin else ""
    if key_stdin and not key:
        raise UsageError("Standard input holds no key.", "Nothing was changed.")
    options = SyncOptions(interactive(), encrypt, key, _ask_for_key if interactive() else None)
    with open_workspace() as workspace:
        if show_key:
            return say(switch.key_of(workspace))
        if off:
            switch.turn_off(workspace)
            return say("This machine no longer syncs.")
        synced = syncing.sync(workspace, remote, options)
    for path in sorted(synced.ignored)[:SHOWN]:
        warn(f"Left out, as it is not a page at a safe path: {path!r}")
    received = f"{count(len(synced.received), 'page')} changed here" if synced.received else ""
    done = ", ".join(filter(None, (received, "sent your changes" if synced.sent else "")))
    say(f"Synced: {done}." if done else "Already in step.")
    for conflict in synced.conflicts:
        warn(f"{conflict} See `openbrain questions`.")
    if synced.new_key:
        say("The remote is encrypted. Your other machines will ask for its key:")
        say(f"\n  {synced.new_key}\n")
        say("This machine keeps it. Save it in a password manager too: without the key,")
        say("nobody can read the remote, not even you.")
    if synced.host_keeps_old:
        warn(syncing.HOST_KEEPS)
    if synced.in_the_clear:
        warn("The host can read this remote. `openbrain sync --encrypt` encrypts it.")
    return None


def _ask_for_key() -> str:
    return str(typer.prompt("The remote is encrypted. Its key", hide_input=True))
