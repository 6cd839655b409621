"""The text of a page that an audience may read, chosen from the parsed page."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from openbrain.access.marks import PRIVATE_LINE
from openbrain.access.privacy import indent
from openbrain.access.traces import ENTRY_ID, REF
from openbrain.access.visibility import Visibility
from openbrain.text.redact import redact
from openbrain.wiki.entries import Entry
from openbrain.wiki.front_matter import meta_of
from openbrain.wiki.page import Page
from openbrain.wiki.parse import Block, Region, lines_of

_CODE_OR_COMMENT = re.compile(
    r"(?ms)^```.*?(?:^```|\Z)|`[^`\n]*`|(?P<comment><!--.*?(?:-->|\Z)|(?<!\\)%%.*?(?:%%|\Z))"
)
_HEADING = re.compile(r"(#{1,6})\s")


def page_text(page: Page, visible: Visibility) -> str:
    """The page without what is hidden, what is nested under that, comments and secrets."""
    if not visible.limited:
        return page.text
    lines = [line for block in page.blocks for line in lines_of(block)]
    allowed = chain.from_iterable(_verdicts(block, page.path, visible) for block in page.blocks)
    front = page.text.split("\n")[: -len(lines)]
    if (meta := visible.front_matter(page.path)) != meta_of(page):
        front = [
            "---",
            *(f"{key}: {json.dumps(meta[key], ensure_ascii=False)}" for key in meta),
            "---",
        ]
    return redact("\n".join([*front, *_kept(lines, list(allowed))]))


def without_comments(text: str) -> str:
    """Without HTML's and Obsidian's comments, which the owner does not see when they read it.

    Every line keeps its number.
    """
    return _CODE_OR_COMMENT.sub(
        lambda found: "\n" * found[0].count("\n") if found["comment"] else found[0], text
    )


def _kept(lines: Sequence[str], allowed: Sequence[bool]) -> Iterator[str]:
    uncommented = without_comments("\n".join(lines)).split("\n")
    hidden_depth = hidden_level = None
    for typed, line, is_allowed in zip(lines, uncommented, allowed, strict=True):
        if not typed.strip():
            yield ""
            continue
        level = len(heading[1]) if (heading := _HEADING.match(typed)) else None
        if hidden_level is not None and (level is None or level > hidden_level):
            continue
        if hidden_depth is not None and indent(typed) > hidden_depth:
            continue
        hidden_depth = hidden_level = None
        if PRIVATE_LINE.search(typed) and level and not ENTRY_ID.search(typed):
            hidden_level = level
        elif not is_allowed or PRIVATE_LINE.search(typed):
            hidden_depth = indent(typed)
        elif line.strip():
            yield line


def _verdicts(block: Block, path: str, visible: Visibility) -> list[bool]:
    """Whether each line of the block may be shown."""
    lines = lines_of(block)
    if isinstance(block, Region):
        return [True, *_generated(lines[1:-1], path, visible), True]
    if isinstance(block, Entry) and not visible.allows_entry(block):
        return [False] * len(lines)
    # The owner may have pasted a receipt, or reworked one so that it is no longer evidence.
    return [all(map(visible.allows_cited, REF.findall(line))) for line in lines]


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
