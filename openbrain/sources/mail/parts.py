"""A stored mail's other voices: its signature, the messages that it quotes, and its attachments.

All of it is read from `Item.quoted`, so what is forgotten or redacted there is gone here too. Who
wrote a quoted message, and when, is only the sender's claim.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise

from openbrain.sources.dates import time_in
from openbrain.sources.item import Item, Person
from openbrain.sources.mail import vocabulary
from openbrain.sources.mail.history import QuoteHeading, headings
from openbrain.sources.mail.people import named_people
from openbrain.sources.mail.signatures import is_prose
from openbrain.text.clean import one_line

_MAX_LINES = 5000
_MAX_DEPTH = 10
_ATTACHMENT = re.compile(r"^\[Attachment: (.*)\]$", re.M)
_QUOTE_MARK = re.compile(r"\s*> ?")
_FORWARD = re.compile(vocabulary.FORWARDED, re.I)
_FORWARD_SUBJECT = re.compile(r"\s*(?:fwd?|wg|tr|rv|enc|vb|i|pd|转发|轉寄|전달) ?[:：]", re.I)
_WROTE = re.compile(rf"{vocabulary.WROTE_VERBS}|\bwrote|\bwrites|^quoting|^zitat von", re.I)
_STAMP = re.compile(
    r"^.*\d(?:st|nd|rd|th)?(?:\s?[ap]\.?m\b\.?)?(?: (?:Uhr|(?-i:[A-Z]{3,4})\b))?[,)]?", re.I
)
_LEAD_IN = re.compile(r"^(?:[*、，]|(?:by|heeft|от|odesílatel|מאת)\b|.*(?:ο/η|بواسطة)) *")
"""What stands between the time and the name."""
_NAME_BEFORE_STAMP = re.compile(r"(?: on)? +\d\d?/\d\d?/\d.*|^.* on behalf of ", re.I)
_ADDRESS = re.compile(r"[<(\[]*(?:mailto:)?[\w.+'=-]+@[\w.-]+[>)\]]*")


@dataclass(frozen=True, kw_only=True)
class QuotedMessage:
    author: Person = field(default_factory=Person)
    at: datetime | None = None
    subject: str = ""
    to: tuple[Person, ...] = ()
    text: str
    forwarded: bool = False


@dataclass(frozen=True)
class AttachmentText:
    name: str
    text: str


@dataclass(frozen=True)
class MailParts:
    signature: str = ""
    messages: tuple[QuotedMessage, ...] = ()
    """In the order in which they stand, which is newest first."""
    attachments: tuple[AttachmentText, ...] = ()


def attachment_heading(name: str) -> str:
    """The line in `Item.quoted` above the text of an attachment."""
    return f"[Attachment: {name}]"


def parts_of(item: Item) -> MailParts:
    """Split what a mail holds beside its author's own words. Other items have no such parts."""
    if item.kind != "mail" or not item.quoted:
        return MailParts()
    rest, *named = _ATTACHMENT.split(item.quoted)
    attachments = [AttachmentText(*pair) for pair in zip(named[::2], named[1::2], strict=True)]
    lines = rest.split("\n", _MAX_LINES)[:_MAX_LINES]
    forwarded = bool(_FORWARD_SUBJECT.match(item.title))
    first, *messages = _messages(lines, QuoteHeading(0, 0), item, forwarded, _MAX_DEPTH)
    signature = first.text
    readable = [n for n in item.attachments if n.lower().endswith((".pdf", ".docx", ".txt"))]
    if readable and not item.parser:
        signature, text = _signature_and_rest(signature)
        attachments.append(AttachmentText(", ".join(readable), text))
    return MailParts(
        signature,
        tuple(message for message in messages if message.text),
        tuple(AttachmentText(a.name, a.text.strip()) for a in attachments if a.text.strip()),
    )


def answered_quote(item: Item, sentence: str) -> str:
    """The quoted lines right above a sentence that was typed between quotations, if it was."""
    if not item.answers:
        return ""
    own, quoted = item.text.split("\n\n"), item.quoted.split("\n\n")
    for answer, quote in item.answers:
        if answer < len(own) and quote < len(quoted) and sentence in one_line(own[answer]):
            lines = [line for line in quoted[quote].split("\n") if line.lstrip().startswith(">")]
            last = "\n".join(line.lstrip("> \t") for line in lines).strip().split("\n\n")[-1]
            return one_line(last)
    return ""


def _signature_and_rest(text: str) -> tuple[str, str]:
    """Part a signature from an attachment's text that the first parser stored right below it."""
    first, _, rest = text.partition("\n\n")
    lines = first.split("\n")
    return (
        (first, rest) if rest and len(lines) < 15 and not any(map(is_prose, lines)) else ("", text)
    )


def _messages(
    lines: list[str], outer: QuoteHeading, item: Item, forwarded: bool, depth: int
) -> Iterator[QuotedMessage]:
    """The message that `outer` introduces, and then each one that it quotes."""
    found = [QuoteHeading(0, 0, outer.intro, outer.fields), *headings(lines)]
    for number, (heading, after) in enumerate(pairwise([*found, QuoteHeading(len(lines), 0)])):
        body = lines[heading.end : after.start]
        forwarded = forwarded or bool(_FORWARD.search(heading.intro))
        own = [line for line in body if not _QUOTE_MARK.match(line)]
        inner = [_QUOTE_MARK.sub("", x, count=1) for x in body if not x or _QUOTE_MARK.match(x)]
        nested = depth and len(own) < len(body)
        introduces = nested and number and next(filter(None, body)).lstrip().startswith(">")
        if not introduces:
            yield _message(heading, own, item, forwarded)
        if nested:
            above = heading if introduces else QuoteHeading(0, 0)
            yield from _messages(inner, above, item, forwarded, depth - 1)
        if introduces:  # whoever answered between the quoted lines is not named here
            yield _message(QuoteHeading(0, 0), own, item, forwarded)


def _message(heading: QuoteHeading, lines: list[str], item: Item, forwarded: bool) -> QuotedMessage:
    fields = heading.fields
    sender = fields.get("from") or ("" if _FORWARD.search(heading.intro) else heading.intro)
    when = fields.get("sent") or fields.get("date") or sender
    return QuotedMessage(
        author=_author(sender, in_sentence="from" not in fields, item=item),
        at=time_in(_ADDRESS.sub("", when), item.at.tzinfo or UTC, before=item.at),
        subject=one_line(fields.get("subject", "")),
        to=named_people(fields.get("to", "")),
        text=re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.strip, lines))).strip(),
        forwarded=forwarded,
    )


def _author(sender: str, *, in_sentence: bool, item: Item) -> Person:
    """The sender in a From field, or in a sentence such as "On Monday, Ada <ada@x> wrote:"."""
    if in_sentence:
        address = _ADDRESS.search(sender)
        words = sender[: address.start()] if address else sender
        if not (address or _WROTE.search(words)):
            return Person()
        before, *after = (part.strip(" ,:-") for part in _WROTE.split(words.strip(" :")))
        names = (_STAMP.sub("", part).strip(" ,") for part in (*after[-1:], before))
        name = _LEAD_IN.sub("", next(filter(None, names), ""))
        sender = f"{name} <{address[0].strip('<>()[]')}>" if address else name
    people = named_people(_NAME_BEFORE_STAMP.sub("", sender))
    author = people[0] if people else Person()
    same = [p for p in item.people if p.name and p.name.casefold() == author.name.casefold()]
    return same[0] if same and not author.address else author
