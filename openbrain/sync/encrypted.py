"""The format of an encrypted remote, which any git host can hold.

Each push is one *carrier* commit with three files. `README.md` is in the clear, and names the
format and the key's id. `pack` has the wiki's new git objects, and `state` its head and marks;
both are encrypted. The host learns only when a sync took place and about how much it carried.
"""

import re

import msgspec

from openbrain.errors import OpenBrainError
from openbrain.sync.keys import SyncKey
from openbrain.wiki.git import WikiGit

FORMAT_VERSION = 1

_README = "An encrypted OpenBrain wiki, format {}, key {}. Read it with `openbrain sync`.\n"
_HEADER = re.compile(r"An encrypted OpenBrain wiki, format (\d{1,9}), key (\w+)")


class Carried(msgspec.Struct):
    head: str
    base: str | None
    """The commit on which the pack builds. None if it has the whole history."""
    marks: str


def key_id_of(git: WikiGit, commit: str) -> str:
    """Return the id of the key, or nothing if this commit is no carrier."""
    [readme] = git.read([f"{commit}:README.md"])
    if not (header := _HEADER.match(readme or "")):
        return ""
    if int(header[1]) > FORMAT_VERSION:
        raise OpenBrainError("The remote was written by a newer OpenBrain.", "Upgrade OpenBrain.")
    return header[2]


def seal(git: WikiGit, key: SyncKey, carried: Carried) -> dict[str, bytes]:
    """Return the files of a carrier."""
    wanted = f"{carried.head}\n" + (f"^{carried.base}\n" if carried.base else "")
    pack = git.run("pack-objects", "--quiet", "--revs", "--thin", "--stdout", stdin=wanted.encode())
    return {
        "README.md": _README.format(FORMAT_VERSION, key.id).encode(),
        "pack": key.encrypt(pack, f"pack {carried.head}"),
        "state": key.encrypt(msgspec.json.encode(carried), "state"),
    }


def unseal(git: WikiGit, key: SyncKey, newest: str) -> Carried:
    """Add to the repository what it lacks of the carriers' packs, and return the newest state."""
    missing: list[tuple[str, Carried]] = []
    for carrier in git.text("rev-list", "--first-parent", newest).split():
        carried = _state(git, key, carrier)
        if git.has(carried.head):
            break
        missing.append((carrier, carried))
        if not carried.base:
            break
    for carrier, carried in reversed(missing):
        pack = key.decrypt(_file(git, carrier, "pack"), f"pack {carried.head}")
        git.run("index-pack", "--stdin", "--fix-thin", stdin=pack)
    return _state(git, key, newest)


def _state(git: WikiGit, key: SyncKey, carrier: str) -> Carried:
    return msgspec.json.decode(key.decrypt(_file(git, carrier, "state"), "state"), type=Carried)


def _file(git: WikiGit, carrier: str, name: str) -> bytes:
    """A file that is missing reads as empty, and so as damaged."""
    blob = git.tree(carrier).get(name)
    return git.run("cat-file", "blob", blob) if blob else b""
