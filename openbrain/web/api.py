"""The JSON API. Its values are those of the commands' `--json`."""

import msgspec
from starlette.responses import Response

from openbrain.access.audience import OWNER
from openbrain.actions import loops, pages
from openbrain.actions import search as searching
from openbrain.actions.background_run import start_run
from openbrain.actions.draft import draft
from openbrain.actions.people import people as people_of
from openbrain.actions.prep import prep as prep_for
from openbrain.actions.projects import projects as projects_of
from openbrain.actions.status import health_of
from openbrain.actions.status import status as status_of
from openbrain.actions.today import as_json
from openbrain.actions.today import today as agenda_of
from openbrain.actions.undo import log as log_of
from openbrain.actions.undo import undo as undo_change
from openbrain.errors import OpenBrainError
from openbrain.web import verbs
from openbrain.web.visit import Visit

UNDO_HEADER = "Undo-Target"


def version(visit: Visit) -> Response:
    return _json({"version": visit.version})


def status(visit: Visit) -> Response:
    return _json(status_of(visit.workspace))


def today(visit: Visit) -> Response:
    return _json(as_json(visit.workspace, agenda_of(visit.workspace)))


def commitments(visit: Visit) -> Response:
    return _json(loops.commitments(visit.workspace, OWNER, all=visit.flag("all")))


def questions(visit: Visit) -> Response:
    return _json(loops.questions(visit.workspace, OWNER, all=visit.flag("all")))


def replies(visit: Visit) -> Response:
    return _json(loops.replies(visit.workspace, OWNER))


def people(visit: Visit) -> Response:
    return _json(people_of(visit.workspace, OWNER))


def projects(visit: Visit) -> Response:
    return _json(projects_of(visit.workspace, OWNER, dormant=visit.flag("all"), items=True))


def log(visit: Visit) -> Response:
    return _json(log_of(visit.workspace))


def search(visit: Visit) -> Response:
    top_k, source = visit.number("k", 5), visit.get("source") or None
    return _json(searching.search(visit.workspace, visit["q"], OWNER, top_k=top_k, source=source))


def read(visit: Visit) -> Response:
    return _json(pages.read(visit.workspace, visit["ref"]))


def letter(visit: Visit) -> Response:
    return _json(draft(visit.workspace, visit["id"], OWNER))


def prep(visit: Visit) -> Response:
    return _json(prep_for(visit.workspace, visit.get("who"), OWNER))


def add(visit: Visit) -> Response:
    [added], headers = _change(visit, "add")
    return _json(added, headers)


def change_one(visit: Visit) -> Response:
    [changed], headers = _change(visit, visit["action"])
    return _json(changed, headers)


def change_several(visit: Visit) -> Response:
    return _json(*_change(visit, visit["action"]))


def change_project(visit: Visit) -> Response:
    return _json({"page": verbs.change_project(visit, visit["action"]) or None})


def undo(visit: Visit) -> Response:
    """Take back the `target`, or with none given the last change.

    An empty target is what a call that changed nothing was given, so it undoes nothing.
    """
    if visit.values.get("target") == "":
        raise OpenBrainError("That call changed nothing, so nothing was undone.")
    return _json(undo_change(visit.workspace, visit.get("target")))


def run(visit: Visit) -> Response:
    start_run(visit.workspace)
    return _json(health_of(visit.workspace))


def _change(visit: Visit, action: str) -> tuple[list[loops.Described], dict[str, str]]:
    entries, target = verbs.change_entries(visit, action)
    return [loops.described(visit.workspace, entry) for entry in entries], {UNDO_HEADER: target}


def _json(value: object, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), headers=headers, media_type="application/json")
