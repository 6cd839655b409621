"""What generated pages need of each item, worked out once when it arrives."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import msgspec

from openbrain.archive import Archive
from openbrain.archive.sketches import SketchRow
from openbrain.archive.traits import Trait
from openbrain.sources.item import Genre, Item, Person
from openbrain.text.words import keywords
from openbrain.views.people.names import full_name, is_person
from openbrain.views.terms import BREAK, EVERYDAY, GENERAL, Term, is_common, subject_of, terms

OPENING = 1500
"""The characters of a message that count. A document counts four times as far."""
QUOTED = 700
CROWD = 12
"""A message to more people than this is an announcement."""


_CURSOR = "sketched"


class Arrival(NamedTuple):
    """An item that has just been sketched."""

    id: int
    thread: int
    at: float
    genre: Genre


class Sketch(msgspec.Struct, array_like=True, frozen=True):
    """An item's terms, each list joined by spaces."""

    title: str
    """In order, with breaks."""
    text: str
    quoted: str
    names: str
    """Those that its text gives a capital in the middle of a sentence, and pairs as `a+b`."""
    plain: str
    """Those that it writes without a capital."""
    people: tuple[str, ...]
    """Addresses, the author's first. Of an announcement, only the author's."""
    surnames: str
    """The terms of those people's names."""
    crowd: bool
    first_names: str = ""
    firms: tuple[tuple[str, str], ...] = ()
    """Each domain in it with the terms of a name that spells it."""


def sketch_of(item: Item, traits: Iterable[Trait]) -> Sketch:
    reach = OPENING * (4 if item.genre is Genre.DOCUMENT else 1)
    title = list(terms(subject_of(item.title)[:200]))
    text = list(terms(item.text[:reach]))
    files = terms("\n".join(item.attachments[:10]).replace("_", " "))
    crowd = len(item.to) + len(item.cc) > CROWD
    people = item.people[:1] if crowd else item.people
    names = (full_name([person.name], person.address) for person in item.people[:CROWD])
    named = [
        n for n in names if item.genre is Genre.MESSAGE and is_person(Person(name=n), wrote=False)
    ]
    firms = {(t.who[1:], " ".join(_firm_key(t.value))) for t in traits if t.who[0] == "@"}
    return Sketch(
        title=" ".join(term.key for term in title),
        text=_joined(term.key for term in (*text, *files)),
        quoted=_joined(term.key for term in terms(item.quoted[:QUOTED])),
        names=_joined(_names(text)),
        plain=_joined(term.key for term in text if term.spelling.islower()),
        people=tuple(person.address for person in people),
        surnames=_joined(key for name in named for key in keywords(name)),
        crowd=crowd,
        first_names=_joined(key for name in named for key in keywords(name.split()[0])),
        firms=tuple(sorted(firm for firm in firms if firm[1])),
    )


def _names(text: list[Term]) -> Iterator[str]:
    for term, after in pairwise([*text, Term(BREAK, BREAK, opens=False)]):
        if term.spelling[0].isupper() and not term.opens and term.key != BREAK:
            yield term.key
            if after.spelling[0].isupper() and after.key != BREAK:
                yield f"{term.key}+{after.key}"


def _firm_key(name: str) -> list[str]:
    """Its first terms, less the words that any firm's name may have."""
    keys = (term.key for term in terms(name))
    found = [key for key in keys if key != BREAK and key not in EVERYDAY | GENERAL][:2]
    return found[:1] if found and len(found[0]) > 5 and not is_common(found[0]) else found


def _joined(keys: Iterable[str]) -> str:
    return " ".join(sorted(set(keys) - {BREAK}))


_DECODER = msgspec.json.Decoder(Sketch)


def decoded(row: SketchRow) -> Sketch:
    return _DECODER.decode(row.sketch)


def sketched_revision(archive: Archive) -> int:
    """Return the revision of the archive up to which every item has its sketch and traits."""
    return int(archive.note(_CURSOR) or 0)


def sketch_new(archive: Archive) -> list[Arrival]:
    """Sketch every item that has come or changed since the last time, and return those."""
    revision, followed = archive.items.revision(), sketched_revision(archive)
    arrivals: list[Arrival] = []
    if revision == followed:
        return []
    from openbrain.views.people.traits import traits_of

    for stored in archive.sketches.missing(followed):
        item = stored.item
        traits = traits_of(item)
        archive.sketches.put(stored, msgspec.json.encode(sketch_of(item, traits)).decode())
        archive.traits.add(stored.id, traits)
        arrivals.append(Arrival(stored.id, stored.thread, item.at.timestamp(), item.genre))
    archive.set_note(_CURSOR, str(revision))
    return arrivals


def sketch_again(archive: Archive, project: str) -> None:
    """Have the next night take a project's items for new."""
    if archive.sketches.remove_of(project):
        archive.set_note(_CURSOR, None)
