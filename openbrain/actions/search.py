"""Searching the brain and reading what a hit names."""

from openbrain.access.audience import Audience
from openbrain.search import Hit, search
from openbrain.search import rebuild as reindex
from openbrain.search.links import Links, links_of
from openbrain.search.reading import Contents, Library, Revision
from openbrain.search.sql import query as sql
from openbrain.workspace import Workspace

__all__ = [
    "Hit",
    "Links",
    "history",
    "links",
    "outline",
    "reindex",
    "search",
    "show",
    "sql",
    "thread",
]


def show(
    workspace: Workspace, ref: str, audience: Audience, section: str | None = None
) -> Contents:
    """An item, an entry with its evidence, or a page; or only what is under one heading."""
    return Library(workspace, audience).read(ref, section)


def thread(workspace: Workspace, ref: str, audience: Audience) -> Contents:
    """The whole conversation that an item belongs to."""
    return Library(workspace, audience).thread(ref)


def outline(workspace: Workspace, ref: str, audience: Audience) -> Contents:
    """Only the headings of what `ref` names."""
    return Library(workspace, audience).outline(ref)


def links(workspace: Workspace, ref: str, audience: Audience) -> Links:
    """The links, backlinks and relations of what `ref` names."""
    return links_of(Library(workspace, audience), ref)


def history(workspace: Workspace, ref: str, audience: Audience) -> list[Revision]:
    """When it changed, newest first."""
    return Library(workspace, audience).history(ref)
