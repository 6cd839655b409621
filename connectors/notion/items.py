"""Pages and comments as items, whichever way they came in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from openbrain.sources import Genre, Item, Origin, Person, Skip

from .markdown import NotionLine, PageBody
from .people import NotionPeople
from .properties import Property
from .tasks import row_tasks, todo_tasks

KIND = "notion"
LEADS = 25
"""How many pages one step of exploring offers."""
WATCHED = timedelta(days=7)
"""How long after an edit a page is asked for comments, which do not count as edits."""
MALFORMED = (KeyError, TypeError, ValueError, AttributeError)
"""What reading a reply of another shape raises."""


def malformed(where: str, error: Exception) -> Skip:
    return Skip(where, f"it is not in the form that Notion usually gives ({error!r})")


def key_of(notion_id: str) -> str:
    return notion_id.replace("-", "").lower()


@dataclass(frozen=True, kw_only=True)
class PageFacts:
    """What is known about a page before its content is read."""

    key: str
    title: str
    url: str
    edited: datetime
    creator: Person | None
    editor: Person | None


def page_item(
    page: PageFacts, properties: Sequence[Property], body: PageBody, people: NotionPeople
) -> Item:
    facts = sorted(f"{p.name}: {p.text}" for p in properties if p.text and p.kind != "title")
    is_row = any(p.kind != "title" for p in properties)
    head = "\n".join([page.title, *facts]) if is_row else ""
    own = page.creator == page.editor == people.owner
    return Item(
        kind=KIND,
        key=page.key,
        at=page.edited,
        title=page.title,
        text=f"{head}\n\n{body.text}".strip(),
        quoted=body.transcript,
        author=page.editor or Person(),
        origin=Origin.OWNER if own else Origin.COLLEAGUE,
        genre=Genre.DOCUMENT,
        url=page.url,
        tasks=(
            *row_tasks(page.title, properties, page.creator, people),
            *todo_tasks(body.todos, page.creator, people),
        ),
    )


@dataclass(frozen=True, kw_only=True)
class Comment:
    id: str
    discussion: str
    at: datetime
    author: Person
    line: NotionLine


def comment_item(page: PageFacts, comment: Comment, people: NotionPeople) -> Item:
    """A comment is to those it mentions, or else to whoever made the page."""
    readers = dict.fromkeys(comment.line.mentions or filter(None, [page.creator]))
    return Item(
        kind=KIND,
        key=key_of(comment.id),
        at=comment.at,
        title=f"Comment on {page.title or 'a page'}",
        text=comment.line.text,
        author=comment.author,
        origin=Origin.OWNER if comment.author == people.owner else Origin.COLLEAGUE,
        to=tuple(reader for reader in readers if reader != comment.author),
        threads=(key_of(comment.discussion),),
        url=page.url,
    )
