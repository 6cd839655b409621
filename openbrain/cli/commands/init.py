"""`init`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from openbrain.cli.output import interactive, progress, say, warn
from openbrain.errors import UsageError

if TYPE_CHECKING:
    from openbrain.cli.wizard.flags import Flags
    from openbrain.config.home import Home

app = typer.Typer()


def _flag(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


@app.command()
def init(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing.")] = False,
    name: Annotated[str | None, _flag("NAME", "Your name. Default: git's.")] = None,
    email: Annotated[
        list[str] | None, _flag("ADDRESS", "Each address of yours. Default: git's.")
    ] = None,
    timezone: Annotated[str | None, _flag("TZ", "Default: the system's.")] = None,
    language: Annotated[
        str | None, _flag("NAME", "What a model writes in. Default: each item's language.")
    ] = None,
    model: Annotated[
        str | None,
        _flag("MODEL", "builtin, openai:NAME, anthropic:NAME, claude-cli[:NAME] or codex-cli."),
    ] = None,
    preset: Annotated[
        str | None,
        _flag("NAME", "openai, anthropic, openrouter, gemini, ollama, lmstudio or llama.cpp."),
    ] = None,
    base_url: Annotated[str | None, _flag("URL", "Any compatible endpoint.")] = None,
    key_stdin: Annotated[
        bool, typer.Option("--key-stdin", help="Store the model's key, read from standard input.")
    ] = False,
    context_tokens: Annotated[str | None, _flag("N", "The model's context size.")] = None,
    output_tokens: Annotated[str | None, _flag("N", "The cap on one reply.")] = None,
    reasoning_effort: Annotated[str | None, _flag("LEVEL", "Such as low, or default.")] = None,
    input_price: Annotated[str | None, _flag("USD", "Per million tokens sent.")] = None,
    output_price: Annotated[str | None, _flag("USD", "Per million tokens received.")] = None,
    monthly_spend: Annotated[str | None, _flag("USD", "The monthly cap, or off.")] = None,
    run_tokens: Annotated[str | None, _flag("N", "The budget of one run.")] = None,
    tracing: Annotated[
        bool | None, typer.Option(help="Send traces to LangSmith, with LANGSMITH_API_KEY.")
    ] = None,
    tracing_project: Annotated[str | None, _flag("NAME", "Default: openbrain.")] = None,
    tracing_endpoint: Annotated[str | None, _flag("URL", "Default: LangSmith's own.")] = None,
    brief: Annotated[Path | None, _flag("FILE", "Replace INSTRUCTIONS.md with this.")] = None,
    source: Annotated[
        list[str] | None, _flag("'KIND KEY=VALUE...'", "Add a source. Also takes name= and goal=.")
    ] = None,
    schedule: Annotated[str | None, _flag("CRON", "A time, or cron. Default: 2am.")] = None,
    no_schedule: Annotated[
        bool, typer.Option("--no-schedule", help="Set no schedule and install no job.")
    ] = False,
    wake: Annotated[bool | None, typer.Option(help="Wake this Mac for the run.")] = None,
    digest: Annotated[str | None, _flag("HOUR", "When to sum up the day, or off.")] = None,
    connect: Annotated[
        list[str] | None, _flag("HOST", "Connect an agent, as `openbrain connect` does.")
    ] = None,
    run: Annotated[
        bool | None, typer.Option(help="Do a first run. Default: yes, or with --yes no.")
    ] = None,
) -> None:
    """Set up a brain, or change the one that is there.

    A new brain is asked only what its first morning needs; run it again for the rest. With --yes
    it asks nothing, and changes only what is given.
    """
    given = {flag: value for flag, value in locals().items() if flag != "yes"}

    from openbrain.cli.wizard.flags import Flags
    from openbrain.config.home import Home
    from openbrain.workspace import storage_errors

    home, flags = Home(), Flags(**given)
    with storage_errors(home):
        ok = _take_flags(home, flags) if yes else _ask(home, flags)
    raise typer.Exit(0 if ok else 1)


def _take_flags(home: "Home", flags: "Flags") -> bool:
    from openbrain.cli.wizard.unattended import set_up

    return set_up(home, flags, say, _first_run)


def _ask(home: "Home", flags: "Flags") -> bool:
    if not interactive():
        raise UsageError(
            "There is no terminal to ask questions on.",
            "Add --yes to take the flags and defaults. See `openbrain init --help`.",
        )
    from openbrain.cli.commands.today import today
    from openbrain.cli.dialogue import Terminal
    from openbrain.cli.wizard.asking import Interview
    from openbrain.cli.wizard.steps import set_up

    try:
        return set_up(Interview(home, flags, Terminal(), progress), today)
    except (KeyboardInterrupt, EOFError, typer.Abort):
        warn("Stopped. Your answers are saved. Run `openbrain init` again to finish the set-up.")
        raise typer.Exit(130) from None


def _first_run() -> bool:
    from openbrain import nightly
    from openbrain.cli import run_report as account
    from openbrain.workspace import open_workspace

    with progress() as show, open_workspace() as workspace:
        report = nightly.run(workspace, progress=show)
    account.tell(report)
    account.tell_failures(report)
    return report.ok
