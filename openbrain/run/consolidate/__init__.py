"""The end of every night, quiet or not: keeping the wiki short and its people straight."""

from openbrain import views as pages
from openbrain.run.consolidate import (
    ageing,
    duplicates,
    logistics,
    meetings,
    people,
    strays,
    survey,
)
from openbrain.run.consolidate.supersede import supersede
from openbrain.views.sketches import sketch_new
from openbrain.wiki.draft import Draft
from openbrain.wiki.questions import retire_questions
from openbrain.workspace import Workspace


def consolidate(workspace: Workspace, draft: Draft) -> None:
    """Doing it again on the same day changes nothing."""
    pages.settle(workspace, draft)
    people.confirm(workspace, draft)
    ageing.shelve_dead_promises(draft)
    retire_questions(draft)  # makes room for those that the survey may ask
    file_arrivals(workspace, draft)
    duplicates.merge(draft)
    supersede(draft)
    logistics.merge(draft, workspace.archive.items)
    people.link(draft)
    age(workspace, draft)


def age(workspace: Workspace, draft: Draft) -> None:
    """Do the part of `consolidate` that the date alone can call for."""
    meetings.note_held(workspace.archive, draft)
    ageing.shelve_dead_promises(draft)
    retire_questions(draft)
    ageing.archive_the_past(draft)
    ageing.note_listed(draft)
    ageing.delete_uncited_items(workspace, draft)


def file_arrivals(workspace: Workspace, draft: Draft) -> None:
    """Give new people and projects their pages, and file what has come under them."""
    arrivals = sketch_new(workspace.archive)
    survey.survey(workspace, draft)
    if arrivals:
        from openbrain.views.projects.survey import survey as find_projects

        find_projects(workspace, draft, arrivals)
    strays.gather(workspace, draft)
