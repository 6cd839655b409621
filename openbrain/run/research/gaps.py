"""Raises the few questions that gaps in the wiki suggest. `views.gap_answers` acts on answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import combinations

from openbrain.access.trust import Trust
from openbrain.checker.case import evidence_from
from openbrain.checker.duplicates import restates
from openbrain.run.consolidate.correspondents import correspondents
from openbrain.text.calendar_words import in_words
from openbrain.text.clean import shorten
from openbrain.text.digest import digest
from openbrain.text.sentences import split
from openbrain.text.words import likeness
from openbrain.views.ages import last_heard
from openbrain.views.people import lines as labels
from openbrain.views.projects.definitions import projects_in
from openbrain.views.projects.page import DORMANT_AFTER, last_news, loops_of
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Basis, Direction, Entry, Evidence, Kind
from openbrain.wiki.gaps import Gap, gap_id, gap_of, record_gap
from openbrain.wiki.page import WikiPage
from openbrain.wiki.people import People
from openbrain.wiki.questions import MOST_A_NIGHT, MOST_ACTIVE, active_questions, asked_today
from openbrain.wiki.relations import WORKS_AT, WORKS_ON
from openbrain.workspace import Workspace

FREQUENT = 3
"""Messages each way."""
RECENT = timedelta(days=30)
UNCLAIMED_AFTER = timedelta(days=3)
CLOSE_DATES = timedelta(days=6)
"""Two entries that are a week or more apart may be a routine."""
MOST_OF_A_KIND = 2
"""Unanswered at one time, so that an owner who ignores one kind is not asked more of it."""


@dataclass(frozen=True)
class OpenGap:
    gap: Gap
    subjects: tuple[str, ...]
    text: str
    why: str
    evidence: tuple[Evidence, ...]
    page: str = ""
    """The page that it is about, whose privacy it shares."""

    @property
    def id(self) -> str:
        return gap_id(self.gap, *self.subjects[: 2 if self.gap is Gap.DATE else 1])


def raise_questions(workspace: Workspace, draft: Draft) -> None:
    """Ask about the gaps that matter most, each once, as far as tonight's allowance goes."""
    active = active_questions(draft)
    room = min(MOST_A_NIGHT - asked_today(draft), MOST_ACTIVE - len(active))
    waiting = [record[0] for question in active if (record := gap_of(draft, question.id))]
    finders = {
        Gap.DATE: _dates,
        Gap.JOB: _jobs,
        Gap.OVER: _silent_projects,
        Gap.WHO: _unknown_people,
    }
    for gap, find in finders.items():
        allowed = min(room, MOST_OF_A_KIND - waiting.count(gap))
        for found in find(workspace, draft) if allowed > 0 else ():
            if allowed > 0 and not (draft.get(found.id) or draft.ledger.forgotten(found.id)):
                _ask(draft, found)
                room, allowed = room - 1, allowed - 1


def _ask(draft: Draft, found: OpenGap) -> None:
    question = Entry(
        id=found.id,
        text=found.text,
        page=layout.QUESTIONS,
        on=draft.today,
        why=found.why,
        evidence=found.evidence,
    )
    draft.put(layout.filed(question))
    if found.page:
        draft.note_origin(replace(question, page=found.page))
    record_gap(draft, found.id, found.gap, *found.subjects)


def _open(draft: Draft, *kinds: Kind) -> list[Entry]:
    """The entries that a source made, that the owner has left alone, and that still count."""
    return [
        entry
        for entry in draft.entries()
        if entry.kind in kinds and entry.live and not draft.edited_by_owner(entry)
        if not (entry.unconfirmed or entry.probably_done)
    ]


def _dates(_workspace: Workspace, draft: Draft) -> Iterator[OpenGap]:
    """Two coming days for one thing, from different items."""
    entries = _open(draft, Kind.COMMITMENT, Kind.LOGISTICS)
    coming = [(day, e) for e in entries if (day := e.due or e.on) and day >= draft.today]
    coming.sort(key=lambda pair: (pair[0], pair[1].id))
    for (early, a), (late, b) in combinations(coming[:200], 2):
        alike = (a.kind, a.direction, _who(a)) == (b.kind, b.direction, _who(b))
        apart = {cited.ref for cited in a.evidence}.isdisjoint(cited.ref for cited in b.evidence)
        near = early < late <= early + CLOSE_DATES
        if (
            alike
            and apart
            and near
            and likeness(a.text, b.text) >= 0.7
            and restates(a.text, b.text)
        ):
            yield OpenGap(
                Gap.DATE,
                (a.id, b.id),
                f"Which date holds for “{shorten(a.text, 120)}”: "
                f"{in_words(early)} or {in_words(late)}?",
                "It is listed twice. Your answer keeps one entry, with that date.",
                (a.evidence[-1], b.evidence[-1]),
            )


def _jobs(_workspace: Workspace, draft: Draft) -> Iterator[OpenGap]:
    """A request to several people that none of them has taken up."""
    for loop in sorted(_open(draft, Kind.COMMITMENT), key=lambda e: (e.due or date.max, e.id)):
        asked = loop.others and loop.direction is Direction.OWED_TO_ME and loop.basis is Basis.ASKED
        silence = draft.today - (last_heard(loop) or draft.today)
        if asked and UNCLAIMED_AFTER <= silence <= RECENT:
            *most, last = (party.name for party in loop.parties[:5])
            yield OpenGap(
                Gap.JOB,
                (loop.id,),
                f"Whose job is “{shorten(loop.text, 120)}”: {', '.join(most)} or {last}?",
                "Nobody has taken it up. Name one, “me” or “nobody”, and the loop follows.",
                loop.evidence[:1],
            )


def _silent_projects(workspace: Workspace, draft: Draft) -> Iterator[OpenGap]:
    """A project that went quiet lately, and still has open loops."""
    silent = [
        (project, day)
        for project in projects_in(draft)
        if (day := last_news(draft.page(project.path)))
        if DORMANT_AFTER < draft.today - day <= DORMANT_AFTER + RECENT
    ]
    listed = loops_of(workspace, draft, [project for project, _ in silent])
    for project, day in silent:
        loops = [e for e in listed[project.path] if e.kind is Kind.COMMITMENT and e.evidence]
        if loops and all(e.evidence[-1].day <= day for e in loops):
            counted = "its open loop" if len(loops) == 1 else f"its {len(loops)} open loops"
            yield OpenGap(
                Gap.OVER,
                (digest(project.path), *(loop.id for loop in loops)),
                f"Is {shorten(project.title, 80)} over?",
                f"There is no news since {in_words(day)}. A yes drops {counted}.",
                tuple(loop.evidence[0] for loop in loops[:3]),
                page=project.path,
            )


def _unknown_people(workspace: Workspace, draft: Draft) -> Iterator[OpenGap]:
    """A frequent correspondent whose page does not say who they are. The busiest comes first."""
    people, now = People(draft), workspace.settings.now()
    for each in sorted(correspondents(workspace).values(), key=lambda c: -c.sent - c.received):
        if min(each.sent, each.received) < FREQUENT:
            continue
        path = people.page_of(each.person.address)
        latest = workspace.archive.items.by_id(each.latest)
        if not (path and latest) or now - latest.item.at > RECENT:
            continue
        page, said = draft.page(path), split(latest.item.text[:2000])
        if said and not _is_placed(page):
            name, firms = people.title(path), labels.values(page).get(WORKS_AT)
            yield OpenGap(
                Gap.WHO,
                (digest(people.addresses[path][0]),),
                f"What is {name}’s role?" if firms else f"Who is {name}?",
                "You write to each other often. Your answer goes on their page.",
                (evidence_from(latest.ref, latest.item, Trust.KNOWN, max(said[:3], key=len)),),
                page=path,
            )


def _is_placed(page: WikiPage) -> bool:
    """True if a person's page has a fact, a role, a tie to the owner, or a firm and a project."""
    told = labels.values(page)
    tied = any(tie.startswith("Your") for tie in told.get(labels.TIE, ()))
    at_work = WORKS_AT in told and WORKS_ON in told
    facts = any(entry.kind is Kind.FACT and entry.live for entry in page.entries.values())
    return tied or at_work or facts or labels.ROLE in told


def _who(entry: Entry) -> str:
    return entry.party.address or entry.party.name if entry.party else ""
