"""Turning the bytes of a feed into entries."""

import codecs
import io
import re
from calendar import timegm
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any
from xml.sax import SAXException

import msgspec
from msgspec import Struct

from openbrain.sources import Skip, digest, one_line
from openbrain.sources.dates import read_time, time_in
from openbrain.sources.html import html_to_text

MAX_BYTES = 30_000_000
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_ENTITY = re.compile(rb"<!ENTITY[^<>]*")
_ZONE_NAME = re.compile(r" (?!GMT)[A-Z]{2,3}T$")
"""Such as KST or CEST, which the mail parser takes for UTC."""


class NotAFeed(Exception):
    """The data is no feed. The message gives the cause."""


@dataclass(frozen=True, kw_only=True)
class FeedEntry:
    id: str
    link: str
    site: str
    """The feed's home page, or else its title."""
    at: datetime | None
    edited: datetime | None
    title: str
    text: str
    author: str
    tags: tuple[str, ...]

    @property
    def key(self) -> str:
        """The entry's key. An id that is no URI, such as `17`, is unique only in its feed."""
        if self.id.startswith(("http://", "https://", "urn:", "tag:")):
            return self.id
        named = (self.id,) if self.id else (self.link, self.title or self.text)
        return digest(self.site, *named, length=26)


def parse(data: bytes, content_type: str = "") -> list[FeedEntry | Skip]:
    plain = data.removeprefix(codecs.BOM_UTF8).lstrip()
    entries = _json_feed(plain) if plain.startswith(b"{") else _xml_feed(data, content_type)
    return _told_apart([_checked(entry, f"entry {n}") for n, entry in enumerate(entries, start=1)])


def _told_apart(entries: list[FeedEntry | Skip]) -> list[FeedEntry | Skip]:
    """Entries that share an id are one only if they are the same post. Then its last edit counts.

    Some sites give every post the same id, and some the same link too.
    """
    by_id = defaultdict[str, list[FeedEntry]](list)
    for entry in entries:
        if isinstance(entry, FeedEntry) and entry.id:
            by_id[entry.id].append(entry)
    latest = {
        shared: max(posts, key=lambda post: post.edited or _LONG_AGO)
        for shared, posts in by_id.items()
        if len({post.link for post in posts}) == 1
        if len({post.title for post in posts}) == 1 or len({post.at for post in posts}) == 1
        if len({post.title for post in posts}) <= len({post.edited for post in posts})
    }
    return [
        entry if isinstance(entry, Skip) or entry.id in latest else replace(entry, id="")
        for entry in entries
        if isinstance(entry, Skip) or latest.get(entry.id, entry) is entry
    ]


def _checked(entry: FeedEntry | str, where: str) -> FeedEntry | Skip:
    """A string is the reason why the entry could not be parsed."""
    if isinstance(entry, str):
        return Skip(where, entry)
    return entry if entry.title or entry.text else Skip(where, "It has neither title nor text.")


def _xml_feed(data: bytes, content_type: str) -> list[FeedEntry | str]:
    import feedparser

    longest = max((len(found[0]) for found in _ENTITY.finditer(data)), default=0)
    if longest * data.count(b"&") > MAX_BYTES:
        raise NotAFeed(f"Its entities may expand past {MAX_BYTES:,} bytes.")
    try:
        # feedparser opens anything but a stream as an address or a file name, bytes included.
        parsed = feedparser.parse(
            io.BytesIO(data),
            response_headers={"content-type": content_type or "application/xml"},
            sanitize_html=False,  # it would strip the styles by which hidden text is known
            resolve_relative_uris=False,
        )
    except (ValueError, OverflowError, LookupError, AssertionError) as error:
        raise NotAFeed(f"It is too damaged to read ({type(error).__name__}).") from None
    if not parsed.entries and not parsed.get("version"):
        raise NotAFeed("It is not RSS, Atom or JSON Feed.")
    if not parsed.entries and isinstance(parsed.get("bozo_exception"), SAXException):
        raise NotAFeed("It is damaged before its first entry.")
    site = parsed.feed.get("link") or parsed.feed.get("title", "")
    return [_xml_entry(entry, site) for entry in parsed.entries]


def _xml_entry(entry: Any, site: str) -> FeedEntry:
    bodies = [*entry.get("content", ()), entry.get("summary_detail")]
    enclosures = [link.get("href", "") for link in entry.get("enclosures", ())]
    return FeedEntry(
        id=entry.get("id", ""),
        link=entry.get("link") or next(iter(enclosures), ""),
        site=site,
        at=_xml_time(dict(entry), "published") or _xml_time(dict(entry), "updated"),
        edited=_xml_time(dict(entry), "updated"),
        title=one_line(_plain(entry.get("title_detail"))),
        text=next(filter(None, map(_plain, bodies)), "") or html_to_text(entry.get("summary", "")),
        author=entry.get("author", ""),
        tags=tuple(tag["term"] for tag in entry.get("tags", ()) if tag.get("term")),
    )


def _xml_time(fields: dict[str, Any], name: str) -> datetime | None:
    """An entry's time. feedparser knows more spellings, but drops the author's offset."""
    moment = fields.get(f"{name}_parsed")
    in_utc = (
        datetime.fromtimestamp(timegm(moment), UTC) if moment and 1970 < moment[0] < 3000 else None
    )
    spelt = fields.get(name, "")
    named = time_in(spelt, UTC) if _ZONE_NAME.search(spelt[-6:]) else None
    return named or read_time(spelt) or in_utc or time_in(spelt, UTC)


def _plain(detail: Any) -> str:
    if not detail:
        return ""
    value = str(detail.get("value", ""))
    return html_to_text(value) if "html" in detail.get("type", "") else value.strip()


class _FeedAuthor(Struct):
    name: str | None = None


class _JsonEntry(Struct):
    id: str | int | float | None = None
    url: str | None = None
    external_url: str | None = None
    title: str | None = None
    content_text: str | None = None
    content_html: str | None = None
    summary: str | None = None
    date_published: str | None = None
    date_modified: str | None = None
    author: _FeedAuthor | None = None
    authors: list[_FeedAuthor] | None = None
    tags: list[str] | None = None


class _JsonFeed(Struct):
    version: str
    items: list[Any]
    title: str | None = None
    home_page_url: str | None = None


def _json_feed(data: bytes) -> list[FeedEntry | str]:
    try:
        feed = msgspec.json.decode(data, type=_JsonFeed)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise NotAFeed(f"It is not a JSON Feed: {error}.") from None
    return [_json_entry(fields, feed.home_page_url or feed.title or "") for fields in feed.items]


def _json_entry(fields: object, site: str) -> FeedEntry | str:
    try:
        entry = msgspec.convert(fields, _JsonEntry)
    except msgspec.ValidationError as error:
        return f"It is not a JSON Feed entry: {error}."
    authors = entry.authors or [entry.author or _FeedAuthor()]
    return FeedEntry(
        id="" if entry.id is None else str(entry.id),
        link=entry.url or entry.external_url or "",
        site=site,
        at=read_time(entry.date_published or entry.date_modified or ""),
        edited=read_time(entry.date_modified or ""),
        title=one_line(entry.title or ""),
        text=html_to_text(entry.content_html or "") or entry.content_text or entry.summary or "",
        author=", ".join(author.name for author in authors if author.name),
        tags=tuple(entry.tags or ()),
    )
