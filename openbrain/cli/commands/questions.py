"""`questions`, `answer` and `accept`."""

from typing import Annotated

import typer

from openbrain.cli.arguments import All, Id
from openbrain.cli.output import Json, say, say_json

app = typer.Typer()


@app.command()
def questions(all: All = False, json: Json = False) -> None:
    """List what the sources could not settle."""
    from openbrain.access.audience import OWNER
    from openbrain.actions import loops
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        found = loops.questions(workspace, OWNER, all=all)
    if json:
        return say_json(found)
    for question in found:
        say(f"{question.id}  {question.text}" + (" (stale)" if question.status == "stale" else ""))
        if question.answer or question.why:
            say(
                f"  Answer: {question.answer}" if question.answer else f"  {question.why}", dim=True
            )
        for place, lead in enumerate(() if question.answer else question.leads, start=1):
            say(f'  Lead {place}, {lead.at.date()}: "{lead.quote}" {lead.item}')
    if any(question.leads and not question.answer for question in found):
        say("`openbrain accept ID [N]` makes a lead the answer.", dim=True)
    if not found:
        say("No question is open.")
    return None


@app.command()
def answer(id: Id, text: Annotated[list[str], typer.Argument(metavar="TEXT")]) -> None:
    """Answer a question. The answer becomes a fact of yours."""
    from openbrain.actions import loops
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        say(f"Answered: {loops.answer(workspace, id, ' '.join(text)).text}")


@app.command()
def accept(
    id: Id,
    lead: Annotated[int, typer.Argument(metavar="[N]", help="Which of its leads.")] = 1,
) -> None:
    """Make a passage that research found the answer to its question."""
    from openbrain.actions.leads import accept_lead
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        question = accept_lead(workspace, id, lead)
    say(f"Answered: {question.text} {question.answer}")
