"""Keeping the wiki in step with the owner's other machines, through a git remote."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field

from openbrain import views as pages
from openbrain.access.clearance import clear_for_others
from openbrain.actions.waiting import between_runs
from openbrain.config.locks import locked
from openbrain.errors import OpenBrainError, UsageError
from openbrain.forget import purge, rewrite, tombstones
from openbrain.forget.removal import carry_out, survey
from openbrain.sync import remote
from openbrain.sync.incoming import read_wiki
from openbrain.sync.merging import Merge, Side
from openbrain.wiki import forgotten, ledger
from openbrain.wiki.draft import Draft
from openbrain.wiki.git import Git
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.page import revision_of
from openbrain.workspace import Workspace

ATTEMPTS = 4

_REMOTE = "remote"
"""The ledger's name for each repository that was filled, by which a new one shows."""


@dataclass
class Synced:
    received: set[str] = field(default_factory=set)
    """The pages that changed here."""
    sent: bool = False
    conflicts: list[str] = field(default_factory=list)
    """The questions that were raised."""
    ignored: set[str] = field(default_factory=set)
    """What the remote holds that is not a page at a safe path."""


def sync(workspace: Workspace, url: str = "", *, attended: bool = False) -> Synced:
    """`url` becomes the remote if it works. Only when `attended` may git ask for a password."""
    git = workspace.wiki.git
    with between_runs(workspace.home):
        before = remote.url_of(git)
        if not (url or before):
            raise UsageError("There is no remote yet.", "Name one: `openbrain sync REMOTE`.")
        if url and (url := remote.checked(url)) != before:
            remote.set_url(git, url)
            try:
                if head := remote.fetch(git, attended=attended):
                    read_wiki(git, head, strict=True)
            except OpenBrainError:
                remote.set_url(git, before)
                raise
        return _Exchange(workspace, attended).run()


def if_configured(workspace: Workspace) -> list[str]:
    """For before and after a night, with no lock held. Returns notices, and never fails the run."""
    try:
        if not remote.url_of(workspace.wiki.git):
            return []
        with locked(workspace.home, "run", 0):
            return _Exchange(workspace, attended=False).run().conflicts
    except OpenBrainError as error:
        return [f"The wiki was not synced. {error}"]


class _Exchange:
    """One sync. The caller holds the run's lock; the wiki's is never held across the network."""

    def __init__(self, workspace: Workspace, attended: bool) -> None:
        self._workspace, self._wiki, self._git = workspace, workspace.wiki, workspace.wiki.git
        self._attended, self._synced = attended, Synced()
        self._outdated = False
        """The remote's history is from before one of our purges, and is to be replaced."""

    def run(self) -> Synced:
        purge.finish(self._workspace)
        try:
            theirs = remote.fetch(self._git, attended=self._attended)
            for _ in range(ATTEMPTS):
                with self._wiki.locked():
                    self._receive(theirs)
                purge.finish(self._workspace)
                try:
                    self._send(theirs)
                    return self._synced
                except OpenBrainError:
                    expected, theirs = theirs, remote.fetch(self._git, attended=self._attended)
                    if theirs == expected:
                        raise
            raise OpenBrainError("The remote kept changing during the sync.", "Try again.")
        finally:
            if self._outdated:
                with self._wiki.locked():
                    rewrite.prune(self._git)

    def _receive(self, theirs: str | None) -> None:
        with self._wiki.edit("Sync") as draft:
            draft.require_readable()
            _restamp(draft)
            if theirs is None:
                draft.ledger.set(_REMOTE, uuid.uuid4().hex[:12])
                clear_for_others(self._workspace, draft)
                return
            texts, self._synced.ignored = read_wiki(self._git, theirs, strict=True)
            before, their_ledger = draft.save(), Ledger(texts.get(ledger.PATH, ""))
            behind = bool(tombstones.purges(their_ledger) - tombstones.purges(draft.ledger))
            self._apply_tombstones(draft, their_ledger, behind)
            self._outdated = tombstones.purges(draft.ledger) != tombstones.purges(their_ledger)
            self._merge(draft, texts, self._base(theirs, their_ledger, behind))
            clear_for_others(self._workspace, draft)
            after = draft.save()
            paths = {*before, *after} - {ledger.PATH}
            self._synced.received |= {p for p in paths if before.get(p) != after.get(p)}
            if behind:
                purge.begin(self._workspace.home)
        if not self._outdated:
            self._join(theirs, behind)

    def _apply_tombstones(self, draft: Draft, theirs: Ledger, behind: bool) -> None:
        before = Ledger(draft.ledger.text)
        tombstones.absorb(draft.ledger, [theirs])
        if tombstones.lacks(before, theirs):
            removal = survey(self._workspace, draft, before)
            carry_out(self._workspace, draft, removal)
            if behind and removal.items:
                # They purged without the items, and so could not know all that came from them.
                tombstones.count_purge(draft.ledger)
            tombstones.keep_spare(self._workspace.home, draft.ledger)

    def _base(self, theirs: str, their_ledger: Ledger, behind: bool) -> dict[str, str]:
        """What both sides last agreed on. Across a purge their histories cannot tell."""
        last = self._git.text("rev-list", "-1", "--ignore-missing", rewrite.SYNCED).strip()
        if last and (behind or self._outdated):
            texts, _ = read_wiki(self._git, last, strict=False)
            if Ledger(texts.get(ledger.PATH, "")).all(_REMOTE) == their_ledger.all(_REMOTE):
                return texts
        commit = _merge_base(self._git, theirs)
        return read_wiki(self._git, commit, strict=False)[0] if commit else {}

    def _merge(self, draft: Draft, texts: dict[str, str], base: dict[str, str]) -> None:
        theirs, ours = _version(texts, draft), Side(Draft(draft.save(), draft.today))
        generates = not self._workspace.archive.items.never_held_any()
        merge = Merge(_version(base, draft), ours, theirs, generates=generates)
        merge.into(draft)
        pages.refresh(self._workspace, draft)
        self._synced.conflicts += (question.text for question in merge.questions)

    def _join(self, theirs: str, behind: bool) -> None:
        """Our own commits stay the first parents, which `log` and `undo` follow."""
        now = self._workspace.settings.now()
        if behind:
            rewrite.reparent(self._git, "Sync after a purge", now, [theirs])
            purge.history_is_clean(self._workspace.home)
        elif _merge_base(self._git, theirs) != theirs:
            rewrite.reparent(self._git, "Merge the remote", now, [self._git.head() or "", theirs])
        self._git.run("update-ref", rewrite.SYNCED, theirs)

    def _send(self, theirs: str | None) -> None:
        head = self._git.head() or ""
        if theirs and not self._outdated and self._git.tree(head) == self._git.tree(theirs):
            return
        remote.push(self._git, head, theirs, attended=self._attended, purged=self._outdated)
        self._git.run("update-ref", rewrite.SYNCED, head)
        self._synced.sent = True


def _restamp(draft: Draft) -> None:
    """A page edited by hand needs a new stamp, or an older copy elsewhere would pass for it."""
    for path in draft.paths:
        if revision_of(draft.page(path).text):
            draft.page(path).stamp()


def _version(texts: dict[str, str], present: Draft) -> Side:
    """These pages as they would be had they known the present tombstones."""
    old = Ledger(texts.get(ledger.PATH, ""))
    if tombstones.lacks(old, present.ledger):
        gone = tombstones.gone_since(old, present.ledger)
        left = forgotten.pages_left(tombstones.pages_of(texts), present.ledger, gone)
        texts = {**left, ledger.PATH: old.text}
    return Side(Draft(texts, present.today))


def _merge_base(git: Git, theirs: str) -> str:
    with suppress(OpenBrainError):  # git fails when the histories are unrelated
        return git.text("merge-base", "HEAD", theirs).strip()
    return ""
