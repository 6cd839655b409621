"""A page's history, as the lines that each commit added and removed."""

import difflib
from dataclasses import dataclass
from functools import lru_cache

from openbrain.actions.pages import existing_page
from openbrain.wiki.draft import Draft
from openbrain.wiki.forgotten import copy_left
from openbrain.wiki.front_matter import title_of
from openbrain.wiki.parse import PageError
from openbrain.workspace import Workspace

REVISIONS = 10
"""On one screen."""


@dataclass(frozen=True)
class PageHistory:
    path: str
    title: str
    revisions: list[tuple[list[str], list[str]]]
    """The day, author and subject of each commit, and its changed lines."""
    older: int | None
    """How many to skip for the next screen."""


def history(workspace: Workspace, path: str, skip: int = 0) -> PageHistory:
    draft, git = workspace.wiki.read(), workspace.wiki.git
    page = existing_page(draft, path)
    log = git.text(
        "log", "--first-parent", "--format=%H%x1f%as%x1f%an%x1f%s", "--ignore-missing", "HEAD",
        "--", path,
    )  # fmt: skip
    # One more than is shown: the version from which the oldest of them started.
    commits = [row.split("\x1f", 3) for row in log.split("\n")[:-1]][skip : skip + REVISIONS + 1]
    stored = git.read(f"{commit[0]}:{path}" for commit in commits)
    texts = [*(_left(draft, path, text or "") for text in stored), ""]
    revisions = [
        (commit[1:], _committed_change(texts[at + 1], texts[at]))
        for at, commit in enumerate(commits[:REVISIONS])
    ]
    older = skip + REVISIONS if commits[REVISIONS:] else None
    return PageHistory(path, title_of(page), revisions, older)


def changed_lines(before: str, after: str) -> list[str]:
    """Each with `-` or `+` in front. Empty lines and the revision stamp are left out."""
    old, new = (
        [line for line in text.splitlines() if line.strip() and not line.startswith("revision:")]
        for text in (before, after)
    )
    lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]
    return [line for line in lines if not line.startswith("@@")]


_committed_change = lru_cache(maxsize=REVISIONS)(changed_lines)
"""A new commit leaves the older differences as they were."""


def _left(draft: Draft, path: str, text: str) -> str:
    """Until it is purged, git still holds what the owner has had forgotten."""
    try:
        return copy_left(path, text, draft.texts, draft.ledger) or ""
    except PageError:
        return ""
