"""The Projects, People and Prepare pages, and the controls over a project's threads."""

from starlette.responses import Response

from openbrain.access.audience import OWNER
from openbrain.actions import people as people_actions
from openbrain.actions import projects as project_actions
from openbrain.actions.loops import Described
from openbrain.actions.overview import entries_by_id
from openbrain.actions.prep import prep as prep_for
from openbrain.web.visit import Visit
from openbrain.wiki.entries import Entry


def projects(visit: Visit) -> Response:
    cards = project_actions.projects(visit.workspace, OWNER, dormant=True)
    return visit.render("projects.html", cards=cards)


def people(visit: Visit) -> Response:
    return visit.render("people.html", cards=people_actions.people(visit.workspace, OWNER))


def prep(visit: Visit) -> Response:
    brief = prep_for(visit.workspace, visit.get("who"), OWNER)
    by_id = entries_by_id(visit.workspace)

    def entries_of(listed: list[Described]) -> list[Entry]:
        return [by_id[each.id] for each in listed if each.id in by_id]

    return visit.render("prep.html", brief=brief, entries_of=entries_of)


def of_project(visit: Visit, path: str) -> dict[str, object]:
    """Return its threads, and the projects with which it could merge or share them."""
    cards = project_actions.projects(visit.workspace, OWNER, dormant=True)
    if path not in {card.page for card in cards}:
        return {}
    others = [card for card in cards if card.page != path]
    return {"others": others, "threads": project_actions.threads(visit.workspace, path, OWNER)}


def filing_of(visit: Visit, ref: str) -> dict[str, object]:
    """Return the projects that hold an item, and all to which it could move."""
    return {
        "projects": project_actions.projects(visit.workspace, OWNER, dormant=True),
        "holders": project_actions.projects_of(visit.workspace, ref, OWNER),
    }
