"""An entry as lines of Markdown, and back. Writing keeps every piece that still reads right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache

from openbrain.wiki import layout, plugin_marks
from openbrain.wiki.entries import Entry, Evidence, Kind, Status, entry_id
from openbrain.wiki.escape import escape, escape_inline, unescape
from openbrain.wiki.fields import FIELDS, TYPED_DATE, Field, Values
from openbrain.wiki.kinds import KINDS

ID = re.compile(rf"(?<!\S)\^([{''.join(Kind)}]-[a-z0-9]{{8,}})\b")
REF = re.compile(r"(?<![a-z])[a-z]+:[a-z2-7]{12}(?![a-z0-9])")
"""An item's ref anywhere in a text, in a link or in emphasis too."""
BULLET = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])(?:\s+|(?=\[))")
QUESTION = re.compile(r"###\s+")
BOX = re.compile(r"\[ ?([xX✓✔~/>?!*<-]?) ?\](?![(\[])\s*")
EVIDENCE = re.compile(r'\s*[-*+] (\d{4}-\d\d-\d\d), (.*?): "(.*)" `([a-z]+:[a-z0-9]+)`\s*')

_DOT = " · "
_TYPED_DUE = re.compile(rf"(?:[,;]? ?[—–-])?[,;]? (?=\(?due:? (?:{TYPED_DATE})\)?\.?$)", re.I)
_WHY = re.compile(r"\s*(?:- )?Why it matters: (.*)")
_ANSWER = re.compile(r"\s*(?:[-*>] )?[*_]{0,2}answer[*_]{0,2} ?:[*_]{0,2}(.*)", re.I)
_LEAD = re.compile(r"\s*[-*+] \[ ?([xX✓✔]?) ?\] Lead: (.*)")
_BLOCK = re.compile(r"\s*(?:$|(?:[-*+]|\d{1,9}[.)]|#{1,6})\s|[-*+]\[|>|```|~~~|<!--)")
_CITING = re.compile(r"\s*[-*+] (?:\[.?\] Lead:\s+)?\d{4}-\d\d-\d\d,\s")
_REF_AT_END = re.compile(r"`[a-z]+:[a-z0-9]+`\s*$")
_BREAK = re.compile(r"[ \t\r]*+\n[ \t]*")
_MOST_WRAPPED = 40
_STATUS = dict.fromkeys("xX✓✔", Status.DONE) | dict.fromkeys("-~", Status.DROPPED)
_BOXES = {Status.OPEN: "[ ] ", Status.DONE: "[x] ", Status.DROPPED: "[-] "}


@dataclass
class _Head:
    """The first line of an entry, in pieces as they were written."""

    lead: str
    box: str
    text: str
    rest: list[tuple[Field | None, str]]
    id: str | None
    marks: str
    """What plugins have appended. It stays at the end, where they look for it."""

    @classmethod
    def split(cls, line: str) -> "_Head":
        line = _unwrapped(line).replace("\xa0", " ")
        lead = QUESTION.match(line) or BULLET.match(line)
        assert lead, "a page only hands over lines that start an entry"
        box = BOX.match(line, lead.end())
        body, tail = line[(box or lead).end() :], ""
        if marked := ID.search(body):
            body, tail = body[: marked.start()], body[marked.end() :].strip().lstrip("· ")
        pieces = body.strip().split(_DOT) + (tail.split(_DOT) if tail else [])
        pairs = [plugin_marks.split_marks(piece) for piece in pieces]
        pieces, marks = [piece for piece, _ in pairs], "".join(marks for _, marks in pairs)
        # A middle dot is hard to type, so a date at the end needs none.
        if "due" in pieces[-1].lower():
            pieces[-1:] = _TYPED_DUE.split(pieces[-1], maxsplit=1)
        text, rest = [pieces[0]], list[tuple[Field | None, str]]()
        for piece in pieces[1:]:
            field = next((f for f in FIELDS if f.pattern.fullmatch(piece.strip())), None)
            if field or rest:
                rest.append((field, piece))
            else:
                text.append(piece)
        name = marked[1] if marked else None
        return cls(lead[0], box[0] if box else "", _DOT.join(text), rest, name, marks)

    def values(self, page: str) -> Values:
        mark = self.box.strip("[] \t")
        values: Values = {
            "text": unescape(" ".join(self.text.split())),
            "status": _STATUS.get(mark, Status.OPEN),
        }
        for field, piece in self.rest:
            if field and (found := field.pattern.fullmatch(piece.strip())):
                values |= field.read(found, page)
        if due := plugin_marks.due_in(self.marks):
            values |= {"due": due, "wording": ""}
        return values

    def set(self, field: Field, piece: str) -> None:
        """Replace the field, or put it in its usual place."""
        later = FIELDS[FIELDS.index(field) :]
        at = next((i for i, (f, _) in enumerate(self.rest) if f in later), len(self.rest))
        after = [pair for pair in self.rest[at:] if pair[0] is not field]
        self.rest[at:] = [(field, piece), *after] if piece else after

    def join(self) -> str:
        body = _DOT.join([self.text, *(piece for _, piece in self.rest)])
        return f"{self.lead}{self.box}{body}{self.marks} ^{self.id}"


def whole_line(lines: Sequence[str], at: int) -> str:
    """Return the line, with the rest of it if a formatter wrapped it before its id or ref."""
    line = lines[at]
    if at + 1 == len(lines) or _BLOCK.match(lines[at + 1]) or not BULLET.match(line):
        return line
    last = _REF_AT_END if _CITING.match(line) else ID
    for end in range(at, min(at + _MOST_WRAPPED, len(lines))):
        if end > at and _BLOCK.match(lines[end]):
            break
        if last.search(lines[end]):
            return "\n".join(lines[at : end + 1])
    return line


def _unwrapped(line: str) -> str:
    return _BREAK.sub(" ", line) if "\n" in line else line


@lru_cache(maxsize=20_000)  # a page that changes is parsed again, though few of its entries did
def read_entry(lines: tuple[str, ...], page: str, section: str, kind: Kind) -> Entry:
    """A line with no id is a `kind`, and gets an id from its words. May raise `ValueError`."""
    head = _Head.split(lines[0].rstrip())
    values = head.values(page)
    name = head.id or entry_id(kind, "typed", values["text"])
    if name[0] == Kind.COMMITMENT:
        values |= layout.implied_by(page, section, values)
    values |= _read_children(lines[1:], answerable=name[0] == Kind.QUESTION)
    return Entry(id=name, page=page, section=section, written=lines, **values)


def write_entry(entry: Entry) -> tuple[str, ...]:
    """The entry's lines, changed as little as possible from those it was read from."""
    question = entry.kind is Kind.QUESTION
    written = entry.written or ("### ?" if question else "- ?",)
    found = read_entry(written, entry.page, "", entry.kind)  # what the line says by itself
    if not entry.written or any(
        getattr(found, a) != getattr(entry, a) for a in ("why", "notes", "answer", "leads")
    ):
        children = _write_children(entry, written[1:])
    elif found.evidence != entry.evidence:
        rewrite = _write_children if any(map(_read_lead, written)) else _with_evidence
        children = rewrite(entry, written[1:])
    else:
        children = list(written[1:])
    return (_write_head(entry, found), *children)


def mirror(entry: Entry, page: str) -> tuple[str, ...]:
    """The entry without its evidence, for a generated list. A tick there reaches the real one."""
    return write_entry(
        replace(entry, page=page, section="", evidence=(), leads=(), notes=(), written=())
    )


def write_evidence(evidence: Evidence) -> str:
    author = escape(evidence.author).replace('"', "'")
    return f'- {evidence.day}, {author}: "{escape_inline(evidence.quote)}" `{evidence.ref}`'


def read_evidence(line: str) -> Evidence | None:
    if not line.rstrip().endswith("`") or not (found := EVIDENCE.fullmatch(_unwrapped(line))):
        return None
    try:
        day = date.fromisoformat(found[1])
    except ValueError:
        return None
    return Evidence(day, unescape(found[2]), unescape(found[3]), found[4])


def _write_head(entry: Entry, found: Entry) -> str:
    line = found.written[0]
    stale = [field for field in FIELDS if field.write(found) != field.write(entry)]
    unchanged = (found.id, found.text, found.status) == (entry.id, entry.text, entry.status)
    named = ID.search(line) or not entry.archived  # in the archive, only an id makes an entry
    if entry.written and unchanged and named and not stale:
        return line
    head = _Head.split(line.rstrip())
    head.id = entry.id
    if found.status is not entry.status or not entry.written:
        boxed = KINDS[entry.kind].boxed or entry.status is not Status.OPEN
        head.box = _BOXES[entry.status] if boxed else ""
        head.marks = plugin_marks.reopened(head.marks)
    if found.due != entry.due:
        head.marks = plugin_marks.with_due(head.marks, entry.due)
    if found.text != entry.text:
        head.text = _without_typed_date(escape(entry.text))
    for field in stale:
        piece = field.write(entry)
        is_marked = piece == f"due {plugin_marks.due_in(head.marks)}"
        head.set(field, "" if is_marked else _without_typed_date(piece))
    return head.join()


def _without_typed_date(piece: str) -> str:
    """Words that happen to end in "due" and a date must not read as a deadline."""
    gap = _TYPED_DUE.search(piece := plugin_marks.as_text(piece))
    return piece[: gap.end()] + piece[gap.end() :].replace(" ", "&#32;", 1) if gap else piece


def _read_children(lines: Sequence[str], *, answerable: bool) -> Values:
    """A lead that the owner has ticked is the answer, and its evidence."""
    why, evidence, notes = "", [], []
    leads, accepted = list[Evidence](), list[Evidence]()
    answer: list[str] | None = None
    for line in filter(str.strip, lines):
        if cited := read_evidence(line):
            evidence.append(cited)
        elif answerable and (lead := _read_lead(line)):
            (accepted if lead[1] else leads).append(lead[0])
        elif reason := _WHY.match(line):
            why = unescape(reason[1].strip())
        elif answerable and (typed := _ANSWER.match(line)):
            answer = [*(answer or []), typed[1]]
        elif answer is not None:
            answer.append(line)
        else:
            notes.append(line.removesuffix("\r"))
    return {
        "why": why,
        "evidence": tuple(dict.fromkeys(evidence + accepted) if accepted else evidence),
        "leads": tuple(leads),
        "notes": tuple(notes),
        "answer": unescape(" ".join(" ".join(answer or []).split()))
        or " ".join(lead.quote for lead in accepted),
    }


def _read_lead(line: str) -> tuple[Evidence, bool] | None:
    """The lead on this line, and whether it is ticked."""
    found = _LEAD.match(_unwrapped(line))
    cited = read_evidence(f"- {found[2]}") if found else None
    return (cited, bool(found[1])) if found and cited else None


def _with_evidence(entry: Entry, written: Sequence[str]) -> list[str]:
    """The lines as they are, with the evidence where its first line stood."""
    at = next((i for i, line in enumerate(written) if read_evidence(line)), 0)
    rest = (line for line in written[at:] if not read_evidence(line))
    return [*written[:at], *_evidence_lines(entry, written), *rest]


def _evidence_lines(entry: Entry, written: Sequence[str]) -> list[str]:
    kept = {read_evidence(line): line for line in written}
    margin = entry.written[0].removesuffix(entry.written[0].lstrip()) if entry.written else ""
    indent = "" if entry.kind is Kind.QUESTION else f"{margin}  "
    return [kept.get(cited) or indent + write_evidence(cited) for cited in entry.evidence]


def _write_children(entry: Entry, written: Sequence[str]) -> list[str]:
    question = entry.kind is Kind.QUESTION
    indent = "" if question else "  "
    lines = [f"{indent}- Why it matters: {escape(entry.why)}"] if entry.why else []
    lines += _evidence_lines(entry, written)
    lines += (f"- [ ] Lead: {write_evidence(lead)[2:]}" for lead in entry.leads)
    lines += entry.notes
    if not question:
        return lines
    start = next((i for i, line in enumerate(written) if _ANSWER.match(line)), len(written))
    answer = [
        line
        for line in written[start:]
        if not (read_evidence(line) or _WHY.match(line) or _read_lead(line))
    ]
    if not entry.answer or _read_children(answer, answerable=True)["answer"] != entry.answer:
        answer = [f"Answer: {escape(entry.answer)}".rstrip()]
    return ["", *lines, "", *answer] if lines else ["", *answer]
