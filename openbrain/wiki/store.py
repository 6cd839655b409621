"""Reading and changing the wiki, so that files, commits and the queue move together.

A change is first written to a journal, in the same SQLite transaction as whatever the caller did
to the archive. Files and commits follow. Whoever opens the wiki next finishes a journal that a
crash left behind.
"""

import logging
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from openbrain.archive import Archive
from openbrain.config.files import write_atomically
from openbrain.config.settings import Owner, Settings
from openbrain.errors import OpenBrainError
from openbrain.wiki import files
from openbrain.wiki.draft import Draft
from openbrain.wiki.git import OPENBRAIN, Commit, WikiGit, blob_id
from openbrain.wiki.hiding import hide_items_of
from openbrain.wiki.history import COMMAND, FILING, HAND_EDIT, IDLE
from openbrain.wiki.opening import Opened, open_wiki

GIT_LOCK_SECONDS = 2
"""A live git process holds a lock on a repository this small for far less."""

log = logging.getLogger(__name__)


class Journal(msgspec.Struct):
    commits: list[Commit]
    expected: dict[str, str | None]
    """The blob id that each file to be written had when it was read."""

    def final(self) -> dict[str, str | None]:
        return {path: text for commit in self.commits for path, text in commit.files.items()}


class Wiki:
    def __init__(self, folder: Path, lock: Path, archive: Archive, settings: Settings) -> None:
        self.folder = folder
        self.git = WikiGit(folder)
        self._lock = FileLock(lock, timeout=120)
        self._archive = archive
        self._settings = settings

    def read(self) -> Draft:
        """Return the wiki as the owner has left it. Nothing done to the result is stored."""
        with self.locked():
            return self._open().draft

    @contextmanager
    def edit(self, message: str, action: str = "") -> Iterator[Draft]:
        """Commit hand edits, then what the block does to the draft and to the archive.

        Commits that share an `action` are undone together. Never call a model in the block.
        """
        with self.locked(), self._committing(self._open(), message, action) as draft:
            yield draft

    def save(self, path: str, text: str) -> None:
        """Commit a page's whole text as a hand edit, after those that were made to the files.

        It gets a new revision, by which a copy that another editor still has open shows as stale.
        """
        files.decode(path, text.encode())
        with self.locked():
            with self.edit(FILING):
                pass
            with self._committing(self._open({path: text}), FILING, ""):
                pass

    def _open(self, saved: Mapping[str, str] = {}) -> Opened:
        return open_wiki(
            self.git, self._settings.today(), saved, partial(hide_items_of, self._archive)
        )

    @contextmanager
    def _committing(self, opened: Opened, message: str, action: str) -> Iterator[Draft]:
        steps = [(HAND_EDIT, _signature(self._settings.owner), opened.as_typed)]
        if opened.as_typed:
            steps.append((FILING, OPENBRAIN, opened.draft.save()))
        with self._archive.transaction():
            yield opened.draft
            if any(c.before != c.after for c in opened.draft.changes.values()):
                self._archive.set_note(IDLE, None)
            elif action.startswith(COMMAND):
                self._archive.set_note(IDLE, action)
            trailer = f"\n\nAction: {action}" if action else ""
            steps.append((message + trailer, OPENBRAIN, opened.draft.save()))
            journal = self._plan(steps, opened)
            if journal.commits or journal.expected:
                self._archive.set_note("journal", msgspec.json.encode(journal).decode())
        if journal.commits or journal.expected:
            self._finish(journal)
        if opened.notice:
            log.warning(opened.notice)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other OpenBrain processes out, with no change left half done."""
        if not self.folder.is_dir():
            raise OpenBrainError(
                f"The wiki is missing from {self.folder}.",
                "Put it back, run `openbrain restore`, or start afresh with `openbrain init`.",
            )
        try:
            self._lock.acquire()
        except Timeout:
            raise OpenBrainError(
                "Another OpenBrain process has held the wiki for two minutes.", "Try again."
            ) from None
        try:
            if not self.git.store.exists():
                self.git.create()
            if left := self._archive.note("journal"):
                self._recover(msgspec.json.decode(left, type=Journal))
            yield
        finally:
            self._lock.release()

    def _plan(self, steps: list[tuple[str, str, dict[str, str]]], opened: Opened) -> Journal:
        if not any(_difference(opened.on_disk, texts) for _, _, texts in steps) and opened.clean:
            return Journal([], {})
        now, commits = self._settings.now(), []
        tree = {p: b for p, b in self.git.tree(self.git.head()).items() if files.is_tracked(p)}
        for message, author, texts in steps:
            if difference := _difference(tree, texts):
                commits.append(Commit(message, author, now, difference))
                tree = {path: blob_id(text.encode()) for path, text in texts.items()}
        writes = _difference(opened.on_disk, steps[-1][2])
        writes = {path: text for path, text in writes.items() if path not in opened.draft.problems}
        return Journal(commits, {path: opened.on_disk.get(path) for path in writes})

    def _recover(self, journal: Journal) -> None:
        """Finish an interrupted change, without making its commits twice."""
        self._outwait_git_locks()
        final, tree = journal.final(), self.git.tree(self.git.head())
        committed = not _difference({path: tree[path] for path in final if path in tree}, final)
        self._finish(Journal([], journal.expected) if committed else journal)

    def _finish(self, journal: Journal) -> None:
        """Commit, then write the files."""
        self._outwait_git_locks()
        if journal.commits:
            self.git.commit(journal.commits)
        texts = journal.final()
        unchanged = [path for path in journal.expected if path not in texts]
        texts |= zip(unchanged, self.git.read(f"HEAD:{path}" for path in unchanged), strict=True)
        for path in journal.expected:
            file, text = self.folder / path, texts[path]
            content = files.read_file(file)
            # A file saved in the meantime is left alone: it is a stale copy, and merges as one.
            if (None if content is None else blob_id(content)) == journal.expected[path]:
                if text is None:
                    file.unlink(missing_ok=True)
                else:
                    write_atomically(file, text.encode())
        self.git.follow_head()
        self.git.note_head()
        self._archive.set_note("journal", None)

    def _outwait_git_locks(self) -> None:
        deadline = time.monotonic() + GIT_LOCK_SECONDS
        while self.git.locks():
            if time.monotonic() > deadline:
                self.git.clear_locks()
            time.sleep(0.05)


def _signature(owner: Owner) -> str:
    name, address, *_ = (re.sub(r"[<>\s]+", " ", part) for part in (owner.name, *owner.emails, ""))
    return f"{name} <{address}>"


def _difference(tree: Mapping[str, str], texts: Mapping[str, str | None]) -> dict[str, str | None]:
    """Work out what must be written or deleted to turn the blobs of `tree` into `texts`."""
    wanted = {path: text for path, text in texts.items() if text is not None}
    changed = {p: text for p, text in wanted.items() if tree.get(p) != blob_id(text.encode())}
    return {**changed, **dict.fromkeys(sorted(tree.keys() - wanted.keys()))}
