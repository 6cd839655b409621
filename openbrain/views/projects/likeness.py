"""How well a conversation fits a matter, by its words, its people and its time."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt

from openbrain.views.projects.conversations import Conversation, Conversations, Name, dot
from openbrain.views.terms import GENERAL

MENTIONED, UNMENTIONED, OUTSIDE = 0.11, 0.26, 0.03
"""How alike a conversation must be to join: with the name, without it, and a named page or post."""
WITH_ITS_PEOPLE = 0.12
"""The same, where someone takes part who is seldom in anything else."""
LEAST_IN_WORDS = 0.1
"""The same people talk of many things, so this much must come from the words alone."""
BESIDES_THE_NAME = 0.04
ANOTHER_NAME = 2
"""How many times as alike a conversation must be whose subject names something else."""
MOST_OTHERS = 3
NEAR_DAYS = 30


class Centre:
    """What the conversations that name a matter have in common."""

    def __init__(self, talk: Conversations, seeds: set[Conversation], names: Sequence[Name]):
        self._talk, self._named = talk, {key for name in names for key in name}
        # A post on "Postgres" may belong to "Postgres migration".
        cores = (tuple(key for key in name if talk.is_name(key) or key.isdigit()) for name in names)
        spoken = [core for core in cores if any(map(talk.is_spoken, core))]
        posts = {each for core in spoken for each in talk.mentioning(core) if not each.message}
        self._mentions = posts.union(*map(talk.mentioning, names))
        total = talk.total(seeds)
        # Its length counts the words that each seed has alone, as a conversation's does.
        unshared = sum(1 - dot(talk.vector(each), talk.vector(each)) for each in seeds)
        length = sqrt(dot(total, total) + unshared) or 1
        self._all = {key: weight / length for key, weight in total.items()}
        self._words = {key: weight for key, weight in self._all.items() if key[0] != "@"}
        self._terms = {key for each in seeds for key in each.title | each.text}
        titled = {key for each in seeds for key in each.title} - talk.surnames
        self._names = set(filter(talk.is_spoken, titled))
        days = [day for each in seeds for day in each.days]
        self._days = range(min(days) - NEAR_DAYS, max(days) + NEAR_DAYS) if days else range(0)
        present = Counter(address for each in seeds for address in each.people)
        self._its_people = {
            address
            for address, count in present.items()
            if talk.by_person[address] <= min(2 * count, count + MOST_OTHERS)
        }

    def candidates(self) -> set[Conversation]:
        """Return those that have its name, or one of its weightiest terms or people."""
        weightiest = sorted(self._all, key=lambda key: (-self._all[key], key))[:12]
        keys = (*weightiest, *(f"@{address}" for address in self._its_people))
        return self._mentions.union(*map(self._talk.having, keys))

    def fit(self, each: Conversation) -> float:
        """From 1 on, it is part of the matter."""
        vector = self._talk.vector(each)
        likeness = dot(vector, self._all)
        if each in self._mentions and not each.message:
            return likeness / OUTSIDE
        if each in self._mentions:  # a name alone may be a remark in passing
            named = dot({key: vector[key] for key in self._named & vector.keys()}, self._all)
            return min(likeness / MENTIONED, (likeness - named) / BESIDES_THE_NAME)
        if not each.direct or not any(day in self._days for day in each.days):
            return 0
        in_words = dot(vector, self._words)
        if self._is_with_its_people(each):
            return min(likeness / WITH_ITS_PEOPLE, in_words / (LEAST_IN_WORDS / 2))
        return min(likeness / UNMENTIONED, in_words / LEAST_IN_WORDS)

    def is_beside(self, each: Conversation) -> bool:
        """Tell whether one that fits is only other business of the same people or the same kind.

        An outsider is there for one matter, whatever the subject says. A colleague is not.
        """
        theirs = each.people & self._its_people
        outsider = self._is_with_its_people(each) and not all(map(self._talk.is_colleague, theirs))
        if each in self._mentions or outsider:
            return False
        if not self._names.isdisjoint(each.title | each.text | each.quoted):
            return False
        vector = self._talk.vector(each)
        in_words = dot({key: vector[key] for key in vector.keys() - GENERAL}, self._words)
        named = any(map(self._talk.is_name, each.title - self._terms - self._talk.surnames))
        return in_words < LEAST_IN_WORDS * (ANOTHER_NAME if named else 1)

    def _is_with_its_people(self, each: Conversation) -> bool:
        return 2 * len(each.people & self._its_people) >= max(len(each.people), 1)
