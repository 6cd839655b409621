"""An entry with the items that it cites, and an item with the entries that cite it."""

from dataclasses import dataclass

from openbrain.access.audience import OWNER
from openbrain.archive.items import Stored
from openbrain.search.reading import Library, NotFound
from openbrain.wiki.entries import Entry
from openbrain.workspace import Workspace


@dataclass(frozen=True)
class CitedItem:
    stored: Stored
    quotes: list[str]
    refusals: list[str]
    """Why the checker kept it, or something drawn from it, out of the wiki."""


@dataclass(frozen=True)
class EntryReceipts:
    entry: Entry
    quotes: dict[str, list[str]]
    """By ref."""
    items: dict[str, CitedItem]
    """By ref. A second machine may lack some."""


def receipts_of(workspace: Workspace, prefix: str) -> EntryReceipts:
    entry = Library(workspace, OWNER).find(prefix)
    if not isinstance(entry, Entry):
        raise NotFound(prefix, refused=False)
    quotes: dict[str, list[str]] = {}
    for cited in entry.evidence:
        quotes.setdefault(cited.ref, []).append(cited.quote)
    stored = filter(None, map(workspace.archive.items.get, quotes))
    items = {found.ref: _cited(workspace, found, quotes[found.ref]) for found in stored}
    return EntryReceipts(entry, quotes, items)


def drawn_from(workspace: Workspace, ref: str) -> tuple[CitedItem, list[Entry]]:
    """The item, and the entries that cite it."""
    library = Library(workspace, OWNER)
    stored = library.find(ref)
    if not isinstance(stored, Stored):
        raise NotFound(ref, refused=False)
    cited = [
        (entry, evidence.quote)
        for entry in library.draft.entries(archived=True)
        for evidence in entry.evidence
        if evidence.ref == stored.ref
    ]
    return _cited(workspace, stored, [quote for _, quote in cited]), list(dict(cited))


def _cited(workspace: Workspace, stored: Stored, quotes: list[str]) -> CitedItem:
    return CitedItem(stored, quotes, workspace.archive.runs.reasons_refused(stored.id, 3))
