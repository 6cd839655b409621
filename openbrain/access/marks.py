"""Matching what the owner marked private: people, labels, sources and lines."""

import re
from collections.abc import Iterable

from openbrain.config.settings import Private
from openbrain.text.addresses import plain_address
from openbrain.text.digest import digest
from openbrain.text.words import fold, words

PRIVATE_LINE = re.compile(r"(?i)·\s*private\s*(?:$|[·^])|(?<!\S)#private\b")
"""The mark on a line that is no entry, or that was typed where an entry's is not looked for."""


class Marks:
    """A domain covers its subdomains, a label its sub-labels, and an address its `+tags`."""

    def __init__(self, private: Private) -> None:
        self._typed = {fold(name).strip() for name in private.people} - {""}
        self._people = set(map(_person, self._typed))
        self._labels = {_nested([label]) for label in private.labels}
        self.sources = set(map(fold, private.sources))
        self.digest = digest(repr([*map(sorted, (self._people, self._labels, self.sources))]))

    @property
    def name_people(self) -> bool:
        return bool(self._people)

    def add_addresses(self, addresses: Iterable[str]) -> None:
        """Cover the other addresses of a person who is marked."""
        self._people.update(map(_person, addresses))

    def cover_person(self, *names: str) -> bool:
        """Each name may be a name or an address."""
        return bool(self._people) and any(
            form in self._people for name in names if name for form in _forms(name)
        )

    def cover_labels(self, labels: Iterable[str]) -> bool:
        return any(mark in _nested(labels) for mark in self._labels)

    def named_in(self, text: str) -> bool:
        """Whether a marked person stands in the text, as in the headers of a forwarded mail."""
        folded = fold(text) if self._people else ""
        addresses = re.findall(r"(?<![\w.+-])[\w.+-]++@[\w.-]+\w", folded)
        return any(name in folded for name in self._typed) or self.cover_person(*addresses)


def _person(name: str) -> str:
    """One spelling for "Wu, Dana" and "Dana Wu", and for an address with and without its tag."""
    if "@" in name or ":" in name:
        return plain_address(fold(name).strip())
    return " ".join(sorted(words(name)))


def _forms(name: str) -> list[str]:
    parts = fold(name).partition("@")[2].split(".")
    return [_person(name), *(f"@{'.'.join(parts[at:])}" for at in range(len(parts)))]


def _nested(labels: Iterable[str]) -> str:
    """As `/health/scans/`, whether that is one label or a folder inside another."""
    parts = (part.strip(" #") for label in labels for part in re.split(r"[/.\\]", fold(label)))
    return f"/{'/'.join(filter(None, parts))}/"
