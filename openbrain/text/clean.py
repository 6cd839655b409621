"""Removing the characters with which text can steer a terminal or hide from a reader."""

import re

_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]{0,30}m|"  # a terminal's colour goes whole
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff"
    "\U000e0000-\U000e007f]"
)


def printable(text: str) -> str:
    """`text` with plain line ends, and no control, direction or invisible characters."""
    return _UNPRINTABLE.sub("", "\n".join(text.splitlines()))


def one_line(text: str) -> str:
    """`printable`, with whitespace collapsed."""
    return " ".join(printable(text).split())


def shorten(text: str, width: int) -> str:
    """`one_line`, cut at a word if it is wider than `width`."""
    line = one_line(text)
    return line if len(line) <= width else line[: width - 1].rsplit(" ", 1)[0] + "…"
