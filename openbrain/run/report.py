"""The account of a run."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from openbrain.wiki.draft import Change
from openbrain.wiki.history import verb


@dataclass
class SourceReport:
    name: str
    fetched: int = 0
    read: int = 0
    pending: int = 0
    more_to_fetch: bool = False
    """Its share of the time ran out first."""
    skipped: list[str] = field(default_factory=list)
    """Each item that this run refused or set aside, with the reason."""
    refused: int = 0
    """Proposals that the checker kept out of the wiki."""
    tokens: int = 0
    cost: float = 0.0
    notices: list[str] = field(default_factory=list)
    error: str | None = None

    def fail(self, error: str) -> None:
        self.error = error


@dataclass(frozen=True)
class Changed:
    """What happened to one entry."""

    verb: str
    id: str
    text: str
    who: str | None
    due: date | None


@dataclass
class RunReport:
    ran: bool = True
    """False if another run was in progress, or none was due."""
    ok: bool = True
    sources: list[SourceReport] = field(default_factory=list)
    changes: list[Changed] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """Failures that belong to no one source."""


def listed(changes: Iterable[Change]) -> list[Changed]:
    found = []
    for change in changes:
        if change.before != change.after and (entry := change.after or change.before):
            who = entry.party.name if entry.party else None
            found.append(Changed(verb(change), entry.id, entry.text, who, entry.due))
    return found
