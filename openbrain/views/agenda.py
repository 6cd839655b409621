"""Everything on `today`, as data. The page, the command and notifications are made from it."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

from openbrain.health import HealthReport, health
from openbrain.views.ages import LISTED, SHELVED, is_old, last_heard, recorded
from openbrain.views.meetings import Meeting, meetings
from openbrain.views.moments import has_lapsed
from openbrain.views.ranking import Cost, costs
from openbrain.views.workdays import working_days
from openbrain.wiki import candidates
from openbrain.wiki.bills import is_unpaid_bill
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Direction, Entry, Kind, Status
from openbrain.wiki.questions import active_questions
from openbrain.workspace import Workspace

if TYPE_CHECKING:
    from openbrain.access.visibility import Visibility

DAY = timedelta(days=1)
SOON = timedelta(days=7)
PATIENCE = timedelta(days=7)
"""How long the owner waits for something that has no date."""
AHEAD = timedelta(days=14)
CATCHING_UP = timedelta(days=14)
ANSWER_DAYS = {Direction.I_OWE: 1, Direction.OWED_TO_ME: 3}
"""The working days after which a question that wants an answer is shown."""
MOST_QUESTIONS = MOST_FINDS = 3


@dataclass(frozen=True, kw_only=True)
class Agenda:
    """No entry is in two of the lists, though a meeting's loops may be in one as well."""

    day: date
    health: HealthReport
    overdue: tuple[Entry, ...]
    """What the owner owes, the most recently missed first."""
    due_soon: tuple[Entry, ...]
    waiting: tuple[Entry, ...]
    """What others owe and are late with, or have long been silent about."""
    undated: tuple[Entry, ...]
    """What the owner owes with no date, and is not new."""
    bills: tuple[Entry, ...]
    """Unpaid, and due within a week or earlier."""
    to_answer: tuple[Entry, ...]
    """Questions that have waited a working day for the owner."""
    unanswered: tuple[Entry, ...]
    """The owner's questions that have waited three."""
    probably_done: tuple[Entry, ...]
    candidates: tuple[Entry, ...]
    meetings: tuple[Meeting, ...]
    coming_up: tuple[Entry, ...]
    cancelled: tuple[Entry, ...]
    """What would have come up, and was called off since yesterday."""
    new: tuple[Entry, ...]
    questions: tuple[Entry, ...]
    finds: tuple[Entry, ...]
    open_loops: int
    """How many commitments are open in all."""
    old_loops: int
    """How many of those `review` would ask about."""
    shelved: int
    """How many were too old to list when they were read lately, and went to `archive/`."""
    costs: dict[str, Cost]
    """What it costs to miss each loop, candidate, reply and bill, by id."""

    @property
    def problems(self) -> tuple[str, ...]:
        return self.health.problems

    @property
    def reasons(self) -> dict[str, str]:
        """Why an entry ranks high, where its own line does not show it."""
        return {name: ", ".join(cost.reasons) for name, cost in self.costs.items() if cost.reasons}


def agenda(workspace: Workspace, draft: Draft, *, private: bool = True) -> Agenda:
    """Without `private`, it holds nothing that the owner keeps from agents and notifications."""
    today, visible = draft.today, None if private else public_view(workspace, draft)
    wanted = (entry for entry in draft.entries() if entry.live or _just_cancelled(entry, draft))
    shown = [entry for entry in wanted if not visible or visible.allows_entry(entry)]
    live = [entry for entry in shown if entry.live]
    loops = [entry for entry in live if entry.kind is Kind.COMMITMENT]
    active = sorted((e for e in live if not e.is_snoozed(today)), key=by_date)
    awake = [e for e in active if e.kind is Kind.COMMITMENT and not e.probably_done]
    late = [entry for entry in reversed(awake) if _is_late(entry, today)]
    due_soon = [entry for entry in awake if entry.due and today <= entry.due <= today + SOON]
    bills = [e for e in active if is_unpaid_bill(e) and (e.on or today) <= today + SOON]
    plans = [e for e in active if e.kind is Kind.LOGISTICS and e not in bills]
    coming = [e for e in plans if e.on and today <= e.on <= today + AHEAD]
    placed = {entry.id for entry in (*late, *due_soon, *coming)}
    news = [*awake, *(e for e in plans if (e.on or today) >= today)]
    news = [e for e in news if e.id not in placed and _is_new(e, draft)]
    news.sort(key=_last_news, reverse=True)
    placed.update(entry.id for entry in news)
    owed = [e for e in awake if e.direction is Direction.I_OWE and e.id not in placed]
    replies = [e for e in reversed(active) if e.kind is Kind.REPLY and _has_waited(e, today)]
    asked = {question.id for question in active_questions(draft)}
    doubted = sorted((e for e in active if e.probably_done), key=_last_news, reverse=True)
    offered = [entry for entry in candidates.offered(draft) if entry in active]
    todays = meetings(workspace, draft, awake, visible, today)
    return Agenda(
        day=today,
        health=health(workspace, draft),
        overdue=tuple(e for e in late if e.direction is Direction.I_OWE),
        due_soon=tuple(due_soon),
        waiting=tuple(
            sorted(
                (e for e in late if e.direction is Direction.OWED_TO_ME), key=lambda e: not e.due
            )
        ),
        undated=tuple(entry for entry in owed if not entry.due),
        bills=tuple(bills),
        to_answer=tuple(e for e in replies if e.direction is Direction.I_OWE),
        unanswered=tuple(e for e in replies if e.direction is Direction.OWED_TO_ME),
        probably_done=tuple(doubted),
        candidates=tuple(offered),
        meetings=tuple(todays),
        coming_up=tuple(sorted(coming, key=by_date)),
        cancelled=tuple(sorted((entry for entry in shown if not entry.live), key=by_date)),
        new=tuple(news),
        questions=_best_questions([entry for entry in live if entry.id in asked]),
        finds=_best_finds([entry for entry in live if entry.kind is Kind.FIND], today),
        open_loops=len(loops),
        old_loops=sum(is_old(entry, draft) for entry in loops),
        shelved=0 if visible else _shelved(draft),
        costs=costs(workspace, today, [*awake, *bills, *replies, *doubted, *offered], todays),
    )


def by_date(entry: Entry) -> tuple[date, date, str]:
    return entry.due or entry.on or date.max, last_heard(entry) or date.max, entry.id


def _shelved(draft: Draft) -> int:
    """Those that the owner has not dealt with. The ledger tells, so the archive is not parsed."""
    ledger = draft.ledger
    waiting = ledger.all(SHELVED).keys() - ledger.all(LISTED).keys()
    return sum(not (ledger.edited(name, "status") or ledger.forgotten(name)) for name in waiting)


def public_view(workspace: Workspace, draft: Draft) -> "Visibility":
    from openbrain.access.audience import PUBLIC
    from openbrain.access.visibility import Visibility

    return Visibility(workspace, PUBLIC, draft)


def _is_late(entry: Entry, today: date) -> bool:
    if entry.due:
        return entry.is_overdue(today)
    silent = today - (last_heard(entry) or today) > PATIENCE
    return silent and entry.direction is Direction.OWED_TO_ME


def _has_waited(reply: Entry, today: date) -> bool:
    asked = reply.evidence[0].day if reply.evidence else date.min
    waited = working_days(asked, today) >= ANSWER_DAYS[reply.direction]
    return waited and not has_lapsed(reply, today)


def _just_cancelled(entry: Entry, draft: Draft) -> bool:
    """By its source. What the owner struck out is no news to them."""
    if entry.kind is not Kind.LOGISTICS or entry.status is not Status.DROPPED:
        return False
    ahead = (entry.on or draft.today) >= draft.today
    return ahead and _is_new(entry, draft) and not draft.ledger.edited(entry.id, "status")


def _is_new(entry: Entry, draft: Draft) -> bool:
    """Heard of or back from a snooze since yesterday, or recent and only read last night."""
    first_listed = recorded(draft, LISTED, entry.id) == draft.today
    since = draft.today - (CATCHING_UP if first_listed else DAY)
    return _last_news(entry) >= since


def _last_news(entry: Entry) -> date:
    return max(filter(None, (last_heard(entry), entry.snoozed)), default=date.min)


def _best_questions(questions: list[Entry]) -> tuple[Entry, ...]:
    """The newest that say what they would change. The owner's own are not put back to them."""
    asked = [question for question in questions if question.on]
    asked.sort(key=lambda q: (bool(q.why), q.on, last_heard(q) or q.on, q.id), reverse=True)
    return tuple(asked[:MOST_QUESTIONS])


def _best_finds(finds: list[Entry], today: date) -> tuple[Entry, ...]:
    """The latest, taken from each source in turn."""
    taken, ranked = Counter[tuple[str, date]](), []
    for find in finds:
        if find.on and find.on >= today - DAY:
            taken[find.page, find.on] += 1
            ranked.append(((today - find.on, taken[find.page, find.on], find.page), find))
    return tuple(find for _, find in sorted(ranked, key=lambda pair: pair[0])[:MOST_FINDS])
