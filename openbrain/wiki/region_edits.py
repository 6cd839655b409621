"""What the owner did inside a page's generated parts, which are about to be rewritten."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.lines import ID, read_entry
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import Block, Heading, Region, lines_of, parse_blocks

_DELETING_DROPS = ("people/", "projects/", "firms/")
"""`today.md` is left out: to clear a line from the day's list is not to give the loop up."""
_DELETING_STRIKES = (*_DELETING_DROPS, "themes.md")
"""Here a line with a receipt that the owner deletes or rewords is not written again."""


@dataclass
class RegionEdits:
    changed: list[tuple[Entry, Entry]] = field(default_factory=list)
    """The copy of an entry as it was shown, and as it is now."""
    added: list[Entry] = field(default_factory=list)
    """Loops that were typed or pasted under one of the two headings of a person's page."""
    deleted: list[str] = field(default_factory=list)
    """The ids of the loops whose lines are gone."""


def take_edits(draft: Draft, opened: WikiPage) -> RegionEdits:
    """Put the generated parts back as they were shown. Other typing is kept just below them."""
    edits, page = RegionEdits(), draft.page(opened.path)
    text = page.text
    for name, region in page.regions.items():
        was = opened.regions.get(name)
        if was is None or _bare(was.lines) == _bare(region.lines):
            continue
        typed = _sort_out(page.path, was, region, edits)
        if page.path.startswith(_DELETING_DROPS):
            shown = was.mirrors(page.path).values()
            edits.deleted += (e.id for e in shown if e.two_sided and e.id not in text)
        if page.path.startswith(_DELETING_STRIKES):
            for line in set(_bare(was.lines)) - set(_bare(text.split("\n"))):
                if line.endswith("`") and not ID.search(line):
                    draft.ledger.strike(page.path, line)
        page.set_region(name, was.lines[1:-1])
        if typed:
            page.add_after(page.regions[name], typed)
            draft.reload(page.path, page.text)
            page = draft.page(page.path)
    return edits


def heading_above(page: WikiPage, entry: Entry) -> str:
    """The heading that a reader sees above the entry, which may be in a generated part."""
    heading = ""
    for block in page.blocks:
        if isinstance(block, Entry) and block.id == entry.id:
            break
        inner = parse_blocks(page.path, block.lines[1:-1]) if isinstance(block, Region) else [block]
        heading = next((b.section for b in reversed(inner) if isinstance(b, Heading)), heading)
    return heading


def _sort_out(path: str, was: Region, region: Region, edits: RegionEdits) -> list[str]:
    """Add to `edits` what bears on a loop, and return the other lines that are new."""
    mirrors, known, typed = was.mirrors(path), set(_bare(was.lines)), list[str]()
    for block in parse_blocks(path, region.lines[1:-1]):
        if isinstance(block, Entry) and (shown := mirrors.get(block.id)):
            turned = block.section != shown.section and layout.direction_under(block.section)
            edits.changed.append((shown, replace(block, direction=turned or block.direction)))
        elif not _is_under_loops(path, block):
            typed += (x for x in lines_of(block) if x.strip() and x.rstrip() not in known)
        elif isinstance(block, Entry) and block.written[0].rstrip() not in known:
            edits.added.append(read_entry(block.written, path, block.section, Kind.COMMITMENT))
    return typed


def _is_under_loops(path: str, block: Block) -> bool:
    """Whether it is one of the two headings of a person's loops, or a loop under one."""
    if isinstance(block, str | Region) or not path.startswith("people/"):
        return False
    other_kind = isinstance(block, Entry) and ID.search(block.written[0]) and not block.two_sided
    return layout.direction_under(block.section) is not None and not other_kind


def _bare(lines: Iterable[str]) -> list[str]:
    return [line.rstrip() for line in lines]
