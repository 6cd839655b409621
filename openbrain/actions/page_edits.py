"""Writing, editing and restoring a page. Each is a hand edit, and none loses another."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from openbrain.actions import revisions
from openbrain.actions.editing import editing
from openbrain.errors import OpenBrainError, UsageError
from openbrain.search.reading import NotFound
from openbrain.text.clean import one_line
from openbrain.wiki import files, layout, ledger
from openbrain.wiki.page import WikiPage
from openbrain.wiki.page_merge import merge_page
from openbrain.wiki.parse import PageError
from openbrain.wiki.prose import merge_lines
from openbrain.workspace import Workspace

_BYTE_ORDER_MARK = "\ufeff"

SaveOutcome = Literal["saved", "merged", "clashed"]


@dataclass(frozen=True)
class PageSource:
    text: str
    base: str
    """The file's text, which is empty for a page that is not there yet."""
    was_deleted: bool


def path_for(title: str) -> str:
    """Return the path of the note with this title."""
    if not title.strip():
        raise UsageError("A page needs a title.", "Type one.")
    return layout.page_for("notes", title)


def page_source(workspace: Workspace, path: str, title: str = "") -> PageSource:
    """Read a page from disk, so that a broken one can be mended, or start one with this title."""
    text = _read(workspace, path)
    if text is not None:
        bare = text.removeprefix(_BYTE_ORDER_MARK)
        return PageSource(bare, bare, was_deleted=False)
    title = one_line(title) or Path(path).stem.replace("-", " ").capitalize()
    deleted = any(page.path == path for page in revisions.deleted_pages(workspace))
    return PageSource(WikiPage.new(path, layout.template(path, title)).text + "\n", "", deleted)


def save_page(workspace: Workspace, path: str, typed: str, base: str) -> SaveOutcome:
    """Save the text, merged with whatever changed in the file since it read `base`."""
    typed, base = _plain(typed), _plain(base)
    if path in layout.CORE and not typed.strip():
        raise PageError(path, 1, "a main page cannot be empty")
    files.decode(path, typed.encode(errors="replace"))
    outcome: SaveOutcome = "saved"
    with workspace.wiki.locked():
        current = _read(workspace, path) or ""
        if _plain(current) not in (base, typed, ""):
            typed, clashed = _merged(path, base, typed, _plain(current))
            outcome = "clashed" if clashed else "merged"
        _write(workspace, path, with_line_ends_of(current, typed))
    return outcome


def restore_version(workspace: Workspace, path: str, version: str) -> None:
    """Make an old version the page's text. The present one stays in its history.

    Generated parts stay as they are now: their old lines would read as ticks and deletions.
    """
    with workspace.wiki.locked():
        _file(workspace, path)
        old, draft = (
            WikiPage(path, revisions.version(workspace, path, version)[1]),
            workspace.wiki.read(),
        )
        present = draft.page(path).regions if draft.has_page(path) else {}
        for name in old.regions.keys() & present.keys():
            old.set_region(name, present[name].lines[1:-1])
        _write(workspace, path, old.text)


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


def _merged(path: str, base: str, typed: str, current: str) -> tuple[str, bool]:
    """Also tell whether both changed one line. A page that cannot be parsed merges by lines."""
    try:
        text, clashes = merge_page(path, base, typed, current)
    except PageError:
        lines, rivals = merge_lines(*(side.split("\n") for side in (base, typed, current)))
        return "\n".join(lines), bool(rivals)
    return text, bool(clashes)


def _write(workspace: Workspace, path: str, text: str) -> None:
    workspace.wiki.save(path, text)
    with editing(workspace, "Refresh the generated pages"):
        pass


def _plain(text: str) -> str:
    """The text as it comes back from a browser's field, but for its line ends."""
    return text.removeprefix(_BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")


def _read(workspace: Workspace, path: str) -> str | None:
    content = files.read_file(_file(workspace, path))
    try:
        return None if content is None else content.decode()
    except UnicodeDecodeError:
        raise OpenBrainError(f"{path} is not UTF-8.", "Save it as UTF-8.") from None


def _file(workspace: Workspace, path: str) -> Path:
    """Only a page that the wiki itself would read, and never through a link."""
    if path == ledger.PATH or not files.is_safe(workspace.wiki.folder, path):
        raise NotFound(path, refused=False)
    return workspace.wiki.folder / path
