"""Who may open a commitment, a weak candidate for one, or an awaited reply."""

import re
from dataclasses import replace

from openbrain.access.sensitive import matter_in
from openbrain.access.trust import Trust
from openbrain.checker.case import Case, Cited, Redundant, Refuse
from openbrain.checker.parties import by_debtor, parties_of, require_party, share_a_party
from openbrain.checker.support import only_passes_on
from openbrain.checker.updates import dated
from openbrain.readers.batch import Passage
from openbrain.readers.proposals import Opening, Reply
from openbrain.sources.item import Genre
from openbrain.text.words import likeness
from openbrain.wiki import layout
from openbrain.wiki.entries import Basis, Direction, Entry, Kind, Status
from openbrain.wiki.kinds import CANDIDATE_DAYS, KINDS

SAME_LOOP = 0.7

_ASKS = re.compile(r"(?i)[?？]|\b(?:please|pls|let me know|advise)\b")


def open_loop(case: Case, proposal: Opening) -> None:
    cited, direction = case.cite(proposal.cite), Direction(proposal.direction)
    require_own_words(cited)
    text = case.line(proposal.text, cited, action=True)
    party, others = parties_of(case, proposal.who, cited, direction)
    due, wording = case.day(proposal.due, cited)
    promised = any(by_debtor(passage, direction) for passage in cited.passages)
    entry = Entry(
        id=case.unused(cited, Kind.COMMITMENT, direction),
        text=text,
        page=layout.COMMITMENTS,
        direction=direction,
        basis=Basis.PROMISED if promised or _is_own_note(cited.first) else Basis.ASKED,
        party=party,
        others=others,
        due=due,
        wording=wording,
        unconfirmed=cited.stranger,
        # Written on the line, so that the owner sees why agents do not.
        private=proposal.private or any(matter_in(each.quote) for each in cited.evidence),
        evidence=cited.evidence,
    )
    for passage in cited.passages:
        require_party(case, passage, entry)
    known = _same_loop(case, entry, cited)
    entry = entry if known else case.with_context(entry, cited)
    guesses = case.earlier(Kind.CANDIDATE, cited, direction)
    if not known and any(guess.status is Status.DROPPED for guess in guesses):
        raise Refuse("the owner said that it is no commitment", repairable=False)
    if proposal.weak and not known:
        if (case.batch.today - cited.evidence[0].day).days > CANDIDATE_DAYS:
            case.labels[proposal.id.strip()] = ""
            raise Redundant("it is a guess, and too old to ask the owner about")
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
    if by_debtor(cited.first, direction):
        raise Refuse("whoever asks a question does not owe its answer")
    require_own_words(cited)
    if not _ASKS.search(cited.quoted):
        require_not_forwarded(case, proposal.text, cited)
    party, others = parties_of(case, proposal.who, cited, direction)
    entry = Entry(
        id=case.unused(cited, Kind.REPLY),
        text=case.line(proposal.text, cited, action=True),
        page=KINDS[Kind.REPLY].page,
        direction=direction,
        basis=Basis.ASKED,
        party=party,
        others=others,
        unconfirmed=cited.stranger,
        evidence=cited.evidence,
    )
    for passage in cited.passages:
        require_party(case, passage, entry)
    if case.index.citing(Kind.COMMITMENT, cited.evidence[:1]):
        case.labels[proposal.id.strip()] = ""
        raise Redundant("its sentence opened a commitment")
    known = next(iter(case.earlier(Kind.REPLY, cited)), None)
    case.keep(entry := known or case.with_context(entry, cited))
    case.labels[proposal.id.strip()] = entry.id


def require_own_words(cited: Cited) -> None:
    """Refuse an entry that stands only in what a message forwards, quotes or attaches."""
    carries = any(passage.item.quoted or passage.context for passage in cited.passages)
    pairs = zip(cited.passages, cited.evidence, strict=True)
    if carries and all(p.wordless or only_passes_on(evidence.quote) for p, evidence in pairs):
        raise Refuse("the cited words only pass something on, and bind nobody")


def require_not_forwarded(case: Case, text: str, cited: Cited) -> None:
    """Refuse a line that would stand under the name of whoever forwarded it."""
    if case.support.is_forwarded(text, cited.passages, cited.quoted):
        raise Refuse("the forward says it, and not the author of the cited words", repairable=False)


def _same_loop(case: Case, new: Entry, cited: Cited) -> Entry | None:
    """The commitment that the wiki already has for this, with the new evidence if it is open."""
    earlier = case.earlier(Kind.COMMITMENT, cited, new.direction)
    if alike := [entry for entry in earlier if entry.direction is new.direction]:
        return max(alike, key=lambda entry: likeness(entry.text, new.text))
    for entry in case.index.restating(Kind.COMMITMENT, new.text, SAME_LOOP):
        if entry.direction is not new.direction:
            continue
        if not share_a_party(case, entry, new):
            if cited.first.trust is Trust.OWNER and cited.evidence[0] in entry.evidence:
                addressed = tuple(replace(p, page="") for p in new.parties if p.address)
                return replace(entry, others=(*entry.others, *addressed))  # one request to several
            continue
        if cited.stranger and not entry.unconfirmed:
            continue
        agrees = not (entry.due and new.due) or entry.due == new.due
        if entry.live and agrees:
            return dated(case, case.supported(entry, cited.evidence), cited, new.due, "")
        settled = entry.evidence and cited.first.item.at <= case.when(entry.evidence[-1])
        rejected = entry.status is Status.DROPPED and case.draft.ledger.edited(entry.id, "status")
        if agrees and (settled or rejected):
            return entry
    return None


def _is_own_note(passage: Passage) -> bool:
    return passage.trust is Trust.OWNER and passage.item.genre is Genre.DOCUMENT
