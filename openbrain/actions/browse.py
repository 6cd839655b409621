"""Listing a folder of the wiki."""

from dataclasses import dataclass

from openbrain.access.audience import Audience
from openbrain.search.reading import Library
from openbrain.wiki.front_matter import texts, title_of
from openbrain.workspace import Workspace


@dataclass(frozen=True)
class ListedPage:
    ref: str
    title: str
    description: str


@dataclass
class ListedFolder:
    folder: str
    pages: int


def browse(
    workspace: Workspace, folder: str, audience: Audience
) -> list[ListedPage | ListedFolder]:
    """The pages in a folder, and the folders in it."""
    start = f"{folder.strip('/. ').lower()}/".lstrip("/")
    library = Library(workspace, audience)
    rows: dict[str, ListedPage | ListedFolder] = {}
    for path in (path for path in library.pages() if path.lower().startswith(start)):
        name, slash, _ = path[len(start) :].partition("/")
        if not slash:
            page = library.draft.page(path)
            description = texts(library.visible.front_matter(path).get("description"))
            rows[name] = ListedPage(path, title_of(page), " ".join(description))
        elif isinstance(row := rows.setdefault(name, ListedFolder(start + name, 0)), ListedFolder):
            row.pages += 1
    return list(rows.values())
