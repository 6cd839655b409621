"""What the owner keeps from agents and notifications."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from msgspec import structs

from openbrain.access.audience import OWNER
from openbrain.actions.editing import editing
from openbrain.config.settings import Settings, update_settings
from openbrain.errors import UsageError
from openbrain.search.reading import Library
from openbrain.text.clean import one_line
from openbrain.text.words import fold
from openbrain.wiki.entries import Entry
from openbrain.wiki.front_matter import meta_of, texts
from openbrain.wiki.hand_edits import amend
from openbrain.wiki.page import Page
from openbrain.workspace import Workspace

Group = Literal["people", "labels", "sources"]


@dataclass(frozen=True)
class Marked:
    people: Sequence[str]
    labels: Sequence[str]
    sources: Sequence[str]
    pages: Sequence[str]
    entries: Sequence[str]


def marked(workspace: Workspace) -> Marked:
    private, draft = workspace.settings.private, workspace.wiki.read()
    pages = [path for path in draft.paths if _is_marked(draft.page(path))]
    entries = [entry.id for entry in draft.entries(archived=True) if entry.private]
    return Marked(private.people, private.labels, private.sources, pages, entries)


def mark(workspace: Workspace, ref: str, *, private: bool) -> str:
    """Mark an entry or a page, and return its full ref."""
    target = Library(workspace, OWNER).find(ref)
    if not isinstance(target, Entry | Page):
        raise UsageError(
            f"{target.ref} is an item.", "Mark its person, label or source, or an entry citing it."
        )
    with editing(workspace, "Mark as private" if private else "Unmark as private") as draft:
        if isinstance(target, Page):
            draft.page(target.path).set_meta(private=str(private).lower())
            return target.path
        entry = draft.find(target.id)
        amend(draft, entry, replace(entry, private=private))
        return entry.id


def mark_group(workspace: Workspace, group: Group, typed: str, *, private: bool) -> str:
    """Mark everything of a person, label or source, and return the name as it is stored."""
    name = _person(typed) if group == "people" else one_line(typed)
    if not name:
        raise UsageError("The name is empty.", "Nothing was changed.")
    if private and group == "sources":
        name = workspace.settings.source(name).name

    def change(settings: Settings) -> Settings:
        listed: tuple[str, ...] = getattr(settings.private, group)
        others = tuple(other for other in listed if fold(other) != fold(name))
        if not private and others == listed:
            raise UsageError(f"{name!r} is not marked private.", "See `openbrain private`.")
        names = (*others, name) if private else others
        return structs.replace(
            settings, private=structs.replace(settings.private, **{group: names})
        )

    update_settings(workspace.home, change)
    return name


def is_in_archive(workspace: Workspace, name: str) -> bool:
    """Whether an item has this very name, address, domain or label. If not, it may be misspelt."""
    return workspace.archive.find.has_name(name)


def _person(typed: str) -> str:
    """A name, an address or `@domain`, also from `Name <address>` or a bare domain."""
    name = one_line(typed).removesuffix(">").rpartition("<")[2]
    is_domain = "." in name.strip(".") and not {" ", "@", ":"} & set(name)
    return f"@{name.lower()}" if is_domain else name.lower() if "@" in name else name


def _is_marked(page: Page) -> bool:
    return any(mark.lower() in ("true", "yes") for mark in texts(meta_of(page).get("private")))
