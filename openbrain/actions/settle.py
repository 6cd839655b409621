"""Settling a commitment: done, dropped, or open again."""

from openbrain.actions.loops import Commitment, set_status
from openbrain.wiki.entries import Status
from openbrain.workspace import Workspace


def done(workspace: Workspace, prefix: str) -> Commitment:
    """Tick a commitment off."""
    return set_status(workspace, prefix, Status.DONE)


def drop(workspace: Workspace, prefix: str) -> Commitment:
    """Drop a commitment, so that it is not learnt again."""
    return set_status(workspace, prefix, Status.DROPPED)


def reopen(workspace: Workspace, prefix: str) -> Commitment:
    """Put a closed or archived commitment back on the list."""
    return set_status(workspace, prefix, Status.OPEN)
