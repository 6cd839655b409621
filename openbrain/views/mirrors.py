"""Entries shown away from their own page."""

from dataclasses import replace

from openbrain.wiki.entries import Entry, Kind, Party
from openbrain.wiki.escape import link
from openbrain.wiki.lines import mirror


def mirrored(entry: Entry, page: str) -> list[str]:
    """A short `mirror`. Only what the owner changes in it is sent back, so nothing is lost."""
    if party := entry.party:
        linked = "" if party.page == page else party.page
        entry = replace(entry, party=Party(party.name or party.address, page=linked))
    if entry.kind in (Kind.QUESTION, Kind.FIND):
        entry = replace(entry, on=None)
    return list(mirror(entry, page))


def and_more(number: int, target: str, page: str) -> str:
    return f"- {link(f'and {number:,} more', target, page)}"


def under(heading: str, lines: list[str]) -> list[str]:
    """A section, or nothing if it would be empty. It starts with its own blank line."""
    return ["", f"## {heading}", "", *lines] if lines else []
