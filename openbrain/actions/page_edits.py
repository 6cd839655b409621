"""Editing a page. It is a hand edit like any other, and what was typed is never lost."""

from pathlib import Path

from openbrain.actions.editing import editing
from openbrain.actions.revisions import changed_lines
from openbrain.config.files import write_atomically
from openbrain.errors import OpenBrainError
from openbrain.search.reading import NotFound
from openbrain.wiki import files, layout, ledger
from openbrain.wiki.git import blob_id
from openbrain.wiki.parse import PageError
from openbrain.workspace import Workspace

_BYTE_ORDER_MARK = "\ufeff"


class PageChanged(OpenBrainError):
    """The file is no longer the one that the editor opened."""

    def __init__(self, newer: str, difference: list[str]) -> None:
        super().__init__("The page has changed since you opened it.")
        self.newer, self.difference = newer, difference


def page_source(workspace: Workspace, path: str) -> tuple[str, str]:
    """The file's text and blob id. It is read from disk, so that a broken page can be mended."""
    content = files.read_file(_file(workspace, path))
    if content is None:
        raise NotFound(path, refused=False)
    try:
        return content.decode("utf-8-sig"), blob_id(content)
    except UnicodeDecodeError:
        raise OpenBrainError(f"{path} is not UTF-8.", "Save it as UTF-8.") from None


def save_page(workspace: Workspace, path: str, typed: str, base: str) -> None:
    """Write the text as a hand edit, if the file still has the blob id `base`."""
    file = _file(workspace, path)
    with workspace.wiki.locked():
        content = files.read_file(file) or b""
        current = content.decode(errors="replace")
        if blob_id(content) != base:
            difference = changed_lines(current.removeprefix(_BYTE_ORDER_MARK), typed)
            raise PageChanged(blob_id(content), difference)
        if path in layout.CORE and not typed.strip():
            raise PageError(path, 1, "a main page cannot be empty")
        edited = with_line_ends_of(current, typed).encode()
        files.decode(path, edited)
        write_atomically(file, edited)
    with editing(workspace, "Refresh the generated pages"):
        pass  # opening the wiki for a change files and commits the hand edit


def with_line_ends_of(original: str, typed: str) -> str:
    """A browser sends CRLF. Lines that were there keep their own ends; others get the first's."""
    mark = _BYTE_ORDER_MARK if original.startswith(_BYTE_ORDER_MARK) else ""
    old = original.removeprefix(mark).split("\n")
    *lines, last = typed.replace("\r\n", "\n").split("\n")
    usual = "\r" if old[0].endswith("\r") else ""
    spellings: dict[str, list[str]] = {}
    for line in reversed(old[:-1]):
        spellings.setdefault(line.removesuffix("\r"), []).append(line)
    ended = (spellings[line].pop() if spellings.get(line) else line + usual for line in lines)
    return mark + "\n".join([*ended, last])


def _file(workspace: Workspace, path: str) -> Path:
    """Only a page that the wiki itself would read, and never through a link."""
    folder = workspace.wiki.folder.resolve()
    if files.is_tracked(path) and path != ledger.PATH:
        file = folder / path
        if file.resolve() == file and file.is_relative_to(folder) and not file.is_dir():
            return file
    raise NotFound(path, refused=False)
