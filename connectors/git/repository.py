"""Asking `git` about a repository without changing it or running anything that it configures."""

import os
import subprocess
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from openbrain.sources import Context, SourceError, one_line

TIMEOUT = 120.0

_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",  # a partial clone would fetch, with a program of its own choice
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",  # `status` would rewrite the index
    "LC_ALL": "C",
}
_SETTINGS = {"core.fsmonitor": "", "core.hooksPath": os.devnull, "log.showSignature": "false"}
_NO_FILTER = {"clean": "", "smudge": "", "process": "", "required": "false"}


class Unreadable(SourceError):
    """One repository cannot be read."""


class RepositoryCommit(NamedTuple):
    id: str
    name: str
    email: str
    date: str
    message: str


def is_repository(folder: Path) -> bool:
    try:
        bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        return bare or (folder / ".git").exists()
    except PermissionError:
        return False


class Repository:
    def __init__(self, folder: Path, context: Context) -> None:
        self._folder = folder
        self._context = context
        self.where = _text(os.fsencode(folder))
        self.name = Path(self.where).name.removesuffix(".git")

    def tips(self) -> list[str]:
        found = self._git("rev-list", "--no-walk", "--branches", "--remotes")
        return sorted({*found.split(), *self._head()})

    def reachable(self, tips: Sequence[str], known: Sequence[str], since: datetime) -> list[str]:
        """The commits up to `tips` but not up to `known`, which may be pruned. Parents first."""
        return self._git(
            *("rev-list", "--ignore-missing", "--no-merges", "--date-order", "--reverse"),
            *(f"--max-age={max(0, int(since.timestamp()))}", "--stdin"),
            lines=[*tips, *(f"^{commit}" for commit in known)],
        ).split()

    def commits(self, ids: Sequence[str]) -> list[RepositoryCommit]:
        fields = self._git(
            *("rev-list", "--no-walk=unsorted", "--encoding=UTF-8", "--stdin"),
            "--format=%x00%H%x00%an%x00%ae%x00%aI%x00%B%x00",
            lines=ids,
        ).split("\0")
        starts = range(1, len(fields), 6)
        return [
            RepositoryCommit(*(field.strip() for field in fields[at : at + 5])) for at in starts
        ]

    def changed_files(self) -> list[str]:
        if self._git("rev-parse", "--is-inside-work-tree").strip() != "true":
            return []
        # `status` passes files through their filters, which can only be switched off by name.
        # A submodule has settings of its own, so it is not entered.
        keys = self._git("config", "--list", "--name-only", "-z").split("\0")
        filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        entries = self._git(
            *("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all"),
            settings={f"{name}.{key}": off for name in filters for key, off in _NO_FILTER.items()},
        )
        return [entry[3:] for entry in entries.split("\0") if entry]

    def unpushed_branches(self) -> list[str]:
        if not self._git("for-each-ref", "--count=1", "refs/remotes"):
            return []
        unpushed = set(self._git("rev-list", "--branches", "--not", "--remotes").split())
        return [name for tip, name in self._branches() if tip in unpushed]

    def unmerged_branches(self) -> list[str]:
        return [name for head in self._head() for _, name in self._branches(f"--no-merged={head}")]

    def stashes(self) -> list[str]:
        """The stashes' messages. One without repeats a commit's subject, maybe a stranger's."""
        listed = self._git("log", "-g", "--ignore-missing", "--format=%gs", "refs/stash", "--")
        return [
            line.partition(":")[0] if line.startswith("WIP on ") else line
            for line in listed.splitlines()
        ]

    def _head(self) -> list[str]:
        """The current commit, or nothing before the first one."""
        return self._git("rev-list", "--ignore-missing", "--no-walk", "HEAD", "--").split()

    def _branches(self, *conditions: str) -> list[tuple[str, str]]:
        listed = self._git(
            "for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", *conditions, "refs/heads"
        )
        return [(tip, name) for tip, _, name in (b.partition(" ") for b in listed.splitlines())]

    def _git(
        self, *arguments: str, lines: Iterable[str] = (), settings: dict[str, str] | None = None
    ) -> str:
        remedy = f"Run `git status` in {self.where}."
        try:
            done = subprocess.run(
                ["git", "--no-pager", "-C", self._folder, *arguments],
                input="".join(f"{line}\n" for line in lines).encode(),
                env=self._environment(_SETTINGS | (settings or {})),
                capture_output=True,
                timeout=max(5.0, min(TIMEOUT, self._context.seconds_left())),
            )
        except FileNotFoundError:
            raise SourceError("The git program was not found.", "Install git.") from None
        except subprocess.TimeoutExpired:
            raise Unreadable(f"git took too long in {self.where}.", remedy) from None
        if done.returncode:
            cause = one_line(_text(done.stderr).partition("\n")[0])
            raise Unreadable(f"git cannot read {self.where} ({cause}).", remedy)
        # A filter's name must go back to git byte for byte.
        return os.fsdecode(done.stdout) if arguments[0] == "config" else _text(done.stdout)

    def _environment(self, settings: dict[str, str]) -> dict[str, str]:
        """Git's environment, with its settings, since `-c` cannot spell a name that holds `=`."""
        variables = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        for number, (key, value) in enumerate(settings.items()):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        variables["GIT_CONFIG_COUNT"] = str(len(settings))
        variables["GIT_CEILING_DIRECTORIES"] = str(self._folder.resolve().parent)
        return variables | _ENVIRONMENT


def _text(output: bytes) -> str:
    return output.decode(errors="backslashreplace")
