"""`themes.md`: subjects on which what the owner reads meets what they work on."""

import re

from openbrain.text.digest import digest
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import resolve
from openbrain.wiki.regions import lines_in
from openbrain.workspace import Workspace

PAGE = "themes.md"
REGION = "themes"
NONE = "None now. A theme comes when newsletters, feeds or posts bear on what you work on."

_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\\\]])*)\]\(([^\s():]+\.md)\)")


def refresh(draft: Draft) -> None:
    """Make the page if there is none, and unlink the projects that have gone."""

    def alive(found: re.Match[str]) -> str:
        return found[0] if draft.has_page(resolve(found[2], PAGE)) else found[1]

    if not draft.has_page(PAGE):
        draft.page(PAGE, "Themes", "What you read that bears on what you work on.")
        draft.page(PAGE).set_meta(type="themes")
    if PAGE not in draft.problems:
        lines = (_LINK.sub(alive, line) for line in lines_in(draft.page(PAGE), REGION))
        draft.page(PAGE).set_region(REGION, _unstruck(draft, list(lines)) or [NONE])


def write(workspace: Workspace) -> None:
    """Find the themes afresh, if items have come or gone. It follows indexing, for the vectors."""
    archive = workspace.archive
    state = digest(str(archive.items.revision()), workspace.settings.search.encoder)
    if archive.items.never_held_any() or archive.note(REGION) == state:
        return
    from openbrain.views.themes.page import lines_of_themes

    lines = lines_of_themes(workspace, workspace.wiki.read())
    with workspace.wiki.edit("Find themes") as draft:
        # Something may have been forgotten meanwhile.
        unchanged = state == digest(
            str(archive.items.revision()), workspace.settings.search.encoder
        )
        if unchanged and draft.has_page(PAGE) and PAGE not in draft.problems:
            draft.page(PAGE).set_region(REGION, lines)
            refresh(draft)
            archive.set_note(REGION, state)


def _unstruck(draft: Draft, lines: list[str]) -> list[str]:
    """Leave out what the owner deleted, and the items under a theme that they deleted."""
    kept, gone = [], False
    for line in lines:
        gone = gone if line.startswith(" ") else draft.ledger.struck(PAGE, line)
        kept += [line] * (not (gone or draft.ledger.struck(PAGE, line)))
    return kept
