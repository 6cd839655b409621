"""Whether this machine syncs and with which key, and turning that off."""

from openbrain.errors import OpenBrainError, UsageError
from openbrain.health import chores
from openbrain.sync import remote
from openbrain.sync.keys import SyncKey
from openbrain.workspace import Workspace


def is_on(workspace: Workspace) -> bool:
    """Tell whether the wiki has a remote."""
    return bool(remote.url_of(workspace.wiki.git))


def turn_off(workspace: Workspace) -> None:
    """Forget the remote. What it holds stays there."""
    remote.configure(workspace.wiki.git, {})
    chores.clear(workspace, chores.Chore.SYNC)


def key_of(workspace: Workspace) -> str:
    """Return the remote's key, for another machine."""
    key_id = remote.option(workspace.wiki.git, remote.KEY_ID)
    if not key_id:
        raise UsageError("This brain has no encrypted remote.", "See `openbrain sync --help`.")
    if not (key := SyncKey.stored(key_id)):
        raise OpenBrainError("This machine has lost the key.", "Try another one that syncs.")
    return key.text
