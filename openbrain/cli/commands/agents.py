"""`context`, `mcp`, `connect`, and the hook that `connect` installs."""

import sys
from typing import Annotated

import typer

from openbrain.cli.output import complain, interactive, say

app = typer.Typer()

Client = Annotated[
    str, typer.Option(metavar="NAME", help="Whose limits hold. See `openbrain client`.")
]


@app.command()
def context(
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: this repository or folder.")
    ] = None,
    tokens: Annotated[int, typer.Option(metavar="N", help="The most that it may take.")] = 1000,
    client: Client = "",
) -> None:
    """Print what an agent needs to know at its start."""
    from pathlib import Path

    from openbrain.actions import context
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        project = context.project_at(Path()) if project is None else project
        say(context.context(workspace, project=project, client=client, tokens=tokens))


@app.command()
def mcp(
    client: Client = "",
    http: Annotated[bool, typer.Option("--http", help="Serve on loopback, with a token.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Default: 8766; 0 for any.")
    ] = None,
    new_token: Annotated[bool, typer.Option("--new-token", help="Revoke the old token.")] = False,
) -> None:
    """Serve the brain to an MCP client, on standard input and output."""
    from openbrain.config.home import Home
    from openbrain.config.settings import load_settings
    from openbrain.errors import UsageError

    if not http and (port is not None or new_token):
        raise UsageError("--port and --new-token are for HTTP.", "Add --http.")
    load_settings(home := Home())
    from openbrain.mcp import server

    if http:
        from openbrain.mcp.http import serve

        serve(home, client, port, new_token=new_token, announce=say)
    else:
        server.build(home, client).run()


@app.command()
def connect(
    host: Annotated[
        str, typer.Argument(metavar="HOST", help="claude-code, codex, cursor or claude-desktop.")
    ],
    remove: Annotated[bool, typer.Option("--remove", help="Take it all out again.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the change.")] = False,
) -> None:
    """Give an agent's host the server, the hooks and a pointer to the wiki."""
    from openbrain.config.home import Home
    from openbrain.config.settings import load_settings
    from openbrain.install import hosts
    from openbrain.install.hosts.catalog import host_named

    chosen, home = host_named(host), Home()
    if not remove:
        load_settings(home)
    edits = (hosts.disconnect if remove else hosts.connect)(home, host, dry_run=dry_run)
    for edit in edits:
        say(str(edit.path), bold=True)
        say(f"{edit.diff}\n\n")
    if not edits:
        say(f"{chosen.name} is {'not' if remove else 'already'} connected to this brain.")
    elif dry_run:
        say("Nothing was changed.")
    else:
        say(f"Disconnected {chosen.name}." if remove else f"Connected. {chosen.next_step}")


# It declares no arguments, because the status of a usage error would block a host's compaction.
@app.command(
    hidden=True, context_settings={"allow_extra_args": True, "ignore_unknown_options": True}
)
def hook(invocation: typer.Context) -> None:
    """`hook start|queue HOST HOME`, which a host runs. It always exits 0."""
    from openbrain.actions import hooks
    from openbrain.config.home import Home
    from openbrain.errors import OpenBrainError

    try:
        action, host, home = invocation.args
        if hasattr(sys.stdin, "reconfigure"):
            sys.stdin.reconfigure(encoding="utf-8")  # whatever the locale, hosts write UTF-8
        if output := hooks.run(action, host, Home(home), "" if interactive() else sys.stdin.read()):
            say(output)
    except (OpenBrainError, OSError, ValueError) as error:
        complain(str(error))
