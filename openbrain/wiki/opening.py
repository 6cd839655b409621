"""Reading the wiki's files, and comparing them with the last commit that OpenBrain made."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from openbrain.wiki import copies, files, forgotten, hand_edits, layout, ledger, rollback
from openbrain.wiki.draft import Draft
from openbrain.wiki.git import WikiGit, blob_id
from openbrain.wiki.page import WikiPage, revision_of
from openbrain.wiki.page_merge import merge_page, merge_prose
from openbrain.wiki.parse import PageError

Hide = Callable[[Draft, WikiPage], None]


@dataclass
class Opened:
    draft: Draft
    """With the hand edits filed."""
    on_disk: dict[str, str]
    """Blob ids."""
    as_typed: dict[str, str]
    """The texts before hand edits were filed."""
    clean: bool
    """Whether the files are as OpenBrain last committed them."""
    notice: str = ""


def open_wiki(git: WikiGit, today: date, saved: Mapping[str, str], hide: Hide) -> Opened:
    """Read the wiki. The pages in `saved` count as edited to that text, from the latest version."""
    head = git.last_own()
    opened = _compared_with(git, head, today, saved, hide)
    opened.draft.hide_items_of = hide
    if lost := git.reset_from(head):
        opened.notice, opened.clean = rollback.after_reset(git, lost, opened.draft), False
        opened.draft.changes.clear()
    return opened


def _compared_with(
    git: WikiGit, head: str | None, today: date, saved: Mapping[str, str], hide: Hide
) -> Opened:
    tree = {path: blob for path, blob in git.tree(head).items() if files.is_tracked(path)}
    contents = files.read_files(git.folder)
    on_disk = {path: blob_id(content) for path, content in contents.items()}
    texts = {
        path: content.decode(errors="replace")
        for path, content in contents.items()
        if tree.get(path) == on_disk[path] and path not in saved
    }
    edited = sorted((tree.keys() | on_disk.keys() | saved.keys()) - texts.keys())
    if not edited:
        return Opened(Draft(texts, today), on_disk, texts, clean=True)
    edits = _EditedFiles(git, head or "", tree, contents, edited)
    for path in edited:
        text = _stamped(path, saved[path]) if path in saved else edits.read(path)
        if text is not None:
            texts[path] = text
    draft = Draft(texts, today, edits.problems)
    draft.hide_items_of = hide
    return Opened(edits.filed(draft, saved), on_disk, texts, clean=False)


class _EditedFiles:
    """The files that differ from the last commit."""

    def __init__(
        self,
        git: WikiGit,
        head: str,
        tree: dict[str, str],
        contents: dict[str, bytes],
        paths: list[str],
    ) -> None:
        self._git, self._head, self._tree, self._contents = git, head, tree, contents
        self._paths = paths
        known = [path for path in paths if path in tree]
        self._before = dict(zip(known, git.read(tree[path] for path in known), strict=True))
        found = contents.get(ledger.PATH, b"").decode(errors="replace")
        self._ledger = rollback.ledger_kept(found, self._before.get(ledger.PATH) or found)
        self._tombstones = ledger.Ledger(self._ledger)
        self.problems: list[PageError] = []

    def read(self, path: str) -> str | None:
        """Return the page's text, or None if it is gone. A broken one reads as last committed."""
        if path == ledger.PATH:
            return self._ledger
        before, content = self._before.get(path), self._contents.get(path)
        try:
            if content is None and (self._git.folder / path).is_file():
                files.refuse_link(self._git.folder, path)
            text = None if content is None else files.decode(path, content)
        except PageError as problem:
            self.problems.append(problem)
            text = before
        if text and revision_of(text) != revision_of(before or ""):
            text = self._left(path, text)
        if path in layout.CORE and not (text or "").strip():
            return before  # a main page that is gone or empty is an accident
        return text

    def filed(self, draft: Draft, saved: Mapping[str, str]) -> Draft:
        """Work out what the owner meant, and make `draft` say so."""
        changed = {p for p in self._paths if draft.texts.get(p) != self._before.get(p)}
        committed = {
            p: WikiPage(p, self._before.get(p) or "") for p in sorted(changed - {ledger.PATH})
        }
        opened = dict(committed)
        for path, page in committed.items():
            if path not in saved and (older := self._stale_since(page, draft.texts.get(path))):
                opened[path] = self._with_later_prose(draft, older, page)
        for path in [path for path in committed if path not in self._tree]:
            if original := self._merge_conflict_copy(draft, path):
                del committed[path], opened[path]
                committed.setdefault(original, WikiPage(original, self._committed(original)))
                opened.setdefault(original, committed[original])
        for path in committed:
            if draft.has_page(path) and (path in saved or draft.ledger.deleted(path)):
                _take_back(draft, opened[path])
        unreadable = b"".join(self._contents.get(problem.page, b"") for problem in self.problems)
        hand_edits.adopt(draft, committed, opened, unreadable.decode(errors="replace"))
        draft.changes.clear()
        return draft

    def _stale_since(self, committed: WikiPage, typed: str | None) -> WikiPage | None:
        """If `typed` is a stale copy, return the version from which the editor started."""
        if not (typed and committed.text) or revision_of(typed) == revision_of(committed.text):
            return None
        return self._starting_version(committed.path, typed)

    def _starting_version(self, path: str, copy: str) -> WikiPage | None:
        with suppress(PageError):  # it was committed by hand in a broken state
            if older := copies.starting_version(self._git, self._head, path, copy):
                return WikiPage(path, self._left(path, older) or "")
        return None

    def _with_later_prose(self, draft: Draft, older: WikiPage, committed: WikiPage) -> WikiPage:
        """Give the stale copy and its starting version the prose that was committed since."""
        with suppress(PageError):  # two sound edits can add up to an open code block
            typed, _ = merge_prose(older, draft.page(older.path), committed)
            started, _ = merge_prose(older, older, committed)
            draft.reload(older.path, typed.text)
            return started
        return older

    def _merge_conflict_copy(self, draft: Draft, path: str) -> str | None:
        """Merge a file syncer's copy into its page, and return that. Git keeps the copy."""
        original, copy = copies.original_of(path, self._tree), draft.texts.get(path, "")
        if not (original and revision_of(copy) and draft.has_page(original)):
            return None
        with suppress(PageError):
            if base := self._starting_version(original, copy):
                text, _ = merge_page(original, base.text, copy, draft.page(original).text)
                draft.reload(original, text)
                draft.discard(path)
                return original
        return None

    def _committed(self, path: str) -> str:
        return self._git.read([self._tree[path]])[0] or ""

    def _left(self, path: str, text: str) -> str | None:
        return forgotten.copy_left(path, text, self._tree, self._tombstones)


def _stamped(path: str, text: str) -> str:
    page = WikiPage(path, text)
    page.stamp()
    return page.text


def _take_back(draft: Draft, opened: WikiPage) -> None:
    """Entries that the owner has put back on a page leave the archive, as they read there now."""
    draft.ledger.remove_deleted_page(opened.path)
    returned = draft.page(opened.path).entries.keys() - opened.entries.keys()
    for path in draft.paths if returned and not opened.path.startswith("archive/") else ():
        if path.startswith("archive/") and path not in draft.problems:
            for name in returned & draft.page(path).entries.keys():
                draft.page(path).remove(name)
                draft.ledger.remove("edited", f"{name}:status")
