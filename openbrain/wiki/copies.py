"""Copies of a page that started from an older version: an editor's, or a file syncer's."""

import re
from collections.abc import Collection

from openbrain.wiki import layout
from openbrain.wiki.git import WikiGit
from openbrain.wiki.page import revision_of

DEPTH = 500
"""How many versions of a page are searched for the one that a copy started from."""

# Dropbox and Nextcloud, then Syncthing.
_CONFLICT = re.compile(r"(?i)(.+?)(?: \([^()/]*conflict[^()/]*\)|\.sync-conflict-[\w-]+)\.md")
# iCloud and Google Drive. A person numbers their own copies so too, but hardly of a main page.
_NUMBERED = re.compile(r"(.+) (?:\d|\(\d\))\.md")


def starting_version(git: WikiGit, head: str, path: str, copy: str) -> str | None:
    """Find the last committed version of the page that has the copy's revision."""
    revision = revision_of(copy)
    commits = git.text("rev-list", f"-{DEPTH}", head, "--", path).split()
    for start in range(0, len(commits), 20):
        for older in git.read(f"{commit}:{path}" for commit in commits[start : start + 20]):
            if older and revision_of(older) == revision:
                return older
    return None


def original_of(path: str, pages: Collection[str]) -> str | None:
    """Return the page of which a file syncer made this one a conflict copy, if its name says so."""
    if (found := _CONFLICT.fullmatch(path)) and f"{found[1]}.md" in pages:
        return f"{found[1]}.md"
    if (found := _NUMBERED.fullmatch(path)) and f"{found[1]}.md" in layout.CORE:
        return f"{found[1]}.md"
    return None
