"""Notion's enhanced Markdown as plain Markdown that changes only when somebody edits it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from openbrain.sources import Lead, Person

from .people import NotionPeople

_ID = re.compile(r"([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})[/}]*$")
_TOKEN = re.compile(
    r"\\(?P<escaped>[^\w\s])"
    r"|(?P<code>`[^`]+`)"
    r"|<(?P<tag>[a-z][\w-]*)(?P<attributes>\s[^<>]*|/)?>(?:(?P<inner>(?:\\.|[^<\\])*)</(?P=tag)>)?"
    r"|!\[(?P<caption>[^\[\]]*)\]\([^()\s]*\)"
    r'|</[a-z][\w-]*>|\*\*|\{(?:color|toggle)="[^{}]*\}'
)
_ATTRIBUTE = re.compile(r'\s([\w-]+)="([^"]*)"')
_URL = re.compile(r'https?://[^\s"<>)]+')
_EXPIRING = re.compile("X-Amz-|expirationTimestamp=|[?&](?:sig|signature)=", re.IGNORECASE)
_TODO = re.compile(r"[-*] \[([ xX])\] ")


@dataclass
class NotionLine:
    text: str = ""
    mentions: list[Person] = field(default_factory=list)
    dates: list[date] = field(default_factory=list)
    children: list[Lead] = field(default_factory=list)


@dataclass
class Todo:
    line: NotionLine
    done: bool
    block: str = ""
    """The id of its block, which the Markdown does not tell."""
    writer: Person | None = None


@dataclass
class PageBody:
    text: str = ""
    transcript: str = ""
    summary: str = ""
    """What Notion wrote about a meeting, without its to-dos."""
    meeting: str = ""
    """The line with the meeting's title, and often its time."""
    todos: list[Todo] = field(default_factory=list)
    children: list[Lead] = field(default_factory=list)


def read_body(markdown: str, people: NotionPeople) -> PageBody:
    body = PageBody()
    parts: dict[str, list[str]] = {"": [], "<summary>": [], "<transcript>": []}
    lines, in_code, above = parts[""], False, ""
    for raw in markdown.replace("</td>\n", "</td>").splitlines():
        content = raw.lstrip()
        fence = content.startswith("```") and content.count("```") == 1
        in_code ^= fence
        if in_code or fence:
            lines.append(raw)
            continue
        if (tag := content.rstrip()) in (
            "<summary>",
            "<transcript>",
            "</summary>",
            "</transcript>",
        ):
            lines = parts.get(tag, parts[""])  # neither is the words of the page's author
            continue
        box = _TODO.match(content) if lines is not parts["<transcript>"] else None
        line = read_line(content[box.end() :] if box else content, people)
        body.children += line.children
        body.meeting = line.text if above.startswith("<meeting-notes") else body.meeting
        above = content
        if box and line.text:
            body.todos.append(Todo(line, done=box[1] != " "))
        if line.text or not content:
            indent = raw[: len(raw) - len(content)].replace("\t", "  ")
            (parts[""] if box else lines).append(indent + (box[0] if box else "") + line.text)
    body.text, body.summary, body.transcript = ("\n".join(p).strip() for p in parts.values())
    return body


def read_line(markdown: str, people: NotionPeople) -> NotionLine:
    line = NotionLine()

    def replace(token: re.Match[str]) -> str:
        if not token["tag"]:
            return token["escaped"] or token["code"] or token["caption"] or ""
        inner = _TOKEN.sub(replace, token["inner"] or "")
        return _tag(token["tag"], attributes(token["attributes"] or ""), inner, line, people)

    line.text = " ".join(_TOKEN.sub(replace, _URL.sub(_lasting, markdown)).split())
    return line


def mention_of(person: Person) -> str:
    return f"@{person.name or 'someone'}"


def attributes(tag: str) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(tag))


def id_in(link: str) -> str:
    """The id in a link to a page, without hyphens. Empty if there is none."""
    found = _ID.search(re.split("[?#]", link.strip().lower())[0])
    return found[1].replace("-", "") if found else ""


def day_of(moment: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(moment[:10])
    return None


def _tag(
    name: str, values: dict[str, str], inner: str, line: NotionLine, people: NotionPeople
) -> str:
    """The text that stands for a tag. What else the tag tells is noted in `line`."""
    url = values.get("url", "").strip("{}")
    match name:
        case "mention-user" if url:
            known = people.learn({"id": url.rpartition("/")[2]})
            line.mentions.append(Person(known.address, known.name or inner.lstrip("@")))
            return mention_of(line.mentions[-1])
        case "mention-date":
            span = [values[key] for key in ("start", "end") if values.get(key)]
            line.dates += filter(None, map(day_of, span))
            return f"{' to '.join(span)} {values.get('startTime', '')}".strip()
        case "page" | "database" if id_in(url):
            line.children.append(Lead(id_in(url), inner))
        case "td":
            return f" | {inner}"
        case "br":
            return f" {inner}"
    return inner


def _lasting(url: re.Match[str]) -> str:
    """A link to a file is signed anew on every request."""
    return url[0].partition("?")[0] if _EXPIRING.search(url[0]) else url[0]
