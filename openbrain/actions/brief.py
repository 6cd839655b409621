"""Proposes a brief from what was read, for the owner to accept or change."""

import re
from collections import Counter

from openbrain.access.audience import PUBLIC
from openbrain.access.domains import domain_of, is_public
from openbrain.access.visibility import Visibility
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.workspace import Workspace

MOST = 6
"""Projects, and people."""


def proposed_brief(workspace: Workspace) -> str:
    """The text of a brief. Empty if the owner has written one, or nothing was learnt.

    Agents and models are shown the brief, so it draws on nothing private.
    """
    if re.sub(r"(?m)^#.*", "", workspace.brief()).strip():
        return ""
    draft = workspace.wiki.read()
    shown = filter(Visibility(workspace, PUBLIC, draft).allows_entry, draft.entries())
    parties = Counter(entry.party.name for entry in shown if entry.party and not entry.unconfirmed)
    matters = [f"- Anything from {name}" for name, _ in parties.most_common(MOST)]
    if not matters:
        return ""
    owner = workspace.settings.owner
    firms = [domain for domain in map(domain_of, owner.emails) if domain and not is_public(domain)]
    who = f"I am {owner.name}" + (f", at {firms[0]}." if firms else ".")
    parts = ("# Brief", "## Who I am", who, "## What matters", "\n".join(matters), "## Ignore")
    return "\n\n".join(parts) + "\n"


def save_brief(home: Home, text: str) -> None:
    write_atomically(home.brief, text.encode())
