"""The three-way merge of one page: its entries by id, and the rest line by line."""

from collections.abc import Collection, Iterator

from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.lines import ID
from openbrain.wiki.merge import merged
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import Region, lines_of
from openbrain.wiki.prose import PLACEHOLDER, merge_lines

ENTRY, REGION = f"{PLACEHOLDER}entry ", f"{PLACEHOLDER}region "

_BOM = "\ufeff"


def merge_page(path: str, base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """Return a text with the changes of both sides, and their lines that clash with ours.

    Clashing prose is kept twice. Where both set one field of an entry, ours wins. Raises
    `PageError` if a text cannot be understood.
    """
    was, mine, other = (WikiPage(path, text) for text in (base, ours, theirs))
    page, clashes = merge_prose(was, mine, other)
    for name in {**_named(was), **_named(other)}:
        before, typed, latest = (_named_entry(side, name) for side in (was, mine, other))
        entry = merged(before, typed, latest)
        if entry is None:
            page.remove(name)
        elif entry != typed:
            page.put(layout.filed(entry))
        if latest and entry and latest.text not in (entry.text, before and before.text):
            clashes.append(latest.written[0])
    for name, region in other.regions.items():
        if name in page.regions or name not in was.regions:
            bodies = [_plain(p.regions.get(name, region).lines[1:-1]) for p in (was, mine, other)]
            page.set_region(name, merge_lines(*bodies)[0])
    return page.text, clashes


def merge_prose(base: WikiPage, ours: WikiPage, theirs: WikiPage) -> tuple[WikiPage, list[str]]:
    """Add to our page what they changed outside entries and generated parts."""
    sections = [{name: e.section for name, e in _named(page).items()} for page in (base, theirs)]
    steady = {ENTRY + name for name, _ in sections[0].items() & sections[1].items()}
    steady |= {REGION + name for name in base.regions.keys() & theirs.regions.keys()}
    was, other = (
        [
            line
            for line in outline_of(page, _named(page))
            if line[:1] != PLACEHOLDER or line in steady
        ]
        for page in (base, theirs)
    )
    fronts = [_plain(page.front[1:-1]) for page in (base, ours, theirs)]
    if was == other and fronts[0] == fronts[2]:
        return ours, []
    front, front_clashes = merge_lines(*fronts)
    body, clashes = merge_lines(was, outline_of(ours, _named(ours)), other)
    fenced = ["---", *front, "---"] if front else []
    text = "\n".join([*fenced, *_filled(body, ours)]).replace("\r\n", "\n")
    if "\r\n" in ours.text:
        text = text.replace("\n", "\r\n")
    return WikiPage(ours.path, _BOM * ours.text.startswith(_BOM) + text), [*front_clashes, *clashes]


def has_own_id(entry: Entry) -> bool:
    """False for a note's bullet that is named only by its words, and so merges better as prose."""
    return entry.kind is not Kind.FACT or bool(ID.search(entry.written[0]))


def outline_of(page: WikiPage, entries: Collection[str]) -> list[str]:
    """List the body's lines, with a placeholder for each generated part and each of `entries`."""
    lines = []
    for block in page.blocks:
        if isinstance(block, Region):
            lines.append(REGION + block.name)
        elif isinstance(block, Entry) and block.id in entries:
            lines.append(ENTRY + block.id)
        else:
            lines += _plain(lines_of(block))
    return lines


def _filled(outline: list[str], page: WikiPage) -> Iterator[str]:
    parts = {ENTRY + name: entry.written for name, entry in page.entries.items()}
    parts |= {REGION + name: region.lines for name, region in page.regions.items()}
    for line in outline:
        yield from parts.pop(line, ()) if line.startswith(PLACEHOLDER) else (line,)


def _named(page: WikiPage) -> dict[str, Entry]:
    return {name: entry for name, entry in page.entries.items() if has_own_id(entry)}


def _named_entry(page: WikiPage, name: str) -> Entry | None:
    entry = page.entries.get(name)
    return entry if entry and has_own_id(entry) else None


def _plain(lines: Collection[str]) -> list[str]:
    return [line.removesuffix("\r") for line in lines]
