"""One page, and edits to it that touch only the lines they must."""

import json
import re
from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from openbrain.text.clean import one_line
from openbrain.text.digest import digest
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.escape import escape
from openbrain.wiki.kinds import Template
from openbrain.wiki.lines import write_entry
from openbrain.wiki.parse import (
    REGION_END,
    Block,
    Heading,
    PageError,
    Region,
    front_matter_length,
    lines_of,
    parse_blocks,
)
from openbrain.wiki.private_mark import is_marked

MAX_YAML_VALUES = 2000

_REVISION = re.compile(r"""^revision: *["']?([a-z0-9]+)""", re.M)
_TEMPLATE_FIELD = re.compile(r"\{\{[^{}\n]*\}\}|<%[^%\n]*%>")
"""What Obsidian's templates hold in place of a value. It is not YAML until it is filled in."""


def revision_of(text: str) -> str | None:
    """The stamp of OpenBrain's last write. An older one shows that an editor saved a stale copy."""
    found = _REVISION.search(text.partition("\n---")[0])
    return found and found[1]


class WikiPage:
    def __init__(self, path: str, text: str) -> None:
        """Raises `PageError` if the text cannot be understood."""
        self.path = path
        self._mark = "\ufeff" if text.startswith("\ufeff") else ""
        front, blocks = _parse(path, text.removeprefix(self._mark))
        self._front, self.blocks = list(front), list(blocks)
        self._return = "\r" if text.partition("\n")[0].endswith("\r") else ""
        self.entries = {block.id: block for block in blocks if isinstance(block, Entry)}

    @classmethod
    def new(cls, path: str, template: Template) -> "WikiPage":
        sections = "".join(f"\n## {section}\n" for section in template.sections)
        page = cls(path, f"# {escape(template.title)}\n{sections}")
        if not layout.is_listing(path):
            page.set_meta(type=template.type, title=template.title)
            page.set_meta(description=template.description)
        return page

    @property
    def text(self) -> str:
        return self._mark + "\n".join([*self._front, *self._body()])

    @property
    def front(self) -> list[str]:
        """The lines of the front matter, with its fences but without the revision."""
        return [line for line in self._front if not line.startswith("revision:")]

    @property
    def prose(self) -> str:
        """The text that is neither front matter, an entry nor generated."""
        blocks = (block for block in self.blocks if isinstance(block, str | Heading))
        return "\n".join(line.removesuffix("\r") for block in blocks for line in lines_of(block))

    @property
    def meta(self) -> Mapping[str, Any]:
        """The front matter. Raises `PageError` if it is not YAML."""
        return _load_yaml(self.path, "\n".join(self._front[1:-1]))

    @property
    def private(self) -> bool:
        return is_marked(self.text)

    def set_meta(self, **values: str | Sequence[str]) -> None:
        """Set keys of the front matter, and leave the others as they are."""
        front = self._front = self._front or self._own(["---", "---"])
        for key, value in values.items():
            at = next((i for i, line in enumerate(front) if line.startswith(f"{key}:")), None)
            start = end = len(front) - 1 if at is None else at
            if at is not None:
                end = next(i for i in range(at + 1, len(front)) if not re.match(r"\s|- ", front[i]))
            front[start:end] = self._own([f"{key}: {_yaml(value)}"])

    def stamp(self) -> None:
        if not layout.is_listing(self.path):
            if not self._front:
                self.set_meta(type=layout.template(self.path).type)
            self.set_meta(revision="r" + digest(*self.front, *self._body(), length=9))

    def put(self, entry: Entry) -> None:
        """Change the entry where it stands, or add it to its section."""
        entry = replace(entry, written=tuple(self._own(write_entry(entry))))
        old = self.entries.get(entry.id)
        if old and old.section == entry.section:
            self.blocks[self._position(old)] = entry
        else:
            self.remove(entry.id)
            self._insert(entry)
        self.entries[entry.id] = entry

    def remove(self, entry_id: str) -> None:
        if old := self.entries.pop(entry_id, None):
            at = self._position(old)
            del self.blocks[at]
            if 0 < at < len(self.blocks) and self._blank(at - 1) and self._blank(at):
                del self.blocks[at - 1]

    @property
    def regions(self) -> dict[str, Region]:
        return {block.name: block for block in self.blocks if isinstance(block, Region)}

    def set_region(self, name: str, lines: Iterable[str], *, section: str = "") -> None:
        """Rewrite a generated part. A new one goes at the end of `section`."""
        body = [f"<!-- generated: {name} -->", *lines, REGION_END]
        region = Region(name, tuple(self._own(body)))
        if old := self.regions.get(name):
            self.blocks[self._position(old)] = region
        else:
            end = self._section(section).stop
            self.blocks[end:end] = [self._return, region]

    def add_after(self, block: Block, added: Sequence[Block]) -> None:
        at = self._position(block) + 1
        self.blocks[at:at] = [self._return, *added]

    def _insert(self, entry: Entry) -> None:
        span, gap = self._section(entry.section), [self._return] * (entry.kind is Kind.QUESTION)
        peers = [(at, block) for at in span if isinstance(block := self.blocks[at], Entry)]
        # A line that the owner typed has no place in the order, so nothing is sorted against it.
        ordered = [pair for pair in peers if pair[1].evidence or pair[1].on]
        place = bisect(ordered, layout.order(entry), key=lambda pair: layout.order(pair[1]))
        if place < len(ordered):
            self.blocks[ordered[place][0] : ordered[place][0]] = [entry, *gap]
        elif peers:
            self.blocks[peers[-1][0] + 1 : peers[-1][0] + 1] = [*gap, entry]
        else:
            self.blocks[span.stop : span.stop] = [self._return, entry]

    def _section(self, name: str) -> range:
        """The blocks under a heading, less blank lines at the end. A missing heading is added."""
        self._end_with_newline()
        headings = [i for i, block in enumerate(self.blocks) if isinstance(block, Heading)]
        starts = headings if name else [i for i in headings if self._section_at(i)]
        start = next((i + 1 for i in starts if self._section_at(i) == name), None if name else 0)
        if start is None:
            heading = Heading(f"## {name}{self._return}", name)
            self.blocks[-1:-1] = [heading] if self._blank(-2) else [self._return, heading]
            return self._section(name)
        stop = next((i for i in starts if i >= start), len(self.blocks))
        while stop > start and self._blank(stop - 1):
            stop -= 1
        return range(start, stop)

    def _end_with_newline(self) -> None:
        if self.blocks[-1:] != [""] or len(self.blocks) < 2:
            self.blocks.append("")

    def _section_at(self, at: int) -> str | None:
        block = self.blocks[at]
        return block.section if isinstance(block, Heading) else None

    def _position(self, block: Block) -> int:
        return next(at for at, other in enumerate(self.blocks) if other is block)

    def _blank(self, at: int) -> bool:
        block = self.blocks[at]
        return isinstance(block, str) and not block.strip()

    def _body(self) -> list[str]:
        return [line for block in self.blocks for line in lines_of(block)]

    def _own(self, lines: Iterable[str]) -> list[str]:
        """With this page's kind of line end."""
        return [line.removesuffix("\r") + self._return for line in lines]


_parsed: dict[str, tuple[str, tuple[str, ...], tuple[Block, ...]]] = {}


def _parse(path: str, text: str) -> tuple[tuple[str, ...], tuple[Block, ...]]:
    """Each path's last text is remembered, since a run opens the wiki once a batch."""
    known = _parsed.get(path)
    if known is None or known[0] != text:
        lines = text.split("\n")
        length = front_matter_length(path, lines)
        known = _parsed[path] = (
            text,
            tuple(lines[:length]),
            tuple(parse_blocks(path, lines, length)),
        )
    return known[1:]


@lru_cache(maxsize=4096)
def _load_yaml(path: str, source: str) -> Mapping[str, Any]:
    import yaml

    # The parser in C has no limit of its own on nesting, and would overflow the stack.
    if len(re.findall(r"[\[{]|[-?:]\s", source)) > MAX_YAML_VALUES:
        raise PageError(path, 1, f"the front matter has more than {MAX_YAML_VALUES:,} values")
    try:
        loaded = yaml.load(_TEMPLATE_FIELD.sub("field", source), yaml.CBaseLoader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "it cannot be read")
        line = mark.line + 2 if mark else 1
        raise PageError(path, line, f"the front matter is not YAML: {problem}") from None
    if not isinstance(loaded, dict):
        raise PageError(path, 2, "the front matter is not a list of `key: value` lines")
    return loaded


def _yaml(value: str | Sequence[str]) -> str:
    """JSON is YAML, and quotes whatever could be taken for syntax."""
    if not isinstance(value, str):
        return f"[{', '.join(map(_yaml, value))}]"
    if re.fullmatch(r"(?!(true|false|null|yes|no|on|off|y|n)$)[a-z][a-z0-9]*", value):
        return value
    quoted = json.dumps(one_line(value), ensure_ascii=False)
    return re.sub("[<^\\[\\]\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
