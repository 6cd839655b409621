"""Who gets a page, and which addresses are one person."""

import re
from collections import defaultdict
from datetime import timedelta

from openbrain.access.domains import domain_of, is_public
from openbrain.archive.items import Stored
from openbrain.run.consolidate.correspondents import Correspondent, correspondents
from openbrain.sources.item import Origin, Person
from openbrain.text.digest import digest
from openbrain.text.sentences import split
from openbrain.text.words import words
from openbrain.views import namesakes
from openbrain.views.people.names import is_person, lookup_key
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.wiki.people import People, name_of
from openbrain.wiki.questions import active_questions
from openbrain.workspace import Workspace

MOST_DOUBTS = 3
"""Open at a time, so that a flood of look-alikes cannot push out the other questions."""
DOUBT_WINDOW = timedelta(days=30)
LOOK_BACK = 200

_SHOWABLE = re.compile(r"[\w.+'-]{1,64}[@:][\w.-]{1,64}", re.ASCII)
_MY_ADDRESS = re.compile(
    r"(?i)\bmy (?:new|personal|private|home|other|work) (?:e-?mail|address)|\breach me at\b"
)
_WARNING = re.compile(r"(?i)\b(?:not|never|fake|scam|phish\w*|claim\w*|pretend\w*)\b|n['’]t\b|\?")


def survey(workspace: Workspace, draft: Draft) -> None:
    """It reads items, so it is skipped while they and the loops are as they were."""
    archive = workspace.archive
    in_loops = {
        entry.party.address
        for entry in draft.entries(Kind.COMMITMENT)
        if entry.party and not entry.unconfirmed and entry.status is not Status.DROPPED
    }
    answered = (entry.id for entry in draft.entries(Kind.QUESTION) if entry.answer)
    state = digest(str(archive.items.revision()), *sorted(in_loops), *answered)
    if not archive.items.never_held_any() and archive.note("people") != state:
        _Survey(workspace, draft, in_loops).take()
        archive.set_note("people", state)


class _Survey:
    def __init__(self, workspace: Workspace, draft: Draft, in_loops: set[str]) -> None:
        from openbrain.access.trust import TrustBook

        self._workspace, self._draft, self._in_loops = workspace, draft, in_loops
        self._people = People(draft)
        self._contacts = workspace.archive.people.contacts()
        self._book = TrustBook(workspace.settings.owner, workspace.archive.items, self._people)

    def take(self) -> None:
        for group in self._by_name():
            first, *others = sorted(group, key=self._standing)
            if not self._is_known(first):
                continue
            self._give_page(first)
            for other in others:
                self._match(first, other)
                asked = self._asked(first, other)
                # One that has never written is more likely a misspelling than a namesake.
                apart = other.received or (asked and asked.answer)
                if self._is_known(other) and apart and not (asked and asked.live):
                    self._give_page(other)
        self._people.remember()

    def _by_name(self) -> list[list[Correspondent]]:
        """Recent correspondents, each with the others and the older contacts of that full name."""
        recent, groups = (
            correspondents(self._workspace),
            defaultdict[object, list[Correspondent]](list),
        )
        for each in recent.values():
            groups[self._name(each.person)].append(each)
        for contact in self._contacts:
            if contact.address not in recent and (group := groups.get(self._name(contact))):
                last = self._workspace.archive.find.messages_with(contact.address, 1)
                group += (Correspondent(contact, stored.id) for stored in last)
        return list(groups.values())

    def _name(self, person: Person) -> frozenset[str] | str:
        """A single word, or the owner's own name, makes nobody a namesake."""
        owner, name = self._workspace.settings.owner, frozenset(words(name_of(person)))
        apart = len(name) < 2 or name == frozenset(words(owner.name))
        return person.address if apart or self._draft.ledger.forgotten(person.address) else name

    def _is_known(self, each: Correspondent) -> bool:
        return each.colleague or self._book.knows(each.person.address)

    def _standing(self, each: Correspondent) -> tuple[bool, tuple[bool, bool], int, str]:
        address = each.person.address
        first = not self._people.page_of(address), address.startswith(".")
        return not self._is_known(each), first, -each.sent, address

    def _matters(self, each: Correspondent) -> bool:
        address = each.person.address
        return each.regular or address in self._in_loops or bool(self._people.page_of(address))

    def _give_page(self, each: Correspondent) -> None:
        """Lists, roles and the owner's other addresses get none."""
        person = each.person
        own = lookup_key(person.name) == (lookup_key(self._workspace.settings.owner.name) or None)
        human = is_person(person, wrote=bool(each.received))
        if self._matters(each) and human and not (own or self._people.unwanted(person)):
            self._people.ensure_page(person)

    def _asked(self, a: Correspondent, b: Correspondent) -> Entry | None:
        pair = a.person.address, b.person.address
        names = namesakes.question_id(*pair), namesakes.question_id(*reversed(pair))
        return next(filter(None, map(self._draft.get, names)), None)

    def _match(self, known: Correspondent, other: Correspondent) -> None:
        """Join two addresses of one name on evidence, or else ask."""
        draft, people, address = self._draft, self._people, other.person.address
        settled = address in people.aliases(known.person.address) or self._asked(known, other)
        stranger = not self._is_known(other)
        # A stranger's mail goes unread under a contact's name, so that is always worth settling.
        if settled or people.unwanted(other.person) or not (stranger or self._matters(other)):
            return
        if self._is_vouched_for(known, other) and not people.unwanted(known.person):
            namesakes.join(draft, people, address, known.person)
            if stranger:
                namesakes.read_again(self._workspace, address)
            return
        theirs, ours = (self._workspace.archive.items.by_id(each.latest) for each in (other, known))
        if theirs and ours and self._may_ask_about(other, theirs):
            receipts = theirs, ours
            draft.put(namesakes.question(draft, address, known.person, receipts, unread=stranger))

    def _may_ask_about(self, other: Correspondent, latest: Stored) -> bool:
        doubts = sum(bool(namesakes.addresses_in(q)) for q in active_questions(self._draft))
        recent = self._workspace.settings.now() - latest.item.at <= DOUBT_WINDOW
        return recent and doubts < MOST_DOUBTS and bool(_SHOWABLE.fullmatch(other.person.address))

    def _is_vouched_for(self, known: Correspondent, other: Correspondent) -> bool:
        """By the mail server, or by the known person in so many words. Never by the newcomer."""
        ours, theirs = known.person.address, other.person.address
        untagged = {re.sub(r"\+[^@]*", "", address) for address in (ours, theirs)}
        if len(untagged) == 1 and self._is_known(other):
            return True
        own = set(map(domain_of, self._workspace.settings.owner.emails))
        inside = domain_of(ours) == domain_of(theirs) in own and not is_public(domain_of(ours))
        if inside and "." in (ours[0], theirs[0]):
            return True  # an export has mangled a colleague's address
        mention = re.compile(rf"(?i)(?<![\w.+-]){re.escape(theirs)}(?!\.?[\w-])")
        return any(
            mention.search(said) and _MY_ADDRESS.search(said) and not _WARNING.search(said)
            for stored in self._workspace.archive.find.messages_with(ours, LOOK_BACK)
            if stored.item.author.address == ours and stored.item.origin is not Origin.FORGED
            if theirs in stored.item.text.lower()
            for said in split(stored.item.text)
        )
