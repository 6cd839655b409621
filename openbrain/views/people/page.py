"""Writing the generated parts of each person's page. Items are read only for those with news."""

import json
from collections import defaultdict
from datetime import date, datetime, time

from openbrain.text.digest import digest
from openbrain.views.agenda import by_date
from openbrain.views.mirrors import mirrored, under
from openbrain.views.moments import has_lapsed
from openbrain.views.people import lines as labels
from openbrain.views.people.lines import CONTACT, DISCUSSED, LOOPS, PROFILE, PROJECTS, REGIONS
from openbrain.views.people.names import firm_domain, lookup_key
from openbrain.views.projects.definitions import projects_in
from openbrain.views.projects.page import DETAILS, PEOPLE, last_news
from openbrain.views.sketches import sketched_revision
from openbrain.wiki import layout, relations
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.escape import link
from openbrain.wiki.ledger import STRUCK
from openbrain.wiki.page import WikiPage
from openbrain.wiki.people import People
from openbrain.wiki.regions import facts_as_of, lines_in, links_in, refs_in, show
from openbrain.workspace import Workspace

MOST_PROJECTS = 8

_WRITTEN = "people pages"


def refresh(workspace: Workspace, draft: Draft, people: People) -> None:
    paths = [path for path in people.addresses if path not in draft.problems]
    if not workspace.archive.items.never_held_any():
        _write_profiles(workspace, draft, people, paths)
    loops, shared = loops_with(draft, people), _projects(draft)
    for path in paths:
        page = draft.page(path)
        lines = []
        for direction, heading in layout.LOOP_HEADINGS.items():
            mirrors = (mirrored(e, path) for e in loops[path] if e.direction is direction)
            lines += under(heading, [line for mirror in mirrors for line in mirror])
        typed = any(e.kind is Kind.COMMITMENT and e.live for e in page.entries.values())
        show(page, LOOPS, lines[1:] if lines or typed else ["No loop is open."], REGIONS)
        kept = [line for line in shared[path] if not draft.ledger.struck(path, line)]
        show(page, PROJECTS, under("Projects", kept[:MOST_PROJECTS])[1:], REGIONS)


def loops_with(draft: Draft, people: People) -> dict[str, list[Entry]]:
    """List the open commitments, then the awaited replies, by the page of each party to them."""
    found = defaultdict[str, list[Entry]](list)
    replies = (entry for entry in draft.entries(Kind.REPLY) if not has_lapsed(entry, draft.today))
    for entry in (*sorted(draft.entries(Kind.COMMITMENT), key=by_date), *replies):
        for path in {people.page_for(party) for party in entry.parties if entry.live}:
            found[path] += [entry] * (path != entry.page)
    return found


def turn_back(workspace: Workspace, draft: Draft, path: str, day: date) -> None:
    """Make a page say what the items up to `day` did. The draft must not be saved."""
    from openbrain.views.people.profile import Profiles

    end = datetime.combine(day, time.max, workspace.settings.owner.zone)
    page = draft.page(path)
    _show(draft, page, Profiles(workspace, draft, People(draft), end).of(path))
    for name in (LOOPS, PROJECTS):
        show(page, name, [], REGIONS)
    facts_as_of(draft, page, day)


def _write_profiles(workspace: Workspace, draft: Draft, people: People, paths: list[str]) -> None:
    archive, now = workspace.archive, workspace.settings.now()
    seen, before = json.loads(archive.note(_WRITTEN) or "[0, {}]")
    revision = sketched_revision(archive)
    touched = archive.traits.touched(seen) if before and revision != seen else set()

    def state(path: str) -> str:
        page = draft.page(path)
        shown = [line for name in (PROFILE, CONTACT, DISCUSSED) for line in lines_in(page, name)]
        linked = [str(draft.has_page(target)) for target in links_in(page, shown)]
        struck = str(len(draft.ledger.all(STRUCK)))
        return digest(*shown, *linked, struck, people.title(path), *people.addresses[path])

    def has_news(path: str) -> bool:
        addresses, title = people.addresses[path], people.title(path)
        firms = (f"@{firm_domain(a)}" for a in addresses if not _is_named(draft, path))
        names = (*addresses, lookup_key(title), lookup_key(title).partition(" ")[0], *firms)
        return not touched.isdisjoint(names) or before.get(digest(path)) != state(path)

    if stale := list(filter(has_news, paths)):
        from openbrain.views.people.profile import Profiles

        profiles = Profiles(workspace, draft, people, now)
        for path in stale:
            _show(draft, draft.page(path), profiles.of(path))
    if stale or revision != seen:
        archive.set_note(_WRITTEN, json.dumps([revision, {digest(p): state(p) for p in paths}]))


def _is_named(draft: Draft, path: str) -> bool:
    """Whether their firm has been named, so that more mentions of it change nothing."""
    return relations.WORKS_AT in labels.values(draft.page(path))


def _show(draft: Draft, page: WikiPage, regions: dict[str, list[str]]) -> None:
    for name, lines in regions.items():
        kept = [line for line in lines if not draft.ledger.struck(page.path, line)]
        show(page, name, under("Last discussed", kept)[1:] if name == DISCUSSED else kept, REGIONS)


def _projects(draft: Draft) -> dict[str, list[str]]:
    """Turn each project's list of people into lines for their pages, the latest project first."""
    found = defaultdict[str, list[str]](list)
    projects = projects_in(draft)
    projects.sort(key=lambda each: last_news(draft.page(each.path)) or date.min, reverse=True)
    for project in projects:
        page = draft.page(project.path)
        for line in lines_in(page, DETAILS, PEOPLE):
            for path, ref in zip(links_in(page, [line]), refs_in([line]), strict=False):
                linked = link(project.title, project.path, path)
                found[path].append(f"- {relations.WORKS_ON}: {linked} `{ref}`")
    return found
