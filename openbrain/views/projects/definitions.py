"""What a project's page says it is. The front matter defines it, so the owner can edit that.

`title` and `aliases` are its names. `includes` and `excludes` list refs, each for its whole thread.
"""

import re
from dataclasses import dataclass

from openbrain.text.digest import digest
from openbrain.views.projects.conversations import Name
from openbrain.views.terms import BREAK, terms
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.front_matter import meta_of, texts, title_of
from openbrain.wiki.ledger import NAMED
from openbrain.wiki.page import WikiPage

FOLDER = "projects/"
MOST_WORDS = 6
"""Of a title."""


@dataclass(frozen=True)
class Project:
    path: str
    title: str
    aliases: tuple[str, ...]
    includes: tuple[str, ...]
    excludes: tuple[str, ...]

    @classmethod
    def on(cls, page: WikiPage) -> "Project":
        meta, heading = meta_of(page), title_of(page)
        aliases, includes, excludes = (
            tuple(filter(None, (p.strip() for v in texts(meta.get(key)) for p in v.split(","))))
            for key in ("aliases", "includes", "excludes")
        )
        # The owner may have retyped either of the two. The other then has the page's first name.
        title = next(iter(texts(meta.get("title"))), heading)
        if layout.page_for("projects", title) == page.path:
            title, heading = heading, title
        others = (heading,) if name_key(heading) != name_key(title) else ()
        return cls(page.path, title, (*aliases, *others), includes, excludes)

    @property
    def key(self) -> str:
        """Return what the archive knows it by."""
        return digest(self.path)

    @property
    def names(self) -> list[Name]:
        spelled = (*parts_of_title(self.title), *self.aliases)
        return list(dict.fromkeys(filter(None, map(name_key, spelled))))


def projects_in(draft: Draft) -> list[Project]:
    paths = (p for p in draft.paths if p.startswith(FOLDER) and not layout.is_listing(p))
    return [Project.on(draft.page(path)) for path in paths]


def parts_of_title(title: str) -> list[str]:
    """Return the names in a title such as "Load tests (Kodownia)"."""
    return [part.strip() for part in re.split(r"[,()]", title) if part.strip()]


def name_key(spelling: str) -> Name:
    """Return a name's terms. "Project Atlas" is Atlas."""
    return tuple(term.key for term in terms(spelling) if term.key not in (BREAK, "project"))


def record_names(draft: Draft, project: Project) -> None:
    for name in project.names:
        draft.ledger.set(NAMED, digest(*name), project.key)


def standing_keys(draft: Draft) -> set[str]:
    """Return the keys of the projects that exist, or that the owner removed."""
    return {*map(digest, draft.paths), *draft.ledger.all("deleted")}


def taken_names(draft: Draft) -> set[str]:
    """Return the digests of the names that are not given out again unasked."""
    keys = standing_keys(draft)
    return {name for name, key in draft.ledger.all(NAMED).items() if key in keys}
