"""A page of posts from X, and the items in it. Both spellings of the API's fields are read."""

import html
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from openbrain.sources import BOOKMARK, Genre, Item, Origin, Person, Skip, shorten

_ID_EPOCH = datetime(2010, 11, 4, 1, 42, 54, 657_000, tzinfo=UTC)
_FIRST_DATED_ID = 1 << 40

Id = Annotated[int, Meta(ge=0)]


class XUser(Struct):
    id: str
    username: str = ""
    name: str = ""

    @property
    def person(self) -> Person:
        return Person(f"x:{self.id}", self.name or self.username)


class _PostLink(Struct):
    url: str = ""
    expanded_url: str | None = None


class _PostMention(Struct):
    id: str = ""
    username: str = ""


class _Entities(Struct):
    urls: list[_PostLink] = []
    mentions: list[_PostMention] = []


class _Words(Struct, kw_only=True):
    text: str
    entities: _Entities = msgspec.field(default_factory=_Entities)


class _Reference(Struct):
    type: str
    id: Id


class XPost(_Words, kw_only=True):
    id: Id
    author_id: str = ""
    conversation_id: str = ""
    created_at: Annotated[datetime, Meta(tz=True)] | None = None
    note_tweet: _Words | None = None
    note_post: _Words | None = None
    referenced_tweets: list[_Reference] = []
    referenced_posts: list[_Reference] = []
    edit_history_tweet_ids: list[Id] = []
    edit_history_post_ids: list[Id] = []

    @property
    def full_text(self) -> str:
        """The long form if there is one, with its links spelt out."""
        words = self.note_tweet or self.note_post or self
        links = {link.url: link.expanded_url for link in words.entities.urls}
        text = html.unescape(words.text)
        return re.sub(r"https?://t\.co/\w+", lambda short: links.get(short[0]) or short[0], text)

    @property
    def first_id(self) -> int:
        """An edit gets a new id."""
        return min([self.id, *self.edit_history_tweet_ids, *self.edit_history_post_ids])

    def written(self, otherwise: datetime) -> datetime:
        """An id since 2010 holds its time, in the bits above the lowest 22."""
        if self.created_at is None and _FIRST_DATED_ID <= self.id < 1 << 63:
            return _ID_EPOCH + timedelta(milliseconds=self.id >> 22)
        return self.created_at or otherwise


class _Includes(Struct):
    users: list[XUser] = []
    tweets: list[msgspec.Raw] = []
    posts: list[msgspec.Raw] = []


class _Meta(Struct):
    next_token: str | None = None


class _Problem(Struct):
    title: str = "an error"


class Posts(Struct, dict=True):
    data: list[msgspec.Raw] = []
    includes: _Includes = msgspec.field(default_factory=_Includes)
    meta: _Meta = msgspec.field(default_factory=_Meta)
    errors: list[_Problem] = []

    def read(self, where: str) -> tuple[list[XPost], list[Skip]]:
        """Errors beside data concern only what a post refers to, such as a deleted quotation."""
        if self.errors and not self.data:
            return [], [Skip(where, f"X answered: {shorten(self.errors[0].title, 80)}.")]
        posts = _readable(self.data)
        return posts, [Skip(where, "X sent a malformed post.")] * (len(self.data) - len(posts))

    def item(self, post: XPost, stream: str, me: XUser, now: datetime) -> Item:
        author_id = post.author_id or (me.id if stream == "posts" else "")
        author = me if author_id == me.id else self._users.get(author_id, XUser(author_id))
        references = [*post.referenced_tweets, *post.referenced_posts]
        others = [
            self._included[each.id].full_text for each in references if each.id in self._included
        ]
        text = post.full_text
        # A repost is in the name of whoever passed it on, but the words are not theirs.
        repost = any(
            each.type in ("retweeted", "reposted") for each in references
        ) or text.startswith("RT @")
        own = author is me and not repost
        to_me = not repost and (stream == "mentions" or _mentions(text, me))
        named = [
            Person(f"x:{each.id}", each.username) for each in post.entities.mentions if each.id
        ]
        return Item(
            kind="x",
            key=str(post.first_id),
            at=post.written(now),
            title=shorten(text, 80),
            text=text,
            quoted="\n\n".join(others),
            author=author.person if author_id and (own or author is not me) else Person(),
            origin=Origin.OWNER if own else Origin.OTHER,
            genre=Genre.MESSAGE if own or to_me else Genre.FEED,
            to=tuple(named) if own else (me.person,) * to_me,
            threads=(post.conversation_id or str(post.first_id),),
            url=f"https://x.com/{author.username or 'i'}/status/{post.id}",
            weight=BOOKMARK if stream == "bookmarks" else 1.0,
        )

    @cached_property
    def _users(self) -> dict[str, XUser]:
        return {user.id: user for user in self.includes.users}

    @cached_property
    def _included(self) -> dict[int, XPost]:
        return {post.id: post for post in _readable([*self.includes.tweets, *self.includes.posts])}


def _readable(encoded: list[msgspec.Raw]) -> list[XPost]:
    posts = []
    for each in encoded:
        with suppress(msgspec.DecodeError):
            posts.append(msgspec.json.decode(each, type=XPost, strict=False))
    return posts


def _mentions(text: str, user: XUser) -> bool:
    return user.username.casefold() in re.findall(r"(?<!\w)@(\w+)", text.casefold())
