"""Rewriting the wiki's git history without what was forgotten."""

import codecs
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from openbrain.wiki import files, forgotten, ledger, tombstones
from openbrain.wiki.git import OPENBRAIN, WikiGit
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError

SYNCED = "refs/openbrain/synced"
"""What the remote held at the last sync. It is rewritten too, as the base of the next merge."""

_LEFTOVERS = (
    "*_HEAD",
    "*MSG",
    "fast_import_crash_*",
    "objects/**/tmp_*",
    "objects/pack/*.keep",
    "remote-gcrypt/have_packs*",  # it would not fetch again what is pruned here
)


@dataclass
class _Command:
    """One command of a fast-import stream."""

    head: list[bytes] = field(default_factory=list)
    message: bytes | None = None
    tail: list[bytes] = field(default_factory=list)
    """Parents, then changes to files."""


def rewrite(git: WikiGit, present: Ledger, now: datetime) -> None:
    """Every commit keeps its author, committer, dates and message. The files stay as they are."""
    tree = git.text("rev-parse", "HEAD^{tree}").strip()
    refs = git.text("for-each-ref", "--format=%(refname)", "refs/heads", "refs/tags", SYNCED)
    options = ("--no-data", "--signed-tags=strip", "--reencode=yes")
    exported = git.run("fast-export", *options, *refs.split())
    cleaner = _Cleaner(git, present)
    stream = [line for command in _commands(exported) for line in cleaner.cleaned(command)]
    # History loses generated text, so one more commit makes the head equal to the files again.
    stream.append(_commit(git, "Purge", now, [], tree))
    git.forget_head()
    git.run("fast-import", "--quiet", "--force", "--done", stdin=b"".join([*stream, b"done\n"]))


def reparent(git: WikiGit, message: str, now: datetime, parents: Sequence[str]) -> None:
    """Commit the head's files again, as a child of these commits alone."""
    tree = git.text("rev-parse", "HEAD^{tree}").strip()
    stream = _commit(git, message, now, parents, tree) + b"done\n"
    git.forget_head()
    git.run("fast-import", "--quiet", "--force", "--done", stdin=stream)
    git.note_head()


def prune(git: WikiGit) -> None:
    """Leave no object that the branches, tags and `SYNCED` do not reach."""
    refs = git.text("for-each-ref", "--format=%(refname)").split()
    spare = [r for r in refs if not r.startswith(("refs/heads/", "refs/tags/", SYNCED))]
    deletions = "".join(f"delete {ref}\n" for ref in spare)
    git.run("update-ref", "--no-deref", "--stdin", stdin=deletions.encode())
    for file in [file for pattern in _LEFTOVERS for file in git.store.glob(pattern)]:
        file.unlink()
    git.follow_head()
    git.note_head()
    git.run("reflog", "expire", "--expire=now", "--expire-unreachable=now", "--all")
    git.run("gc", "--quiet", "--force", "--prune=now")
    # What a killed repack left. Until now, git may have been reading objects from it.
    for file in list(git.store.glob("objects/pack/.tmp-*")):
        file.unlink()


def _commit(git: WikiGit, message: str, now: datetime, parents: Sequence[str], tree: str) -> bytes:
    lines = [
        f"commit {git.text('symbolic-ref', 'HEAD').strip()}",
        f"committer {OPENBRAIN} {int(now.timestamp())} {now:%z}",
        _data(message.encode()).decode(),
        *(f"{'merge' if at else 'from'} {parent}" for at, parent in enumerate(parents)),
        f'M 040000 {tree} ""',
    ]
    return "\n".join([*lines, "\n"]).encode()


def _data(content: bytes) -> bytes:
    return b"data %d\n%s" % (len(content), content)


def _commands(exported: bytes) -> Iterator[_Command]:
    stream, command = io.BytesIO(exported), _Command()
    for line in stream:
        if line.startswith((b"commit ", b"reset ", b"tag ")):
            yield command
            command = _Command([line])
        elif line.startswith(b"data "):
            command.message = stream.read(int(line[5:]))
        elif line != b"\n":
            (command.head if command.message is None else command.tail).append(line)
    yield command


class _Cleaner:
    """Takes the commits oldest first."""

    def __init__(self, git: WikiGit, present: Ledger) -> None:
        self._git, self._present = git, Ledger(present.text)
        self._ledgers: dict[bytes, str] = {}
        """The blob id of the ledger in each commit, by its mark."""
        self._parsed: tuple[str, Ledger] = ("", Ledger())

    def cleaned(self, command: _Command) -> Iterator[bytes]:
        yield from command.head
        if command.message is not None:
            message = forgotten.text_left(command.message.decode(errors="replace"), self._present)
            yield _data(message.encode()) + b"\n"
        yield from (line for line in command.tail if line[:2] not in (b"M ", b"D "))
        if command.head and command.head[0].startswith(b"commit "):
            yield from self._changes(command)
        yield b"\n" if command.head and not command.head[0].startswith(b"tag ") else b""

    def _changes(self, commit: _Command) -> Iterator[bytes]:
        yield from (line for line in commit.tail if line.startswith(b"D "))
        written = [line.rstrip(b"\n").split(b" ", 3) for line in commit.tail if line[:2] == b"M "]
        blobs = {_path(name): blob.decode() for _, _, blob, name in written}
        old = self._ledger_in(commit, blobs.get(ledger.PATH))
        paths = [path for path in blobs if files.is_tracked(path) and path != ledger.PATH]
        texts = self._git.read(blobs[path] for path in paths)
        pages = [page for page in map(_readable, paths, texts) if page]
        gone = tombstones.gone_since(old, self._present)
        left = forgotten.pages_left(pages, self._present, gone)
        for _, mode, blob, name in written:
            if (path := _path(name)) in left:
                yield b"M %s inline %s\n%s\n" % (mode, name, _data(left[path].encode()))
            elif path not in paths:
                yield b"M %s %s %s\n" % (mode, blob, name)

    def _ledger_in(self, commit: _Command, changed: str | None) -> Ledger:
        words = dict(line.split()[:2] for line in (*commit.head, *commit.tail))
        blob = self._ledgers[words[b"mark"]] = changed or self._ledgers.get(
            words.get(b"from", b""), ""
        )
        if blob != self._parsed[0]:
            [text] = self._git.read([blob]) if blob else [""]
            self._parsed = (blob, Ledger(text or ""))
        return self._parsed[1]


def _readable(path: str, text: str | None) -> WikiPage | None:
    """A version that was committed by hand in a broken state cannot be cleaned, so it goes."""
    try:
        return WikiPage(path, files.decode(path, (text or "").encode()))
    except PageError:
        return None


def _path(name: bytes) -> str:
    """Git quotes a path as C does."""
    bare = codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name
    return bare.decode(errors="replace")
