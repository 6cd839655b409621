"""Notion through a pasted token."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from functools import cache, cached_property
from itertools import islice

from openbrain.sources import Context, Found, Item, Lead, Page, Person, Skip, SourceError, digest
from openbrain.sources.http import Limited, RequestRefused, Unavailable

from .api import MAX_DEPTH, NotionApi
from .blocks import Json, block_markdown, plain, rich_text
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
from .markdown import PageBody, read_body, read_line
from .people import NotionPeople
from .properties import from_rest

UNSETTLED = timedelta(minutes=3)
"""Edit times are whole minutes, so a page this fresh can change again and keep its time."""
LISTED_USERS = 1000
STRAGGLERS = 100

_PARENTS = ("page", "block", "database", "data_source")
_CUT_SHORT = (
    "Notion ended a list at its limit, so some pages were not fetched. "
    "Use a token that sees less of the workspace."
)


class Rest:
    """The cursor holds the newest edit of the last whole sweep, and the edit time of each page read
    since `WATCHED` before that. Those times let an interrupted sweep resume.
    """

    def __init__(self, api: NotionApi, roots: frozenset[str], context: Context) -> None:
        self._api = api
        self._roots = roots
        self._context = context
        self._parents: dict[str, Json] = {}
        self._complete_statuses = cache(self._fetch_complete_statuses)

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        mark = f"newest:{digest(*sorted(self._roots))}"  # other roots need a sweep of their own
        swept = datetime.fromisoformat(cursor[mark]) if mark in cursor else since
        since = max(since, swept - WATCHED)
        pages = self._changed(since)
        newest = min(self._context.now, max(map(_edited, pages), default=since))
        trashed = [key_of(page["id"]) for page in pages if _in_trash(page)]
        yield from _past_one_outage(
            lambda page: self._step(
                page, cursor, watched=not swept < _edited(page) < newest - WATCHED
            ),
            (page for page in pages if not _in_trash(page) and self._in_scope(page)),
        )
        settled = {
            _stamp(page)
            for page in pages
            if newest - WATCHED <= _edited(page) < newest - UNSETTLED and not _in_trash(page)
        }
        yield Page(
            cursor=dict.fromkeys({*cursor, *map(_stamp, pages)} - settled)
            | {mark: newest.isoformat() if pages else cursor.get(mark)},
            trashed=[(KIND, key) for key in trashed],
            notice=_CUT_SHORT if self._api.cut_short else "",
        )

    def test(self) -> str:
        name = self._api.optional("users/me").get("name") or "an unnamed connection"
        for root in sorted(self._roots):
            if not (self._api.optional(f"pages/{root}") or self._api.optional(f"databases/{root}")):
                raise SourceError(
                    f"Notion does not show the root {root} to this token.",
                    "Check the link in `roots`, and share the page with the connection.",
                )
        if next(self._api.search("page"), None) is None:
            return f"Signed in to Notion as {name}, but no page is shared with this token yet."
        return f"Signed in to Notion as {name}, and pages can be read."

    def search(self, query: str) -> Found:
        pages = islice(self._api.each("search", body={"query": query}, needed=True), 4 * LEADS)
        wanted = (page for page in pages if page.get("object") == "page" and self._is_live(page))
        return Found(leads=[Lead(page["id"], _title(page)) for page in islice(wanted, LEADS)])

    def open(self, lead: str) -> Found:
        if (page := self._api.optional(f"pages/{lead}")) and self._is_live(page):
            return self._read(page, content=True, comments=True)
        if (database := self._api.optional(f"databases/{lead}")) and self._is_live(database):
            rows = (
                row
                for source in database.get("data_sources", ())
                for row in self._api.each(f"data_sources/{source['id']}/query", body={})
            )
            return Found(leads=[Lead(row["id"], _title(row)) for row in islice(rows, LEADS)])
        return Found([Skip(lead, "it is in the trash, not shared, or outside the root pages")])

    @cached_property
    def _people(self) -> NotionPeople:
        return NotionPeople(
            self._context,
            me=self._api.optional("users/me"),
            listed=islice(self._api.each("users"), LISTED_USERS),
            look_up=lambda user: self._api.optional(f"users/{user}"),
        )

    def _changed(self, since: datetime) -> list[Json]:
        """Pages edited since then. Search may miss rows, so each database is asked as well."""
        found: list[Json] = []
        for trash in (False, True):
            recent = _edited_since(self._api.search("page", trash=trash), since)
            found += filter(_in_trash, recent) if trash else recent
        self._parents |= {key_of(page["id"]): page.get("parent") or {} for page in found}
        for source in filter(self._is_live, self._api.search("data_source")):
            rows = filter(_is_dated, self._api.rows(source["id"], since))
            found += (row for row in rows if _edited(row) >= since)
        latest = {page["id"]: page for page in sorted(found, key=_edited)}
        return sorted(latest.values(), key=_edited, reverse=True)

    def _step(self, page: Json, cursor: Mapping[str, str], watched: bool) -> Page:
        edited = page["last_edited_time"]
        changed = cursor.get(_stamp(page)) != edited
        found = self._read(page, content=changed, comments=changed or watched)
        settled = _edited(page) < self._context.now - UNSETTLED
        return Page(found.items, {_stamp(page): edited} if settled else {})

    def _read(self, page: Json, *, content: bool, comments: bool) -> Found:
        where = page.get("url") or page["id"]
        try:
            heading = self._heading(page)
            remarks = list(self._comments(page["id"], heading)) if comments else []
            if not content:
                return Found(remarks)
            body = self._body(page["id"])
            values = page.get("properties") or {}
            properties = list(from_rest(values, self._people, self._statuses_of(page)))
            items = page_items(heading, properties, body, self._people, self._context.owner)
            return Found([*items, *remarks], body.children)
        except RequestRefused as refusal:
            if refusal.is_about_account:
                raise
            return Found([Skip(where, f"Notion does not give its content (HTTP {refusal.status})")])
        except MALFORMED as error:
            return Found([malformed(where, error)])

    def _heading(self, page: Json) -> PageFacts:
        return PageFacts(
            key=key_of(page["id"]),
            title=_title(page),
            url=page.get("url") or "",
            edited=_edited(page).astimezone(self._context.owner.zone),
            creator=self._person(page.get("created_by")),
            editor=self._person(page.get("last_edited_by") or page.get("created_by")),
        )

    def _person(self, user: Json | None) -> Person | None:
        return self._people.learn(user) if user else None

    def _body(self, page: str) -> PageBody:
        """Only blocks tell the id and the writer of a to-do, so they are read if there is one."""
        markdown = self._api.markdown(page)
        blocks = None
        if markdown is None:
            blocks = list(self._api.blocks(page, needed=True))
            markdown = "\n".join(block_markdown(*block) for block in blocks)
        body = read_body(markdown, self._people)
        if body.todos:
            self._identify(body, blocks or self._api.blocks(page, needed=False))
        return body

    def _identify(self, body: PageBody, blocks: Iterable[tuple[Json, int]]) -> None:
        """Pair to-dos with their blocks: in order, or by wording if the two lists differ."""
        boxes = [
            (read_line(rich_text(block["to_do"]["rich_text"]), self._people).text, block)
            for block, _ in blocks
            if block.get("type") == "to_do"
        ]
        boxes = [box for box in boxes if box[0]]
        in_order = len(boxes) == len(body.todos)
        for todo in body.todos:
            if box := next((box for box in boxes if in_order or box[0] == todo.line.text), None):
                boxes.remove(box)
                todo.block = key_of(box[1].get("id", ""))
                todo.writer = self._person(box[1].get("created_by"))

    def _comments(self, page: str, heading: PageFacts) -> Iterator[Item | Skip]:
        for comment in self._api.each("comments", {"block_id": page}):
            try:
                yield comment_item(heading, self._comment(comment, page), self._people)
            except MALFORMED as error:
                yield malformed(f"a comment on {heading.url or page}", error)

    def _comment(self, comment: Json, page: str) -> Comment:
        written = datetime.fromisoformat(comment["created_time"])
        return Comment(
            id=comment["id"],
            discussion=comment.get("discussion_id") or page,
            at=written.astimezone(self._context.owner.zone),
            author=self._person(comment.get("created_by")) or Person(),
            line=read_line(rich_text(comment["rich_text"]), self._people),
        )

    def _statuses_of(self, page: Json) -> frozenset[str]:
        source = (page.get("parent") or {}).get("data_source_id")
        return self._complete_statuses(source) if source else frozenset()

    def _fetch_complete_statuses(self, data_source: str) -> frozenset[str]:
        """Each database names its statuses freely, but sorts them into three fixed groups."""
        schema = self._api.optional(f"data_sources/{data_source}").get("properties", {})
        return frozenset(
            option
            for column in schema.values()
            for group in (column.get("status") or {}).get("groups", ())
            if group["name"] == "Complete"
            for option in group["option_ids"]
        )

    def _is_live(self, page: Json) -> bool:
        return not _in_trash(page) and self._in_scope(page)

    def _in_scope(self, page: Json) -> bool:
        if not self._roots or key_of(page["id"]) in self._roots:
            return True
        parent = page.get("parent") or {}
        for _ in range(MAX_DEPTH):
            kind = next((kind for kind in _PARENTS if f"{kind}_id" in parent), None)
            if kind is None:
                break
            above = parent[f"{kind}_id"]
            if key_of(above) in self._roots:
                return True
            if key_of(above) not in self._parents:
                found = self._api.optional(f"{kind}s/{above}")
                self._parents[key_of(above)] = found.get("parent") or {}
            parent = self._parents[key_of(above)]
        return False


def _past_one_outage(read: Callable[[Json], Page], pages: Iterable[Json]) -> Iterator[Page]:
    """One page that keeps failing holds up no other. Failures in a row mean that Notion is down."""
    failure, in_a_row = None, 0
    for page in pages:
        try:
            step, in_a_row = read(page), 0
        except Unavailable as error:
            failure, in_a_row = error, in_a_row + 1
            if in_a_row > 1 or isinstance(error, Limited):
                raise
        else:
            yield step
    if failure:
        raise failure


def _edited_since(results: Iterable[Json], since: datetime) -> Iterator[Json]:
    """Search sorts by an index that lags, so it is read some way past the first older page."""
    older = 0
    for page in filter(_is_dated, results):
        if _edited(page) >= since:
            yield page
        elif (older := older + 1) >= STRAGGLERS:
            return


def _stamp(page: Json) -> str:
    return f"read:{key_of(page['id'])}"


def _is_dated(page: Json) -> bool:
    """Notion gives only an id for a page that the token may not read."""
    try:
        return _edited(page).tzinfo is not None
    except MALFORMED:
        return False


def _edited(page: Json) -> datetime:
    return datetime.fromisoformat(page["last_edited_time"])


def _in_trash(page: Json) -> bool:
    return bool(page.get("in_trash") or page.get("archived"))


def _title(page: Json) -> str:
    values = (page.get("properties") or {}).values()
    return " ".join(next((plain(v["title"]) for v in values if "title" in v), "").split())
