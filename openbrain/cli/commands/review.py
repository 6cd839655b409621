"""`review` and `confirm`."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Yes, interactive, say, warn
from openbrain.errors import UsageError
from openbrain.text.plural import count

if TYPE_CHECKING:
    from openbrain.wiki.entries import Entry
    from openbrain.workspace import Workspace

app = typer.Typer()

KEYS = {"d": "done", "x": "drop", "s": "snooze", "n": "not mine", "k": "keep", "r": "keep"}
LEGEND = "d done · k keep open · x drop · s snooze 2 weeks · n not mine · Enter skip · q quit"
SKIP, QUIT = ("\r", "\n", " "), ("q", "\x1b", "")


@app.command()
def review(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Only these.")] = None,
) -> None:
    """Settle doubtful and old loops, leads and replies, with one key each."""
    from openbrain.actions.review import Verdict, decide, loops_to_review
    from openbrain.cli.entry_line import entry_line
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        loops = loops_to_review(workspace, ids or ())
        if not loops:
            return say("Nothing waits for your verdict.")
        if not interactive():
            for entry in loops:
                say(f"{entry.id}  {entry_line(entry)}")
            return say("Use a terminal to settle them, or `done`, `keep` and `drop`.", dim=True)
        say(LEGEND)
        for number, entry in enumerate(loops, start=1):
            _show(entry, f"\n{number}/{len(loops)}")
            if entry.leads:
                if _review_leads(workspace, entry):
                    continue
                break
            question, yes_or_no = _question(entry)
            if question:
                say(f"  {question} y or n")
            keys = KEYS | yes_or_no
            if (key := _key(keys)) in QUIT:
                break
            try:
                if key in keys:
                    decide(workspace, entry.id, Verdict(keys[key]))
                say(f"  {keys.get(key, 'skipped')}")
            except UsageError as error:
                warn(f"  {error}")
    return None


@app.command()
def confirm(yes: Yes = False) -> None:
    """Show all that is probably done, and close it with one answer."""
    from openbrain.actions import settle
    from openbrain.actions.review import probably_done
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        if not (loops := probably_done(workspace)):
            return say("No loop is marked as probably done.")
        for entry in loops:
            _show(entry, entry.id)
        number = count(len(loops), "loop")
        if not yes and not interactive():
            raise UsageError("Nothing was changed.", "Add --yes, or use a terminal.")
        if not (yes or typer.confirm(f"Close {number}?", default=False)):
            return say("Nothing was changed. `openbrain review` takes them one by one.")
        settle.done(workspace, [entry.id for entry in loops])
    return say(f"Closed {number}.")


def _review_leads(workspace: "Workspace", question: "Entry") -> bool:
    """Offer each lead until one is accepted. False if the owner quits."""
    from openbrain.actions.leads import accept_lead, reject_lead
    from openbrain.cli.entry_line import quote_line

    for lead in question.leads:
        say(f"  {quote_line(lead)}")
        say("  Is this the answer? y or n")
        if (key := _key("yn")) != "n":
            if key == "y":
                accept_lead(workspace, question.id, lead.ref)
            say("  answered" if key == "y" else "  skipped")
            return key not in QUIT
        reject_lead(workspace, question.id, lead.ref)
    return True


def _show(entry: "Entry", label: str) -> None:
    from openbrain.cli.entry_line import entry_line, quote_line

    say(f"{label}  {entry_line(entry)}", bold=True)
    sign = [cited for cited in entry.evidence[1:] if cited.ref == entry.probably_done]
    for cited in dict.fromkeys((*entry.evidence[:1], *(sign or entry.evidence)[-1:])):
        say(f"  {quote_line(cited)}", dim=True)


def _question(entry: "Entry") -> tuple[str, dict[str, str]]:
    """What a yes or a no would mean for this entry, if anything."""
    from openbrain.wiki.entries import Kind

    if entry.probably_done:
        return "Is it done?", {"y": "done", "n": "keep"}
    if entry.kind is Kind.CANDIDATE:
        return "Is this a loop?", {"y": "keep", "n": "not mine"}
    if entry.kind is Kind.REPLY:
        return "Does it still want an answer?", {"y": "keep", "n": "done"}
    return "", {}


def _key(keys: Collection[str]) -> str:
    while True:
        try:
            key = typer.getchar().lower()
        except EOFError:
            return "q"
        if key in (*keys, *SKIP, *QUIT):
            return key
