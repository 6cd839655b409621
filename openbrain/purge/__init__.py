"""Leaving no byte of what was forgotten. A marker file lets the next command finish the job."""

import logging
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from openbrain import backup
from openbrain.archive import Archive
from openbrain.config.files import PARTIAL, write_atomically
from openbrain.config.home import Home
from openbrain.config.locks import locked
from openbrain.config.settings import Settings, Source, update_settings
from openbrain.errors import OpenBrainError
from openbrain.purge import rewrite
from openbrain.wiki import tombstones
from openbrain.wiki.draft import Draft
from openbrain.wiki.forgotten import text_left
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.store import Wiki

IMPORTED_BRIEF = "INSTRUCTIONS.imported.md"

_REWRITE = b"The history is still to be rewritten.\n"

log = logging.getLogger(__name__)


class OpenHome(Protocol):
    """What a purge needs of a workspace, which finishes an interrupted one as it opens."""

    @property
    def home(self) -> Home: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def archive(self) -> Archive: ...
    @property
    def wiki(self) -> Wiki: ...


def begin(home: Home) -> None:
    """To be called before the ledger counts the purge."""
    write_atomically(home.purging, _REWRITE)


def history_is_clean(home: Home) -> None:
    write_atomically(home.purging, b"")


def is_unfinished(home: Home) -> bool:
    return home.purging.exists()


def resume(workspace: OpenHome) -> None:
    """Finish an interrupted purge, unless a process that will do so is at work."""
    home = workspace.home
    with ExitStack() as held:
        try:
            held.enter_context(locked(home, "run", 0))
        except OpenBrainError:
            return
        try:
            finish(workspace)
            log.warning("A purge had been interrupted, and is now finished.")
        except OpenBrainError as error:
            log.warning("A purge is unfinished. %s", error)


def finish(workspace: OpenHome, clean_index: Callable[[], object] | None = None) -> None:
    """Do nothing unless a purge has begun. The caller holds the run's lock.

    Without `clean_index` the search index is deleted, to be built again when it is next needed.
    """
    home, wiki = workspace.home, workspace.wiki
    if not is_unfinished(home):
        return
    with locked(home, "backup"), wiki.locked():
        with wiki.edit("Purge") as draft:
            present = draft.ledger
            scrub_instructions(workspace, draft)
        wiki.git.clear_locks()
        if home.purging.read_bytes():
            rewrite.rewrite(wiki.git, present, workspace.settings.now())
            history_is_clean(home)
        rewrite.prune(wiki.git)
        tombstones.keep_spare(home, present)
        scrub(workspace.archive)
        _delete_copies(home)
    if home.index.exists():
        (clean_index or partial(shutil.rmtree, home.index))()
    backup.make(home)
    home.purging.unlink()


def scrub_instructions(workspace: OpenHome, draft: Draft) -> None:
    """Take forgotten addresses out of the brief, the settings and the pages that show a goal."""
    _scrub_brief(workspace.home, draft.ledger)
    update_settings(workspace.home, lambda now: _settings_left(now, draft.ledger))
    for path in (path for path in draft.paths if path.startswith("sources/")):
        text = draft.page(path).text
        if path not in draft.problems and (left := text_left(text, draft.ledger)) != text:
            draft.reload(path, left)


def options_left(settings: Settings, present: Ledger) -> list[tuple[str, str]]:
    """Each source and option that names a forgotten address.

    Only the owner can change these: a query with a term cut out may fetch more, or nothing.
    """
    return [
        (source.name, key)
        for source in settings.sources
        for key, value in source.options.items()
        if text_left(value, present) != value
    ]


def scrub(archive: Archive) -> None:
    """Wipe the bytes of deleted rows from the archive's files."""
    if not archive.erase_deleted():
        raise OpenBrainError(
            "Another process is reading the archive, so the purge is not finished.",
            "Close it, and run `openbrain forget --purge`.",
        )


def _scrub_brief(home: Home, present: Ledger) -> None:
    written = home.brief.read_bytes() if home.brief.exists() else b""
    text = written.decode(errors="surrogateescape")
    if (left := text_left(text, present)) != text:
        write_atomically(home.brief, left.encode(errors="surrogateescape"))


def _settings_left(settings: Settings, present: Ledger) -> Settings:
    """The tombstone does the work of an exclusion."""

    def is_gone(name: str) -> bool:
        """A handle such as `x:1234` too, but no label that merely reads like a forgotten page."""
        return text_left(name, present) != name or (":" in name and present.forgotten(name))

    def kept(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in names if not is_gone(name))

    def source_left(source: Source) -> Source:
        return replace(source, goal=text_left(source.goal, present), exclude=kept(source.exclude))

    return replace(
        settings,
        sources=tuple(map(source_left, settings.sources)),
        private=replace(settings.private, people=kept(settings.private.people)),
    )


def _delete_copies(home: Home) -> None:
    for folder in (*home.backups.glob("*"), *home.path.glob("dry-run-*")):
        if folder.is_dir():
            shutil.rmtree(folder)
    for copy in (home.path / IMPORTED_BRIEF, *home.wiki.rglob(f".*{PARTIAL}")):
        copy.unlink(missing_ok=True)
    for file in home.logs.glob("*"):
        if file.is_file():
            file.write_bytes(b"")  # a job may have it open
