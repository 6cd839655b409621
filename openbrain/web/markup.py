"""A wiki page as HTML. HTML in a page stays text, and no image is ever loaded."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache, partial
from itertools import groupby
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict
from markupsafe import Markup, escape

from openbrain.actions.pages import LinkTargets
from openbrain.text.words import words
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.lines import BOX, BULLET, ID, QUESTION
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import Block, Heading, Region, lines_of, parse_blocks

_CODE_OR_COMMENT = re.compile(r"(?ms)(^```.*?(?:^```|\Z)|`[^`\n]*`)|<!--.*?(?:-->|\Z)")
_NAMED_LINK = re.compile(r"\[\[([^\[\]|\n]{1,500})(?:\|([^\[\]\n]{1,500}))?\]\]")
_REF = re.compile(rf"[a-z]+:[a-z2-7]{{12}}|[{''.join(Kind)}]-[a-z0-9]{{10}}")
_DATED = re.compile(r"(\d{4}-\d\d-\d\d)[,:] ")
_PLAIN = re.compile(r"[^\\`*_~\[<&]*")
_ELSEWHERE = re.compile(r"(?i)https?://|mailto:")

Address = Callable[[str, str], str | None]
"""The link, if there is one, from a page to another page, an item's ref or an entry's id."""


@dataclass(frozen=True)
class TypesetEntry:
    """An entry, with the Markdown of its lines rendered."""

    entry: Entry
    title: Markup
    details: list[Markup]
    notes: Markup


class Typesetter:
    def __init__(
        self, targets: LinkTargets, address: Address, editor: Address | None = None
    ) -> None:
        """`editor` gives the link for a page that is not there, from its path and title."""
        self._editor = editor
        self._targets = targets
        self._address = address
        self._inline = cache(self._render_inline)

    def parts(self, page: WikiPage) -> Iterator[Markup | list[TypesetEntry]]:
        """Prose and lists of entries, in order, without the page's title."""
        title = next((b for b in page.blocks if isinstance(b, Heading) and not b.section), None)
        blocks = (inner for b in page.blocks if b is not title for inner in _opened(page, b))
        for listed, group in groupby(blocks, _is_listed):
            if listed:
                yield [self._shown(page.path, b) for b in group if isinstance(b, Entry)]
            elif html := self._prose(page.path, [line for b in group for line in lines_of(b)]):
                yield html

    def _shown(self, path: str, entry: Entry) -> TypesetEntry:
        line = ID.sub("", entry.written[0])
        for lead in (QUESTION if line.startswith("#") else BULLET, BOX):
            line = line[found.end() :] if (found := lead.match(line)) else line
        title, *details = (self._inline(path, text) for text in line.split(" · "))
        notes = [note.removeprefix("  ") for note in entry.notes]
        return TypesetEntry(entry, title, details, self._prose(path, notes))

    def _prose(self, path: str, lines: Sequence[str]) -> Markup:
        # The wiki takes a no-break space after `#` for a heading's; Markdown does not.
        text = _uncommented("\n".join(lines)).replace("#\N{NO-BREAK SPACE}", "# ")
        return Markup(_MARKDOWN.render(text, self._context(path)) if text.strip() else "")

    def _render_inline(self, path: str, text: str) -> Markup:
        if _PLAIN.fullmatch(text):  # most are, and a page may have thousands
            return escape(text.strip())
        tokens = _inline_tokens(text)
        return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, self._context(path)))

    def _context(self, path: str) -> EnvType:
        links = {"link": self._link, "unwritten": self._unwritten, "address": self._address}
        return {name: partial(find, path) for name, find in links.items()}

    def _unwritten(self, path: str, href: str) -> str | None:
        wanted = self._targets.unwritten(path, href)
        return self._editor(*wanted) if self._editor and wanted else None

    def _link(self, path: str, href: str) -> str | None:
        """None for a page that is not there, and for any scheme that could run something."""
        if _ELSEWHERE.match(href):
            return href
        target, _, heading = href.removesuffix("]]").partition("#")
        anchor = f"#{_anchor(unquote(heading))}" if heading else ""
        if not target.removeprefix("[["):
            return anchor or None
        page = self._targets.page(path, href)
        found = page and self._address(path, page)
        return found and found + anchor


@lru_cache(maxsize=4096)
def _inline_tokens(text: str) -> list[Token]:
    """A change to a page leaves most of its lines as they were."""
    return _MARKDOWN.parseInline(_uncommented(text).strip())


def _opened(page: WikiPage, block: Block) -> Sequence[Block]:
    return parse_blocks(page.path, block.lines[1:-1]) if isinstance(block, Region) else [block]


def _is_listed(block: Block) -> bool:
    """A plain list item of the owner's is left to Markdown, which knows numbers and nesting."""
    return isinstance(block, Entry) and bool(
        block.kind in (Kind.COMMITMENT, Kind.QUESTION) or ID.search(block.written[0])
    )


def _uncommented(text: str) -> str:
    return _CODE_OR_COMMENT.sub(r"\1", text)


def _anchor(heading: str) -> str:
    return "-".join(["h", *words(heading)])


def _named_link(state: StateInline, silent: bool) -> bool:
    """`[[Name]]` and `[[Name|words]]`, as Obsidian writes them."""
    found = _NAMED_LINK.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("link_open", "a", 1).attrSet("href", f"[[{found[1]}]]")
        state.push("text", "", 0).content = found[2] or found[1]
        state.push("link_close", "a", -1)
    state.pos = found.end() if found else state.pos
    return bool(found)


class _Renderer(RendererHTML):
    """markdown-it calls the method that is named after each kind of token."""

    def link_open(self, tokens: Sequence[Token], idx: int, _: OptionsDict, env: EnvType) -> str:
        typed = str(tokens[idx].attrs["href"])
        if href := env["link"](typed):
            return f'<a href="{escapeHtml(href)}">'
        if href := env["unwritten"](typed):
            return f'<a class="unwritten" href="{escapeHtml(href)}" title="Write this page">'
        return "<a>"

    def text(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        """A day that starts a line, as in a timeline, is set apart."""
        content = tokens[idx].content
        if idx == 0 and (dated := _DATED.match(content)):
            with suppress(ValueError):
                day, rest = date.fromisoformat(dated[1]), escapeHtml(content[dated.end() :])
                return f'<time datetime="{day}">{day.day} {day:%b %Y}</time> {rest}'
        return escapeHtml(content)

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        return f'<span class="tag">image</span> {escapeHtml(tokens[idx].content)}'

    def code_inline(
        self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType
    ) -> str:
        ref = tokens[idx].content
        if href := _REF.fullmatch(ref) and env["address"](ref):
            kind = ref.partition(":")[0] if ":" in ref else "entry"
            return f'<a class="tag" href="{escapeHtml(href)}" title="{ref}">{kind}</a>'
        return super().code_inline(tokens, idx, options, env)

    def heading_open(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        return f'<{tokens[idx].tag} id="{_anchor(tokens[idx + 1].content)}">'

    def td_open(self, tokens: Sequence[Token], idx: int, *_: object) -> str:
        """The content security policy allows no `style` attribute."""
        side = str(tokens[idx].attrs.get("style", "")).removeprefix("text-align:")
        return f'<{tokens[idx].tag} class="{side}">'

    th_open = td_open


_MARKDOWN = MarkdownIt("js-default", {"html": False}, renderer_cls=_Renderer)
_MARKDOWN.inline.ruler.before("link", "named_link", _named_link)
