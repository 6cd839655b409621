"""A page's versions, through renames and after its deletion, less what was forgotten."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice

from openbrain.search.reading import NotFound
from openbrain.wiki import files, layout, ledger
from openbrain.wiki.git import WikiGit
from openbrain.wiki.tombstones import version_left
from openbrain.workspace import Workspace

VERSIONS = 10
"""On one screen."""
MOST_DELETED = 50


@dataclass(frozen=True)
class PageVersion:
    id: str
    at: datetime
    author: str
    summary: str
    path: str
    """The page's at the time."""


@dataclass(frozen=True)
class PageHistory:
    path: str
    exists: bool
    versions: list[tuple[PageVersion, list[str]]]
    """Newest first, each with the lines that it changed."""
    older: int | None
    """How many to skip for the next screen."""


def history(workspace: Workspace, path: str, skip: int = 0) -> PageHistory:
    # One more than is shown: the version from which the oldest of them started.
    found = list(islice(_versions(workspace.wiki.git, path), skip, skip + VERSIONS + 1))
    texts = _texts(workspace, found)
    exists = files.is_safe(workspace.wiki.folder, path) and (workspace.wiki.folder / path).is_file()
    if not (exists or any(text is not None for text in texts)):
        raise NotFound(path, refused=False)
    earlier = [*texts[1:], ""]
    versions = [
        (each, changed_lines(before or "", text))
        for each, text, before in zip(found[:VERSIONS], texts, earlier, strict=False)
        if text is not None
    ]
    return PageHistory(path, exists, versions, skip + VERSIONS if found[VERSIONS:] else None)


def version(workspace: Workspace, path: str, version_id: str) -> tuple[PageVersion, str]:
    """Return one of the page's versions, and its text."""
    found = next((v for v in _versions(workspace.wiki.git, path) if v.id == version_id), None)
    text = _texts(workspace, [found])[0] if found else None
    if found is None or text is None:
        raise NotFound(f"{path} at {version_id}", refused=False)
    return found, text


def deleted_pages(workspace: Workspace) -> list[PageVersion]:
    """List the last version of each page that was deleted or renamed, the latest first."""
    git, draft = workspace.wiki.git, workspace.wiki.read()
    gone = _log(git, "HEAD", "--format=", "--name-only", "--no-renames", "--diff-filter=D", "-z")
    paths = dict.fromkeys([*git.tree(git.head()), *gone.split("\0")])
    missing = (p for p in paths if p.endswith(".md") and not draft.has_page(p))
    wanted = (p for p in missing if not layout.is_listing(p) and p not in draft.problems)
    last = [v for path in islice(wanted, MOST_DELETED) for v in islice(_versions(git, path), 1)]
    return [each for each, text in zip(last, _texts(workspace, last), strict=True) if text]


@lru_cache(maxsize=VERSIONS)  # a new commit leaves the older differences as they were
def changed_lines(before: str, after: str) -> list[str]:
    """Each with `-` or `+` in front. Empty lines and the revision stamp are left out."""
    old, new = (
        [line for line in text.splitlines() if line.strip() and not line.startswith("revision:")]
        for text in (before, after)
    )
    lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]
    return [line for line in lines if not line.startswith("@@")]


def _versions(git: WikiGit, path: str) -> Iterator[PageVersion]:
    """Newest first. `git log --follow` would also stray to any page that merely looks alike."""
    start = "HEAD"
    while files.is_tracked(path) and path != ledger.PATH and ".." not in path.split("/"):
        log = _log(git, start, "--format=%H%x1f%aI%x1f%an%x1f%s", "--diff-filter=AM", "--", path)
        rows = [row.split("\x1f", 3) for row in log.split("\n")[:-1]]
        for commit, at, author, summary in rows:
            yield PageVersion(commit, datetime.fromisoformat(at), author, summary, path)
        if not rows:
            return
        options = ("-r", "-z", "-M", "--diff-filter=R", "--name-status", "--no-commit-id")
        renames = git.text("diff-tree", *options, rows[-1][0]).split("\0")
        earlier = dict(zip(renames[2::3], renames[1::3], strict=False))
        start, path = f"{rows[-1][0]}^", earlier.get(path, "")


def _log(git: WikiGit, start: str, *options: str) -> str:
    return git.text("log", "--first-parent", "--ignore-missing", start, *options)


def _texts(workspace: Workspace, versions: Sequence[PageVersion]) -> list[str | None]:
    """None for a version of a page that was forgotten, which git holds until it is purged."""
    git, present = workspace.wiki.git, workspace.wiki.read().ledger
    texts = git.read(f"{each.id}:{each.path}" for each in versions)
    ledgers = git.read(f"{each.id}:{ledger.PATH}" for each in versions)
    return [
        version_left(each.path, text or "", its_ledger or "", present)
        for each, text, its_ledger in zip(versions, texts, ledgers, strict=True)
    ]
