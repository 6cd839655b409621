"""Finding the owner's matters: names that recur in conversations which are alike in more than that.

Each name in a title is a seed. Its conversations must share people or rare words besides the name,
which "Agreement" and "Update" never do. Conversations that are like them join. The strongest groups
are taken first, and one that lies within a stronger one lends it a second name.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from openbrain.views.projects.conversations import (
    Conversation,
    Conversations,
    Name,
    dot,
    size,
    unit,
)
from openbrain.views.terms import BREAK, EVERYDAY, GENERAL

MENTIONED, UNMENTIONED, OUTSIDE = 0.16, 0.3, 0.06
"""How alike a conversation must be to join: with the name, without it, and a named page or post."""
LEAST_COHESION = {True: 0.04, False: 0.12}
"""By whether the seed is a proper name or a phrase, or else one ordinary word."""
LEAST_SHARE = 0.25
"""Of the conversations that mention a name, this many must be about it."""
LEAST_SCORE = 1.45
LONG_THREAD = 10
"""So many messages are a matter even in one or two threads."""
MOST_OVERLAP = 0.35


@dataclass
class Matter:
    name: Name
    seeds: set[Conversation]
    members: set[Conversation]
    score: float
    aliases: list[Name] = field(default_factory=list)


def belonging(each: Conversation, likeness: float, *, mentions: bool) -> float:
    """Return how well a conversation fits a matter. From 1 on, it is part of it."""
    if mentions:
        return likeness / (MENTIONED if each.message else OUTSIDE)
    return likeness / UNMENTIONED if each.direct else 0


def matters(talk: Conversations, new: Iterable[Conversation]) -> list[Matter]:
    """List what the names in the `new` conversations could be, the strongest first."""
    seeds = {name: talk.about(name) for name in _names(talk, new)}
    for name, about in list(seeds.items()):
        # "Sun" is no name where it is nearly always "Sun Devil".
        for part in {name[1:], name[:-1], name[:1], name[-1:]} - {name}:
            whole = len(about) >= max(2, 0.7 * len(seeds.get(part, ())))
            if whole and name[0] not in talk.own_firm:
                seeds.pop(part, None)
    found = filter(None, (_matter(talk, name, about) for name, about in seeds.items()))
    return sorted(found, key=lambda matter: (-matter.score, -len(matter.name), matter.name))


def is_alias(talk: Conversations, name: Name, members: set[Conversation]) -> bool:
    """Tell whether a proper name is hardly used outside a project."""
    mentions = talk.mentioning(name) | talk.about(name)
    mentions = {each for each in mentions if each.direct}
    proper = any(map(talk.is_spoken, name)) or (len(name) > 1 and any(map(talk.is_name, name)))
    inside = mentions & members
    return proper and len(inside) > 1 and size(inside) >= 0.75 * size(mentions)


def overlaps(matter: Matter, taken: set[Conversation]) -> bool:
    return size(matter.members & taken) > MOST_OVERLAP * size(matter.members)


def _names(talk: Conversations, new: Iterable[Conversation]) -> list[Name]:
    found = set[Name]()
    for each in new:
        if each.direct or not each.message:
            found.update(name for title in each.titles for name in _phrases(title.split()))
        if each.direct:
            spoken = [(key,) for key in each.text if talk.is_spoken(key)]
            found.update(name for name in spoken if talk.with_firm(name) or talk.about(name))
    return sorted(name for name in found if _may_name(talk, name))


def _phrases(keys: list[str]) -> Iterator[Name]:
    for length in (1, 2, 3):
        for start in range(len(keys) - length + 1):
            if BREAK not in (phrase := keys[start : start + length]):
                yield tuple(phrase)


def _may_name(talk: Conversations, name: Name) -> bool:
    """Neither everyday words, nor the owner's firm, nor a person."""
    if name[0] in EVERYDAY or name[-1] in EVERYDAY or name[0].isdigit():
        return False
    if talk.own_firm.issuperset(name) or (len(name) == 1 and name[0] in GENERAL):
        return False
    personal = all(key in talk.surnames and talk.is_name(key) for key in name)
    return not personal or bool(talk.with_firm(name))


def _matter(talk: Conversations, name: Name, seeds: set[Conversation]) -> Matter | None:
    mentions = talk.mentioning(name)
    proper = any(map(talk.is_name, name))
    direct = {each for each in mentions if each.direct} | seeds
    # A name that is in several sources needs only one title.
    widespread = len(direct) > 1 and len(_kinds(mentions)) > 1
    if not seeds or (len(seeds) < 2 and size(seeds) < LONG_THREAD / 2 and not widespread):
        return None
    share = len(seeds) / len(direct)
    cohesion = _cohesion(talk, name, seeds if len(seeds) > 1 else direct)
    if share < LEAST_SHARE or cohesion < LEAST_COHESION[proper or len(name) > 1]:
        return None
    centre = unit(talk.total(seeds))
    members = seeds | {
        each
        for each in talk.all
        if belonging(each, dot(talk.vector(each), centre), mentions=each in mentions) >= 1
    }
    if not _is_substantial(members):
        return None
    weight = sum(
        len(each.items) ** 0.5 * (1 if each.own else 0.6) * (1 if each in seeds else 0.5)
        for each in members
        if not each.feed
    )
    score = weight * ((min(cohesion, 0.3) + 0.1) * share) ** 0.5 * (1 if proper else 0.7)
    score *= (0.9 + 0.1 * len(name)) * min(2, 0.5 + 0.5 * len(_kinds(members)))
    return Matter(name, seeds, members, score) if score >= LEAST_SCORE else None


def _cohesion(talk: Conversations, name: Name, group: set[Conversation]) -> float:
    """Return the mean likeness of each two conversations, leaving the name itself aside."""
    if len(group) < 2:
        return 0.15
    total, own = defaultdict[str, float](float), 0.0
    for each in group:
        for key, weight in talk.vector(each).items():
            if key not in name:
                total[key] += weight
                own += weight * weight
    return (dot(total, total) - own) / (len(group) * (len(group) - 1))


def _is_substantial(members: set[Conversation]) -> bool:
    """The owner takes part, and it outlasts a thread and a day. Strangers add nothing to that."""
    direct = {each for each in members if each.direct}
    several_sources = len(_kinds(members)) > 1
    if not any(each.own for each in direct) or size(direct) < (3 if several_sources else 6):
        return False
    spread = len(direct) >= (2 if several_sources else 3) or size(direct) >= LONG_THREAD
    return spread and (several_sources or len({day for each in direct for day in each.days}) > 1)


def _kinds(group: Iterable[Conversation]) -> set[str]:
    return {kind for each in group for kind in each.kinds}
