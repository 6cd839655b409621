"""Items grouped into conversations, which is what projects are made of, and how alike they are."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import log, sqrt

from openbrain.archive.sketches import SketchRow
from openbrain.config.settings import Owner
from openbrain.sources.item import Genre, Origin
from openbrain.text.words import keywords
from openbrain.views.people.names import firm_domain
from openbrain.views.sketches import decoded
from openbrain.views.terms import BREAK, EVERYDAY, GENERAL, is_common

Name = tuple[str, ...]
"""The terms of a name, in order."""
Vector = dict[str, float]

# What a term weighs by where it stands, and an address beside it.
QUOTED, TEXT, TITLE, PERSON = 0.7, 1.0, 2.0, 3.0
ALONE, MOST_ALONE = 0.8, 40
SHORTEST_PART = 4
"""A name this long is recognised at either end of a domain, as in `pandaenergy.com`."""


@dataclass(eq=False)
class Conversation:
    """A thread, a document or a post."""

    thread: int
    items: list[int] = field(default_factory=list)
    days: set[int] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)
    titles: set[str] = field(default_factory=set)
    title: set[str] = field(default_factory=set)
    text: set[str] = field(default_factory=set)
    quoted: set[str] = field(default_factory=set)
    people: set[str] = field(default_factory=set)
    """The addresses but the owner's."""
    loops: bool = False
    """A commitment cites it."""
    own: bool = False
    """The owner wrote in it, or it is a document of theirs or of their workspace."""
    direct: bool = False
    """It is the owner's own, or someone whom they know wrote in it to a few."""
    message: bool = False
    feed: bool = False


class Conversations:
    def __init__(
        self, rows: Iterable[SketchRow], owner: Owner, knows: Callable[[str], bool], cited: set[str]
    ):
        """`cited` has the refs in commitments."""
        self.by_thread: dict[int, Conversation] = {}
        self._own = {address.lower() for address in owner.emails}
        self._domains = set(filter(None, map(firm_domain, self._own)))
        self.own_firm = {key for domain in self._domains for key in keywords(domain.split(".")[0])}
        self.surnames = set(keywords(owner.name))
        self.first_names = set[str]()
        self._capitals, self._plain = Counter[str](), Counter[str]()
        self._spelt = defaultdict[Conversation, dict[str, set[Name]]](dict)
        self._vectors: dict[Conversation, Vector] = {}
        for row in rows:
            self._add(row, knows)
            self.by_thread[row.thread].loops |= row.ref in cited
        self.all = sorted(self.by_thread.values(), key=lambda each: each.thread)
        self.size = size(each for each in self.all if not each.feed)

    def _add(self, row: SketchRow, knows: Callable[[str], bool]) -> None:
        sketch = decoded(row)
        each = self.by_thread.setdefault(row.thread, Conversation(row.thread))
        each.items.append(row.id)
        each.days.add(row.at // 86400)
        each.kinds.add(row.kind)
        each.text.update(sketch.text.split())
        each.quoted.update(sketch.quoted.split())
        each.titles.add(sketch.title)
        each.title.update(key for key in sketch.title.split() if key != BREAK)
        each.message |= row.genre == Genre.MESSAGE
        each.feed |= row.genre == Genre.FEED
        if row.genre not in (Genre.MESSAGE, Genre.DOCUMENT):
            return
        each.people.update(a for a in sketch.people if a and a not in self._own)
        known = row.origin != Origin.OTHER or knows(sketch.people[0])
        each.own |= row.origin == Origin.OWNER or (known and row.genre == Genre.DOCUMENT)
        each.direct |= each.own or (known and not sketch.crowd)
        for domain, name in sketch.firms:
            self._spelt[each].setdefault(domain, set()).add(tuple(name.split()))
        self.surnames.update(sketch.surnames.split())
        self.first_names.update(sketch.first_names.split())
        self._capitals.update(sketch.names.split())
        self._plain.update(sketch.plain.split())

    def is_name(self, key: str) -> bool:
        """Tell whether people write the term with a capital, as a rule."""
        proper = self._capitals[key] >= 2 * self._plain[key]
        ordinary = key in GENERAL or key in self.own_firm or key.isdigit() or is_common(key)
        return proper and not ordinary

    def is_spoken(self, key: str) -> bool:
        """Tell whether it is a name that someone used in a sentence, and not only in a title."""
        return self._capitals[key] > 0 and self.is_name(key)

    def is_spoken_phrase(self, name: Name) -> bool:
        """Tell whether sentences have it in capitals, as "Western Frontier"."""
        return len(name) > 1 and all(self._capitals[f"{a}+{b}"] > 1 for a, b in pairwise(name))

    def is_colleague(self, address: str) -> bool:
        return firm_domain(address) in self._domains

    def mentioning(self, name: Name) -> set[Conversation]:
        return set.intersection(*(self._by_term.get(key, set()) for key in name))

    def having(self, key: str) -> set[Conversation]:
        """Return those with a term, or with a person as `@address`."""
        return self._by_term.get(key, set())

    def with_firm(self, name: Name) -> set[Conversation]:
        """Return those with a firm whose domain spells the name, if it also goes by that name."""
        return self._by_firm.get(name, set())

    def firms_in(self, group: set[Conversation]) -> list[Name]:
        return [name for name, having in self._by_firm.items() if not having.isdisjoint(group)]

    def about(self, name: Name) -> set[Conversation]:
        """Return the direct ones that have the name in their title, or are with such a firm."""
        return self.titled(name) | {each for each in self.with_firm(name) if each.direct}

    def titled(self, name: Name) -> set[Conversation]:
        mentions = self.mentioning(name)
        return {each for each in mentions if each.direct and each.title.issuperset(name)}

    def vector(self, each: Conversation) -> Vector:
        """Return its terms and people, each weighted by how few conversations have it."""
        if each not in self._vectors:
            found = {
                key: weight * rarity
                for keys, weight in ((each.quoted, QUOTED), (each.text, TEXT), (each.title, TITLE))
                for key in keys
                if (rarity := self._rarity.get(key))
            }
            for address in each.people:
                if (shared := self.by_person[address]) > 1:
                    rarity = log(1 + len(self.all) / shared)
                    found[f"@{address}"] = PERSON * rarity / len(each.people) ** 0.25
            # Words that no other has count against any likeness, or one shared word would do.
            alone = sum(len(self.having(key)) == 1 for key in each.title | each.text)
            rest = (ALONE * log(1 + len(self.all))) ** 2 * min(alone, MOST_ALONE)
            length = sqrt(dot(found, found) + rest) or 1
            self._vectors[each] = {key: weight / length for key, weight in found.items()}
        return self._vectors[each]

    def total(self, group: Iterable[Conversation]) -> Vector:
        found = defaultdict[str, float](float)
        for each in sorted(group, key=lambda each: each.thread):
            for key, weight in self.vector(each).items():
                found[key] += weight
        return found

    @cached_property
    def _by_term(self) -> dict[str, set[Conversation]]:
        found = defaultdict[str, set[Conversation]](set)
        for each in self.all:
            for key in each.title | each.text | {f"@{address}" for address in each.people}:
                found[key].add(each)
        return found

    @cached_property
    def _rarity(self) -> Vector:
        return {
            key: log(1 + len(self.all) / len(having))
            * (0.6 if key in self.surnames or is_common(key) else 1.5 if self.is_name(key) else 1)
            for key, having in self._by_term.items()
            if len(having) > 1 and key[0] != "@"
            if not (key in EVERYDAY or key in self.own_firm or self._is_footer(key, having))
        }

    def _is_footer(self, key: str, having: set[Conversation]) -> bool:
        """Tell whether one person has it in many texts, and never in a title."""
        if len(having) < 5 or any(key in each.title for each in having):
            return False
        counts = Counter(address for each in having for address in each.people)
        return max(counts.values(), default=0) >= 0.7 * len(having)

    @cached_property
    def by_person(self) -> Counter[str]:
        return Counter(address for each in self.all for address in each.people)

    @cached_property
    def _by_firm(self) -> dict[Name, set[Conversation]]:
        """By each name that goes with an outside firm's domain, and by the first of its words."""
        by_domain = defaultdict[str, set[Conversation]](set)
        for each in self.all:
            for domain in set(map(firm_domain, each.people)) - self._domains - {""}:
                by_domain[domain].add(each)
        found = defaultdict[Name, set[Conversation]](set)
        for domain, group in by_domain.items():
            label = domain.partition(".")[0].replace("-", "")
            names = {name for each in group for name in self._spelt[each].get(domain, ())}
            terms = {key for each in group for key in each.title | each.text}
            inner = (k for k in terms if len(k) >= SHORTEST_PART and self.is_name(k))
            names.update((k,) for k in inner if label.startswith(k) or label.endswith(k))
            for name in names:
                found[name] |= group
        return found


def dot(few: Vector, many: Vector) -> float:
    return sum(weight * many[key] for key, weight in few.items() if key in many)


def size(group: Iterable[Conversation]) -> int:
    """Count the items."""
    return sum(len(each.items) for each in group)
