"""Keeping entries in step with who is known: their marks and their links."""

from dataclasses import replace

from openbrain.sources.item import Origin
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Kind
from openbrain.wiki.people import People
from openbrain.workspace import Workspace


def confirm(workspace: Workspace, draft: Draft) -> None:
    """What a stranger said stops being unconfirmed once the owner has written to them."""
    kinds = (Kind.COMMITMENT, Kind.FACT, Kind.LOGISTICS, Kind.SUMMARY)
    doubted = [e for e in draft.entries() if e.unconfirmed and e.live and e.kind in kinds]
    if not doubted:
        return
    items, people = workspace.archive.items, People(draft)
    known = {alias for contact in items.contacts() for alias in people.aliases(contact.address)}
    for entry in doubted:
        cited = [items.get(evidence.ref) for evidence in entry.evidence]
        if cited and all(
            stored and (stored.item.origin is Origin.OWNER or stored.item.author.address in known)
            for stored in cited
        ):
            draft.put(replace(entry, unconfirmed=False))


def link(draft: Draft) -> None:
    people = People(draft)
    for entry in draft.entries(Kind.COMMITMENT):
        if entry.live and entry.party and not draft.edited_by_owner(entry):
            page = people.page_of(entry.party.address)
            if page:
                unnamed = " " not in entry.party.name
                name = people.title(page) if unnamed else entry.party.name
                draft.put(replace(entry, party=replace(entry.party, name=name, page=page)))
