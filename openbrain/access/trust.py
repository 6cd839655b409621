"""How far an item's author is trusted. No model has a say in this."""

import re
from collections import defaultdict
from contextlib import suppress
from enum import StrEnum

from rapidfuzz.distance import DamerauLevenshtein

from openbrain.access.domains import domain_of, is_hosted_service, is_public
from openbrain.archive.items import Items
from openbrain.config.settings import Owner
from openbrain.sources.item import Genre, Item, Origin, Person
from openbrain.text.addresses import plain_address
from openbrain.text.words import words
from openbrain.wiki.people import People


class Trust(StrEnum):
    OWNER = "owner"
    KNOWN = "known"
    STRANGER = "stranger"
    IMPOSTOR = "impostor"
    """A forged or look-alike sender. No reader sees their text."""


class TrustBook:
    def __init__(self, owner: Owner, items: Items, people: People) -> None:
        self._owner = owner
        self._people = people
        own = [Person(address.lower(), owner.name) for address in owner.emails]
        domains = (domain_of(person.address) for person in own)
        self._domains = {domain for domain in domains if domain and not is_public(domain)}
        """Whoever has an address at one of these is a colleague."""
        self._own_endings = tuple(f".{domain}" for domain in self._domains)
        self._known: set[str] = set()
        self._firms_by_name = defaultdict[frozenset[str], set[str]](set)
        self._by_mailbox = defaultdict[str, set[str]](set)
        self._by_domain = defaultdict[str, dict[str, frozenset[str]]](dict)
        """Each known mailbox at a domain, with the words of its holder's name."""
        colleagues = [person for domain in self._domains for person in items.people_at(domain)]
        for person in (*colleagues, *items.contacts(), *own):
            self._known.add(plain_address(person.address))
            if domain := domain_of(person.address):
                mailbox, name = person.address.rpartition("@")[0], frozenset(words(person.name))
                self._by_mailbox[mailbox].add(domain)
                self._by_domain[domain][mailbox] = name
                self._firms_by_name[name].add(_registered(domain))

    def of(self, item: Item) -> Trust:
        address = item.author.address
        if item.origin is Origin.OWNER:
            return Trust.OWNER
        if item.origin is Origin.COLLEAGUE:
            return Trust.KNOWN
        if item.origin is Origin.FORGED or self._owner.has_address(address):
            return Trust.IMPOSTOR
        if item.genre is Genre.FEED:
            return Trust.STRANGER
        if self.knows(address):
            # Anyone can run a list, and have it name any author.
            return Trust.KNOWN if not item.via or self.knows(item.via) else Trust.STRANGER
        return Trust.IMPOSTOR if self._imitates(item) else Trust.STRANGER

    def knows(self, address: str) -> bool:
        """Whether the owner has written to this address, or shares its firm's domain."""
        return any(
            plain_address(alias) in self._known
            or f".{domain_of(alias)}".endswith(self._own_endings)
            for alias in self._people.aliases(address)
        )

    def _imitates(self, item: Item) -> bool:
        """Whether an unknown address is dressed up as a known one, by its name or its spelling."""
        mailbox, at, domain = item.author.address.rpartition("@")
        if not at or is_hosted_service(domain):
            return False
        with suppress(UnicodeError):
            domain = domain.encode().decode("idna")
        name = frozenset(words(item.author.name))
        # Trackers and calendars send bulk mail under the name of the person who acted.
        if item.genre is not Genre.BULK and (
            self._borrows(name, domain) or plain_address(item.author.name) in self._known
        ):
            return True
        neighbours = self._by_domain.get(domain, {}) if is_public(domain) else {}
        return (
            any(_resembles(domain, real) for real in self._by_mailbox.get(mailbox, ()))
            # Firms own their name under several endings, so that alone proves nothing.
            or any(_resembles(domain, own) and _name(domain) != _name(own) for own in self._domains)
            or any(_passes_for(mailbox, name, *real) for real in neighbours.items())
        )

    def _borrows(self, name: frozenset[str], domain: str) -> bool:
        """Whether it is a known person's full name, used outside their firm's domains."""
        firms = self._firms_by_name.get(name, ()) if len(name) > 1 else ()
        return bool(firms) and (is_public(domain) or _registered(domain) not in firms)


def _passes_for(mailbox: str, name: frozenset[str], real: str, real_name: frozenset[str]) -> bool:
    """Whether a mailbox at a public service is one slip from a known one, and no other person's.

    Such services number those who want the same mailbox, so another number alone is no slip.
    """
    if len(real) <= 5 or _distance(mailbox, real) != 1:
        return False
    if name and real_name:
        return name <= real_name or real_name <= name
    return re.sub(r"\d+$", "0", mailbox) != re.sub(r"\d+$", "0", real)


def _resembles(domain: str, original: str) -> bool:
    """Whether it is a slip of spelling, the name under another ending, or with words added.

    The bare name before another firm's domain, as in `acme.helpdesk.example`, is how services
    host their customers.
    """
    ours, theirs = _registered(domain), _registered(original)
    name, real = (_name(d).replace("rn", "m").replace("vv", "w") for d in (domain, original))
    if ours == theirs or len(real) < 4 or (is_public(domain) and is_public(original)):
        return False
    added = _name(original) in _name(domain).split("-") or f"{theirs}." in domain.replace("-", ".")
    return added or _distance(name, real) <= (1 if len(real) < 8 else 2)


def _registered(domain: str) -> str:
    """`acme.co.uk` for `help.acme.co.uk`."""
    found = re.search(r"[^.]+(?:\.(?:co|com|org|net|ac|edu|gov)(?=\.\w\w$))?\.[^.]+$", domain)
    return found[0] if found else domain


def _name(domain: str) -> str:
    return _registered(domain).partition(".")[0]


def _distance(a: str, b: str) -> int:
    return DamerauLevenshtein.distance(a, b, score_cutoff=2)
