"""The people in a message's address headers.

`email.utils.getaddresses` is not used: it splits an unquoted `Last, First <address>` in two, and
its answer for a malformed list differs between patch releases, which would change items' keys.
"""

import re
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
    """Those in From, To or Cc. Exchange exports keep the names apart, in X-From and the like."""
    found = _mailboxes(", ".join(message.get_all(header, [])[:20]))
    if not all(person.name for person in found):
        names = [person.name for person in _mailboxes(message.get(f"X-{header}", ""))]
        if len(names) == len(found):
            found = [
                person if person.name else Person(person.address, name)
                for person, name in zip(found, names, strict=True)
            ]
    return tuple(dict.fromkeys(found))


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
