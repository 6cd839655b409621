"""A message's headers and parts as text, within limits.

This uses the `email` package's compat32 policy, which is several times faster than its default.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.errors import HeaderParseError
from email.feedparser import BytesFeedParser
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from itertools import count
from typing import Any, NamedTuple

from openbrain.sources import documents
from openbrain.sources.charsets import decode
from openbrain.sources.html import html_to_text
from openbrain.text.clean import one_line
from openbrain.text.words import likeness

MAX_BYTES = 50_000_000
MAX_LINE = 4_000_000
MAX_LINES = 1_000_000
MAX_BODY = 5_000_000
MAX_BODY_LINES = 100_000
MAX_DEPTH = 30
MAX_PARTS = 1000
MAX_DOCUMENTS = 10
TOO_LARGE = f"It is larger than {MAX_BYTES // 1_000_000} MB."

_CHUNK = 65_536
_LISTS = frozenset({"to", "cc", "x-to", "x-cc", "references"})
_ENCODED_WORD = r"=\?[\w*.:-]+\?[bq]\?[ ->@-~]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*", re.I)
_CHARSET = re.compile(rb"charset=\"?([\w:.-]{1,40})", re.I)
_STUB = re.compile(r"\bhtml\b|\bbrowser\b|view (?:it|this) online", re.I)
_HTML_START = re.compile(r"\s*<(?:!doctype html|html)[\s>]", re.I)
_THIN = 1000
"""Characters below which a plain part may be only a teaser for the HTML."""
_TEXT_FILE = re.compile(
    r"\.(?:txt|text|csv|tsv|md|markdown|rst|org|tex|log|json|xml|ya?ml|toml|ini|html?|vtt|srt|vcf)$"
)
_BODIES = ("text/plain", "text/html", "text/markdown")
_SIGNATURES = ("pkcs7-signature", "pgp-signature")
_ENCRYPTED = "[This mail is encrypted, so its text was not read.]"


class RefusedError(Exception):
    """A message cannot be read. The exception's text is the cause, as a sentence."""


class _Policy(Compat32):
    charset: str | None = None
    """That of the body, in which old clients write their headers too."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        """Unfolded, and cut short, since parsing a header's value takes quadratic time."""
        name, value = super().header_source_parse(sourcelines)
        value = value[: 50_000 if name.lower() in _LISTS else 4000]
        if name.lower() == "content-transfer-encoding":  # `email` knows only the bare word
            value = value.partition(";")[0].replace('"', "")
        if not value.isascii():
            value = decode(value.encode(errors="surrogateescape"), self.charset)
        return name, value.replace("\r", "").replace("\n", "").strip()


class _Part(Message):
    """Stops the parser as soon as the tree is too deep or too wide."""

    depth = 0
    numbers: Iterator[int] | None = None
    """Counts the parts of the whole tree. A list of them would keep each attachment in a cycle."""

    def attach(self, payload: Any) -> None:
        self.numbers = payload.numbers = self.numbers or count(2)
        payload.depth = self.depth + 1
        if payload.depth > MAX_DEPTH:
            raise RefusedError(f"Its parts are nested more than {MAX_DEPTH} deep.")
        if next(self.numbers) > MAX_PARTS:
            raise RefusedError(f"It has more than {MAX_PARTS} parts.")
        super().attach(payload)


class _BodyText(NamedTuple):
    """HTML is rendered only if it is chosen, since most mail has a plain alternative."""

    text: str
    is_html: bool


@dataclass
class MailContent:
    body: str = ""
    html: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    enclosed: list[str] = field(default_factory=list)
    """Each attached message, as a client would forward it."""
    texts: list[tuple[str, str]] = field(default_factory=list)
    """The name and the text of each other attachment that has any."""
    is_invitation: bool = False
    characters: int = 0
    documents: int = 0


def parse(raw: bytes) -> tuple[Message, MailContent]:
    """Raises `RefusedError` past a limit."""
    _check_size(raw)
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise RefusedError("It is saved as UTF-16. Save it as UTF-8.")
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    content = MailContent()
    try:
        message = _tree(raw)
        content.body = _render(_read(message, content))
    except (ValueError, TypeError) as error:  # how `email` meets a broken RFC 2231 parameter
        raise RefusedError(f"Its MIME headers are malformed: {one_line(str(error))}.") from error
    if len(content.body.splitlines()) > MAX_BODY_LINES:
        raise RefusedError(f"Its text has more than {MAX_BODY_LINES:,} lines.")
    return message, content


def _tree(raw: bytes, outer: Message | None = None) -> Message:
    """Parse a message. One that was packed inside `outer` counts towards the same limits."""
    label = _CHARSET.search(raw, 0, _CHUNK)
    settings: dict[str, Any] = {"charset": label and label[1].decode()}
    policy = _Policy(**settings)
    depth = getattr(outer, "depth", -1) + 1
    if depth > MAX_DEPTH:
        raise RefusedError(f"Its parts are nested more than {MAX_DEPTH} deep.")

    def part() -> Message:
        made = _Part(policy)
        made.depth = depth
        return made

    parser = BytesFeedParser(part, policy=policy)
    for start in range(0, len(raw), _CHUNK):
        parser.feed(raw[start : start + _CHUNK])
    return parser.close()


def _check_size(raw: bytes) -> None:
    if len(raw) > MAX_BYTES:
        raise RefusedError(TOO_LARGE)
    if len(raw) > MAX_LINES and max(raw.count(b"\n"), raw.count(b"\r")) > MAX_LINES:
        raise RefusedError(f"It has more than {MAX_LINES:,} lines.")
    start = 0
    while len(raw) - start > MAX_LINE:
        if not (start := raw.rfind(b"\n", start, start + MAX_LINE) + 1):
            raise RefusedError(f"It has a line longer than {MAX_LINE // 1_000_000} MB.")


def header_text(value: str) -> str:
    """A header's value on one line, with its encoded words decoded."""
    return one_line(_ENCODED_WORDS.sub(_decode_words, value[:4000]) if "=?" in value else value)


def _decode_words(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(decode(data, charset and charset.split("*")[0]) for data, charset in pieces)


def _read(part: Message, found: MailContent) -> list[_BodyText]:
    """The body texts in `part`. Whatever else it holds is noted in `found`."""
    kind, name = part.get_content_type(), header_text(_file_name(part))
    if kind.startswith("multipart/") and part.is_multipart():
        texts = [_read(child, found) for child in _children(part)]
        if kind == "multipart/alternative" and any(texts):
            return _best([child for child in texts if child])
        return [text for child in texts for text in child]
    if kind.endswith("pkcs7-mime") or name.lower() == "smime.p7m":
        return _signed(part, found)
    if kind.endswith(_SIGNATURES):
        return []
    if name:
        found.attachments.append(name)
    is_whole = kind in _BODIES and not getattr(part, "depth", 0)
    inline = (is_whole or not name) and part.get_content_disposition() != "attachment"
    if inline and (kind in _BODIES or kind.startswith("multipart/")):
        return [_body(part, found)]
    if kind == "text/calendar" and (inline or part.get_param("method")):
        found.is_invitation = True
    elif kind in ("message/rfc822", "message/global"):
        _enclose(_children(part), found)
    elif name.lower().endswith(".eml"):
        _enclose([_tree(_bytes(part), part)], found)
    elif text := _attached_text(name, part, found):
        found.texts.append((name or kind, text))
    return []


def _signed(part: Message, found: MailContent) -> list[_BodyText]:
    """The body inside an S/MIME envelope. Its signature is not checked, and vouches for nothing."""
    from asn1crypto.cms import ContentInfo

    try:
        inner = ContentInfo.load(_bytes(part))["content"]["encap_content_info"]["content"].native
    except (ValueError, KeyError, TypeError, RecursionError):
        inner = None
    if isinstance(inner, bytes):
        return _read(_tree(inner, part), found)
    found.texts.append(("smime.p7m", _ENCRYPTED))
    return []


def _enclose(messages: list[Message], found: MailContent) -> None:
    for message in messages:
        html, is_invitation, place = found.html[:], found.is_invitation, len(found.enclosed)
        fields = (key for key in ("From", "Date", "Subject", "To") if key in message)
        heading = [f"{key}: {header_text(message[key])}" for key in fields]
        body = _render(_read(message, found))
        found.enclosed.insert(place, "\n".join(["--- Forwarded message ---", *heading, "", body]))
        found.html, found.is_invitation = html, is_invitation  # neither is this sender's


def _attached_text(name: str, part: Message, found: MailContent) -> str:
    kind, name = part.get_content_type(), name.lower()
    if kind == "application/pgp-encrypted":
        return _ENCRYPTED
    if kind == "application/pdf" or name.endswith(documents.SUFFIXES):
        return _document(name + ".pdf" * (kind == "application/pdf"), part, found)
    if not (kind.startswith("text/") or kind == "application/json" or _TEXT_FILE.search(name)):
        return ""
    text = _text(part)
    if kind == "text/html" or name.endswith((".html", ".htm")):
        text = html_to_text(text[:MAX_BODY])
    return text[: documents.MAX_CHARACTERS]


def _best(alternatives: list[list[_BodyText]]) -> list[_BodyText]:
    """The first, which is the plainest, unless it is empty or only a teaser for the last."""
    first, last = alternatives[0], alternatives[-1]
    plain = one_line(_render(first)[: 10 * _THIN])
    if not plain or len(plain) >= _THIN or first is last:
        return first if plain else last
    rich = one_line(_render(last))
    is_placeholder = _STUB.search(plain) or (len(rich) > len(plain) and plain.isascii())
    if rich and is_placeholder and likeness(plain, rich[:_THIN]) < 0.1 and len(plain) < 200:
        return last
    points_on = _STUB.search(plain) or plain in rich
    return last if len(rich) > (1.5 * len(plain) if points_on else 2 * len(plain) + 30) else first


def _render(bodies: list[_BodyText]) -> str:
    return "\n\n".join(html_to_text(body.text) if body.is_html else body.text for body in bodies)


def _body(part: Message, found: MailContent) -> _BodyText:
    text = _text(part)
    found.characters += len(text)
    if found.characters > MAX_BODY:
        raise RefusedError(f"Its text is longer than {MAX_BODY:,} characters.")
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        found.texts.append(("PGP", _ENCRYPTED))
        return _BodyText("", False)
    if is_html := part.get_content_type() == "text/html" or bool(_HTML_START.match(text)):
        found.html.append(text)
    elif str(part.get_param("format")).lower() == "flowed":
        text = _unflow(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return _BodyText(text, is_html)


def _document(name: str, part: Message, found: MailContent) -> str:
    found.documents += 1
    if found.documents > MAX_DOCUMENTS:
        return ""
    try:
        return documents.document_text(name, _bytes(part))
    except documents.DocumentError as error:
        return f"[It was not read. {error}]"


def _unflow(text: str, *, delete_space: bool) -> str:
    """Join the lines that `format=flowed` wrapped (RFC 3676)."""
    pieces: list[str] = []
    flowing_at = None
    for line in text.splitlines():
        depth = len(line) - len(line.lstrip(">"))
        line = line[depth:].removeprefix(" ")
        if depth != flowing_at or line == "-- ":
            pieces.append("\n" + ">" * depth + " " * bool(depth))
        flows = line.endswith(" ") and line != "-- "
        pieces.append(line[:-1] if flows and delete_space else line)
        if not line and depth == flowing_at:
            pieces.append("\n")
        flowing_at = depth if flows else None
    return "".join(pieces)[1:]


def _file_name(part: Message) -> str:
    try:
        return part.get_filename("")
    except (ValueError, TypeError):  # its RFC 2231 pieces do not fit together
        return "attachment"


def _children(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)]


def _text(part: Message) -> str:
    return decode(_bytes(part), part.get_content_charset())


def _bytes(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
