"""How much the owner has to do with each address, going by recent messages."""

from dataclasses import dataclass
from datetime import timedelta

from openbrain.archive.items import Stored
from openbrain.sources.item import Origin, Person
from openbrain.workspace import Workspace

WINDOW = timedelta(days=180)
MOST_MESSAGES = 5000
FEW_RECIPIENTS = 4
"""A message to more people than this is an announcement."""
REGULAR = 3


@dataclass
class Correspondent:
    person: Person
    latest: Stored
    """The newest message from them, or else to them."""
    sent: int = 0
    """By the owner, to them and few others."""
    received: int = 0
    colleague: bool = False
    """A workspace vouches for them."""

    @property
    def regular(self) -> bool:
        return self.sent > 0 and self.sent + self.received >= REGULAR


def correspondents(workspace: Workspace) -> dict[str, Correspondent]:
    """By address, the most recently active first."""
    settings, found = workspace.settings, dict[str, Correspondent]()

    def note(person: Person, stored: Stored) -> Correspondent:
        known = found.setdefault(person.address, Correspondent(person, stored))
        known.person = known.person if known.person.name else person
        return known

    for stored in workspace.archive.find.latest(
        ("message",), settings.now(), WINDOW, MOST_MESSAGES
    ):
        item = stored.item
        if item.origin is Origin.OWNER:
            for person in item.to:
                note(person, stored).sent += len(item.to) <= FEW_RECIPIENTS
        elif item.origin is not Origin.FORGED:
            author = note(item.author, stored)
            if not author.received:
                author.latest = stored
            author.received += 1
            author.colleague |= item.origin is Origin.COLLEAGUE
    return {a: each for a, each in found.items() if a and not settings.owner.has_address(a)}
