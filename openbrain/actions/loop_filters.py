"""Choosing loops by person, project, direction and date."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from openbrain.access.audience import Audience
from openbrain.actions import loops, people, projects
from openbrain.errors import UsageError
from openbrain.search.reading import Library, NotFound
from openbrain.text.words import bare_words, keywords
from openbrain.wiki import layout
from openbrain.wiki.entries import Direction, Entry, Kind, Party, Status
from openbrain.wiki.people import People
from openbrain.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class LoopFilter:
    person: str = ""
    project: str = ""
    direction: Direction | None = None
    since: date | None = None
    until: date | None = None
    """The first and last day on which a commitment is due, or a reply was asked for."""
    all: bool = False


def matching(
    workspace: Workspace, audience: Audience, kind: Kind, only: LoopFilter
) -> list[loops.Described]:
    """The commitments or replies that pass, the open ones and the earliest due first."""
    if only.since and only.until and only.since > only.until:
        raise UsageError(f"The period starts on {only.since}, after its end on {only.until}.")
    library = Library(workspace, audience, loops.read_intact(workspace, layout.COMMITMENTS))
    found = [
        entry
        for entry in library.draft.entries(kind, archived=only.all)
        if (only.all or entry.live) and only.direction in (None, entry.direction)
        if _is_within(_day(entry), only)
    ]
    if only.person:
        is_them = _person_test(library, only.person)
        found = [entry for entry in found if any(map(is_them, entry.parties))]
    if only.project:
        found = list(filter(_project_test(workspace, library, only.project), found))
    found.sort(key=lambda entry: (entry.status is not Status.OPEN, _day(entry) or date.max))
    return [loops.described(workspace, e) for e in found if library.visible.allows_entry(e)]


def _day(entry: Entry) -> date | None:
    return entry.evidence[0].day if entry.kind is Kind.REPLY and entry.evidence else entry.due


def _is_within(day: date | None, only: LoopFilter) -> bool:
    if not (only.since or only.until):
        return True
    return day is not None and (only.since or day) <= day <= (only.until or day)


def _person_test(library: Library, typed: str) -> Callable[[Party], bool]:
    """Somebody with no page, or a first name that several share, is matched by the words."""
    try:
        page = people.named(library, typed)
        addresses = set(People(library.draft).addresses[page])
    except (NotFound, UsageError):
        wanted = set(bare_words(typed))
        return lambda party: wanted <= set(bare_words(f"{party.name} {party.address}"))
    return lambda party: party.page == page or party.address in addresses


def _project_test(workspace: Workspace, library: Library, typed: str) -> Callable[[Entry], bool]:
    project = projects.named(library, typed)
    refs = {member.ref for member in workspace.archive.members.of(project.key)}
    return lambda entry: (
        entry.page == project.path
        or any(cited.ref in refs for cited in entry.evidence)
        or any(map(keywords(entry.text).issuperset, project.names))
    )
