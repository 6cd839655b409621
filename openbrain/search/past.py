"""The wiki as it was on a day, from its git history."""

from dataclasses import replace
from datetime import date, datetime, time

from openbrain.wiki import files, ledger, tombstones
from openbrain.wiki.draft import Draft
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError
from openbrain.workspace import Workspace


def wiki_on(workspace: Workspace, day: date, present: Draft) -> Draft:
    """The wiki at the end of `day`, less whatever has been forgotten since."""
    git = workspace.wiki.git
    end = datetime.combine(day, time.max, workspace.settings.owner.zone)
    rows = git.text("log", "--first-parent", "--format=%H %cI", "--ignore-missing", "HEAD")
    commits = (row.split() for row in rows.splitlines())
    commit = next((name for name, at in commits if datetime.fromisoformat(at) <= end), None)
    tree = {
        path: blob
        for path, blob in git.tree(commit).items()
        if files.is_tracked(path) and not _forgotten_page(path, present)
    }
    # A deleted line stays in `archive/`, so an id that is nowhere was forgotten or undone.
    remaining = {entry.id for entry in present.entries(archived=True)}
    texts = {}
    stored = {path: text or "" for path, text in zip(tree, git.read(tree.values()), strict=True)}
    left = tombstones.applied(stored, ledger.Ledger(present.ledger.text))
    for path in sorted(left.keys() - {ledger.PATH}):
        try:
            page = WikiPage(path, left[path])
        except PageError:
            continue  # committed by hand in a broken state
        for entry in list(page.entries.values()):
            evidence = tuple(e for e in entry.evidence if workspace.archive.items.thread_of(e.ref))
            if entry.id not in remaining:
                page.remove(entry.id)
            elif evidence != entry.evidence:
                page.put(replace(entry, evidence=evidence))
        texts[path] = page.text
    return Draft(texts, day)


def _forgotten_page(path: str, present: Draft) -> bool:
    """Forgetting a person or a source takes their page away."""
    about = path.startswith(("people/", "sources/")) or present.ledger.forgotten(path)
    return about and not present.has_page(path)
