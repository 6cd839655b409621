"""Filing conversations under projects. One that is filed stays, until the owner says otherwise."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from openbrain.archive.sketches import SketchRow
from openbrain.sources.item import Genre
from openbrain.text.digest import digest
from openbrain.views.projects.conversations import Conversation, Conversations
from openbrain.views.projects.definitions import Project, projects_in, record_names, standing_keys
from openbrain.views.projects.likeness import Centre
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.lines import REF
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

WINDOW = 1200
"""So many items are weighed together: enough to tell rare words from common ones."""
MOST_THREADS = 2000
"""Of older ones, that a new name is looked for in."""
MONTHS = 12
"""Of `archive/`, in which loops are looked for."""
_DEFINITIONS = "project definitions"
_LOOP = re.compile(r" \^c-.*((?:\n[ \t].*)*)")
"""The lines under a commitment. The archive holds bookings and passing questions too."""


def window(workspace: Workspace, until: float) -> list[SketchRow]:
    """List the latest items up to a time. Posts are counted apart, or they would fill it."""
    sketches = workspace.archive.sketches
    written = sketches.latest((Genre.MESSAGE, Genre.DOCUMENT), until, WINDOW)
    return written + sketches.latest((Genre.FEED, Genre.RECORD), until, WINDOW // 3)


def conversations(
    workspace: Workspace, draft: Draft, rows: Iterable[SketchRow], *, bulk: bool = False
) -> Conversations:
    from openbrain.access.trust import TrustBook

    owner = workspace.settings.owner
    book = TrustBook(owner, workspace.archive.items, People(draft))
    distinct = {row.id: row for row in rows if bulk or row.genre != Genre.BULK}
    archived = sorted(path for path in draft.texts if path.startswith("archive/2"))[-MONTHS:]
    texts = (draft.texts.get(path, "") for path in (layout.COMMITMENTS, *archived))
    cited = {ref for text in texts for loop in _LOOP.findall(text) for ref in REF.findall(loop)}
    return Conversations(distinct.values(), owner, cache(book.knows), cited)


class Filing:
    """The projects' members among some conversations, kept in step with the archive."""

    def __init__(self, workspace: Workspace, talk: Conversations) -> None:
        self._archive, self.talk = workspace.archive, talk
        self.members = defaultdict[str, set[Conversation]](set)
        """By key. A project whose page is gone keeps its members, so that it is not found again."""
        for thread, key in self._archive.members.of_threads(talk.by_thread):
            self.members[key].add(talk.by_thread[thread])

    def add(self, key: str, each: Conversation) -> None:
        self.members[key].add(each)
        self._archive.members.add(key, each.thread)

    def file(self, projects: Sequence[Project], waiting: set[Conversation]) -> None:
        """File each under the projects that it names, or else under the one it is most like."""
        barred = {project.key: self._threads(project.excludes) for project in projects}
        pinned = {project.key: self._threads(project.includes) for project in projects}
        placed = {thread for threads in pinned.values() for thread in threads}
        free = {each for each in waiting if each.thread not in placed}
        for project in projects:
            for each in self.members[project.key] & waiting | self._named(project) & free:
                if each.thread not in barred[project.key]:
                    self.add(project.key, each)
            for thread in pinned[project.key]:
                self._archive.members.add(project.key, thread)
                if moved := self.talk.by_thread.get(thread):
                    self.members[project.key].add(moved)
        unfiled = free.difference(*(self.members[project.key] for project in projects))
        fits = defaultdict[Conversation, list[tuple[float, str]]](list)
        for project in projects if unfiled else ():
            centre = self._centre(project)
            for each in unfiled & centre.candidates():
                fit = 0 if each.thread in barred[project.key] else centre.fit(each)
                if fit >= 1 and not centre.is_beside(each):
                    fits[each].append((round(fit, 9), project.key))
        for each, fitting in fits.items():
            # A page of notes may be about several things. A thread seldom is.
            for _, key in [max(fitting)] if each.message else fitting:
                self.add(key, each)

    def claim(self, projects: Sequence[Project], changed: Sequence[Project]) -> None:
        """Give the `changed` projects what names them, was moved there, or is unfiled."""
        claimed = set[Conversation]().union(*map(self._named, changed))
        moved = self._threads(ref for project in changed for ref in project.includes)
        pinned = self._threads(ref for project in projects for ref in project.includes)
        for project in projects:
            merely_alike = self.members[project.key] & claimed - self._named(project)
            leaving = {each.thread for each in merely_alike} | moved
            for thread in leaving - self._threads(project.includes):
                self._archive.members.remove(project.key, thread)
                self.members[project.key] -= {self.talk.by_thread.get(thread)}
        unfiled = set(self.talk.all).difference(*(self.members[p.key] for p in projects))
        self.file(changed, {each for each in unfiled | claimed if each.thread not in pinned})

    def _named(self, project: Project) -> set[Conversation]:
        return set[Conversation]().union(*map(self.talk.about, project.names))

    def _centre(self, project: Project) -> Centre:
        """What it is like goes by what names it, so that it cannot drift."""
        own = {each for each in self.members[project.key] if each.direct}
        mentions = (each for name in project.names for each in self.talk.mentioning(name))
        seeds = self._named(project) & own or own or {each for each in mentions if each.direct}
        return Centre(self.talk, seeds, project.names)

    def _threads(self, refs: Iterable[str]) -> set[int]:
        return set(filter(None, map(self._archive.items.thread_of, refs)))


def follow(workspace: Workspace, draft: Draft) -> None:
    """File for each project that is new or redefined. One that lost a name is filed afresh."""
    archive, projects = workspace.archive, projects_in(draft)
    before = json.loads(archive.note(_DEFINITIONS) or "{}")
    changed = [project for project in projects if before.get(project.key) != _parts(project)]
    for key in before.keys() - standing_keys(draft):  # undone or forgotten
        archive.members.clear(key)
    threads = set[int]()
    for project in changed:
        threads |= archive.members.threads(project.key)
        if set(before.get(project.key, ())) - set(_parts(project)):
            archive.members.clear(project.key)
        for thread in filter(None, map(archive.items.thread_of, project.excludes)):
            archive.members.remove(project.key, thread)
        record_names(draft, project)
        for name in project.names:
            threads.update(archive.sketches.threads_with(name, MOST_THREADS))
    if changed:
        rows = window(workspace, workspace.settings.now().timestamp())
        talk = conversations(workspace, draft, rows + archive.sketches.of_threads(threads))
        Filing(workspace, talk).claim(projects, changed)
    if changed or len(before) != len(projects):
        settled(workspace, projects)


def settled(workspace: Workspace, projects: Iterable[Project]) -> None:
    """Put on record that the members are filed by these definitions."""
    definitions = {project.key: _parts(project) for project in projects}
    workspace.archive.set_note(_DEFINITIONS, json.dumps(definitions))


def _parts(project: Project) -> list[str]:
    """Digests, so that the archive keeps no name which the owner may have forgotten."""
    moved = [("in", ref) for ref in project.includes] + [("out", ref) for ref in project.excludes]
    return sorted(digest(*part) for part in (*project.names, *moved))
