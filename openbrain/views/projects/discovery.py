"""Finding the owner's matters: names that recur in conversations which are alike in more than that.

Each name in a title is a seed. Its conversations must share people or rare words besides the name,
which "Agreement" and "Update" never do. Conversations that are like them join. A matter weighs more
the more the owner writes in it, the longer it lasts and the more loops it has.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from openbrain.views.projects.conversations import Conversation, Conversations, Name, dot, size
from openbrain.views.projects.likeness import Centre
from openbrain.views.terms import BREAK, EVERYDAY, GENERAL, PLACES, is_common

LEAST_COHESION = 0.025
LEAST_PURITY = 0.4
"""Of the conversations that mention a name, this many must belong to it."""
LEAST_SCORE, SMALL = 2.0, 80
"""In a mailbox of so many items. It takes more to stand out in a larger one."""
MOST_OVERLAP = 0.4
TELLING, VAGUE = 0.8, 0.6
"""Of `telling`: from the first a name stands alone, and under the second it says little."""
WORDS_TO_ONE = 25
"""Mail about work has a noun of the office among so many terms."""
FORM_LETTERS = 0.35
"""The cohesion of notices that a machine writes from one template."""


@dataclass
class Matter:
    name: Name
    seeds: set[Conversation]
    members: set[Conversation]
    score: float
    firm: bool
    """It is the name of an outside firm that takes part."""
    aliases: list[Name] = field(default_factory=list)


def matters(talk: Conversations, new: set[Conversation]) -> list[Matter]:
    """List what the names in the `new` conversations could be, the strongest first."""
    seeds = {name: talk.about(name) for name in _names(talk, new)}
    for name, about in list(seeds.items()):
        # "Sun" is no name where it is nearly always "Sun Devil".
        for part in {name[1:], name[:-1], name[:1], name[-1:]} - {name}:
            whole = len(about) >= max(2, 0.7 * len(seeds.get(part, ())))
            if whole and name[0] not in talk.own_firm:
                seeds.pop(part, None)
    found = filter(None, (_matter(talk, name, about) for name, about in seeds.items()))
    return sorted(found, key=lambda matter: (-round(matter.score, 9), matter.name))


def is_alias(talk: Conversations, name: Name, members: set[Conversation]) -> bool:
    """Tell whether a proper name is hardly used outside a project."""
    mentions = {each for each in talk.mentioning(name) | talk.about(name) if each.direct}
    spoken = any(map(talk.is_spoken, name)) or (len(name) > 1 and any(map(talk.is_name, name)))
    inside = mentions & members
    return spoken and len(inside) > 1 and size(inside) >= 0.75 * size(mentions)


def overlaps(matter: Matter, taken: set[Conversation], named: set[Conversation]) -> bool:
    """A firm is a matter of its own unless its conversations are `named` after another."""
    if matter.firm and len(matter.seeds - named) > 2:
        return size(matter.seeds & named) > MOST_OVERLAP * size(matter.seeds)
    return any(
        size(part & taken) > MOST_OVERLAP * size(part) for part in (matter.seeds, matter.members)
    )


def _names(talk: Conversations, new: set[Conversation]) -> list[Name]:
    found = set(talk.firms_in({each for each in new if each.direct}))
    for each in new:
        if each.direct or not each.message:
            found.update(name for title in each.titles for name in _phrases(title.split()))
        if each.direct:
            spoken = [(key,) for key in each.text if talk.is_spoken(key)]
            found.update(name for name in spoken if talk.about(name))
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
    vague = all(key in GENERAL or key in talk.own_firm for key in name)
    if len(set(name)) < len(name) or (vague and (len(name) == 1 or name[0] in talk.own_firm)):
        return False
    named = talk.first_names.intersection(name) - talk.own_firm
    personal = not all(map(is_common, named)) or talk.surnames.issuperset(name)
    personal &= talk.own_firm.isdisjoint(name)
    return not personal or bool(talk.with_firm(name))


def _matter(talk: Conversations, name: Name, seeds: set[Conversation]) -> Matter | None:
    direct = {each for each in talk.mentioning(name) if each.direct} | seeds
    if not seeds or size(direct) < 2:
        return None
    firm = bool(talk.with_firm(name)) and not PLACES.issuperset(name)
    cohesion = _cohesion(talk, name, seeds)
    sure = 1 if firm else telling(talk, name)
    if cohesion < LEAST_COHESION / sure**2.5 or _are_notices(seeds, cohesion):
        return None
    centre = Centre(talk, seeds, [name])
    members = seeds | {each for each in centre.candidates() if centre.fit(each) >= 1}
    purity = len(members & direct) / len(direct)
    if purity < LEAST_PURITY or not _is_substantial(members):
        return None
    inside = [each for each in members if each.direct]
    named = sum(map(_effort, seeds))
    effort = named + 0.6 * min(named, sum(_effort(each) for each in inside if each not in seeds))
    days = len({day for each in inside for day in each.days})
    focus = (min(1.3 * cohesion, 0.3) + 0.1) * purity * (size(seeds) / size(direct)) ** 0.5
    score = effort * (min(days, 5) * focus) ** 0.5 * sure * min(2, 0.5 + len(_kinds(members)) / 2)
    if not any(each.loops for each in inside):  # with a firm, it may be a friend who works there
        score *= 0.8 if talk.titled(name) else 0.5
    if sure < VAGUE:
        score *= 0.6
    if _is_chatter(seeds):
        score *= 0.3
    least = LEAST_SCORE * (max(talk.size, SMALL) / SMALL) ** 0.25
    return Matter(name, seeds, members, score, firm) if score >= least else None


def headings(talk: Conversations, matter: Matter) -> list[Name]:
    """List the names in its titles that could head its page, the best first."""
    inside = {each for each in matter.members if each.direct}
    ranked = []
    for name in names_in_titles(talk, inside):
        titled = talk.titled(name)
        share = size(titled & inside) / size(inside)
        if share >= 0.25:
            own = size(titled & inside) / size(titled)
            ranked.append((-share * own * telling(talk, name) * (0.9 + len(name) / 10), name))
    return [name for _, name in sorted(ranked)]


def names_in_titles(talk: Conversations, group: Iterable[Conversation]) -> list[Name]:
    found = {name for each in group for title in each.titles for name in _phrases(title.split())}
    return [name for name in found if _may_name(talk, name)]


def telling(talk: Conversations, name: Name) -> float:
    """Return how surely these words name one thing, from 0 to 1."""
    plain = [key for key in name if key not in GENERAL and key not in talk.own_firm]
    rare = [key for key in plain if not (is_common(key) or key in talk.surnames or key in PLACES)]
    if plain and talk.is_spoken_phrase(name):
        return 1
    if rare and len("".join(name)) > 2:
        return (0.95 if any(map(talk.is_spoken, rare)) else 0.8) + 0.05 * (len(name) > 1)
    return 0.55 + 0.1 * min(len(plain), 2) * (len(name) > 1)


def _are_notices(seeds: set[Conversation], cohesion: float) -> bool:
    """A machine's mails are more alike than people's, and hardly anything comes of them."""
    idle = 4 * sum(each.loops for each in seeds) <= len(seeds)
    return len(seeds) > 3 and idle and cohesion >= FORM_LETTERS


def _is_chatter(seeds: set[Conversation]) -> bool:
    """Jokes and gossip hold no word of business, and bind nobody."""
    mails = all(each.message for each in seeds)
    return mails and 2 * size(filter(_is_earnest, seeds)) < size(seeds)


def _is_earnest(each: Conversation) -> bool:
    """Only English can be judged, so another language always is."""
    businesslike = WORDS_TO_ONE * len(each.text & GENERAL) > len(each.text)
    foreign = 3 * sum(map(is_common, each.text)) < len(each.text)
    return each.loops or businesslike or foreign or not GENERAL.isdisjoint(each.title)


def _effort(each: Conversation) -> float:
    weight = 1.4 if each.loops else 1 if each.own else 0.6
    return float(weight * len(each.items) ** (0.7 if len(each.days) > 1 else 0.5))


def _cohesion(talk: Conversations, name: Name, group: set[Conversation]) -> float:
    """Return the mean likeness of each two conversations, leaving the name itself aside."""
    if len(group) < 2:
        return 0.12
    total, own = defaultdict[str, float](float), 0.0
    for each in sorted(group, key=lambda each: each.thread):
        for key, weight in talk.vector(each).items():
            if key not in name:
                total[key] += weight
                own += weight * weight
    return (dot(total, total) - own) / (len(group) * (len(group) - 1))


def _is_substantial(members: set[Conversation]) -> bool:
    """The owner takes part, and it outlasts a day. Strangers add nothing to that."""
    direct = {each for each in members if each.direct}
    several_sources = len(_kinds(members)) > 1
    if not any(each.own for each in direct) or size(direct) < 3:
        return False
    days = {day for each in direct for day in each.days}
    if size(direct) == 3 and not several_sources:
        return len(days) == 3 and any(each.loops for each in direct)
    busy = size(direct) >= 10 or sum(each.loops for each in direct) > 2
    return len(days) > 1 or (several_sources and len(direct) > 1) or busy


def _kinds(group: Iterable[Conversation]) -> set[str]:
    return {kind for each in group for kind in each.kinds}
