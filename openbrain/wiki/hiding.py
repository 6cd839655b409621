"""Keeping items private when the page, entry or source that hid them goes.

The mark passes to the items that are stored, where `openbrain private` lists it.
"""

from collections.abc import Iterable, Iterator

from openbrain.archive import Archive
from openbrain.archive.items import Stored, identity_of
from openbrain.text.digest import digest
from openbrain.wiki.draft import Draft
from openbrain.wiki.firms import Firms
from openbrain.wiki.forgotten import addresses_of
from openbrain.wiki.front_matter import title_of
from openbrain.wiki.ledger import HIDDEN, Ledger
from openbrain.wiki.lines import REF
from openbrain.wiki.page import WikiPage
from openbrain.wiki.private_mark import is_marked


def hide(ledger: Ledger, items: Iterable[Stored]) -> None:
    for stored in items:
        ledger.set(HIDDEN, identity_of(stored.item.kind, stored.item.key))


def hide_cited(archive: Archive, ledger: Ledger, refs: Iterable[str]) -> None:
    """An item that only another machine holds is marked by its ref."""
    for ref in refs:
        if stored := archive.items.get(ref):
            hide(ledger, [stored])
        elif not ledger.forgotten(ref):
            ledger.set(HIDDEN, ref)


def hide_items_of(archive: Archive, draft: Draft, page: WikiPage) -> None:
    """For a marked page that goes. One that was only renamed still has its mark."""
    others = (path for path, text in draft.texts.items() if path != page.path and is_marked(text))
    if all(title_of(draft.page(path)) != title_of(page) for path in others):
        members = (member.ref for member in archive.members.of(digest(page.path)))
        hide_cited(archive, draft.ledger, [*REF.findall(page.text), *members])
        for address in _addresses(archive, draft, page):
            hide(draft.ledger, archive.items.involving(address))


def _addresses(archive: Archive, draft: Draft, page: WikiPage) -> Iterator[str]:
    yield from addresses_of(page)
    domains = Firms(Draft({page.path: page.text}, draft.today)).domains.get(page.path, ())
    endings = tuple(f"{before}{domain}" for domain in domains for before in "@.")
    yield from (a for a in (archive.people.addresses() if endings else ()) if a.endswith(endings))
