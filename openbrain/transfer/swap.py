"""Moving a restored brain into the home, so that a kill at any point loses nothing."""

import shutil
from contextlib import suppress
from pathlib import Path

from openbrain.backup.blocks import AUDIT
from openbrain.config.home import Home
from openbrain.errors import OpenBrainError
from openbrain.sync import remote
from openbrain.wiki.git import WikiGit

KEPT_REPLACED = 3


def present_part(home: Home, part: Path) -> Path:
    """Return where a part of the brain lies: in the home, or where a killed restore put it."""
    moved = [] if home.settings.exists() else _replaced(home)
    places = (part, *(kept / part.name for kept in reversed(moved)))
    return next(filter(Path.exists, places), part)


def swap(home: Home, staged: Home) -> Path | None:
    """Put `staged` in place, and return the folder that keeps what it replaced, if anything."""
    _carry_over(present_part(home, home.wiki), staged.wiki)
    earlier = _replaced(home)
    interrupted = earlier and not home.settings.exists()
    if interrupted and not any((earlier[-1] / p.name).exists() for p in _parts(home)):
        kept = earlier.pop()  # the rest of the same brain goes beside its first parts
    else:
        kept = home.backups / f"replaced.{int(earlier[-1].suffix[1:]) + 1 if earlier else 1}"
    if home.index.exists():
        shutil.rmtree(home.index)
    for part in _parts(home):
        kept.mkdir(exist_ok=True)
        if part.is_symlink() and part.is_dir():
            shutil.copytree(part, kept / part.name, symlinks=True)
        else:
            part.rename(kept / part.name)
    if home.wiki.is_symlink():
        _replace_linked(home.wiki.resolve(), staged.wiki)
    for part in filter(Path.exists, (staged.archive, staged.wiki, staged.brief, staged.settings)):
        part.rename(home.path / part.name)
    if (staged.path / AUDIT).exists() and not (home.path / AUDIT).exists():
        (staged.path / AUDIT).rename(home.path / AUDIT)  # it is never rolled back
    if not kept.exists():
        return None
    # After a kill, the last whole brain may be among the older ones.
    for old in earlier[: 1 - KEPT_REPLACED] if not interrupted else ():
        shutil.rmtree(old)
    return kept


def _parts(home: Home) -> list[Path]:
    """The settings go first, so that no command opens a brain that is half moved."""
    parts = (home.settings, home.wiki, *home.path.glob(f"{home.archive.name}*"), home.brief)
    return list(filter(Path.exists, parts))


def _replaced(home: Home) -> list[Path]:
    """List the folders that keep what restores replaced, oldest first."""
    found = (kept for kept in home.backups.glob("replaced.*") if kept.suffix[1:].isdigit())
    return sorted(found, key=lambda kept: int(kept.suffix[1:]))


def _replace_linked(target: Path, new: Path) -> None:
    """Replace a wiki that lies elsewhere, such as in a vault, and perhaps on another disk."""
    incoming, outgoing = (target.with_name(f".{target.name}.{step}") for step in ("new", "old"))
    for left in filter(Path.exists, (incoming, outgoing)):
        shutil.rmtree(left)
    shutil.move(new, incoming)
    if target.exists():
        target.rename(outgoing)
    incoming.rename(target)
    if outgoing.exists():
        shutil.rmtree(outgoing)


def _carry_over(old: Path, new: Path) -> None:
    """Copy an editor's settings and the remote of `sync`, which no backup holds."""
    for hidden in old.glob(".*"):
        if hidden.name not in (".git", ".openbrain"):
            if hidden.is_dir() and not hidden.is_symlink():
                shutil.copytree(hidden, new / hidden.name, symlinks=True)
            else:
                shutil.copy2(hidden, new / hidden.name, follow_symlinks=False)
    with suppress(OpenBrainError):  # git's own settings may be what is damaged
        remote.configure(WikiGit(new), remote.options_of(WikiGit(old)))
