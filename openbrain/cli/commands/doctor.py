"""`doctor`."""

from typing import Annotated

import typer

from openbrain.cli.output import Json, complain, say, say_json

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
