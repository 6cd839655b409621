"""`client list`, `set` and `reset`."""

from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Json, say, say_json

if TYPE_CHECKING:
    from openbrain.config.settings import Client

app = typer.Typer()
client = typer.Typer(help="Limit what an agent's client may do.", no_args_is_help=True)
app.add_typer(client, name="client")

Name = Annotated[str, typer.Argument(metavar="NAME", help="A host, or the name given to --client.")]


@client.command("list")
def list_clients(json: Json = False) -> None:
    """List the clients that have limits of their own."""
    from openbrain.config.home import Home
    from openbrain.config.settings import load_settings

    clients = load_settings(Home()).clients
    if json:
        return say_json(clients)
    for limited in clients:
        say(_described(limited))
    return say("A client that is not listed reads and remembers, and sees nothing private.")


@client.command("set")
def set_limits(
    name: Name,
    read_only: Annotated[
        bool | None, typer.Option("--read-only/--no-read-only", help="Refuse `remember`.")
    ] = None,
    write: Annotated[
        bool | None,
        typer.Option("--write/--no-write", help="Let it write pages, and add and close loops."),
    ] = None,
    private: Annotated[
        bool | None, typer.Option("--private/--no-private", help="Let it see what is private.")
    ] = None,
    source: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only these sources.")
    ] = None,
    folder: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="Only these folders or pages.")
    ] = None,
) -> None:
    """Change a client's limits. They hold from its next call."""
    from openbrain.actions import clients
    from openbrain.install.hosts.catalog import all_hosts
    from openbrain.workspace import open_workspace

    given = {"read_only": read_only, "private": private, "sources": source, "folders": folder}
    changes = {key: value for key, value in (given | {"write": write}).items() if value is not None}
    with open_workspace() as workspace:
        say(_described(clients.limit(workspace, name, **changes)))
    if name.lower() not in (host.name for host in all_hosts()):
        say(f"This holds for a server started as `openbrain mcp --client {name}`.", dim=True)


@client.command()
def reset(name: Name) -> None:
    """Take a client back to the default: it reads and remembers, and sees nothing private."""
    from openbrain.actions import clients
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        clients.reset(workspace, name)
    say(f"{name} has no limits of its own.")


def _described(client: "Client") -> str:
    may = "reads, remembers and writes pages and loops" if client.write else "reads and remembers"
    parts = [
        "reads only" if client.read_only else may,
        "sees what is private" if client.private else "sees nothing private",
    ]
    for what, names in (("sources", client.sources), ("folders", client.folders)):
        if names is not None:
            parts.append(f"{what}: {', '.join(names) or 'none'}")
    return f"{client.name}: {'; '.join(parts)}"
