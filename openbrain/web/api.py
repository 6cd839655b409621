"""The JSON API. Its values are those of the commands' `--json`."""

import msgspec
from starlette.responses import Response

from openbrain import search as searching
from openbrain.access.audience import OWNER
from openbrain.actions import loops, pages
from openbrain.actions.status import status as status_of
from openbrain.actions.undo import undo as undo_last
from openbrain.web import buttons
from openbrain.web.visit import Visit


def version(visit: Visit) -> Response:
    return _json({"version": visit.version})


def status(visit: Visit) -> Response:
    return _json(status_of(visit.workspace))


def commitments(visit: Visit) -> Response:
    return _json(loops.commitments(visit.workspace, OWNER, all=_wants_all(visit)))


def questions(visit: Visit) -> Response:
    return _json(loops.questions(visit.workspace, OWNER, all=_wants_all(visit)))


def search(visit: Visit) -> Response:
    top_k, source = visit.number("k", 5), visit.get("source") or None
    return _json(searching.search(visit.workspace, visit["q"], OWNER, top_k=top_k, source=source))


def read(visit: Visit) -> Response:
    return _json(pages.read(visit.workspace, visit["ref"]))


def settle(visit: Visit) -> Response:
    return _json(buttons.settle(visit))


def answer(visit: Visit) -> Response:
    return _json(loops.answer(visit.workspace, visit["id"], visit["text"]))


def undo(visit: Visit) -> Response:
    return _json(undo_last(visit.workspace))


def _wants_all(visit: Visit) -> bool:
    return visit.get("all", "false").lower() not in ("false", "0")


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")
