"""Each firm's page, gathered from the pages of its people."""

from collections import defaultdict

from openbrain.views.mirrors import mirrored, under
from openbrain.views.people import lines as labels
from openbrain.views.people.page import loops_with
from openbrain.wiki import relations
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import link
from openbrain.wiki.firms import Firms
from openbrain.wiki.people import People
from openbrain.wiki.regions import lines_in, links_in, refs_in, typed_lines

REGION = "firm"
MOST_LOOPS = 10
SMALL = 12
"""A firm with more people than this is the owner's own, or as good as: its loops are not listed."""


def refresh(draft: Draft, people: People) -> None:
    """A page goes when its last person has, unless the owner has written on it."""
    staff = defaultdict[str, dict[str, list[str]]](dict)
    for path in people.addresses:
        page = draft.page(path)
        for line in lines_in(page, labels.PROFILE):
            for firm in links_in(page, [line]):
                current = line.startswith(f"- {relations.WORKS_AT}:")
                staff[firm].update({path: refs_in([line])} if current else {})
    loops = loops_with(draft, people)
    for path in Firms(draft).domains.keys() - draft.problems.keys():
        page, members = draft.page(path), staff.get(path, {})
        if path not in staff and not (draft.problems or page.entries or typed_lines(page)):
            if REGION in page.regions and not page.private:
                draft.delete_page(path)
            continue
        listed = [_person(draft, people, member, refs, path) for member, refs in members.items()]
        open_ = {e.id: e for member in members for e in loops[member] if len(members) <= SMALL}
        mirrors = [line for e in list(open_.values())[:MOST_LOOPS] for line in mirrored(e, path)]
        listed, projects = (
            [line for line in lines if not draft.ledger.struck(path, line)]
            for lines in (listed, _projects(draft, members))
        )
        sections = under("People", listed) + under("Projects", projects)
        page.set_region(REGION, (sections + under("Open loops", mirrors))[1:])


def _person(draft: Draft, people: People, member: str, refs: list[str], firm: str) -> str:
    profile = lines_in(draft.page(member), labels.PROFILE)
    role = next((line for line in profile if line.startswith(f"- {labels.ROLE}: ")), "")
    said = role.removeprefix(f"- {labels.ROLE}") or " " + " ".join(f"`{ref}`" for ref in refs)
    return f"- {link(people.title(member), member, firm)}{said}"


def _projects(draft: Draft, members: dict[str, list[str]]) -> list[str]:
    """The pages of people and of firms lie equally deep, so a line holds on both."""
    found: dict[str, str] = {}
    for page in map(draft.page, members):
        for line in lines_in(page, labels.PROJECTS):
            found.update({path: line for path in links_in(page, [line]) if path not in found})
    return list(found.values())
