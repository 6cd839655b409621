"""The connector, which reads through whichever way the owner signed in."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from openbrain.sources import Context, Dialogue, Found, Options, Page, Skip
from openbrain.sources.credentials import required_secret
from openbrain.sources.http import rebase

from .markdown import id_in

if TYPE_CHECKING:
    from .hosted import Hosted
    from .rest import Rest


class NotionOptions(Options, frozen=True):
    roots: tuple[str, ...] = ()
    base_url: str = ""

    def __post_init__(self) -> None:
        if wrong := [root for root in self.roots if not id_in(root)]:
            raise ValueError(f"`roots` takes links to pages or their ids, not {wrong[0]!r}")


class Notion:
    summary = "Notion pages, database rows, comments and to-dos"
    options = NotionOptions
    window_days = 90
    public = False

    def __init__(self, options: NotionOptions, context: Context) -> None:
        self._options = options
        self._context = context

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        yield from self._way.fetch(cursor, since)

    def test(self) -> str:
        return self._way.test()

    def search(self, query: str) -> Found:
        return self._way.search(query)

    def open(self, lead: str) -> Found:
        if not re.fullmatch(r"[\w-]+", lead):
            return Found([Skip(lead, "it is not the id of a page")])
        return self._way.open(lead)

    def sign_in(self, dialogue: Dialogue) -> None:
        dialogue.say(
            "A token is the better way in: it tells who wrote each page, and what has changed.\n"
            "Create a personal access token at https://www.notion.so/developers/tokens. Or create "
            "an internal connection that may read content, comments and mail addresses, and share "
            "your pages with it.\nIf your workspace allows neither, sign in with the browser."
        )
        if token := dialogue.ask("Token (Enter to use the browser)", hidden=True).strip():
            self._context.secret.set(token)
        else:
            from .grant import sign_in

            sign_in(self._hosted_url, self._context, dialogue)

    @property
    def _hosted_url(self) -> str:
        return rebase("https://mcp.notion.com/mcp", self._options.base_url)

    @cached_property
    def _way(self) -> "Rest | Hosted":
        """A browser sign-in leaves JSON, whose token does not work on the REST API."""
        roots = frozenset(map(id_in, self._options.roots))
        if required_secret(self._context).startswith("{"):
            from .hosted import Hosted

            return Hosted(self._hosted_url, roots, self._context)
        from .api import NotionApi
        from .rest import Rest

        return Rest(NotionApi(self._options.base_url, self._context), roots, self._context)
