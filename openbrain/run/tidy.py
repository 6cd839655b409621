"""The end of a run: consolidating and rewriting the generated pages, no more than is needed."""

from importlib import metadata

from openbrain import views as pages
from openbrain.run.consolidate import age, consolidate
from openbrain.text.digest import digest
from openbrain.views.themes import PAGE as THEMES
from openbrain.wiki.draft import Change, Draft
from openbrain.wiki.history import run_action
from openbrain.wiki.log import log_changes
from openbrain.workspace import Workspace

_TIDIED = "tidied"


def tidy(workspace: Workspace, number: int) -> dict[str, Change]:
    """Tidy the wiki as part of a run, and return what that changed.

    If nothing but the date has changed since the last time, only what depends on it is done.
    """
    with workspace.wiki.edit("Tidy the wiki", run_action(number)) as draft:
        if still := is_tidy(workspace, draft):
            age(workspace, draft)
        if still and not draft.changes and is_tidy(workspace, draft):
            pages.refresh_dated(workspace, draft)
        else:
            if not draft.problems:
                consolidate(workspace, draft)
                log_changes(draft, "Tidying", draft.changes.values())
            pages.refresh(workspace, draft)
    workspace.archive.set_note(_TIDIED, None if draft.problems else _state(workspace, draft))
    return draft.changes


def is_tidy(workspace: Workspace, draft: Draft) -> bool:
    """True if the pages, items, settings, brief and release are as the last `tidy` left them."""
    return not draft.problems and workspace.archive.note(_TIDIED) == _state(workspace, draft)


def _state(workspace: Workspace, draft: Draft) -> str:
    inputs = (metadata.version("openbrain"), workspace.settings, workspace.archive.items.revision())
    # Themes are written after the tidying, and no other page rests on them.
    texts = (part for page in sorted(draft.texts.items()) if page[0] != THEMES for part in page)
    return digest(repr(inputs), workspace.brief(), *texts)
