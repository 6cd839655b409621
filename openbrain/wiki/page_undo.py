"""Taking back what one commit did to whole pages: their front matter, prose and existence."""

from collections.abc import Iterator

from openbrain.wiki import layout, ledger, tombstones
from openbrain.wiki.draft import Draft
from openbrain.wiki.git import WikiGit
from openbrain.wiki.page import WikiPage
from openbrain.wiki.page_merge import merge_prose

_FOLDERS = ("projects", "notes")
_RECORDS = ("deleted", ledger.NAMED, ledger.FOUND)


def text_before(git: WikiGit, commit: str, path: str, draft: Draft) -> str | None:
    """Return the page as the commit found it, less what has been forgotten since."""
    text, its_ledger = git.read([f"{commit}^:{path}", f"{commit}^:{ledger.PATH}"])
    return text and tombstones.version_left(path, text, its_ledger or "", draft.ledger)


def reshaped(git: WikiGit, commit: str) -> Iterator[str]:
    """Yield the project and note pages that changed outside their entries and generated parts."""
    listing = ("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", commit, "--", *_FOLDERS)
    for path in git.text(*listing).split("\0"):
        if path.endswith(".md") and not layout.is_listing(path):
            texts = git.read([f"{commit}^:{path}", f"{commit}:{path}"])
            before, after = (text and _own_text(WikiPage(path, text)) for text in texts)
            if before != after:
                yield path


def bring_back(git: WikiGit, commit: str, draft: Draft) -> None:
    """Put back the pages that the commit removed, for their entries to return to."""
    for path in reshaped(git, commit):
        [after], before = git.read([f"{commit}:{path}"]), text_before(git, commit, path, draft)
        if before and not (after or draft.has_page(path)):
            page = WikiPage(path, before)
            for name in list(page.entries):
                page.remove(name)
            draft.reload(path, page.text)


def take_back(git: WikiGit, commit: str, draft: Draft) -> None:
    """Reverse the rest, once the entries are back. What the owner has changed since stays."""
    for path in filter(draft.has_page, list(reshaped(git, commit))):
        before, after = git.read([f"{commit}^:{path}", f"{commit}:{path}"])
        now, written = draft.page(path), WikiPage(path, after or "")
        if not (before or now.entries) and _own_text(now) == _own_text(written):
            draft.discard(path)
        elif after and (left := text_before(git, commit, path, draft)):
            page, clashes = merge_prose(written, now, WikiPage(path, left))
            if not clashes:
                draft.reload(path, page.text)
    texts = git.read([f"{commit}^:{ledger.PATH}", f"{commit}:{ledger.PATH}"])
    old, new = (ledger.Ledger(text or "") for text in texts)
    for what in _RECORDS:
        for key in new.all(what).keys() - old.all(what).keys():
            draft.ledger.remove(what, key)
        for key, value in old.all(what).items() - new.all(what).items():
            draft.ledger.set(what, key, value)


def _own_text(page: WikiPage) -> list[str]:
    return [*page.front, *page.prose.split()]
