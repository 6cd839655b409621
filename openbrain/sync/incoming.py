"""Reading the wiki out of a commit that came from elsewhere, whose paths cannot be trusted."""

import re

from openbrain.errors import OpenBrainError
from openbrain.sync import remote
from openbrain.wiki import files, ledger
from openbrain.wiki.git import WikiGit
from openbrain.wiki.parse import PageError

_STARTER = re.compile(r"README(\.md)?|LICENSE|\.gitignore")


def is_unused(git: WikiGit, commit: str) -> bool:
    """Tell whether the commit holds only what a host puts in a new repository."""
    return all(map(_STARTER.fullmatch, git.tree(commit)))


def read_wiki(git: WikiGit, commit: str, *, strict: bool) -> tuple[dict[str, str], set[str]]:
    """Return each page's text, and the paths left out. If `strict`, a broken page is an error."""
    blobs, ignored = {}, set()
    for row in git.text("ls-tree", "-r", "-z", "--long", commit).split("\0")[:-1]:
        facts, path = row.split("\t", 1)
        mode, _, blob, size = facts.split()
        plain = mode.startswith("100") and int(size) <= files.MAX_PAGE_BYTES
        if plain and files.is_safe(git.folder, path):
            blobs[path] = blob
        else:
            ignored.add(path)
    if strict and ledger.PATH not in blobs and not is_unused(git, commit):
        raise remote.not_a_wiki()
    texts = {}
    for path, text in zip(blobs, git.read(blobs.values()), strict=True):
        try:
            texts[path] = files.decode(path, (text or "").encode())
        except PageError as problem:
            if strict:
                raise OpenBrainError(
                    f"On the remote, {problem.cause}", "Correct it there. Nothing was changed."
                ) from None
    return texts, ignored
