"""The messages in a file: one in an `.eml` or Maildir file, any number in an mbox."""

import codecs
import errno
import re
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import BinaryIO, NamedTuple

from openbrain.sources.dates import read_time
from openbrain.sources.folders import File
from openbrain.sources.mail.mime import MAX_BYTES, header_text

_BLOCK = 65_536
_SEPARATOR = re.compile(
    rb"From (?:.{0,200}? (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +\w+ +\w+ +(?:\d{4} )?\d\d?:\d\d"
    rb"|(?:-|MAILER-DAEMON|[^\s@]+@\S+)(?: +\d{4}-|\s*$)|\s*$)"
)
"""A sender and a date, a sender alone, or nothing, as some versions of Thunderbird write it."""
_ESCAPED = re.compile(rb">+From ")
_HEADER = re.compile(rb"[\w-]+ ?:")
_SENDER = re.compile(rb"^from ?:", re.I | re.M)
_TRACE = re.compile(rb"^(?:date|message-id|received|subject) ?:", re.I | re.M)
_HEAD_END = re.compile(rb"\n\r?\n")
_WITHDRAWN = re.compile(rb"^(?:X-Mozilla-Status: [0-9a-f]{3}[89a-f]|X-Status: A?F?[DT])", re.M)
_UNSENT = re.compile(rb"^X-Unsent: ?1", re.M)
_RECEIVED = re.compile(rb"^received ?:(.*)", re.I | re.M)
_SIGNED_IN = re.compile(rb"\bwith (?:(?:e|utf8)smtps?a|http|httprest|mapi)\b", re.I)
"""How a server takes mail from one of its own users (RFC 3848), a browser or Outlook."""
_DELIVERED = re.compile(
    rb"^(?:delivered-to|x-original-to|envelope-to|authentication-results|received-spf) ?:",
    re.I | re.M,
)
_APPLE_NUMBER = re.compile(rb"<key>([\w-]+)</key>\s*<(?:integer|real)>(\d{1,20})")
_APPLE_UNWANTED = 1 << 1 | 1 << 6
"""The flags for deleted and for draft."""
_LABELS = re.compile(rb"^x-gmail-labels:(.*(?:\n[ \t].*)*)", re.I | re.M)
_LABEL = re.compile(r'"([^"]*)"|([^,\s][^,]*)')


class RawMessage(NamedTuple):
    raw: bytes
    """Of a message that is too large, only enough to be refused."""
    offset: int | None = None
    """Where it starts, if it is in an mbox."""
    bookmark: str = ""
    stored: datetime | None = None
    """When its mbox or Apple Mail says that it arrived."""


def messages(file: File) -> Iterator[RawMessage]:
    """The messages after the file's bookmark. A file that is not mail has none."""
    suffix = file.path.suffix.lower()
    with file.path.open("rb") as stream:
        start = stream.read(_BLOCK)
        head = start.removeprefix(codecs.BOM_UTF8).lstrip()
        if suffix != ".eml" and _SEPARATOR.match(head.partition(b"\n")[0]):
            if b"\r" in head and b"\n" not in head:
                raise OSError(errno.EINVAL, "its lines end in CR alone; convert them to LF")
            yield from _mbox(stream, *_resume(stream, file.bookmark, len(start) - len(head)))
        elif suffix == ".emlx":
            yield from _emlx(start + stream.read(MAX_BYTES))
        elif suffix == ".eml" or (suffix == ".mbox" and head) or _is_mail(head):
            yield RawMessage(start if len(start) < _BLOCK else start + stream.read(MAX_BYTES))


def gmail_labels(raw: bytes) -> list[str]:
    """The labels in the first X-Gmail-Labels header, which is Google Takeout's own."""
    if not (header := _LABELS.search(_headers(raw))):
        return []
    text = header_text(header[1].decode(errors="replace"))
    return [(quoted or plain).strip() for quoted, plain in _LABEL.findall(text)]


def is_withdrawn(raw: bytes, *, sent: bool) -> bool:
    """Whether its client has marked it as a draft, or as deleted but not yet removed.

    Outlook's mark for a draft sometimes stays on mail that was sent.
    """
    headers = _headers(raw)
    is_draft = _UNSENT.search(headers) and not sent and not was_delivered(raw)
    return bool(is_draft or _WITHDRAWN.search(headers))


def was_delivered(raw: bytes) -> bool:
    """Whether it came through a mail server's door, which a sender's own copy never did.

    A sender can add such headers, but cannot leave out those that the receiving server adds.
    """
    headers = re.sub(rb"\r?\n[ \t]+", b" ", _headers(raw))
    hops = _RECEIVED.findall(headers)
    return bool(_DELIVERED.search(headers)) or not all(map(_SIGNED_IN.search, hops))


def _emlx(data: bytes) -> Iterator[RawMessage]:
    """Apple Mail's file: a length, the message, and a property list with its flags."""
    length, _, rest = data.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")
    size = int(length) if length[:20].strip().isdigit() else 0
    if size and not rest[size:].lstrip().startswith((b"<?xml", b"<plist")):
        size = found if (found := rest.rfind(b"<?xml")) > 0 else len(rest)  # it was edited
    numbers = {key: int(value) for key, value in _APPLE_NUMBER.findall(rest[size:])}
    arrived = numbers.get(b"date-received", 0) % 2**32
    if not numbers.get(b"flags", 0) & _APPLE_UNWANTED:
        yield RawMessage(
            rest[:size], stored=datetime.fromtimestamp(arrived, UTC) if arrived else None
        )


def _headers(raw: bytes) -> bytes:
    return _HEAD_END.split(raw[:_BLOCK].removeprefix(codecs.BOM_UTF8).lstrip(), maxsplit=1)[0]


def _is_mail(head: bytes) -> bool:
    headers = _headers(head if b"\n" in head else head.replace(b"\r", b"\n"))
    return bool(_HEADER.match(headers) and _SENDER.search(headers) and _TRACE.search(headers))


def _resume(stream: BinaryIO, bookmark: str, beginning: int) -> tuple[int, int]:
    """The offset to read from, and the checksum of the messages before it.

    The bookmark holds only if mail has merely been appended. After anything else, such as a
    compaction or a message that was still being written, the whole file is read again.
    """
    offset, expected = map(int, (bookmark or "0:0").split(":"))
    stream.seek(beginning)
    checksum = 0
    while (left := offset - stream.tell()) > 0 and (block := stream.read(min(left, _BLOCK * 16))):
        checksum = zlib.crc32(block, checksum)
    following = stream.read(_BLOCK).lstrip().partition(b"\n")[0]
    if offset and checksum == expected and (not following or _SEPARATOR.match(following)):
        return offset, checksum
    return beginning, 0


def _mbox(stream: BinaryIO, offset: int, checksum: int) -> Iterator[RawMessage]:
    stream.seek(offset)
    raw, start, at_line_start, arrived = bytearray(), offset, True, None
    while True:
        line = stream.readline(_BLOCK)
        if not line or (at_line_start and line.startswith(b"From ") and _SEPARATOR.match(line)):
            if raw and not raw.isspace():
                found = RawMessage(bytes(raw), start, f"{offset}:{checksum}", arrived)
                raw = bytearray()
                yield found
            if not line:
                return
            start, arrived = offset, _separator_time(line)
        elif len(raw) <= MAX_BYTES:
            raw += line[1:] if at_line_start and _ESCAPED.match(line) else line
        offset += len(line)
        checksum = zlib.crc32(line, checksum)
        at_line_start = line.endswith(b"\n")


def _separator_time(line: bytes) -> datetime | None:
    """The time in `From sender Mon Mar  2 09:10:00 2026`. Takeout puts a zone before the year."""
    found = re.search(rb"(\w{3}) +(\d\d?) +(\d\d?:[\d:]+) +(?:([+-]\d{4}) +)?(\d{4})", line)
    stamp = found and found.expand(rb"\2 \1 \5 \3 \4").decode()
    return read_time(stamp) if stamp else None
