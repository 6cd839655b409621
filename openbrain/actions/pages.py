"""Reading the wiki as its owner: the contents, a page with its backlinks, and finding pages."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from openbrain import search as searching
from openbrain.access.audience import OWNER
from openbrain.search.links import LinkGraph
from openbrain.search.reading import Contents, Library, NotFound
from openbrain.sources.item import Item
from openbrain.text.words import fold
from openbrain.wiki import files, layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.escape import resolve
from openbrain.wiki.front_matter import meta_of, texts, title_of
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError
from openbrain.workspace import Workspace

__all__ = ["NotFound"]

HITS = 20
TITLE_HITS = 6

_FOLDERS = ("", "people", "projects", "topics", "notes", "sources")


@dataclass(frozen=True)
class PageCard:
    """A page in a list."""

    page: WikiPage

    @property
    def path(self) -> str:
        return self.page.path

    @cached_property
    def title(self) -> str:
        return title_of(self.page)

    @property
    def description(self) -> str:
        """Its front matter's description. Read only where it is shown, since YAML is slow."""
        return " ".join(texts(meta_of(self.page).get("description")))


class LinkTargets:
    """Finds the page that a link leads to."""

    def __init__(self, library: Library) -> None:
        self._draft = library.draft
        self._links = LinkGraph(library)

    def page(self, start: str, href: str) -> str | None:
        """The page that `href`, a path or a `[[name]]`, names on the page at `start`."""
        if href.startswith("[["):
            pages = sorted(self._links.linked(start, href))
        else:
            target = href.partition("#")[0]
            pages = [resolve(target, origin).lstrip("/") for origin in (start, "")]
        return next(filter(self._draft.has_page, pages), None)

    def unwritten(self, start: str, href: str) -> tuple[str, str] | None:
        """The path and title of the page that would make a dead link whole."""
        target = href.removeprefix("[[").removesuffix("]]").partition("#")[0].strip()
        if href.startswith("[[") and target:
            title = target.removesuffix(".md")
            return layout.page_for("notes", title), title
        path = resolve(target, start).lstrip("/")
        return (path, "") if files.is_tracked(path) and ":" not in target else None


@dataclass(frozen=True)
class WikiContents:
    folders: dict[str, list[PageCard]]
    problems: list[PageError]


@dataclass(frozen=True)
class OpenPage:
    page: WikiPage
    title: str
    addresses: list[str]
    originals: dict[str, Entry]
    """By id, the entries of which a generated part may show a shorter copy."""
    problem: PageError | None
    """Why the file cannot be read. `page` is then its last readable version."""
    backlinks: list[PageCard]
    targets: LinkTargets


@dataclass(frozen=True)
class SearchResults:
    pages: list[PageCard]
    """Those whose title fits."""
    hits: list[searching.Hit]
    items: dict[str, Item]
    """The hits that are items, by ref."""


def contents(workspace: Workspace) -> WikiContents:
    """Every page, by folder and title."""
    draft = workspace.wiki.read()
    folders: dict[str, list[PageCard]] = {folder: [] for folder in _FOLDERS}
    for card in sorted(_cards(draft, _titled(draft)), key=lambda card: fold(card.title)):
        folder = card.path.partition("/")[0] if "/" in card.path else ""
        folders.setdefault(folder, []).append(card)
    return WikiContents(folders, list(draft.problems.values()))


def open_page(workspace: Workspace, path: str) -> OpenPage:
    library = Library(workspace, OWNER)
    draft, page = library.draft, existing_page(library.draft, path)
    mirrored = draft.entries() if page.regions else []
    return OpenPage(
        page=page,
        title=title_of(page),
        addresses=list(texts(meta_of(page).get("addresses"))),
        originals={entry.id: entry for entry in mirrored},
        problem=draft.problems.get(path),
        backlinks=_cards(draft, _backlinks(library, path)),
        targets=LinkTargets(library),
    )


def look_for(workspace: Workspace, query: str, *, keywords_only: bool) -> SearchResults:
    """Search everything, and put first the pages in whose title each word starts one."""
    named = _named(workspace.wiki.read(), query)[:TITLE_HITS]
    hits = searching.search(workspace, query, OWNER, top_k=HITS, keywords_only=keywords_only)
    hits = [hit for hit in hits if hit.ref not in {card.path for card in named}]
    stored = filter(None, (workspace.archive.items.get(hit.ref) for hit in hits))
    return SearchResults(named, hits, {found.ref: found.item for found in stored})


def read(workspace: Workspace, ref: str) -> Contents:
    return Library(workspace, OWNER).read(ref)


def existing_page(draft: Draft, path: str) -> WikiPage:
    if draft.has_page(path):
        return draft.page(path)
    if path in draft.problems:  # it has never been readable, so there is no earlier version
        raise draft.problems[path]
    raise NotFound(path, refused=False)


def _cards(draft: Draft, paths: Iterable[str]) -> list[PageCard]:
    return [PageCard(draft.page(path)) for path in paths]


def _named(draft: Draft, query: str) -> list[PageCard]:
    starts = [f" {word}" for word in fold(query).split()]
    titles = ((card, f" {fold(card.title)}") for card in _cards(draft, _titled(draft)))
    return [card for card, title in titles if all(start in title for start in starts)]


def _backlinks(library: Library, target: str) -> list[str]:
    """The pages that link here. A link spells the file's name or is a `[[name]]`."""
    links, name = LinkGraph(library), target.rpartition("/")[2]
    return [
        path
        for path, text in sorted(library.draft.texts.items())
        if ("[[" in text or name in unquote(text))
        and not layout.is_listing(path)
        and target in links.linked(path, text)
    ]


def _titled(draft: Draft) -> list[str]:
    return [path for path in draft.paths if not layout.is_listing(path) or path == layout.LOG]
