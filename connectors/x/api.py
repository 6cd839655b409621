"""Requests to the X API."""

import logging
from collections.abc import Mapping
from functools import cached_property
from time import time
from typing import Any, TypeVar

import msgspec

from openbrain.sources import Context, SourceError
from openbrain.sources.http import HttpStatus, RequestRefused, Service, rebase, unreadable
from openbrain.sources.oauth import Account, OAuthProvider

from .posts import Posts, XUser

T = TypeVar("T")

_COMMON_FIELDS = "created_at,conversation_id,entities"
_FIELDS = {
    "tweet": {
        "tweet.fields": f"{_COMMON_FIELDS},author_id,note_tweet,referenced_tweets",
        "expansions": "author_id,referenced_tweets.id",
    },
    "post": {
        "post.fields": f"{_COMMON_FIELDS},note_post",
        "expansions": "author_id,referenced_posts",
    },
}
"""X's specification has the second spelling and its guides the first, so each is tried."""
_SPENT = (b"/problems/usage-capped", b"/problems/spend-cap-reached")
"""These come as HTTP 429 and 403, but neither waiting nor signing in again helps."""
_PROVIDER = OAuthProvider(
    consent_url="https://x.com/i/oauth2/authorize",
    token_url="https://api.x.com/2/oauth2/token",
    scopes=("tweet.read", "users.read", "bookmark.read", "list.read", "offline.access"),
)


class _Me(msgspec.Struct):
    data: XUser


class XApi:
    """tweepy, with the time-out, host and token refresh that it lacks."""

    def __init__(self, context: Context, base_url: str, field_names: str) -> None:
        self._base_url = base_url
        self._field_names = field_names
        self._source = context.name
        self._service = Service("X", context, url=base_url, classify=self._classify)
        self.account = Account(_PROVIDER, self._service, context, base_url)

    def me(self) -> XUser:
        return self._get(_Me, "/2/users/me", {}).data

    def posts(self, route: str, query: Mapping[str, str | int]) -> Posts:
        try:
            return self._get(Posts, route, {**query, **_FIELDS[self._field_names]})
        except RequestRefused as refusal:
            if refusal.status != 400:
                raise
        other = "post" if self._field_names == "tweet" else "tweet"
        posts = self._get(Posts, route, {**query, **_FIELDS[other]})
        self._field_names = other
        return posts

    def _get(self, schema: type[T], route: str, query: Mapping[str, str | int]) -> T:
        def request(token: str) -> Any:
            self._client.bearer_token = token
            return self._client.request("GET", route, params=query)

        try:
            return msgspec.json.decode(
                self.account.call(request).content, type=schema, strict=False
            )
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise unreadable("X") from None

    @cached_property
    def _client(self) -> Any:
        import tweepy

        logging.getLogger("tweepy.client").setLevel(logging.WARNING)  # at DEBUG it logs the token
        client = tweepy.Client()
        send, host = client.session.request, self._base_url or "https://api.x.com"
        client.session.request = lambda method, url, **more: send(
            method, rebase(url, host), timeout=self._service.timeout, **more
        )
        # tweepy's own errors crash on a body that is not the JSON object it expects.
        client.session.hooks["response"].append(lambda reply, **_: reply.raise_for_status())
        return client

    def _classify(self, error: Exception) -> HttpStatus | SourceError | None:
        from requests import HTTPError

        if not isinstance(error, HTTPError) or error.response is None:
            return None
        status, headers = error.response.status_code, error.response.headers
        if any(problem in error.response.content for problem in _SPENT):
            return SourceError(
                f"X says that the app has reached its monthly cap (HTTP {status}).",
                f"Raise it at https://console.x.com, then run `openbrain run {self._source}`.",
            )
        reset = headers.get("x-rate-limit-reset", "")
        if status == 429 and reset.isdecimal() and "Retry-After" not in headers:
            return HttpStatus(status, {"Retry-After": str(max(0, int(reset) - time()) + 1)})
        return HttpStatus(status, headers)
