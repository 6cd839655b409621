"""Keeping the index in step with the archive and the wiki. Every step can be interrupted."""

import logging
import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from openbrain.search.contents import item_document, page_documents
from openbrain.search.document import Document
from openbrain.search.index import Index, StaleIndex
from openbrain.search.models import NoEncoder
from openbrain.search.opening import with_index
from openbrain.search.vectors import Progress, encode_waiting
from openbrain.text.digest import digest
from openbrain.wiki.draft import Draft
from openbrain.workspace import Workspace

CHANGES = 200
"""Items in one transaction."""
SETTLED_SECONDS = 2
"""A file can change again, unnoticed, within the resolution of its time stamp."""

_UNTIL = re.compile(r"(?i)until\W{1,3}(?:[a-z]+\.? )?\d")

log = logging.getLogger(__name__)


def update(workspace: Workspace, *, progress: Progress | None = None) -> None:
    """Index whatever is new. If the encoder fails, keywords work and a warning says so."""
    with_index(workspace, lambda index: _update(workspace, index, progress))


def rebuild(workspace: Workspace, progress: Progress | None = None) -> None:
    def work(index: Index) -> None:
        index.clear()
        index.scrub()
        _update(workspace, index, progress)

    with_index(workspace, work)


def purge(workspace: Workspace) -> None:
    """Leave no byte in the index of what has gone from the archive and the wiki."""

    def work(index: Index) -> None:
        follow(workspace, index)
        index.scrub()

    with_index(workspace, work)


def follow(workspace: Workspace, index: Index) -> None:
    """Make every change searchable by keywords. The wiki goes last, as the latest."""
    _follow_archive(workspace, index)
    _follow_wiki(workspace, index)


def _update(workspace: Workspace, index: Index, progress: Progress | None) -> None:
    follow(workspace, index)
    index.tidy()
    try:
        encode_waiting(workspace, index, progress=progress)
    except NoEncoder as error:
        log.warning("Search will use keywords only for what is new. %s", error)


def _follow_archive(workspace: Workspace, index: Index) -> None:
    items = workspace.archive.items
    if not _cursor_holds(workspace, index):
        with index.writing():
            for ref in index.shelved(None):
                if not items.get(ref):
                    index.remove(ref)
            index.set("cursor", "")
    while items.changes(_cursor(index)[0], 1):
        with index.writing():
            for number, ref in items.changes(_cursor(index)[0], CHANGES):
                if document := item_document(workspace, ref):
                    index.put(document)
                else:
                    index.remove(ref)
                index.set("cursor", f"{number} {ref}")


def _cursor(index: Index) -> tuple[int, str]:
    """The last change that was followed."""
    number, _, ref = (index.get("cursor") or "0").partition(" ")
    if not number.isdecimal():
        raise StaleIndex
    return int(number), ref


def _cursor_holds(workspace: Workspace, index: Index) -> bool:
    """False for another archive, such as one restored from a backup."""
    number, ref = _cursor(index)
    return not ref or workspace.archive.items.changed_since(number, ref)


def _follow_wiki(workspace: Workspace, index: Index) -> None:
    today = workspace.settings.today()
    files, newest = glance(workspace.wiki.folder)
    seen = digest(str(today), *files)
    if seen == index.get("wiki") and not workspace.archive.note("journal"):
        return
    settled = abs(time.time() - newest) > SETTLED_SECONDS
    with workspace.wiki.locked():
        draft = workspace.wiki.read()
        with index.writing():
            shelve_wiki(index, draft, lambda path: page_documents(draft.page(path), today))
            index.set("wiki", seen if settled else "")


def shelve_wiki(index: Index, draft: Draft, documents: Callable[[str], Iterable[Document]]) -> None:
    """Replace the documents of each page that differs from the one indexed."""
    texts = draft.save()
    # Only a page with an `until` can rank differently on another day.
    now = {
        path: digest(texts[path], str(draft.today) if _UNTIL.search(texts[path]) else "")
        for path in draft.paths
    }
    try:
        before = msgspec.json.decode(index.get("pages") or "{}", type=dict[str, str])
    except msgspec.DecodeError:
        raise StaleIndex from None
    kept: set[str] = set()
    changed = [path for path in {**before, **now} if before.get(path) != now.get(path)]
    for path in filter(now.__contains__, changed):
        for document in documents(path):
            index.put(document, shelf=path)
            kept.add(document.ref)
    gone = {ref for path in changed for ref in index.shelved(path)} - kept
    for ref in gone:
        index.remove(ref)
    # An entry that was pasted onto a second page lives on there.
    for path in {entry.page for entry in draft.entries() if entry.id in gone} if gone else ():
        for document in documents(path):
            index.put(document, shelf=path)
    if changed:
        index.set("pages", msgspec.json.encode(now).decode())


def glance(folder: Path) -> tuple[list[str], float]:
    """Every page's name, size and times, and the latest time: far cheaper than reading them."""
    files, newest = [], 0.0
    folders = [str(folder)] if folder.is_dir() else []
    while folders:
        with os.scandir(folders.pop()) as listing:
            for entry in listing:
                if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                    folders.append(entry.path)
                elif entry.name.endswith(".md"):
                    with suppress(FileNotFoundError):  # an editor is replacing it
                        stat = entry.stat(follow_symlinks=False)
                        files.append(f"{entry.path} {stat.st_size} {stat.st_mtime} {stat.st_ctime}")
                        newest = max(newest, stat.st_ctime)
    return sorted(files), newest
