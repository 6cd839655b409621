"""Undo for a button: it takes back its own change, and only while that is the last."""

from collections.abc import Callable

from openbrain.actions.undo import undo
from openbrain.errors import OpenBrainError
from openbrain.workspace import Workspace


def change(workspace: Workspace, prefix: str, act: Callable[[], object]) -> tuple[str, str]:
    """Call `act`. Return the entry's id, and the checkpoint to undo if the entry changed."""
    wiki = workspace.wiki
    with wiki.locked():
        before = wiki.read().find(prefix)
        act()
        changed = wiki.read().get(before.id) != before
        return before.id, (wiki.git.head() or "") if changed else ""


def undo_at(workspace: Workspace, checkpoint: str) -> None:
    with workspace.wiki.locked():
        if workspace.wiki.git.head() != checkpoint:
            raise OpenBrainError(
                "The wiki has changed since, so nothing was undone.",
                "See `openbrain log`, and go back with `openbrain undo`.",
            )
        undo(workspace)
