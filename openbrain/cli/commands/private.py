"""`private`."""

from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Json, say, say_json, warn

if TYPE_CHECKING:
    from openbrain.actions.privacy import Group, Marked

app = typer.Typer()


@app.command()
def private(
    ref: Annotated[
        str | None, typer.Argument(metavar="[REF]", help="An item's ref, an entry's id, or a page.")
    ] = None,
    person: Annotated[
        list[str] | None, typer.Option(metavar="WHO", help="An address, full name or @domain.")
    ] = None,
    label: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A mail label.")] = None,
    source: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A source.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the mark off.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Only say why REF is private.")] = False,
    json: Json = False,
) -> None:
    """Keep something from agents and notifications, and list what is kept from them."""
    from openbrain.actions import privacy
    from openbrain.errors import UsageError
    from openbrain.workspace import open_workspace

    groups: dict[Group, list[str] | None] = {"sources": source, "people": person, "labels": label}
    named = [(group, name) for group, names in groups.items() for name in names or ()]
    if remove and not (ref or named):
        raise UsageError("--remove needs a ref, --person, --label or --source.")
    if why:
        if not ref or named or remove:
            raise UsageError("--why takes a ref, and no other option.")
        _explain(ref, json=json)
        return
    changed = []
    for group, typed in named:
        with open_workspace() as workspace:
            changed.append(name := privacy.mark_group(workspace, group, typed, private=not remove))
            if not (remove or group == "sources" or privacy.is_in_archive(workspace, name)):
                warn(f"No item has exactly {name!r} so far. Check the spelling.")
    with open_workspace() as workspace:
        if ref:
            changed.append(privacy.mark(workspace, ref, private=not remove))
            if remove and (reason := privacy.why_private(workspace, ref)):
                warn(f"It is still private: {reason}.")
        if json:
            say_json(privacy.marked(workspace))
        elif changed:
            say(f"{'No longer marked' if remove else 'Marked'} private: {', '.join(changed)}")
        else:
            say(_listing(privacy.marked(workspace)))


def _explain(ref: str, *, json: bool) -> None:
    from openbrain.actions.privacy import why_private
    from openbrain.workspace import open_workspace

    with open_workspace() as workspace:
        reason = why_private(workspace, ref)
    if json:
        say_json({"private": bool(reason), "why": reason or None})
    else:
        say(f"Private: {reason}." if reason else "Not private.")


def _listing(marked: "Marked") -> str:
    lines = (f"{group}: {', '.join(names)}" for group, names in vars(marked).items() if names)
    return "\n".join(lines) or "Nothing is marked private."
