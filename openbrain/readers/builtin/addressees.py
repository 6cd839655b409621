"""Who a sentence is said to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage
from openbrain.readers.builtin.english import TASK_VERBS
from openbrain.readers.builtin.notation import phrases
from openbrain.sources.item import Person
from openbrain.text.words import STOP_WORDS, words

CROWD = 4
"""From this many recipients on, a request is often an announcement."""

_NAME = r"[^\W\d_][\w'.-]*\w"
_NAMES = rf"{_NAME}(?: {_NAME})?(?:(?: ?[/&] ?|,? and ){_NAME}){{0,3}}"
_VOCATIVE = re.compile(
    rf"^(?:(?:hi|hello|hey|dear|good \w+|also|and|thanks),? )?(?P<names>{_NAMES})"
    r"(?: ?[,:!]| ?[-–—]+(?: |$)|$| (?=(?:please|pls|can you|could you)\b))"
    rf"|(?<!\w)@(?P<mention>{_NAME})|, (?P<last>{_NAME})\?$",
    re.IGNORECASE,
)
_ASKS_BY_NAME = re.compile(
    r"(?:@\w+,?|[A-Z][a-z]+(?:[,:]| ?-+)) (?i:please|pls|(?:can|could|would) you)\b"
)
_NO_NAME = phrases(
    r"""\w+ly, \w+day, second, third, next, lastly, however, anyway, otherwise, meanwhile, fyi, yes,
    sorry, great, guys, folks, team, everyone, gentlemen, tomorrow, btw, ps, note, well, plus, sure,
    hi, hello, hey, first, okay, instead, reminder, urgent, question, action, good, sir, madam"""
)
_EVERYONE = phrases("^[hi |hello |dear |to ](all|everyone|team|folks|guys|both)(?=,|:)")


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(words(name))


def first_name(person: Person) -> str:
    """ "Ann" for "Ann Lee", for "Lee, Ann" and for ann.lee@mill.example."""
    given = re.findall(r"[^\W\d_][\w-]+(?![\w.@])", person.name.rpartition(",")[2])
    if given and "@" not in person.name:
        return str(given[0])
    dotted = re.match(r"([a-z]{3,})\.[a-z]{2,}@", person.address)
    return dotted[1].capitalize() if dotted else ""


def is_called(person: Person, name: str) -> bool:
    """Whether `name` is one of their names or, like Rob for Robert, the start of one."""
    own = _words(f"{person.name} {person.address.partition('@')[0]}")
    return any(
        word == known or (len(word) > 2 and known.startswith(word))
        for word in _words(name)
        if len(word) > 1 and word not in STOP_WORDS
        for known in own
    )


@dataclass(frozen=True)
class Address:
    others: tuple[Person, ...]
    """Whom the owner deals with here: the author, or those whom the owner is talking to."""
    binds: bool
    """False if this is said between other people."""
    by_name: bool


class Addressees:
    """Follows a passage sentence by sentence, since a name holds until the next one."""

    def __init__(self, passage: Passage, owner: Owner) -> None:
        item = passage.item
        self._by_owner = passage.trust is Trust.OWNER
        self._owner = Person(name=owner.name)
        self._author = item.author
        self._to = [person for person in item.to if not _is_owner(person, owner)]
        self._to_owner = len(self._to) < len(item.to)
        self._others = self._to + [person for person in item.cc if not _is_owner(person, owner)]
        self._named: list[Person] = []

    def hear(self, sentence: str) -> Address:
        if _EVERYONE.match(sentence):
            self._named = []
        elif named := list(self._names_in(sentence)):
            self._named = named
        if self._by_owner:
            return Address(tuple(self._named or self._to), True, bool(self._named))
        for_owner = self._owner in self._named if self._named else self._to_owner
        return Address((self._author,), for_owner, bool(self._named))

    def _names_in(self, sentence: str) -> Iterator[Person]:
        people = self._others if self._by_owner else [self._owner, *self._others]
        for match in _VOCATIVE.finditer(sentence):
            names = match["names"] or match["mention"] or match["last"]
            for name in re.split(r"[/&]| and ", names):
                if person := next((one for one in people if _goes_by(one, name)), None):
                    yield person
                # With only one reader, a name that fits nobody is a nickname.
                elif len(people) != 1 and _is_called_upon(name, sentence):
                    yield Person(name=name)


def _is_owner(person: Person, owner: Owner) -> bool:
    """Also under an address that they never named, such as alee@ for Ann Lee."""
    own, local = _words(owner.name), "".join(_words(person.address.partition("@")[0]))
    if owner.has_address(person.address) or _words(person.name) == own:
        return True
    forms = (own[0][0] + own[-1], own[0] + own[-1]) if len(own) > 1 and not person.name else ()
    return any(local == form or (len(local) > 6 and form.startswith(local)) for form in forms)


def _is_called_upon(name: str, sentence: str) -> bool:
    ordinary = name.lower() in STOP_WORDS | TASK_VERBS or _NO_NAME.search(name)
    return not ordinary and bool(_ASKS_BY_NAME.match(sentence))


def _goes_by(person: Person, name: str) -> bool:
    """Every word of `name` is theirs, apart from a title."""
    parts = [word for word in _words(name) if word not in ("mr", "mrs", "ms", "dr", "prof")]
    return bool(parts) and all(is_called(person, word) for word in parts)
