"""A page's title and front matter, however the owner typed them."""

from collections.abc import Mapping
from typing import Any

from openbrain.text.clean import one_line
from openbrain.wiki.escape import unescape
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import Heading, PageError


def title_of(page: WikiPage) -> str:
    headings = (block for block in page.blocks if isinstance(block, Heading) and not block.section)
    if heading := next(headings, None):
        return one_line(unescape(heading.line.lstrip("#")))
    name = page.path.rpartition("/")[2].removesuffix(".md")
    return one_line(next(iter(texts(meta_of(page).get("title"))), name))


def meta_of(page: WikiPage) -> Mapping[str, Any]:
    """The front matter, or nothing if it is not YAML."""
    try:
        return page.meta
    except PageError:
        return {}


def texts(value: object) -> list[str]:
    """A value of the front matter, whether it was written as one text or as a list."""
    return [
        text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str)
    ]
