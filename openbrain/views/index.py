"""Each folder's `index.md`. The root's starts with what has failed, if anything."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import date
from functools import cache

from openbrain.health import health
from openbrain.text.plural import count
from openbrain.views.mirrors import under
from openbrain.views.people import firms
from openbrain.views.people import lines as labels
from openbrain.views.projects.page import STATUS, is_dormant, last_news, next_line
from openbrain.views.themes import PAGE as THEMES
from openbrain.views.today import warnings
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import escape_inline, link
from openbrain.wiki.people import People
from openbrain.wiki.regions import lines_in, plain
from openbrain.workspace import Workspace

MAIN = (layout.TODAY, *layout.CORE, THEMES)
MOST_ACTIVE, MOST_NAMED = 8, 3


def refresh(workspace: Workspace, draft: Draft, only: Collection[str] = ()) -> None:
    """Rewrite the index of every folder, or `only` of these."""
    pages, folders = defaultdict[str, list[str]](list), {""}
    for path in draft.paths:
        folder = posixpath.dirname(path)
        if not layout.is_listing(path):
            pages[folder].append(path)
        while folder:
            folders.add(folder)
            folder = posixpath.dirname(folder)
    pages[""].sort(key=lambda path: MAIN.index(path) if path in MAIN else len(MAIN))
    pages["archive"].reverse()
    pages["projects"].sort(key=lambda path: last_news(draft.page(path)) or date.max, reverse=True)

    people = cache(lambda: People(draft))
    for folder in sorted(folders.intersection(only or folders)):
        index = posixpath.join(folder, layout.INDEX)
        lines = [_page_line(draft, people, path, index) for path in pages[folder]]
        for inner in sorted(f for f in folders if f and posixpath.dirname(f) == folder):
            listing = link(f"{posixpath.basename(inner)}/", f"{inner}/{layout.INDEX}", index)
            lines.append(f"- {listing}: {count(len(pages[inner]), 'page')}")
        if not folder:
            lines = [*warnings(health(workspace, draft).problems), *lines, *_log_line(draft)]
            active = [p for p in pages["projects"] if not is_dormant(draft.page(p), draft.today)]
            listed = [_page_line(draft, people, path, index) for path in active[:MOST_ACTIVE]]
            lines += under("Active projects", listed)
        if index not in draft.problems:
            title = posixpath.basename(folder).capitalize() or "Index"
            draft.page(index, title).set_region("index", lines)


def title_of(draft: Draft, path: str) -> str:
    return str(draft.page(path).meta.get("title") or posixpath.basename(path).removesuffix(".md"))


def _page_line(draft: Draft, people: Callable[[], People], path: str, index: str) -> str:
    page, title = draft.page(path), title_of(draft, path)
    line, description = f"- {link(title, path, index)}", str(page.meta.get("description") or title)
    # What rests on items is never put in front matter, where a purge could not trace it.
    person = path.startswith("people/") and path in people().addresses
    if person and not labels.typed_description(people(), page, description):
        description = labels.about(labels.values(page)) or description
    elif description == title and path.startswith("projects/"):
        state = "".join(map(plain, lines_in(page, STATUS))).partition(" · ")[0]
        step = next_line(page) and f"Next: {next_line(page)}"
        description = ". ".join(filter(None, (state, step))) or title
    elif description == title and path.startswith("firms/"):
        staff = [plain(line).partition(": ")[0] for line in lines_in(page, firms.REGION, "People")]
        more = f" and {len(staff) - MOST_NAMED} more" * (len(staff) > MOST_NAMED)
        description = ", ".join(staff[:MOST_NAMED]) + more or title
    return line if description == title else f"{line}: {escape_inline(description)}"


def _log_line(draft: Draft) -> list[str]:
    line = f"- {link('Log', layout.LOG, layout.INDEX)}: What each night changed."
    return [line] if draft.has_page(layout.LOG) else []
