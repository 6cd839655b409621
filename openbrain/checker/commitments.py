"""Who may open, move and close a commitment, a weak candidate for one, or an awaited reply."""

from dataclasses import replace
from datetime import date

from openbrain.access.trust import Trust
from openbrain.checker.case import Case, Cited, Refuse
from openbrain.readers.batch import Passage
from openbrain.readers.proposals import Opening, Reply, Update
from openbrain.sources.item import Genre
from openbrain.text.words import keywords, likeness
from openbrain.wiki import layout
from openbrain.wiki.entries import Basis, Direction, Entry, Kind, Party, Status
from openbrain.wiki.kinds import CANDIDATE_DAYS, KINDS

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
    known = _same_loop(case, entry, cited)
    guesses = case.earlier(Kind.CANDIDATE, cited, direction)
    if not known and any(guess.status is Status.DROPPED for guess in guesses):
        raise Refuse("the owner said that it is no commitment", repairable=False)
    if proposal.weak and not known:
        if (case.batch.today - cited.evidence[0].day).days > CANDIDATE_DAYS:
            case.labels[proposal.id.strip()] = ""
            return
        name = case.unused(cited, Kind.CANDIDATE, direction)
        known = guesses[0] if guesses else replace(entry, id=name, page=KINDS[Kind.CANDIDATE].page)
    else:
        for guess in guesses:
            case.draft.remove(guess.id)
    case.keep(entry := known or entry)
    case.labels[proposal.id.strip()] = entry.id


def open_reply(case: Case, proposal: Reply) -> None:
    """Note a question that wants an answer, unless its sentence already opened a commitment."""
    cited, direction = case.cite(proposal.cite), Direction(proposal.direction)
    if cited.first.item.genre is not Genre.MESSAGE:
        raise Refuse("only a message can want an answer", repairable=False)
    if _by_debtor(cited.first, direction):
        raise Refuse("whoever asks a question does not owe its answer")
    entry = Entry(
        id=case.unused(cited, Kind.REPLY),
        text=case.line(proposal.text, cited),
        page=KINDS[Kind.REPLY].page,
        direction=direction,
        basis=Basis.ASKED,
        party=_party(case, proposal.who, cited),
        unconfirmed=cited.stranger,
        evidence=cited.evidence,
    )
    for passage in cited.passages:
        _require_party(case, passage, entry)
    if case.index.citing(Kind.COMMITMENT, cited.evidence[:1]):
        case.labels[proposal.id.strip()] = ""
        return
    case.keep(entry := next(iter(case.earlier(Kind.REPLY, cited)), entry))
    case.labels[proposal.id.strip()] = entry.id


def update_loop(case: Case, proposal: Update) -> None:
    """Apply later evidence. A known third person can only suggest that a loop is done."""
    if (entry := _updated(case, proposal.id)) is None:
        return
    cited, change = case.cite(proposal.cite, new=False), proposal.change
    finishing = change in ("done", "probably_done")
    for passage in cited.passages:
        if finishing and _is_bystander(case, passage, entry):
            change = "probably_done"
        else:
            _require_party(case, passage, entry)
    _require_relevant(case, cited, entry, closing=finishing or change in _CLOSING)
    if entry.status is not Status.OPEN:
        return
    if entry.kind is Kind.CANDIDATE and (finishing or change in _CLOSING):
        case.draft.remove(entry.id)  # over before the owner was asked
        case.labels.update({label: "" for label, name in case.labels.items() if name == entry.id})
        return
    if change == "probably_done" and entry.kind is Kind.COMMITMENT:
        changed = _probably_done(case, entry, cited)
    elif finishing or change in _CLOSING:
        changed = _closed(case, entry, cited, _CLOSING.get(change, Status.DONE))
    else:
        changed = _moved_on(case, entry, cited, proposal)
    if changed == entry:
        return
    if cited.passages[-1].trust is not Trust.STRANGER:
        changed = replace(changed, unconfirmed=False)
    revived = changed.status is Status.OPEN and not changed.probably_done
    case.keep(layout.restored(changed) if revived else changed)


def _updated(case: Case, typed: str) -> Entry | None:
    """The entry that an update names. None if this batch proposed it, and it was not needed."""
    name = case.labels.get(typed.strip(), typed.strip())
    if not name and typed.strip():
        return None
    kind = next((k for k in (Kind.REPLY, Kind.CANDIDATE) if name.startswith(f"{k}-")), None)
    return case.existing(name, kind or Kind.COMMITMENT)


def _probably_done(case: Case, entry: Entry, cited: Cited) -> Entry:
    """The entry marked so, unless the owner kept it open or something later says otherwise."""
    marked = case.supported(entry, cited.evidence)
    kept = case.draft.ledger.edited(entry.id, "probably_done", "status")
    if kept or entry.probably_done or marked.evidence[-1] not in cited.evidence:
        return entry
    return replace(marked, probably_done=cited.evidence[-1].ref)


def _closed(case: Case, entry: Entry, cited: Cited, status: Status) -> Entry:
    edited = case.draft.ledger.edited
    overruled = edited(entry.id, "probably_done") and cited.evidence[-1] in entry.evidence
    if overruled or edited(entry.id, "status"):
        raise Refuse("the owner set its status", repairable=False)
    return replace(case.supported(entry, cited.evidence), status=status, probably_done="")


def _moved_on(case: Case, entry: Entry, cited: Cited, proposal: Update) -> Entry:
    """The entry after it was accepted, moved or chased, which also shows that it is not done."""
    due, wording = case.day(proposal.due, cited)
    changed = case.supported(entry, cited.evidence)
    if changed == entry and entry.id not in case.labels.values():
        return entry
    if changed.evidence[-1] in cited.evidence:
        changed = replace(changed, probably_done="")
    if proposal.change == "chased" or entry.kind is Kind.REPLY:
        return changed
    if _by_debtor(cited.passages[-1], entry.direction):
        changed = replace(changed, basis=Basis.PROMISED)
    if proposal.change == "moved" or due or not entry.due:
        changed = _dated(case, changed, cited, due, wording)
    return changed


def _is_bystander(case: Case, passage: Passage, entry: Entry) -> bool:
    return passage.trust is Trust.KNOWN and not case.people.is_party(
        passage.item.author, entry.party
    )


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
