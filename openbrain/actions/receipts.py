"""An entry with the conversations that it cites, and an item with the entries that cite it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from openbrain.access.audience import OWNER
from openbrain.actions.overview import known_names
from openbrain.archive.items import Stored
from openbrain.search.reading import Library, NotFound
from openbrain.wiki.entries import Entry, Evidence
from openbrain.wiki.escape import unescape
from openbrain.workspace import Workspace

BEFORE, AFTER = 10, 20
"""How many messages of a long conversation are given on each side of a cited one."""


@dataclass(frozen=True)
class CitedItem:
    stored: Stored
    quotes: list[str]
    cited: bool
    """False for a message that is only there as context."""
    refusals: list[str]
    """Why the checker kept it, or something drawn from it, out of the wiki."""
    impostor: bool
    """Its sender is forged, or imitates a known address."""


@dataclass(frozen=True)
class CitedThread:
    items: list[CitedItem]
    """Oldest first."""
    left_out: int


@dataclass(frozen=True)
class Correctable:
    entry: Entry
    names: list[str]
    """Of the people to whom it could be moved."""


@dataclass(frozen=True)
class EntryReceipts(Correctable):
    threads: list[CitedThread]
    elsewhere: list[Evidence]
    """The evidence whose item is not in this machine's archive."""


@dataclass(frozen=True)
class ItemInThread:
    stored: Stored
    thread: CitedThread
    entries: list[Entry]
    """Those that cite it."""


def to_correct(workspace: Workspace, prefix: str) -> Correctable:
    library = Library(workspace, OWNER)
    entry = library.find(prefix)
    if not isinstance(entry, Entry):
        raise NotFound(prefix, refused=False)
    return Correctable(entry, known_names(library.draft) if entry.two_sided else [])


def receipts_of(workspace: Workspace, prefix: str) -> EntryReceipts:
    found = to_correct(workspace, prefix)
    quotes: dict[str, list[str]] = {}
    for cited in (*found.entry.evidence, *found.entry.leads):
        quotes.setdefault(cited.ref, []).append(cited.quote)
    stored = {each.ref: each for each in map(workspace.archive.items.get, quotes) if each}
    by_thread: dict[int, list[Stored]] = {}
    for each in stored.values():
        by_thread.setdefault(each.thread, []).append(each)
    return EntryReceipts(
        found.entry,
        found.names,
        [_thread(workspace, cited, quotes) for cited in by_thread.values()],
        [cited for cited in found.entry.evidence if cited.ref not in stored],
    )


def drawn_from(workspace: Workspace, ref: str) -> ItemInThread:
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
    # A project's or a person's page also quotes sentences that are no entry's.
    quoted = re.compile(rf': "(.*)" `{re.escape(stored.ref)}`')
    texts = (text for text in library.draft.texts.values() if stored.ref in text)
    quotes = [unescape(quote) for text in texts for quote in quoted.findall(text)]
    thread = _thread(workspace, [stored], {stored.ref: [*quotes, *(quote for _, quote in cited)]})
    return ItemInThread(stored, thread, list(dict(cited)))


def _thread(
    workspace: Workspace, cited: list[Stored], quotes: Mapping[str, list[str]]
) -> CitedThread:
    """The cited versions stand in for the current ones, since only they hold the sentence."""
    archive, keys = workspace.archive, {stored.item.key for stored in cited}
    others = (s for s in archive.find.in_thread(cited[0].thread) if s.item.key not in keys)
    whole = sorted([*cited, *others], key=lambda stored: (stored.item.at, stored.id))
    places = [at for at, stored in enumerate(whole) if stored.ref in quotes]
    near = [s for at, s in enumerate(whole) if any(-BEFORE <= at - p <= AFTER for p in places)]
    items = [
        CitedItem(
            stored,
            quotes=quotes.get(stored.ref, []),
            cited=stored.ref in quotes,
            refusals=archive.runs.reasons_refused(stored.id, 3) if stored.ref in quotes else [],
            impostor=archive.queue.is_from_impostor(stored.ref),
        )
        for stored in near
    ]
    return CitedThread(items, len(whole) - len(near))
