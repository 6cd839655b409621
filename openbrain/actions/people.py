"""Listing the people that the owner deals with, and reading the page of one."""

from dataclasses import dataclass
from datetime import date

from openbrain.access.audience import Audience
from openbrain.actions.lookup import page_named
from openbrain.search.reading import Library
from openbrain.views.people import lines as labels
from openbrain.views.people import page as person_page
from openbrain.wiki import relations
from openbrain.wiki.entries import Kind
from openbrain.wiki.front_matter import texts
from openbrain.wiki.people import People
from openbrain.wiki.regions import CitedLine, dates_in, lines_in, links_in, read_line
from openbrain.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class PersonCard:
    name: str
    page: str
    addresses: list[str]
    about: str | None
    """Role, firm and tie to the owner, in at most 160 characters."""
    role: str | None
    firm: str | None
    last_contact: date | None
    projects: list[str]
    """Their pages."""


@dataclass(frozen=True)
class PersonPage:
    card: PersonCard
    text: str
    discussed: list[CitedLine]
    """The latest subjects, newest first."""
    loops: list[str]
    """The ids of the commitments that are open, both ways."""


def people(workspace: Workspace, audience: Audience) -> list[PersonCard]:
    """List everyone who has a page, the latest contact first."""
    return cards(workspace, Library(workspace, audience))


def cards(workspace: Workspace, library: Library) -> list[PersonCard]:
    """As `people`, for a caller that has opened the wiki already."""
    known = People(library.draft)
    found = [card(library, known, p) for p in known.addresses if library.visible.allows_page(p)]
    return sorted(found, key=lambda each: each.last_contact or date.min, reverse=True)


def person(
    workspace: Workspace, name: str, audience: Audience, *, as_of: date | None = None
) -> PersonPage:
    """Read a person by name, surname, address or page. `as_of` leaves out what came later."""
    library = Library(workspace, audience)
    draft, known = library.draft, People(library.draft)
    path = named(library, name)
    if as_of:
        person_page.turn_back(workspace, draft, path, as_of)
    page = draft.page(path)
    typed = [e for e in page.entries.values() if e.kind is Kind.COMMITMENT and e.live]
    loops = [] if as_of else [*person_page.loops_with(draft, known)[path], *typed]
    return PersonPage(
        card(library, known, path),
        library.page_text(page),
        [read_line(line) for line in _shown(library, path, labels.DISCUSSED)],
        [entry.id for entry in loops if library.visible.allows_entry(entry)],
    )


def named(library: Library, name: str) -> str:
    """Return a person's page. Raises `NotFound`, or `UsageError` if the name fits several."""
    known, visible = People(library.draft), library.visible
    names = {
        path: [known.title(path), *_listed(library, known, path), *_aliases(library, path)]
        for path in known.addresses
        if visible.allows_page(path)
    }
    return page_named(name, names, "people")


def card(library: Library, known: People, path: str) -> PersonCard:
    """Describe the person on a page that the audience may see."""
    draft, visible = library.draft, library.visible
    page = draft.page(path)
    shown = set(library.page_text(page).splitlines()) if visible.limited else None
    values = labels.values(page, lambda line: shown is None or line.rstrip("\r") in shown)
    description = " ".join(texts(visible.front_matter(path).get("description")))
    typed = labels.typed_description(known, page, description)
    facts = [fact for fact in labels.telling_facts(draft, page) if visible.allows_entry(fact)]
    told = "" if not facts or (facts[0].evidence and labels.ROLE in values) else facts[0].text
    contact = _shown(library, path, labels.CONTACT) or _shown(library, path, labels.DISCUSSED)
    return PersonCard(
        name=known.title(path),
        page=path,
        addresses=_listed(library, known, path),
        about=labels.about({} if typed else values, typed or told) or None,
        role=next(iter(values.get(labels.ROLE, ())), None),
        firm=next(iter(values.get(relations.WORKS_AT, ())), None),
        last_contact=max(dates_in(contact[:1])[:1], default=None),
        projects=links_in(page, _shown(library, path, labels.PROJECTS)),
    )


def _shown(library: Library, path: str, region: str) -> list[str]:
    lines = lines_in(library.draft.page(path), region)
    return [x for x in lines if x and x[0] != "#" and library.visible.allows_line(x, path)]


def _listed(library: Library, known: People, path: str) -> list[str]:
    typed = " ".join(texts(library.visible.front_matter(path).get("addresses"))).lower()
    return [address for address in known.addresses[path] if address in typed]


def _aliases(library: Library, path: str) -> list[str]:
    return texts(library.visible.front_matter(path).get("aliases"))
