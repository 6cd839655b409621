"""What bears on what: the entries to show with a batch, and the items to weigh against a loop."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime

from openbrain.access.domains import firm_of
from openbrain.archive import Archive
from openbrain.archive.items import Stored
from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage
from openbrain.run.sentences import CROWD
from openbrain.sources.item import Item, Origin
from openbrain.text.sentences import split
from openbrain.text.words import keywords
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.people import People, name_of

SECOND_LOOKS = 8
"""The most items that a new loop sends back to a reader from other threads."""
SEARCHED = 60
FEW_WORDS = 300
SHORT = 600
"""In characters."""
_IN_ANY_SUBJECT = keywords("re fw fwd aw wg")


def with_entries(
    passages: Sequence[Passage],
    entries: Iterable[Entry],
    archive: Archive,
    people: People,
    most: int,
) -> tuple[list[Passage], list[Entry]]:
    """The `most` entries that the passages may bear on, and the passages pointing to them."""
    said = frozenset[str]().union(*(_keywords(passage) for passage in passages))
    present = {a for p in passages for who in p.item.people for a in people.aliases(who.address)}
    present.discard("")
    threads = {passage.thread for passage in passages}
    names = {name_of(who) for p in passages for who in p.item.people[:CROWD] if who.name}
    written_to = keywords(" ".join(who.name for p in passages for who in p.item.to[:CROWD]))
    least = 0.1 if any(passage.second_look for passage in passages) else 0.3
    # A long batch has most words of any line, so a fact needs more of them than a loop does.
    least_for_notes = 0.3 if len(said) < FEW_WORDS else 0.6
    scored = []
    for entry in entries:
        own = keywords(entry.text)
        shared = len(own & said) / (len(own) or 1)
        cited = threads & {archive.items.thread_of(evidence.ref) for evidence in entry.evidence}
        party = any(each.name in names or each.address in present for each in entry.parties)
        loop = entry.two_sided or entry.kind is Kind.QUESTION
        party |= entry.two_sided and not written_to.isdisjoint(own)  # "Send Tom the plan"
        if cited or party or shared >= (least if loop else least_for_notes):
            scored.append((4 * bool(cited) + party + shared + loop, entry, cited))
    best = sorted(scored, key=lambda row: (-row[0], row[1].id))[:most]
    related: dict[int | None, list[str]] = {}
    for _, entry, cited in best:
        for thread in cited:
            related.setdefault(thread, []).append(entry.id)
    opened: dict[date, list[tuple[datetime, str]]] = {}
    for _, entry, _ in best:
        if entry.evidence and (first := archive.items.get(entry.evidence[0].ref)):
            opened.setdefault(entry.evidence[0].day, []).append((first.item.at, entry.id))
    pointing = [
        replace(
            p,
            related=tuple(related.get(p.thread, ())),
            before=tuple(name for at, name in opened.get(p.item.at.date(), ()) if at > p.item.at),
        )
        for p in passages
    ]
    return pointing, [entry for _, entry, _ in best]


def later_items(entry: Entry, archive: Archive, people: People, owner: Owner) -> list[int]:
    """The items that were read before the entry was made, came after it, and may end it."""
    cited = [stored for each in entry.evidence if (stored := archive.items.get(each.ref))]
    if not cited:
        return []
    first, find = cited[0], archive.find
    named = keywords(entry.text)
    wanted, after = named | keywords(first.item.title) - _IN_ANY_SUBJECT, first.item.at

    def shared(stored: Stored, sought: frozenset[str] = wanted) -> int:
        item = stored.item
        return len(sought & keywords(" ".join([item.title, item.text[:20_000], *item.attachments])))

    addresses = [party.address for party in entry.parties] or [first.item.author.address]
    between = [
        stored
        for address in dict.fromkeys(alias for a in addresses for alias in people.aliases(a))
        if not owner.has_address(address)
        for stored in find.later_between(address, after, SEARCHED)
    ]
    anyones = find.later_messages(after, 4 * SEARCHED) + find.later_documents(after, SEARCHED)
    anyones = [stored for stored in anyones if not _is_stranger(stored.item, archive, owner)]
    # Any long text has two of the words, so they must stand together.
    scores = {s.id: shared(s) for s in anyones if shared(s, named) >= 2 and _together(s, named)}
    # The next word from either side may be "here it is", with nothing else in common.
    scores |= {s.id: shared(s) + 1 for rank, s in enumerate(between) if shared(s) or rank < 2}
    in_thread = [
        stored.id
        for thread in dict.fromkeys(stored.thread for stored in cited)
        for stored in find.later_in_thread(thread, after, 2 * SECOND_LOOKS)
    ]
    elsewhere = sorted(scores.keys() - in_thread, key=lambda item: (-scores[item], item))
    return in_thread + elsewhere[:SECOND_LOOKS]


def _keywords(passage: Passage) -> frozenset[str]:
    item = passage.item
    return keywords(" ".join([item.title, *item.attachments, *(s.text for s in passage.sentences)]))


def _together(stored: Stored, named: frozenset[str]) -> bool:
    item = stored.item
    header = keywords(" ".join([item.title, *item.attachments]))
    said = (header | keywords(sentence) for sentence in ["", *split(item.text[:20_000])])
    return len(item.text) < SHORT or any(len(named & each) >= 2 for each in said)


def _is_stranger(item: Item, archive: Archive, owner: Owner) -> bool:
    """True for an author who could end no loop but their own, so that no second look is needed."""
    address = item.author.address
    colleague = firm_of(address) in map(firm_of, owner.emails)
    return item.origin is Origin.OTHER and not (colleague or archive.people.is_contact(address))
