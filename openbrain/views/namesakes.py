"""Whether two addresses are one person: the question, and what the owner's answer does."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from openbrain.archive.items import Stored
from openbrain.sources.item import Person
from openbrain.text.clean import shorten
from openbrain.text.words import fold
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Evidence, Kind, Status, answer_id, entry_id
from openbrain.wiki.page import WikiPage
from openbrain.wiki.people import People, name_of
from openbrain.workspace import Workspace

JOINED = "joined"
"""The ledger's record of each question whose yes was acted on."""
MOST_REREAD = 200
_UNCLEAR = "Your answer was no plain yes or no, so it is asked again."
_NEW, _KNOWN = "New address", "Known address"

_YES = re.compile(
    r"\W*(y|yes|yeah|yep|yup|sure|correct|right|true|confirmed|same( person)?|the same( person)?"
    r"|(it|that)( is|.s)( (her|him|them|right|correct|the same)\b|\W*$)"
    r"|ja|oui|si|sim|да|はい|是的?)(?!\w)"
)
_DOUBT = re.compile(
    r"\b(no|not|nope|never|maybe|perhaps|unsure|different|only|nein|nicht|non|pas)\b|n.t\b|\?"
)


def question_id(address: str, known: str) -> str:
    return entry_id(Kind.QUESTION, "same person", address, known)


def question(
    draft: Draft, address: str, known: Person, receipts: tuple[Stored, Stored], *, unread: bool
) -> Entry:
    """`receipts` are a message of each. Of those it shows nothing but the address."""
    name = shorten(name_of(known), 80)
    effect = "A yes has its mail read" if unread else "A yes puts both on one page"
    alike = SequenceMatcher(None, address, known.address).ratio() > 0.9
    caution = (
        "The addresses differ as little as a forger's would" if alike else "Anyone can use a name"
    )
    cited = zip(receipts, (_NEW, _KNOWN), (address, known.address), strict=True)
    return Entry(
        id=question_id(address, known.address),
        text=f"Is {address} also {name} ({known.address})?",
        page=layout.QUESTIONS,
        section=layout.ACTIVE,
        on=draft.today,
        unconfirmed=True,
        why=f"{effect}, and lets it move and close {name}'s loops. {caution}.",
        evidence=tuple(
            Evidence(s.item.at.date(), label, quote, s.ref) for s, label, quote in cited
        ),
    )


def addresses_in(entry: Entry) -> tuple[str, str] | None:
    """The new and the known address, if this is such a question, however it has been reworded."""
    quotes = {cited.author: cited.quote for cited in entry.evidence}
    pair = quotes.get(_NEW, ""), quotes.get(_KNOWN, "")
    return pair if question_id(*pair) == entry.id else None


def settle(workspace: Workspace, draft: Draft, people: People) -> None:
    """Only the owner's own yes counts, and taking it back parts the addresses again."""
    ledger = draft.ledger
    for entry in draft.entries(Kind.QUESTION):
        if not (pair := addresses_in(entry)):
            continue
        (address, known), answer = pair, fold(entry.answer)
        yes = bool(_YES.match(answer)) and not _DOUBT.search(answer)
        if answer and not ledger.edited(entry.id, "answer"):
            draft.put(layout.filed(replace(entry, answer="")))
        elif _YES.match(answer) and not yes and entry.id not in ledger.all(JOINED):
            draft.remove(answer_id(entry.id))
            why = entry.why if entry.why.startswith(_UNCLEAR) else f"{_UNCLEAR} {entry.why}"
            draft.put(layout.filed(replace(entry, answer="", why=why)))
        elif not yes and entry.id in ledger.all(JOINED):
            ledger.remove(JOINED, entry.id)
            _part(people, address)
        elif yes and entry.id not in ledger.all(JOINED) and not ledger.forgotten(*pair):
            ledger.set(JOINED, entry.id)
            names = {person.address: person.name for person in workspace.archive.people.contacts()}
            join(draft, people, address, Person(known, names.get(known, "")))
            read_again(workspace, address)
        elif entry.live and address in people.aliases(known):  # the owner put it on the page
            draft.put(layout.archived(replace(entry, status=Status.DONE), draft.today))


def join(draft: Draft, people: People, address: str, known: Person) -> None:
    """Put the address on the known person's page, with all that its own page held."""
    page, other = people.ensure_page(known), people.page_of(address)
    if other == page:
        return
    addresses = people.aliases(address)
    if other:
        for entry in list(draft.page(other).entries.values()):
            draft.put(replace(entry, page=page))
        people.set_addresses(other)
        if _holds_nothing_typed(draft.page(other)):
            draft.delete_page(other)
            del people.addresses[other]
    people.set_addresses(page, *people.addresses[page], *addresses)


def read_again(workspace: Workspace, address: str) -> None:
    """Queue what came from an address before it was known."""
    for stored in workspace.archive.find.messages_with(address, MOST_REREAD):
        if stored.item.author.address == address:
            workspace.archive.queue.add(stored.id)


def _holds_nothing_typed(page: WikiPage) -> bool:
    ours = {"type", "title", "description", "addresses", "revision"}
    lines = page.prose.split("\n")
    return ours.issuperset(page.meta) and all(line[:1] in ("", "#") for line in lines)


def _part(people: People, address: str) -> None:
    if (page := people.page_of(address)) and len(people.addresses[page]) > 1:
        people.set_addresses(page, *(kept for kept in people.addresses[page] if kept != address))
