"""A Notion export: a Markdown or HTML file for each page, and a CSV file for each database."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from openbrain.config.settings import Owner
from openbrain.sources import Genre, Item, Origin, Person
from openbrain.sources.folders import File
from openbrain.sources.html import html_to_text
from openbrain.sources.markdown import read_note
from openbrain.text import deadlines
from openbrain.transfer.text_files import modified, read_text

FILE_NAME = re.compile(r"(.*) ([0-9a-f]{32})(_all)?\.(md|html|csv)", re.I)

_CHECKBOX = re.compile(r'<div class="checkbox checkbox-(on|off)"></div>')
_PROPERTY_ROW = re.compile(r'(<tr class="property-row.{0,3000}?)</th><td>', re.S)
_LOCAL_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\((?![a-z]+:)(?:[^\s()]|\([^\s()]*\))*\)")
_PROPERTIES = re.compile(r"(?:[^:\n]{1,60}: .*(?:\n+|\Z))*")
_WRITER = re.compile(r"^(?:created by|last edited by|author): (.+)", re.I | re.M)
_CLIPPED = re.compile(r"^(?:url|link|source): https?://", re.I | re.M)


def read(file: File, owner: Owner) -> Iterator[Item]:
    if not (named := FILE_NAME.fullmatch(file.path.name)):
        return
    name, key, form = named[1], named[2].lower(), named[4].lower()
    item = Item(
        kind="notion",
        key=key,
        at=modified(file, owner),
        title=name,
        text="",
        genre=Genre.RECORD,
        url=f"https://www.notion.so/{key}",
        path=file.where,
    )
    if form != "csv":
        yield _page(item, _markdown(read_text(file), form), owner)
    elif not file.path.with_stem(f"{file.path.stem}_all").exists():
        # Each row has a page too, which is what gets read. `_all` has the rows that a view hides.
        yield replace(item, key=f"{key}-table", text=read_text(file))


def _markdown(text: str, form: str) -> str:
    """The page, with its title as the first line."""
    if form == "md":
        return _LOCAL_LINK.sub(r"\1", text).lstrip()
    text = _CHECKBOX.sub(lambda box: "[x] " if box[1] == "on" else "[ ] ", text)
    return "# " + html_to_text(_PROPERTY_ROW.sub(r"\1: ", text))


def _page(item: Item, text: str, owner: Owner) -> Item:
    """A page is the owner's note, unless its properties name another writer or a web page."""
    title, _, body = text.partition("\n") if text.startswith("# ") else ("", "", text)
    note = read_note(body, owner.name)
    item = replace(item, title=title[2:].strip() or item.title, text=note.text, quoted=note.quoted)
    properties = found[0] if (found := _PROPERTIES.match(note.text)) else ""
    if _CLIPPED.search(properties):
        return item
    item = replace(item, genre=Genre.DOCUMENT)
    for writer in _WRITER.findall(properties):
        if owner.name.casefold() not in writer.casefold():
            return replace(item, author=Person(name=writer), origin=Origin.COLLEAGUE)
    # An export does not tell a live to-do from a template's or a long-dead one. A date does.
    dated = tuple(task for task in note.tasks if task.due or deadlines.find(task.text))
    return replace(item, author=Person(name=owner.name), origin=Origin.OWNER, tasks=dated)
