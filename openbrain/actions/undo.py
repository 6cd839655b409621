"""The log of runs and commands, and taking the last one back."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from openbrain.actions.editing import editing
from openbrain.errors import OpenBrainError
from openbrain.run.report import Changed, listed
from openbrain.wiki import history
from openbrain.wiki.log import log_changes
from openbrain.workspace import Workspace


@dataclass(frozen=True)
class Logged:
    at: datetime
    summary: str
    changes: list[Changed]


def log(workspace: Workspace, limit: int = 10) -> list[Logged]:
    """The latest runs, commands and hand edits that changed an entry, newest first."""
    with workspace.wiki.locked():
        actions = history.actions(workspace.wiki.git)
        return list(islice(filter(None, (_logged(workspace, a) for a in actions)), limit))


def undo(workspace: Workspace) -> Logged:
    """Reverse the last run or command that changed an entry. Repeat to go further back."""
    with workspace.wiki.locked():
        actions = history.actions(workspace.wiki.git)
        undone = workspace.wiki.read().ledger.all("undone")
        for action in (action for action in actions if action.name not in undone):
            if action.name.startswith("forget-"):
                with workspace.wiki.edit("Pass over a forget") as draft:
                    draft.ledger.set("undone", action.name)
                raise OpenBrainError(
                    "The last command was `forget`, which cannot be undone.",
                    "Run `openbrain undo` again to take back what came before it.",
                )
            if action.name.startswith(("run-", "command-")) and _logged(workspace, action):
                with editing(
                    workspace, f"Undo: {action.summary}", action=f"undo-{action.name}"
                ) as draft:
                    history.reverse(workspace.wiki.git, action, draft)
                    log_changes(draft, "Undo", draft.changes.values())
                    draft.ledger.set("undone", action.name)
                return Logged(action.at, action.summary, listed(draft.changes.values()))
    raise OpenBrainError("There is nothing to undo.", "See `openbrain log`.")


def _logged(workspace: Workspace, action: history.Action) -> Logged | None:
    changes = listed(history.changes_in(workspace.wiki.git, action))
    return Logged(action.at, action.summary, changes) if changes else None
