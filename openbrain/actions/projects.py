"""Listing the owner's projects, and reading one."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, datetime

from openbrain.access.audience import Audience
from openbrain.actions.lookup import page_named
from openbrain.archive.sketches import Member
from openbrain.search.reading import Library
from openbrain.views.projects import page as project_page
from openbrain.views.projects.definitions import MOST_WORDS, Project, projects_in
from openbrain.views.terms import subject_of
from openbrain.wiki.entries import Direction, Entry
from openbrain.wiki.front_matter import texts
from openbrain.wiki.regions import CitedLine, lines_in, links_in, read_line
from openbrain.workspace import Workspace


@dataclass(frozen=True)
class ProjectItem:
    ref: str
    at: datetime


@dataclass(frozen=True, kw_only=True)
class ProjectCard:
    title: str
    page: str
    aliases: list[str]
    dormant: bool
    last_news: date | None
    standing: list[CitedLine]
    """Where it stands: the sentences that a model wrote, or else those chosen from its items."""
    next_step: str
    """The id of the commitment that comes first, if there is one."""
    next_text: str
    next_from: str
    """Who owes that step, unless the owner does."""
    people: list[str]
    """Their pages."""
    loops: list[str]
    """The ids of its open loops and questions."""
    items: list[ProjectItem]
    """Newest first. Listed only on request."""


@dataclass(frozen=True)
class ProjectPage:
    card: ProjectCard
    text: str


@dataclass(frozen=True)
class ProjectThread:
    ref: str
    """Of its latest item, as is `at`."""
    subject: str
    at: datetime
    items: int


def projects(
    workspace: Workspace, audience: Audience, *, dormant: bool = False, items: bool = False
) -> list[ProjectCard]:
    """List the active projects, the latest news first. `dormant` adds the silent ones."""
    return cards(workspace, Library(workspace, audience), dormant=dormant, items=items)


def cards(
    workspace: Workspace, library: Library, *, dormant: bool = False, items: bool = False
) -> list[ProjectCard]:
    """As `projects`, for a caller that has opened the wiki already."""
    draft = library.draft
    awake = (p for p in projects_in(draft) if dormant or not _is_dormant(library, p))
    listed = [project for project in awake if library.visible.allows_page(project.path)]
    loops = project_page.loops_of(workspace, draft, listed)
    found = [_card(workspace, library, each, loops[each.path], items=items) for each in listed]
    return sorted(found, key=lambda card: card.last_news or date.max, reverse=True)


def project(
    workspace: Workspace, name: str, audience: Audience, *, as_of: date | None = None
) -> ProjectPage:
    """Read a project by its title, an alias or its page. `as_of` leaves out what came later."""
    library = Library(workspace, audience)
    found = named(library, name)
    loops = project_page.loops_of(workspace, library.draft, [found])[found.path]
    if as_of:
        project_page.turn_back(workspace, library.draft, found, as_of)
    card = _card(workspace, library, found, [] if as_of else loops, items=True)
    if as_of:
        zone = workspace.settings.owner.zone
        card = replace(card, items=[i for i in card.items if i.at.astimezone(zone).date() <= as_of])
    return ProjectPage(card, library.page_text(library.draft.page(found.path)))


def threads(workspace: Workspace, name: str, audience: Audience) -> list[ProjectThread]:
    """List a project's conversations and documents, newest first."""
    library = Library(workspace, audience)
    by_thread = defaultdict[int, list[Member]](list)
    for member in _members(workspace, library, named(library, name)):
        by_thread[member.thread].append(member)
    return [
        ProjectThread(last.ref, subject_of(last.title), _time(last), 1 + len(earlier))
        for last, *earlier in by_thread.values()
    ]


def projects_of(workspace: Workspace, ref: str, audience: Audience) -> list[str]:
    """List the pages of the projects that an item belongs to."""
    library = Library(workspace, audience)
    keys = {key for _, key in workspace.archive.members.of_refs([ref])}
    pages = (project.path for project in projects_in(library.draft) if project.key in keys)
    allowed = bool(keys) and library.visible.allows(ref)
    return list(filter(library.visible.allows_page, pages)) if allowed else []


def named(library: Library, name: str) -> Project:
    """Raises `NotFound`, or `UsageError` if the name fits several."""
    found = {p.path: p for p in projects_in(library.draft) if library.visible.allows_page(p.path)}
    names = {path: [each.title, *_aliases(library, each)] for path, each in found.items()}
    return found[page_named(name, names, "projects --all")]


def _card(
    workspace: Workspace, library: Library, project: Project, loops: list[Entry], *, items: bool
) -> ProjectCard:
    page, visible = library.draft.page(project.path), library.visible

    def shown(region: str, heading: str | None = None) -> list[str]:
        lines = lines_in(page, region, heading)
        return [x for x in lines if x and x[0] != "#" and visible.allows_line(x, page.path)]

    loops = list(filter(visible.allows_entry, loops))
    step = project_page.next_step(loops)
    said = shown(project_page.SUMMARY) or shown(project_page.LATEST)
    standing = list(map(read_line, said))
    dated = bool(shown(project_page.STATUS)) or not visible.limited
    days = filter(None, (read_line(line).day for line in shown(project_page.LATEST)))
    members = _members(workspace, library, project) if items else []
    return ProjectCard(
        title=" ".join(project.title.split()[:MOST_WORDS]),
        page=project.path,
        aliases=_aliases(library, project),
        dormant=_is_dormant(library, project),
        last_news=project_page.last_news(page) if dated else max(days, default=None),
        standing=standing,
        next_step=step.id if step else "",
        next_text=step.text if step else "",
        next_from=_debtor(step),
        people=links_in(page, shown(project_page.DETAILS, project_page.PEOPLE)),
        loops=[entry.id for entry in loops],
        items=[ProjectItem(member.ref, _time(member)) for member in members],
    )


def _aliases(library: Library, project: Project) -> list[str]:
    if not library.visible.limited:
        return list(project.aliases)
    return texts(library.visible.front_matter(project.path).get("aliases"))


def _is_dormant(library: Library, project: Project) -> bool:
    return project_page.is_dormant(library.draft.page(project.path), library.draft.today)


def _members(workspace: Workspace, library: Library, project: Project) -> list[Member]:
    return [m for m in workspace.archive.members.of(project.key) if library.visible.allows(m.ref)]


def _time(member: Member) -> datetime:
    return datetime.fromisoformat(member.written)


def _debtor(step: Entry | None) -> str:
    if not step or step.direction is Direction.I_OWE:
        return ""
    return ", ".join(party.name or party.address for party in step.parties) or "someone else"
