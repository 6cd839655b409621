"""Which people, projects and themes belong together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from openbrain.access.audience import OWNER
from openbrain.search.links import LinkGraph
from openbrain.search.reading import Library
from openbrain.text.words import keywords
from openbrain.views import themes
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import unescape
from openbrain.wiki.front_matter import title_of
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

CROWD = 8
"""What more than this many have in common ties none of them together."""

_KINDS = {"people": "person", "projects": "project", "topics": "theme"}
_THEME_WITHOUT_PAGE = re.compile(r"- \*\*([^\[].*?)\*\* .*`(\w+:\w+)`")
_keywords = lru_cache(maxsize=8192)(keywords)


class Node(NamedTuple):
    kind: str
    title: str
    path: str


def ties_of(workspace: Workspace) -> dict[Node, Counter[Node]]:
    """Count the ties: each link, and each entry or cited item in which both have a part."""
    library = Library(workspace, OWNER)
    draft, links, people = library.draft, LinkGraph(library), People(library.draft)
    pages = {subject.path: subject for subject in _pages(draft)}
    listed = dict(_themes(draft))
    names = {s: _name(s) for s in (*pages.values(), *listed) if s.kind != "person"}

    sharing, wording = defaultdict[str, set[Node | None]](set), defaultdict[str, str](str)
    for theme, ref in listed.items():
        sharing[ref].add(theme)
    for entry in draft.entries():
        about = {pages.get(entry.page), pages.get(entry.party.page) if entry.party else None}
        for ref, quote in [(e.ref, e.quote) for e in entry.evidence] or [(entry.id, "")]:
            sharing[ref] |= about
            wording[ref] += f" {entry.text} {quote}"
    for ref, title, addresses in workspace.archive.find.headers(sharing):
        sharing[ref] |= {pages.get(people.page_of(who)) for who in addresses}
        wording[ref] += f" {title}"
    for ref, text in wording.items():
        said = _keywords(text)
        sharing[ref] |= {subject for subject, name in names.items() if name and name <= said}

    groups = [sorted(filter(None, group)) for group in sharing.values()]
    for path, subject in pages.items():
        text = draft.page(path).text
        linked = links.linked(path, text) if "](" in text or "[[" in text else set()
        groups += [[subject, pages[other]] for other in sorted(linked & pages.keys())]
    ties = {subject: Counter[Node]() for subject in (*pages.values(), *listed)}
    for members in groups:
        for one, other in permutations(members, 2) if len(members) <= CROWD else ():
            ties[one][other] += 1
    return ties


def _name(subject: Node) -> frozenset[str]:
    """Less the date with which the name of a note often starts."""
    return _keywords(re.sub(r"^\d{4}-\d\d-\d\d", "", subject.title))


def _pages(draft: Draft) -> Iterator[Node]:
    for path in draft.paths:
        if (kind := _KINDS.get(path.partition("/")[0])) and not layout.is_listing(path):
            yield Node(kind, title_of(draft.page(path)), path)


def _themes(draft: Draft) -> Iterator[tuple[Node, str]]:
    """Each with the ref of the last item that mentions it."""
    for line in draft.texts.get(themes.PAGE, "").splitlines():
        if found := _THEME_WITHOUT_PAGE.match(line):
            yield Node("theme", unescape(found[1]), themes.PAGE), found[2]
