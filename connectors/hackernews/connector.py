"""Which posts are new, and the items that they become."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from html import unescape
from typing import Annotated, Literal

from msgspec import Meta

from openbrain.sources import (
    SAVED_QUERY,
    Context,
    Genre,
    Item,
    Options,
    Origin,
    Page,
    Person,
    Skip,
    SourceError,
)
from openbrain.sources.html import html_to_text
from openbrain.sources.http import RequestRefused

from .api import HITS_PER_PAGE, MAX_PAGES, HackerNewsApi, HackerNewsPost

INDEXING_DELAY = 6 * 3600
OPEN_FOR_REPLIES = 14 * 86_400
LOOKED_UP = 20

FeedName = Literal["top", "new", "best", "ask", "show", "job", "none"]


class HackerNewsOptions(Options, frozen=True):
    feeds: tuple[FeedName, ...] = ("top", "new", "best", "ask", "show", "job")
    max_stories: Annotated[int, Meta(ge=1, le=500)] = 30
    queries: tuple[str, ...] = ()
    user: str = ""
    base_url: str = ""
    search_url: str = ""


class HackerNews:
    summary = "Hacker News: its lists, your saved queries, your posts and the replies to them"
    options = HackerNewsOptions
    window_days = 30

    def __init__(self, options: HackerNewsOptions, context: Context) -> None:
        self._options = options
        self._names = [feed for feed in options.feeds if feed != "none"]
        self._context = context
        self._api = HackerNewsApi(options.base_url, options.search_url or options.base_url, context)

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        """The lists come last, so that a post which is also on one keeps its greater weight."""
        start = int(since.timestamp())
        if self._options.user:
            yield from self._conversations(cursor, start)
        given: set[str] = set()
        for query in self._options.queries:
            for page in self._query(query, cursor.get(f"query:{query}", "0 0 0"), start):
                given.update(item.key for item in page.items if isinstance(item, Item))
                yield page
        yield from self._feeds(cursor, given)

    def test(self) -> str:
        found = [
            f"{len(listed)} {feed} stories" for feed, listed in self._lists() if listed is not None
        ]
        if self._options.user:
            found.append(f"{len(self._submitted())} posts by {self._options.user}")
        for query in self._options.queries[:1]:
            found.append(f"{self._api.search(query, 0, 0, 0).total} hits for {query!r}")
        return f"Found {', '.join(found) or 'nothing'}."

    def look_up(self, query: str) -> list[Item | Skip]:
        """The newest stories for a question of the owner's, however old."""
        return self._items(self._api.search(query, 0, 0, 0).posts[:LOOKED_UP])

    def _feeds(self, cursor: Mapping[str, str], given: set[str]) -> Iterator[Page]:
        """A story's place on a list is what is new, so its age does not matter here."""
        given.update(*(cursor.get(f"feed:{feed}", "").split() for feed in self._names))
        for feed, stories in self._lists():
            if stories is None:
                yield Page(notice=f"Hacker News has no {feed} list.")
                continue
            listed = [str(number) for number in stories[: self._options.max_stories]]
            posts = {key: self._api.post(int(key)) for key in listed if key not in given}
            given.update(key for key, post in posts.items() if post)
            seen = " ".join(key for key in listed if key in given)
            yield Page(self._items(posts.values()), {f"feed:{feed}": seen})

    def _query(self, query: str, place: str, start: int) -> Iterator[Page]:
        """Walk back in time. The cursor is `floor ceiling newest`, with no ceiling once done."""
        key = f"query:{query}"
        floor, ceiling, newest = map(int, place.split())
        floor, resumed = max(floor, start - 1), bool(ceiling)
        for posts, times in self._walk(query, floor, ceiling):
            newest = max(newest, *times)
            items = self._items(posts, weight=SAVED_QUERY)
            yield Page(items, {key: f"{floor} {min(times) + 1} {newest}"})
        place = f"{max(floor, min(newest, self._now) - INDEXING_DELAY)} 0 0"
        yield Page(cursor={key: place})
        if resumed:
            yield from self._query(query, place, start)

    def _walk(
        self, query: str, floor: int, ceiling: int
    ) -> Iterator[tuple[list[HackerNewsPost | Skip], list[int]]]:
        """Pages of posts and their times. Where Algolia stops, the search narrows and goes on."""
        while True:
            count, oldest = 0, 0
            for number in range(MAX_PAGES):
                posts, total, pages = self._api.search(query, floor, ceiling, number)
                if not posts:
                    break
                times = [
                    post.time for post in posts if isinstance(post, HackerNewsPost) and post.time
                ]
                yield posts, times or [ceiling or self._now]
                count, oldest = count + len(posts), min(times, default=oldest)
                if number + 1 >= pages:
                    break
            cut_off = count < total or count >= MAX_PAGES * HITS_PER_PAGE
            if not cut_off or not oldest or 0 < ceiling <= oldest + 1:
                return
            ceiling = oldest + 1

    def _conversations(self, cursor: Mapping[str, str], start: int) -> Iterator[Page]:
        """The owner's posts that could have had a reply since the last complete look.

        The cursor is `checked began below`, the last two only while a look is under way.
        """
        key = f"user:{self._options.user}"
        checked, began, below = map(int, cursor.get(key, "0 0 0").split())
        began = began or self._now
        for number in sorted(self._submitted(), reverse=True):
            if 0 < below <= number:
                continue
            posts = [post := self._api.post(number)]
            if isinstance(post, HackerNewsPost):
                if post.time and post.time < max(checked, start) - OPEN_FOR_REPLIES:
                    break
                posts += map(self._api.post, post.kids or ())
            items = self._items(posts, start=start, personal=True)
            yield Page(items, {key: f"{checked} {began} {number}"})
        yield Page(cursor={key: f"{began} 0 0"})

    def _items(
        self,
        posts: Iterable[HackerNewsPost | Skip | None],
        *,
        start: int = 0,
        weight: float = 1.0,
        personal: bool = False,
    ) -> list[Item | Skip]:
        return [
            post if isinstance(post, Skip) else self._item(post, weight, personal)
            for post in posts
            if isinstance(post, Skip) or (post and post.is_shown and (post.time or start) >= start)
        ]

    def _item(self, post: HackerNewsPost, weight: float, personal: bool) -> Item:
        user = self._options.user
        own = bool(user) and post.by == user
        title = unescape(post.title or "")
        link = post.url if post.url and post.url.startswith(("http://", "https://")) else ""
        return Item(
            kind="hn",
            key=str(post.id),
            at=datetime.fromtimestamp(post.time or self._now, UTC),
            title=title,
            text=html_to_text(post.text or "") or title,
            author=_person(post.by),
            to=(_person(user),) if personal and not own else (),
            origin=Origin.OWNER if own else Origin.OTHER,
            genre=Genre.MESSAGE if own or personal else Genre.FEED,
            threads=tuple(str(number) for number in (post.id, post.parent) if number),
            url=link or f"https://news.ycombinator.com/item?id={post.id}",
            weight=weight,
        )

    @property
    def _now(self) -> int:
        return int(self._context.now.timestamp())

    def _lists(self) -> Iterator[tuple[str, list[int] | None]]:
        """`None` for a list that is gone. If there is nothing at all, the address is wrong."""
        missing, only_lists = 0, not (self._options.queries or self._options.user)
        for feed in self._names:
            try:
                yield feed, self._api.stories(feed)
            except RequestRefused as error:
                missing += 1
                if error.status != 404 or (only_lists and missing == len(self._names)):
                    raise
                yield feed, None

    def _submitted(self) -> list[int]:
        submitted = self._api.submitted(self._options.user)
        if submitted is None:
            raise SourceError(
                f"Hacker News has no user named {self._options.user!r}. Letter case matters.",
                f"Correct it with `openbrain source edit {self._context.name} --set user=...`.",
            )
        return submitted


def _person(user: str | None) -> Person:
    return Person(f"hn:{user}", user) if user else Person()
