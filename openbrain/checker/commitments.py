"""Who may open, move and close a commitment."""

from dataclasses import replace
from datetime import date

from openbrain.access.trust import Trust
from openbrain.checker.case import Case, Cited, Refuse
from openbrain.readers.batch import Passage
from openbrain.readers.proposals import Opening, Update
from openbrain.sources.item import Genre
from openbrain.text.words import keywords, likeness
from openbrain.wiki import layout
from openbrain.wiki.entries import Basis, Direction, Entry, Kind, Party, Status

SAME_LOOP = 0.7
_CLOSING = {"done": Status.DONE, "dropped": Status.DROPPED}


def open_loop(case: Case, proposal: Opening) -> None:
    cited, direction = case.cite(proposal.cite), Direction(proposal.direction)
    text = case.line(proposal.text, cited)
    party = _party(case, proposal.who, cited)
    due, wording = case.day(proposal.due, cited)
    promised = any(_by_debtor(passage, direction) for passage in cited.passages)
    entry = Entry(
        id=case.unused(cited, Kind.COMMITMENT, direction),
        text=text,
        page=layout.COMMITMENTS,
        direction=direction,
        basis=Basis.PROMISED if promised or _is_own_note(cited.first) else Basis.ASKED,
        party=party,
        due=due,
        wording=wording,
        unconfirmed=cited.stranger,
        private=proposal.private,
        evidence=cited.evidence,
    )
    for passage in cited.passages:
        _require_party(case, passage, entry)
    entry = _same_loop(case, entry, cited) or entry
    case.keep(entry)
    case.labels[proposal.id.strip()] = entry.id


def update_loop(case: Case, proposal: Update) -> None:
    entry = case.existing(proposal.id, Kind.COMMITMENT)
    cited = case.cite(proposal.cite, new=False)
    last = cited.passages[-1]
    for passage in cited.passages:
        _require_party(case, passage, entry)
    _require_relevant(case, cited, entry, closing=proposal.change in _CLOSING)
    due, wording = case.day(proposal.due, cited) if proposal.change not in _CLOSING else (None, "")
    if entry.status is not Status.OPEN:
        return
    changed = case.supported(entry, cited.evidence)
    if proposal.change in _CLOSING:
        if case.draft.ledger.edited(entry.id, "status"):
            raise Refuse("the owner set its status", repairable=False)
        changed = replace(changed, status=_CLOSING[proposal.change])
    elif changed == entry and entry.id not in case.labels.values():
        return
    elif proposal.change != "chased":
        if _by_debtor(last, entry.direction):
            changed = replace(changed, basis=Basis.PROMISED)
        if proposal.change == "moved" or due or not entry.due:
            changed = _dated(case, changed, cited, due, wording)
    if last.trust is not Trust.STRANGER:
        changed = replace(changed, unconfirmed=False)
    case.keep(layout.restored(changed) if changed.status is Status.OPEN else changed)


def _dated(case: Case, entry: Entry, cited: Cited, due: date | None, wording: str) -> Entry:
    """The entry with this date, if it is the newest word on it and the owner has set none."""
    newest = entry.evidence[-1] in cited.evidence or not entry.due
    if not (due or wording) or not newest or case.draft.ledger.edited(entry.id, "due", "wording"):
        return entry
    return replace(entry, due=due, wording=wording)


def _party(case: Case, who: str, cited: Cited) -> Party | None:
    """The other party. Others speak only for themselves; the owner may name anyone in the item."""
    first = cited.first
    named = case.person(who, cited)
    if who.strip() and not named and who.strip().lower() != "owner":
        name = case.line(who.title() if who.islower() else who, cited)
        if first.trust is Trust.OWNER and name != case.batch.owner.name:
            return Party(name)
    if first.trust is not Trust.OWNER:
        return case.people.party(first.item.author)
    person = named or next((to for to in first.item.to if not case.is_owner(to)), None)
    return case.people.party(person) if person else None


def _require_party(case: Case, passage: Passage, entry: Entry) -> None:
    if passage.trust is Trust.OWNER:
        return
    if not case.people.is_party(passage.item.author, entry.party):
        raise Refuse("its author is no party to this commitment", repairable=False)
    if passage.trust is Trust.STRANGER and not entry.unconfirmed:
        raise Refuse("a stranger may only change a loop that they opened", repairable=False)


def _require_relevant(case: Case, cited: Cited, entry: Entry, *, closing: bool) -> None:
    """Refuse evidence that is older than the loop, or has nothing to do with it."""
    last = cited.passages[-1]
    if entry.evidence and last.item.at < case.when(entry.evidence[0]):
        raise Refuse("its evidence is older than the commitment", repairable=False)
    if closing and cited.evidence[-1:] == entry.evidence[:1]:
        raise Refuse("the sentence that opens a commitment cannot also close it")
    threads = {stored.thread for e in entry.evidence if (stored := case.fetch(e.ref))}
    said = keywords(case.context(last))
    with_party = any(case.people.is_party(person, entry.party) for person in last.item.people)
    if not (last.thread in threads or with_party or said & keywords(entry.text)):
        raise Refuse("its evidence has no thread, person or word in common with the commitment")


def _same_loop(case: Case, new: Entry, cited: Cited) -> Entry | None:
    """The commitment that the wiki already has for this, with the new evidence if it is open."""
    earlier = case.earlier(Kind.COMMITMENT, cited, new.direction)
    if alike := [entry for entry in earlier if entry.direction is new.direction]:
        return max(alike, key=lambda entry: likeness(entry.text, new.text))
    for entry in case.index.restating(Kind.COMMITMENT, new.text, SAME_LOOP):
        if entry.direction is not new.direction or not _same_party(case, entry, new):
            continue
        if cited.stranger and not entry.unconfirmed:
            continue
        agrees = not (entry.due and new.due) or entry.due == new.due
        if entry.live and agrees:
            return _dated(case, case.supported(entry, cited.evidence), cited, new.due, "")
        settled = entry.evidence and cited.first.item.at <= case.when(entry.evidence[-1])
        rejected = entry.status is Status.DROPPED and case.draft.ledger.edited(entry.id, "status")
        if agrees and (settled or rejected):
            return entry
    return None


def _same_party(case: Case, a: Entry, b: Entry) -> bool:
    if a.party and b.party and a.party.address and b.party.address:
        return b.party.address in case.people.aliases(a.party.address)
    return not (a.party and b.party) or bool(keywords(a.party.name) & keywords(b.party.name))


def _by_debtor(passage: Passage, direction: Direction) -> bool:
    return (passage.trust is Trust.OWNER) == (direction is Direction.I_OWE)


def _is_own_note(passage: Passage) -> bool:
    return passage.trust is Trust.OWNER and passage.item.genre is Genre.DOCUMENT
