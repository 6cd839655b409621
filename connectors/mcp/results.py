"""Whatever a tool returns, as items and leads."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from mcp.types import CallToolResult, EmbeddedResource, ResourceLink, TextContent

from openbrain.sources import Genre, Item, Lead, Skip, digest, shorten
from openbrain.sources.mcp_client import parse

Record = Mapping[str, Any]

MAX_CHARACTERS = 2_000_000

_IDS = ("id", "uri", "url", "path", "key", "slug")
_TITLES = ("title", "name", "subject")
_TEXTS = ("text", "content", "body", "description", "snippet", "summary")
_TIMES = ("updated_at", "updatedAt", "created_at", "createdAt", "date")


def records_of(result: CallToolResult) -> Iterator[Record]:
    if not result.content:
        yield from _split(result.structured_content)
    for part in result.content:
        if isinstance(part, TextContent):
            yield from _split(parse(part.text))
        elif isinstance(part, ResourceLink):
            yield {"uri": part.uri, "title": part.title or part.name, "text": part.description}
        elif isinstance(part, EmbeddedResource) and hasattr(part.resource, "text"):
            yield {"uri": part.resource.uri, "text": part.resource.text}


def items_of(
    records: Sequence[Record], server: str, tool: str, now: datetime
) -> Iterator[Item | Skip]:
    """A result's items. Each tool has its own keys, as a search gives less than opening does."""
    for record in records:
        text = _first(record, _TEXTS) or _fields(record)
        link = _first(record, ("url", "uri"))
        if len(text) > MAX_CHARACTERS:
            yield Skip(tool, f"a result is longer than {MAX_CHARACTERS:,} characters")
        elif text.strip():
            yield Item(
                kind="mcp",
                key=digest(server, tool, _first(record, _IDS) or text, length=20),
                at=_time(_first(record, _TIMES), now),
                title=_title(record),
                text=text,
                genre=Genre.DOCUMENT,
                url=link if link.startswith(("https://", "http://")) else "",
            )


def leads_of(records: Sequence[Record], arguments: tuple[str, ...]) -> list[Lead]:
    """`arguments` names what the tools that open a result take. With none, nothing leads on."""
    leads = (Lead(_first(record, (*arguments, *_IDS)), _title(record)) for record in records)
    return [lead for lead in leads if lead.id and arguments]


def _split(value: Any) -> list[Record]:
    """The results in a value: a list, an object that wraps a list, or a single result."""
    if isinstance(value, dict) and not _first(value, (*_IDS, *_TITLES, *_TEXTS)):
        lists = [inner for inner in value.values() if isinstance(inner, list)]
        value = max(lists, key=len, default=value)
    values = value if isinstance(value, list) else [value]
    return [each if isinstance(each, dict) else {"text": each} for each in values]


def _first(record: Record, names: tuple[str, ...]) -> str:
    values = (record.get(name) for name in names)
    return next((str(value) for value in values if type(value) in (str, int) and value != ""), "")


def _title(record: Record) -> str:
    return shorten(_first(record, (*_TITLES, *_TEXTS)).lstrip().partition("\n")[0], 120)


def _fields(record: Record) -> str:
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in record.items()
        if value not in (None, "") and name not in _TIMES
    )


def _time(written: str, now: datetime) -> datetime:
    with suppress(ValueError):
        at = datetime.fromisoformat(written)
        return at if at.tzinfo else at.replace(tzinfo=now.tzinfo)
    return now
