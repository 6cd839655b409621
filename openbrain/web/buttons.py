"""The buttons. Each makes its change and leads back to its page, which then offers to undo it."""

from urllib.parse import unquote

from starlette.exceptions import HTTPException
from starlette.responses import Response

from openbrain.actions import checkpoints, loops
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
    def change() -> None:
        if visit["action"] == "answer":
            loops.answer(visit.workspace, visit["id"], visit["text"])
        else:
            settle(visit)

    entry, head = checkpoints.change(visit.workspace, visit["id"], change)
    return redirect(_back(visit), did=visit["action"], entry=entry, head=head)


def undo(visit: Visit) -> Response:
    checkpoints.undo_at(visit.workspace, visit["head"])
    return redirect(_back(visit), did="undo", entry=visit.get("entry"))


def _back(visit: Visit) -> str:
    return unquote(visit.get("back", "/"))
