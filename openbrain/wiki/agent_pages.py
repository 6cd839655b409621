"""Pages that an agent wrote. Its text stands in a quotation, so no line passes for an entry."""

import re
from datetime import date

from openbrain.errors import UsageError
from openbrain.text.digest import digest
from openbrain.wiki import layout
from openbrain.wiki.escape import escape, escape_inline
from openbrain.wiki.front_matter import meta_of, texts
from openbrain.wiki.page import WikiPage

FOLDER = "notes/agents"
WRITING = "write a page"
"""How the subject of such a commit ends."""

_ACTIVE = ("html_block", "html_inline", "image")


def is_agent_page(path: str) -> bool:
    return path.startswith(f"{FOLDER}/") and not layout.is_listing(path)


def agent_of(page: WikiPage) -> str:
    """The agent that wrote it, or nothing."""
    return "".join(texts(meta_of(page).get("agent"))) if is_agent_page(page.path) else ""


def is_as_written(page: WikiPage) -> bool:
    """False once the owner has changed its text or added to it."""
    return not page.entries and texts(meta_of(page).get("written")) == [_digest(page)]


def compose(title: str, markdown: str, agent: str, day: date, *, private: bool) -> WikiPage:
    """Raises `UsageError` for what a viewer would load or run."""
    lines = [f"# {escape(title)}", "", f"Written by agent {escape_inline(agent)} on {day}.", ""]
    page = WikiPage(
        layout.page_for(FOLDER, title), "\n".join([*lines, *_quoted(markdown, title), ""])
    )
    page.set_meta(type="note", title=title, description=f"Written by agent {agent}.", agent=agent)
    page.set_meta(written=_digest(page), **({"private": "true"} if private else {}))
    return page


def _digest(page: WikiPage) -> str:
    return "w" + digest(*page.prose.split(), length=9)


def _quoted(markdown: str, title: str) -> list[str]:
    """Headings stay outside the quotation, so that the page has an outline."""
    from markdown_it import MarkdownIt

    parser, lines = MarkdownIt().enable("table"), markdown.strip().split("\n")
    quoted = {at: f"> {line}".rstrip() for at, line in enumerate(lines)}
    tokens = parser.parse("\n".join(lines))
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            heading, (start, end) = tokens[at + 1].content, token.map
            quoted.update(dict.fromkeys(range(start, end), ""))
            if heading.casefold() != title.casefold():
                quoted[start] = f"\n{'#' * max(2, int(token.tag[1]))} {escape(heading)}\n"
    text = re.sub(r"(?m)^>\n(?=\n|\Z)|(?<=\n\n)(?:>\n)+", "", "\n".join(["", *quoted.values(), ""]))
    parts = (part for token in parser.parse(text) for part in (token, *(token.children or ())))
    if any(p.type in _ACTIVE or (p.type == "text" and "![[" in p.content) for p in parts):
        raise UsageError("A page can hold no HTML and no image.", "Put such text in backticks.")
    return re.sub(r"\n{3,}", "\n\n", text).strip().split("\n")
