"""Pages and comments as items, whichever way they came in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from msgspec.structs import replace

from openbrain.sources import Genre, Item, Origin, Owner, Person, Skip
from openbrain.sources.dates import time_in
from openbrain.sources.meetings import MeetingFacts, is_owners_label, split_transcript, turn_items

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


def page_items(
    page: PageFacts,
    properties: Sequence[Property],
    body: PageBody,
    people: NotionPeople,
    owner: Owner,
) -> list[Item]:
    """The page, and then the turns of its meeting. Any other transcript is only searchable."""
    unspoken, turns = _turns(page, body, people, owner)
    facts = sorted(f"{p.name}: {p.text}" for p in properties if p.text and p.kind != "title")
    is_row = any(p.kind != "title" for p in properties)
    head = "\n".join([page.title, *facts]) if is_row else ""
    own = page.creator == page.editor == people.owner
    item = Item(
        kind=KIND,
        key=page.key,
        at=page.edited,
        title=page.title,
        text=f"{head}\n\n{body.text}".strip(),
        quoted=f"{body.summary}\n\n{unspoken}".strip(),
        author=page.editor or Person(),
        origin=Origin.OWNER if own else Origin.COLLEAGUE,
        genre=Genre.DOCUMENT,
        url=page.url,
        tasks=(
            *row_tasks(page.title, properties, page.creator, people),
            *todo_tasks(body.todos, page.creator, people),
        ),
    )
    return [item, *turns]


def _turns(
    page: PageFacts, body: PageBody, people: NotionPeople, owner: Owner
) -> tuple[str, list[Item]]:
    """What is left of the transcript, and its turns if the owner recorded it or speaks in it."""
    rest, turns = split_transcript(body.transcript, owner.name, expected=True)
    if page.creator != people.owner:  # then "Me" is somebody else
        turns = [t._replace(speaker="") if is_owners_label(t.speaker, "") else t for t in turns]
        if not any(is_owners_label(turn.speaker, owner.name) for turn in turns):
            turns = []
    if not any(turn.speaker for turn in turns):
        return body.transcript, []
    stated = time_in(body.meeting, owner.zone, before=page.edited)
    meeting = MeetingFacts(
        page.key, page.title, min(stated or page.edited, page.edited), not stated
    )
    return rest, [replace(turn, url=page.url) for turn in turn_items(turns, meeting, owner)]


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
