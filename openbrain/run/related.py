"""What bears on what: the entries to show with a batch, and the items to weigh against a loop."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime

from openbrain.archive import Archive
from openbrain.archive.items import Stored
from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage
from openbrain.text.words import keywords
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.people import People

SECOND_LOOKS = 6
"""The most items that a new loop sends back to a reader from its thread, and from others."""
SEARCHED = 60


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
    threads = {passage.thread for passage in passages}
    least = 0.1 if any(passage.second_look for passage in passages) else 0.3
    scored = []
    for entry in entries:
        own = keywords(entry.text)
        shared = len(own & said) / (len(own) or 1)
        cited = threads & {archive.items.thread_of(evidence.ref) for evidence in entry.evidence}
        party = bool(entry.party and entry.party.address and entry.party.address in present)
        if cited or party or shared >= least:
            loop = entry.two_sided or entry.kind is Kind.QUESTION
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
    """Items that came after the entry's last evidence, and may close or answer it."""
    last = archive.items.get(entry.evidence[-1].ref) if entry.evidence else None
    if last is None:
        return []
    wanted = keywords(f"{entry.text} {last.item.title}")
    find, after = archive.find, last.item.at

    def shared(stored: Stored) -> int:
        return len(wanted & keywords(f"{stored.item.title} {stored.item.text[:20_000]}"))

    party = people.aliases(entry.party.address if entry.party else last.item.author.address)
    # Only the owner and the other party can change a loop, so nobody else's mail is paid for twice.
    others = [
        stored
        for address in party
        if not owner.has_address(address)
        for stored in find.later_between(address, after, SEARCHED)
        if shared(stored) >= 1
    ]
    written = find.later_sent(after, SEARCHED) + find.later_documents(after, SEARCHED)
    others += (s for s in written if shared(s) >= 2)
    elsewhere = {s.id: shared(s) for s in others if s.thread != last.thread}
    closest = sorted(elsewhere, key=lambda item: -elsewhere[item])[:SECOND_LOOKS]
    return [
        stored.id for stored in find.later_in_thread(last.thread, after, SECOND_LOOKS)
    ] + closest


def _keywords(passage: Passage) -> frozenset[str]:
    return keywords(" ".join([passage.item.title, *(s.text for s in passage.sentences)]))
