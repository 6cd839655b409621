"""Notion through its hosted MCP server, which has no list of changes and names no editors."""

import html
import re
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any

from openbrain.sources import Context, Found, Item, Lead, Page, Person, Skip, digest
from openbrain.sources.mcp_client import (
    McpSession,
    RemoteServer,
    ToolFailed,
    connect,
    parse,
    text_of,
)
from openbrain.sources.paging import follow

from .blocks import Json
from .grant import authorizer
from .items import (
    KIND,
    LEADS,
    MALFORMED,
    WATCHED,
    Comment,
    PageFacts,
    comment_item,
    key_of,
    malformed,
    page_items,
)
from .markdown import attributes, id_in, read_body, read_line
from .people import NotionPeople
from .properties import from_hosted

_QUEUED = "queued:"
_READ = "read:"
_DATA_SOURCE = re.compile(r'<data-source url="\{*(collection://[0-9a-f-]+)')
_DELETED = re.compile(r'<page url="[^"]*"(?:\s[\w-]+="[^"]*")*\sdeleted\b')
_LINK = re.compile(r'url="([^"]*)"')


class Hosted:
    """Each night walks down from the roots, or from the sidebar's private and shared pages.

    The cursor holds the pages that the walk has yet to visit, and a digest of each that was read.
    """

    def __init__(self, url: str, roots: frozenset[str], context: Context) -> None:
        self._url = url
        self._roots = roots
        self._context = context

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        with self._connect() as workspace:
            queue = deque(key.removeprefix(_QUEUED) for key in cursor if key.startswith(_QUEUED))
            if not queue:
                # A page in the trash is no longer under its parent, so known pages are asked too.
                known = (key.removeprefix(_READ) for key in cursor if key.startswith(_READ))
                queue.extend(dict.fromkeys([*workspace.tops(), *known]))
                yield Page(cursor={_QUEUED + page: "yes" for page in queue})
            met = set(queue)
            while queue:
                page = queue.popleft()
                step, children = workspace.visit(page, since, cursor.get(_READ + page))
                new = [child for child in dict.fromkeys(c.id for c in children) if child not in met]
                met.update(new)
                queue.extend(new)
                moved = {**step.cursor, _QUEUED + page: None, **{_QUEUED + c: "yes" for c in new}}
                yield Page(step.items, moved, step.trashed)

    def test(self) -> str:
        with self._connect() as workspace:
            for root in self._roots:
                workspace.ask("notion-fetch", id=root)
            return (
                f"Signed in to Notion's MCP server. Pages to start from: {len(workspace.tops())}."
            )

    def search(self, query: str) -> Found:
        with self._connect() as workspace:
            try:
                results = workspace.ask("notion-search", query=query).get("results", ())
            except ToolFailed as failure:
                return Found([Skip(query, failure.cause)])
        # Search also covers the apps that are connected to Notion.
        pages = [each for each in results if each.get("type", "page") in ("page", "database")]
        return Found(leads=_leads(pages)[:LEADS])

    def open(self, lead: str) -> Found:
        with self._connect() as workspace:
            step, children = workspace.visit(key_of(lead), since=None, read=None)
        return Found(step.items, children[:LEADS])

    @contextmanager
    def _connect(self) -> Iterator["HostedWorkspace"]:
        server = RemoteServer(self._url, authorizer(self._url, self._context), interval=1 / 3)
        with connect("Notion", server, self._context) as session:
            yield HostedWorkspace(session, self._roots, self._context)


class HostedWorkspace:
    """The server's read-only tools, and the text in which they answer."""

    def __init__(self, session: McpSession, roots: frozenset[str], context: Context) -> None:
        self._session = session
        self._roots = roots
        self._context = context

    def ask(self, tool: str, **arguments: object) -> Json:
        reply = parse(text_of(self._session.call(tool, arguments)))
        if isinstance(reply, list):
            return {"results": reply}
        return reply if isinstance(reply, dict) else {"text": reply}

    def tops(self) -> list[str]:
        return sorted(self._roots or self._private | self._shared)

    def visit(self, page: str, since: datetime | None, read: str | None) -> tuple[Page, list[Lead]]:
        """What is new in a page or database, and what lies below it. `read` is its last digest."""
        forget = {_READ + page: None}
        try:
            reply = self.ask("notion-fetch", id=page, include_transcript=True)
            frame = reply["text"].partition("<content>")[0]
            line = [page, *map(id_in, _LINK.findall(_section(frame, "ancestor-path")))]
            if self._roots and self._roots.isdisjoint(line):
                return Page([Skip(page, "it is outside the root pages")], forget), []
            if _DELETED.search(frame):
                return Page(cursor=forget, trashed=[(KIND, page)]), []
            if (reply.get("metadata") or {}).get("type") == "database":
                return Page(), list(self._rows(reply["text"]))
            return self._page(self._heading(reply, line), reply, since, read)
        except ToolFailed as failure:
            return Page([Skip(page, failure.cause)], forget), []
        except MALFORMED as error:
            return Page([malformed(page, error)], forget), []

    def _page(
        self, heading: PageFacts, reply: Json, since: datetime | None, read: str | None
    ) -> tuple[Page, list[Lead]]:
        frame = reply["text"].partition("<content>")[0]
        body = read_body(_section(reply["text"], "content"), self._people)
        if since and heading.edited < since:
            return Page(), body.children
        values = parse(_section(frame, "properties")) or {}
        properties = list(from_hosted(values, heading.title, self._people))
        found = page_items(heading, properties, body, self._people, self._context.owner)
        version = digest(heading.title, *(item.text for item in found))
        items: list[Item | Skip] = [*found] if version != read else []
        if items and reply.get("truncated"):
            items.append(Skip(heading.url, "Notion's MCP server gives only the start of this page"))
        if items or heading.edited > self._context.now - WATCHED:
            items += self._comments(heading)
        return Page(items, {_READ + heading.key: version}), body.children

    def _heading(self, reply: Json, line: list[str]) -> PageFacts:
        """`line` is the page and its ancestors. Nobody but the owner can edit a private page."""
        private = not self._private.isdisjoint(line) and self._shared.isdisjoint(line)
        writer = self._people.owner if private else None
        edited = reply.get("page_last_edited_at")
        return PageFacts(
            key=line[0],
            title=reply.get("title") or "",
            url=(reply.get("url") or "").partition("?")[0],
            edited=self._time(edited) if edited else self._context.now,
            creator=writer,
            editor=writer,
        )

    def _comments(self, heading: PageFacts) -> Iterator[Item | Skip]:
        reply = self._optional("notion-get-comments", page_id=heading.key, include_all_blocks=True)
        for discussion, inside in _elements(reply.get("text", ""), "discussion"):
            for comment, words in _elements(inside, "comment"):
                try:
                    remark = self._comment(discussion["id"], comment, words)
                except MALFORMED as error:
                    yield malformed(f"a comment on {heading.url or heading.key}", error)
                else:
                    yield comment_item(heading, remark, self._people)

    def _comment(self, discussion: str, comment: Mapping[str, str], words: str) -> Comment:
        user, _, address = comment.get("user-url", "").removeprefix("user://").partition("/")
        return Comment(
            id=comment["id"],
            discussion=discussion.rpartition("/")[2],
            at=self._time(comment["datetime"]),
            author=self._people.learn({"id": user, "email": address}) if user else Person(),
            line=read_line(html.unescape(words), self._people),
        )

    def _rows(self, database: str) -> Iterator[Lead]:
        for source in dict.fromkeys(_DATA_SOURCE.findall(database)):
            count, previous = 0, None
            while True:
                query = f'SELECT url FROM "{source}" ORDER BY url LIMIT 100 OFFSET {count}'
                data = {"data_source_urls": [source], "query": query}
                reply = self.ask("notion-query-data-sources", data=data)
                rows = reply.get("results", [])
                if rows == previous:  # a server that ignores OFFSET would answer for ever
                    break
                yield from _leads(rows)
                count, previous = count + len(rows), rows
                if not rows or (len(rows) < 100 and not reply.get("has_more")):
                    break

    @cached_property
    def _private(self) -> frozenset[str]:
        return frozenset(lead.id for lead in self._sidebar("notion-list-private-pages"))

    @cached_property
    def _shared(self) -> frozenset[str]:
        return frozenset(lead.id for lead in self._sidebar("notion-list-shared-pages"))

    def _sidebar(self, tool: str) -> Iterator[Lead]:
        """With roots, the sidebar only tells which pages are private."""
        ask = self._optional if self._roots else self.ask
        for reply in follow(
            lambda token: ask(tool, **({"cursor": token} if token else {})),
            lambda reply: reply.get("nextCursor") or reply.get("next_cursor"),
        ):
            yield from _leads(reply.get("results", ()))

    @cached_property
    def _people(self) -> NotionPeople:
        def user(user_id: str) -> Json:
            found = self._optional("notion-get-users", user_id=user_id).get("results", ())
            return next(iter(found), {})

        listed = self._optional("notion-get-users").get("results", ())
        return NotionPeople(self._context, me=user("self"), listed=listed, look_up=user)

    def _optional(self, tool: str, **arguments: object) -> Json:
        with suppress(ToolFailed):
            return self.ask(tool, **arguments)
        return {}

    def _time(self, moment: str) -> datetime:
        return datetime.fromisoformat(moment).astimezone(self._context.owner.zone)


def _leads(results: Any) -> list[Lead]:
    leads = (Lead(id_in(r.get("id") or r.get("url") or ""), r.get("title") or "") for r in results)
    return [lead for lead in leads if lead.id]


def _section(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip("\n")


def _elements(text: str, tag: str) -> Iterator[tuple[dict[str, str], str]]:
    """The attributes and content of each. The text only resembles XML, so no parser takes it."""
    for element in islice(text.split(f"<{tag} "), 1, None):
        opening, _, rest = element.partition('">')
        yield attributes(f' {opening}"'), rest.partition(f"</{tag}>")[0]
