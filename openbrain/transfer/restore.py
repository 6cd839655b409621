"""Putting a backup in the place of the brain, whatever state that is in."""

import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from openbrain import backup
from openbrain import views as pages
from openbrain.actions.waiting import between_runs
from openbrain.backup import blocks
from openbrain.config.home import Home
from openbrain.config.locks import locked
from openbrain.errors import OpenBrainError
from openbrain.forget import purge
from openbrain.forget.removal import carry_out, survey
from openbrain.sync import remote
from openbrain.wiki import files, ledger, tombstones
from openbrain.wiki.git import OPENBRAIN, Commit, Git
from openbrain.wiki.ledger import Ledger
from openbrain.workspace import Workspace, open_workspace, storage_errors

KEPT_REPLACED = 3


@dataclass(frozen=True)
class Restored:
    replaced: Path | None
    """Where what it replaced is kept, if there was anything."""
    history: bool
    """False if the backup was older than a purge, so that its git history was left out."""


def find(home: Home, name: str) -> Path:
    """The backup with this name, day or path. With none, the newest."""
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
            if not purge.is_unfinished(home):
                return restored
            with open_workspace(home.path) as workspace:
                purge.finish(workspace)
            return replace(restored, replaced=None)


def _replace(home: Home, chosen: Path) -> Restored:
    with TemporaryDirectory(prefix="partial-", dir=home.backups) as folder:
        staged = Home(folder)
        blocks.unpack(chosen, staged.path)
        _unbundle(staged)
        present = _present_ledger(home, chosen)
        with open_workspace(staged.path) as workspace:
            history = _bring_up_to(workspace, present)
        tombstones.keep_spare(home, present)
        with locked(home, "wiki"):
            return Restored(_swap(home, staged), history)


def _unbundle(staged: Home) -> None:
    git, bundle = Git(staged.wiki), staged.path / blocks.HISTORY
    staged.wiki.mkdir(exist_ok=True)
    git.create()
    if bundle.exists():
        head = git.text("bundle", "unbundle", str(bundle)).split()[0]
        git.run("update-ref", "HEAD", head)
        git.follow_head()


def _present_ledger(home: Home, chosen: Path) -> Ledger:
    """Every tombstone that can still be read, since any one place may be the damaged one."""
    copies = (
        home.wiki / ledger.PATH,
        *(f / tombstones.SPARE for f in (home.backups, chosen.parent)),
    )
    texts = [(files.read_file(copy) or b"").decode(errors="replace") for copy in copies]
    present = Ledger()
    tombstones.absorb(present, map(Ledger, texts))
    return present


def _bring_up_to(workspace: Workspace, present: Ledger) -> bool:
    """Apply the present tombstones. False means that the history had to go."""
    with workspace.wiki.edit("Restore a backup") as draft:
        before = Ledger(draft.ledger.text)
        tombstones.absorb(draft.ledger, [present])
        if tombstones.lacks(before, present):
            # A page that cannot be parsed cannot be cleaned, so its last sound version is taken.
            draft.problems.clear()
            carry_out(workspace, draft, survey(workspace, draft, before))
            pages.refresh(workspace, draft)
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


def _swap(home: Home, staged: Home) -> Path | None:
    """Each move is atomic, and after a crash between two the next restore starts over."""
    _carry_over(home.wiki, staged.wiki)
    earlier = sorted(home.backups.glob("replaced.*"), key=lambda kept: int(kept.suffix[1:]))
    kept = home.backups / f"replaced.{int(earlier[-1].suffix[1:]) + 1 if earlier else 1}"
    if home.index.exists():
        shutil.rmtree(home.index)
    parts = (home.wiki, *home.path.glob(f"{home.archive.name}*"), home.settings, home.brief)
    for part in filter(Path.exists, parts):
        kept.mkdir(exist_ok=True)
        part.rename(kept / part.name)
    for part in filter(Path.exists, (staged.archive, staged.wiki, staged.brief, staged.settings)):
        part.rename(home.path / part.name)
    if (staged.path / blocks.AUDIT).exists() and not (home.path / blocks.AUDIT).exists():
        (staged.path / blocks.AUDIT).rename(home.path / blocks.AUDIT)  # it is never rolled back
    if not kept.exists():
        return None
    for old in earlier[: 1 - KEPT_REPLACED]:
        shutil.rmtree(old)
    return kept


def _carry_over(old: Path, new: Path) -> None:
    """No backup holds an editor's settings or the remote of `sync`."""
    for hidden in old.glob(".*"):
        if hidden.name not in (".git", ".openbrain"):
            copy = shutil.copytree if hidden.is_dir() else shutil.copy2
            copy(hidden, new / hidden.name)
    with suppress(OpenBrainError):  # git's own settings may be what is damaged
        remote.configure(Git(new), remote.options_of(Git(old)))
