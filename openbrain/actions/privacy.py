"""What the owner keeps from agents and notifications."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from msgspec import structs

from openbrain.access.audience import OWNER
from openbrain.access.privacy import Privacy
from openbrain.actions.editing import editing
from openbrain.archive.items import identity_of
from openbrain.config.settings import Settings, update_settings
from openbrain.errors import UsageError
from openbrain.search.reading import Library
from openbrain.text.clean import one_line
from openbrain.text.words import fold
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.hand_edits import amend
from openbrain.wiki.ledger import HIDDEN, RELEASED
from openbrain.wiki.page import WikiPage
from openbrain.workspace import Workspace

Group = Literal["people", "labels", "sources"]


@dataclass(frozen=True)
class Marked:
    people: Sequence[str]
    labels: Sequence[str]
    sources: Sequence[str]
    pages: Sequence[str]
    entries: Sequence[str]
    items: Sequence[str]


def marked(workspace: Workspace) -> Marked:
    private, draft = workspace.settings.private, workspace.wiki.read()
    pages = [path for path in draft.paths if draft.page(path).private]
    entries = [entry.id for entry in draft.entries(archived=True) if entry.private]
    items = workspace.archive.items
    found = (items.current(name) or items.get(name) for name in draft.ledger.all(HIDDEN))
    refs = [stored.ref for stored in found if stored]
    return Marked(private.people, private.labels, private.sources, pages, entries, refs)


def mark(workspace: Workspace, ref: str, *, private: bool) -> str:
    """Mark or unmark an item, an entry or a page, and return its full ref.

    To unmark what has no mark is to release it: its subject matter, and what it came from, no
    longer hide it. A marked person, label or source still does.
    """
    target = Library(workspace, OWNER).find(ref)
    with editing(workspace, "Mark as private" if private else "Unmark as private") as draft:
        if isinstance(target, WikiPage):
            draft.page(target.path).set_meta(private=str(private).lower())
            return target.path
        if isinstance(target, Entry):
            _mark_entry(draft, draft.find(target.id), private=private)
            return target.id
        identity = identity_of(target.item.kind, target.item.key)
        if private:
            draft.ledger.set(HIDDEN, identity)
            draft.ledger.remove(RELEASED, target.ref)
        elif names := draft.ledger.all(HIDDEN).keys() & {identity, target.ref}:
            for name in names:
                draft.ledger.remove(HIDDEN, name)
        else:
            draft.ledger.set(RELEASED, target.ref)
        return target.ref


def why_private(workspace: Workspace, ref: str) -> str:
    """The reason why an item, an entry or a page is private, or nothing if it is not."""
    library = Library(workspace, OWNER)
    target, privacy = library.find(ref), Privacy(workspace, library.draft)
    if isinstance(target, WikiPage):
        return privacy.of_page(target.path)
    return privacy.of_entry(target) if isinstance(target, Entry) else privacy.of_item(target)


def _mark_entry(draft: Draft, entry: Entry, *, private: bool) -> None:
    if private or entry.private:
        amend(draft, entry, replace(entry, private=private))
    else:
        for name in (entry.id, *(cited.ref for cited in entry.evidence)):
            draft.ledger.set(RELEASED, name)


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
