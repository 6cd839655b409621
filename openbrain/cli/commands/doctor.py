"""`doctor` and `uninstall`."""

from typing import Annotated

import typer

from openbrain.cli.output import Json, Yes, complain, interactive, say, say_json
from openbrain.errors import UsageError

app = typer.Typer()


@app.command()
def doctor(
    json: Json = False, as_job: Annotated[bool, typer.Option("--as-job", hidden=True)] = False
) -> None:
    """Check all that a night depends on. It sends the model one small request."""
    import msgspec

    from openbrain.config.home import Home
    from openbrain.install.doctor import examine

    if as_job:  # one line, which the probe can tell from whatever else the job prints
        return typer.echo(msgspec.json.encode(list(examine(Home(), as_job=True))))
    findings = []
    for found in examine(Home()):
        findings.append(found)
        if not found.ok:
            complain(f"FAIL  {found.check}: {found.detail}\n      {found.remedy}")
        elif not json:
            say(f"ok    {found.check}: {found.detail}")
    ok = all(found.ok for found in findings)
    if json:
        say_json({"ok": ok, "checks": findings})
    raise typer.Exit(0 if ok else 1)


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
