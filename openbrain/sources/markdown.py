"""A Markdown note: its front matter, its checkboxes, and which of its lines are the writer's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from openbrain.sources.item import Task
from openbrain.text.clean import one_line
from openbrain.text.digest import digest

__all__ = ["MarkdownNote", "day_in", "read_note"]

_MAX_FRONT_MATTER = 20_000
_MAX_VALUE = 1000
_MAX_TASK = 1000
_FRONT_MATTER = re.compile(
    rf"---[ \t]*\n(?=\s*[\w\"][\w\" -]*:)(.{{0,{_MAX_FRONT_MATTER}}}?)^(?:---|\.\.\.)[ \t]*$",
    re.S | re.M,
)
_PROPERTY = re.compile(
    r"^(title|date|created|tags?|categor(?:y|ies)|source|url|author|clipped) ?:(.*(?:\n[ \t-].*)*)",
    re.I | re.M,
)
_DAY = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./ ]?)(\d\d)\2(\d\d)(?!\d(?!\d{3}))")
_FENCE = re.compile(r"\s*(?:[-*+] )?(`{3,}(?!.*`)|~{3,})")
_CALLOUT = re.compile(r"> ?\[!(?!quote|cite)", re.I)
_BLOCK_START = re.compile(r"[-*+] |\d+[.)] |#|```|~~~")
_CHECKBOX = re.compile(r"[>\s]*(?:[-*+]|\d{1,3}[.)])\s+\[([\sxX/-])\]\s+(\S.*)")
_DUE = re.compile(
    r"(?:[📅📆🗓]\ufe0f?|\b(?:due|by|deadline)(?: on)?:{0,2}|@due\(?) ?(?:\[\[)?(\d{4}-\d\d-\d\d)",
    re.I,
)
_METADATA = re.compile(
    r"[📅📆🗓⏳🛫✅❌➕🔁⏫🔼🔽🔺⏬🆔⛔]"
    r"|[\[(]\w+::|@(?:due|done)\(|\(?\bdue(?: on)?:{0,2} ?\d{4}-|\s\^[\w-]+$",
    re.I,
)

Properties = dict[str, list[str]]


@dataclass(frozen=True, kw_only=True)
class MarkdownNote:
    text: str
    quoted: str = ""
    """Block quotes, code blocks and front matter."""
    title: str = ""
    """From its front matter."""
    heading: str = ""
    """The `# heading` that it starts with, unless that is only the first of several."""
    day: date | None = None
    url: str = ""
    tags: tuple[str, ...] = ()
    tasks: tuple[Task, ...] = ()
    clipped: bool = False
    """Whether it was copied from elsewhere, as its front matter may say."""


def read_note(text: str, owner_name: str) -> MarkdownNote:
    properties: Properties = {}
    lines: dict[bool, list[str]] = {True: [], False: []}
    text = text.lstrip("\n").replace("\xa0", " ")
    # A tool that syncs notes may put a block of its own above the note's.
    for _ in range(2):
        if front := _FRONT_MATTER.match(text.lstrip("\n")):
            for key, found in _properties(front[1]).items():
                properties[key] = [*found, *properties.get(key, ())]
            lines[False].append(front[1])
            text = text.lstrip("\n")[front.end() :]
    for line, is_own in _lines(text):
        lines[is_own].append(line)

    def values(*names: str) -> list[str]:
        return [value for name in names for value in properties.get(name, [])]

    tags = [tag.strip("# ") for value in values("tags", "tag") for tag in value.split(",")]
    url = next((link for link in values("source", "url") if link.startswith("http")), "")
    kinds = {kind.lower() for kind in (*tags, *values("categories", "category"))}
    authors = {author.casefold() for author in values("author")}
    copied = kinds & {"clipping", "clippings"} or values("clipped") or (url and authors)
    return MarkdownNote(
        text="\n".join(lines[True]).strip(),
        quoted="\n".join(lines[False]).strip(),
        title=next(iter(values("title")), ""),
        heading=_heading(lines[True]),
        day=next(filter(None, map(day_in, values("date", "created"))), None),
        url=url,
        tags=tuple(filter(None, tags)),
        tasks=_tasks(lines[True]),
        clipped=bool(copied) and owner_name.casefold() not in authors,
    )


def day_in(text: str) -> date | None:
    """The last year-first date, as in `2026-03-02`, `2026/03/02` or `202603021415`."""
    for year, _, month, day in reversed(_DAY.findall(text)):
        with suppress(ValueError):
            return date(int(year), int(month), int(day))
    return None


def _properties(front_matter: str) -> Properties:
    """The front matter's values, read key by key so that one stray colon hides nothing else."""
    import yaml

    properties: Properties = {}
    for key, source in _PROPERTY.findall(front_matter):
        try:
            value = yaml.load(source[:_MAX_VALUE], yaml.BaseLoader)  # every scalar stays a string
        except (yaml.YAMLError, RecursionError):
            value = source
        values = value if isinstance(value, list) else [value]
        texts = (one_line(each).strip("[]") for each in values if isinstance(each, str))
        properties[key.lower()] = list(filter(None, texts))
    return properties


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is the writer's prose. A callout is, unless it is a quote."""
    fence, quote = "", None
    for line in text.split("\n"):
        bare = line.strip()
        if fence:
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
            yield line, False
        elif opening := _FENCE.match(line[:200]):
            fence, quote = opening[1], None
            yield line, False
        else:
            if bare.startswith(">"):
                quote = not _CALLOUT.match(bare) if quote is None else quote
            elif not bare or _BLOCK_START.match(bare):
                quote = None
            yield line, not quote


def _heading(lines: list[str]) -> str:
    headings = [line for line in lines if line.startswith("# ")]
    first = next(filter(str.strip, lines), "")
    return one_line(first[2:]) if headings == [first] else ""


def _tasks(lines: list[str]) -> tuple[Task, ...]:
    """The checkboxes as tasks. A wording that repeats is one task, open if any copy is."""
    tasks: dict[str, Task] = {}
    for line in lines:
        if not (box := _CHECKBOX.match(line[:_MAX_TASK])):
            continue
        wording = _METADATA.split(box[2], maxsplit=1)[0].rstrip(" \t,;·-–—").strip("~")
        key = digest(one_line(_DUE.sub("", wording)).casefold())
        if wording and (key not in tasks or tasks[key].done):
            due = _DUE.search(box[2])
            tasks[key] = Task(
                key=key, text=wording, done=box[1] in "xX-", due=due and day_in(due[1])
            )
    return tuple(tasks.values())
