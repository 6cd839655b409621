"""What one item says about people and firms: in signatures, headers and introductions."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from openbrain.archive.traits import Trait
from openbrain.sources.item import Genre, Item, Person
from openbrain.sources.mail.parts import QuotedMessage, parts_of
from openbrain.text.clean import one_line
from openbrain.text.words import bare_words
from openbrain.views.people.names import firm_domain, full_name, lookup_key, spells, tidy
from openbrain.views.people.signatures import FIRM, ROLE, ROLES, TEAM, is_company, signed

CALLED, MANAGER, TIE = "called", "manager", "tie"
"""A role that someone else gives them; whom they report to; what they are to the author."""
NAME = "name"
"""The name that a text gives the holder of an address which has none in its header."""
AUTHOR = "me"
"""Stands for the author as a manager."""
REACH = 6000
MOST_FIRMS = 4

_WORD = r"[^\W\d_a-z][^\W\d_]+(?:['’-][^\W\d_]+)?"
_NAME = rf"\b{_WORD}(?: [A-Z]\b\.?)?(?: {_WORD})?"
_JOB = rf"(?:(?!(?:the|and|is|to|of|in|for|with)\b)[\w&.-]+ ){{0,3}}(?i:{ROLES})\b"
_TITLE = rf"{_JOB}(?:(?: of| for|,) {_WORD}(?: (?:and |& )?{_WORD}){{0,2}})?"
_TIES = (
    "wife|husband|partner|mother|mom|mum|father|dad|sister|brother|son|daughter|cousin|aunt|uncle"
    "|friend|neighbou?r|boss|manager|supervisor|assistant|landlord|landlady|accountant|lawyer|doctor"
)
_UNIT = r"(?P<value>(?!the |our )[\w&]+(?: [\w&]+)?) (?i:department|dept|group|team|desk)\b"
_WHO, _WHO_OR_I, _AS = f"(?P<who>{_NAME})", rf"(?P<who>{_NAME}|\bI)", f"(?P<value>{_TITLE})"
_BECAME = (
    r"is now|am now|ha(?:s|ve) been (?:promoted to|named|appointed)"
    r"|(?:has )?join(?:ed|s)(?: \w+){0,2} as"
)
_FUNCTIONS = "(?i:legal|credit|finance|tax|sales|accounting|marketing)|HR"
_REPORTS = "(?:now )?reports?|will report|will be reporting"
_INTRODUCTIONS = [
    (what, re.compile(pattern))
    for what, pattern in (
        (ROLE, rf"{_WHO_OR_I} (?:{_BECAME}) (?:(?:our|the|an?) )?(?:new )?{_AS}"),
        (CALLED, rf"{_WHO}(?:, | \(| is )(?:our|their|the) (?:new )?{_AS}"),
        (CALLED, rf"{_WHO}(?:, | \()(?=[A-Z]){_AS}"),
        (CALLED, rf"\b(?i:our|their) (?:new )?(?P<value>{_JOB})(?:,| is)? \(?{_WHO}"),
        (CALLED, rf"(?P<who>\bI)(?: am|['’]m) (?:the|an?|your) (?:new )?{_AS}"),
        (TEAM, rf"{_WHO},? \(?(?:in|of|from|with) (?:our|the) {_UNIT}"),
        (TEAM, rf"{_WHO},? (?:in|from) (?P<value>{_FUNCTIONS})\b"),
        (MANAGER, rf"{_WHO_OR_I} (?:{_REPORTS}) (?:directly )?to (?P<value>{_NAME}|me\b)"),
        (TIE, rf"\b[Mm]y (?P<value>{_TIES}),? \(?{_WHO}"),
        (TIE, rf"{_WHO}(?:, | \(| is )my (?P<value>{_TIES})\b(?!['’])"),
    )
]
_HINT = re.compile(
    rf"\b(?:(?i:{ROLES}|{_TIES}|report\w*|department|dept|group|team|desk)|{_FUNCTIONS})\b"
)
_DOUBT = re.compile(
    r"(?i)\b(?:if|not|never|whether|former|was|would|might|maybe|no longer)\b|n['’]t\b|\?"
)
_SPOKEN_TO = re.compile(rf"(?i:(?:hi|hello|hey|dear|thanks|thank you|ok|yes|sorry),? )?{_WORD}, ")
_ASIDE_ENDS = re.compile(
    rf"(?: (?:at|for|of|in|from|on|with)(?: the| our)?(?:(?: {_WORD}){{1,4}}| \w+))?(?:[,)]|\W*$)"
)
_RUN = re.compile(rf"\b{_WORD}(?:(?: (?:of|and|&|the))? {_WORD}|&[A-Z]){{0,5}}")
_FULL_NAME = re.compile(rf"(?=\b({_WORD}(?: [A-Z]\.)? {_WORD}))")
_REMARK = re.compile(rf"\(({_FUNCTIONS})\)")


def traits_of(item: Item) -> set[Trait]:
    if item.genre not in (Genre.MESSAGE, Genre.DOCUMENT):
        return set()
    parts = parts_of(replace(item, quoted=item.quoted[:REACH]))
    found = set(_introduced(item.text[:REACH], item.author, item))
    named = dict(_names(item, parts.messages)) if item.kind == "mail" else {}
    found.update(Trait(address, NAME, name) for address, name in named.items())
    if item.kind == "mail":
        author = Person(item.author.address, named.get(item.author.address, item.author.name))
        found.update(_signature(f"{item.text}\n{parts.signature}", author))
    for message in parts.messages:
        found.update(_signature(message.text, message.author))
    for person in item.people[:50]:
        if remark := _REMARK.search(person.name):
            found.add(Trait(person.address, TEAM, remark[1]))
    found.update(_firm_names(item))
    return {trait for trait in found if trait.who and trait.value}


def _names(item: Item, quoted: Sequence[QuotedMessage]) -> Iterator[tuple[str, str]]:
    """Find a full name for each bare address: in a quoted header, or one that spells it."""
    bare = [p.address for p in item.people[:12] if " " not in full_name([p.name], p.address)]
    headed = {p.address: tidy(p.name) for each in quoted for p in (each.author, *each.to)}
    text = f"{item.text[-1500:]}\n{item.quoted[:1500]}"
    for address in bare:
        mailbox = re.sub(r"[^a-z]", "", address.partition("@")[0])
        spelt = (m[1] for m in _FULL_NAME.finditer(text) if mailbox in _mailboxes(m[1]))
        name = headed.get(address, "")
        if name := name if " " in name else next(spelt, ""):
            yield address, name


def _mailboxes(name: str) -> set[str]:
    """Return the usual mailboxes for a name."""
    first, *middle, last = [*bare_words(name), "", ""][: max(2, len(bare_words(name)))]
    initials = "".join(word[:1] for word in (first, *middle))
    return {first + last, first[:1] + last, initials + last, last + first[:1], first + last[:1]}


def _signature(text: str, author: Person) -> Iterator[Trait]:
    name, domain = full_name([author.name], author.address), firm_domain(author.address)
    who = author.address or lookup_key(name)
    for what, value in signed(text, name or author.address.partition("@")[0], domain):
        yield Trait(who, what, value)
        if what == FIRM and domain and spells(value, domain, loosely=True):
            yield Trait(f"@{domain}", FIRM, value)


def _introduced(text: str, author: Person, item: Item) -> Iterator[Trait]:
    for sentence in re.split(r"(?<=[a-z]{3}[.!?])\s+|\n\s*\n", text):
        if len(sentence) > 600 or not _HINT.search(sentence) or _DOUBT.search(sentence):
            continue
        said = one_line(sentence)
        for what, pattern in _INTRODUCTIONS:
            for found in pattern.finditer(said):
                if _is_spoken_to(said, found):
                    continue
                value = found["value"]
                if what == MANAGER:
                    value = author.address if value == AUTHOR else _who(value, author, item)
                yield Trait(_who(found["who"], author, item), what, value)


def _is_spoken_to(said: str, found: re.Match[str]) -> bool:
    """As in "Ann, our lawyer needs it", unlike "Ann, our lawyer, needs it"."""
    opening = _SPOKEN_TO.match(said)
    if not opening or opening.end() != found.end("who") + len(", "):
        return False
    return not _ASIDE_ENDS.match(said, found.end())


def _who(name: str, author: Person, item: Item) -> str:
    """Return the address of the one person in the item who has the name, or else its key."""
    if name == "I":
        return author.address
    said = set(bare_words(name))
    present = item.people[:50]
    fitting = {
        p.address for p in present if said <= set(bare_words(full_name([p.name], p.address)))
    }
    return fitting.pop() if len(fitting) == 1 else lookup_key(name) or " ".join(said)


def _firm_names(item: Item) -> Iterator[Trait]:
    """Find how the domains of the people in it are written out."""
    domains = list(filter(None, dict.fromkeys(firm_domain(p.address) for p in item.people[:12])))
    text = f"{item.title}\n{item.text[:2000]}\n{item.quoted[:2000]}"
    runs = set(_RUN.findall(text)) if domains else ()
    for domain in domains[:MOST_FIRMS]:
        for parts in (run.split() for run in runs if domain[0].upper() in run):
            for start in (n for n, word in enumerate(parts) if word[0] == domain[0].upper()):
                for end in range(start + 1, len(parts) + 1):
                    name = " ".join(parts[start:end]).removesuffix("'s")
                    whole = end == len(parts) and ("&" in parts[start:] or is_company(name))
                    if parts[end - 1][0].isupper() and spells(name, domain, loosely=whole):
                        yield Trait(f"@{domain}", CALLED, name)
