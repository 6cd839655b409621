"""Finding the pages and aliases whose very names came from items that go."""

from collections.abc import Collection, Iterator

from openbrain.archive import Archive
from openbrain.text.digest import digest
from openbrain.views.projects.definitions import Project, name_key, projects_in
from openbrain.views.terms import keys_of
from openbrain.wiki import forgotten, layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.firms import Firms
from openbrain.wiki.git import WikiGit
from openbrain.wiki.ledger import FOUND
from openbrain.wiki.lines import ID, REF
from openbrain.wiki.people import People
from openbrain.wiki.regions import links_in

_NAMED_BY_ITEMS = ("projects", "topics", "firms")


def unfounded_pages(
    archive: Archive, draft: Draft, items: Collection[int], addresses: set[str]
) -> set[str]:
    """`items` are the rows that go, and `addresses` those that no item will be left of."""
    projects = projects_in(draft) if items else []
    discovered = (project for project in projects if project.key in draft.ledger.all(FOUND))
    found = {each.path for each in discovered if _lost_terms(archive, draft, each, items)}
    people = People(draft).addresses
    for path in Firms(draft).domains if addresses else ():
        page = draft.page(path)
        linked = [people[each] for each in links_in(page, [page.text]) if each in people]
        if linked and all(map(addresses.issuperset, linked)):
            found.add(path)
    return found


def unfounded_aliases(archive: Archive, draft: Draft, items: Collection[int]) -> Iterator[str]:
    """Yield their tombstones, for a page that stays although one of its names must go."""
    for project in projects_in(draft) if items else ():
        lost = _lost_terms(archive, draft, project, items)
        for alias in project.aliases:
            if digest(*(name := name_key(alias))) in draft.ledger.all(FOUND) and lost & set(name):
                yield forgotten.alias_on(project.path, alias)


def former_pages(git: WikiGit, draft: Draft) -> Iterator[str]:
    """Yield the pages that only history holds, and that rested on forgotten things alone.

    A topic that became part of a project is one, and so is a project that was merged.
    """
    log, ledger = ("log", "--all", "--format=", "--no-renames"), draft.ledger
    deleted = git.text(*log, "-z", "--name-only", "--diff-filter=D", "--", *_NAMED_BY_ITEMS)
    for path in sorted(set(deleted.split("\0")) - {""}):
        if not (draft.has_page(path) or layout.is_listing(path) or ledger.forgotten(path)):
            text = git.text(*log, "--patch", "--unified=0", "--", path)
            refs, ids = set(REF.findall(text)), set(ID.findall(text))
            in_use = any(draft.get(name) and not ledger.forgotten(name) for name in ids)
            if not in_use and any(all(map(ledger.forgotten, n)) for n in (refs, ids) if n):
                yield path


def _lost_terms(
    archive: Archive, draft: Draft, project: Project, going: Collection[int]
) -> set[str]:
    """Only a name that code found counts. One that the owner typed rests on no item."""
    found, members = draft.ledger.all(FOUND), archive.members.of(project.key)
    if not any(member.id in going for member in members):
        return set()
    unexplained = {key for name in project.names if digest(*name) in found for key in name}
    for member in (member for member in members if member.id not in going):
        if unexplained and (stored := archive.items.by_id(member.id)):
            unexplained -= keys_of(f"{stored.item.title}\n{stored.item.text}")
    return unexplained
