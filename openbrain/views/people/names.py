"""The names of people and firms, from what headers and domains give."""

import re
from collections.abc import Iterable, Sequence

from openbrain.access.domains import domain_of, is_hosted_service, is_public
from openbrain.sources.item import Person
from openbrain.text.words import bare_words, words

_ASIDE = re.compile(r"\s*[(\[<][^()\[\]<>]*[)\]>]|\s+[-|–—@]\s.*|/.*")
_HONOUR = re.compile(r"(?i)^(?:mr|mrs|ms|dr|prof)\.? |,? (?:jr|sr|ii|iii|ph\.?d|esq|mba|cpa)\b\.?")
_NO_PERSON = frozenset(
    words(
        """accounting accounts address admin administration administrator alerts all announce
        announcement announcements billing board booking bookings calendar care careers center
        centre chairman committee communications community contact corp credit customer department
        dept desk dev devs digest dl eng engineering enquiries events everyone feedback finance
        group hello help helpdesk hr inc info invoices jobs legal list llc ltd mailbox mailer
        management marketing members news newsletter noreply notifications office online operations
        ops orders payroll postmaster press reception recruiting reply reservations resources robot
        sales scheduling security service services staff support system systems team travel
        undisclosed updates webmaster benefits corporate email relations"""
    )
)
_NO_NAME = re.compile(r"^[.\d]\d?[^\d]|(?:system|admin|server)$")
"""No mailbox that spells a person's name starts or ends so."""
_ENDINGS = frozenset(words("com org net gov edu example state"))
_LINKING = frozenset(words("of the and for de la du"))
_FILLER = re.compile(
    r"(?:net|inc|corp|co|llc|llp|law|usa?|uk|group|hq|app|online|mail|intl|global|web)?"
)


def full_name(spellings: Iterable[str], address: str) -> str:
    """Choose the first spelling that has two words, or else what the mailbox spells, or one."""
    tidied = [name for name in map(tidy, spellings) if name]
    parts = [part for part in re.split(r"[._]", address.partition("@")[0]) if part]
    spelt = "@" in address and len(parts) > 1 and all(part.isalpha() for part in parts)
    whole = [name for name in tidied if " " in name] + [" ".join(parts).title()] * spelt
    return next(iter(whole + tidied), "")


def tidy(name: str) -> str:
    """Drop remarks and honours, and mend the case of a name that is all in one."""
    bare = _HONOUR.sub("", _ASIDE.sub("", name[:120])).strip(" '\",")
    if "@" in bare or not any(map(str.isalpha, bare)):
        return ""
    if bare.islower() or bare.isupper():
        return re.sub(r"(?<=\w\w)[._]", " ", bare).title()
    return bare


def lookup_key(name: str) -> str:
    """Return a full name as its first and last word, or nothing for a single word."""
    found = [word for word in bare_words(tidy(name)) if len(word) > 1]
    return f"{found[0]} {found[-1]}" if len(found) > 1 else ""


def is_person(person: Person, *, wrote: bool) -> bool:
    """Tell a person from a list or a role. A single word is a name only if they have written."""
    mailbox = re.sub(r"no.reply", "noreply", person.address.partition("@")[0])
    named = words(person.name)
    shared = "@" in person.address and not _NO_PERSON.isdisjoint(words(mailbox))
    shared |= "@" in person.address and bool(_NO_NAME.search(mailbox))
    if not _NO_PERSON.isdisjoint(named) or (shared and len(named) < 2):
        return False
    return wrote or len(named) > 1 or is_public(domain_of(person.address))


def firm_domain(address: str) -> str:
    """Return `acme.co.uk` for `ada@mail.acme.co.uk`, and nothing for a public mail service."""
    domain = domain_of(address)
    labels = domain.split(".")
    inner = [n for n, label in enumerate(labels[:-1]) if len(label) > 2 and label not in _ENDINGS]
    firm = ".".join(labels[inner[-1] :] if inner else labels[-2:])
    reserved = firm.startswith("example.")
    return "" if len(labels) < 2 or reserved or is_public(firm) or is_hosted_service(firm) else firm


def name_from_domain(domain: str) -> str:
    label = domain.partition(".")[0]
    initials = len(label) <= 3 or not re.search("[aeiouy]", label)
    return label.upper() if initials else label.replace("-", " ").title()


def spells(name: str, domain: str, *, loosely: bool) -> bool:
    """Tell whether the domain is made of all the name's words, each by its start or its initial.

    `loosely` also takes a name that goes on after the domain has ended.
    """
    label = domain.partition(".")[0].replace("-", "")
    parts = [word for word in bare_words(name) if word][:8]
    if len(parts) > 1 and len(label) < 3 and not loosely:
        return False
    return bool(parts) and _made_of(label, parts, loosely, used=0)


def _made_of(label: str, parts: Sequence[str], loosely: bool, used: int) -> bool:
    if used > 1 and _FILLER.fullmatch(label) and (loosely or not parts):
        return True
    if not (label and parts):
        return False
    word, rest = parts[0], parts[1:]
    if word in _LINKING and _made_of(label, rest, loosely, used):
        return True
    lengths = range(1, len(word) + 1) if loosely else {1, len(word), *range(3, len(word))}
    return any(
        _made_of(label[length:], rest, loosely, used + length)
        for length in lengths
        if label.startswith(word[:length]) and (rest or used or length == len(word))
    )
