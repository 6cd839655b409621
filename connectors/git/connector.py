"""Commits, branches and unfinished work in local repositories."""

import os
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path

from openbrain.sources import (
    Context,
    Genre,
    Item,
    Options,
    Origin,
    Page,
    Person,
    Skip,
    SourceError,
    digest,
)

from .repository import Repository, RepositoryCommit, Unreadable, is_repository

PAGE_COMMITS = 500
LISTED_FILES = 100
_DEPENDENCIES = frozenset({"node_modules", "site-packages"})


class GitOptions(Options, frozen=True):
    path: str
    emails: tuple[str, ...] = ()
    """Further addresses under which the owner commits."""


class GitHistory:
    """The cursor holds, for each repository, the tips that were read and its last state."""

    summary = "Commits, branches and unfinished work in local git repositories"
    options = GitOptions
    window_days = 30

    def __init__(self, options: GitOptions, context: Context) -> None:
        self._root = Path(options.path).expanduser().absolute()
        self._emails = {email.lower() for email in (*context.owner.emails, *options.emails)}
        self._context = context

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        failures = []
        folders = self._folders(required=bool(cursor))
        for folder in folders:
            repository = Repository(folder, self._context)
            try:
                yield from self._commits(repository, cursor, since)
                yield from self._state(repository, cursor)
            except Unreadable as error:
                failures.append(Skip(repository.where, error.cause))
        if cursor and len(failures) == len(folders):
            raise SourceError(failures[0].reason, f"Run `git status` in {folders[0]}.")
        if failures:
            yield Page(failures)

    def test(self) -> str:
        folders = self._folders(required=True)
        Repository(folders[0], self._context).tips()
        return f"Repositories in {self._root}: {len(folders)}."

    def _folders(self, *, required: bool) -> list[Path]:
        found = list(self._walk())
        if not self._root.is_dir() or (required and not found):
            raise SourceError(
                f"{self._root} is not a folder that holds a git repository.",
                f"Correct it with `openbrain source edit {self._context.name} --set path=...`.",
            )
        return found

    def _walk(self) -> Iterator[Path]:
        """Only the root is searched further when it is a repository, as a home folder may be."""
        home = self._context.home
        own = (home.resolve(), (home / "wiki").resolve())
        for location, children, _ in os.walk(self._root):
            folder = Path(location)
            children[:] = sorted(c for c in children if c[0] != "." and c not in _DEPENDENCIES)
            if any(map(folder.resolve().is_relative_to, own)):
                children.clear()
            elif is_repository(folder):
                yield folder
                if folder != self._root:
                    children.clear()

    def _commits(
        self, repository: Repository, cursor: Mapping[str, str], since: datetime
    ) -> Iterator[Page]:
        key = f"tips:{repository.where}"
        tips, known = repository.tips(), cursor.get(key, "").split()
        if tips == known:
            return
        new = repository.reachable(tips, known, since)
        for start in range(0, len(new), PAGE_COMMITS):
            commits = repository.commits(new[start : start + PAGE_COMMITS])
            # Parents come first, so the last commit vouches for its ancestors in a resumed fetch.
            yield Page(
                [self._item(repository, commit) for commit in commits],
                {key: " ".join([*known, commits[-1].id])},
            )
        yield Page(cursor={key: " ".join(tips)})

    def _item(self, repository: Repository, commit: RepositoryCommit) -> Item | Skip:
        try:
            at = datetime.fromisoformat(commit.date)
        except ValueError:
            return Skip(f"{repository.where} {commit.id}", "The commit has no valid date.")
        own = commit.email.lower() in self._emails
        subject = commit.message.partition("\n")[0]
        return Item(
            kind="git",
            # A rebase or a cherry-pick changes the hash, but says nothing new.
            key=digest(commit.email, commit.date, commit.message, length=26),
            at=at,
            title=f"{repository.name}: {subject}",
            text=commit.message,
            quoted=f"commit {commit.id}",
            author=Person(commit.email.lower(), commit.name),
            origin=Origin.OWNER if own else Origin.OTHER,
            genre=Genre.DOCUMENT if own else Genre.RECORD,
            threads=(repository.where,),
            path=repository.where,
        )

    def _state(self, repository: Repository, cursor: Mapping[str, str]) -> Iterator[Page]:
        key = f"state:{repository.where}"
        changed = repository.changed_files()
        text = "\n".join(_unfinished(repository, changed))
        files = "\n".join(changed[:LISTED_FILES])
        state = digest(text, files) if text else None
        if state == cursor.get(key):
            return
        item = Item(
            kind="git",
            key=key,
            at=self._context.now,
            title=f"{repository.name}: unfinished work",
            text=text or f"{repository.name} has no unfinished work.",
            quoted=files,
            author=Person(name=self._context.owner.name),
            origin=Origin.OWNER,
            genre=Genre.DOCUMENT,
            path=repository.where,
        )
        yield Page([item], {key: state})


def _unfinished(repository: Repository, changed: list[str]) -> Iterator[str]:
    name = repository.name
    if changed:
        yield f"{name} has uncommitted changes."
    for branch in repository.unpushed_branches():
        yield f"The branch {branch} of {name} has unpushed commits."
    for branch in repository.unmerged_branches():
        yield f"The branch {branch} of {name} is not merged into the current one."
    for stash in repository.stashes():
        yield f"{name} has a stash ({stash})."
