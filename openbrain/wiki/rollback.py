"""Going back to an older wiki, by `restore` or by git, never shows what was hidden since."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from openbrain.wiki import files, forgotten, layout, ledger, tombstones
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, entry_id
from openbrain.wiki.front_matter import meta_of, texts, title_of
from openbrain.wiki.git import WikiGit
from openbrain.wiki.lines import REF
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError

_SUBJECT_KEYS = ("addresses", "domains", "aliases", "includes")
"""The front matter that says which items a page stands for."""


def readable(contents: dict[str, bytes]) -> dict[str, str]:
    """Return the text of each of these files that can be understood."""
    decoded = {}
    for path, content in contents.items():
        with suppress(PageError):
            decoded[path] = files.decode(path, content)
    return decoded


def ledger_kept(found: str, committed: str) -> str:
    """Return the committed ledger with what the file adds, such as another machine's tombstones.

    So `git revert`, or a checkout of an old version, withdraws no tombstone and no mark.
    """
    opening = (f"{ledger.RELEASED} ", f"{ledger.CLEARED} ")
    added = (line for line in found.splitlines() if not line.startswith(opening))
    return ledger.Ledger("\n".join([*added, committed])).text


def keep_marks(draft: Draft, later: Draft) -> None:
    """Make private in `draft` all that is marked so in the `later` wiki."""
    for identity in later.ledger.all(ledger.HIDDEN):
        draft.ledger.set(ledger.HIDDEN, identity)
    if ledger.PATH in later.texts:
        for name in draft.ledger.all(ledger.RELEASED).keys() - later.ledger.all(ledger.RELEASED):
            draft.ledger.remove(ledger.RELEASED, name)
    for path in set(later.paths).intersection(draft.paths) - draft.problems.keys():
        if later.page(path).private and not draft.page(path).private:
            draft.page(path).set_meta(private="true")
    for path in set(later.paths).difference(draft.paths):
        if later.page(path).private:
            _keep_mark_of(draft, later.page(path))
    for marked in (entry for entry in later.entries(archived=True) if entry.private):
        if not (entry := draft.get(marked.id)):
            _hide_refs(draft, (cited.ref for cited in marked.evidence))
        elif not entry.private and entry.page not in draft.problems:
            draft.amend(entry, replace(entry, private=True))


def _keep_mark_of(draft: Draft, page: WikiPage) -> None:
    """For a page that the older wiki lacks. One that runs would write again comes back empty."""
    _hide_refs(draft, REF.findall(page.text))
    if page.path.startswith(("people/", "firms/", "projects/")):
        meta = meta_of(page)
        names = {key: texts(meta[key]) for key in _SUBJECT_KEYS if key in meta}
        draft.page(page.path, title_of(page)).set_meta(private="true", **names)


def _hide_refs(draft: Draft, refs: Iterable[str]) -> None:
    """The items may be fetched again, and their entries made again."""
    for ref in refs:
        draft.ledger.set(ledger.HIDDEN, ref)


def after_reset(git: WikiGit, lost: str, draft: Draft) -> str:
    """Keep the tombstones and marks of the commit that git was reset from.

    If entries went with it, ask the owner about them, and return the notice.
    """
    tree = {path: blob for path, blob in git.tree(lost).items() if files.is_tracked(path)}
    pairs = zip(tree, git.read(tree.values()), strict=True)
    later = Draft(readable({path: (text or "").encode() for path, text in pairs}), draft.today)
    _keep_tombstones(draft, later.ledger)
    keep_marks(draft, later)
    missing = sum(not draft.get(entry.id) for entry in later.entries() if entry.evidence)
    if not missing or layout.QUESTIONS in draft.problems:
        return ""
    text = f"The wiki was reset with git, and lost {missing} of its entries. Was that meant?"
    why = "Their mail counts as read. `openbrain run --reread` finds them again."
    name = entry_id(Kind.QUESTION, "reset", str(missing), draft.today.isoformat())
    draft.put(
        layout.filed(Entry(id=name, text=text, why=why, on=draft.today, page=layout.QUESTIONS))
    )
    return f"{text} {why}"


def _keep_tombstones(draft: Draft, later: ledger.Ledger) -> None:
    before = ledger.Ledger(draft.ledger.text)
    tombstones.absorb(draft.ledger, [later])
    if tombstones.lacks(before, later):
        pages = [draft.page(path) for path in draft.paths if path not in draft.problems]
        left = forgotten.pages_left(pages, draft.ledger, tombstones.gone_since(before, later))
        for page in pages:
            if page.path in left:
                draft.reload(page.path, left[page.path])
            else:
                draft.discard(page.path)
