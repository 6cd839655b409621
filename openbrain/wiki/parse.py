"""Reading a page into blocks that join back to the very same text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from openbrain.errors import OpenBrainError
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind, Status, entry_id
from openbrain.wiki.lines import BOX, BULLET, ID, QUESTION, read_entry, whole_line

MAX_ENTRY_LINE = 20_000

REGION_START = re.compile(r"<!-- generated: ([\w-]+) -->\s*")
REGION_END = "<!-- end of generated -->"
_REGION = re.compile(r"(?m)^<!-- generated: [\w-]+ -->\r?\n(?:(?!\s*<!--).*\n)*+<!-- end of gen")
_HEADING = re.compile(r"(#{1,2})\s")
_FENCE = re.compile(r"\s{0,3}(```++|~~~++)[^`]*+$")
_CONFLICT = re.compile(r"(<{7}|>{7})(\s|$)")
_RULE = re.compile(r"[-*_\s]*")


class PageError(OpenBrainError):
    """A page cannot be understood, and so is left as it is."""

    def __init__(self, page: str, line: int, cause: str, fix: str = "Correct that line") -> None:
        super().__init__(
            f"{page}, line {line}: {cause.rstrip('.')}.",
            f"{fix}; the page is left untouched until then.",
        )
        self.page = page


@dataclass(frozen=True)
class Heading:
    line: str
    section: str
    """Empty for the page's title."""


@dataclass(frozen=True)
class Region:
    """Lines that code rewrites, between and including two marker comments."""

    name: str
    lines: tuple[str, ...]

    def mirrors(self, page: str) -> dict[str, Entry]:
        """The copies of entries that it lists, by id."""
        blocks = parse_blocks(page, self.lines[1:-1])
        return {b.id: b for b in blocks if isinstance(b, Entry) and ID.search(b.written[0])}


Block = str | Heading | Region | Entry


def lines_of(block: Block) -> Sequence[str]:
    """Without the line feed, but with the carriage return of a line that had one."""
    if isinstance(block, Entry):
        return block.written
    if isinstance(block, Region):
        return block.lines
    return (block if isinstance(block, str) else block.line,)


def front_matter_length(page: str, lines: Sequence[str]) -> int:
    """In lines, counting both fences."""
    if lines[0].rstrip() != "---":
        return 0
    for number, line in enumerate(lines[1:], start=2):
        if line.rstrip() == "---":
            return number
    raise PageError(page, 1, "the front matter is never closed with ---")


def parse_blocks(page: str, lines: Sequence[str], start: int = 0) -> list[Block]:
    for number, line in enumerate(lines, start=1):
        if _CONFLICT.match(line):
            raise PageError(page, number, "it holds a merge conflict")
        if "\r" in line[:-1].rstrip("\r"):
            raise PageError(page, number, "its lines end in a bare carriage return, not LF or CRLF")
    return _without_twins(list(_blocks(page, lines, start)))


def may_have(page: str, text: str, kind: Kind) -> bool:
    """False if the page has no entry of this kind. That is far quicker to see than to parse it."""
    if kind is layout.typed_kind(page, boxed=False) or page == layout.QUESTIONS:
        return True
    own = text if "```" in text or "~~~" in text else _REGION.sub("", text)
    boxed = kind is layout.typed_kind(page, boxed=True) and re.search(r"\[.{0,2}\]", own)
    return bool(boxed) or f"^{kind}-" in own


def _blocks(page: str, lines: Sequence[str], at: int) -> Iterator[Block]:
    section = ""
    while at < len(lines):
        line, end = lines[at], at + 1
        if fence := _FENCE.match(line):
            end = _closing(page, lines, at, fence[1], "code block")
            yield from lines[at:end]
        elif region := REGION_START.fullmatch(line):
            end = _closing(page, lines, at, REGION_END, "generated part")
            yield Region(region[1], tuple(lines[at:end]))
        elif heading := _HEADING.match(line):
            name = line[heading.end() :].strip().rstrip("#: ")
            name = layout.section_named(page, name)
            section = name if heading[1] == "##" else ""
            yield Heading(line, section)
        elif entry := _entry(page, lines, at, section):
            end = at + sum(1 + part.count("\n") for part in entry.written)
            yield entry
        else:
            yield line
        at = end


def _closing(page: str, lines: Sequence[str], at: int, marker: str, what: str) -> int:
    for end in range(at + 1, len(lines)):
        if lines[end].strip().startswith(marker):
            return end + 1
    raise PageError(page, at + 1, f"this {what} is never closed with {marker}")


def _kind(page: str, line: str) -> Kind | None:
    """What kind of entry the line starts, if any."""
    lead = QUESTION.match(line) or BULLET.match(line)
    if not lead or layout.is_listing(page):
        return None
    if marked := ID.search(line):
        return Kind(marked[1][0])
    box = BOX.match(line, lead.end())
    if _RULE.fullmatch(line, (box or lead).end()):
        return None
    if lead.re is QUESTION:
        return Kind.QUESTION if page == layout.QUESTIONS else None
    if line[0].isspace() and not box:
        return None
    return layout.typed_kind(page, boxed=bool(box))


def _lines_of_entry(lines: Sequence[str], at: int) -> tuple[str, ...]:
    """A list item owns the indented lines under it, and a question all up to the next heading."""
    question, owned = bool(QUESTION.match(lines[at])), [whole_line(lines, at)]
    number, end = at + 1 + owned[0].count("\n"), 1
    while number < len(lines):
        line = whole_line(lines, number)
        if ID.search(line) or line.startswith("<!--") or re.match(r"#{1,3}\s", line):
            break
        if line.strip() and not (question or _indent(line) > _indent(lines[at])):
            break
        owned.append(line)
        number, end = number + 1 + line.count("\n"), len(owned) if line.strip() else end
    return tuple(owned[:end])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _entry(page: str, lines: Sequence[str], at: int, section: str) -> Entry | None:
    """Read the entry that starts at this line, if one does."""
    if not (kind := _kind(page, whole_line(lines, at))):
        return None
    written = _lines_of_entry(lines, at)
    for number, line in enumerate(written, start=at + 1):
        if len(line) > MAX_ENTRY_LINE:
            raise PageError(page, number, f"it is longer than {MAX_ENTRY_LINE:,} characters")
    try:
        return read_entry(written, page, section, kind)
    except ValueError as error:
        raise PageError(page, at + 1, str(error)) from None


def _without_twins(blocks: list[Block]) -> list[Block]:
    """A line that was copied to make a new one gets an id of its own."""
    entries = [(at, block) for at, block in enumerate(blocks) if isinstance(block, Entry)]
    seen = Counter[str]()
    for at, entry in sorted(entries, key=lambda pair: _newness(pair[1])):
        if seen[entry.id]:
            copy = entry_id(entry.kind, "copy", entry.text, str(seen[entry.id]))
            blocks[at] = replace(entry, id=copy)
        seen[entry.id] += 1
    return blocks


def _newness(entry: Entry) -> tuple[bool, ...]:
    """The original has the evidence, or else carries the id, or else was finished earlier."""
    return not entry.evidence, f"^{entry.id}" not in entry.written[0], entry.status is Status.OPEN
