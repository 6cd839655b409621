"""Which people, firms, projects and themes belong together."""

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
from openbrain.wiki.regions import refs_in
from openbrain.wiki.relations import relations
from openbrain.workspace import Workspace

CROWD = 8
"""What more than this many have in common ties none of them together."""

_KINDS = {"people": "person", "firms": "firm", "projects": "project", "topics": "theme"}
_THEME = re.compile(r"- \*\*([^\[].*?)\*\* ")
_SEEN_FROM_OBJECT = {
    "works at": "works here",
    "reports to": "reports to them",
    "works on": "works on it",
    "part of": "part of it",
}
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
    listed = {theme: "".join(refs_in([line])[:1]) for theme, line in _theme_lines(draft)}
    names = {s: _name(s) for s in (*pages.values(), *listed) if s.kind in ("project", "theme")}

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
    for theme, line in _theme_lines(draft):
        groups += [
            [theme, pages[other]] for other in links.linked(themes.PAGE, line) & pages.keys()
        ]
    for path, subject in pages.items():
        text = draft.page(path).text
        linked = links.linked(path, text) if "](" in text or "[[" in text else set()
        groups += [[subject, pages[other]] for other in sorted(linked & pages.keys())]
    ties = {subject: Counter[Node]() for subject in (*pages.values(), *listed)}
    for members in groups:
        for one, other in permutations(members, 2) if len(members) <= CROWD else ():
            ties[one][other] += 1
    return ties


def relations_around(workspace: Workspace, path: str) -> dict[str, str]:
    """Say, by page, how each is related to this one, such as "works at" or "works on it"."""
    found = {}
    for relation in relations(workspace.wiki.read()):
        if relation.subject == path:
            found[relation.object] = relation.type
        elif relation.object == path:
            found[relation.subject] = _SEEN_FROM_OBJECT[relation.type]
    return found


def _name(subject: Node) -> frozenset[str]:
    """Less the date with which the name of a note often starts."""
    return _keywords(re.sub(r"^\d{4}-\d\d-\d\d", "", subject.title))


def _pages(draft: Draft) -> Iterator[Node]:
    for path in draft.paths:
        if (kind := _KINDS.get(path.partition("/")[0])) and not layout.is_listing(path):
            yield Node(kind, title_of(draft.page(path)), path)


def _theme_lines(draft: Draft) -> Iterator[tuple[Node, str]]:
    for line in draft.texts.get(themes.PAGE, "").splitlines():
        if found := _THEME.match(line):
            yield Node("theme", unescape(found[1]), themes.PAGE), line
