"""The buttons. Each makes its change and leads back to its page, which then offers to undo it."""

from urllib.parse import unquote

from starlette.exceptions import HTTPException
from starlette.responses import Response

from openbrain.actions import loops
from openbrain.actions.undo import undo as undo_last
from openbrain.errors import OpenBrainError
from openbrain.web.visit import Visit, redirect
from openbrain.wiki.entries import Status

_STATUSES = {"done": Status.DONE, "drop": Status.DROPPED, "reopen": Status.OPEN}


def settle(visit: Visit) -> loops.Commitment:
    action = visit["action"]
    if action == "snooze":
        return loops.snooze(visit.workspace, visit["id"], visit["when"])
    if action not in _STATUSES:
        raise HTTPException(404)
    return loops.set_status(visit.workspace, visit["id"], _STATUSES[action])


def act(visit: Visit) -> Response:
    wiki = visit.workspace.wiki
    with wiki.locked():
        before = wiki.read().find(visit["id"])
        if visit["action"] == "answer":
            loops.answer(visit.workspace, before.id, visit["text"])
        else:
            settle(visit)
        # After a click that changed nothing, an undo would take back something else.
        head = wiki.git.head() if wiki.read().get(before.id) != before else None
    return redirect(_back(visit), did=visit["action"], entry=before.id, head=head or "")


def undo(visit: Visit) -> Response:
    """Only while the change that the button stood for is still the last."""
    wiki = visit.workspace.wiki
    with wiki.locked():
        if wiki.git.head() != visit["head"]:
            raise OpenBrainError(
                "The wiki has changed since, so nothing was undone.",
                "See `openbrain log`, and go back with `openbrain undo`.",
            )
        undo_last(visit.workspace)
    return redirect(_back(visit), did="undo", entry=visit.get("entry"))


def _back(visit: Visit) -> str:
    return unquote(visit.get("back", "/"))
