"""What of the wiki may be published as a static site."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from openbrain.access.audience import PUBLIC
from openbrain.actions.pages import LinkTargets, PageCard
from openbrain.errors import UsageError
from openbrain.search.reading import Library
from openbrain.sources.item import Genre
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import lines_of
from openbrain.workspace import Workspace

_CITED = re.compile(r'(?s)["”].{0,40}?`([a-z]+:[a-z0-9]+)`')
"""The end of a quote and its ref, also on a line that the owner has reworked."""


def publishable(
    workspace: Workspace, pages: Sequence[str], *, with_quotes: bool
) -> tuple[dict[str, PageCard], LinkTargets]:
    """These pages or folders, or all, less what is private; and what their links lead to."""
    library = Library(workspace, PUBLIC)
    library.draft.require_readable()
    may_quote = (lambda ref: True) if with_quotes else partial(_is_public, workspace)
    shown = {p: PageCard(_for_others(library, p, may_quote)) for p in _chosen(library, pages)}
    return shown, LinkTargets(library)


def _chosen(library: Library, names: Sequence[str]) -> list[str]:
    allowed, chosen = library.pages(), []
    for name in names:
        start = Path(name).as_posix().removesuffix(".md").casefold()
        found = [
            p for p in allowed if f"{p.removesuffix('.md')}/".casefold().startswith(f"{start}/")
        ]
        if not found:
            raise UsageError(
                f"The wiki has no page or folder {name!r} that may be exported.",
                "Give a path such as people/priya-raman.md. Private pages and indexes stay out.",
            )
        chosen += found
    return sorted(set(chosen)) if names else allowed


def _is_public(workspace: Workspace, ref: str) -> bool:
    stored = workspace.archive.items.get(ref)
    return stored is not None and stored.item.genre is Genre.FEED


def _for_others(library: Library, path: str, may_quote: Callable[[str], bool]) -> WikiPage:
    """Without the quotes that may not be shown, also where the owner's editor has wrapped one."""
    page = WikiPage(path, library.page_text(library.draft.page(path)))
    lines = [line for block in page.blocks for line in lines_of(block)]
    kept = (line for line in lines if all(map(may_quote, _CITED.findall(line))))
    return WikiPage(path, page.text.removesuffix("\n".join(lines)) + "\n".join(kept))
