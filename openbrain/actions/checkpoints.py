"""Learning what to undo after a command, so that a button takes back its own change or none."""

from collections.abc import Callable
from typing import TypeVar

from openbrain.actions.undo import undo_target
from openbrain.wiki import history
from openbrain.workspace import Workspace

T = TypeVar("T")


def undoable(workspace: Workspace, command: Callable[[], T]) -> tuple[T, str]:
    """Return the command's result and its target for `undo`, which is empty if it did nothing."""
    with workspace.wiki.locked():
        earlier = {action.name for action in history.actions(workspace.wiki.git)}
        result = command()
        target = undo_target(workspace)
    return result, "" if target in earlier else target
