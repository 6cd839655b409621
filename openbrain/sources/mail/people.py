"""The people in a message's address headers.

`email.utils.getaddresses` is not used: it splits an unquoted `Last, First <address>` in two, and
its answer for a malformed list differs between patch releases, which would change items' keys.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from email.message import Message

from openbrain.sources.item import Person
from openbrain.sources.mail.mime import header_text
from openbrain.text.clean import one_line
from openbrain.text.words import words

_TOKEN = re.compile(
    r'"(?:[^"\\]|\\.)*"?|<[^<>]*>?|\([^()]*\)?|=\?[^?\s]*\?\w\?[^?]*\?=|[^"<(,;:=]+|.'
)
_COMMENT = re.compile(r"\([^()]*\)")
_MAILTO = re.compile(r"[\[<]mailto:([^\]>]*)[\]>]", re.I)
_LOTUS_PATH = re.compile(r"(?<=[\w.])(?:/[\w&-]+(?: [\w&-]+)?)+(?:@\w+)*|@ ?[A-Za-z_]+(?![\w.@-])")
"""As in `Ada Lund/Sales/Acme@Acme`, which is no mail address."""
_ESCAPE = re.compile(r"\\(.)")
_SUFFIX = re.compile(r"(?:jr|sr|ii|iii|iv|ph\.?d|m\.?d|esq|mba|cpa|inc|llc|ltd|llp|gmbh)\.?", re.I)


def people(message: Message, header: str) -> tuple[Person, ...]:
    """The people in a header. Exchange exports keep their names apart, in X-From and the like."""
    found = _mailboxes(", ".join(message.get_all(header, [])[:20]))
    if not all(" " in person.name for person in found) and (listed := message.get(f"X-{header}")):
        found = _with_names(found, _listed_names(listed))
    return tuple(dict.fromkeys(found))


def _listed_names(value: str) -> list[Person]:
    """The entries of an X-To header. Without addresses, commas part full names."""
    value = re.sub(r"""'"?([^'"<>]*)'(?= <)""", r'"\1"', value)
    if "<" in value or not all(" " in name.strip() or "@" in name for name in value.split(",")):
        return _mailboxes(value)
    return [person for name in value.split(",") for person in named_people(name)]


def _with_names(found: list[Person], listed: list[Person]) -> list[Person]:
    """Give each address the name that spells it, or else the one in the same place of the list."""
    names = {person.address: person.name for person in listed}
    by_word = defaultdict[str, list[str]](list)
    for name in dict.fromkeys(person.name for person in listed):
        for word in words(name):
            by_word[word].append(name)
    spelt = [names.get(p.address) or _spelt_by(p.address, by_word) for p in found]
    placed = [person.name for person in listed] if len(listed) == len(found) else []
    if not placed or any(name not in ("", at) for name, at in zip(spelt, placed, strict=True)):
        placed = spelt
    # Such an export may cut `Lund, Ada (Oslo)` down to `oslo`.
    return [
        Person(p.address, name if " " in name and " " not in p.name else p.name or name)
        for p, name in zip(found, placed, strict=True)
    ]


def _spelt_by(address: str, by_word: Mapping[str, list[str]]) -> str:
    """The one name that has every word of a mailbox such as `ada.lund` or `a..lund`."""
    parts = words(address.partition("@")[0])
    fitting = [
        name
        for name in by_word.get(max(parts, key=len, default=""), [])[:50]
        if all(any(word.startswith(part) for word in words(name)) for part in parts)
    ]
    return fitting[0] if len(fitting) == 1 else ""


def named_people(value: str) -> tuple[Person, ...]:
    """Those in a header that a client copied into a body, in Outlook's or Lotus Notes' spelling."""
    value = _MAILTO.sub(r"<\1>", _LOTUS_PATH.sub("", value[:2000]))
    return tuple(dict.fromkeys(_mailboxes(value)))


def _mailboxes(value: str) -> list[Person]:
    found, has_group = [], ";" in value
    phrase = comment = address = ""
    for token in [*_TOKEN.findall(value), ";"]:
        if token[0] == "<":
            address = address or _COMMENT.sub("", token).strip("<>").rpartition(":")[2]
        elif token[0] == "(":
            comment = token.strip("()")
        elif token == ":" and not address and '"' not in phrase and has_group:
            phrase = ""  # the name of a group
        elif token == ";" or (token == "," and (address or _is_address(phrase))):
            if not address and _is_address(phrase):
                address, phrase = phrase, comment
            person = Person(one_line(address).strip("'").lower(), _name(phrase))
            found += [person] * (person != Person())
            phrase = comment = address = ""
        elif len(phrase) < 1000:
            phrase += token
    return found


def _is_address(phrase: str) -> bool:
    return "@" in phrase.rpartition('"')[2]


def _name(phrase: str) -> str:
    """A display name as "First Last". An address repeated as a name is no name."""
    name = header_text(_ESCAPE.sub(r"\1", phrase).replace('"', "")).strip("', ")
    if "@" in name:
        return ""
    last, comma, first = (piece.strip() for piece in name.partition(","))
    first, bracket, remark = first.partition(" (")
    is_person = len(words(last)) <= 3 and len(first.split()) <= 3 and "," not in first
    if comma and is_person and not _SUFFIX.fullmatch(first):
        return f"{first} {last}{bracket}{remark}"
    return name
