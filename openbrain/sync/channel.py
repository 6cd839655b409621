"""Getting a head and the marks to and from the remote, in the clear or encrypted."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from openbrain.config import clock
from openbrain.errors import OpenBrainError, UsageError
from openbrain.sync import encrypted, remote
from openbrain.sync.incoming import is_unused
from openbrain.sync.keys import SyncKey
from openbrain.wiki.git import OPENBRAIN, WikiGit

MARKS = "marks"
"""On a plain remote, the branch and file that hold them. The branch has no history."""

_IF_LOST = (
    "`openbrain sync --show-key` prints it on a machine that syncs. If it is lost everywhere, "
    "nobody can read this remote: sync a machine that has the wiki to a new, empty one."
)


@dataclass(frozen=True)
class SyncOptions:
    attended: bool = False
    """Git may ask for a password."""
    encrypt: bool | None = None
    """True moves a plain remote over, and False leaves a new one plain."""
    key: str = ""
    ask_for_key: Callable[[], str] | None = None


@dataclass(frozen=True)
class Held:
    """What the remote holds of a wiki."""

    head: str | None = None
    marks: str = ""


class Channel:
    def __init__(self, git: WikiGit, options: SyncOptions) -> None:
        self._git, self._options = git, options
        self._given = SyncKey.parse(options.key) if options.key else None
        self._held, self._key = Held(), self._given
        self.branches: dict[str, str] = {}
        self.is_encrypted = False
        self.new_key: SyncKey | None = None
        """The key, if a push has just made this an encrypted remote."""

    def fetch(self) -> Held:
        git = self._git
        self.branches = remote.fetch(git, attended=self._options.attended)
        main = self.branches.get(remote.MAIN)
        key_id = encrypted.key_id_of(git, main) if main else ""
        self.is_encrypted = bool(key_id)
        if main and key_id:
            carried = encrypted.unseal(git, self._unlock(key_id), main)
            self._held = Held(carried.head, carried.marks)
        elif not main or (is_unused(git, main) and self._wants_encryption(new=True)):
            self._held = Held()
        else:
            self._refuse_downgrade()
            [marks] = git.read([f"{self.branches.get(MARKS, main)}:{MARKS}"])
            self._held = Held(main, marks or "")
        return self._held

    @property
    def is_to_be_encrypted(self) -> bool:
        return not self.is_encrypted and self._wants_encryption(new=self._held.head is None)

    def push(self, held: Held, *, purged: bool) -> None:
        """Fails if the remote has changed since the fetch. If `purged`, its history goes."""
        git, attended = self._git, self._options.attended
        wanted: dict[str, str | None] = {}
        afresh = purged or (self.is_to_be_encrypted and self._held.head is not None)
        if self.is_encrypted or self.is_to_be_encrypted:
            wanted = dict.fromkeys(self.branches.keys() & {MARKS})
            wanted[remote.MAIN] = self._carrier(held, afresh)
        else:
            wanted[remote.MAIN] = held.head
            if held.marks != self._held.marks or (purged and held.marks):
                wanted[MARKS] = _commit(git, {MARKS: held.marks.encode()}, None)
        remote.push(git, wanted, self.branches, attended=attended, afresh=afresh)
        if self.is_to_be_encrypted:
            self.new_key, self.is_encrypted = self._key, True
        if self.is_encrypted and self._key:
            remote.set_option(git, remote.KEY_ID, self._key.id)

    def _carrier(self, held: Held, afresh: bool) -> str:
        git = self._git
        if not self.is_encrypted:
            earlier = remote.option(git, remote.KEY_ID)
            self._key = self._key or (SyncKey.stored(earlier) if earlier else None)
        self._key = self._key or SyncKey()
        if not self.is_encrypted:
            self._key.store()  # first, so that the remote never holds what nobody can read
        parent = None if afresh else self.branches.get(remote.MAIN)
        if parent and not git.has(parent):  # a purge here has pruned it
            remote.fetch(git, attended=self._options.attended)
        base = None if afresh else self._held.head
        carried = encrypted.Carried(held.head or "", base, held.marks)
        return _commit(git, encrypted.seal(git, self._key, carried), parent)

    def _wants_encryption(self, *, new: bool) -> bool:
        if remote.uses_gcrypt(self._git):
            return False
        plain = remote.option(self._git, remote.PLAIN)
        return bool(self._options.encrypt or (new and not plain))

    def _unlock(self, key_id: str) -> SyncKey:
        if self._options.encrypt is False:
            raise UsageError("This remote is encrypted.", "Leave out `--plain`.")
        key = self._given or SyncKey.stored(key_id)
        if not key and self._options.ask_for_key:
            key = self._given = SyncKey.parse(self._options.ask_for_key())
        if not key:
            raise OpenBrainError(
                "The remote is encrypted, and this machine does not have its key.",
                f"Give it to `openbrain sync REMOTE --key-stdin`. {_IF_LOST}",
            )
        if key.id != key_id:
            raise OpenBrainError("That is the wrong key for this remote.", _IF_LOST)
        if self._given:
            key.store()
        remote.set_option(self._git, remote.KEY_ID, key_id)
        self._key = key
        return key

    def _refuse_downgrade(self) -> None:
        """Whoever can write to the host could otherwise have the wiki sent in the clear."""
        if remote.option(self._git, remote.KEY_ID) and not self._options.encrypt:
            raise OpenBrainError(
                "The remote was encrypted, and now is not. Nothing was sent or taken.",
                "If you trust what it holds, run `openbrain sync --encrypt`.",
            )


def _commit(git: WikiGit, files: Mapping[str, bytes], parent: str | None) -> str:
    """Store a commit that is on no branch here, and return its id."""

    def stored(kind: str, content: bytes) -> str:
        return git.run("hash-object", "-w", "-t", kind, "--stdin", stdin=content).decode().strip()

    rows = "".join(f"100644 blob {stored('blob', held)}\t{name}\n" for name, held in files.items())
    tree = git.run("mktree", stdin=rows.encode()).decode().strip()
    signature = f"{OPENBRAIN} {int(clock.now().timestamp())} +0000"
    lines = [f"tree {tree}", *([f"parent {parent}"] if parent else [])]
    lines += [f"author {signature}", f"committer {signature}", "", "Sync", ""]
    return stored("commit", "\n".join(lines).encode())
