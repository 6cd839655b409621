"""The properties of a database row, from either way in, as one type.

Edit times, formulas and roll-ups are left out: they change when nobody has written anything.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date

from openbrain.sources import Person

from .blocks import Json, rich_text
from .markdown import day_of, read_line
from .people import NotionPeople

_USER = re.compile(r"user://([\w-]+)")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.]+Z")
_COMPUTED = ("formulaResult://", "rollupResult://", "file://", "<omitted")


@dataclass(frozen=True)
class Property:
    name: str
    kind: str
    text: str
    people: tuple[Person, ...] = ()
    day: date | None = None
    complete: bool = False
    """A ticked checkbox, or a status in the database's Complete group."""


def from_rest(values: Json, people: NotionPeople, complete: Collection[str]) -> Iterator[Property]:
    """`complete` holds the ids of the statuses that mean finished."""
    for name, value in values.items():
        kind = value.get("type") or next((key for key in value if key != "id"), "")
        data = value.get(kind)
        match kind:
            case "title" | "rich_text":
                yield Property(name, kind, read_line(rich_text(data), people).text)
            case "status" | "select":
                option = data or {}
                done = option.get("id") in complete
                yield Property(name, kind, option.get("name", ""), complete=done)
            case "multi_select" | "files":
                yield Property(name, kind, ", ".join(each.get("name", "") for each in data))
            case "people":
                yield _people(name, [people.learn(user) for user in data])
            case "date":
                yield _date(name, (data or {}).get("start"), (data or {}).get("end"))
            case "checkbox":
                yield _checkbox(name, data)
            case "number" | "url" | "email" | "phone_number" if data is not None:
                yield Property(name, kind, str(data))


def from_hosted(values: Json, title: str, people: NotionPeople) -> Iterator[Property]:
    """The MCP server gives values without their types."""
    for name, value in values.items():
        text = ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")
        if name.startswith("date:"):
            if name.endswith(":start"):
                stem = name.removesuffix(":start")
                yield _date(stem.removeprefix("date:"), text, values.get(f"{stem}:end"))
        elif text in ("__YES__", "__NO__"):
            yield _checkbox(name, text == "__YES__")
        elif text == title or name == "title":
            yield Property(name, "title", read_line(text, people).text)
        elif users := _USER.findall(text):
            yield _people(name, [people.learn({"id": user}) for user in users])
        elif name != "url" and not _TIMESTAMP.fullmatch(text) and not text.startswith(_COMPUTED):
            yield Property(name, "rich_text", read_line(text, people).text)


def _people(name: str, people: list[Person]) -> Property:
    names = ", ".join(person.name or person.address for person in people)
    return Property(name, "people", names, people=tuple(people))


def _date(name: str, start: str | None, end: str | None) -> Property:
    span = " to ".join(filter(None, (start, end)))
    return Property(name, "date", span, day=day_of(end or start or ""))


def _checkbox(name: str, ticked: bool) -> Property:
    return Property(name, "checkbox", "yes" if ticked else "no", complete=ticked)
