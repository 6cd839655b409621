"""Writing the generated parts of each project's page, and reading them back."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from openbrain.archive.sketches import Member
from openbrain.text.digest import digest
from openbrain.text.plural import count
from openbrain.text.words import keywords
from openbrain.views.ages import last_heard
from openbrain.views.mirrors import and_more, mirrored, under
from openbrain.views.moments import has_lapsed
from openbrain.views.projects.definitions import Project, projects_in
from openbrain.views.projects.filing import follow
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Direction, Entry, Kind
from openbrain.wiki.gaps import Gap, gap_of
from openbrain.wiki.kinds import KINDS
from openbrain.wiki.ledger import STRUCK
from openbrain.wiki.page import WikiPage
from openbrain.wiki.regions import facts_as_of, lines_in, links_in, plain, refs_in, show
from openbrain.workspace import Workspace

STATUS, SUMMARY, LATEST, LOOPS, DETAILS = REGIONS = (
    "status",
    "summary",
    "latest",
    "loops",
    "details",
)
PEOPLE, DECISIONS, FIGURES = "People", "Decisions made", "Key figures"
NEXT, ALIKE = "Next step", "Perhaps related"
DORMANT_AFTER = timedelta(days=30)
MOST_LOOPS = 15

_STATE = re.compile(r"(?:Active|Dormant)(?=, last news (\d{4}-\d\d-\d\d))")
_WRITTEN = "project pages"


def refresh(workspace: Workspace, draft: Draft) -> None:
    """Items are read only for a page whose items, names or generated text have changed."""
    archive = workspace.archive
    has_items = not archive.items.never_held_any()
    if has_items and not draft.problems:
        follow(workspace, draft)
    projects = [project for project in projects_in(draft) if project.path not in draft.problems]
    members = archive.members.states()
    before, after = json.loads(archive.note(_WRITTEN) or "{}"), {}
    people = digest(
        *(p for p in draft.paths if p.startswith("people/") and not layout.is_listing(p))
    )

    def state(project: Project, page: WikiPage) -> str:
        shown = [
            _STATE.sub("", "".join(lines_in(page, name))) for name in (STATUS, LATEST, DETAILS)
        ]
        struck = len(draft.ledger.all(STRUCK))
        linked = people if _may_link_anew(draft, page) else ""
        return digest(
            repr((project, members.get(project.key), struck, linked)), *page.entries, *shown
        )

    for project in projects:
        page = draft.page(project.path)
        if has_items and before.get(project.key) != state(project, page):
            _write(workspace, draft, project, archive.members.of(project.key))
    loops = loops_of(workspace, draft, projects)
    for project in projects:
        page = draft.page(project.path)
        word = "Dormant" if is_dormant(page, draft.today) else "Active"
        show(page, STATUS, [_STATE.sub(word, line) for line in lines_in(page, STATUS)], REGIONS)
        if has_items or LOOPS not in page.regions:
            show(page, LOOPS, _loop_lines(loops[project.path], project.path), REGIONS)
        after[project.key] = state(project, page)
    if after != before:
        archive.set_note(_WRITTEN, json.dumps(after))


def last_news(page: WikiPage) -> date | None:
    """Return the day of its latest item or fact."""
    stated = (_STATE.match(line) for line in lines_in(page, STATUS))
    days = [date.fromisoformat(found[1]) for found in stated if found]
    return max(filter(None, (*days, *map(last_heard, page.entries.values()))), default=None)


def is_dormant(page: WikiPage, today: date) -> bool:
    return today - (last_news(page) or today) > DORMANT_AFTER


def loops_of(
    workspace: Workspace, draft: Draft, projects: Sequence[Project]
) -> dict[str, list[Entry]]:
    """List by page the open loops and questions that cite its items or name it, next first."""
    found = defaultdict[str, list[Entry]](list)
    entries = draft.entries() if projects else []
    loops = [e for e in entries if e.live and KINDS[e.kind].section and e.section != layout.STALE]
    loops = [e for e in loops if not (e.kind is Kind.QUESTION and _is_aside(draft, e))]
    loops = [e for e in loops if not has_lapsed(e, draft.today)]
    loops.sort(key=lambda e: _urgency(e, draft.today))
    filed = set(workspace.archive.members.of_refs(c.ref for e in loops for c in e.evidence))
    thread_of = workspace.archive.items.thread_of
    for project in projects:
        names, key, aside = project.names, project.key, set[str]()
        alike = set(map(thread_of, refs_in(lines_in(draft.page(project.path), DETAILS, ALIKE))))
        for entry in loops:
            cited = any((each.ref, key) in filed for each in entry.evidence)
            named = not entry.unconfirmed and any(map(keywords(entry.text).issuperset, names))
            if (cited or named) and entry.page != project.path:
                found[project.path].append(entry)
                if alike and not named and {thread_of(c.ref) for c in entry.evidence} <= alike:
                    aside.add(entry.id)
        found[project.path].sort(key=lambda e: (not _is_step(e), e.id in aside))
    return found


def next_line(page: WikiPage) -> str:
    """Return the next step that a page shows, with whose it is, as plain text."""
    line = plain(next(iter(lines_in(page, LOOPS, NEXT)), ""))
    return line.removeprefix("[ ] ").replace(" · ", ", ")


def next_step(loops: Sequence[Entry]) -> Entry | None:
    return next(filter(_is_step, loops[:1]), None)


def turn_back(workspace: Workspace, draft: Draft, project: Project, day: date) -> None:
    """Make a page say what the items up to `day` did. The draft must not be saved."""
    zone, page = workspace.settings.owner.zone, draft.page(project.path)
    members = workspace.archive.members.of(project.key)
    known = [m for m in members if datetime.fromisoformat(m.written).astimezone(zone).date() <= day]
    _write(workspace, draft, project, known)
    for name in page.regions.keys() - {STATUS, LATEST, DETAILS}:
        page.set_region(name, [])
    facts_as_of(draft, page, day)


def _is_step(entry: Entry) -> bool:
    return entry.kind is Kind.COMMITMENT and not (entry.unconfirmed or entry.probably_done)


def _is_aside(draft: Draft, question: Entry) -> bool:
    """Who someone is belongs to no project, whichever mail raised it."""
    gap = gap_of(draft, question.id)
    return question.unconfirmed or (gap is not None and gap[0] is Gap.WHO)


def _urgency(entry: Entry, today: date) -> tuple[bool, date, bool, int, str]:
    """A commitment with a date comes first, then the owner's own, then the latest heard of."""
    waits = not _is_step(entry) or entry.is_snoozed(today)
    theirs, heard = entry.direction is Direction.OWED_TO_ME, last_heard(entry) or today
    return waits, entry.due or date.max, theirs, -heard.toordinal(), entry.id


def _loop_lines(loops: list[Entry], path: str) -> list[str]:
    first = list(filter(None, [next_step(loops)]))
    others = [entry for entry in loops[len(first) :] if entry.kind is not Kind.QUESTION]
    questions = [entry for entry in loops if entry.kind is Kind.QUESTION]

    def listed(entries: list[Entry]) -> list[str]:
        return [line for entry in entries[:MOST_LOOPS] for line in mirrored(entry, path)]

    more = len(others) - MOST_LOOPS
    rest = listed(others) + [and_more(more, layout.COMMITMENTS, path)] * (more > 0)
    asked = [line for question in questions[:MOST_LOOPS] for line in ("", *listed([question]))]
    sections = under(NEXT, listed(first)) + under("Open loops", rest)
    return (sections + under("Open questions", asked[1:]))[1:]


def _write(workspace: Workspace, draft: Draft, project: Project, members: list[Member]) -> None:
    page, sections, outside = draft.page(project.path), {}, set[int]()
    if members:
        from openbrain.views.projects.dossier import Dossier

        dossier = Dossier(workspace, draft, project, members)
        sections, outside = dossier.sections(), dossier.left_out
        members = [member for member in members if member.id not in dossier.forged]
    first, *rest = [under(heading, lines) for heading, lines in sections.items()] or [[]]
    show(page, STATUS, _status(workspace, members, outside), REGIONS)
    show(page, LATEST, first[1:], REGIONS)
    show(page, DETAILS, [line for section in rest for line in section][1:], REGIONS)


def _status(workspace: Workspace, members: list[Member], outside: set[int]) -> list[str]:
    """Posts and strangers do not keep a project awake."""
    inside = [member for member in members if member.id not in outside] or members
    if not inside:
        return []
    zone = workspace.settings.owner.zone
    last, first = (datetime.fromisoformat(inside[n].written).astimezone(zone) for n in (0, -1))
    threads = count(len({member.thread for member in members}), "conversation")
    parts = [
        f"Active, last news {last.date()}",
        f"{count(len(members), 'item')} in {threads} since {first.date()}",
    ]
    return [f"{' · '.join(parts)} `{inside[0].ref}`"]


def _may_link_anew(draft: Draft, page: WikiPage) -> bool:
    """True if one of its people has lost their page or, while it is active, may get one."""
    unlinked = any(not line.startswith("- [") for line in lines_in(page, DETAILS, PEOPLE))
    if unlinked and not is_dormant(page, draft.today):
        return True
    return not all(map(draft.has_page, links_in(page, lines_in(page, DETAILS))))
