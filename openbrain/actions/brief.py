"""Proposes a brief from what was read, for the owner to accept or change."""

import re
from collections import Counter

from openbrain.access.audience import PUBLIC
from openbrain.access.domains import domain_of, is_public
from openbrain.actions import people, projects
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.search.reading import Library
from openbrain.views.ranking import LATELY
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

MOST = 6
"""Projects, and people."""


def proposed_brief(workspace: Workspace) -> str:
    """The text of a brief. Empty if the owner has written one, or nothing was learnt.

    Agents and models are shown the brief, so it draws on nothing private.
    """
    if re.sub(r"(?m)^#.*", "", workspace.brief()).strip():
        return ""
    library = Library(workspace, PUBLIC)
    matters = [f"- {title}" for title in _main_projects(workspace, library)]
    matters += [f"- Anything from {name}" for name in _main_people(workspace, library)]
    if not matters:
        return ""
    owner = workspace.settings.owner
    firms = [domain for domain in map(domain_of, owner.emails) if domain and not is_public(domain)]
    who = f"I am {owner.name}" + (f", at {firms[0]}." if firms else ".")
    parts = ("# Brief", "## Who I am", who, "## What matters", "\n".join(matters), "## Ignore")
    return "\n\n".join(parts) + "\n"


def _main_projects(workspace: Workspace, library: Library) -> list[str]:
    """The titles of those with the most items."""
    cards = projects.cards(workspace, library, items=True)
    return [card.title for card in sorted(cards, key=lambda card: -len(card.items))[:MOST]]


def _main_people(workspace: Workspace, library: Library) -> list[str]:
    """The names of those whom the owner writes to most, or has the most loops with."""
    since, known = workspace.settings.now() - LATELY, People(library.draft)
    shown = filter(library.visible.allows_entry, library.draft.entries())
    weight = Counter(known.page_for(e.party) for e in shown if e.party and not e.unconfirmed)
    named = [card for card in people.cards(workspace, library) if "@" not in card.name]
    for card in named:
        for address in card.addresses:
            weight[card.page] += workspace.archive.people.times_written_to(address, since)
    named.sort(key=lambda card: -weight[card.page])
    return [card.name for card in named[:MOST] if weight[card.page]]


def save_brief(home: Home, text: str) -> None:
    write_atomically(home.brief, text.encode())
