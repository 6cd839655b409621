"""Writing each theme with why it matters, and with links to what was read."""

from collections.abc import Iterator
from datetime import timedelta

from openbrain.access.domains import domain_of
from openbrain.access.trust import Trust, TrustBook
from openbrain.archive.items import Stored
from openbrain.sources.item import Genre
from openbrain.text.clean import shorten
from openbrain.views.projects.conversations import Conversation
from openbrain.views.projects.definitions import projects_in
from openbrain.views.projects.filing import conversations
from openbrain.views.projects.titles import spelled
from openbrain.views.sketches import decoded
from openbrain.views.terms import subject_of
from openbrain.views.themes import PAGE
from openbrain.views.themes.finding import Theme, themes
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import escape, escape_inline, link, web_address
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

WINDOW = timedelta(days=42)
MOST_ITEMS = 500
"""Of each genre."""
MOST_LINKS = 4


def lines_of_themes(workspace: Workspace, draft: Draft) -> list[str]:
    archive, now = workspace.archive, workspace.settings.now().timestamp()
    genres = (Genre.MESSAGE, Genre.DOCUMENT, Genre.FEED, Genre.BULK)
    rows = [row for genre in genres for row in archive.sketches.latest((genre,), now, MOST_ITEMS)]
    start = max((row.at for row in rows), default=0) - WINDOW.total_seconds()
    rows = sorted((row for row in rows if row.at >= start), key=lambda row: row.at)
    if not any(row.genre in (Genre.FEED, Genre.BULK) for row in rows):
        return []
    talk = conversations(workspace, draft, rows, bulk=True)
    first = {talk.by_thread[row.thread]: row for row in reversed(rows)}
    book = TrustBook(workspace.settings.owner, archive.items, People(draft))
    writers = {each: str(each.thread) for each in first if each.feed and not each.direct}
    for each, row in first.items():
        # Bulk mail from someone known is a notice or an automatic reply, and no newsletter.
        if row.genre == Genre.BULK and not each.direct:
            sender = decoded(row).people[0]
            writers |= {} if book.knows(sender) else {each: domain_of(sender)}
    by_ref = {}
    if workspace.settings.search.encoder != "none":
        from openbrain.search.meanings import openings

        by_ref = openings(workspace, [row.ref for row in first.values()])
    vectors = {each: by_ref[row.ref] for each, row in first.items() if row.ref in by_ref}
    numbers = {each: row.id for each, row in first.items()}
    writer = _Writer(workspace, draft, book, numbers)
    return [line for theme in themes(talk, writers, vectors) for line in writer.lines(theme)]


class _Writer:
    def __init__(
        self, workspace: Workspace, draft: Draft, book: TrustBook, numbers: dict[Conversation, int]
    ):
        self._archive, self._numbers = workspace.archive, numbers
        self._zone = workspace.settings.owner.zone
        self._projects = {project.key: project for project in projects_in(draft)}
        self._book = book

    def lines(self, theme: Theme) -> Iterator[str]:
        """The first line cites the work, and the item whose words name the theme."""
        reading, work = (self._items(side) for side in (theme.reading, theme.work))
        spellings = ((spelled(theme.name, [stored.item]), stored) for stored in reading)
        name, naming = next((pair for pair in spellings if pair[0]), ("", None))
        distinct = {stored.item.url or stored.item.title: stored for stored in reversed(reading)}
        if not (naming and work) or len(distinct) < 2:
            return
        name = spelled(theme.name, [stored.item for stored in reading]) or name
        why, cited = self._why(work)
        yield f"- **{escape(name)}** · {why} `{cited.ref}` `{naming.ref}`"
        closest = list(distinct.values())[::-1][:MOST_LINKS]
        for stored in sorted(closest, key=lambda stored: stored.item.at, reverse=True):
            item = stored.item
            title, url = _text(item.title or item.text), web_address(item.url[:2000])
            day = item.at.astimezone(self._zone).date()
            yield f"  - {day}, {item.kind}: {f'[{title}]({url})' if url else title} `{stored.ref}`"

    def _why(self, work: list[Stored]) -> tuple[str, Stored]:
        for stored in work:
            for _, key in sorted(self._archive.members.of_threads([stored.thread])):
                if project := self._projects.get(key):
                    return f"bears on {link(project.title, project.path, PAGE)}", stored
        item = work[0].item
        where = "your note" if item.genre is Genre.DOCUMENT else "your conversation"
        return f'bears on {where} "{_text(subject_of(item.title) or item.text)}"', work[0]

    def _items(self, group: list[Conversation]) -> list[Stored]:
        found = filter(None, (self._archive.items.by_id(self._numbers[e]) for e in group[:20]))
        return [stored for stored in found if self._book.of(stored.item) is not Trust.IMPOSTOR]


def _text(title: str) -> str:
    return escape_inline(shorten(title, 110))
