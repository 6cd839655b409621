"""What an audience may see: nothing private or outside its limits. Every read asks here."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from openbrain.access.audience import OWNER, Audience
from openbrain.access.privacy import NAME_SAMPLE, Privacy
from openbrain.access.traces import ENTRY_ID, repeats_hidden
from openbrain.archive.items import Stored
from openbrain.sources.item import Genre
from openbrain.text.digest import digest
from openbrain.text.words import fold
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.escape import resolve
from openbrain.wiki.front_matter import meta_of, texts, title_of
from openbrain.wiki.lines import REF
from openbrain.workspace import Workspace

PROJECT_SAMPLE = 200
"""How many of a project's items are asked whether its names come from hidden ones."""

_MADE_FROM_ITEMS = ("people/", "firms/", "projects/", "topics/")
_PAGE_LINK = re.compile(r"\]\(([^\s()<>#:]{1,500}\.md)[#\s)]")
_OUR_KEYS = ("type", "revision")


class Visibility:
    """The rule for one read. Make a new one after a change, since it remembers its verdicts."""

    def __init__(self, workspace: Workspace, audience: Audience, draft: Draft) -> None:
        self.audience = audience
        self._draft = draft
        self._items, self._members = workspace.archive.items, workspace.archive.members
        self._privacy = Privacy(workspace, draft)
        self.allows_page = cache(self._allows_page)

    @property
    def limited(self) -> bool:
        return self.audience.limited

    def allows(self, ref: str) -> bool:
        """For a page's path, an item's ref or an entry's id."""
        if ref.endswith(".md"):
            return self.allows_page(ref)
        if ":" in ref:
            return not self.audience.wiki_only and self.allows_cited(ref)
        entry = self._draft.get(ref)
        return entry is not None and self.allows_entry(entry)

    def allows_item(self, stored: Stored) -> bool:
        withdrawn = self.audience != OWNER and stored.trashed
        return not (self.audience.wiki_only or withdrawn or self._hides(stored))

    def allows_entry(self, entry: Entry) -> bool:
        audience = self.audience
        if not self._allows_place(entry.page):
            return False
        if audience.project is not None and fold(entry.project) not in ("", fold(audience.project)):
            return False
        if not audience.private and self._privacy.of_entry(entry):
            return False
        if audience != OWNER and self._rests_on_deleted_notes(entry):
            return False
        cited = (*entry.evidence, *entry.leads)
        return audience.sources is None or all(self.allows_cited(each.ref) for each in cited)

    def allows_cited(self, ref: str) -> bool:
        """For the item behind an entry or a line, which this machine may not hold."""
        if not self.limited:
            return True
        if stored := self._privacy.item(ref):
            return not self._hides(stored)
        audience = self.audience
        return audience.sources is None and (audience.private or not self._privacy.of_ref(ref))

    def allows_adding(self, path: str) -> bool:
        """Whether it may add an entry. A page is open to that although all on it is hidden."""
        return self._allows_place(path) and (
            self.audience.private or not self._privacy.of_page(path)
        )

    def allows_line(self, line: str, path: str) -> bool:
        """For a generated line on a page. It must name what it rests on, all of it allowed."""
        refs, names = REF.findall(line), ENTRY_ID.findall(line)
        pages = (resolve(link, path) for link in _PAGE_LINK.findall(line))
        return not self.limited or (
            bool(refs or names)
            and all(map(self.allows_cited, refs))
            and all(map(self.allows, names))
            and not any(self._draft.has_page(page) and self._is_hidden(page) for page in pages)
        )

    def allows_words(self, text: str, path: str) -> bool:
        """For a page's title, alias or description: no word may come from hidden items alone."""
        return not (self.limited and repeats_hidden(text, self._items_behind(path), self._hides))

    def front_matter(self, path: str) -> Mapping[str, Any]:
        """That of a page, less the values that were made from hidden items."""
        meta = meta_of(self._draft.page(path))
        if not (self.limited and path.startswith(_MADE_FROM_ITEMS)):
            return meta
        shown: dict[str, Any] = {}
        for key, value in meta.items():
            kept = [t for t in texts(value) if key in _OUR_KEYS or self._allows_value(t, path)]
            if kept:
                shown[key] = kept if isinstance(value, list) else kept[0]
        return shown

    def _rests_on_deleted_notes(self, entry: Entry) -> bool:
        """A note that was only moved or renamed still says it, under another ref."""
        cited = [self._privacy.item(each.ref) for each in entry.evidence]
        if not all(s and s.trashed and s.item.genre is Genre.DOCUMENT for s in cited):
            return False
        kept = self._draft.edited_by_owner(entry)
        return not (kept or any(self._items.is_in_a_document(e.quote) for e in entry.evidence))

    def _allows_value(self, text: str, path: str) -> bool:
        if not all(map(self.allows_cited, REF.findall(text))):
            return False
        linked = resolve(text, path) if text.endswith(".md") else ""
        pages = filter(self._draft.has_page, (text, linked))
        return not any(map(self._is_hidden, pages)) and self.allows_words(REF.sub("", text), path)

    def _allows_page(self, path: str) -> bool:
        """For its title and its own text. Each entry and generated line must be allowed too."""
        return self._allows_place(path) and not (self.limited and self._is_hidden(path))

    def _allows_place(self, path: str) -> bool:
        audience = self.audience
        if layout.is_listing(path):
            return not self.limited  # it names every page, or tells of every entry
        if audience.folders is not None and not any(is_within(path, f) for f in audience.folders):
            return False
        if audience.sources is not None and path.startswith("sources/"):
            return path in {layout.page_for("sources", name) for name in audience.sources}
        return True

    def _is_hidden(self, path: str) -> bool:
        """Whether it is private, or its name would give away what is."""
        if not self.audience.private and self._privacy.of_page(path):
            return True
        if not self._draft.has_page(path) or "/" not in path or path.startswith("archive/"):
            return False
        if path.startswith(_MADE_FROM_ITEMS):
            refs = REF.findall(self._privacy.text_of(path))
            if refs and not any(map(self.allows_cited, refs)):
                return True
            if not refs and {*map(self._hides, self._items_behind(path))} == {True}:
                return True
            name = path.partition("/")[2].removesuffix(".md")
            if not self.allows_words(f"{title_of(self._draft.page(path))} {name}", path):
                return True
        page = self._draft.page(path)
        has_prose = any(line.strip() and line[0] != "#" for line in page.prose.split("\n"))
        only_entries = page.entries and not (has_prose or page.regions)
        return bool(only_entries) and not any(map(self.allows_entry, page.entries.values()))

    def _items_behind(self, path: str) -> Iterator[Stored]:
        """Those that a page cites, and the latest of its person's or its project's."""
        refs = dict.fromkeys(REF.findall(self._privacy.text_of(path)))
        yield from filter(None, map(self._privacy.item, refs))
        for address in texts(meta_of(self._draft.page(path)).get("addresses")):
            yield from islice(self._items.involving(address), NAME_SAMPLE)
        members = self._members.of(digest(path)) if path.startswith("projects/") else []
        yield from filter(None, (self._privacy.item(m.ref) for m in members[:PROJECT_SAMPLE]))

    def _hides(self, stored: Stored) -> bool:
        if (allowed := self.audience.sources) is not None:
            sources = map(fold, self._items.sources_of(stored.id))
            if set(sources).isdisjoint(map(fold, allowed)):
                return True
        return not self.audience.private and bool(self._privacy.of_item(stored))


def is_within(path: str, folder: str) -> bool:
    """`folder` may also name one page."""
    name = folder.strip("/").removesuffix(".md").casefold()
    return f"{path.removesuffix('.md')}/".casefold().startswith(f"{name}/")
