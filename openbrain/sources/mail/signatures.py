"""Taking signatures, device lines and legal disclaimers out of an author's own lines."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from openbrain.sources.item import Person
from openbrain.sources.mail import vocabulary
from openbrain.text.words import words

_MAX_SIGNATURE = 14
"""Lines that are not empty."""

_POSTSCRIPT = re.compile(r"\W{0,3}p\.? ?(?:p\.? ?)?s\b", re.I)
_DEVICE = re.compile(rf"(?:{vocabulary.DEVICES})\.?(?: ?[<(]\S+[>)])?", re.I)
_SIGN_OFF = re.compile(rf"(?:{vocabulary.SIGN_OFFS})[,.!]?", re.I)
_LEGAL = re.compile(vocabulary.LEGAL)
_SECRECY = re.compile(vocabulary.SECRECY)
_LEGAL_OPENING = re.compile(rf"\W{{0,80}}(?:{vocabulary.LEGAL_OPENINGS})", re.I)
_RULE = re.compile(r"[-_=*~+#]{5,}")
_CONTACT = re.compile(r"\d{3}\)?[ ./-]{0,2}\d{3,4}\b|\+\d\d?[ (]|\w@\w|www\.|https?://")
_LIST_FOOTER = re.compile(r"\S+ mailing list|you received this message because you are", re.I)
_PROSE = re.compile(
    r"\b(?:(?:I|[Ww]e)(?:['’]\w+)?|[Yy]ou|me|[Pp]lease|will|is|are|by|[Aa]lso|due|the|it|tomorrow)"
    r"(?:\s|$)|\?$|^(?:[-*•]|\d[.)]) "
)


def split_signature(lines: list[str], author: Person) -> tuple[list[str], list[str]]:
    """The lines that stay, sign-offs and postscripts among them, and the lines that go."""
    bare = [line.strip() for line in lines]
    gone = {n for n, line in enumerate(bare) if len(line) < 200 and _DEVICE.fullmatch(line)}
    gone.update(_disclaimers(bare))
    name = set(words(author.name or author.address.partition("@")[0]))
    postscripts = [number for number, line in enumerate(bare) if _POSTSCRIPT.match(line)]
    for start, end in pairwise([0, *postscripts, len(lines)]):
        numbers = [n for n in range(start, end) if bare[n] and n not in gone]
        section = [lines[number] for number in numbers]
        delimited = _delimiter(section)
        gone.update(numbers[_contact_block(section[:delimited], name) :])
    kept = [line for number, line in enumerate(lines) if number not in gone]
    return kept, [lines[number] for number in sorted(gone)]


def _disclaimers(lines: list[str]) -> Iterator[int]:
    for filled, group in groupby(range(len(lines)), key=lambda number: bool(lines[number])):
        numbers = list(group)
        paragraph = " ".join(lines[number] for number in numbers).lower()
        if filled and _SECRECY.search(paragraph) and _LEGAL.search(paragraph):
            openings = (number for number in numbers if _LEGAL_OPENING.match(lines[number]))
            yield from range(next(openings, numbers[-1] + 1), numbers[-1] + 1)


def _delimiter(lines: list[str]) -> int:
    """Where `-- ` or a mailing list's footer starts. People also divide their text with `--`."""
    for number, (line, following) in enumerate(pairwise(lines)):
        near_end = len(lines) - number <= _MAX_SIGNATURE
        if line == "-- " or (line.strip() == "--" and near_end and not is_prose(following)):
            return number
        if near_end and _LIST_FOOTER.match(following[:200]) and set(line.strip()) <= {"_", "-"}:
            return number
    return len(lines)


def _contact_block(lines: list[str], name: set[str]) -> int:
    """Where the closing run of name, title and numbers starts, or the end if there is none."""
    end = len(lines)
    while end and _RULE.fullmatch(lines[end - 1].strip()):
        end -= 1
    start = end
    while start > max(1, end - _MAX_SIGNATURE) and not is_prose(lines[start - 1]):
        start -= 1
    for number in range(start, end - 1):
        line, before = lines[number].strip(), lines[number - 1].strip()
        found = words(line)
        if before.endswith(":"):
            break  # the author is passing these details on
        named = len(name.intersection(found[:4])) >= 2 or (found and name.issuperset(found))
        has_contact = any(map(_CONTACT.search, lines[number:end]))
        signed_off = _SIGN_OFF.fullmatch(before[:60])
        closed = signed_off or before.endswith((".", "?", "!"))
        if (named and (closed or has_contact)) or (signed_off and has_contact):
            return number + (len(found) == 1)  # a bare first name is part of the sign-off
    return end


def is_prose(line: str) -> bool:
    """Whether a line reads as a sentence, and not as a name, title or address."""
    line = line.strip()
    if len(line) > 160 or _PROSE.search(line):
        return True
    lower_case = sum(word.isalpha() and word.islower() for word in line.rstrip(".!").split())
    return lower_case >= 4 or (lower_case >= 1 and line.endswith((".", "!")))
