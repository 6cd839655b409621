"""The read-only calls to Slack's Web API."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from openbrain.sources import Context, SourceError
from openbrain.sources.credentials import required_token
from openbrain.sources.http import HttpStatus, RequestRefused, Service, rebase, tls, unreadable
from openbrain.sources.paging import follow

Json = Mapping[str, Any]

# Slack reports most failures with HTTP 200 and a name.
_STATUSES = {
    **dict.fromkeys(
        ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"), 401
    ),
    "ratelimited": 429,
    **dict.fromkeys(
        ("internal_error", "fatal_error", "service_unavailable", "request_timeout"), 503
    ),
}

# At DEBUG the library logs whole replies, and at ERROR each attempt that is about to be retried.
_LOG = logging.getLogger("slack_sdk")
_LOG.setLevel(logging.CRITICAL)


class SlackApi:
    def __init__(self, base_url: str, context: Context) -> None:
        url = rebase("https://slack.com/api/", base_url)
        self._name = context.name
        self._service = Service(
            "Slack", context, url=url, interval=60 / 50, classify=self._classify
        )
        self._client = WebClient(
            required_token(context),
            base_url=url,
            timeout=int(self._service.timeout),
            ssl=tls(),
            retry_handlers=[],
            logger=_LOG,
        )

    def call(self, method: str, **arguments: object) -> Json:
        reply = self._service.call(lambda: self._client.api_call(method, params=arguments)).data
        if not isinstance(reply, dict):
            raise unreadable("Slack")
        return reply

    def optional(self, method: str, **arguments: object) -> Json:
        """Like `call`, but empty where this token may not look."""
        try:
            return self.call(method, **arguments)
        except RequestRefused as refusal:
            if refusal.is_about_account:
                raise
            return {}

    def each(
        self, method: str, key: str, *, needed: bool = True, **arguments: object
    ) -> Iterator[Any]:
        """Every entry of a list. Unless it is `needed`, a forbidden list is an empty one."""
        ask = self.call if needed else self.optional
        for reply in follow(
            lambda token: ask(method, limit=200, cursor=token, **arguments),
            lambda reply: (reply.get("response_metadata") or {}).get("next_cursor"),
        ):
            yield from reply.get(key) or ()

    def _classify(self, error: Exception) -> HttpStatus | SourceError | None:
        if not isinstance(error, SlackApiError):
            return None
        reply = error.response
        name = reply.get("error") or ""
        if status := _STATUSES.get(name) or (reply.status_code != 200 and reply.status_code):
            return HttpStatus(status, reply.headers)
        if not name.isidentifier():  # the library's remark that the body was not JSON
            return unreadable("Slack")
        if name == "missing_scope":
            return RequestRefused(
                403,
                f"The Slack token lacks the scope {reply.get('needed') or 'for this call'}.",
                f"Add it, reinstall the app and run `openbrain source auth {self._name}`.",
            )
        return RequestRefused(
            400,
            f"Slack refused the request ({name[:60]}).",
            f"Check the app's permissions, then run `openbrain source test {self._name}`.",
        )
