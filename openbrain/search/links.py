"""Links, backlinks and typed relations, among what a client may see."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from openbrain.archive.items import Stored
from openbrain.search import markdown
from openbrain.search.reading import Library
from openbrain.text.words import words
from openbrain.wiki import layout
from openbrain.wiki.escape import resolve
from openbrain.wiki.front_matter import texts, title_of
from openbrain.wiki.page import WikiPage


@dataclass(frozen=True)
class Relation:
    """A link in front matter, such as `reports_to: "[[Priya Raman]]"`."""

    page: str
    type: str
    target: str


@dataclass(frozen=True)
class Links:
    links: list[str]
    """The pages that it links to, and the items that it cites."""
    backlinks: list[str]
    """The pages that link to a page, or the entries that cite an item or replace an entry."""
    relations: list[Relation]
    """From and to a page."""


def links_of(library: Library, ref: str) -> Links:
    return LinkGraph(library).of(ref)


class LinkGraph:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._draft = library.draft
        self._visible = library.visible
        self._pages = set(library.pages())

    def of(self, ref: str) -> Links:
        target = self._library.look_up(ref)
        if isinstance(target, WikiPage):
            return self._page_links(target)
        entries = filter(self._visible.allows_entry, self._draft.entries(archived=True))
        if isinstance(target, Stored):
            citing = (e.id for e in entries if any(c.ref == target.ref for c in e.evidence))
            return Links([], sorted(citing), [])
        cited = [target.replaces, target.contests, *(cited.ref for cited in target.evidence)]
        linked = self.linked(target.page, "\n".join(target.written))
        linked |= {ref for ref in cited if ref and self._visible.allows(ref)}
        later = (entry.id for entry in entries if target.id in (entry.replaces, entry.contests))
        return Links(sorted(linked), sorted(later), [])

    def _page_links(self, page: WikiPage) -> Links:
        others = [
            self._draft.page(path) for path in sorted(self._pages) if not layout.is_listing(path)
        ]
        text = self._library.page_text(page)
        entries = filter(self._visible.allows_entry, page.entries.values())
        cited = {c.ref for entry in entries for c in entry.evidence if self._visible.allows(c.ref)}
        backlinks = (
            o.path for o in others if page.path in self.linked(o.path, self._library.page_text(o))
        )
        relations = (relation for other in others for relation in self._relations(other))
        return Links(
            sorted(self.linked(page.path, text)) + sorted(cited),
            sorted(backlinks),
            [relation for relation in relations if page.path in (relation.page, relation.target)],
        )

    def _relations(self, page: WikiPage) -> Iterator[Relation]:
        for key, value in self._visible.front_matter(page.path).items():
            for text in texts(value):
                bare = f"]({quote(text)})" if text.endswith(".md") else text
                for target in sorted(self.linked(page.path, bare)):
                    yield Relation(page.path, key, target)

    def linked(self, path: str, text: str) -> set[str]:
        """The visible pages that a text on the page at `path` links to."""
        found = set()
        for link in markdown.links(text):
            if link.by_name:
                found.add(self._by_name.get(tuple(words(link.target.removesuffix(".md"))), ""))
            else:
                beside = resolve(link.target, path).lstrip("/")
                found.add(beside if self._draft.has_page(beside) else resolve(link.target, ""))
        return (found & self._pages) - {path}

    @cached_property
    def _by_name(self) -> dict[tuple[str, ...], str]:
        """Pages by title, file name and path, as `[[links]]` name them."""
        return {
            tuple(words(name.removesuffix(".md"))): path
            for path in sorted(self._pages)
            for name in (title_of(self._draft.page(path)), posixpath.basename(path), path)
        }
