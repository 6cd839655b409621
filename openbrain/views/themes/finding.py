"""Finding themes: what several others wrote that is close in meaning to something of the owner's.

Closeness comes from the search encoder's vectors, and without those from shared rare words. A group
that no phrase of its titles names is dropped.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from openbrain.views.projects import discovery
from openbrain.views.projects.conversations import Conversation, Conversations, Name, dot

if TYPE_CHECKING:
    from openbrain.search.encoders import Floats

IN_MEANING, IN_WORDS = 0.48, 0.12
"""The cosine from which two texts are about the same thing."""
LEAST_TELLING = 0.7
MOST_THEMES = 8


@dataclass
class Theme:
    name: Name
    reading: list[Conversation]
    """The closest first, as is `work`."""
    work: list[Conversation]


def themes(
    talk: Conversations,
    writers: Mapping[Conversation, str],
    vectors: Mapping[Conversation, "Floats"],
) -> list[Theme]:
    """`writers` has everything that the owner only reads, with who wrote it."""
    near = _near(talk, [each for each in talk.all if each.own], list(writers), vectors)
    found: list[Theme] = []
    for work in sorted(near, key=lambda each: (-sum(near[each].values()), each.thread)):
        reading = [each for each, _ in near[work].most_common()]
        if len({writers[each] for each in reading}) < 2:
            continue
        same = (t for t in found if 2 * len(set(t.reading) & set(reading)) >= len(reading))
        if theme := next(same, None):
            theme.work.append(work)
        elif name := _name(talk, work, reading):
            twin = next((theme for theme in found if set(theme.name) & set(name)), None)
            found += [] if twin else [Theme(name, reading, [work])]
    return found[:MOST_THEMES]


def _near(
    talk: Conversations,
    work: list[Conversation],
    reading: list[Conversation],
    vectors: Mapping[Conversation, "Floats"],
) -> dict[Conversation, Counter[Conversation]]:
    """Weigh each pair that is close. From 1 on, the closer the higher."""
    found = defaultdict[Conversation, Counter[Conversation]](Counter)
    ours, theirs = ([each for each in side if each in vectors] for side in (work, reading))
    if ours and theirs:
        import numpy as np

        cosines = np.array([vectors[e] for e in ours]) @ np.array([vectors[e] for e in theirs]).T
        for row, column in zip(*np.nonzero(cosines >= IN_MEANING), strict=True):
            found[ours[row]][theirs[column]] = round(100 * float(cosines[row, column]) / IN_MEANING)
    read = set(reading)
    for each in (each for each in work if each not in vectors):
        words = {key: weight for key, weight in talk.vector(each).items() if key[0] != "@"}
        sharing = Counter(other for key in sorted(words) for other in talk.having(key) & read)
        for other in sorted(sharing, key=lambda other: other.thread):
            if sharing[other] > 1 and (likeness := dot(words, talk.vector(other))) >= IN_WORDS:
                found[each][other] = round(100 * likeness / IN_WORDS)
    return found


def _name(talk: Conversations, work: Conversation, reading: list[Conversation]) -> Name:
    """Choose the phrase of a title that most of the reading has."""
    ranked = []
    for name in discovery.names_in_titles(talk, [work, *reading]):
        having = talk.mentioning(name).intersection(reading)
        titled = sum(each.title.issuperset(name) for each in (work, *reading))
        sure = discovery.telling(talk, name)
        if sure >= LEAST_TELLING and titled > 1 and len(having) >= max(2, len(reading) / 2):
            shared = work in talk.mentioning(name)
            ranked.append((-(len(having) + titled + shared) * sure * (3 + len(name)), name))
    return min(ranked)[1] if ranked else ()
