"""The read-only calls to Notion's REST API."""

import logging
from collections.abc import Iterator
from datetime import datetime
from json import JSONDecodeError
from typing import Any, cast

from notion_client import Client
from notion_client.errors import HTTPResponseError

from openbrain.sources import Context, SourceError
from openbrain.sources.credentials import required_token
from openbrain.sources.http import HttpStatus, RequestRefused, Service, rebase, unreadable
from openbrain.sources.paging import follow

from .blocks import Json

VERSION = "2026-03-11"
"""The next one gives pages in another dialect of Markdown than `markdown.py` reads."""
MAX_DEPTH = 40
"""How deep blocks and pages are followed."""

# The library would print each refusal, though most are expected here.
_LOG = logging.getLogger("notion_client")


class NotionApi:
    def __init__(self, base_url: str, context: Context) -> None:
        url = rebase("https://api.notion.com", base_url)
        self._service = Service("Notion", context, url=url, interval=1 / 3, classify=_classify)
        self._client = Client(
            auth=required_token(context),
            base_url=url,
            notion_version=VERSION,
            timeout_ms=int(self._service.timeout * 1000),
            retry=False,
            logger=_LOG,
            log_level=logging.ERROR,
        )
        self.cut_short = False
        """Whether Notion ended a list at its limit."""

    def call(self, path: str, query: Json | None = None, body: Json | None = None) -> Json:
        """A search or query if there is a `body`, else a GET."""
        method = "GET" if body is None else "POST"
        reply = self._service.call(
            lambda: self._client.request(path, method, dict(query or {}), cast(Any, body))
        )
        if not isinstance(reply, dict):
            raise unreadable("Notion")
        return reply

    def optional(self, path: str, query: Json | None = None, body: Json | None = None) -> Json:
        """Like `call`, but empty where this token may not look."""
        try:
            return self.call(path, query, body)
        except RequestRefused as refusal:
            if refusal.is_about_account:
                raise
            return {}

    def each(
        self, path: str, query: Json | None = None, body: Json | None = None, needed: bool = False
    ) -> Iterator[Json]:
        """Every result of a list. Unless it is `needed`, a forbidden list is an empty one."""
        ask = self.call if needed else self.optional

        def page(token: str | None) -> Json:
            paging = {"page_size": 100, **({"start_cursor": token} if token else {})}
            if body is None:
                return ask(path, {**(query or {}), **paging})
            return ask(path, body={**body, **paging})

        for reply in follow(page, _next_token):
            yield from reply.get("results", ())
            self.cut_short |= (reply.get("request_status") or {}).get("type") == "incomplete"

    def search(self, kind: str, *, trash: bool = False) -> Iterator[Json]:
        """Every `page` or `data_source`, the most recently edited first."""
        only = {"property": "object", "value": kind, **({"in_trash": True} if trash else {})}
        order = {"timestamp": "last_edited_time", "direction": "descending"}
        needed = kind == "page" and not trash
        found = self.each("search", body={"filter": only, "sort": order}, needed=needed)
        return (result for result in found if result.get("object", "page") == kind)

    def rows(self, data_source: str, since: datetime) -> Iterator[Json]:
        """A query stops at 10,000 rows, so the next one starts from the last row's edit."""
        start, timestamp = since.isoformat(), "last_edited_time"
        while True:
            query = {
                "filter": {"timestamp": timestamp, timestamp: {"on_or_after": start}},
                "sorts": [{"timestamp": timestamp, "direction": "ascending"}],
            }
            cut_before, self.cut_short = self.cut_short, False
            rows = list(self.each(f"data_sources/{data_source}/query", body=query))
            yield from (row for row in rows if row.get("object", "page") == "page")
            if not (self.cut_short and rows and rows[-1][timestamp] != start):
                self.cut_short |= cut_before
                return
            start, self.cut_short = rows[-1][timestamp], cut_before

    def blocks(self, parent: str, *, needed: bool, depth: int = 0) -> Iterator[tuple[Json, int]]:
        """The blocks of a page in reading order, each with its depth, without those of subpages."""
        for block in self.each(f"blocks/{parent}/children", needed=needed):
            yield block, depth
            is_page = block.get("type") in ("child_page", "child_database")
            if block.get("has_children") and not is_page and depth < MAX_DEPTH:
                yield from self.blocks(block["id"], needed=False, depth=depth + 1)

    def markdown(self, page: str) -> str | None:
        """A page with the parts that a long one leaves out. `None` where Notion gives none."""
        parts: list[str] = []
        ids = [page]
        for part in ids:
            reply = self.optional(f"pages/{part}/markdown", {"include_transcript": True})
            if "markdown" in reply:
                parts.append(reply["markdown"])
            ids += [more for more in reply.get("unknown_block_ids") or () if more not in ids]
        return "\n".join(parts) if parts else None


def _next_token(reply: Json) -> str | None:
    return reply.get("next_cursor") if reply.get("has_more") else None


def _classify(error: Exception) -> HttpStatus | SourceError | None:
    if isinstance(error, HTTPResponseError):
        return HttpStatus(error.status, error.headers)
    return unreadable("Notion") if isinstance(error, JSONDecodeError) else None
