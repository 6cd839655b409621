"""The owner's say over projects. Each verb edits front matter, which the owner may also type."""

import uuid
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from openbrain.access.audience import OWNER, PUBLIC
from openbrain.access.visibility import Visibility
from openbrain.actions.editing import editing
from openbrain.actions.projects import named
from openbrain.archive.items import Stored, identity_of
from openbrain.errors import UsageError
from openbrain.search.reading import Library
from openbrain.text.clean import one_line
from openbrain.text.digest import digest
from openbrain.text.words import words
from openbrain.views.projects.definitions import (
    MOST_WORDS,
    Project,
    name_key,
    parts_of_title,
    projects_in,
)
from openbrain.views.projects.filing import follow, settled
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.history import PROJECT_COMMAND
from openbrain.wiki.ledger import FOUND, HIDDEN
from openbrain.wiki.page import WikiPage
from openbrain.wiki.regions import retitle, typed_lines
from openbrain.workspace import Workspace

LONGEST_TITLE = 80


def create(workspace: Workspace, title: str, aliases: Sequence[str] = ()) -> str:
    """Start a project, and file under it what goes by its title or aliases. Returns its page."""
    with _editing(workspace, "Create a project") as draft:
        page = _new_page(draft, title)
        _extend(page, "aliases", (one_line(alias) for alias in aliases))
    return page.path


def rename(workspace: Workspace, name: str, title: str) -> str:
    """The page keeps its path, so links hold, and its old title as an alias."""
    project = _find(workspace, name)
    with _editing(workspace, "Rename a project") as draft:
        page = _page(draft, project)
        retitle(page, _checked(draft, title, but=project))
        _extend(page, "aliases", parts_of_title(project.title))
        draft.ledger.remove(FOUND, project.key)
    return page.path


def merge(workspace: Workspace, name: str, into: str) -> str:
    """Give one project the names, items and notes of another, whose page goes."""
    going, staying = _find(workspace, name), _find(workspace, into)
    if going == staying:
        raise UsageError(f"Both names mean {going.title}.", "Name two projects.")
    with _editing(workspace, "Merge two projects") as draft:
        old, page = _page(draft, going), _page(draft, staying)
        hidden = [each for each in (old, page) if _is_hidden(workspace, draft, each)]
        if old.private != page.private or (len(hidden) == 1 and typed_lines(hidden[0])):
            raise UsageError("Only one of the two is private.", "Mark both, or neither.")
        _extend(page, "aliases", (*parts_of_title(going.title), *going.aliases))
        _extend(page, "includes", going.includes)
        workspace.archive.members.hand_over(going.key, staying.key)
        theirs = workspace.archive.members.threads(staying.key)
        barred = (*staying.excludes, *going.excludes)
        kept = [ref for ref in barred if workspace.archive.items.thread_of(ref) not in theirs]
        if barred:
            page.set_meta(excludes=kept)
        settled(workspace, [p for p in projects_in(draft) if p.key != staying.key])
        _remove(draft, old, heir=page)
    return page.path


def split(workspace: Workspace, name: str, title: str, refs: Sequence[str] = ()) -> str:
    """Make a new project of these threads, and of those that go by the new title."""
    project, items = _find(workspace, name), [_item(workspace, ref) for ref in refs]
    archive = workspace.archive
    with _editing(workspace, "Split a project") as draft:
        old, new = _page(draft, project), _new_page(draft, title)
        if old.private:
            new.set_meta(private="true")
        given = Project.on(new)
        kept = [alias for alias in project.aliases if name_key(alias) not in given.names]
        if len(kept) < len(project.aliases):
            old.set_meta(aliases=kept)
        _extend(new, "includes", (stored.ref for stored in items))
        shared = archive.members.threads(project.key)
        follow(workspace, draft)
        members = archive.members.of(given.key)
        if not members:
            raise UsageError(
                f"No thread goes by {given.title!r}.",
                f"Name the threads too: `openbrain project threads {project.path}` lists them.",
            )
        firsts = {member.thread: member.ref for member in members if member.thread in shared}
        for ref in firsts.values():
            _release(workspace, old, ref)
    return new.path


def dismiss(workspace: Workspace, name: str) -> str:
    """Remove a project for good. Its items stay, and anything noted on it moves to `notes/`."""
    project = _find(workspace, name)
    with _editing(workspace, "Dismiss a project") as draft:
        page, heir = _page(draft, project), None
        if page.entries or typed_lines(page) or page.private:
            hidden = _is_hidden(workspace, draft, page)
            heir = draft.page(_free_path(draft, "notes", project.title), project.title)
            if hidden:
                heir.set_meta(private="true")
        for member in workspace.archive.members.of(project.key) if page.private else ():
            if stored := workspace.archive.items.by_id(member.id):
                draft.ledger.set(HIDDEN, identity_of(stored.item.kind, stored.item.key))
        _remove(draft, page, heir)
    return project.path


def move(workspace: Workspace, ref: str, to: str | None) -> str:
    """Put an item's thread in one project, or in none. Returns that project's page, if any."""
    stored, target = _item(workspace, ref), _find(workspace, to) if to else None
    archive = workspace.archive
    with _editing(workspace, "Move a thread") as draft:
        holders = {key for _, key in archive.members.of_threads([stored.thread])}
        for project in projects_in(draft):
            if target and project.key == target.key:
                page = _page(draft, project)
                _strike(workspace, page, "excludes", stored.thread)
                _strike(workspace, page, "includes", stored.thread)
                _extend(page, "includes", [stored.ref])
            elif project.key in holders:
                _release(workspace, _page(draft, project), stored.ref)
    return target.path if target else ""


def _editing(workspace: Workspace, summary: str) -> AbstractContextManager[Draft]:
    return editing(workspace, summary, action=PROJECT_COMMAND + uuid.uuid4().hex[:12])


def _find(workspace: Workspace, name: str) -> Project:
    return named(Library(workspace, OWNER), name)


def _item(workspace: Workspace, ref: str) -> Stored:
    """An entry's id stands for the item that it cites first."""
    found = Library(workspace, OWNER).find(ref)
    cited = [workspace.archive.items.get(each.ref) for each in getattr(found, "evidence", ())]
    if stored := found if isinstance(found, Stored) else next(filter(None, cited), None):
        return stored
    raise UsageError(f"{ref!r} is no item.", "Give a ref as it stands at the end of a line.")


def _page(draft: Draft, project: Project) -> WikiPage:
    if problem := draft.problems.get(project.path):
        raise problem
    return draft.page(project.path)


def _is_hidden(workspace: Workspace, draft: Draft, page: WikiPage) -> bool:
    """Whether it is marked, or is kept from agents for the items that it rests on."""
    return not Visibility(workspace, PUBLIC, draft).allows_page(page.path)


def _checked(draft: Draft, typed: str, but: Project | None = None) -> str:
    title = one_line(typed)
    if not words(title) or len(title.split()) > MOST_WORDS or len(title) > LONGEST_TITLE:
        raise UsageError(
            f"A title has one to {MOST_WORDS} words and at most {LONGEST_TITLE} characters.",
            "Choose another.",
        )
    for other in projects_in(draft):
        if words(other.title) == words(title) and other != but:
            raise UsageError(f"{other.path} has that title.", "Choose another, or merge the two.")
    return title


def _new_page(draft: Draft, typed: str) -> WikiPage:
    title = _checked(draft, typed)
    path = _free_path(draft, "projects", title)
    draft.ledger.remove("deleted", digest(path))
    draft.ledger.remove(FOUND, digest(path))
    return draft.page(path, title)


def _free_path(draft: Draft, folder: str, title: str) -> str:
    names = (title, *(f"{title[:50]} {number}" for number in range(2, len(draft.paths) + 3)))
    paths = (layout.page_for(folder, name) for name in names)
    return next(path for path in paths if not draft.has_page(path))


def _extend(page: WikiPage, key: str, values: Iterable[str]) -> None:
    before: tuple[str, ...] = getattr(Project.on(page), key)
    if (after := tuple(dict.fromkeys(filter(None, (*before, *values))))) != before:
        page.set_meta(**{key: after})


def _strike(workspace: Workspace, page: WikiPage, key: str, thread: int | None) -> None:
    before: tuple[str, ...] = getattr(Project.on(page), key)
    after = tuple(ref for ref in before if workspace.archive.items.thread_of(ref) != thread)
    if after != before:
        page.set_meta(**{key: after})


def _release(workspace: Workspace, page: WikiPage, ref: str) -> None:
    _strike(workspace, page, "includes", workspace.archive.items.thread_of(ref))
    _extend(page, "excludes", [ref])


def _remove(draft: Draft, page: WikiPage, heir: WikiPage | None) -> None:
    if heir:
        if typed := typed_lines(page):
            heir.blocks.extend([*typed, ""] if heir.blocks[-1:] == [""] else ["", *typed, ""])
            draft.reload(heir.path, heir.text)
        for entry in list(page.entries.values()):
            draft.put(replace(entry, page=heir.path))
    draft.delete_page(page.path)
    draft.ledger.delete_page(page.path)
