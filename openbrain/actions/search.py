"""Searching the brain and reading what a hit names, as its owner."""

from openbrain.search import Hit, search
from openbrain.search import rebuild as reindex
from openbrain.search.links import Links, links_of
from openbrain.search.reading import Library, Reading, Revision
from openbrain.search.sql import query as sql
from openbrain.workspace import Workspace

__all__ = ["Hit", "Links", "history", "links", "outline", "reindex", "search", "show", "sql"]


def show(workspace: Workspace, ref: str, section: str | None = None) -> Reading:
    """An item, an entry with its evidence, or a page; or only what is under one heading."""
    return Library(workspace).read(ref, section)


def outline(workspace: Workspace, ref: str) -> Reading:
    """Only the headings of what `ref` names."""
    return Library(workspace).outline(ref)


def links(workspace: Workspace, ref: str) -> Links:
    """The links, backlinks and relations of what `ref` names."""
    return links_of(Library(workspace), ref)


def history(workspace: Workspace, ref: str) -> list[Revision]:
    """When it changed, newest first."""
    return Library(workspace).history(ref)
