"""Generated pages: today, people, projects and themes."""

from openbrain.views import (
    contests,
    gap_answers,
    index,
    links,
    namesakes,
    news,
    sources,
    subjects,
    themes,
    today,
)
from openbrain.views.people import firms
from openbrain.views.people import page as people
from openbrain.views.projects import page as projects
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.people import People
from openbrain.workspace import Workspace


def settle(workspace: Workspace, draft: Draft) -> None:
    """Act on the owner's answers, and on addresses that they added to a person's page."""
    if draft.problems:
        return  # an answer may bear on any page
    known = People(draft)
    for address in known.remember():
        namesakes.read_again(workspace, address)
    namesakes.settle(workspace, draft, known)
    known.remember()
    contests.settle(draft)
    gap_answers.settle(draft, known)


def refresh(workspace: Workspace, draft: Draft) -> None:
    """Rewrite every generated part. The same wiki on the same day gives the same text."""
    settle(workspace, draft)
    known = People(draft)
    links.mend(draft, known)
    projects.refresh(workspace, draft)
    people.refresh(workspace, draft, known)
    firms.refresh(draft, known)
    subjects.refresh(workspace, draft)
    sources.refresh(workspace, draft)
    private = _private_entries(draft)
    news.refresh(workspace, draft, private)
    themes.refresh(draft)
    today.refresh(workspace, draft)
    index.refresh(workspace, draft)


def refresh_dated(workspace: Workspace, draft: Draft) -> None:
    """Rewrite only what the date or the brain's health can change, in a wiki that is up to date."""
    projects.refresh(workspace, draft)
    themes.refresh(draft)
    today.refresh(workspace, draft)
    index.refresh(workspace, draft, only=("", "projects"))


def _private_entries(draft: Draft) -> list[Entry]:
    found: list[Entry] = []
    for path in draft.paths:
        if not path.startswith("archive/") or "private" in draft.texts.get(path, "private").lower():
            page = draft.page(path)
            whole = page.private
            found += (entry for entry in page.entries.values() if whole or entry.private)
    return sorted(found, key=lambda entry: entry.id)
