"""Saved web searches, and searching and opening pages while the agent explores."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from functools import cached_property
from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta

from openbrain.sources import (
    SAVED_QUERY,
    Context,
    Dialogue,
    Found,
    Genre,
    Item,
    Lead,
    Options,
    Page,
    Person,
    Skip,
    SourceError,
    digest,
    one_line,
)

from .pages import Browser
from .providers import PROVIDERS, Inconclusive, Query, SearchProvider, SearchResult, TimeRange

REMEMBERED = timedelta(days=180)
"""How long a result that no longer comes up is still known."""
_SLACK = timedelta(hours=6)
_DAYS: dict[TimeRange, int] = {"day": 1, "week": 7, "month": 30, "year": 365}
_TRACKING = ("utm_", "fbclid=", "gclid=")


class WebOptions(Options, frozen=True):
    provider: Literal["tavily", "searxng", "ddgs"] | None = None
    """By default Tavily if it has a key or a `base_url`, and otherwise ddgs."""
    queries: tuple[str, ...] = ()
    time_range: TimeRange = "week"
    domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    max_results: Annotated[int, Meta(ge=1, le=20)] = 10
    base_url: str = ""

    def __post_init__(self) -> None:
        if self.provider == "searxng" and not self.base_url:
            raise ValueError("SearXNG needs the address of an instance as `base_url`")
        if self.provider == "ddgs" and self.base_url:
            raise ValueError("ddgs has no `base_url`")


class Web:
    """The cursor holds when each query last ran and when each address was last among its results.

    An address is given once, because its snippet differs from night to night.
    """

    summary = "Web searches through Tavily, SearXNG or ddgs"
    options = WebOptions
    window_days = None
    public = True

    def __init__(self, options: WebOptions, context: Context) -> None:
        self._options = options
        self._context = context
        self._include = tuple(map(_domain, options.domains))
        self._exclude = tuple(map(_domain, options.exclude_domains))
        self._leads: dict[str, SearchResult] = {}

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        now = self._context.now
        times = {key: datetime.fromisoformat(value) for key, value in cursor.items()}
        known = set(times)
        if stale := [key for key, at in times.items() if now - at > REMEMBERED]:
            yield Page(cursor=dict.fromkeys(stale))
        failures = 0
        for query in self._options.queries:
            key = f"query:{query}"
            try:
                results = self._results(query, self._covering(now - times.get(key, now)))
            except Inconclusive:
                # Some engine is nearly always down, so one empty answer is no outage.
                if (failures := failures + 1) == len(self._options.queries):
                    raise
                results = None
            if results is None:
                yield Page(notice=f"The search for {query!r} found nothing, or was blocked.")
                continue
            found = {f"seen:{digest(result.url)}": result for result in results}
            new = [self._item(each, SAVED_QUERY) for k, each in found.items() if k not in known]
            known.update(found)
            yield Page(new, dict.fromkeys([key, *found], now.isoformat()))

    def test(self) -> str:
        query = (*self._options.queries, "news")[0]
        results = self._results(query, self._options.time_range)
        if results is None:
            raise SourceError(
                f"The search for {query!r} found nothing, or was blocked.",
                "Try again later, or choose another provider.",
            )
        return f"Results for {query!r} from {self._provider_name}: {len(results)}."

    def sign_in(self, dialogue: Dialogue) -> None:
        options = self._options
        if options.provider not in (None, "tavily"):
            dialogue.say(f"{options.provider} needs no key.")
            return
        optional = not (options.provider or options.base_url)
        dialogue.say("Sign in to Tavily and copy an API key. It starts with tvly-.")
        dialogue.browse("https://app.tavily.com")
        question = "API key (Enter to search through ddgs, with none)" if optional else "API key"
        if key := dialogue.ask(question, hidden=True).strip():
            self._context.secret.set(key)
        elif optional:
            self._context.secret.delete()
        else:
            raise SourceError(
                "No key was given.", f"Run `openbrain source auth {self._context.name}`."
            )

    def search(self, query: str) -> Found:
        results = self._results(query, self._options.time_range) or []
        self._leads.update((result.url, result) for result in results)
        return Found(
            [self._item(result) for result in results],
            [Lead(result.url, one_line(result.title or result.url)) for result in results],
        )

    def look_up(self, query: str) -> list[Item]:
        """The results for a question of the owner's, however old."""
        return [self._item(result) for result in self._results(query, "any") or []]

    def open(self, lead: str) -> Found:
        """Read a page. Its links are no leads: a stranger's address could carry data away."""
        if lead not in self._leads:
            return Found([Skip(lead, "Only a result of a search can be opened.")])
        try:
            text = self._browser.read(lead)
        except SourceError as error:
            return Found([Skip(lead, error.cause)])
        found = self._leads[lead]
        return Found([self._item(SearchResult(lead, found.title, text or found.content))])

    @cached_property
    def _provider_name(self) -> str:
        options = self._options
        return options.provider or (
            "tavily" if options.base_url or self._context.secret.get() else "ddgs"
        )

    @cached_property
    def _provider(self) -> SearchProvider:
        return PROVIDERS[self._provider_name](self._options.base_url, self._context)

    @cached_property
    def _browser(self) -> Browser:
        return Browser(self._context, trusted=self._options.base_url)

    def _covering(self, gap: timedelta) -> TimeRange:
        """The owner's time range, widened if it would leave out part of an absence."""
        if (chosen := self._options.time_range) == "any":
            return chosen
        needed = max(timedelta(days=_DAYS[chosen]), gap - _SLACK)
        return next((name for name, days in _DAYS.items() if timedelta(days) >= needed), "any")

    def _results(self, words: str, time_range: TimeRange) -> list[SearchResult] | None:
        count = self._options.max_results
        found = self._provider.search(Query(words, time_range, self._include, self._exclude, count))
        if found is None:
            return None
        wanted: dict[str, SearchResult] = {}
        for result in found:
            url = _canonical(result.url or "")
            if url and (result.title or result.content) and self._allows(_domain(url)):
                wanted.setdefault(url, SearchResult(url, result.title, result.content))
        return list(wanted.values())[:count]

    def _allows(self, host: str) -> bool:
        """Whether the domain filters let an address pass. Not every engine honours them."""

        def among(domains: tuple[str, ...]) -> bool:
            return any(f".{host}".endswith(f".{domain}") for domain in domains)

        return (not self._include or among(self._include)) and not among(self._exclude)

    def _item(self, result: SearchResult, weight: float = 1.0) -> Item:
        title = one_line(result.title or "")
        return Item(
            kind="web",
            key=result.url,
            at=self._context.now,
            title=title,
            text=result.content or title,
            author=Person(name=_domain(result.url)),
            genre=Genre.FEED,
            url=result.url,
            weight=weight,
        )


def _canonical(url: str) -> str:
    """An address without fragment and tracking. Empty if it is not a web address."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        return ""
    kept = [pair for pair in parts.query.split("&") if not pair.startswith(_TRACKING)]
    return parts._replace(netloc=parts.netloc.lower(), query="&".join(kept), fragment="").geturl()


def _domain(address: str) -> str:
    """The domain in a bare name or a pasted address."""
    host = re.split("[/:?]", address.lower().split("://", 1)[-1], maxsplit=1)[0]
    return host.removeprefix("*.").removeprefix("www.").strip(".")
