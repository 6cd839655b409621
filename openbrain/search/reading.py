"""Reading by levels: what a ref names, as an outline, one section or the whole.

A ref is an item's ref, an entry's id, a unique prefix of either, a page's path, or `PATH#HEADING`.
"""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from openbrain.access.audience import Audience
from openbrain.access.excerpts import page_text, without_comments
from openbrain.access.visibility import Visibility
from openbrain.archive.items import Stored
from openbrain.errors import OpenBrainError, UsageError
from openbrain.search import markdown
from openbrain.search.item_text import item_text, named, transcript
from openbrain.text.clean import one_line, shorten
from openbrain.text.redact import redact
from openbrain.text.words import words
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.front_matter import title_of
from openbrain.wiki.lines import write_entry
from openbrain.wiki.page import WikiPage
from openbrain.workspace import Workspace

Target = Stored | Entry | WikiPage

PREFIX_MATCHES = 50


class NotFound(OpenBrainError):
    """A ref that names nothing, or only what is hidden. The message does not tell which."""

    def __init__(self, ref: str, *, refused: bool) -> None:
        super().__init__(
            f"Nothing is named {shorten(ref, 200)!r}.", "Search gives the refs of what there is."
        )
        self.refused = refused


@dataclass(frozen=True)
class Contents:
    ref: str
    kind: str
    """`item`, `entry`, `page` or `thread`."""
    title: str
    text: str


@dataclass(frozen=True)
class Revision:
    at: datetime
    author: str
    summary: str


class Library:
    """The wiki and the archive as one client may see them, for one request."""

    def __init__(
        self, workspace: Workspace, audience: Audience, draft: Draft | None = None
    ) -> None:
        self._workspace = workspace
        self._items = workspace.archive.items
        self._is_from_impostor = workspace.archive.queue.is_from_impostor
        self.draft = draft or workspace.wiki.read()
        self.visible = Visibility(workspace, audience, self.draft)
        self._redacts = not audience.secrets

    def find(self, ref: str) -> Target:
        """Raises `NotFound`, or `UsageError` for a prefix of several refs."""
        name, _ = _split(ref)
        named = self._named_by(one_line(name).strip("`^"))
        allowed = [target for target in named if self._allows(target)]
        if not allowed:
            raise NotFound(name, refused=bool(named))
        if len(allowed) > 1:
            raise UsageError(f"More than one ref starts with {name!r}.", "Give more of it.")
        return allowed[0]

    def look_up(self, ref: str) -> Target:
        """As `find`, but a page may also be named by its title, or by words of it."""
        try:
            return self.find(ref)
        except NotFound:
            if not (paths := self._titled(_split(ref)[0])):
                raise
        if len(paths) > 1:
            choice = shorten(", ".join(paths), 300)
            raise UsageError(f"More than one page is named {ref!r}.", f"Choose from {choice}.")
        return self.draft.page(paths[0])

    def read(self, ref: str, section: str | None = None) -> Contents:
        """All of it, or the part under one heading."""
        whole = self._reading(self.look_up(ref))
        if not (heading := section or _split(ref)[1]):
            return whole
        found = markdown.sections(whole.text)
        for part in found:
            if part.is_named(heading):
                text = "\n".join(part.lines).strip()
                return Contents(f"{whole.ref}#{part.title}", whole.kind, part.title, text)
        titles = shorten(", ".join(part.title for part in found), 300) or "none"
        raise OpenBrainError(
            f"{whole.ref} has no section {heading!r}.", f"Its headings are: {titles}."
        )

    def outline(self, ref: str) -> Contents:
        """The headings, each with the number of words under it."""
        whole = self.read(ref)
        lines = [
            f"{'#' * part.level} {part.title} ({len(' '.join(part.lines[1:]).split())} words)"
            for part in markdown.sections(whole.text)
        ]
        text = "\n".join(lines) or f"{whole.title} ({len(whole.text.split())} words)"
        return Contents(whole.ref, whole.kind, whole.title, text)

    def thread(self, ref: str) -> Contents:
        """The conversation of an item, or of an entry's first evidence, oldest first."""
        target = self.find(ref)
        if isinstance(target, Entry) and target.evidence:
            target = self.find(target.evidence[0].ref)
        if not isinstance(target, Stored):
            raise UsageError(f"{ref} belongs to no conversation.", "Give the ref of a message.")
        others = self._workspace.archive.find.in_thread(target.thread)
        messages = list(filter(self.visible.allows_item, others)) or [target]
        messages.sort(key=lambda stored: (stored.item.at, stored.ref))
        title = messages[0].item.title
        text = "\n\n".join(transcript(messages, self._is_from_impostor))
        if self._redacts:
            title, text = redact(title), redact(text)
        return Contents(target.ref, "thread", title, text)

    def pages(self) -> list[str]:
        return [path for path in self.draft.paths if self.visible.allows_page(path)]

    def page_text(self, page: WikiPage) -> str:
        return page_text(page, self.visible)

    def history(self, ref: str) -> list[Revision]:
        """Newest first: an item's versions, or the commits that changed a page or an entry."""
        target = self.look_up(ref)
        if isinstance(target, Stored):
            versions = filter(self.visible.allows_item, self._items.versions(target.item))
            return [Revision(v.item.at, named(v.item.author), v.ref) for v in versions][::-1]
        which = ("--", target.path) if isinstance(target, WikiPage) else (f"-G{target.id}",)
        log = ("log", "--format=%aI%x1f%an%x1f%s", "--ignore-missing", "HEAD", *which)
        rows = (
            row.split("\x1f", 2) for row in self._workspace.wiki.git.text(*log).split("\n")[:-1]
        )
        # A commit's subject may tell of anything in the wiki.
        return [
            Revision(datetime.fromisoformat(at), author, "" if self.visible.limited else subject)
            for at, author, subject in rows
        ]

    def _named_by(self, name: str) -> Sequence[Target]:
        folder = self._workspace.wiki.folder.as_posix()
        path = posixpath.normpath(Path(name).as_posix().removeprefix(f"{folder}/"))
        for page in (path, f"{path}.md"):
            if self.draft.has_page(page):
                return [self.draft.page(page)]
        start = name.lower()
        if ":" in start:
            return self._items.starting_with(start, PREFIX_MATCHES)
        entries = self.draft.entries(archived=True) if start else []
        return [e for e in entries if e.id.startswith(start) or e.id[2:].startswith(start)]

    def _titled(self, name: str) -> list[str]:
        """The visible pages with this very title, or else with all its words in theirs."""
        wanted = set(words(name))
        titles = {path: set(words(title_of(self.draft.page(path)))) for path in self.draft.paths}
        alike = (path for path, title in titles.items() if wanted and wanted <= title)
        allowed = list(filter(self.visible.allows_page, alike))
        return [path for path in allowed if titles[path] == wanted] or allowed

    def _allows(self, target: Target) -> bool:
        if isinstance(target, Stored):
            return self.visible.allows_item(target)
        if isinstance(target, Entry):
            return self.visible.allows_entry(target)
        return self.visible.allows_page(target.path)

    def _reading(self, target: Target) -> Contents:
        if isinstance(target, Stored):
            sources = self._items.sources_of(target.id)
            text = item_text(target, sources, impostor=self._is_from_impostor(target.ref))
            ref, kind, title = target.ref, "item", target.item.title
        elif isinstance(target, Entry):
            lines = [f"In: {target.page} {target.section}".strip(), "", *write_entry(target)]
            ref, kind, title, text = target.id, "entry", target.text, "\n".join(lines)
            text = without_comments(text) if self.visible.limited else text
        else:
            ref, kind, title, text = target.path, "page", title_of(target), self.page_text(target)
        if self._redacts:
            title, text = redact(title), redact(text)
        return Contents(ref, kind, title, text)


def _split(ref: str) -> tuple[str, str]:
    """The name and the heading. A page's name may hold a `#` too."""
    name, suffix, heading = ref.strip().partition(".md#")
    if suffix or name.endswith(".md"):
        return name + suffix.removesuffix("#"), heading
    name, _, heading = name.partition("#")
    return name, heading
