"""Printing a page of the wiki for a terminal."""

import re

from openbrain.cli.output import say
from openbrain.wiki.escape import unescape

_FRONT_MATTER = re.compile(r"(?s)\A\ufeff?---\r?\n.*?\n---\r?\n")
_MARKER = re.compile(r"(?m)^<!-- (?:generated:|end) .*-->\r?\n?")
_LINK = re.compile(r"(?<!\\)\[((?:\\.|[^\\\]\n])*)\]\([^\s()]+\.md\)")


def say_page(text: str) -> None:
    """Without its front matter, the marks around generated parts, and the targets of links."""
    body = _LINK.sub(r"\1", _MARKER.sub("", _FRONT_MATTER.sub("", text)))
    for line in re.sub(r"(?:\r?\n){3,}", "\n\n", body).strip().splitlines():
        say(unescape(line), bold=line.startswith("#"))
