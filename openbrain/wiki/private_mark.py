"""Reading the mark that makes a page private. `access/` decides what follows from it."""

import re

_PRIVATE_KEY = re.compile(
    r"""(?imx) ^[ \t]*["']?private["']?[ \t]*:[ \t]*+
        (?!["']?(?:false|no|off|0|null|)["']?[ \t]*(?:\#.*)?\r?$)"""
)
_PRIVATE_TAG = re.compile(r"(?im)^tags?:(?:.|\n[ \t]*- )*?(?<![\w/-])private(?![\w-])")
_FRONT_MATTER = re.compile(r"(?s)\ufeff?(?:\s*---[ \t]*\r?\n.*?\n---[ \t]*(?:\r?\n|\Z))+")


def is_marked(text: str) -> bool:
    """Whether a page's front matter says `private`, or has that tag.

    The words are looked for as typed, so that the mark holds in YAML with a slip in it, and in a
    second block of front matter below one that an editor put on top.
    """
    front = _FRONT_MATTER.match(text)
    return bool(front and (_PRIVATE_KEY.search(front[0]) or _PRIVATE_TAG.search(front[0])))
