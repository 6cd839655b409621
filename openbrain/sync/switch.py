"""Whether this machine syncs, and turning that off."""

from openbrain.sync import remote
from openbrain.workspace import Workspace


def is_on(workspace: Workspace) -> bool:
    """True if the wiki has a remote."""
    return bool(remote.url_of(workspace.wiki.git))


def turn_off(workspace: Workspace) -> None:
    """Forget the remote. What it holds stays there."""
    remote.set_url(workspace.wiki.git, "")
