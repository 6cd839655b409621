"""Spelling a project's names as its own items do."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from openbrain.sources.item import Item
from openbrain.text.clean import one_line
from openbrain.views.projects.conversations import Conversations, Name, size
from openbrain.views.projects.definitions import MOST_WORDS
from openbrain.views.projects.discovery import TELLING, VAGUE, Matter, headings, telling
from openbrain.views.sketches import OPENING
from openbrain.views.terms import BREAK, EVERYDAY, GENERAL, Term, keys_of, subject_of, terms

LONGEST_NAME = 4
USUAL = 0.4
"""A title takes in the words that stand beside the name in this share of its uses."""

_CLAUSE = re.compile(r"\s[-–—/|+]+\s|--|[#:;,!?()\[\]<>\"]|\.(?:docx?|xlsx?|pptx?|pdf)\b")
_ERRAND = re.compile(r"(?i)^.*? (?:for|of|on|about) (?:the )?| from .*")


def title_for(talk: Conversations, matter: Matter, items: Sequence[Item]) -> str:
    """Name it as most of its subjects do, and add its own or another usual name.

    A title stays while the matter grows, so "Letter to Acme" names it only if that is most of it.
    """
    heading, subjects = _heading(talk, matter), Counter[str]()
    for each in talk.titled(heading):
        subjects[min(each.titles)] += len(each.items)
    clause = _from_subject(heading, items)
    whole = size(each for each in matter.members if each.direct)
    dominant = 2 * max(subjects.values(), default=0) > whole
    fuller = len(subjects) == 1 and all(term.key != BREAK for term in terms(clause))
    vague = len(subjects) < 3 and telling(talk, heading) < VAGUE
    title = clause if dominant or fuller or vague else ""
    title = title or _as_written(spelled(heading, items, fully=True), items)
    usual = [alias for alias in matter.aliases if 2 * size(talk.titled(alias)) > whole]
    for name in (matter.name, *usual):
        clear = telling(talk, name) >= TELLING or (matter.firm and name == matter.name)
        second = spelled(name, items) if title and clear else ""
        both = f"{title} ({second})"
        if second and keys_of(title).isdisjoint(name) and len(both.split()) <= MOST_WORDS:
            return both
    return title


def _heading(talk: Conversations, matter: Matter) -> Name:
    """Its own name, unless its subjects have a fuller one or a far more usual one."""
    name, titled = matter.name, talk.titled(matter.name)
    best = next(iter(headings(talk, matter)), name)
    another = (set(name) - GENERAL or set(name)).isdisjoint(best)
    if titled and another and size(talk.titled(best) - titled) <= 2 * size(titled):
        return name
    return name if telling(talk, best) < VAGUE and (len(name) > 1 or matter.firm) else best


def spelled(name: Name, items: Sequence[Item], *, fully: bool = False) -> str:
    """Return the name as it is usually written, or nothing. `fully` adds its usual neighbours."""
    subjects = [subject_of(item.title) for item in items]
    distinct = list(dict.fromkeys(subjects))  # or one long thread would name the whole
    titles = [list(terms(subject)) for subject in (distinct if len(distinct) > 2 else subjects)]
    if found := _usual(name, titles, fully):
        return found
    texts = (terms(f"{item.text[:OPENING]}\n{item.quoted[:OPENING]}") for item in items)
    proper = [[t if t.spelling[0].isupper() else t._replace(key=BREAK) for t in x] for x in texts]
    return _usual(name, proper, fully)


def _from_subject(name: Name, items: Sequence[Item]) -> str:
    """Return the clause with the name in the most used subject, if it is short enough."""
    subjects = Counter(one_line(subject_of(item.title)) for item in items)
    for subject, _ in subjects.most_common():
        for clause in _CLAUSE.split(subject):
            parts = clause.strip(" .,'\"").split()
            while parts and keys_of(parts[0]) <= EVERYDAY and not parts[0].isdigit():
                del parts[0]
            while parts and keys_of(parts[-1]) <= EVERYDAY and not parts[-1][-1].isdigit():
                del parts[-1]
            if keys_of(text := " ".join(parts)).issuperset(name) and len(parts) <= MOST_WORDS:
                return _cased(_without_errand(text, name))
    return ""


def _without_errand(clause: str, name: Name) -> str:
    """Cut "Names needed for the Spring Fair" down to its name, if that has several words."""
    rest = _ERRAND.sub("", clause)
    return rest if len(name) > 1 and keys_of(rest).issuperset(name) else clause


def _as_written(spelling: str, items: Sequence[Item]) -> str:
    """Give it back the hyphens and apostrophes that a subject has in it."""
    joined = r"(?:['’]s)?[ /-]".join(map(re.escape, spelling.split()))
    pattern = re.compile(rf"(?<!\w)(?:[A-Z]-)?{joined}(?:-[^\W\d]{{1,2}})?(?!\w)")
    found = Counter(m[0] for item in items if (m := pattern.search(item.title)))
    return max(found, key=lambda text: (found[text], text), default=spelling)


def _usual(name: Name, texts: Iterable[list[Term]], fully: bool) -> str:
    spellings = defaultdict[Name, Counter[str]](Counter)
    for text in texts:
        for span in _spans(name, text, LONGEST_NAME if fully else len(name)):
            spellings[tuple(t.key for t in span)][" ".join(t.spelling for t in span)] += 1
    if name not in spellings:
        return ""
    least = max(2, USUAL * spellings[name].total())
    usual = [keys for keys, seen in spellings.items() if seen.total() >= least or keys == name]
    seen = spellings[max(usual, key=lambda keys: (len(keys), spellings[keys].total(), keys))]
    best = max(seen, key=lambda text: (not text.islower(), not _is_shouted(text), seen[text], text))
    return _cased(best)


def _is_shouted(text: str) -> bool:
    return text.isupper() and len(text) > 4


def _cased(text: str) -> str:
    """Mend a name that is all in capitals, or starts without one. Short words may be initials."""
    if text.isupper() and len(text) > 5:
        short = all(len(word) <= 4 for word in text.split())
        return " ".join(
            w if len(w) <= 4 and (short or len(w) > 2) else w.title() for w in text.split()
        )
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _spans(name: Name, text: list[Term], longest: int) -> Iterator[list[Term]]:
    """Yield each run of neighbouring terms that holds the name and ends in telling words."""
    keys = [term.key for term in text]
    for at in range(len(keys)):
        if tuple(keys[at : at + len(name)]) != name:
            continue
        for start in range(max(0, at + len(name) - longest), at + 1):
            for end in range(at + len(name), min(len(keys), start + longest) + 1):
                run = keys[start:end]
                bare = len(run) == len(name)
                if bare or not (
                    BREAK in run
                    or len(set(run)) < len(run)
                    or run[0] in EVERYDAY
                    or run[-1] in EVERYDAY
                ):
                    yield text[start:end]
