"""RSS, Atom and JSON Feed, from an address or from files."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from urllib.parse import urljoin

from openbrain.sources import Context, Genre, Item, Options, Page, Person, Skip, SourceError, digest
from openbrain.sources.folders import File, Folder
from openbrain.sources.http import Download, RequestRefused, Service

from .formats import MAX_BYTES, FeedEntry, NotAFeed, parse

_SUFFIXES = (".xml", ".rss", ".atom", ".rdf", ".json")
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class FeedOptions(Options, frozen=True):
    url: str = ""
    path: str = ""

    def __post_init__(self) -> None:
        if bool(self.url) == bool(self.path):
            raise ValueError("Give either `url` or `path`")


class Feed:
    """Reads a feed. Its address may hold a private token, so no message repeats it."""

    summary = "An RSS, Atom or JSON feed"
    options = FeedOptions
    window_days = None

    def __init__(self, options: FeedOptions, context: Context) -> None:
        self._url = options.url
        self._folder = Folder(options.path, context, suffixes=_SUFFIXES)
        self._context = context
        self._service = Service("The feed", context)
        self._remedy = f"Correct it with `openbrain source edit {context.name} --set url=...`."

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        if not self._url:
            yield from self._folder.fetch(cursor, lambda file: self._read(file, since))
            return
        known = cursor if cursor.get("feed") == digest(self._url) else {}
        reply = self._download(
            {ask: known[key] for key, ask in _VALIDATORS.items() if key in known}
        )
        if reply.status == 304:
            return
        found = self._items(self._entries(reply), since, "the feed", base=reply.url)
        versions = {_version(item): item for item in found}
        seen = set(known.get("seen", "").split())
        validators = {key: reply.headers.get(key, "") for key in _VALIDATORS}
        yield Page(
            [item for version, item in versions.items() if version not in seen],
            {key: value if value and value.isascii() else None for key, value in validators.items()}
            | {"feed": digest(self._url), "seen": " ".join(versions)},
        )

    def test(self) -> str:
        if self._url:
            return f"Entries in the feed: {len(self._entries(self._download({})))}."
        return f"Feed files in {self._folder.root}: {len(self._folder.files())}."

    def _download(self, headers: Mapping[str, str]) -> Download:
        try:
            return self._service.get(self._url, headers=headers, max_bytes=MAX_BYTES)
        except RequestRefused as error:
            cause = f"The feed's address is refused or gone (HTTP {error.status})."
            raise SourceError(cause, self._remedy) from None

    def _entries(self, reply: Download) -> list[FeedEntry | Skip]:
        try:
            return parse(reply.content, reply.headers.get("content-type", ""))
        except NotAFeed as error:
            raise SourceError(f"The address gives no feed. {error}", self._remedy) from None

    def _read(self, file: File, since: datetime) -> list[Item | Skip]:
        if file.size > MAX_BYTES:
            return [Skip(file.where, f"It is larger than {MAX_BYTES:,} bytes.")]
        try:
            return list(self._items(parse(file.path.read_bytes()), since, file.where))
        except NotAFeed as error:
            return [Skip(file.where, str(error))]

    def _items(
        self, entries: list[FeedEntry | Skip], since: datetime, where: str, base: str = ""
    ) -> Iterator[Item | Skip]:
        for entry in entries:
            if isinstance(entry, Skip):
                yield Skip(f"{where}, {entry.where}", entry.reason)
            elif entry.at is None or entry.at >= since:
                yield Item(
                    kind="feed",
                    key=entry.key,
                    at=entry.at or self._context.now.astimezone(UTC),
                    title=entry.title,
                    text=entry.text or entry.title,
                    author=Person(name=entry.author),
                    genre=Genre.FEED,
                    url=_web_address(base or entry.site, entry.link),
                    path="" if self._url else where,
                    labels=entry.tags,
                )


def _version(item: Item | Skip) -> str:
    return digest(item.key, item.title, item.text) if isinstance(item, Item) else digest(item.where)


def _web_address(base: str, link: str) -> str:
    try:
        url = urljoin(base, link) if link else ""
    except ValueError:
        return ""
    return url if url.lower().startswith(("http://", "https://")) else ""
