"""The text that a reader of an HTML page or mail would see."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

__all__ = ["html_to_text"]

MAX_DEPTH = 2000
"""Reading stops at markup nested deeper than this, since each further tag costs its depth."""

_CHUNK = 16_384
_MAX_QUOTE_DEPTH = 10
_UNSEEN = frozenset(
    "script style title template svg iframe noembed noframes select textarea xml".split()  # noqa: SIM905
)
_PARAGRAPHS = frozenset("p h1 h2 h3 h4 h5 h6 table pre hr blockquote figure".split())  # noqa: SIM905
_LINES = frozenset(
    """div tr li ul ol dl dt dd section article header footer main nav aside address form center
    caption figcaption details summary fieldset""".split()  # noqa: SIM905
)
_ZERO = r"(?:0|0?\.0{1,4})(?:[a-z]{1,3}|%)?(?:[;!]|$)"
_HIDING = re.compile(
    r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse)"
    rf"|color:transparent|opacity:{_ZERO}|(?:left|top|text-indent):-\d{{4}})"
)
_NO_ROOM = re.compile(rf"(?:^|;)(?:max-)?(?:height|width):{_ZERO}")
_FONT_SIZE = re.compile(r"(?:^|;)font-size:(\d{0,4}\.?\d{1,4})?([a-z%]*)")
_SIMPLE_SELECTOR = re.compile(r"\w*([.#][\w-]+)")
_SPACES = re.compile(r"\s+")


def html_to_text(html: str) -> str:
    """The visible text. Paragraphs and list items keep their lines, and quotations get `>`."""
    page = _TextLayout()
    feed(html, page)
    return "\n".join(page.lines).strip()


def feed(html: str, target: Any) -> None:
    """Run an lxml parser target, which lists the elements it is inside in `open`, over a page."""
    from lxml import etree

    parser = etree.HTMLParser(target=target, huge_tree=True, encoding="utf-8")
    data = html.encode(errors="replace") or b" "
    for start in range(0, len(data), _CHUNK):
        parser.feed(data[start : start + _CHUNK])
        if len(target.open) > MAX_DEPTH:
            break
    parser.close()


class _Look(NamedTuple):
    """What an element passes on to its children."""

    hidden: bool = False
    tiny: bool = False
    verbatim: bool = False
    quotes: int = 0
    breaks: int = 0


class _TextLayout:
    """A parser target that lays text out in lines."""

    def __init__(self) -> None:
        self.open = [_Look()]
        self.lines: list[str] = []
        self._line: list[str] = []
        self._quotes = 0
        self._bullet = ""
        self._css: list[str] | None = None
        self._hidden_names: set[str] = set()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self.open[-1]
        style = _SPACES.sub("", attributes.get("style", "")).lower()
        look = _Look(
            hidden=outer.hidden or tag in _UNSEEN or self._hides(attributes, style),
            tiny=_is_tiny(style, outer.tiny),
            verbatim=outer.verbatim or tag == "pre" or "white-space:pre" in style,
            quotes=outer.quotes + _is_quotation(tag, attributes, style),
            breaks=2 if tag in _PARAGRAPHS else int(tag in _LINES),
        )
        self.open.append(look)
        if tag == "style":
            self._css = []
        if look.hidden:
            return
        self._break(look.breaks)
        if tag == "br":
            self._end_line()
        elif tag == "li":
            self._bullet = "- "
        elif tag in ("td", "th") and self._line:
            self._line.append(" ")

    def end(self, tag: str) -> None:
        look = self.open.pop()
        if tag == "style" and self._css is not None:
            self._hidden_names |= _names_hidden_by("".join(self._css))
            self._css = None
        if not look.hidden:
            self._break(look.breaks)
        if tag == "li":
            self._bullet = ""

    def data(self, text: str) -> None:
        look = self.open[-1]
        if self._css is not None:
            self._css.append(text)
        if look.hidden or look.tiny:
            return
        for number, piece in enumerate(text.split("\n") if look.verbatim else [text]):
            if number:
                self._end_line()
            if self._line or piece.strip():
                self._quotes = look.quotes
                self._line.append(piece)

    def close(self) -> None:
        self._break(1)

    def _hides(self, attributes: Mapping[str, str], style: str) -> bool:
        if not attributes:
            return False
        names = ["." + name for name in attributes.get("class", "").split()]
        names.append("#" + attributes.get("id", ""))
        named = "display:" not in style and not self._hidden_names.isdisjoint(names)
        return "hidden" in attributes or named or _is_hiding(style)

    def _break(self, count: int) -> None:
        if count and self._line:
            self._end_line()
        if count == 2:
            self._end_line()

    def _end_line(self) -> None:
        if words := " ".join("".join(self._line).split()):
            self.lines.append("> " * min(self._quotes, _MAX_QUOTE_DEPTH) + self._bullet + words)
            self._bullet = ""
        elif self.lines and self.lines[-1]:
            self.lines.append("")
        self._line = []


def _is_hiding(style: str) -> bool:
    return bool(_HIDING.search(style) or ("overflow:hidden" in style and _NO_ROOM.search(style)))


def _is_tiny(style: str, inherited: bool) -> bool:
    """Whether text is too small to see. Layouts put a real size inside a wrapper of size 0."""
    if not (size := _FONT_SIZE.search(style)):
        return inherited
    if not size[1]:
        return inherited and size[2] in ("inherit", "smaller", "larger")
    if size[2] in ("em", "%"):
        return inherited or float(size[1]) == 0
    return float(size[1]) <= (1 if size[2] in ("px", "pt") else 0)


def _is_quotation(tag: str, attributes: Mapping[str, str], style: str) -> bool:
    """Whether an element quotes. Gmail merely indents with a `blockquote` that has no border."""
    indent = "border:none" in style and "margin:00040px" in style.replace("0px0px0px", "000")
    return tag == "blockquote" and (not indent or "type" in attributes)


def _names_hidden_by(css: str) -> set[str]:
    """The classes and ids that a style sheet hides on every screen, so not inside `@media`."""
    names: set[str] = set()
    blocks: list[str] = []
    css = "".join(piece.partition("/*")[0] for piece in css.split("*/"))
    pieces = re.split("([{}])", css.replace("<!--", ""))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            blocks.append(text)
        elif blocks:
            selectors = blocks.pop().split(",")
            if not blocks and _is_hiding(_SPACES.sub("", text).lower()):
                found = (_SIMPLE_SELECTOR.fullmatch(selector.strip()) for selector in selectors)
                names.update(match[1] for match in found if match)
    return names
