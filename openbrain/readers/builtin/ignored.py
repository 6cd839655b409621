"""What the owner's brief and the source's goal say to leave out."""

import re
from dataclasses import dataclass

from openbrain.readers.builtin.english import topic
from openbrain.sources.item import Genre, Item
from openbrain.text.words import keywords, likeness

_HEADING = re.compile(r"#+ +(.*)|\*\*(.+?):?\*\*:?$|([A-Z][\w ]{0,40}):$")
_IGNORE = re.compile(
    r"(?:please |always |what to |things to )?"
    r"(?:ignore|skip|leave out|(?:do not|don't|never) (?:track|keep|record))\b:? *",
    re.IGNORECASE,
)
_ONLY = re.compile(
    r"\bonly (?:keep )?(?:\w+ ){0,2}?(?:touch(?:es|ing)?|concern(?:s|ing)?|mention(?:s|ing)?|about"
    r"|relate[sd] to|involv(?:es?|ing)) (.+?)(?:\.(?: |$)|;|$)",
    re.IGNORECASE | re.MULTILINE,
)
_ADDRESS = re.compile(r"[\w.+-]{0,64}@[\w-]+(?:\.[\w-]+)*|\b[\w-]{1,63}(?:\.[a-z]{2,20})+\b")
_EXCEPTION = re.compile(r"\b(?:unless|except|but not|other than)\b", re.IGNORECASE)
_FILLER = keywords(
    "mail email e-mail message anything everything thing stuff sent related regarding thread topic"
    " sender domain every"
)
# As the name of a kind of mail, "marketing" does not mean a colleague's marketing plan.
_KINDS_OF_BULK = keywords(
    "newsletter marketing promotion advertising spam notification alert receipt digest automated"
    " sales pitch cold bulk"
)
_SAME_TASK = 0.6


@dataclass(frozen=True)
class _Rule:
    """One thing to ignore: a sender or domain, or the stems of a topic."""

    address: str = ""
    stems: frozenset[str] = frozenset()
    sender_only: bool = False
    unless: frozenset[str] = frozenset()

    def covers(self, item: Item, text: str) -> bool:
        if self.unless and self.unless & keywords(f"{item.title} {item.author.name} {item.text}"):
            return False
        sender = item.author.address
        if self.address:
            domain = self.address.lstrip("@")
            return sender == self.address or sender.endswith((f"@{domain}", f".{domain}"))
        if self.stems <= _KINDS_OF_BULK and item.genre is not Genre.BULK:
            return False
        about = "" if self.sender_only else f"{item.title} {' '.join(item.labels)} {text}"
        return self.stems <= keywords(f"{item.author.name} {sender} {about}")


class Ignored:
    def __init__(self, brief: str, goal: str) -> None:
        self._rules: list[_Rule] = []
        self._rejected: list[str] = []
        for text in (brief, goal):
            self._read(text)
        wanted = [part for only in _ONLY.findall(goal) for part in _parts(only)]
        # "Only what touches my work" names nothing that a rule could look for.
        vague = any(
            re.search(r"(?i)\b(?:me|brief|owner|my (?:work|projects|interests))\b", p)
            for p in wanted
        )
        self._only = [] if vague else [stems for part in wanted if (stems := topic(part))]

    def _read(self, text: str) -> None:
        section = ""
        for raw in re.sub(r"\n(?=[ \t]*[a-z]+ )(?<=[^\n.:]{60}\n)", " ", text).splitlines():
            line = raw.strip()
            if heading := _HEADING.match(line):
                section = (heading[1] or heading[2] or heading[3]).lower()
                continue
            line = re.sub(r"^(?:[-*+]|\d+[.)]) +", "", line)
            if section.startswith("rejected by"):
                self._rejected.append(line)
                continue
            for sentence in re.split(r"(?<=\.) ", line):
                order = _IGNORE.match(sentence)
                if order or _IGNORE.match(section):
                    self._rules += _rules(sentence[order.end() if order else 0 :])

    def allow(self, item: Item, text: str) -> bool:
        """Whether an entry with this text may be made from this item."""
        if any(rule.covers(item, text) for rule in self._rules):
            return False
        if any(likeness(text, rejected) >= _SAME_TASK for rejected in self._rejected):
            return False
        if not self._only:
            return True
        people = " ".join(f"{person.name} {person.address}" for person in item.people)
        said = keywords(f"{item.title} {people} {item.text}")
        return any(
            2 * len(stems & said) > len(stems) or _names(stems, said) for stems in self._only
        )


def _names(stems: frozenset[str], said: frozenset[str]) -> bool:
    """Mail about "the Atlas project" mostly says only "Atlas"."""
    name = stems - keywords("project team account launch deal client work migration")
    return bool(name) and name <= said


def _parts(listing: str) -> list[str]:
    return re.split(r"[,;]| and | or ", listing)


def _rules(line: str) -> list[_Rule]:
    listing, *exceptions = _EXCEPTION.split(line)
    unless = topic(" ".join(exceptions)) - _FILLER
    rules: list[_Rule] = []
    for part in _parts(re.sub(r"\([^()@]*\)", "", listing)):
        if addresses := _ADDRESS.findall(part):
            rules += (_Rule(address=address.lower(), unless=unless) for address in addresses)
        elif stems := keywords(part) - _FILLER:
            sender_only = bool(re.search(r"\bfrom\b", part)) and not stems & _KINDS_OF_BULK
            rules.append(_Rule("", stems - _KINDS_OF_BULK or stems, sender_only, unless))
    return rules
