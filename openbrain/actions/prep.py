"""A brief on a person, a project or a meeting: who, what was last said, what is open or unclear."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice

from openbrain.access.audience import Audience
from openbrain.actions import people as person_cards
from openbrain.actions import projects as project_cards
from openbrain.actions.loops import Described, described
from openbrain.actions.prep_subject import subject_named
from openbrain.archive.items import Stored
from openbrain.search.reading import Library
from openbrain.sources.item import Origin
from openbrain.text.clean import shorten
from openbrain.text.markup import unmarked
from openbrain.text.redact import redact
from openbrain.text.sentences import split
from openbrain.views.ages import last_heard
from openbrain.views.moments import has_lapsed
from openbrain.views.people.subjects import is_between
from openbrain.views.terms import subject_of
from openbrain.wiki.entries import Direction, Entry, Kind, Party
from openbrain.wiki.people import OWNER, People, name_of
from openbrain.wiki.regions import CitedLine
from openbrain.workspace import Workspace

CONVERSATIONS = 3
LOOK_BACK = 40
"""How many of a person's or a project's latest items are looked through."""
QUOTE_CHARACTERS = 200

_GREETING = re.compile(r"(?i)((hi|hello|hey|dear|hallo|good \w+)\b.{0,30}|\S+( \S+){0,2}[,:-])")
_HOLLOW = re.compile(
    r"(?i)(?:(?:fyi|thanks|thank you|thx|see below|see attached)\W*)+(?:\w+\W*)?|When: .*\d:\d\d.*"
)
"""A forward, thanks or an invitation, after which the message before says more."""


@dataclass(frozen=True)
class Participant:
    name: str
    address: str | None
    page: str | None
    about: str | None


@dataclass(frozen=True)
class LastWord:
    """The start of the latest message in a conversation."""

    item: str
    day: date
    author: str
    subject: str
    quote: str


@dataclass(frozen=True, kw_only=True)
class Prep:
    kind: str
    """`person`, `project` or `meeting`."""
    title: str
    ref: str | None
    """Its page, or the calendar's item."""
    when: str | None
    who: list[Participant]
    standing: list[CitedLine]
    """Where a project stands."""
    said: list[LastWord]
    i_owe: list[Described]
    """Loops and replies: those with a date first, then the newest. So is `owed_to_me`."""
    owed_to_me: list[Described]
    unclear: list[Described]
    """Open questions, contested facts and loops that are probably done."""


def prep(workspace: Workspace, name: str, audience: Audience) -> Prep:
    """Brief on whom or what `name` stands for. With no name, on the next meeting."""
    library = Library(workspace, audience)
    subject, people = subject_named(workspace, library, name), People(library.draft)
    live = [e for e in library.draft.entries() if e.live and library.visible.allows_entry(e)]
    if subject.kind == "project":
        cards = project_cards.cards(workspace, library, dormant=True, items=True)
        card = next(card for card in cards if card.page == subject.ref)
        parties = [people.party_on(page) for page in card.people if page in people.addresses]
        standing, refs = card.standing, [item.ref for item in card.items]
        items = list(filter(None, map(workspace.archive.items.get, refs[:LOOK_BACK])))
        named = {*card.loops, *refs, card.page}
        entries = [e for e in live if named & {e.id, e.page, *(c.ref for c in e.evidence)}]
    else:
        parties, standing = list(subject.parties), []
        items = _exchanged(workspace, people, parties)
        entries = _concerning(live, people, parties, {stored.ref for stored in items})
    entries = [entry for entry in entries if not has_lapsed(entry, library.draft.today)]
    entries.sort(key=lambda e: (e.due or date.max, -(last_heard(e) or date.min).toordinal(), e.id))

    def listed(chosen: Iterable[Entry]) -> list[Described]:
        return [described(workspace, entry) for entry in chosen]

    loops = [e for e in entries if e.kind in (Kind.COMMITMENT, Kind.REPLY) and not e.probably_done]
    return Prep(
        kind=subject.kind,
        title=subject.title,
        ref=subject.ref or None,
        when=subject.when or None,
        who=[_participant(library, people, party) for party in parties],
        standing=standing,
        said=list(islice(_last_words(workspace, library, items), CONVERSATIONS)),
        i_owe=listed(e for e in loops if e.direction is Direction.I_OWE),
        owed_to_me=listed(e for e in loops if e.direction is Direction.OWED_TO_ME),
        unclear=listed(
            e for e in entries if e.kind is Kind.QUESTION or e.contests or e.probably_done
        ),
    )


def _participant(library: Library, people: People, party: Party) -> Participant:
    page = people.page_for(party)
    if not (page and library.visible.allows_page(page)):
        return Participant(party.name, party.address or None, None, None)
    card = person_cards.card(library, people, page)
    return Participant(card.name, party.address or None, page, card.about)


def _exchanged(workspace: Workspace, people: People, parties: list[Party]) -> list[Stored]:
    """The latest messages that these people wrote, or that the owner wrote to them."""
    addresses = {alias for party in parties for alias in people.aliases(party.address) if alias}
    found = {
        stored.ref: stored
        for address in addresses
        for stored in workspace.archive.find.messages_with(address, LOOK_BACK)
        if is_between(stored.item, {address})
    }
    return sorted(found.values(), key=lambda stored: (stored.item.at, stored.ref), reverse=True)


def _concerning(
    entries: list[Entry], people: People, parties: list[Party], refs: set[str]
) -> list[Entry]:
    """The loops with these people, what is on their pages, and the questions that `refs` raised."""

    def identity(party: Party) -> str:
        return people.page_for(party) or party.address or party.name.casefold()

    wanted = set(map(identity, parties))
    return [
        entry
        for entry in entries
        if wanted & {entry.page, *map(identity, entry.parties)}
        or (entry.kind is Kind.QUESTION and any(cited.ref in refs for cited in entry.evidence))
    ]


def _last_words(workspace: Workspace, library: Library, items: list[Stored]) -> Iterator[LastWord]:
    """One for each conversation, newest first."""
    seen, zone = set[object](), workspace.settings.owner.zone
    for stored in items:
        item, title = stored.item, subject_of(stored.item.title)
        if stored.thread in seen or title.casefold() in seen or item.origin is Origin.FORGED:
            continue
        if library.visible.allows_item(stored) and (quote := _opening(item.text, title)):
            seen |= {stored.thread, title.casefold() or stored.thread}
            author = OWNER if item.origin is Origin.OWNER else name_of(item.author)
            yield LastWord(stored.ref, item.at.astimezone(zone).date(), author, title, quote)


def _opening(text: str, title: str) -> str:
    plain = unmarked(text[:1500].removeprefix(f"# {title}\n"))
    said = " ".join(each for each in split(plain) if not _GREETING.fullmatch(each))
    return "" if _HOLLOW.fullmatch(said) else shorten(redact(said), QUOTE_CHARACTERS)
