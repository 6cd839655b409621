"""What an agent is told at the start of a session, within a budget of tokens."""

from itertools import zip_longest
from pathlib import Path

from openbrain.access.audience import audience_of, client_named
from openbrain.actions.briefing import MORE, Briefing, as_text
from openbrain.errors import UsageError
from openbrain.health import health
from openbrain.llm.budget import estimate_tokens
from openbrain.wiki.draft import Draft
from openbrain.workspace import Workspace, prompt

OPENING, CLOSING = "<openbrain-context>", "</openbrain-context>"
TOKENS = 1000


def context(
    workspace: Workspace, *, project: str = "", client: str = "", tokens: int = TOKENS
) -> str:
    """The sections take turns to add a line, so that a long one cannot crowd out the rest."""
    draft = workspace.wiki.read()
    behind = filter(None, [warning(workspace, draft)])
    head = [OPENING, _introduction(workspace), *(f"OpenBrain: {x}" for x in behind)]
    foot = ["", prompt("context"), CLOSING]
    room = tokens - (least := estimate_tokens("\n".join([*head, "", MORE, *foot])))
    if room < 0:
        raise UsageError(f"{tokens} tokens are too few.", f"Allow at least {least}.")
    audience = audience_of(client_named(workspace.settings, client))
    sections = Briefing(workspace, draft, audience).sections(project)
    shown = {heading: list[str]() for heading in sections}
    more: list[str] = []
    for turn in zip_longest(*sections.values()):
        before = room
        for heading, line in zip(sections, turn, strict=True):
            if line is None:
                continue
            lines = [f"- {line}"] if shown[heading] else ["", f"## {heading}", f"- {line}"]
            if line != MORE and (cost := estimate_tokens("\n".join(["", *lines]))) <= room:
                shown[heading] += lines
                room -= cost
            else:
                more = ["", MORE]
        if room == before:
            break
    return "\n".join([*head, *(line for lines in shown.values() for line in lines), *more, *foot])


def warning(workspace: Workspace, draft: Draft) -> str:
    """Why the brain may be out of date, or nothing. It names no source and no error."""
    return health(workspace, draft).summary


def project_at(folder: Path) -> str:
    """The name of the repository that holds the folder, or else the folder's own."""
    folder = folder.resolve()
    repositories = (place for place in (folder, *folder.parents) if (place / ".git").exists())
    return next((place for place in repositories if place != Path.home()), folder).name


def _introduction(workspace: Workspace) -> str:
    settings = workspace.settings
    owner, today = settings.owner, settings.today()
    about = ", ".join([*owner.emails[:1], owner.timezone])
    return as_text(f"The user is {owner.name} ({about}). Today is {today:%A %F}.")
