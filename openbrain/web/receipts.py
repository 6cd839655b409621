"""An entry beside the conversation that it was drawn from, with the cited sentences highlighted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from markupsafe import Markup, escape
from starlette.responses import Response

from openbrain.access.audience import OWNER
from openbrain.actions import receipts
from openbrain.actions.draft import draft
from openbrain.sources.item import Genre, Item
from openbrain.text.clean import printable
from openbrain.text.redact import REDACTED
from openbrain.web.subjects import filing_of
from openbrain.web.visit import Visit
from openbrain.wiki.escape import web_address

_WRAPPED = re.compile(r"(?m)^(.{54,79}[^\s.:?!]) ?\n(?=[^\W\d_])")
_SERVICES = {
    "mail.google.com": "Gmail",
    "notion.so": "Notion",
    "notion.com": "Notion",
    "x.com": "X",
    "slack.com": "Slack",
}


@dataclass(frozen=True)
class ShownItem:
    cited: receipts.CitedItem
    title: Markup
    text: Markup
    url: str
    service: str
    """Where `url` leads."""


def entry(visit: Visit) -> Response:
    found = receipts.receipts_of(visit.workspace, visit["id"])
    return _with_threads(visit, "entry.html", **vars(found))


def panel(visit: Visit) -> Response:
    """Show an entry's controls alone, for the script to put under its row."""
    return visit.render("panel.html", **vars(receipts.to_correct(visit.workspace, visit["id"])))


def item(visit: Visit) -> Response:
    found = receipts.drawn_from(visit.workspace, visit["ref"])
    return _with_threads(visit, "item.html", **vars(found))


def letter(visit: Visit) -> Response:
    found = receipts.receipts_of(visit.workspace, visit["id"])
    drafted = draft(visit.workspace, found.entry.id, OWNER)
    return _with_threads(visit, "draft.html", letter=drafted, **vars(found))


def highlighted(text: str, quotes: Iterable[str]) -> Markup:
    """`text`, escaped, with the first occurrence of each quote marked."""
    text = printable(text).strip()
    spans = sorted(filter(None, (_span(text, quote) for quote in quotes)))
    pieces, at = [], 0
    for start, end in spans:
        if end > at:
            start = max(start, at)
            pieces += [escape(text[at:start]), Markup("<mark>{}</mark>").format(text[start:end])]
            at = end
    return Markup().join([*pieces, text[at:]])


def _with_threads(visit: Visit, template: str, /, **context: object) -> Response:
    return visit.render(template, shown=_shown, filing_of=partial(filing_of, visit), **context)


def _reflowed(item: Item) -> str:
    """Join the lines that a mail program wrapped, which would be ragged in a narrow window."""
    return _WRAPPED.sub(r"\1 ", item.text) if item.genre is Genre.MESSAGE else item.text


def _span(text: str, quote: str) -> tuple[int, int] | None:
    """A quote has its whitespace collapsed, and may have a secret left out or its end cut off."""
    found: list[re.Match[str]] = []
    for part in filter(str.strip, quote.removesuffix("…").split(REDACTED)):
        pattern = re.compile(r"\s+".join(map(re.escape, part.split())))
        if not (match := pattern.search(text, found[-1].end() if found else 0)):
            return None
        found.append(match)
    return (found[0].start(), found[-1].end()) if found else None


def _shown(cited: receipts.CitedItem) -> ShownItem:
    item, quotes = cited.stored.item, cited.quotes
    url = web_address(item.url)
    host = urlsplit(url).hostname or ""
    known = (name for domain, name in _SERVICES.items() if f".{host}".endswith(f".{domain}"))
    title, text = highlighted(item.title, quotes), highlighted(_reflowed(item), quotes)
    return ShownItem(cited, title, text, url, next(known, host))
