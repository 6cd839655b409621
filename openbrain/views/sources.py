"""The head of each source's page."""

from openbrain.text.plural import count
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import escape_inline
from openbrain.workspace import Workspace, goal_of

REGION = "source"


def refresh(workspace: Workspace, draft: Draft) -> None:
    archive = workspace.archive
    sources = {layout.source_page(source.name): source for source in workspace.settings.sources}
    for path, source in sources.items():
        if path in draft.problems:
            continue
        page = draft.page(path, source.name, f"What the {source.kind} source brought.")
        state = count(archive.sources.item_count(source.name), "item")
        if unread := archive.queue.count(source.name):
            state += f", {unread:,} of them still unread"
        state += "."
        if archive.items.never_held_any() and REGION in page.regions:
            state = next(reversed(page.regions[REGION].lines[1:-1]), state)  # the other machine's
        goal = f"{'Paused. ' * source.paused}Goal: {escape_inline(goal_of(source))}"
        page.set_region(REGION, [goal, "", state])
    for path in () if archive.items.never_held_any() else draft.paths:
        left = path.startswith("sources/") and path not in sources and path not in draft.problems
        if left and REGION in draft.page(path).regions:
            draft.page(path).set_region(REGION, ["This source was removed."])
