"""Forgetting an item, an entry, a page, a person or a source."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from openbrain import purge, search
from openbrain.access.audience import OWNER
from openbrain.actions.editing import editing
from openbrain.actions.waiting import between_runs
from openbrain.errors import OpenBrainError, UsageError
from openbrain.forget.removal import Removal, carry_out, survey
from openbrain.search.reading import Library
from openbrain.sources.item import MEETING, Genre
from openbrain.text.words import fold
from openbrain.wiki import forgotten, layout, tombstones
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.history import FORGET
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.page import WikiPage
from openbrain.wiki.people import People
from openbrain.wiki.recognise import SHORTEST_TURN
from openbrain.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Request:
    """At most one of the three is given. A purge of nothing covers what was forgotten before."""

    ref: str = ""
    person: str = ""
    source: str = ""
    purge: bool = False


def preview(workspace: Workspace, request: Request) -> Removal:
    """What `forget` would remove. Changes nothing."""
    with workspace.wiki.locked():
        return _survey(workspace, workspace.wiki.read(), request)


def forget(
    workspace: Workspace, request: Request, progress: Callable[[str], None] = lambda _: None
) -> Removal:
    home = workspace.home
    progress("Forgetting")
    with between_runs(home):
        purge.finish(workspace, partial(search.purge, workspace))
        with editing(workspace, "Forget", action=FORGET + uuid.uuid4().hex[:12]) as draft:
            removal = _survey(workspace, draft, request)
            carry_out(workspace, draft, removal)
            if request.source:
                name = _source_name(workspace, draft, request.source)
                workspace.archive.items.unsight(name)
                workspace.archive.sources.clear_skips(name)
            if request.purge:
                purge.begin(home)
                tombstones.count_purge(draft.ledger)
            tombstones.keep_spare(home, draft.ledger)
        if request.purge:
            progress("Purging")
            purge.finish(workspace, partial(search.purge, workspace))
        elif home.index.exists():
            search.purge(workspace)
    return removal


def _survey(workspace: Workspace, draft: Draft, request: Request) -> Removal:
    before = Ledger(draft.ledger.text)
    if request.person:
        _mark_person(workspace, draft, request.person.strip())
    elif request.source:
        _mark_source(workspace, draft, _source_name(workspace, draft, request.source))
    elif request.ref:
        _mark_ref(workspace, draft, request.ref.strip())
    removal = survey(workspace, draft, before)
    if request.purge:
        removal.options = purge.options_left(workspace.settings, draft.ledger)
    return removal


def _mark_ref(workspace: Workspace, draft: Draft, ref: str) -> None:
    if draft.ledger.forgotten(ref) and not draft.has_page(ref):
        return  # the same command again, to purge or to finish a purge
    if any(cited.ref == ref for e in draft.entries(archived=True) for cited in e.evidence):
        _mark_item(draft, ref)  # the item itself may be on another machine
        return
    target = Library(workspace, OWNER).find(ref)
    if isinstance(target, WikiPage):
        _mark_page(workspace, draft, target)
    elif isinstance(target, Entry):
        _mark_entry(workspace, draft, target)
    else:
        _mark_item(draft, target.ref)


def _mark_item(draft: Draft, ref: str) -> None:
    """A turn stands for its whole meeting, which may have no other ref."""
    draft.ledger.forget(ref)
    if ref.startswith(f"{MEETING}:"):
        draft.ledger.forget(forgotten.meeting_of(ref))


def _mark_entry(workspace: Workspace, draft: Draft, entry: Entry) -> None:
    """A file gets new refs when it is edited or moved, so its sentence is known by itself."""
    draft.ledger.forget(entry.id)
    for cited in entry.evidence:
        here, anywhere = forgotten.names_of_quote(cited.ref, cited.quote)
        draft.ledger.forget(here)
        stored = workspace.archive.items.get(cited.ref)
        spoken = cited.ref.startswith(f"{MEETING}:") and len(cited.quote.split()) >= SHORTEST_TURN
        if spoken or (stored and stored.item.genre is Genre.DOCUMENT):
            draft.ledger.forget(anywhere)


def _mark_page(workspace: Workspace, draft: Draft, page: WikiPage) -> None:
    if addresses := forgotten.addresses_of(page):
        raise UsageError(
            f"{page.path} is written afresh from that person's mail.",
            f"Use `openbrain forget --person {addresses[0]}`, or forget single entries.",
        )
    if page.path in (*layout.CORE, layout.TODAY) or layout.is_listing(page.path):
        raise UsageError(f"{page.path} is one of the main pages.", "Forget its entries by id.")
    for entry in page.entries.values():
        _mark_entry(workspace, draft, entry)
    tombstones.forget_page(draft.ledger, page.path)
    if page.path.startswith("projects/"):
        draft.ledger.delete_page(page.path)  # or it would be found again in its items


def _mark_person(workspace: Workspace, draft: Draft, typed: str) -> None:
    if not ("@" in typed or ":" in typed) or len(typed.split()) > 1 or "<" in typed:
        raise UsageError(f"{typed!r} is not an address.", "Give one such as sam@example.com.")
    address = typed.lower()
    people, ledger, archive = People(draft), draft.ledger, workspace.archive
    addresses, page = people.aliases(address), people.page_of(address)
    if any(map(workspace.settings.owner.has_address, addresses)):
        raise UsageError(f"{address} is your own address.", "Forget a source instead.")
    names = {
        fold(person.name)
        for known in addresses
        for stored in archive.items.involving(known)
        for person in stored.item.people
        if person.address == known and " " in person.name
    }
    for known in addresses:
        ledger.forget(known)
    for name in names:
        ledger.forget(forgotten.speaker_called(name))
    for entry in draft.entries(archived=True):
        party = entry.party
        if party and not party.address and (fold(party.name) in names or party.page == page != ""):
            _mark_entry(workspace, draft, entry)


def _source_name(workspace: Workspace, draft: Draft, typed: str) -> str:
    """A source that was removed is still known by its items or its page."""
    seen = workspace.archive.sources.with_items()
    for name in (*(source.name for source in workspace.settings.sources), *seen):
        if name.casefold() == typed.casefold():
            return name
    page = layout.source_page(typed)
    if draft.ledger.forgotten(page):
        return typed
    if draft.has_page(page):
        raise OpenBrainError(
            f"No item of {typed} is on this machine.",
            f"Forget it on the machine that runs the nights, or forget the page {page}.",
        )
    raise UsageError(f"No source is named {typed!r}.", "See `openbrain source list`.")


def _mark_source(workspace: Workspace, draft: Draft, name: str) -> None:
    """An item that another source brought as well is still that source's."""
    for identity in workspace.archive.find.only_from(name):
        draft.ledger.forget(identity)
    page = layout.source_page(name)
    if draft.has_page(page) and all(source.name != name for source in workspace.settings.sources):
        tombstones.forget_page(draft.ledger, page)
