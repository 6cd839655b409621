"""Typed relations between pages. Each is a line such as `- Works at: [Acme](../firms/acme.md)`.

Code writes them in generated parts. The owner may type one anywhere on the subject's page.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from openbrain.text.words import words
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import resolve, unescape
from openbrain.wiki.front_matter import title_of
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import Region, lines_of

WORKS_AT, REPORTS_TO, WORKS_ON, PART_OF = TYPES = ("Works at", "Reports to", "Works on", "Part of")

_FOLDERS = ("people/", "firms/", "projects/", "topics/")
_LINE = re.compile(rf"(?i)\s*(?:[-*+] )?({'|'.join(TYPES)})(?:::? | (?=\[))(.+)")
_LINK = re.compile(r"(?<!\\)\]\(([^\s()]+\.md)|\[\[([^\]|#]+)")
_TAIL = re.compile(r"(?:, since \d{4}-\d\d-\d\d)?(?: `[a-z]+:[a-z0-9]+`)*(?: \^\S+)?\s*$")
_RECEIPT = re.compile(r"`([a-z]+:[a-z0-9]+)`")


class TypedRelation(NamedTuple):
    subject: str
    """A page."""
    type: str
    """In lower case, such as `works at`."""
    object: str
    """A page, or a name if there is none."""
    ref: str
    """The receipt. Empty where the owner typed it."""


def relations(draft: Draft) -> list[TypedRelation]:
    """List them all. Where the owner typed a firm or a manager, the generated one is left out."""
    paths = [p for p in draft.paths if p.startswith(_FOLDERS) and not layout.is_listing(p)]
    found: dict[tuple[str, str, str], TypedRelation] = {}
    for page in map(draft.page, paths):
        typed = list(_stated(draft, paths, page, owners_lines(page)))
        settled = {each.type for each in typed} & {WORKS_AT.lower(), REPORTS_TO.lower()}
        lines = [line for region in page.regions.values() for line in region.lines]
        generated = (r for r in _stated(draft, paths, page, lines) if r.type not in settled)
        for each in (*typed, *generated):
            found.setdefault(each[:3], each)
    return list(found.values())


def owners_lines(page: WikiPage) -> list[str]:
    """List the page's own lines that cite no item, and so are the owner's."""
    blocks = (block for block in page.blocks if not isinstance(block, Region))
    current = (b for b in blocks if getattr(b, "live", True) and not getattr(b, "evidence", ()))
    return [lines_of(block)[0] for block in current if not getattr(block, "agent", "")]


def _stated(
    draft: Draft, paths: list[str], page: WikiPage, lines: list[str]
) -> Iterator[TypedRelation]:
    for found in filter(None, map(_LINE.match, lines)):
        targets = [
            resolve(path, page.path) if path else _page_named(draft, paths, name)
            for path, name in _LINK.findall(found[2])
        ]
        ref = next(iter(_RECEIPT.findall(found[2])), "")
        for target in targets or [unescape(_TAIL.sub("", found[2][:500]))]:
            yield TypedRelation(page.path, found[1].lower(), target, ref)


def _page_named(draft: Draft, paths: list[str], name: str) -> str:
    wanted = words(name.rpartition("/")[2])
    for path in paths:
        if wanted in (words(path.rpartition("/")[2][:-3]), words(title_of(draft.page(path)))):
            return path
    return name
