"""Adding the items of an export, with their versions, sightings and places in the queue."""

from collections.abc import Iterable

from openbrain.archive.items import Stored, identity_of
from openbrain.archive.queue import Queued
from openbrain.config.settings import Source
from openbrain.run.gather import Intake
from openbrain.run.report import SourceReport
from openbrain.sources import imported
from openbrain.transfer.own_format import History, Version
from openbrain.wiki.forgotten import item_left
from openbrain.wiki.ledger import Ledger
from openbrain.workspace import Workspace


class ItemMerge:
    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace, self._archive, self._ledger = workspace, workspace.archive, ledger
        self._sources = {source.name.casefold(): source for source in workspace.settings.sources}
        self._report = SourceReport("")
        self.skipped = self._report.skipped
        self.added = 0
        """How many items are new, or have a new version."""
        self.forgotten: set[str] = set()
        """The refs that a tombstone kept out."""

    def add(self, histories: Iterable[History]) -> None:
        self.added += sum(map(self._add, histories))

    def _add(self, history: History) -> bool:
        items, latest = self._archive.items, history.versions[-1]
        identity = identity_of(latest.item.kind, latest.item.key)
        people = (person.address for version in history.versions for person in version.item.people)
        if self._ledger.forgotten(identity, *people):
            self.forgotten.update(version.ref for version in history.versions)
            return False
        before = items.versions(latest.item)
        ours = next((stored for stored in before if stored.current), None)
        our_place = self._archive.queue.place_of(ours.id) if ours else None
        for version in history.versions:
            self._store(version, identity)
        if {version.ref for version in history.versions} <= {stored.ref for stored in before}:
            return False
        if ours and not _supersedes(history, ours, before):
            self._settle(ours, ours.trashed, our_place)
        elif theirs := items.current(identity):
            self._settle(theirs, history.trashed, latest.queued)
        return len(items.versions(latest.item)) > len(before)

    def _store(self, version: Version, identity: str) -> None:
        archive = self._archive
        sources = [self._source(name) for name in version.sources or [imported.KIND]]
        if not archive.items.get(version.ref):
            last = archive.items.last_id()
            intake = Intake(self._workspace, sources[0], self._report, self._ledger)
            intake.store([item_left(version.item, self._ledger)])
            # Evidence cites the ref, which outlives words that were since redacted or forgotten.
            archive.items.rename(identity, version.ref, stored_after=last)
        if stored := archive.items.get(version.ref):
            for source in sources:
                archive.items.sight(stored.id, source.name)

    def _source(self, name: str) -> Source:
        """The items of a source that was removed keep its name."""
        return self._sources.get(name.casefold()) or Source(name=name, kind=imported.KIND)

    def _settle(self, current: Stored, trashed: bool, place: Queued | None) -> None:
        """Storing makes the last version current and unread. Put back what was really so."""
        self._archive.items.make_current(current.id, trashed=trashed)
        self._archive.queue.finish(s.id for s in self._archive.items.versions(current.item))
        if place:
            self._archive.queue.put_back(current.id, place)


def _supersedes(history: History, ours: Stored, known: list[Stored]) -> bool:
    """Whether the export's current version is a later one than this brain's."""
    latest = history.versions[-1]
    if any(stored.ref == latest.ref for stored in known):
        return False
    seen_ours = any(version.ref == ours.ref for version in history.versions)
    return seen_ours or latest.item.at.timestamp() > ours.item.at.timestamp()
