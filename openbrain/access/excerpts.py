"""The text of a page that an audience may read, chosen from the parsed page."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from openbrain.access.marks import PRIVATE_LINE
from openbrain.access.privacy import indent
from openbrain.access.traces import ENTRY_ID
from openbrain.access.visibility import Visibility
from openbrain.text.redact import redact
from openbrain.wiki.entries import Entry
from openbrain.wiki.front_matter import meta_of
from openbrain.wiki.lines import REF
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import Block, Region, lines_of

_CODE_OR_COMMENT = re.compile(
    r"(?ms)^```.*?(?:^```|\Z)|`[^`\n]*`|(?P<comment><!--.*?(?:-->|\Z)|(?<!\\)%%.*?(?:%%|\Z))"
)
_WHOLE_BLOCKS = ("paragraph_open", "blockquote_open", "fence", "code_block")
_HEADING = re.compile(r"(#{1,6})\s")


def page_text(page: WikiPage, visible: Visibility) -> str:
    """The page without what is hidden, what is nested under that, comments and secrets."""
    if not visible.limited:
        return page.text
    lines = [line for block in page.blocks for line in _lines(block)]
    allowed = chain.from_iterable(_verdicts(block, page.path, visible) for block in page.blocks)
    front = page.text.split("\n")[: -len(lines)]
    if (meta := visible.front_matter(page.path)) != meta_of(page):
        front = [
            "---",
            *(f"{key}: {json.dumps(meta[key], ensure_ascii=False)}" for key in meta),
            "---",
        ]
    return redact("\n".join([*front, *_kept(lines, list(allowed))]))


def without_marked(text: str) -> str:
    """For a text of the owner's that is no page, such as the brief."""
    lines = text.split("\n")
    return "\n".join(_kept(lines, [True] * len(lines)))


def without_comments(text: str) -> str:
    """Without HTML's and Obsidian's comments, which the owner does not see when they read it.

    Every line keeps its number.
    """
    return _CODE_OR_COMMENT.sub(
        lambda found: "\n" * found[0].count("\n") if found["comment"] else found[0], text
    )


def _kept(lines: Sequence[str], allowed: Sequence[bool]) -> Iterator[str]:
    uncommented = without_comments("\n".join(lines)).split("\n")
    marked, hidden_depth = _marked(lines), None
    for at, (typed, line) in enumerate(zip(lines, uncommented, strict=True)):
        if not typed.strip():
            yield ""
        elif hidden_depth is None or indent(typed) <= hidden_depth:
            hidden_depth = None if allowed[at] and at not in marked else indent(typed)
            if hidden_depth is None and line.strip():
                yield line


def _marked(lines: Sequence[str]) -> set[int]:
    """The lines that a mark covers: its paragraph, list item or quotation, or a heading's part."""
    marks = {at for at, line in enumerate(lines) if PRIVATE_LINE.search(line)}
    if not marks:
        return marks
    from markdown_it import MarkdownIt

    text = "\n".join(line.replace("\r", "") for line in lines)
    blocks = [(t, range(*t.map)) for t in MarkdownIt().enable("table").parse(text) if t.map]
    headings = [(t.tag, span) for t, span in blocks if t.type == "heading_open" and not t.level]
    covered = set(marks)
    for (token, span), (_, inner) in pairwise([*blocks, *blocks[-1:]]):
        opens_it = token.type == "list_item_open" and not marks.isdisjoint(inner)
        if opens_it or (token.type in _WHOLE_BLOCKS and not marks.isdisjoint(span)):
            covered.update(span)
    for tag, span in headings:
        if not (marks.isdisjoint(span) or ENTRY_ID.search(lines[span.start])):
            ends = (later.start for t, later in headings if later.start > span.start and t <= tag)
            covered.update(range(span.start, next(ends, len(lines))))
    return covered


def _lines(block: Block) -> list[str]:
    """One for each line of the file. An entry holds a line that was wrapped as one."""
    return "\n".join(lines_of(block)).split("\n")


def _verdicts(block: Block, path: str, visible: Visibility) -> list[bool]:
    """Whether each line of the block may be shown."""
    lines = _lines(block)
    if isinstance(block, Region):
        return [True, *_generated(lines[1:-1], path, visible), True]
    if isinstance(block, Entry) and not visible.allows_entry(block):
        return [False] * len(lines)
    # The owner may have pasted a receipt, or reworked one so that it is no longer evidence.
    cited = ((line, all(map(visible.allows_cited, REF.findall(line)))) for line in lines_of(block))
    return [is_allowed for line, is_allowed in cited for _ in line.split("\n")]


def _generated(lines: Sequence[str], path: str, visible: Visibility) -> list[bool]:
    """A heading cites nothing, and so is shown only above a line that is."""
    allowed, any_below = [], False
    for line in reversed(lines):
        if _HEADING.match(line) and not (REF.search(line) or ENTRY_ID.search(line)):
            allowed.append(
                any_below and (line.startswith("## ") or visible.allows_words(line, path))
            )
            any_below = any_below and not line.startswith("## ")
        else:
            allowed.append(visible.allows_line(line, path))
            any_below = any_below or allowed[-1]
    return allowed[::-1]
