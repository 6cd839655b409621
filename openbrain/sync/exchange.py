"""Keeping the wiki in step with the owner's other machines, through a git remote."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from openbrain import purge, search
from openbrain import views as pages
from openbrain.access.clearance import clear_for_others
from openbrain.actions.waiting import between_runs
from openbrain.config.locks import locked
from openbrain.config.settings import load_settings, update_settings
from openbrain.errors import OpenBrainError, UsageError
from openbrain.forget.removal import carry_out, survey
from openbrain.health.chores import Chore, attempt
from openbrain.purge import rewrite
from openbrain.sync import marks, remote
from openbrain.sync.channel import Channel, Held, SyncOptions
from openbrain.sync.incoming import read_wiki
from openbrain.sync.merging import Merge, Side
from openbrain.wiki import layout, ledger, tombstones
from openbrain.wiki.draft import Draft
from openbrain.wiki.git import WikiGit
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.page import WikiPage, revision_of
from openbrain.workspace import Workspace

ATTEMPTS = 4
HOST_KEEPS = (
    "The remote's history was replaced, but its host may keep the old one for a while. "
    "To be sure, delete that repository and sync to a new one."
)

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
    new_key: str = ""
    """The remote has just been encrypted with it. To be shown once, and never logged."""
    in_the_clear: bool = False
    """The remote is not encrypted, and the owner never chose that."""
    host_keeps_old: bool = False
    """The remote's history was replaced, but only its host can delete the old objects."""


def sync(workspace: Workspace, url: str, options: SyncOptions) -> Synced:
    """Sync with the remote. A `url` becomes the remote if it works."""
    git = workspace.wiki.git
    with between_runs(workspace.home):
        before, channel = remote.options_of(git), Channel(git, options)
        if not (url or before):
            raise UsageError("There is no remote yet.", "Name one: `openbrain sync REMOTE`.")
        try:
            if is_new := bool(url) and (url := remote.checked(url)) != before.get(remote.URL):
                remote.configure(git, {remote.URL: url})
            if options.encrypt and remote.uses_gcrypt(git):
                raise UsageError("gcrypt encrypts this remote.", "To leave it, sync to a new one.")
            if options.encrypt is False:
                remote.set_option(git, remote.PLAIN, "true")
            if (is_new or options.encrypt is False) and (head := channel.fetch().head):
                read_wiki(git, head, strict=True)
        except BaseException:
            remote.configure(git, before)
            raise
        if is_new:
            workspace.archive.set_note(marks.AGREED, None)
        with attempt(workspace, Chore.SYNC):
            return _Exchange(workspace, channel).run()


def if_configured(workspace: Workspace) -> list[str]:
    """Sync unattended, and return notices. It never fails. The caller must hold no lock."""
    git = workspace.wiki.git
    try:
        if not remote.url_of(git):
            return []
        with locked(workspace.home, "run", 0), attempt(workspace, Chore.SYNC):
            synced = _Exchange(workspace, Channel(git, SyncOptions())).run()
    except OpenBrainError as error:
        return [f"The wiki was not synced. {error}"]
    keyed = "The remote was empty, and is now encrypted. See `openbrain sync --show-key`."
    return synced.conflicts + [keyed] * bool(synced.new_key) + [HOST_KEEPS] * synced.host_keeps_old


class _Exchange:
    """One sync. The caller holds the run's lock; the wiki's is never held across the network."""

    def __init__(self, workspace: Workspace, channel: Channel) -> None:
        self._workspace, self._wiki, self._git = workspace, workspace.wiki, workspace.wiki.git
        self._channel, self._synced = channel, Synced()
        self._outdated = False
        """The remote's history is from before one of our purges, and is to be replaced."""

    def run(self) -> Synced:
        purge.finish(self._workspace, partial(search.purge, self._workspace))
        try:
            theirs = self._channel.fetch()
            for _ in range(ATTEMPTS):
                self._receive_marks(theirs)
                with self._wiki.locked():
                    self._receive(theirs.head)
                purge.finish(self._workspace, partial(search.purge, self._workspace))
                try:
                    self._send(theirs)
                    return self._synced
                except OpenBrainError:
                    expected, theirs = self._channel.branches, self._channel.fetch()
                    if self._channel.branches == expected:
                        raise
            raise OpenBrainError("The remote kept changing during the sync.", "Try again.")
        finally:
            if self._outdated:
                with self._wiki.locked():
                    rewrite.prune(self._git)

    def _receive_marks(self, theirs: Held) -> None:
        """Take these before the pages, so that nothing private is ever here unmarked."""
        if theirs.head and theirs.marks:
            before = self._workspace.archive.note(marks.AGREED) or ""
            settings = update_settings(
                self._workspace.home, lambda now: marks.merged(now, theirs.marks, before)
            )
            self._workspace = replace(self._workspace, settings=settings)
            self._workspace.archive.set_note(marks.AGREED, marks.agreed(theirs.marks))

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
            if self._outdated:
                purge.scrub_instructions(self._workspace, draft)
            clear_for_others(self._workspace, draft)
            after = draft.save()
            paths = {*before, *after} - {ledger.PATH, layout.TODAY}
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
        """Return what both sides last agreed on. Across a purge their histories cannot tell."""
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
        """Join the histories. Ours stay the first parents, which `log` and `undo` follow."""
        now = self._workspace.settings.now()
        if behind:
            rewrite.reparent(self._git, "Sync after a purge", now, [theirs])
            purge.history_is_clean(self._workspace.home)
        elif _merge_base(self._git, theirs) != theirs:
            rewrite.reparent(self._git, "Merge the remote", now, [self._git.head() or "", theirs])
        self._git.run("update-ref", rewrite.SYNCED, theirs)

    def _send(self, theirs: Held) -> None:
        git, channel, synced = self._git, self._channel, self._synced
        ours = Held(git.head(), marks.encoded(load_settings(self._workspace.home), theirs.marks))
        replaced = bool(theirs.head) and (self._outdated or channel.is_to_be_encrypted)
        if replaced or theirs.marks != ours.marks or not self._has_same_pages(theirs.head):
            channel.push(ours, purged=self._outdated)
            git.run("update-ref", rewrite.SYNCED, ours.head or "")
            self._workspace.archive.set_note(marks.AGREED, marks.agreed(ours.marks))
            synced.sent, synced.host_keeps_old = True, replaced and not remote.bare_folder(git)
        synced.new_key = channel.new_key.text if channel.new_key else ""
        chosen = remote.uses_gcrypt(git) or remote.option(git, remote.PLAIN)
        synced.in_the_clear = not (channel.is_encrypted or chosen)

    def _has_same_pages(self, theirs: str | None) -> bool:
        """The generated part of `today.md` tells each machine's own health, so it never counts."""
        git = self._git
        if not (theirs and git.has(theirs)):
            return False
        sides = (theirs, git.head())
        there, here = (git.tree(commit) | {layout.TODAY: ""} for commit in sides)
        today = git.read(f"{commit}:{layout.TODAY}" for commit in sides)
        return there == here and len({WikiPage(layout.TODAY, t or "").prose for t in today}) == 1


def _restamp(draft: Draft) -> None:
    """Stamp pages edited by hand afresh, or an older copy elsewhere would pass for them."""
    for path in draft.paths:
        if revision_of(draft.page(path).text):
            draft.page(path).stamp()


def _version(texts: dict[str, str], present: Draft) -> Side:
    return Side(Draft(tombstones.applied(texts, present.ledger), present.today))


def _merge_base(git: WikiGit, theirs: str) -> str:
    with suppress(OpenBrainError):  # git fails when the histories are unrelated
        return git.text("merge-base", "HEAD", theirs).strip()
    return ""
