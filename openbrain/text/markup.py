"""Markdown as the words that a reader of it would see."""

import re

_LINK = r"!?\[\[(?:[^\[\]|]{1,200}\|)?([^\[\]]{1,200})\]\]|!?\[([^\[\]]{0,200})\]\([^\s()]{1,500}\)"
_MARKS = [
    (re.compile(pattern, re.MULTILINE), plain)
    for pattern, plain in (
        (r"^(?:(?:```|~~~)\w*|[-=*_|: ]{3,})$", ""),
        (r"^[ \t]*(?:> ?)*(?:\[![\w-]+\][+-]? ?|#{1,6} )?", ""),
        (r"^[-*+] \[ \] ", "☐ "),
        (r"^[-*+] \[[xX]\] ", "☑ "),
        (r"^[-*+] ", "• "),
        (_LINK, r"\1\2"),
        (r"(?<![\w*])(\*{1,3}|_|==|`)(?=[^\s*_=])(.{1,300}?)(?<=\S)\1(?!\w)", r"\2"),
    )
]


def unmarked(text: str) -> str:
    """`text` without the marks of headings, links and emphasis. Its lines stay apart."""
    for pattern, plain in _MARKS:
        text = pattern.sub(plain, text)
    return text
