"""`import`: whatever the file is, its items enter through the same door as a source's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from openbrain import purge, search
from openbrain.actions.create import create
from openbrain.actions.editing import editing
from openbrain.archive.items import identity_of, ref_of
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.settings import Owner, Settings, Source, load_settings, update_settings
from openbrain.errors import OpenBrainError, UsageError
from openbrain.forget import removal
from openbrain.run.gather import Intake
from openbrain.run.report import SourceReport
from openbrain.sources import Item, Skip, imported
from openbrain.transfer import formats, merge_settings, merge_wiki
from openbrain.transfer.merge_items import ItemMerge
from openbrain.transfer.own_format import Export
from openbrain.views.sketches import sketch_new
from openbrain.wiki import tombstones
from openbrain.wiki.forgotten import text_left
from openbrain.wiki.ledger import Ledger
from openbrain.workspace import Workspace, open_workspace, prompt, storage_errors

BATCH = 200

Progress = Callable[[str], None]


@dataclass(kw_only=True)
class ImportReport:
    format: str
    source: str | None = None
    """The source that the items count under. Our own export brings its sources with it."""
    items: int = 0
    """New, or in a new version."""
    entries: int = 0
    """New or changed in the wiki."""
    pending: int = 0
    skipped: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def import_path(
    home: Home, path: Path, *, name: str = "", progress: Progress = lambda _: None
) -> ImportReport:
    """Import a file or folder. Only our own export can do without a brain: it creates one."""
    exists = home.settings.exists()
    owner = load_settings(home).owner if exists else Owner(name="Nobody")
    path = path.expanduser().absolute()
    with storage_errors(home), formats.recognised(path, home, owner) as found:
        if isinstance(found, Path):
            if name:
                raise UsageError("An OpenBrain export names its own sources.", "Drop `--name`.")
            export = Export(found)
            if not exists:
                create(home, merge_settings.first(export.settings))
            with _alone(home) as workspace:
                return _merge_brain(workspace, export, progress)
        with _alone(home) as workspace:
            return _store(workspace, found, name or f"{found.format}-import", progress)


@contextmanager
def _alone(home: Home) -> Iterator[Workspace]:
    """A run works from the settings and tombstones that it started with, so none may be on."""
    with open_workspace(home.path) as workspace:
        try:
            lock = FileLock(home.locks / "run").acquire(blocking=False)
        except Timeout:
            raise OpenBrainError("A run is in progress.", "Import when it has ended.") from None
        with lock:
            yield workspace


def _store(
    workspace: Workspace, found: formats.Foreign, name: str, progress: Progress
) -> ImportReport:
    """Batch by batch. After an interruption, importing again adds the rest."""
    workspace, source = _with_source(workspace, name)
    archive, report = workspace.archive, SourceReport(source.name)
    intake = Intake(workspace, source, report, workspace.wiki.read().ledger)
    items = iter(found.items)
    while batch := list(islice(items, BATCH)):
        with archive.transaction():
            for item in batch:
                if isinstance(item, Skip) or not _is_outdated(workspace, item):
                    intake.store([item])
        progress(f"{source.name}: imported {report.fetched:,}")
    archive.sources.record(source.name, workspace.settings.now(), None)
    with editing(workspace, "Import items"):
        pending = archive.queue.count(source.name)
    search.update(workspace, progress=progress)
    return ImportReport(
        format=found.format,
        source=source.name,
        items=report.fetched,
        pending=pending,
        skipped=report.skipped,
    )


def _with_source(workspace: Workspace, name: str) -> tuple[Workspace, Source]:
    def add(now: Settings) -> Settings:
        known = any(source.name.casefold() == name.casefold() for source in now.sources)
        added = () if known else (Source(name=name, kind=imported.KIND),)
        return msgspec.structs.replace(now, sources=(*now.sources, *added))

    settings = update_settings(workspace.home, add)
    source = settings.source(name)
    if source.kind != imported.KIND:
        raise UsageError(f"{source.name} is a {source.kind} source.", "Choose another `--name`.")
    return replace(workspace, settings=settings), source


def _is_outdated(workspace: Workspace, item: Item) -> bool:
    """An export is a snapshot. It replaces no later version, nor one that a source keeps fresh."""
    items, identity = workspace.archive.items, identity_of(item.kind, item.key)
    held = items.current(identity)
    if held is None:
        return False
    live = {source.name for source in workspace.settings.sources if source.kind != imported.KIND}
    replaced = held.item.at == item.at and (known := items.get(ref_of(item))) and not known.current
    return bool(held.item.at > item.at or replaced or live.intersection(items.sources_of(held.id)))


def _merge_brain(workspace: Workspace, export: Export, progress: Progress) -> ImportReport:
    """All or nothing."""
    home, archive = workspace.home, workspace.archive
    theirs = merge_wiki.opened(export.wiki, home.wiki, workspace.settings.today())
    notices = merge_settings.notices(workspace.settings, export.settings)
    workspace = replace(
        workspace, settings=merge_settings.merged(workspace.settings, export.settings)
    )
    progress("Merging the export")
    with editing(workspace, "Import a brain") as ours:
        before = Ledger(ours.ledger.text)
        merge_wiki.join_ledgers(ours.ledger, theirs.ledger)
        if newly_forgotten := tombstones.lacks(before, ours.ledger):
            removal.carry_out(workspace, ours, removal.survey(workspace, ours, before))
        items = ItemMerge(workspace, ours.ledger)
        items.add(export.histories())
        sketch_new(archive)  # or the pages of people and projects would be rewritten as empty
        theirs = merge_wiki.less_forgotten(theirs, ours.ledger, items.forgotten)
        entries = merge_wiki.merge(ours, theirs, before.all("edited"))
        # Before the items are committed, so that what is private is never there unmarked.
        update_settings(home, lambda now: merge_settings.merged(now, export.settings))
    notices += _adopt_brief(home, text_left(export.brief, ours.ledger))
    if newly_forgotten:
        notices.append("What the exported brain had forgotten is forgotten here too.")
        tombstones.keep_spare(home, ours.ledger)
        search.purge(workspace)
    search.update(workspace, progress=progress)
    return ImportReport(
        format="openbrain",
        items=items.added,
        entries=entries,
        pending=sum(archive.queue.count(s.name) for s in workspace.settings.sources),
        skipped=items.skipped,
        notices=notices,
    )


def _adopt_brief(home: Home, theirs: str) -> list[str]:
    ours = home.brief.read_text("utf-8-sig", errors="replace") if home.brief.exists() else ""
    unwritten = ("", prompt("brief"))
    if theirs.strip() in (ours.strip(), *unwritten):
        return []
    if ours.strip() in unwritten:
        write_atomically(home.brief, theirs.encode())
        return []
    beside = home.path / purge.IMPORTED_BRIEF
    write_atomically(beside, theirs.encode())
    return [f"Your brief was kept. The export's differs, and is in {beside}."]
