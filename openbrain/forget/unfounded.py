"""Finding the pages of projects and firms whose very names came from items that go."""

from collections.abc import Collection

from openbrain.archive import Archive
from openbrain.text.digest import digest
from openbrain.views.projects.definitions import FOUND, Project, projects_in
from openbrain.views.terms import keys_of
from openbrain.wiki.draft import Draft
from openbrain.wiki.firms import Firms
from openbrain.wiki.people import People
from openbrain.wiki.regions import links_in


def unfounded_pages(
    archive: Archive, draft: Draft, items: Collection[int], addresses: set[str]
) -> set[str]:
    """`items` are the rows that go, and `addresses` those that no item will be left of."""
    projects = projects_in(draft) if items else []
    found = {project.path for project in projects if _lost_a_name(archive, draft, project, items)}
    people = People(draft).addresses
    for path in Firms(draft).domains if addresses else ():
        page = draft.page(path)
        linked = [people[each] for each in links_in(page, [page.text]) if each in people]
        if linked and all(map(addresses.issuperset, linked)):
            found.add(path)
    return found


def _lost_a_name(archive: Archive, draft: Draft, project: Project, going: Collection[int]) -> bool:
    """Only a name that code found counts. One that the owner typed rests on no item."""
    found, members = draft.ledger.all(FOUND), archive.members.of(project.key)
    if project.key not in found or not any(member.id in going for member in members):
        return False
    unexplained = {key for name in project.names if digest(*name) in found for key in name}
    for member in (member for member in members if member.id not in going):
        if unexplained and (stored := archive.items.by_id(member.id)):
            unexplained -= keys_of(f"{stored.item.title}\n{stored.item.text}")
    return bool(unexplained)
