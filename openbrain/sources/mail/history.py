"""Telling an author's own lines from the history that they quote or forward."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from openbrain.sources.mail import vocabulary as words

_MAX_MARKER = 500
"""No client writes a longer line to introduce a quotation, so longer ones are never searched."""

_FIELD = re.compile(r"\*{0,2}([^\W\d][^:：*<>@,]{0,20}?)\*{0,2}\s?[:：]\*{0,2}")
_DIRECTION_MARKS = dict.fromkeys((0x200E, 0x200F))
_RULE = re.compile(r"[-_=*]{5,}")
_DIVIDER = re.compile(r"[-_=*]{5,}|-{3,40} ?[^\W\d][\w\u0e00-\u0e7f ]{1,40}-{3,40}")
"""A rule, or a banner in any language, above copied headers."""
_BANNER = re.compile(rf"[-‐—_=]{{2,40}} ?(?:{words.BANNERS})", re.I)
_OPENING = re.compile(rf"(?:{words.FORWARD_OPENINGS}) ?:", re.I)
_WROTE = re.compile(words.WROTE, re.I)
_ON = re.compile(rf"(?:{words.ON}) ", re.I)
_WHEN = re.compile(r"\d[:.h]\d\d|\d[/.-]\d\d?[/.-]\d|\b(?:19|20)\d\d")
_ENDS_IN_TIME = re.compile(r"\d{2,4},? (?:\w{1,3} )?\d\d?:\d\d(?::\d\d)?(?:\s[AP]M)?:$")
_ADDRESS = re.compile(r"\w@\w")
_NAMED_ADDRESS = re.compile(r"@[\w.-]+ ?>+\)? ?:$")
_STAMP = re.compile(
    r"\d\d?/\d\d?/\d{2,4} +\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?(?: [A-Z]{3})?(?: >>>)?$"
)


@dataclass(frozen=True)
class QuoteHeading:
    """The lines from `start` up to `end`, which introduce a quoted or forwarded message."""

    start: int
    end: int
    intro: str = ""
    """A banner, or a sentence such as "On Monday, Ada wrote:"."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """The values of its copied headers, by their English names in lower case."""


def split_history(body: str) -> tuple[list[str], list[str]]:
    """The author's lines, replies between quotations included, and all the others.

    Both lists are as long as the body: each is empty where the other has the line.
    """
    lines = body.split("\n")
    bare = _bare(lines)
    theirs = [False] * len(lines)
    for number, line in enumerate(bare):
        if line.startswith(">") and not line.endswith(" >>>"):
            theirs[number] = True
        elif line:
            start = _introduction(bare, number)
            if start is not None and _next_line(bare, number).startswith(">"):
                theirs[start : number + 1] = [True] * (number + 1 - start)
            elif start is not None or (start := _header_block(bare, number)) is not None:
                start -= start > 0 and bool(_DIVIDER.fullmatch(bare[start - 1]))
                theirs[start:] = [True] * (len(lines) - start)
                break
            else:
                theirs[number] = line.startswith(">") or _is_spilt(bare, number)
    own = ["" if quoted else line for line, quoted in zip(lines, theirs, strict=True)]
    return own, [line if quoted else "" for line, quoted in zip(lines, theirs, strict=True)]


def headings(lines: list[str]) -> Iterator[QuoteHeading]:
    """What introduces each message in a history, apart from those inside `>` quotations."""
    bare = _bare(lines)
    number = floor = 0
    while number < len(bare):
        line, start = bare[number], None
        if line and (not line.startswith(">") or line.endswith(" >>>")):
            if (start := _introduction(bare, number)) is not None:
                number += _BANNER.match(line) is not None and _is_cut_short(bare, number)
                intro = " ".join(bare[start : number + 1])
                yield QuoteHeading(max(start, floor), number + 1, intro, _groupwise(intro))
            elif (start := _header_block(bare, number)) is not None:
                start = max(start, floor)
                end, fields = _copied_headers(bare, start, number)
                start -= start > floor and bool(_DIVIDER.fullmatch(bare[start - 1]))
                yield QuoteHeading(start, end, fields=fields)
                number = end - 1
        number += 1
        floor = floor if start is None else number


def _bare(lines: list[str]) -> list[str]:
    return [line.translate(_DIRECTION_MARKS).strip() for line in lines]


def _is_cut_short(lines: list[str], number: int) -> bool:
    """Whether a banner's closing dashes were wrapped onto the next line."""
    return not lines[number].endswith("-") and "".join(lines[number + 1 : number + 2]).endswith(
        "--"
    )


def _groupwise(intro: str) -> dict[str, str]:
    return {"from": intro.strip("> ")} if intro.startswith(">>> ") else {}


def _copied_headers(lines: list[str], start: int, first: int) -> tuple[int, dict[str, str]]:
    """Where a block of copied headers ends, and its values. Its first field is on line `first`."""
    if fields := _foreign_fields(lines, first):
        return first + len(_labelled_run(lines, first)), fields
    if not _field(lines[first]):  # Lotus Notes, in columns
        block = lines[start : first + 15]
        end = next(n for n, line in enumerate(block) if "Subject:" in line) + 1
        left = " ".join(re.split(r"\s{3,}|\b(?:To|cc|Subject):", line)[0] for line in block[:end])
        return start + end, {"from": left, "subject": block[end - 1].partition("Subject:")[2]}
    end, name = first + 1, "from"
    above = (line for line in lines[start:first] if not _RULE.match(line))
    fields = {name: " ".join(above).strip()}
    for number, line in enumerate(lines[first : first + 40], first):
        if found := _field(line):
            if found != "cc" and fields.get(found) and number > first:
                break
            name, end = found, number + 1
            fields[name] = _FIELD.sub("", line, count=1).strip()
        elif "subject" in fields or (not line and not _field(_next_line(lines, number))):
            break
        elif line and (name in ("to", "cc") or _STAMP.search(line[-40:]) or {"@", "]"} & {*line}):
            fields[name], end = f"{fields[name]} {line}", number + 1
    return end, fields


def _labelled_run(lines: list[str], number: int) -> list[str]:
    """The values of the lines from here on that have a label of any kind."""
    values = []
    for line in lines[number : number + 6]:
        if not (label := _FIELD.match(line)):
            break
        values.append(line[label.end() : _MAX_MARKER].strip())
    return values


def _foreign_fields(lines: list[str], number: int) -> dict[str, str]:
    """Copied headers in a language that we lack, known by Outlook's order of their values."""
    values = _labelled_run(lines, number)
    if len(values) < 4 or (_field(lines[number]) and "subject" in _fields(lines, number)):
        return {}
    sender, sent, to, *_, subject = values
    ruled = number > 0 and _RULE.match(lines[number - 1])
    people = _ADDRESS.search(sender) and (ruled or _ADDRESS.search(to))
    timed = re.search(r"\d[:.]\d\d", sent) and re.search(r"\d{4}", sent)
    return {"from": sender, "sent": sent, "to": to, "subject": subject} if people and timed else {}


def _introduction(lines: list[str], number: int) -> int | None:
    """Where the banner or the "On Monday, Ada wrote:" that ends on this line starts."""
    line = lines[number]
    if _BANNER.match(line):
        return number
    if len(line) > _MAX_MARKER:
        return None
    if line.startswith(">>> ") and _STAMP.search(line):  # GroupWise
        return number
    if not line.endswith((":", "：", "---")):
        return None
    if _OPENING.fullmatch(line):
        return number
    start = _wrapped_from(lines, number)
    sentence = " ".join(lines[start : number + 1])
    dated, addressed = _WHEN.search(sentence), _ADDRESS.search(sentence)
    before_quote = _next_line(lines, number).startswith(">")
    if _WROTE.search(sentence):
        stamped = dated and (_ON.match(sentence) or sentence[0].isdigit() or line.endswith("-"))
        framed = line.startswith("--") and line.endswith("--")
        found = bool(before_quote or addressed or stamped or framed or _ENDS_IN_TIME.search(line))
    else:
        found = bool(dated and (_NAMED_ADDRESS.search(line) or (addressed and before_quote)))
    return start if found else None


def _wrapped_from(lines: list[str], number: int) -> int:
    """A long attribution is wrapped over up to three lines, of which the first has the date."""
    for start in range(number, max(-1, number - 3), -1):
        line = lines[start]
        finished = start < number and line.endswith((".", "?", "!", ":"))
        if not line or finished or len(line) > _MAX_MARKER:
            break
        if (_ON.match(line) or line.endswith("<")) and _WHEN.search(line):
            return start
    return number


def _header_block(lines: list[str], number: int) -> int | None:
    """Where the copied headers that begin on this line start.

    An itinerary has From, To and Date lines too, so those alone are not enough.
    """
    if _foreign_fields(lines, number):
        return number
    if not _field(lines[number]):
        return _lotus_columns(lines, number)
    fields = _fields(lines, number)
    if {"to", "subject"} <= fields.keys() and (stamp := _stamp_above(lines, number)) is not None:
        return stamp
    if "from" not in fields or _field(lines[number]) in ("to", "cc"):
        return None
    certain = "subject" in fields or "sent" in fields or _ADDRESS.search(fields["from"])
    return number if certain and len(fields) > 1 else None


def _fields(lines: list[str], number: int) -> dict[str, str]:
    """The run of header lines from here on. A list of recipients may wrap over many lines."""
    fields: dict[str, str] = {}
    strays = 0
    for line in filter(None, lines[number : number + 40]):
        if name := _field(line):
            if name in fields and name != "cc":
                break
            fields[name], strays = line, 0
        else:
            strays += 1
            continues = len(fields) > 1 or _STAMP.search(line[-40:]) or _ADDRESS.search(line[:200])
            wraps = list(fields) == ["from"] and ("[mailto:" in line or "]" in line[:80])
            strays -= wraps
            if strays > (12 if "to" in fields else 1 if continues else 0) or _RULE.match(line):
                break
    return fields


def _lotus_columns(lines: list[str], number: int) -> int | None:
    """Lotus Notes can also set the sender and the time in a column to the left of To and cc."""
    if "To:  " not in lines[number][:100] and not lines[number].endswith("  To:"):
        return None
    block = "\n".join(line[:100] for line in lines[number : number + 15])
    if "cc:" not in block or not re.search(r"(?:\n|  )Subject:", block):
        return None
    return number - (number > 0 and len(lines[number - 1].split()) <= 3)


def _stamp_above(lines: list[str], number: int) -> int | None:
    """Lotus Notes has no From field: the sender's name and the time stand above To."""
    above = [index for index in range(number - 1, max(-1, number - 9), -1) if lines[index]]
    for rank, index in enumerate(above[:4]):
        if _STAMP.match(lines[index]):
            names = [name for name in above[rank + 1 : rank + 2] if index - name == 1]
            return min([index, *names])
        if _STAMP.search(lines[index][-40:]):
            return index
    return None


def _field(line: str) -> str | None:
    match = _FIELD.match(line)
    return match and words.FIELDS.get(match[1].strip().lower())


def _next_line(lines: list[str], number: int) -> str:
    return next(filter(None, lines[number + 1 : number + 8]), "")


def _is_spilt(lines: list[str], number: int) -> bool:
    """Whether a client that wrapped a quoted line left its end here, without the `>`."""
    if not 0 < number < len(lines) - 1:
        return False
    before, line, after = lines[number - 1 : number + 2]
    inside = before.startswith(">") and after.startswith(">")
    overflowed = len(before) + len(line.split()[0]) >= 70 and not before.endswith((".", "?", "!"))
    return inside and overflowed and len(line) < 30
