"""The wiki's files as they are on disk."""

import os
import re
from pathlib import Path

from openbrain.wiki import ledger
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError, parse_blocks

MAX_PAGE_BYTES = 50_000_000
MAX_NAME_BYTES, MAX_PATH_BYTES = 230, 700
"""Within what file systems allow, with room for the home and a temporary name."""

# `git~1` is Windows' short name for `.git`, and U+FFFD stands for bytes that were not UTF-8.
_UNSAFE = re.compile(r"\\|^/|//|^[a-z]:|(?:^|/)git~\d|\.md/|\ufffd", re.I)


def is_tracked(path: str) -> bool:
    """Markdown outside hidden folders, and the ledger. Other files are the owner's alone."""
    hidden = any(part.startswith(".") for part in path.split("/"))
    return path == ledger.PATH or (path.endswith(".md") and not hidden and path.isprintable())


def is_safe(folder: Path, path: str) -> bool:
    """Whether a path from elsewhere names one plain page, whatever links the owner has made."""
    parts = path.split("/")
    if not is_tracked(path) or _UNSAFE.search(path) or len(path.encode()) > MAX_PATH_BYTES:
        return False
    if any(len(part.encode()) > MAX_NAME_BYTES for part in parts):
        return False
    *parents, file = (folder.joinpath(*parts[: depth + 1]) for depth in range(len(parts)))
    blocked = file.is_dir() or any(parent.is_file() for parent in parents)
    return not (blocked or any(step.is_symlink() for step in (*parents, file)))


def refuse_link(folder: Path, path: str) -> None:
    """A page behind a link would be missed by git and by backups, and must not pass for deleted."""
    if (folder / path).resolve() != folder.resolve() / path:
        fix = "Put the file back, and link the whole wiki instead"
        raise PageError(path, 1, "it is behind a symbolic link", fix)


def read_files(folder: Path) -> dict[str, bytes]:
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." or name == ".openbrain"]
        prefix = Path(parent).relative_to(folder).as_posix() + "/"
        for name in names:
            # Plain strings, since making a `Path` costs more than reading a page.
            path, file = (prefix + name).removeprefix("./"), f"{parent}/{name}"
            if (
                is_tracked(path)
                and not os.path.islink(file)  # noqa: PTH114
                and (content := read_file(file)) is not None
            ):
                files[path] = content
    return files


def read_file(file: Path | str) -> bytes | None:
    try:
        with open(file, "rb") as opened:  # noqa: PTH123
            return opened.read(min(os.fstat(opened.fileno()).st_size, MAX_PAGE_BYTES) + 1)
    except FileNotFoundError:
        return None


def decode(path: str, content: bytes) -> str:
    """The text of a page that was edited by hand. Raises `PageError` if it cannot be understood."""
    if len(content) > MAX_PAGE_BYTES:
        raise PageError(path, 1, f"the page is larger than {MAX_PAGE_BYTES // 10**6} MB")
    try:
        text = content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise PageError(path, line, "it is not saved as UTF-8") from None
    if path != ledger.PATH:
        page = WikiPage(path, text)
        _ = page.meta
        lines = text.split("\n")
        for region in page.regions.values():
            start = lines.index(region.lines[0]) + 1
            parse_blocks(path, lines[: start + len(region.lines) - 2], start)
    return text
