"""The headings and links in a Markdown text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from openbrain.text.words import words
from openbrain.wiki.escape import unescape
from openbrain.wiki.lines import ID

_HEADING = re.compile(r"(#{1,6})\s+(\S.*)")
_FENCE = re.compile(r"\s{0,3}(```|~~~)")
_LINK = re.compile(
    r"(?<!\\)\]\(<?(?P<path>[^\s()<>#:]{1,500}\.md)[#\s>)]|\[\[(?P<name>[^\[\]|#\n]{1,500})[\]|#]"
)


class HeadedPart(NamedTuple):
    level: int
    title: str
    lines: list[str]
    """From its heading to the next one of its level or above."""

    def is_named(self, name: str) -> bool:
        """By its title or its anchor, in any letter case."""
        return words(name) == words(self.title)


class Link(NamedTuple):
    target: str
    by_name: bool
    """Written as `[[name]]`, not as a path."""


def sections(text: str) -> list[HeadedPart]:
    found: list[HeadedPart] = []
    open_ones: list[HeadedPart] = []
    for line, in_code in _lines(text):
        if not in_code and (heading := _HEADING.match(line)):
            title = unescape(ID.sub("", heading[2]).rstrip("# \t"))
            found.append(HeadedPart(len(heading[1]), title, []))
            open_ones = [*(s for s in open_ones if s.level < found[-1].level), found[-1]]
        for section in open_ones:
            section.lines.append(line)
    return found


def without_bare_headings(text: str) -> str:
    """A heading stays only if there is text under it."""
    kept: list[str] = []
    waiting: dict[int, str] = {}
    for line, in_code in _lines(text):
        if not in_code and (heading := _HEADING.match(line)):
            level = len(heading[1])
            waiting = {above: old for above, old in waiting.items() if above < level}
            waiting[level] = line
        elif line.strip():
            kept += [*waiting.values(), line]
            waiting = {}
    return "\n".join(kept)


def links(text: str) -> Iterator[Link]:
    """To other pages. Web addresses and code are left out."""
    for line, in_code in _lines(text):
        for found in () if in_code else _LINK.finditer(line):
            yield Link((found["path"] or found["name"]).strip(), by_name=not found["path"])


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is in a code block."""
    fence = None
    for line in text.splitlines():
        if (mark := _FENCE.match(line)) and fence in (None, mark[1]):
            fence = None if fence else mark[1]
        yield line, fence is not None
