"""How much the owner has to do with each address, going by recent messages."""

from dataclasses import dataclass
from datetime import timedelta

from openbrain.sources.item import Person
from openbrain.views.people.names import firm_domain, full_name
from openbrain.workspace import Workspace

WINDOW = timedelta(days=180)
FEW_RECIPIENTS = 4
"""A message to more people than this is an announcement."""
REGULAR = 3


@dataclass
class Correspondent:
    person: Person
    latest: int
    """The id of the newest message from them, or else to them."""
    sent: int = 0
    """By the owner, to them and few others."""
    received: int = 0
    threads: int = 0
    """In which they wrote to few."""
    colleague: bool = False
    """A workspace vouches for them."""
    outside: bool = False
    """They are at another firm, where one exchange is enough to want to know them again."""

    @property
    def regular(self) -> bool:
        """The owner writes to them, or they keep writing to the owner in person."""
        exchanged = self.sent + self.received >= REGULAR or (self.outside and self.received > 0)
        return (self.sent > 0 and exchanged) or self.threads > REGULAR


def correspondents(workspace: Workspace) -> dict[str, Correspondent]:
    """By address, the most recently active first. No item is decoded."""
    traits, settings = workspace.archive.traits, workspace.settings
    tallies = traits.tallies(settings.now().timestamp(), WINDOW.total_seconds(), FEW_RECIPIENTS)
    own = {"", *map(firm_domain, settings.owner.emails)}
    return {
        address: Correspondent(
            Person(address, full_name(traits.spellings([address]), address)),
            latest,
            sent,
            received,
            threads,
            bool(colleague),
            firm_domain(address) not in own,
        )
        for address, sent, received, threads, colleague, latest in tallies
        if not settings.owner.has_address(address)
    }
