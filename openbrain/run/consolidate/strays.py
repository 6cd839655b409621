"""Mending the pages that are titled by an address, are doubles, or are nobody's."""

from dataclasses import replace

from openbrain.sources.item import Person
from openbrain.text.digest import digest
from openbrain.text.words import bare_words, keywords
from openbrain.views.people.names import full_name, is_person, lookup_key
from openbrain.views.projects.definitions import projects_in
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.front_matter import title_of
from openbrain.wiki.page import WikiPage
from openbrain.wiki.people import HAD_PAGE, People
from openbrain.wiki.regions import retitle, typed_lines
from openbrain.workspace import Workspace

_OUR_KEYS = {"type", "title", "description", "addresses", "revision"}


def gather(workspace: Workspace, draft: Draft) -> None:
    """A page that the owner has made or written on is left as it is."""
    _gather_topics(workspace, draft)
    people, owner = People(draft), workspace.settings.owner
    for path, addresses in list(people.addresses.items()):
        page, title = draft.page(path), people.title(path)
        if not _is_ours(draft, page):
            continue
        if lookup_key(title) == (lookup_key(owner.name) or None) and not page.entries:
            _remove(draft, path)
        elif addresses and (title in addresses or " " not in title):
            if path == layout.page_for("people", title):
                _name(workspace, draft, page, Person(addresses[0], title))
        elif not addresses and page.entries:
            said = set(bare_words(title))
            namesakes = [
                other
                for other, listed in people.addresses.items()
                if listed and draft.has_page(other) and said <= set(bare_words(people.title(other)))
            ]
            own = said <= set(bare_words(owner.name))
            if namesakes or own:
                for entry in list(page.entries.values()):
                    home = _home(workspace, people, entry, namesakes, own=own)
                    draft.put(replace(entry, page=home))
                _remove(draft, path)


def _gather_topics(workspace: Workspace, draft: Draft) -> None:
    """Move a topic's facts to the project that it is named after, or is one thread of."""
    projects, archive = {project.key: project for project in projects_in(draft)}, workspace.archive
    for path in draft.paths if projects else ():
        if not path.startswith("topics/") or not _is_ours(draft, page := draft.page(path)):
            continue
        title, facts = keywords(title_of(page)), list(page.entries.values())
        for fact in facts:
            cited = archive.items.get(fact.evidence[0].ref)
            threads = archive.members.of_threads([cited.thread]) if cited else []
            holders = [projects[key] for _, key in threads if key in projects]
            named = [each for each in holders if any(map(title.issuperset, each.names))]
            if cited and holders and (named or title <= keywords(cited.item.title)):
                draft.put(replace(fact, page=(named or holders)[0].path))
        if facts and not page.entries:
            draft.delete_page(path)


def _is_ours(draft: Draft, page: WikiPage) -> bool:
    edited = any(map(draft.edited_by_owner, page.entries.values()))
    made = "title" in page.meta and _OUR_KEYS.issuperset(page.meta)
    return made and not (edited or typed_lines(page))


def _name(workspace: Workspace, draft: Draft, page: WikiPage, person: Person) -> None:
    """Give the page the name that the mail has for them. That of a list or a role goes."""
    traits = workspace.archive.traits
    spellings = traits.spellings([person.address])
    name = full_name(spellings, person.address)
    path = layout.page_for("people", name)
    if " " in name and not draft.has_page(path) and not page.entries:
        retitle(page, name)
        draft.reload(draft.page(path).path, page.text)
        _remove(draft, page.path)
    elif " " in name and person.name == person.address:
        retitle(page, name)
    elif spellings and not page.entries and not is_person(Person(person.address, name), wrote=True):
        _remove(draft, page.path, person.address)


def _home(
    workspace: Workspace, people: People, entry: Entry, pages: list[str], *, own: bool
) -> str:
    """Choose the namesake who is in the item, or the only one. If in doubt, the source's page."""
    cited = workspace.archive.items.get(entry.evidence[0].ref)
    present = {people.page_of(person.address) for person in cited.item.people} if cited else set()
    fitting = [page for page in pages if page in present] or pages
    if len(fitting) + own == 1:
        return fitting[0] if fitting else layout.PROFILE
    sources = workspace.archive.items.sources_of(cited.id) if cited else []
    return layout.source_page(min(sources)) if sources else fitting[0] if pages else layout.PROFILE


def _remove(draft: Draft, path: str, *addresses: str) -> None:
    """Not as the owner's deletion, which would keep the name from ever having a page."""
    draft.delete_page(path)
    for name in (path, *addresses):
        draft.ledger.remove(HAD_PAGE, digest(name))
