"""Finds the mail, notes, transcripts and calendars on this machine. It opens none of them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from platformdirs import user_config_path

from openbrain.config.home import Home

_PLACES = (
    ("mail", "Apple Mail", "Library/Mail"),
    ("mail", "Thunderbird", "Library/Thunderbird/Profiles/*/*Mail"),
    ("mail", "Thunderbird", ".thunderbird/*/*Mail"),
    ("mail", "Thunderbird", "snap/thunderbird/common/.thunderbird/*/*Mail"),
    ("mail", "Evolution", ".local/share/evolution/mail/local"),
    ("mail", "Mail", "Maildir"),
    ("mail", "Mail", "Mail"),
    ("mail", "Mail", ".mail"),
    ("mail", "Google Takeout", "Takeout/Mail"),
    ("mail", "Google Takeout", "Downloads/Takeout/Mail"),
    ("mail", "Mail", "Downloads/*.mbox"),
    ("notes", "Obsidian", "Library/Mobile Documents/iCloud~md~obsidian/Documents/*/"),
    ("notes", "Notes", "[Nn]otes"),
    ("notes", "Notes", "Documents/[Nn]otes"),
    ("meetings", "Zoom transcripts", "Documents/Zoom"),
)
"""Each one's kind of source, its name in a menu, and a pattern below the user's home."""
_VAULT_MARKS = {".obsidian": "Obsidian", "logseq/config.edn": "Logseq"}
_CALENDARS = (
    "Library/Calendars",
    ".calendars",
    ".local/share/calendars",
    ".local/share/evolution/calendar",
)


@dataclass(frozen=True)
class Place:
    """Something that could be a source."""

    kind: str
    program: str
    path: Path

    def __str__(self) -> str:
        inside = self.path.is_relative_to(Path.home())
        shown = Path("~", self.path.relative_to(Path.home())) if inside else self.path
        return f"{self.program} in {shown}"


class _Vault(msgspec.Struct):
    path: str


class _Obsidian(msgspec.Struct):
    vaults: dict[str, _Vault] = {}


def places(home: Home) -> list[Place]:
    """List each place once. The brain's own wiki is none, though it may be a vault."""
    found: dict[Path, Place] = {}
    for place in (*_vaults(), *_usual(), *_calendars()):
        if os.path.exists(place.path):  # noqa: PTH110 - Path.exists raises where access is denied
            found.setdefault(place.path.resolve(), place)
    others = (p for real, p in found.items() if not real.is_relative_to(home.path.resolve()))
    return sorted(others, key=lambda place: place.kind != "mail")


def _usual() -> Iterator[Place]:
    for kind, program, pattern in _PLACES:
        yield from (Place(kind, program, path) for path in _matching(pattern))


def _vaults() -> Iterator[Place]:
    listing = user_config_path("obsidian", appauthor=False, roaming=True) / "obsidian.json"
    with suppress(OSError, ValueError, msgspec.DecodeError):
        for vault in msgspec.json.decode(listing.read_bytes(), type=_Obsidian).vaults.values():
            yield Place("notes", "Obsidian", Path(vault.path))
    for mark, program in _VAULT_MARKS.items():
        for path in (*_matching(f"*/{mark}"), *_matching(f"Documents/*/{mark}")):
            yield Place("notes", program, path.parents[mark.count("/")])


def _calendars() -> Iterator[Place]:
    """Newer Macs keep their calendars in a database, so the folder alone proves nothing."""
    for folder in _CALENDARS:
        if _matching(f"{folder}/**/*.ics"):
            yield Place("calendar", "Calendar", Path.home() / folder)


def _matching(pattern: str) -> list[Path]:
    try:
        return sorted(Path.home().glob(pattern))
    except OSError:  # a folder that this terminal may not look into
        return []
