"""Who a person is, from the traits that trusted items state. Every line ends in a receipt."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from openbrain.archive.traits import Contact, Stated
from openbrain.sources.item import Origin
from openbrain.text.clean import shorten
from openbrain.text.words import bare_words, keywords
from openbrain.views.people import lines as labels
from openbrain.views.people.names import firm_domain, lookup_key, name_from_domain
from openbrain.views.people.signatures import FIRM, PHONE, ROLE, TEAM
from openbrain.views.people.subjects import is_between, usual_subjects
from openbrain.views.people.traits import CALLED, MANAGER, TIE
from openbrain.views.projects import quotes
from openbrain.views.sketches import CROWD
from openbrain.views.terms import subject_of
from openbrain.wiki import relations
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import escape_inline, link
from openbrain.wiki.firms import Firms
from openbrain.wiki.forgotten import names_of_quote
from openbrain.wiki.people import OWNER, People
from openbrain.wiki.regions import retitle
from openbrain.workspace import Workspace

if TYPE_CHECKING:
    from openbrain.archive.items import Stored

MOST_THREADS = 4
MOST_EARLIER = 2
MOST_READ = 30


class Profiles:
    """Reads the archive as it was up to `until`."""

    def __init__(self, workspace: Workspace, draft: Draft, people: People, until: datetime) -> None:
        from openbrain.access.trust import Trust, TrustBook

        self._archive, self._owner = workspace.archive, workspace.settings.owner
        self._draft, self._people, self._until = draft, people, until.timestamp()
        self.firms = Firms(draft)
        self._own_firms = set(filter(None, map(firm_domain, self._owner.emails)))
        self._firm_words = keywords(f"{' '.join(self._own_firms)} corp corporation inc ltd gmbh")
        self._by_name = {key: page for page in people.addresses for key in name_keys(people, page)}
        self._namesakes = Counter(k for page in people.addresses for k in name_keys(people, page))
        book = TrustBook(self._owner, self._archive.items, people)
        self._item = cache(self._archive.items.by_id)

        def trusted(number: int) -> bool:
            stored = self._item(number)
            return stored is not None and book.of(stored.item) in (Trust.OWNER, Trust.KNOWN)

        self._trusted = cache(trusted)
        self._name_of_firm = cache(self._firm_name)

    def of(self, path: str) -> dict[str, list[str]]:
        """Return the lines of the regions that rest on items."""
        addresses = self._people.addresses[path]
        contacts = self._archive.traits.contacts(addresses, self._until)
        names = [key for key in name_keys(self._people, path) if self._namesakes[key] == 1]
        stated = self._archive.traits.of([*addresses, *names], self._until)
        # A first name alone is enough only where the owner says what they are to them.
        stated = [s for s in stated if s.who in addresses or " " in s.who or s.what == TIE]
        return {
            labels.PROFILE: list(self._profile(path, stated, contacts)),
            labels.CONTACT: self._last_contact(contacts),
            labels.DISCUSSED: list(self._discussed(path, contacts)),
        }

    def _profile(self, path: str, stated: list[Stated], contacts: list[Contact]) -> Iterator[str]:
        def said(what: str) -> Iterator[Stated]:
            return (each for each in stated if each.what == what and self._trusted(each.item))

        roles = _changes(said(ROLE)) or _changes(said(CALLED))[:1]
        yield from self._history(labels.ROLE, labels.EARLIER_ROLE, roles)
        signed, domains = _changes(said(FIRM)), set(map(firm_domain, self._people.addresses[path]))
        yield from self._firm(path, signed, contacts)
        # A colleague signs for the part of the firm that they are in.
        inner = signed if domains & self._own_firms else []
        parts = [each for each in inner if keywords(each.value) - self._firm_words]
        for team in (_changes(said(TEAM)) or parts)[:1]:
            yield _line(relations.PART_OF, _text(team.value), team.ref)
        for manager in _changes(said(MANAGER))[:1]:
            if who := self._named(manager.value, path):
                yield _line(relations.REPORTS_TO, who, manager.ref)
        for phone in _changes(said(PHONE))[:1]:
            yield _line(labels.PHONE, _text(phone.value), phone.ref)
        own = (each for each in said(TIE) if self._is_owners(each.item))
        if tie := next(own, None):
            yield _line(labels.TIE, f"Your {_text(tie.value)}", tie.ref)
        elif contacts:
            first = self._item(contacts[-1].id)
            shared = first is not None and first.item.origin is Origin.COLLEAGUE
            kind = "Outside contact" if any(domains) else "Contact"
            kind = "Colleague" if shared or domains & self._own_firms else kind
            surnames = (
                bare_words(name)[1:][-1:] for name in (self._people.title(path), self._owner.name)
            )
            if kind != "Colleague" and (theirs := next(surnames)) and theirs == next(surnames):
                kind = "Has your family name"
            since = self._day(contacts[-1].at)
            yield _line(labels.TIE, f"{kind}, in touch since {since}", contacts[-1].ref)
        read = self._exchanged(contacts)
        names = keywords(f"{self._people.title(path)} {self._owner.name}") | self._firm_words
        if usual := usual_subjects(read, names):
            refs = dict.fromkeys(ref for _, ref in usual)
            yield _line(labels.SUBJECTS, _text(", ".join(subject for subject, _ in usual)), *refs)

    def _exchanged(self, contacts: Sequence[Contact]) -> list["Stored"]:
        """List the latest trusted messages that went to a few."""
        few = [each.id for each in contacts if each.recipients <= CROWD][:MOST_READ]
        return [stored for each in few if self._trusted(each) and (stored := self._item(each))]

    def _history(self, label: str, earlier: str, changes: list[Stated]) -> Iterator[str]:
        for now in changes[:1]:
            since = f", since {self._day(now.at)}" if changes[1:] else ""
            yield _line(label, _text(now.value) + since, now.ref)
        for after, old in list(pairwise(changes))[:MOST_EARLIER]:
            yield _line(earlier, f"{_text(old.value)}, until {self._day(after.at)}", old.ref)

    def _firm(self, path: str, signed: list[Stated], contacts: list[Contact]) -> Iterator[str]:
        """The address in latest use gives the firm. A signature does for a private address."""
        used = self._firms_used(path, contacts)
        for at, (domain, first) in enumerate(used[:2]):
            name, ref = self._name_of_firm(domain)
            if name == name_from_domain(domain) and not ref:
                if signed and at == 0 and domain not in self._own_firms:
                    name, ref = signed[0].value, signed[0].ref
                elif domain not in self._own_firms and not self.firms.page_of(domain):
                    if at == 0:  # it may only be their internet provider
                        yield _line(labels.DOMAIN, _text(domain), first.ref)
                    continue
            page = self.firms.ensure_page(domain, name)
            if page and ref and page not in self._draft.problems:
                retitle(self._draft.page(page), name)
            shown = link(self.firms.title(page), page, path) if page else _text(name)
            if at == 0:
                # What the address spells rests on no other mail, which might be private.
                named = [ref] if ref and name != name_from_domain(domain) else []
                yield _line(relations.WORKS_AT, shown, *dict.fromkeys((*named, first.ref)))
            elif first.at < used[0][1].at:
                until = self._day(used[0][1].at)
                yield _line(labels.EARLIER_FIRM, f"{shown}, until {until}", first.ref)
        if not used:
            yield from self._history(relations.WORKS_AT, labels.EARLIER_FIRM, signed)

    def _firms_used(self, path: str, contacts: list[Contact]) -> list[tuple[str, Contact]]:
        """Pair each firm with the message that began its latest use, the newest first."""
        by_domain: dict[str, list[Contact]] = {}
        for address in self._people.addresses[path]:
            if domain := firm_domain(address):
                only = len(self._people.addresses[path]) == 1
                own = contacts if only else self._archive.traits.contacts([address], self._until)
                by_domain[domain] = own or by_domain.get(domain, [])
        ranked = sorted(filter(by_domain.get, by_domain), key=lambda d: -by_domain[d][0].at)
        return [(domain, by_domain[domain][-1]) for domain in ranked]

    def _firm_name(self, domain: str) -> tuple[str, str]:
        """Return its usual name with a receipt, or else what the domain spells."""
        page = self.firms.page_of(domain)
        if page and self.firms.title(page) != name_from_domain(domain):
            return self.firms.title(page), ""
        stated = self._archive.traits.of([f"@{domain}"], self._until)
        uses = Counter[str]()
        for what, value, count in {(each.what, each.value, each.uses) for each in stated}:
            uses[value] += count * (3 if what == FIRM else 1)
        own = domain in self._own_firms  # its people sign for many parts of it

        def rank(each: Stated) -> tuple[bool, float]:
            label = "".join(bare_words(each.value)) == domain.partition(".")[0]
            return own and label, uses[each.value] * min(len(each.value.split()), 2) ** 3

        ranked = sorted(stated, key=rank, reverse=True)
        best = next((each for each in ranked if self._trusted(each.item)), None)
        spelt = name_from_domain(domain)
        if best is None:
            return spelt, ""
        # Tickets and disclaimers write names in capitals. A short one may be initials.
        usual = len(spelt) > 5 or any(each.value == spelt for each in stated)
        return spelt if usual and best.value == spelt.upper() else best.value, best.ref

    def _last_contact(self, contacts: Sequence[Contact]) -> list[str]:
        last = {contact.theirs: contact for contact in reversed(contacts)}
        parts = [
            f"{'they' if each.theirs else 'you'} wrote on {self._day(each.at)} `{each.ref}`"
            for each in sorted(last.values(), key=contacts.index)
        ]
        return [f"Last contact: {'; '.join(parts)}."] if parts else []

    def _discussed(self, path: str, contacts: Sequence[Contact]) -> Iterator[str]:
        """The latest subjects, each with the most telling sentence of its last messages."""
        threads: dict[int, list[Stored]] = {}
        read, addresses = self._exchanged(contacts), self._people.addresses[path]
        for stored in [each for each in read if is_between(each.item, addresses)] or read:
            threads.setdefault(stored.thread, []).append(stored)
        seen = set[frozenset[str]]()
        for thread in threads.values():
            subject = keywords(subject_of(thread[0].item.title))
            if subject not in seen and (line := self._topic(path, thread[:3])):
                seen.add(subject)
                yield line
            if len(seen) == MOST_THREADS:
                break

    def _topic(self, path: str, read: list["Stored"]) -> str:
        said = [
            (quotes.worth(sentence, ()) - step, sentence, stored)
            for step, stored in enumerate(read)
            for sentence in quotes.statements(stored.item.text)
            if not self._draft.ledger.forgotten(*names_of_quote(stored.ref, sentence))
        ]
        worth, sentence, stored = max(said, key=lambda each: each[0], default=(0, "", read[0]))
        stored = stored if worth > 0 else read[0]
        who = OWNER if self._is_owners(stored.id) else self._people.title(path).split()[0]
        subject = _text(subject_of(stored.item.title))
        quote = f'{escape_inline(who)}: "{escape_inline(sentence)}"' if worth > 0 else ""
        text = " · ".join(filter(None, (subject, quote)))
        day = self._day(stored.item.at.timestamp())
        return f"- {day}: {text} `{stored.ref}`" if text else ""

    def _named(self, who: str, path: str) -> str:
        if self._owner.has_address(who) or who == lookup_key(self._owner.name):
            return OWNER
        page = self._people.page_of(who) or (" " in who and self._by_name.get(who))
        if page:
            return link(self._people.title(page), page, path) if page != path else ""
        return _text(who.title()) if " " in who else ""

    def _is_owners(self, number: int) -> bool:
        stored = self._item(number)
        return stored is not None and stored.item.origin is Origin.OWNER

    def _day(self, at: float) -> date:
        return datetime.fromtimestamp(at, self._owner.zone).date()


def name_keys(people: People, path: str) -> list[str]:
    """List how a text may name them: in full, and by their first name."""
    title = people.title(path)
    return list(filter(None, (lookup_key(title), *bare_words(title)[:1])))


def _changes(stated: Iterable[Stated]) -> list[Stated]:
    """Reduce statements, newest first, to the first statement of each value in turn.

    A value that comes back, or that only adds or drops words, is no change.
    """
    found: list[Stated] = []
    for each in stated:
        said = keywords(each.value)
        same = [n for n, old in enumerate(found) if _alike(said, keywords(old.value))]
        if not same:
            found.append(each)
        else:
            del found[same[0] + 1 :]
            if each.value == found[-1].value:
                found[-1] = each
    return found


def _alike(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return (ours <= theirs or theirs <= ours) and _RANKS.isdisjoint(ours ^ theirs)


_RANKS = keywords("senior junior vice deputy assistant associate managing staff principal chief")


def _text(value: str) -> str:
    return escape_inline(shorten(value, 90))


def _line(label: str, text: str, *refs: str) -> str:
    return f"- {label}: {text} {' '.join(f'`{ref}`' for ref in refs)}"
