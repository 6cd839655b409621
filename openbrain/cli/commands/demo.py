"""`demo`."""

import typer

from openbrain.cli.output import say

app = typer.Typer()


@app.command()
def demo() -> None:
    """Replay three nights of an invented mailbox, in a new temporary home. Needs no key."""
    import shlex
    import sys
    import tempfile
    from pathlib import Path

    from openbrain.cli import run_report as account
    from openbrain.cli.demo import project_page, replay
    from openbrain.cli.page_text import say_page

    folder = Path(tempfile.mkdtemp(prefix="openbrain-demo-"))
    for night, report in replay(folder):
        say(f"{night:%A %Y-%m-%d, %H:%M}", bold=True)
        account.tell(report)
        account.tell_failures(report)
        say()
        if not report.ok:
            raise typer.Exit(1)
    say("A page that it wrote:", bold=True)
    say_page(project_page(folder, "Atlas", night))
    say()
    say(f"The wiki is in {folder / 'home' / 'wiki'}. To look round as Maya on that morning:")
    home = shlex.quote(str(folder / "home"))
    say(f"  export OPENBRAIN_HOME={home} OPENBRAIN_NOW={night.isoformat()}")
    say(f"  {shlex.quote(sys.argv[0])} today    # or: projects, people, search Atlas, status, web")
