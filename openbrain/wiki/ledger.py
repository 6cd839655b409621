"""What the wiki must remember but a reader need not see. It holds ids, hashes and dates only.

One record a line: `WHAT KEY [VALUE]`. Two ledgers merge by taking the lines of both.
"""

from openbrain.errors import OpenBrainError
from openbrain.text.digest import digest

PATH = ".openbrain/ledger"
FORMAT_VERSION = 1
FORGOT = "forgot"
"""The records that are tombstones."""
HIDDEN = "hidden"
"""The identities of the items that the owner marked private, or else their refs."""
RELEASED = "released"
"""The refs and ids that the owner lets agents see, whatever they are about or came from."""
ORIGIN = "origin"
"""By an entry's id, the digests of the pages that it left, whose privacy it shares."""
CLEARED = "cleared"
"""By ref, the marks under which the machine that holds an item found it public."""
STRUCK = "struck"
"""The generated lines that the owner deleted or reworded, which are not written again."""
NAMED = "project"
"""Each name that a project has had, with that project's key."""
FOUND = "found-project"
"""Each project and name that came from items, and not from the owner."""


class Ledger:
    def __init__(self, text: str = "") -> None:
        self._records: dict[str, dict[str, str]] = {}
        for line in text.splitlines():
            what, key, value, *_ = [*line.split(), "", "", ""]
            if key:
                self.set(what, key, value)
        if any(
            int(version) > FORMAT_VERSION for version in self.all("format") if version.isdigit()
        ):
            raise OpenBrainError("The wiki was written by a newer OpenBrain.", "Upgrade OpenBrain.")
        self.set("format", str(FORMAT_VERSION))

    @property
    def text(self) -> str:
        lines = (
            f"{what} {key} {value}".rstrip() + "\n"
            for what, records in self._records.items()
            for key, value in records.items()
        )
        return "".join(sorted(lines))

    def all(self, what: str) -> dict[str, str]:
        return self._records.get(what, {})

    def set(self, what: str, key: str, value: str = "") -> None:
        """No part may hold a space."""
        self._records.setdefault(what, {})[key] = value

    def remove(self, what: str, key: str) -> None:
        self.all(what).pop(key, None)

    def edited(self, entry_id: str, *attributes: str) -> bool:
        """Whether the owner set any of these attributes, which then outrank a reader."""
        return any(f"{entry_id}:{attribute}" in self.all("edited") for attribute in attributes)

    def origins(self, entry_id: str) -> list[str]:
        """The digests of the pages that an entry has left."""
        return [name for name in self.all(ORIGIN).get(entry_id, "").split(",") if name]

    def delete_page(self, path: str) -> None:
        """Put on record that the owner deleted or renamed it."""
        self.set("deleted", digest(path))

    def remove_deleted_page(self, path: str) -> None:
        self.remove("deleted", digest(path))

    def deleted(self, path: str) -> bool:
        return digest(path) in self.all("deleted")

    def strike(self, path: str, line: str) -> None:
        self.set(STRUCK, _line_key(path, line))

    def struck(self, path: str, line: str) -> bool:
        return bool(self.all(STRUCK)) and _line_key(path, line) in self.all(STRUCK)

    def forget(self, name: str) -> None:
        """Leave a tombstone for an item's identity, an address, an entry's id or a quote."""
        self.set(FORGOT, _tombstone(name))

    def forgotten(self, *names: str) -> bool:
        tombstones = self.all(FORGOT)
        return bool(tombstones) and any(_tombstone(name) in tombstones for name in names if name)


def _tombstone(name: str) -> str:
    return digest("tombstone", " ".join(name.casefold().split()), length=16)


def _line_key(path: str, line: str) -> str:
    """A line is the same under a newer receipt. On another page, it is about something else."""
    return digest(path, line.partition(" `")[0].strip())
