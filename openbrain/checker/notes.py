"""Who may state a fact, note a booking, or add to a source's page."""

from dataclasses import replace
from itertools import chain

from openbrain.access.domains import firm_of
from openbrain.access.trust import Trust
from openbrain.checker.case import Case, Cited, Redundant, Refuse
from openbrain.checker.commitments import require_not_forwarded, require_own_words
from openbrain.readers.proposals import Fact, Find, Logistics, Summary
from openbrain.sources.item import Genre, Person
from openbrain.text.clean import shorten
from openbrain.text.words import keywords, words
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind, Status, entry_id
from openbrain.wiki.escape import web_address
from openbrain.wiki.people import OWNER

MOST_FINDS = 5
SAME_NOTE = 0.75


def note_fact(case: Case, proposal: Fact) -> None:
    cited = case.cite(proposal.cite, signature=True)
    text = case.line(proposal.text, cited)
    require_own_words(cited)
    require_not_forwarded(case, text, cited)
    target = proposal.replaces.strip() or proposal.contradicts.strip()
    if cited.stranger and (target or proposal.about == "me"):
        raise Refuse("a stranger cannot speak for the owner or change a fact", repairable=False)
    old = case.existing(target, Kind.FACT) if target else None
    if case.repeats(Kind.FACT, cited):
        return
    if not old and _restates(case, Kind.FACT, text, cited):
        raise Redundant("the wiki says this already, or the owner deleted it")
    if cited.stranger:
        page, section = _source_page(case), "Claims"
    else:
        page = old.page if old and not old.archived else _subject_page(case, proposal, cited)
        section = "Decisions" if proposal.decision else "Facts"
    fact = Entry(
        id=case.unused(cited, Kind.FACT),
        text=text,
        page=page,
        section=section,
        unconfirmed=cited.stranger,
        private=proposal.private,
        evidence=cited.evidence,
    )
    fact = case.with_context(fact, cited) if not old else fact
    if old is None or not old.live:
        case.keep(fact)
    elif proposal.replaces.strip() and _may_replace(case, old, cited):
        _supersede(case, old, fact)
    else:
        _contest(case, old, fact)


def note_logistics(case: Case, proposal: Logistics) -> None:
    cited = case.cite(proposal.cite)
    text = case.line(proposal.text, cited, naming=True)
    day, wording = case.day(proposal.when, cited, start=True)
    old = case.existing(proposal.replaces, Kind.LOGISTICS) if proposal.replaces.strip() else None
    if case.repeats(Kind.LOGISTICS, cited):
        return
    if old is None:
        same = case.index.restating(Kind.LOGISTICS, text, SAME_NOTE)
        if proposal.cancelled or any(entry.on == day for entry in same):
            raise Redundant("there is no such booking to cancel, or the wiki has it already")
        new = Entry(id=case.unused(cited, Kind.LOGISTICS), text=text, page=layout.LOGISTICS)
        old = replace(new, unconfirmed=cited.stranger, private=proposal.private)
        old = case.with_context(old, cited)
    elif cited.stranger and not same_sender(case, old, cited.first.item.author):
        raise Refuse("a stranger may only change a booking of their own", repairable=False)
    elif case.support.borrowed(text, cited.passages).from_stranger:
        old = replace(old, unconfirmed=True)
    entry = case.supported(old, cited.evidence)
    if entry.evidence[-1] not in cited.evidence:
        case.keep(entry)  # a later change is known already
    elif proposal.cancelled:
        case.keep(case.revised(entry, status=Status.DROPPED))
    elif day or wording:
        case.keep(case.revised(entry, text=text, on=day, wording=wording))
    else:
        case.keep(case.revised(entry, text=text))


def same_sender(case: Case, entry: Entry, sender: Person) -> bool:
    first = case.fetch(entry.evidence[0].ref) if entry.evidence else None
    return first is not None and firm_of(first.item.author.address) == firm_of(sender.address)


def note_find(case: Case, proposal: Find) -> None:
    cited = case.cite(proposal.cite, feed=True)
    item, batch = cited.first.item, case.batch
    if item.genre is not Genre.FEED:
        raise Refuse("only an item marked feed can be a find", repairable=False)
    why = case.line(proposal.why, cited, also=f"{batch.brief}\n{batch.goal}", freely=True)
    name = entry_id(Kind.FIND, item.url or item.key)
    if case.draft.get(name):
        case.confirmed.add(name)
    elif sum(kept[0] == Kind.FIND for kept in case.confirmed) < MOST_FINDS:
        find = Entry(
            id=name,
            text=shorten(item.title or item.text, 160),
            page=_source_page(case),
            section="Finds",
            on=batch.today,
            url=web_address(item.url[:2000]),
            unconfirmed=True,
            why=why,
            evidence=cited.evidence[:1],
        )
        case.keep(find)
    else:
        raise Redundant(f"{MOST_FINDS} finds are enough")


def note_summary(case: Case, proposal: Summary) -> None:
    cited = case.cite(proposal.cite, feed=True)
    text = case.line(proposal.text, cited)
    if case.repeats(Kind.SUMMARY, cited):
        return
    if any(name[0] == Kind.SUMMARY for name in case.confirmed):
        raise Redundant("a batch has one summary")
    kinds = (Kind.COMMITMENT, Kind.FACT, Kind.LOGISTICS)
    refs = {evidence.ref for evidence in cited.evidence}
    private = any(
        entry.private and entry.kind in kinds and refs & {e.ref for e in entry.evidence}
        for entry in filter(None, map(case.draft.get, case.confirmed))
    )
    summary = Entry(
        id=case.unused(cited, Kind.SUMMARY),
        text=text,
        page=_source_page(case),
        section="Lately",
        unconfirmed=cited.stranger,
        private=private,
        evidence=cited.evidence,
    )
    case.keep(summary)


def _restates(case: Case, kind: Kind, text: str, cited: Cited) -> bool:
    """Whether the wiki says this already, or the owner deleted it."""
    for entry in case.index.restating(kind, text, SAME_NOTE):
        if entry.status is Status.DROPPED:
            return True
        if entry.live and (cited.stranger or not entry.unconfirmed):
            case.confirmed.add(entry.id)
            return True
    return False


def _may_replace(case: Case, old: Entry, cited: Cited) -> bool:
    """False for what the owner typed and, unless they speak again, for what they said."""
    if not old.evidence or case.draft.ledger.edited(old.id, "text"):
        return False
    own = any(evidence.author == OWNER for evidence in old.evidence)
    return not own or cited.first.trust is Trust.OWNER


def _supersede(case: Case, old: Entry, new: Entry) -> None:
    if case.when(new.evidence[-1]) < case.when(old.evidence[-1]):
        old, new = new, old
    case.keep(replace(old, until=new.evidence[0].day))
    case.keep(replace(new, replaces=old.id))


def _contest(case: Case, old: Entry, new: Entry) -> None:
    if old.evidence and not case.draft.ledger.edited(old.id, "text"):
        case.keep(replace(old, contests=new.id))
    case.keep(replace(new, contests=old.id))
    question = Entry(
        id=entry_id(Kind.QUESTION, "contest", new.id),
        text=f"Which is right: “{old.text}” or “{new.text}”?",
        page=layout.QUESTIONS,
        on=case.batch.today,
        private=old.private or new.private,
        why="Both stay marked as contested until you say.",
        evidence=(*old.evidence[-1:], *new.evidence[-1:]),
    )
    case.keep(question)


def _subject_page(case: Case, proposal: Fact, cited: Cited) -> str:
    if proposal.about == "me" or proposal.subject.strip() in ("OWNER", case.batch.owner.name):
        return layout.PROFILE
    if not proposal.subject.strip():
        return _source_page(case)
    # A subject may go by a fuller name from an existing page, or from other trusted items.
    known = [
        path for path in case.draft.paths if path.startswith(("people/", "projects/", "topics/"))
    ]
    known += (case.support.own(p) for p in case.batch.passages if p.trust is not Trust.STRANGER)
    wanted = keywords(proposal.subject)
    also = next((text for text in known if wanted <= keywords(text)), "")
    name = shorten(case.line(proposal.subject, cited, also=also, freely=True), 60)
    if proposal.about == "person":
        case.line(name.title(), cited, also=also, freely=True)  # every word of it is a name
        person = case.person(name, cited) or Person(name=name)
        return (
            _source_page(case) if case.people.unwanted(person) else case.people.ensure_page(person)
        )
    return _page_about(case, name, f"{proposal.about}s")


def _page_about(case: Case, name: str, folder: str) -> str:
    """The subject's page, found by title if it was renamed. One that was deleted stays away."""
    draft = case.draft
    usual = [layout.page_for(each, name) for each in (folder, "projects", "topics")]
    titled = (
        path
        for path in draft.paths
        if path.startswith(("projects/", "topics/"))
        if words(str(draft.page(path).meta.get("title", ""))) == words(name)
    )
    if page := next(chain(filter(draft.has_page, usual), titled), ""):
        return page
    if any(map(draft.ledger.deleted, usual)):
        return _source_page(case)
    return draft.page(usual[0], name, f"Decisions and facts about {name}.").path


def _source_page(case: Case) -> str:
    return layout.source_page(case.source)
