"""Who may move and close a commitment, a weak candidate or an awaited reply."""

from dataclasses import replace
from datetime import date

from openbrain.access.trust import Trust
from openbrain.checker.case import Case, Cited, Redundant, Refuse
from openbrain.checker.grounding import telling_words
from openbrain.checker.parties import by_debtor, is_party, require_party
from openbrain.readers.batch import Passage
from openbrain.readers.proposals import Update
from openbrain.text.words import keywords
from openbrain.wiki import layout
from openbrain.wiki.entries import Basis, Entry, Kind, Status

_FINISHING = ("done", "probably_done")
_CLOSING = {"done": Status.DONE, "dropped": Status.DROPPED}


def update_loop(case: Case, proposal: Update) -> None:
    """Apply later evidence to a loop."""
    if (entry := _updated(case, proposal.id)) is None:
        raise Redundant("what it updates was not kept")
    cited = case.cite(proposal.cite, new=False)
    change = _allowed_change(case, entry, cited, proposal.change)
    finishing = change in _FINISHING
    applied = set(cited.evidence) <= set(entry.evidence)
    if entry.status is not Status.OPEN:
        if applied:
            return
        raise Redundant("it is closed already")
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
        if applied:
            return
        raise Redundant("it is marked already, or the owner or a later item keeps it open")
    if cited.passages[-1].trust is not Trust.STRANGER:
        changed = replace(changed, unconfirmed=False)
    revived = changed.status is Status.OPEN and not changed.probably_done
    case.keep(layout.restored(changed) if revived else changed)


def _allowed_change(case: Case, entry: Entry, cited: Cited, change: str) -> str:
    """The change that these authors may make. A third person can only suggest that it is done."""
    finishing = change in _FINISHING
    if not finishing and all(passage.wordless for passage in cited.passages):
        raise Refuse("a mail with no words of its own can only deliver", repairable=False)
    for passage in cited.passages:
        if finishing and _is_bystander(case, passage, entry):
            change = "probably_done"
        else:
            require_party(case, passage, entry)
    _require_relevant(case, cited, entry, closing=finishing or change in _CLOSING)
    if not _rests_on_a_stranger(case, cited, entry):
        return change
    if finishing and entry.kind is Kind.COMMITMENT and _is_named_in_context(cited, entry):
        return "probably_done"
    raise Refuse("only a stranger's words tie it to this commitment", repairable=False)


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
    if by_debtor(cited.passages[-1], entry.direction):
        changed = replace(changed, basis=Basis.PROMISED)
    if proposal.change == "moved" or due or not entry.due:
        changed = dated(case, changed, cited, due, wording)
    return changed


def dated(case: Case, entry: Entry, cited: Cited, due: date | None, wording: str) -> Entry:
    """The entry with this date, if it is the newest word on it and the owner has set none."""
    newest = entry.evidence[-1] in cited.evidence or not entry.due
    if not (due or wording) or not newest or case.draft.ledger.edited(entry.id, "due", "wording"):
        return entry
    return replace(entry, due=due, wording=wording)


def _is_bystander(case: Case, passage: Passage, entry: Entry) -> bool:
    return passage.trust is Trust.KNOWN and not is_party(case, passage.item.author, entry)


def _require_relevant(case: Case, cited: Cited, entry: Entry, *, closing: bool) -> None:
    """Refuse evidence that is older than the loop, or has nothing to do with it."""
    last = cited.passages[-1]
    if entry.evidence and last.item.at < case.when(entry.evidence[0]):
        raise Refuse("its evidence is older than the commitment", repairable=False)
    if closing and cited.evidence[-1:] == entry.evidence[:1]:
        raise Refuse("the sentence that opens a commitment cannot also close it")
    said = keywords(case.support.own(last))
    with_party = any(is_party(case, person, entry) for person in last.item.people)
    if not (last.thread in _threads(case, entry) or with_party or said & keywords(entry.text)):
        raise Refuse("its evidence has no thread, person or word in common with the commitment")


def _rests_on_a_stranger(case: Case, cited: Cited, entry: Entry) -> bool:
    """True if a stranger's words were in view, and the author's own are not about the loop."""
    last = cited.passages[-1]
    if cited.stranger or all(piece.trust is not Trust.STRANGER for piece in last.context):
        return False
    own = keywords("" if last.wordless else cited.quoted)
    return not (last.thread in _threads(case, entry) or own & telling_words(entry.text))


def _is_named_in_context(cited: Cited, entry: Entry) -> bool:
    around = " ".join(f"{piece.title} {piece.text}" for piece in cited.passages[-1].context)
    return bool(keywords(around) & telling_words(entry.text))


def _threads(case: Case, entry: Entry) -> set[int]:
    return {stored.thread for e in entry.evidence if (stored := case.fetch(e.ref))}
