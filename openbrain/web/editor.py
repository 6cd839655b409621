"""Editing a page. It is a hand edit like any other, and what was typed is never lost."""

from pathlib import Path

from starlette.responses import Response

from openbrain.actions.editing import editing
from openbrain.config.files import write_atomically
from openbrain.errors import OpenBrainError
from openbrain.search.reading import NotFound
from openbrain.web.revisions import changed_lines
from openbrain.web.visit import Visit, redirect
from openbrain.wiki import files, layout, ledger
from openbrain.wiki.git import blob_id
from openbrain.wiki.parse import PageError

_BYTE_ORDER_MARK = "\ufeff"


def show(visit: Visit) -> Response:
    """The file as it is on disk, so that a broken page can be mended here."""
    content = files.read_file(_file(visit))
    if content is None:
        raise NotFound(visit["path"], refused=False)
    try:
        return _form(visit, 200, content.decode("utf-8-sig"), blob_id(content))
    except UnicodeDecodeError:
        raise OpenBrainError(f"{visit['path']} is not UTF-8.", "Save it as UTF-8.") from None


def save(visit: Visit) -> Response:
    path, typed, file = visit["path"], visit["text"], _file(visit)
    base = visit.get("replace") or visit["base"]
    try:
        with visit.workspace.wiki.locked():
            content = files.read_file(file) or b""
            current = content.decode(errors="replace")
            if blob_id(content) != base:
                return _conflict(visit, typed, current, blob_id(content))
            if path in layout.CORE and not typed.strip():
                raise PageError(path, 1, "a main page cannot be empty")
            edited = with_line_ends_of(current, typed).encode()
            files.decode(path, edited)
            write_atomically(file, edited)
    except (OpenBrainError, OSError) as error:
        return _form(visit, 422, typed, base, problem=str(error))
    with editing(visit.workspace, "Refresh the generated pages"):
        pass  # opening the wiki for a change files and commits the hand edit
    return redirect(f"/wiki/{path}", did="save")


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


def _file(visit: Visit) -> Path:
    """Only a page that the wiki itself would read, and never through a link."""
    path, folder = visit["path"], visit.workspace.wiki.folder.resolve()
    if files.is_tracked(path) and path != ledger.PATH:
        file = folder / path
        if file.resolve() == file and file.is_relative_to(folder) and not file.is_dir():
            return file
    raise NotFound(path, refused=False)


def _conflict(visit: Visit, typed: str, current: str, newer: str) -> Response:
    difference = changed_lines(current.removeprefix(_BYTE_ORDER_MARK), typed)
    return _form(visit, 409, typed, visit["base"], newer=newer, difference=difference)


def _form(visit: Visit, status: int, text: str, base: str, **trouble: object) -> Response:
    return visit.render("edit.html", status, path=visit["path"], text=text, base=base, **trouble)
