"""Searches the owner's web and Hacker News sources, in the owner's own words only."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from openbrain.archive import Archive
from openbrain.archive.items import Stored, identity_of
from openbrain.archive.runs import RefusalRecord
from openbrain.errors import OpenBrainError
from openbrain.run.explore import NOT_OWN_WORDS, public_query
from openbrain.run.gather import connector_errors
from openbrain.run.visit import SourceVisit
from openbrain.sources import Item, Skip
from openbrain.text.clean import shorten
from openbrain.text.redact import redact

SPENDER = "(research)"
"""Stands for a source in the records of a run. No source can have this name."""


@runtime_checkable
class PublicIndex(Protocol):
    """A connector that can search a public service for a question."""

    def look_up(self, query: str) -> Sequence[Item | Skip]: ...


class PublicSearch:
    def __init__(self, archive: Archive, run: int, visits: Sequence[SourceVisit]) -> None:
        self._archive, self._run = archive, run
        self.indexes: list[tuple[SourceVisit, PublicIndex]] = []
        for visit in visits:
            connector: object = visit.connector
            if isinstance(connector, PublicIndex):
                self.indexes.append((visit, connector))

    def search(self, query: str, own_texts: Sequence[str]) -> list[Stored]:
        """Store and return what is found, if the owner wrote every word of the query."""
        archive, found = self._archive, list[Stored | None]()
        if not (allowed := public_query(query, own_texts)):
            proposal = f"web: {redact(shorten(query, 200))}"
            archive.runs.refuse(self._run, RefusalRecord(SPENDER, None, proposal, NOT_OWN_WORDS))
            return []
        before = archive.items.last_id()
        for visit, index in self.indexes:
            try:
                with connector_errors(visit.source.name):
                    items = () if visit.report.error else index.look_up(allowed)
            except OpenBrainError as error:
                visit.report.fail(redact(str(error)))
                continue
            visit.intake.store(items)
            named = (identity_of(item.kind, item.key) for item in items if isinstance(item, Item))
            found += map(archive.items.current, named)
        # They were fetched for one question, so no session need read them for the brief.
        archive.queue.finish(stored.id for stored in found if stored and stored.id > before)
        return list(filter(None, found))
