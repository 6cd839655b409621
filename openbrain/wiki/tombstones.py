"""The ledger's tombstones and purges, which only ever grow, wherever they are found."""

import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count

from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.wiki import forgotten, ledger
from openbrain.wiki.ledger import FORGOT, Ledger
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError

PURGE = "purge"
SPARE = "tombstones"
"""A copy in `backups/`, for when the wiki is lost before the next backup."""


def purges(of: Ledger) -> set[str]:
    return set(of.all(PURGE))


def count_purge(present: Ledger) -> None:
    """Each has a random name, so that two machines that purge once each do not seem to agree."""
    present.set(PURGE, uuid.uuid4().hex[:12])


def lacks(old: Ledger, present: Ledger) -> bool:
    return bool(present.all(FORGOT).keys() - old.all(FORGOT).keys())


def absorb(into: Ledger, others: Iterable[Ledger]) -> None:
    for other in others:
        for what in (FORGOT, PURGE):
            for key, value in other.all(what).items():
                into.set(what, key, value)


def keep_spare(home: Home, present: Ledger) -> None:
    spare = Ledger()
    absorb(spare, [present])
    write_atomically(home.backups / SPARE, spare.text.encode())


def forget_page(present: Ledger, path: str) -> None:
    """A later page may take the same path, so each time that it goes has its own tombstone."""
    present.forget(_next_tombstone(present, path))


def gone_since(old: Ledger, present: Ledger) -> forgotten.Gone:
    return lambda path: present.forgotten(_next_tombstone(old, path))


def _next_tombstone(of: Ledger, path: str) -> str:
    names = (f"{path} {time}" if time else path for time in count())
    return next(name for name in names if not of.forgotten(name))


def applied(texts: Mapping[str, str], present: Ledger) -> dict[str, str]:
    """Return an older wiki as it would be had it known the present tombstones.

    `texts` has its own ledger. Every entry that goes gets a tombstone in `present`.
    """
    old = Ledger(texts.get(ledger.PATH, ""))
    if not lacks(old, present):
        return dict(texts)
    pages = []
    for path in texts.keys() - {ledger.PATH}:
        with suppress(PageError):  # committed by hand in a broken state, so it cannot be cleaned
            pages.append(WikiPage(path, texts[path]))
    pages.sort(key=lambda page: page.path)
    return {**forgotten.pages_left(pages, present, gone_since(old, present)), ledger.PATH: old.text}


def version_left(path: str, text: str, its_ledger: str, present: Ledger) -> str | None:
    """Return what may be shown of a page's old version, or None if nothing may.

    Until a purge, git holds all that was forgotten. `its_ledger` is that of the version's commit.
    """
    return applied({path: text, ledger.PATH: its_ledger}, Ledger(present.text)).get(path)
