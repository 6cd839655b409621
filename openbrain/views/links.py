"""Keeping the links from commitments to people whole, whatever happens to their pages."""

import re
from dataclasses import replace
from urllib.parse import unquote

from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Party
from openbrain.wiki.people import People

_LINK = re.compile(r"\]\(\.\./(people/[^\s()]+\.md)")


def mend(draft: Draft, people: People) -> None:
    """Follow a page that was renamed or merged, unlink one that is gone, and name a bare address.

    A link that the owner typed is theirs, and may be to a page that they have yet to write.
    """
    for path in draft.paths:
        if path in draft.problems or _is_sound_archive(draft, path):
            continue
        for entry in list(draft.page(path).entries.values()):
            party = entry.party
            if not party or (mended := _mended(draft, people, party)) == party:
                continue
            ours = entry.evidence and not draft.ledger.edited(entry.id, "party")
            if ours and draft.get(entry.id) == entry:
                draft.put(replace(entry, party=mended))


def _mended(draft: Draft, people: People, party: Party) -> Party:
    if party.page:
        return party if draft.has_page(party.page) else replace(party, page=people.page_for(party))
    bare = party.address and party.name in ("", party.address)
    page = people.page_of(party.address) if bare else ""
    return replace(party, name=people.title(page), page=page) if page else party


def _is_sound_archive(draft: Draft, path: str) -> bool:
    """Told from the text alone, since parsing all of `archive/` would slow every command."""
    if not path.startswith("archive/") or any(
        change.after and change.after.page == path for change in draft.changes.values()
    ):
        return False
    linked = set(_LINK.findall(draft.texts.get(path, "")))
    return all(draft.has_page(unquote(target)) for target in linked)
