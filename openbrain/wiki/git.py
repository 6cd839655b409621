"""The wiki's repository, through the git program and none of the owner's git settings."""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from openbrain.config.files import write_atomically
from openbrain.errors import OpenBrainError
from openbrain.schedule import system

OPENBRAIN = "OpenBrain <openbrain@localhost>"
BRANCH = "refs/heads/main"

_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.fsync=committed",
    "core.quotePath=false",
    "gc.auto=256",
    "gc.autoDetach=false",
    "log.showSignature=false",
)


class Commit(Struct, frozen=True):
    message: str
    author: str
    at: datetime
    files: dict[str, str | None]
    """The new text of each path that changes. None deletes it."""


def blob_id(content: bytes) -> str:
    """Return what git calls this content."""
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()


class WikiGit:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.store = folder / ".git"
        self._seen = self.store / "openbrain-last"
        """Our last commit, by which a reset shows. Git itself would not keep it."""
        self._tree: tuple[str | None, dict[str, str]] = None, {}

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")} | {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_DEFAULT_HASH": "sha1",
            "GIT_LITERAL_PATHSPECS": "1",
            "GIT_DIR": str(self.store),
            "GIT_WORK_TREE": str(self.folder),
        }
        command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
        try:
            done = subprocess.run(
                command, input=stdin, capture_output=True, cwd=self.folder, env=environment
            )
        except FileNotFoundError:
            raise system.no_git() from None
        if done.returncode:
            system.git_version()  # an upgrade of macOS can leave only the stub
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise OpenBrainError(
                f"git {arguments[0]} failed in {self.folder}: {said}",
                "Check free space and permissions, or run `openbrain doctor`. Nothing is lost.",
            )
        return done.stdout

    def text(self, *arguments: str) -> str:
        return self.run(*arguments).decode(errors="replace")

    def create(self) -> None:
        """Create the repository, or finish a creation that was interrupted."""
        self.clear_locks()
        self.run("init", "--quiet", "--template=", "--initial-branch=main")
        self.run("config", "core.autocrlf", "false")

    def head(self) -> str | None:
        return self.text("rev-list", "-1", "--ignore-missing", "HEAD").strip() or None

    def has(self, commit: str) -> bool:
        return bool(self.text("rev-list", "-1", "--ignore-missing", commit, "--").strip())

    def last_own(self) -> str | None:
        """Return the last commit that OpenBrain made. Whatever differs from it is a hand edit."""
        own = ("--fixed-strings", f"--committer={OPENBRAIN}")
        return self.text("rev-list", "-1", "--ignore-missing", *own, "HEAD").strip() or None

    def note_head(self) -> None:
        write_atomically(self._seen, (self.head() or "").encode())

    def forget_head(self) -> None:
        """To be called before the history is rewritten on purpose."""
        self._seen.unlink(missing_ok=True)

    def reset_from(self, last_own: str | None) -> str | None:
        """Return our last commit, if the owner has taken it out of the history."""
        seen = self._seen.read_text("ascii", errors="replace") if self._seen.exists() else ""
        if seen == last_own or not re.fullmatch("[0-9a-f]{40}", seen):
            return None
        return self.text("rev-list", "-1", "--ignore-missing", seen, "^HEAD").strip() or None

    def tree(self, commit: str | None) -> dict[str, str]:
        """Return the blob id of each path. The last tree asked for by its id is remembered."""
        if commit != self._tree[0] or not re.fullmatch("[0-9a-f]{40}", commit or ""):
            rows = self.text("ls-tree", "-r", "-z", commit).split("\0")[:-1] if commit else []
            pairs = (row.split("\t", 1) for row in rows)
            self._tree = commit, {path: facts.split()[2] for facts, path in pairs}
        return dict(self._tree[1])

    def read(self, names: Iterable[str]) -> list[str | None]:
        """Return the text of each blob id or `COMMIT:PATH`, or None where there is none."""
        wanted = list(names)
        request = "".join(f"{name}\n" for name in wanted).encode()
        output = self.run("cat-file", "--batch", stdin=request) if wanted else b""
        texts: list[str | None] = []
        at = 0
        for _ in wanted:
            start = output.index(b"\n", at) + 1
            size = output[at:start].split()[-1]
            at = start + int(size) + 1 if size.isdigit() else start
            texts.append(
                output[start : at - 1].decode(errors="replace") if size.isdigit() else None
            )
        return texts

    def commit(self, commits: Sequence[Commit]) -> None:
        """Add all the commits or none, from their own content and never from the files."""
        stream, parent = [], self.head()
        for commit in commits:
            when = f"{int(commit.at.timestamp())} {commit.at:%z}"
            header = f"commit HEAD\nauthor {commit.author} {when}\ncommitter {OPENBRAIN} {when}"
            stream += [header.encode(), _data(commit.message)]
            stream += [f"from {parent}".encode()] if parent else []
            for path, text in commit.files.items():
                quoted = '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'
                if text is None:
                    stream.append(f"D {quoted}".encode())
                else:
                    stream += [f"M 100644 inline {quoted}".encode(), _data(text)]
            parent = None
        self.run("fast-import", "--quiet", "--done", stdin=b"\n".join([*stream, b"done\n"]))

    def follow_head(self) -> None:
        """Bring git's index up to date, so that `git status` shows only hand edits."""
        self.run("read-tree", "HEAD")

    def locks(self) -> list[Path]:
        return [*self.store.glob("*.lock"), *self.store.glob("refs/**/*.lock")]

    def clear_locks(self) -> None:
        for lock in self.locks():
            lock.unlink(missing_ok=True)


def _data(text: str) -> bytes:
    content = text.encode()
    return b"data %d\n%s" % (len(content), content)
