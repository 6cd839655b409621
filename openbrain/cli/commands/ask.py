"""`ask` and `chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Json, complain, interactive, say, say_json, warn

if TYPE_CHECKING:
    from openbrain.actions.ask import CitedAnswer

app = typer.Typer()


@app.command()
def ask(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION")], json: Json = False
) -> None:
    """Answer a question from the brain, with checked citations."""
    answer = _ask(" ".join(question), [])
    if json:
        say_json(answer)
    else:
        _show(answer)


@app.command()
def chat() -> None:
    """Ask one question after another. Nothing that is said is stored."""
    from openbrain.config.home import Home
    from openbrain.config.settings import load_settings
    from openbrain.errors import OpenBrainError

    load_settings(Home())
    earlier: list[CitedAnswer] = []
    failed = False
    for question in _questions():
        try:
            earlier.append(_ask(question, earlier))
        except OpenBrainError as error:
            complain(str(error))
            failed = True
        else:
            _show(earlier[-1])
            say()
    raise typer.Exit(int(failed))


def _ask(question: str, earlier: "list[CitedAnswer]") -> "CitedAnswer":
    from openbrain.actions.ask import ask
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        return ask(workspace, question, earlier)


def _questions() -> Iterator[str]:
    """One a line, until the input ends or says `exit`."""
    for line in _typed() if interactive() else sys.stdin:
        if line.strip().lower() in ("exit", "quit"):
            return
        if line.strip():
            yield line


def _typed() -> Iterator[str]:
    """With line editing, and the earlier questions on the up arrow."""
    from prompt_toolkit import PromptSession

    say("Ask a question, or type exit.", dim=True)
    session = PromptSession[str]("> ")
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield session.prompt()


def _show(answer: "CitedAnswer") -> None:
    numbers = {passage.ref: number for number, passage in enumerate(answer.passages, start=1)}
    for claim in answer.claims:
        say(f"{claim.text} " + "".join(f"[{numbers[ref]}]" for ref in claim.refs))
    if not answer.passages:
        say("The brain does not know.")
    else:
        say("" if answer.claims else "The best passages:")
    for passage in answer.passages:
        say(f"[{numbers[passage.ref]}] {passage.quote}")
        say(f"    {passage.origin}  {passage.ref}", dim=True)
    if answer.withheld:
        warn(f"Statements left out because their sources do not bear them out: {answer.withheld}.")
