"""What an audience may see. Search, reading and every MCP tool ask here."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from openbrain.access.audience import Audience
from openbrain.archive.items import Stored, identity_of
from openbrain.text.words import fold
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.front_matter import meta_of, texts, title_of
from openbrain.workspace import Workspace

NAME_SAMPLE = 20
"""How many items are asked for the names that go with a private address."""
_MADE_FROM_ITEMS = ("people/", "projects/", "topics/")


class Visibility:
    """The rule for one request."""

    def __init__(self, workspace: Workspace, audience: Audience, draft: Draft) -> None:
        self.audience = audience
        self._draft = draft
        self._items = workspace.archive.items
        self._find = workspace.archive.find
        private = workspace.settings.private
        self._people = {fold(name).strip() for name in private.people} - {""}
        self._labels = set(map(fold, private.labels))
        self._sources = set(map(fold, private.sources))
        self._hidden_pages: dict[str, bool] = {}

    @property
    def limited(self) -> bool:
        return self.audience.limited

    def allows(self, ref: str) -> bool:
        """For the ref of a search hit."""
        if ref.endswith(".md"):
            return self.allows_page(ref)
        if ":" in ref:
            stored = self._items.get(ref)
            return stored is not None and self.allows_item(stored)
        entry = self._draft.get(ref)
        return entry is not None and self.allows_entry(entry)

    def allows_item(self, stored: Stored) -> bool:
        if self.audience.wiki_only or not self._may_be_cited(stored):
            return False
        return self.audience.private or not self._quotes_private(stored)

    def allows_entry(self, entry: Entry) -> bool:
        audience = self.audience
        if not self._allows_place(entry.page):
            return False
        if audience.project is not None and fold(entry.project) not in ("", fold(audience.project)):
            return False
        party = (entry.party.name, entry.party.address) if entry.party else ()
        if not audience.private and (entry.private or self._is_private_person(*party)):
            return False
        if audience.private and audience.sources is None:
            return True
        # Without the item, nothing shows that a limit on sources, people or labels is kept.
        no_limits = audience.sources is None and not (self._people or self._labels or self._sources)
        cited = (self._items.get(evidence.ref) for evidence in entry.evidence)
        return all(self._may_be_cited(stored) if stored else no_limits for stored in cited)

    def allows_page(self, path: str) -> bool:
        """Its own text. Each entry on it must be allowed as well."""
        return self._allows_place(path) and not (self.limited and self._made_from_hidden(path))

    def _allows_place(self, path: str) -> bool:
        audience = self.audience
        if layout.is_listing(path):
            return not self.limited  # it names every page, or tells of every entry
        if audience.folders is not None and not any(
            is_within(path, name) for name in audience.folders
        ):
            return False
        of_a_source = audience.sources is not None and path.startswith("sources/")
        if of_a_source and path not in _source_pages(audience.sources or ()):
            return False
        return audience.private or not self._is_private_page(path)

    def _made_from_hidden(self, path: str) -> bool:
        """A person's or project's page that tells only of items that the client may not see."""
        if not (path.startswith(_MADE_FROM_ITEMS) and self._draft.has_page(path)):
            return False
        if path not in self._hidden_pages:
            page = self._draft.page(path)
            refs = [cited.ref for entry in page.entries.values() for cited in entry.evidence]
            items = list(filter(None, map(self._items.get, refs)))
            for address in texts(meta_of(page).get("addresses")):
                items += islice(self._items.involving(address), NAME_SAMPLE)
            self._hidden_pages[path] = bool(items) and not any(map(self._may_be_cited, items))
        return self._hidden_pages[path]

    def _may_be_cited(self, stored: Stored) -> bool:
        allowed = self.audience.sources
        if allowed is not None and self._sources_of(stored).isdisjoint(map(fold, allowed)):
            return False
        return self.audience.private or not self._is_private_item(stored)

    def _sources_of(self, stored: Stored) -> set[str]:
        return set(map(fold, self._items.sources_of(stored.id)))

    def _is_private_item(self, stored: Stored) -> bool:
        item = stored.item
        return bool(
            self._sources_of(stored) & self._sources
            or self._labels.intersection(map(fold, item.labels))
            or any(self._is_private_person(who.name, who.address) for who in item.people)
            or identity_of(item.kind, item.key) in self._cited_privately
        )

    def _quotes_private(self, stored: Stored) -> bool:
        """A reply or forward repeats what it answers."""
        if not stored.item.quoted.strip():
            return False
        quoted = fold(stored.item.quoted)
        earlier = self._find.rest_of_thread(stored)
        return any(name in quoted for name in self._people) or any(
            other.item.at <= stored.item.at and self._is_private_item(other) for other in earlier
        )

    def _is_private_person(self, *names: str) -> bool:
        """The owner may have given a name, an address or `@domain`."""
        forms = {form for name in map(fold, names) for form in (name, f"@{name.partition('@')[2]}")}
        return not self._people.isdisjoint(forms)

    def _is_private_page(self, path: str) -> bool:
        if path in _source_pages(self._sources):
            return True
        if not self._draft.has_page(path):
            return path.startswith("people/") and bool(self._people)
        page = self._draft.page(path)
        if self._is_marked_private(path):
            return True
        if not (self._people and path.startswith("people/")):
            return False
        values = (text for value in meta_of(page).values() for text in texts(value))
        return path in self._private_peoples_pages or self._is_private_person(
            title_of(page), *values
        )

    def _is_marked_private(self, path: str) -> bool:
        front = self._draft.texts.get(path, "").partition("\n---")[0]
        return "private" in front and self._draft.page(path).private

    @cached_property
    def _private_peoples_pages(self) -> set[str]:
        names = set(self._people)
        for address in self._people:
            for stored in islice(self._items.involving(address), NAME_SAMPLE):
                names |= {who.name for who in stored.item.people if who.address == address}
        return {layout.page_for("people", name) for name in names if name}

    @cached_property
    def _cited_privately(self) -> set[str]:
        """Identities, so that every version of an item is covered."""
        draft = self._draft
        paths = (
            path for path in draft.paths if "private" in draft.texts.get(path, "private").lower()
        )
        refs = {
            evidence.ref
            for path in paths
            for entry in draft.page(path).entries.values()
            if entry.private or self._is_marked_private(path)
            for evidence in entry.evidence
        }
        cited = filter(None, map(self._items.get, refs))
        return {identity_of(stored.item.kind, stored.item.key) for stored in cited}


def is_within(path: str, folder: str) -> bool:
    """`folder` may also name one page."""
    name = folder.strip("/").removesuffix(".md").casefold()
    return f"{path.removesuffix('.md')}/".casefold().startswith(f"{name}/")


def _source_pages(names: Iterable[str]) -> set[str]:
    return {layout.page_for("sources", name) for name in names}
