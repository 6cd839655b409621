"""Each night's look at what is new: filing it under projects, and starting pages for new ones."""

from collections.abc import Sequence

from openbrain.sources.item import Genre, Item
from openbrain.text.digest import digest
from openbrain.views.projects import discovery
from openbrain.views.projects.conversations import Conversation, Name, size
from openbrain.views.projects.definitions import (
    Project,
    name_key,
    parts_of_title,
    projects_in,
    record_names,
    taken_names,
)
from openbrain.views.projects.discovery import Matter
from openbrain.views.projects.filing import WINDOW, Filing, conversations, follow, settled, window
from openbrain.views.projects.titles import spelled, title_for
from openbrain.views.sketches import Arrival
from openbrain.views.terms import GENERAL
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.ledger import FOUND
from openbrain.workspace import Workspace

MOST_WINDOWS = 6
"""A first import is searched this far back for projects. Older items only join them."""
MOST_NEW = 20
"""In one window."""
MOST_ALIASES = 5
SAMPLE = 60


def survey(workspace: Workspace, draft: Draft, arrivals: Sequence[Arrival]) -> None:
    """Weigh the arrivals among their neighbours in time, the newest first."""
    follow(workspace, draft)
    waiting = sorted((a for a in arrivals if a.genre is not Genre.BULK), key=lambda a: a.at)
    windows = 0
    while waiting:
        rows = window(workspace, waiting[-1].at)
        seen = {row.id for row in rows} | {waiting[-1].id}
        threads = {arrival.thread for arrival in waiting if arrival.id in seen}
        waiting = [arrival for arrival in waiting if arrival.id not in seen]
        if len(waiting) < WINDOW // 4:  # stragglers do not get a window each
            threads.update(arrival.thread for arrival in waiting)
            waiting = []
        rows += workspace.archive.sketches.of_threads(threads)
        filing = Filing(workspace, conversations(workspace, draft, rows))
        new = {each for each in filing.talk.all if each.thread in threads}
        filing.file(projects_in(draft), new)
        if (windows := windows + 1) <= MOST_WINDOWS:
            _Founding(workspace, draft, filing).take(discovery.matters(filing.talk, new))


class _Founding:
    def __init__(self, workspace: Workspace, draft: Draft, filing: Filing) -> None:
        self._workspace, self._draft, self._filing = workspace, draft, filing
        self._talk, self._named = filing.talk, taken_names(draft)

    def take(self, matters: list[Matter]) -> None:
        known = projects_in(self._draft)
        named = {each for p in known for name in p.names for each in self._talk.about(name)}
        chosen: list[Matter] = []
        for matter in matters:
            if digest(*matter.name) in self._named:
                continue
            taken = named.union(*self._held(matter, known, named), *(m.members for m in chosen))
            if not discovery.overlaps(matter, taken, named):
                chosen.append(matter)
                named |= matter.seeds
            elif host := next((m for m in chosen if self._names(matter, m.members)), None):
                host.aliases.append(matter.name)
                host.members |= matter.seeds
                named |= matter.seeds
            else:
                self._lend_name(matter, known)
        for matter in chosen[:MOST_NEW]:
            self._found(matter)
        projects = projects_in(self._draft)
        if changed := [project for project in projects if project not in known]:
            for project in changed:
                record_names(self._draft, project)
            self._filing.claim(projects, changed)
            settled(self._workspace, projects)

    def _held(
        self, matter: Matter, known: list[Project], named: set[Conversation]
    ) -> list[set[Conversation]]:
        """List each project's members, but for one that was merely found before a larger matter."""
        found = self._draft.ledger.all(FOUND)
        loose = {project.key for project in known if project.key in found and not project.includes}
        return [
            members
            for key, members in self._filing.members.items()
            if key not in loose or size(members & matter.seeds - named) <= size(members & named)
        ]

    def _names(self, matter: Matter, members: set[Conversation]) -> bool:
        return discovery.is_alias(self._talk, matter.name, members)

    def _lend_name(self, matter: Matter, known: list[Project]) -> None:
        """Give the name to the project that it turns out to be another name of."""
        for old in known:
            if old.path not in self._draft.problems and self._names(
                matter, self._filing.members[old.key]
            ):
                page = self._draft.page(old.path)
                project = Project.on(page)
                spelling = spelled(matter.name, self._items(matter))
                if (
                    spelling
                    and _adds(matter.name, project.names)
                    and len(project.aliases) < MOST_ALIASES
                ):
                    page.set_meta(aliases=[*project.aliases, spelling])
                    self._draft.ledger.set(FOUND, digest(*matter.name))
                return

    def _found(self, matter: Matter) -> None:
        items, names = self._items(matter), [matter.name]
        for alias in matter.aliases:
            names += [alias] * _adds(alias, names)
        spellings = {name: text for name in names if (text := spelled(name, items))}
        title = title_for(self._talk, matter, items)
        if matter.name not in spellings or not title:
            return
        path = layout.page_for("projects", title)
        ledger = self._draft.ledger
        named = any(digest(*name_key(part)) in self._named for part in parts_of_title(title))
        if named or self._draft.has_page(path) or ledger.deleted(path):
            return
        page = self._draft.page(path, title)
        page.set_meta(aliases=list(spellings.values())[:MOST_ALIASES])
        project = Project.on(page)
        for found in (project.key, *(digest(*name) for name in project.names)):
            ledger.set(FOUND, found)

    def _items(self, matter: Matter) -> list[Item]:
        """List a sample of what the owner and those they know wrote, the seeds first."""
        direct = (each for each in matter.members if each.direct)
        ordered = sorted(direct, key=lambda each: (each not in matter.seeds, each.thread))
        numbers = [number for each in ordered for number in each.items][:SAMPLE]
        return [
            stored.item
            for stored in filter(None, map(self._workspace.archive.items.by_id, numbers))
        ]


def _adds(name: Name, names: list[Name]) -> bool:
    """Tell whether it is a name of its own, and not a part or a longer form of one of these."""
    return not any(set(other) & set(name) - GENERAL for other in names)
