"""Who is who. A page in `people/` lists one person's `addresses` in its front matter."""

import re
from functools import cached_property

from openbrain.sources.item import Person
from openbrain.text.digest import digest
from openbrain.text.words import fold, words
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Party

OWNER = "You"
"""The author of the owner's own evidence lines."""
HAD_PAGE = "person"
"""The ledger's record of each address, or each page that has none, that was ever in `people/`."""


def name_of(person: Person) -> str:
    """A name to show. For `sally.beck@…` with no name of its own, that is Sally Beck."""
    if person.name and fold(person.name) != fold(OWNER):
        return person.name
    local, at, _ = person.address.partition("@")
    parts = [part for part in local.split(".") if part]
    if at and len(parts) > 1 and all(part.isalpha() for part in parts):
        return " ".join(parts).title()
    return person.address or "Unknown"


class People:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.addresses: dict[str, tuple[str, ...]] = {}
        """By page."""
        self._pages: dict[str, str] = {}
        for path in draft.paths:
            if path.startswith("people/") and not layout.is_listing(path):
                listed = draft.page(path).meta.get("addresses") or []
                typed = listed if isinstance(listed, list) else [listed]
                self._list(path, *(address for each in typed for address in _addresses(str(each))))

    def page_of(self, address: str) -> str:
        """Empty if they have none."""
        return self._pages.get(address, "")

    def page_for(self, party: Party) -> str:
        """By address, else by its link, else by a name that fits one page only. Empty if none."""
        if party.address:
            return self.page_of(party.address)
        if party.page in self.addresses:
            return party.page
        name = set(words(party.name))
        fitting = [page for page, title in self._titles.items() if name and name <= title]
        return fitting[0] if len(fitting) == 1 else ""

    def title(self, page: str) -> str:
        stem = page.rpartition("/")[2].removesuffix(".md")
        return str(self._draft.page(page).meta.get("title") or stem.replace("-", " ").title())

    def aliases(self, address: str) -> tuple[str, ...]:
        """Every address of whoever has this one."""
        return self.addresses.get(self.page_of(address), (address,))

    def party(self, person: Person) -> Party:
        return Party(name_of(person), person.address, self.page_of(person.address))

    def party_on(self, page: str) -> Party:
        return Party(self.title(page), next(iter(self.addresses[page]), ""), page)

    def is_party(self, person: Person, party: Party | None) -> bool:
        """A name counts only where the party has no address, since anyone can claim a name."""
        if party is None:
            return False
        if known := party.address or next(iter(self.addresses.get(party.page, ())), ""):
            return person.address in self.aliases(known)
        return set(fold(party.name).split()) <= set(fold(name_of(person)).split())

    def unwanted(self, person: Person) -> bool:
        """Whether the owner deleted their page, or had them forgotten."""
        ledger, page = self._draft.ledger, layout.page_for("people", name_of(person))
        if self.page_of(person.address) or (not person.address and page in self.addresses):
            return False
        had_page = digest(person.address or page) in ledger.all(HAD_PAGE)
        return had_page or ledger.forgotten(person.address)

    def remember(self) -> list[str]:
        """Put the pages on record, so that a deletion shows. Returns the aliases that are new."""
        ledger, added = self._draft.ledger, list[str]()
        for page, addresses in self.addresses.items():
            added += (new for new in addresses[1:] if digest(new) not in ledger.all(HAD_PAGE))
            for name in (page, *addresses):
                ledger.set(HAD_PAGE, digest(name))
        return added

    def ensure_page(self, person: Person) -> str:
        """Their page, or one in their name that has no address yet, or else a new one."""
        if page := self.page_of(person.address):
            return page
        name = name_of(person)
        unclaimed = (page for page, addresses in self.addresses.items() if not addresses)
        named = (page for page in unclaimed if words(self.title(page)) == words(name))
        page = next(named, layout.page_for("people", name))
        if person.address and (self.addresses.get(page) or page in self._draft.problems):
            page = layout.page_for("people", f"{name[:24]} {person.address}")
        if person.address and self.addresses.get(page):
            page = layout.page_for("people", f"{name[:24]} {digest(person.address)}")
        self._draft.page(page, name, person.address or f"What is known about {name}.")
        self._list(page, *self.addresses.get(page, ()))
        if person.address:
            self.set_addresses(page, person.address)
        return page

    def set_addresses(self, page: str, *addresses: str) -> None:
        self._list(page, *addresses)
        self._draft.page(page).set_meta(addresses=self.addresses[page])

    def _list(self, page: str, *addresses: str) -> None:
        for address in self.addresses.get(page, ()):
            if self._pages.get(address) == page:
                del self._pages[address]
        self.addresses[page] = tuple(dict.fromkeys(addresses))
        self._pages.update(dict.fromkeys(addresses, page))
        vars(self).pop("_titles", None)

    @cached_property
    def _titles(self) -> dict[str, set[str]]:
        return {page: set(words(self.title(page))) for page in self.addresses}


def _addresses(typed: str) -> list[str]:
    """As people type them: in any case, several to a line, or as `Name <address>`."""
    parts = re.split(r"[\s,;<>]+", typed.lower())
    return [part.removeprefix("mailto:") for part in parts if "@" in part or ":" in part]
