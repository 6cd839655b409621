"""The log of runs and commands, and taking the last one back."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from openbrain.actions.editing import editing
from openbrain.config.locks import is_held
from openbrain.errors import OpenBrainError
from openbrain.run.report import Changed, listed
from openbrain.wiki import history
from openbrain.wiki.log import log_changes
from openbrain.workspace import Workspace

_AGAIN = "Run `openbrain undo` again to take back what came before it."


@dataclass(frozen=True)
class Logged:
    at: datetime
    summary: str
    changes: list[Changed]
    id: str
    """What `undo` takes as its target. Empty for a hand edit."""


def log(workspace: Workspace, limit: int = 10) -> list[Logged]:
    """List the latest runs, commands and hand edits that changed an entry, newest first."""
    with workspace.wiki.locked():
        actions = history.actions(workspace.wiki.git)
        return list(islice(filter(None, (_logged(workspace, a) for a in actions)), limit))


def undo_target(workspace: Workspace) -> str:
    """Return the id of the run or command that can be undone now, or nothing."""
    with workspace.wiki.locked():
        last = _last(workspace)
    return last.name if last and not last.name.startswith(history.FORGET) else ""


def undo(workspace: Workspace, target: str = "") -> Logged:
    """Reverse the last run or command that changed an entry. Repeat to go further back.

    With a `target`, nothing else is ever reversed: if another came since, that is an error.
    """
    with workspace.wiki.locked():
        last = _last(workspace)
        if target and not (last and last.name == target):
            raise OpenBrainError(
                "That is no longer the last change, so nothing was undone.",
                "See `openbrain log`, and go back step by step with `openbrain undo`.",
            )
        if not last:
            raise OpenBrainError("There is nothing to undo.", "See `openbrain log`.")
        if last.name.startswith(history.RUN) and is_held(workspace.home, "run"):
            raise OpenBrainError(
                "A run is in progress, so nothing was undone.", "Try again when it has ended."
            )
        if last.name.startswith(history.FORGET):
            with workspace.wiki.edit("Pass over a forget") as draft:
                draft.ledger.set("undone", last.name)
            raise OpenBrainError("The last command was `forget`, which cannot be undone.", _AGAIN)
        if not target and workspace.archive.note(history.IDLE) not in (None, "", last.name):
            workspace.archive.set_note(history.IDLE, None)
            raise OpenBrainError(
                "The last command changed no entry, so nothing was undone.", _AGAIN
            )
        with editing(workspace, f"Undo: {last.summary}", action=f"undo-{last.name}") as draft:
            history.reverse(workspace.wiki.git, last, draft)
            log_changes(draft, "Undo", draft.changes.values())
            workspace.archive.set_note(history.IDLE, None)
            draft.ledger.set("undone", last.name)
        pages = [replace(page, verb="took back") for page in _pages_written(workspace, last)]
        return Logged(last.at, last.summary, listed(draft.changes.values()) + pages, last.name)


def _last(workspace: Workspace) -> history.Action | None:
    """Find the latest forget, or run or command that changed an entry, that still stands."""
    undone = workspace.wiki.read().ledger.all("undone")
    for action in history.actions(workspace.wiki.git):
        if action.name not in undone and (
            action.name.startswith(history.FORGET)
            or (
                action.name.startswith((history.RUN, history.COMMAND))
                and _logged(workspace, action)
            )
        ):
            return action
    return None


def _logged(workspace: Workspace, action: history.Action) -> Logged | None:
    changes = listed(history.changes_in(workspace.wiki.git, action))
    changes += _pages_written(workspace, action)
    return Logged(action.at, action.summary, changes, action.name) if changes else None


def _pages_written(workspace: Workspace, action: history.Action) -> list[Changed]:
    paths = history.pages_written(workspace.wiki.git, action)
    return [Changed("wrote", path, path, None, None) for path in paths]
