"""X: the owner's posts, mentions, bookmarks, lists and home timeline, within spending caps.

Every stream is read from its newest post down to where the last night began. When the cap cuts
that short, the unread stretch stays in the cursor as a gap, which later nights fill.
"""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from openbrain.sources import Context, Dialogue, Item, Options, Page, SourceError
from openbrain.sources.http import RequestRefused

from .api import XApi
from .posts import Posts, XPost, XUser

POST_PRICE = 0.005
OWN_PRICE = 0.001
"""For the posts, mentions and bookmarks of the user who owns the app."""
USER_PRICE = 0.010
_AUTHOR_POSTS = round(USER_PRICE / POST_PRICE)
"""What an author counts as against `max_posts`."""
_MONTHLY_CAP = (
    "X was not read to its end: more could pass the monthly cap. "
    "Raise it with `openbrain init --yes --monthly-spend N`, or wait for next month."
)

_SMALLEST_PAGE = 5
_PROBING_PAGE = 10
"""Where X cannot be asked for only what is new, each known post on a page is paid for again."""
_BOOKMARK_PAGE = 20
"""With large pages, X leaves out the token of the next one long before the bookmarks end."""
_REMEMBERED_BOOKMARKS = 800
_EARLIEST_START = datetime(2010, 11, 7, tzinfo=UTC)
_SET_UP = """\
X needs an app of your own, with prepaid credit. It charges for each post and each author read, and
this source spends about ${most:.2f} a night at most (the option max_posts).
  1. Create an app at https://console.x.com and buy credit.
  2. In its authentication settings choose Read and Native App.
  3. Register exactly this callback: http://127.0.0.1:{port}/callback
X's code lasts 30 seconds, so if you are asked to paste an address, do it at once."""


class XOptions(Options, frozen=True):
    posts: bool = True
    mentions: bool = True
    bookmarks: bool = True
    timeline: bool = False
    lists: tuple[Annotated[str, Meta(pattern=r"^[0-9]+$")], ...] = ()
    max_posts: Annotated[int, Meta(ge=_SMALLEST_PAGE)] = 300
    field_names: Literal["tweet", "post"] = "post"
    callback_port: Annotated[int, Meta(ge=0, le=65535)] = 8723
    base_url: str = ""


@dataclass(frozen=True)
class _Stream:
    name: str
    route: str
    price: float
    takes_since: bool = True
    page_size: int = 100

    @property
    def dearest_post(self) -> float:
        """What one post can cost, with a post that it quotes and a new author."""
        return self.price + POST_PRICE + (0 if self.name == "posts" else USER_PRICE)


class _Gap(msgspec.Struct, frozen=True):
    """An unread stretch: from a page, or the top, down to the posts that were known before."""

    known: tuple[int, ...]
    token: str = ""


class _Progress(msgspec.Struct):
    known: tuple[int, ...] = ()
    """The newest post. Bookmarks are not in the order of their ids, so there it is many."""
    gaps: list[_Gap] = []


class X:
    summary = "X: your posts, mentions and bookmarks (X charges by the post)"
    options = XOptions
    window_days = 30

    def __init__(self, options: XOptions, context: Context) -> None:
        self._options = options
        self._context = context
        self._api = XApi(context, options.base_url, options.field_names)

    def sign_in(self, dialogue: Dialogue) -> None:
        port = self._options.callback_port
        dialogue.say(_SET_UP.format(most=self._options.max_posts * POST_PRICE, port=port))
        if not (client_id := dialogue.ask("The app's OAuth 2.0 Client ID").strip()):
            raise SourceError("No client ID was given.", "Copy it from the app's keys.")
        self._api.account.sign_in(dialogue, client_id, port=port)

    def test(self) -> str:
        return f"Signed in to X as @{self._api.me().username}."

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        if self._context.dollars_left < USER_PRICE + _SMALLEST_PAGE * (OWN_PRICE + POST_PRICE):
            yield Page(notice=_MONTHLY_CAP)
            return
        me = self._api.me()
        yield Page(cost=USER_PRICE)
        night = _Night(self._api, self._options, self._context, me, cursor, since)
        streams, behind, missing = list(self._streams(me)), [], 0
        for stream in streams:
            try:
                if not (yield from night.read(stream)):
                    behind.append(stream.name)
            except RequestRefused as refusal:
                missing += 1
                if refusal.status not in (403, 404) or missing == len(streams):
                    raise
                yield Page(notice=f"X {stream.name} cannot be read (HTTP {refusal.status}).")
        if night.out_of_money:
            yield Page(notice=_MONTHLY_CAP)
        elif behind:
            yield Page(
                notice=f"X reached its cap of {self._options.max_posts} posts a night. "
                f"Later nights read the rest of: {', '.join(behind)}. To raise the cap, run "
                f"`openbrain source edit {self._context.name} --set max_posts=N`."
            )

    def _streams(self, me: XUser) -> Iterator[_Stream]:
        """In the order in which they may use up the cap."""
        options, user = self._options, f"/2/users/{me.id}"
        if options.posts:
            yield _Stream("posts", f"{user}/tweets", OWN_PRICE)
        if options.mentions:
            yield _Stream("mentions", f"{user}/mentions", OWN_PRICE)
        if options.bookmarks:
            route = f"{user}/bookmarks"
            yield _Stream(
                "bookmarks", route, OWN_PRICE, takes_since=False, page_size=_BOOKMARK_PAGE
            )
        for each in options.lists:
            yield _Stream(f"list {each}", f"/2/lists/{each}/tweets", POST_PRICE, takes_since=False)
        if options.timeline:
            yield _Stream("timeline", f"{user}/timelines/reverse_chronological", POST_PRICE)


class _Night:
    """One fetch, and what it may still spend."""

    def __init__(
        self,
        api: XApi,
        options: XOptions,
        context: Context,
        me: XUser,
        cursor: Mapping[str, str],
        since: datetime,
    ) -> None:
        self._api = api
        self._cap = options.max_posts
        self._now = context.now
        self._me = me
        self._cursor = cursor
        self._since = since
        self._day = context.now.astimezone(context.owner.zone).date().isoformat()
        self._spent = int(cursor["spent"]) if cursor.get("day") == self._day else 0
        self._given: dict[int, float] = {}
        self._paid_users = {me.id}
        self._dollars_left = context.dollars_left - USER_PRICE
        self.out_of_money = False

    def read(self, stream: _Stream) -> Generator[Page, None, bool]:
        """Returns whether the stream is now up to date."""
        progress = msgspec.json.decode(self._cursor.get(stream.route, "{}"), type=_Progress)
        progress.gaps.insert(0, _Gap(progress.known))
        at_top = True
        while progress.gaps:
            if (most := self._affordable(stream)) < _SMALLEST_PAGE:
                return False
            gap = progress.gaps.pop(0)
            reply = self._request(stream, gap, most)
            posts, skips = reply.read(f"X {stream.name}")
            new = [post for post in posts if self._is_new(stream, gap, post)]
            token = reply.meta.next_token
            if token and token != gap.token and (not posts or posts[-1] in new):
                progress.gaps.insert(0, _Gap(gap.known, token))
            ids = [post.id for post in new]
            if stream.name == "bookmarks":
                known = (*ids, *progress.known) if at_top else (*progress.known, *ids)
                progress.known = tuple(dict.fromkeys(known))[:_REMEMBERED_BOOKMARKS]
            elif ids:
                progress.known = (max([*ids, *progress.known]),)
            at_top = False
            cost = self._charge(stream, reply)
            saved = msgspec.json.encode(progress).decode()
            cursor = {stream.route: saved, "day": self._day, "spent": str(self._spent)}
            yield Page([*self._items(stream, reply, new), *skips], cursor, cost=cost)
        return True

    def _affordable(self, stream: _Stream) -> int:
        """How many posts the next page may hold, should each bring a new author."""
        left = self._cap - self._spent
        by_count = max(_SMALLEST_PAGE, left // (1 + _AUTHOR_POSTS))
        by_money = self._dollars_left / stream.dearest_post
        self.out_of_money |= by_money < _SMALLEST_PAGE
        return int(min(left, by_count, by_money))

    def _request(self, stream: _Stream, gap: _Gap, most: int) -> Posts:
        size = _PROBING_PAGE if gap.known and not stream.takes_since else stream.page_size
        query: dict[str, str | int] = {"max_results": min(size, most)}
        if stream.takes_since and gap.known:
            query["since_id"] = gap.known[0]
        elif stream.takes_since and self._since > _EARLIEST_START:
            query["start_time"] = f"{self._since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        if gap.token:
            try:
                return self._api.posts(stream.route, query | {"pagination_token": gap.token})
            except RequestRefused as refusal:
                if refusal.status != 400:  # X no longer knows the token, so start from the top
                    raise
        return self._api.posts(stream.route, query)

    def _is_new(self, stream: _Stream, gap: _Gap, post: XPost) -> bool:
        if stream.name == "bookmarks":  # an old post may have been bookmarked today
            return post.id not in gap.known
        in_reach = stream.takes_since or post.written(self._now) >= self._since
        return in_reach and post.id > max(gap.known, default=0)

    def _items(self, stream: _Stream, reply: Posts, posts: list[XPost]) -> Iterator[Item]:
        """A post that two streams hold is given once, unless the second makes it count more."""
        for post in posts:
            item = reply.item(post, stream.name, self._me, self._now)
            if item.weight > self._given.get(post.id, 0):
                self._given[post.id] = item.weight
                yield item

    def _charge(self, stream: _Stream, reply: Posts) -> float:
        """Count the reply against both caps, and return its list price."""
        users = {user.id for user in reply.includes.users} - self._paid_users
        self._paid_users |= users
        quoted = len(reply.includes.tweets) + len(reply.includes.posts)
        self._spent += len(reply.data) + quoted + len(users) * _AUTHOR_POSTS
        cost = len(reply.data) * stream.price + quoted * POST_PRICE + len(users) * USER_PRICE
        self._dollars_left -= cost
        return cost
