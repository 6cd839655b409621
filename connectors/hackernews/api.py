"""Posts, lists and users from Firebase, and searches from Algolia."""

from typing import Annotated, Any, NamedTuple
from urllib.parse import quote

import msgspec
from msgspec import Meta, Struct

from openbrain.sources import Context, Skip
from openbrain.sources.http import RequestRefused, Service, rebase

FIREBASE = "https://hacker-news.firebaseio.com/v0"
ALGOLIA = "https://hn.algolia.com/api/v1/search_by_date"
HITS_PER_PAGE = 100
MAX_PAGES = 10
"""Algolia gives no more than 1,000 hits for one search."""

_ALGOLIA_NAMES = {"id": "objectID", "time": "created_at_i", "by": "author", "text": "story_text"}


class HackerNewsPost(Struct):
    """An item as Firebase gives it. Only its id is guaranteed."""

    id: int
    time: Annotated[int, Meta(ge=0, lt=10**11)] | None = None
    by: str | None = None
    title: str | None = None
    text: str | None = None
    url: str | None = None
    parent: int | None = None
    kids: list[int] | None = None
    deleted: bool | None = None
    dead: bool | None = None

    @property
    def is_shown(self) -> bool:
        return bool(self.title or self.text) and not self.deleted and not self.dead


class Hits(NamedTuple):
    """One page of a search, with the size of the whole."""

    posts: list[HackerNewsPost | Skip]
    total: int
    pages: int


class _HackerNewsUser(Struct):
    submitted: list[int] = []


class _SearchReply(Struct, rename="camel"):
    hits: list[dict[str, Any]]
    nb_hits: int = 0
    nb_pages: int = 0


class HackerNewsApi:
    def __init__(self, base_url: str, search_url: str, context: Context) -> None:
        self._base_url = base_url
        self._search_url = search_url
        self._firebase = Service("Hacker News", context)
        self._algolia = Service("Hacker News search", context, url=search_url, interval=0.4)

    def stories(self, feed: str) -> list[int]:
        listed = self._get(f"{feed}stories", list[int | None] | None)
        return [number for number in listed or () if number]

    def post(self, number: int) -> HackerNewsPost | Skip | None:
        """`None` for a post that is too new to be served yet."""
        try:
            fields = self._get(f"item/{number}", Any)
        except RequestRefused as error:
            return Skip(f"item {number}", error.cause)
        return None if fields is None else _parse(fields)

    def submitted(self, name: str) -> list[int] | None:
        """`None` if there is no such user."""
        user: _HackerNewsUser | None = self._get(
            f"user/{quote(name, safe='')}", _HackerNewsUser | None
        )
        return None if user is None else user.submitted

    def search(self, query: str, floor: int, ceiling: int, page: int) -> Hits:
        """Stories written after `floor`, and before `ceiling` unless that is 0. Newest first."""
        window = f"created_at_i>{floor}" + (f",created_at_i<{ceiling}" if ceiling else "")
        params: dict[str, str | int] = {
            "query": query,
            "tags": "story",
            "numericFilters": window,
            "hitsPerPage": HITS_PER_PAGE,
            "page": page,
        }
        download = self._algolia.get(rebase(ALGOLIA, self._search_url), params=params)
        reply: _SearchReply = download.json(_SearchReply)
        posts = [
            _parse(hit | {ours: hit.get(theirs) for ours, theirs in _ALGOLIA_NAMES.items()})
            for hit in reply.hits
        ]
        return Hits(posts, reply.nb_hits or len(posts), reply.nb_pages)

    def _get(self, path: str, schema: Any) -> Any:
        return self._firebase.get(rebase(f"{FIREBASE}/{path}.json", self._base_url)).json(schema)


def _parse(fields: Any) -> HackerNewsPost | Skip:
    try:
        return msgspec.convert(fields, HackerNewsPost, strict=False)
    except msgspec.ValidationError as error:
        number = fields.get("id") if isinstance(fields, dict) else None
        return Skip(f"item {number}", f"It is not in the form of a post: {error}.")
