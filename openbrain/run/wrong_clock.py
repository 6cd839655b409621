"""Taking back what runs did only because the clock was ahead."""

from dataclasses import replace
from datetime import timedelta
from itertools import takewhile

from openbrain.wiki import history, layout
from openbrain.wiki.draft import Change, Draft
from openbrain.wiki.merge import merged
from openbrain.workspace import Workspace

DRIFT = timedelta(days=1)
MOST_RUNS = 14
"""If more runs than this lie ahead, it is the clock of this one that is wrong."""


def take_back(workspace: Workspace, draft: Draft, run: int) -> None:
    """Bring back what the last runs aged out, and fetch afresh, if they lie in the future."""
    archive, now = workspace.archive, workspace.settings.now()
    earlier = (each for each in archive.runs.recent(MOST_RUNS + 2) if each.id != run)
    ahead = [each.id for each in takewhile(lambda each: each.started > now + DRIFT, earlier)]
    if not 0 < len(ahead) <= MOST_RUNS or draft.problems:
        return
    names = set(map(history.run_action, ahead))
    git = workspace.wiki.git
    for action in (action for action in history.actions(git) if action.name in names):
        for change in history.changes_in(git, action):
            _bring_back(draft, change)
    for source in workspace.settings.sources:
        # Its cursor may say that all is fetched up to that day.
        if since := archive.sources.since(source.name):
            archive.sources.restart(source.name, since if since < now else None)


def _bring_back(draft: Draft, change: Change) -> None:
    before, after = change.before, change.after
    if not (before and after and (now := draft.get(after.id))) or before.archived:
        return
    if after.archived or after.section == layout.STALE:
        unaged = replace(after, page=before.page, section=before.section)
        draft.put(layout.filed(merged(after, now, unaged) or now))
