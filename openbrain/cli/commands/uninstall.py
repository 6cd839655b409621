"""`uninstall`."""

import typer

from openbrain.cli.output import Yes, complain, interactive, say
from openbrain.errors import UsageError

app = typer.Typer()


@app.command()
def uninstall(
    yes: Yes = False,
) -> None:
    """Remove the jobs, the wake, the agents' connections and the secrets. The wiki stays."""
    from openbrain.config.home import Home
    from openbrain.install.uninstall import uninstall

    home, what = Home(), "the jobs, the wake, the agents' connections and every stored key"
    if not yes and not interactive():
        raise UsageError(f"This removes {what}.", "Add --yes, or use a terminal.")
    if not (yes or typer.confirm(f"Remove {what}?")):
        return say("Nothing was removed.")
    failures = uninstall(home)
    for failure in failures:
        complain(str(failure))
    say("The rest was removed." if failures else f"Removed {what}.")
    if home.path.exists():
        say(f"Your wiki, brief and archive stay in {home.path}.")
    raise typer.Exit(int(bool(failures)))
