"""The search services behind the `web` source."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import msgspec
from msgspec import Struct

from openbrain.sources import Context, SourceError
from openbrain.sources.credentials import required_token
from openbrain.sources.http import (
    HttpStatus,
    RequestRefused,
    Service,
    Unavailable,
    rebase,
    unreadable,
)

TimeRange = Literal["day", "week", "month", "year", "any"]


@dataclass(frozen=True)
class Query:
    words: str
    time_range: TimeRange
    include: tuple[str, ...]
    exclude: tuple[str, ...]
    count: int

    def with_operators(self) -> str:
        sites = " OR ".join(f"site:{domain}" for domain in self.include)
        return " ".join(filter(None, [self.words, sites, *(f"-site:{d}" for d in self.exclude)]))


class SearchResult(Struct, frozen=True):
    url: str = ""
    title: str | None = None
    content: str | None = None


class Inconclusive(Unavailable):
    """Nothing was found, but part of the search failed."""


class SearchProvider(Protocol):
    def search(self, query: Query) -> list[SearchResult] | None:
        """`None` if the service cannot tell an empty answer from a failure."""


class _ProviderReply(Struct):
    results: list[Any]
    unresponsive_engines: list[Any] = []


class Tavily:
    def __init__(self, base_url: str, context: Context) -> None:
        self._base_url = base_url
        self._context = context
        self._service = Service(
            "Tavily", context, url=base_url, interval=0.6, classify=self._meaning
        )

    def search(self, query: Query) -> list[SearchResult]:
        from tavily import TavilyClient

        key = required_token(self._context)  # without one, the library would still send the query
        url = rebase("https://api.tavily.com", self._base_url)
        with TavilyClient(key, api_base_url=url) as client:
            # The library's own errors drop the status and `Retry-After`.
            client.session.hooks["response"].append(lambda reply, **_: reply.raise_for_status())
            reply = self._service.call(
                lambda: client.search(
                    query.words,
                    time_range=None if query.time_range == "any" else query.time_range,
                    include_domains=query.include or None,
                    exclude_domains=query.exclude or None,
                    max_results=query.count,
                    timeout=self._service.timeout,
                )
            )
        if not isinstance(reply["results"], list):
            raise unreadable("Tavily")
        return _results(reply["results"])

    def _meaning(self, error: Exception) -> HttpStatus | SourceError | None:
        import requests

        if isinstance(error, requests.JSONDecodeError | AttributeError):
            return unreadable("Tavily")  # the library takes any JSON for an object
        if not isinstance(error, requests.HTTPError) or error.response is None:
            return None
        over_plan = error.response.status_code in (432, 433)
        return HttpStatus(402 if over_plan else error.response.status_code, error.response.headers)


class Searxng:
    def __init__(self, base_url: str, context: Context) -> None:
        self._url = base_url.rstrip("/").removesuffix("/search") + "/search"
        self._service = Service("SearXNG", context, url=base_url, interval=1)

    def search(self, query: Query) -> list[SearchResult]:
        params = {"q": query.with_operators(), "format": "json"}
        if query.time_range != "any":
            params["time_range"] = query.time_range
        try:
            reply = self._service.get(self._url, params=params).json(_ProviderReply)
        except RequestRefused as error:
            if error.status != 403:
                raise
            raise SourceError(
                "This SearXNG instance does not answer in JSON (HTTP 403).",
                "Add `json` to `search.formats` in its settings.yml.",
            ) from None
        if reply.unresponsive_engines and not reply.results:
            raise Inconclusive("SearXNG found nothing, and some of its engines did not answer.")
        return _results(reply.results)


class Ddgs:
    def __init__(self, base_url: str, context: Context) -> None:
        self._service = Service("ddgs", context, interval=1)

    def search(self, query: Query) -> list[SearchResult] | None:
        return self._service.call(lambda: self._attempt(query))

    def _attempt(self, query: Query) -> list[SearchResult] | None:
        from ddgs import DDGS
        from ddgs.exceptions import DDGSException

        try:
            hits = DDGS(timeout=int(self._service.timeout)).text(
                query.with_operators(),
                timelimit=None if query.time_range == "any" else query.time_range[0],
                max_results=query.count,
            )
        except DDGSException as error:
            if str(error).startswith("No results"):  # the library has no type for this
                return None
            raise Unavailable("The search engines behind ddgs cannot be reached.") from None
        return [
            SearchResult(hit.get("href", ""), hit.get("title"), hit.get("body")) for hit in hits
        ]


PROVIDERS: dict[str, Callable[[str, Context], SearchProvider]] = {
    "tavily": Tavily,
    "searxng": Searxng,
    "ddgs": Ddgs,
}


def _results(found: list[Any]) -> list[SearchResult]:
    """One that has no usable address and text cannot be named, so it is left out."""
    results = []
    for fields in found:
        with suppress(msgspec.ValidationError):
            results.append(msgspec.convert(fields, SearchResult))
    return results
