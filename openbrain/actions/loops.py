"""Listing commitments, awaited replies and questions, and answering a question."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from openbrain.access.audience import Audience
from openbrain.access.visibility import Visibility
from openbrain.actions.editing import editing
from openbrain.errors import UsageError
from openbrain.text.clean import one_line
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Basis, Direction, Entry, Evidence, Kind, Status
from openbrain.wiki.hand_edits import amend
from openbrain.wiki.kinds import KINDS
from openbrain.wiki.questions import is_active
from openbrain.workspace import Workspace

LONGEST_ANSWER = 5000


@dataclass(frozen=True)
class Receipt:
    item: str
    at: datetime
    quote: str


@dataclass(frozen=True)
class Commitment:
    id: str
    text: str
    direction: Direction
    basis: Basis
    counterparty: str | None
    """An address, or else a name."""
    name: str | None
    due: date | None
    due_wording: str | None
    status: Status
    probably_done: str | None
    """The ref of the item that suggests it."""
    snoozed_until: date | None
    snoozed: bool
    overdue: bool
    unconfirmed: bool
    evidence: tuple[Receipt, ...]
    others: tuple[str, ...] = ()
    """The addresses of the others whom the same request went to."""
    agent: str | None = None
    """The agent that added it."""


@dataclass(frozen=True)
class AwaitedReply:
    id: str
    text: str
    direction: Direction
    """`i_owe` if the owner is the one to answer."""
    counterparty: str | None
    name: str | None
    asked: date
    status: Status
    snoozed_until: date | None
    snoozed: bool
    evidence: tuple[Receipt, ...]


@dataclass(frozen=True)
class Booking:
    """A trip, bill or appointment, or any other entry that is only its text and a day."""

    id: str
    text: str
    on: date | None
    status: Status
    unconfirmed: bool


@dataclass(frozen=True)
class DescribedFind(Booking):
    url: str | None
    why: str


@dataclass(frozen=True)
class OpenQuestion:
    id: str
    text: str
    status: str
    """active, answered or stale."""
    answer: str | None
    why: str | None
    leads: tuple[Receipt, ...] = ()
    """Stored passages that may answer it, best first."""
    evidence: tuple[Receipt, ...] = ()
    """What raised it, and what answered it."""


Described = Commitment | AwaitedReply | OpenQuestion | Booking


def commitments(workspace: Workspace, audience: Audience, *, all: bool = False) -> list[Commitment]:
    entries = _listed(workspace, audience, layout.COMMITMENTS, Kind.COMMITMENT, all=all)
    return [commitment(workspace, entry) for entry in entries if all or entry.live]


def questions(workspace: Workspace, audience: Audience, *, all: bool = False) -> list[OpenQuestion]:
    entries = _listed(workspace, audience, layout.QUESTIONS, Kind.QUESTION, all=all)
    return [question(workspace, entry) for entry in entries if all or is_active(entry)]


def replies(workspace: Workspace, audience: Audience) -> list[AwaitedReply]:
    """Every question in a message that is still unanswered, however new or old. Newest first."""
    entries = _listed(workspace, audience, KINDS[Kind.REPLY].page, Kind.REPLY, all=True)
    found = (_reply(workspace, entry) for entry in entries if entry.status is Status.OPEN)
    return sorted(found, key=lambda reply: (reply.asked, reply.id), reverse=True)


def find(workspace: Workspace, prefix: str) -> Entry:
    """The owner's entry with this id, or with a unique start of it."""
    return workspace.wiki.read().find(prefix)


def described(workspace: Workspace, entry: Entry) -> Described:
    """An entry in the shape that its own listing has."""
    if entry.kind is Kind.REPLY:
        return _reply(workspace, entry)
    if entry.two_sided:
        return commitment(workspace, entry)
    if entry.kind is Kind.QUESTION:
        return question(workspace, entry)
    basics = entry.id, entry.text, entry.on, entry.status, entry.unconfirmed
    if entry.kind is Kind.FIND:
        return DescribedFind(*basics, entry.url or None, entry.why)
    return Booking(*basics)


def _reply(workspace: Workspace, entry: Entry) -> AwaitedReply:
    loop = commitment(workspace, entry)
    return AwaitedReply(
        id=entry.id,
        text=entry.text,
        direction=entry.direction,
        counterparty=loop.counterparty,
        name=loop.name,
        asked=entry.evidence[0].day if entry.evidence else workspace.settings.today(),
        status=entry.status,
        snoozed_until=entry.snoozed,
        snoozed=loop.snoozed,
        evidence=loop.evidence,
    )


def _listed(
    workspace: Workspace, audience: Audience, page: str, kind: Kind, *, all: bool
) -> list[Entry]:
    draft = read_intact(workspace, page)
    visible = Visibility(workspace, audience, draft)
    return list(filter(visible.allows_entry, draft.entries(kind, archived=all)))


def answer(workspace: Workspace, prefix: str, text: str) -> OpenQuestion:
    if not 0 < len(one_line(text)) <= LONGEST_ANSWER:
        raise UsageError(
            f"An answer has 1 to {LONGEST_ANSWER:,} characters.", "Nothing was changed."
        )
    with editing(workspace, "Answer a question") as draft:
        entry = draft.find(prefix, Kind.QUESTION)
        amend(draft, entry, changed := replace(entry, answer=one_line(text), status=Status.OPEN))
    return question(workspace, changed)


def _receipts(workspace: Workspace, cited: tuple[Evidence, ...]) -> tuple[Receipt, ...]:
    def receipt(evidence: Evidence) -> Receipt:
        stored = workspace.archive.items.get(evidence.ref)  # a second machine has only the wiki
        midnight = datetime.combine(evidence.day, time(), workspace.settings.owner.zone)
        return Receipt(evidence.ref, stored.item.at if stored else midnight, evidence.quote)

    return tuple(map(receipt, cited))


def commitment(workspace: Workspace, entry: Entry) -> Commitment:
    party, today = entry.party, workspace.settings.today()
    return Commitment(
        id=entry.id,
        text=entry.text,
        direction=entry.direction,
        basis=entry.basis,
        counterparty=party.address or party.name if party else None,
        name=party.name if party else None,
        due=entry.due,
        due_wording=entry.wording or None,
        status=entry.status,
        probably_done=entry.probably_done or None,
        snoozed_until=entry.snoozed,
        snoozed=entry.is_snoozed(today),
        overdue=entry.is_overdue(today),
        unconfirmed=entry.unconfirmed,
        evidence=_receipts(workspace, entry.evidence),
        others=tuple(other.address for other in entry.others),
        agent=entry.agent or None,
    )


def question(workspace: Workspace, entry: Entry) -> OpenQuestion:
    waiting = "active" if is_active(entry) else "stale"
    status = "answered" if entry.answer else waiting
    leads, evidence = (_receipts(workspace, cited) for cited in (entry.leads, entry.evidence))
    return OpenQuestion(
        entry.id, entry.text, status, entry.answer or None, entry.why or None, leads, evidence
    )


def read_intact(workspace: Workspace, page: str) -> Draft:
    """An older version of a broken page is not passed off as the truth."""
    draft = workspace.wiki.read()
    if page in draft.problems:
        raise draft.problems[page]
    return draft


def future_day(when: str, now: datetime) -> date:
    from openbrain.text.deadlines import parse_date, resolve

    units = {"d": "days", "w": "weeks"}
    wording = re.sub(
        r"^\+?(\d+) ?([dw])[a-z]*$", lambda m: f"in {m[1]} {units[m[2]]}", when.strip()
    )
    day = resolve("in 1 week" if wording.lower() == "next week" else wording, now)
    try:
        return day or parse_date(when)
    except ValueError as error:
        cause = str(error).rstrip(".") if re.search(r"\d{4}", when) else f"{when!r} is not a day"
        raise UsageError(f"{cause}.", "Use 2026-03-09, friday, tomorrow, 3d or 2w.") from None
