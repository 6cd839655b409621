"""Putting a backup in the place of the brain, whatever state that is in."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from openbrain import backup, purge
from openbrain import views as pages
from openbrain.actions.waiting import between_runs
from openbrain.backup import blocks
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.locks import locked
from openbrain.config.settings import load_settings, update_settings
from openbrain.errors import OpenBrainError
from openbrain.forget.removal import carry_out, survey
from openbrain.transfer import merge_settings
from openbrain.transfer.swap import present_part, swap
from openbrain.wiki import files, ledger, rollback, tombstones
from openbrain.wiki.draft import Draft
from openbrain.wiki.git import OPENBRAIN, Commit, WikiGit
from openbrain.wiki.ledger import Ledger
from openbrain.workspace import Workspace, open_workspace, storage_errors


@dataclass(frozen=True)
class Restored:
    replaced: Path | None
    """Where what it replaced is kept, if there was anything."""
    history: bool
    """False if the backup was older than a purge, so that its git history was left out."""


def find(home: Home, name: str) -> Path:
    """Find the backup with this name, day or path. With none, the newest."""
    with storage_errors(home):
        for known in backup.listed(home):
            if name in ("", known.name, known.stem):
                return known
        if name and (path := Path(name).expanduser().absolute()).exists():
            return path
    raise OpenBrainError(
        f"There is no backup {name!r}." if name else f"There is no backup in {home.backups}.",
        "See `openbrain backup --list`, or give the path of a backup's folder.",
    )


def restore(home: Home, chosen: Path) -> Restored:
    """The brain is not touched until the new one is ready."""
    with storage_errors(home):
        home.create()
        home.backups.mkdir(mode=0o700, exist_ok=True)
        with between_runs(home):
            with locked(home, "backup"):
                restored = _replace(home, chosen)
            if purge.is_unfinished(home):
                _finish_purge(home, restored.replaced)
            return restored


def _replace(home: Home, chosen: Path) -> Restored:
    for left in home.backups.glob("partial-*"):
        shutil.rmtree(left)
    with TemporaryDirectory(prefix="partial-", dir=home.backups) as folder:
        staged, wiki = Home(folder), present_part(home, home.wiki)
        blocks.unpack(chosen, staged.path)
        _unbundle(staged)
        present = _present_ledger(home, wiki, chosen)
        with locked(home, "wiki"), locked(home, "settings"):
            _keep_limits(staged, present_part(home, home.settings))
            with open_workspace(staged.path) as workspace:
                history = _bring_up_to(workspace, present, wiki)
            tombstones.keep_spare(home, present)
            return Restored(swap(home, staged), history)


def _finish_purge(home: Home, replaced: Path | None) -> None:
    """A purge deletes what was replaced. Its pages are put back, since they are clean already."""
    kept = (replaced or home.backups) / home.wiki.name
    pages = files.read_files(kept)
    with open_workspace(home.path) as workspace:
        purge.finish(workspace)
    for path, content in pages.items():
        write_atomically(kept / path, content)


def _keep_limits(staged: Home, present: Path) -> None:
    """Keep what the settings now hold private, exclude or deny a client, if they can be read."""
    try:
        now = load_settings(Home(present.parent))
    except OpenBrainError:
        return
    update_settings(staged, lambda old: merge_settings.with_limits_of(old, now))


def _unbundle(staged: Home) -> None:
    git, bundle = WikiGit(staged.wiki), staged.path / blocks.HISTORY
    staged.wiki.mkdir(exist_ok=True)
    git.create()
    if bundle.exists():
        head = git.text("bundle", "unbundle", str(bundle)).split()[0]
        git.run("update-ref", "HEAD", head)
        git.follow_head()


def _present_ledger(home: Home, wiki: Path, chosen: Path) -> Ledger:
    """Every tombstone that can still be read, since any one place may be the damaged one."""
    copies = (
        wiki / ledger.PATH,
        *(f / tombstones.SPARE for f in (home.backups, chosen.parent)),
    )
    texts = [(files.read_file(copy) or b"").decode(errors="replace") for copy in copies]
    present = Ledger()
    tombstones.absorb(present, map(Ledger, texts))
    return present


def _bring_up_to(workspace: Workspace, present: Ledger, wiki: Path) -> bool:
    """Apply the present tombstones and marks. False means that the history had to go."""
    with workspace.wiki.edit("Restore a backup") as draft:
        before = Ledger(draft.ledger.text)
        tombstones.absorb(draft.ledger, [present])
        if tombstones.lacks(before, present):
            # A page that cannot be parsed cannot be cleaned, so its last sound version is taken.
            draft.problems.clear()
            carry_out(workspace, draft, survey(workspace, draft, before))
            pages.refresh(workspace, draft)
        rollback.keep_marks(draft, Draft(rollback.readable(files.read_files(wiki)), draft.today))
        if purged := tombstones.purges(present) - tombstones.purges(before):
            purge.scrub_instructions(workspace, draft)
    if not purged:
        return True
    git = workspace.wiki.git
    shutil.rmtree(git.store)
    git.create()
    git.commit([Commit("Restore a backup", OPENBRAIN, workspace.settings.now(), {**draft.save()})])
    git.follow_head()
    purge.scrub(workspace.archive)
    return False
