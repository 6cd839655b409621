"""Gathers what the owner sees around a message: its thread, forwards, attachments and signature."""

from collections.abc import Iterator

from openbrain.access.trust import Trust, TrustBook
from openbrain.archive import Archive
from openbrain.archive.items import Stored
from openbrain.readers.batch import ContextPiece, PieceKind
from openbrain.readers.rendering import openings
from openbrain.sources.item import Genre
from openbrain.sources.mail.parts import QuotedMessage, parts_of
from openbrain.text.clean import one_line, shorten

MOST_MESSAGES = 3
"""From the archive, and as many again from quoted history."""
MOST_ATTACHMENTS = 3
LONGEST_PIECE = 1500
LONGEST_SIGNATURE = 240


def context_of(
    stored: Stored, trust: Trust, archive: Archive, book: TrustBook
) -> tuple[ContextPiece, ...]:
    """The pieces, with the messages oldest first. It depends on the archive, never on the batch."""
    item = stored.item
    if item.genre is not Genre.MESSAGE:
        return ()
    earlier = list(_earlier(stored, archive, book))[::-1]
    if not item.quoted:
        return tuple(earlier)
    parts, stored_openings = parts_of(item), {openings(piece.text)[0] for piece in earlier}
    quoted = [
        piece
        for piece in _quoted(stored, parts.messages[:MOST_MESSAGES], trust, book)
        if piece.kind is PieceKind.FORWARD or stored_openings.isdisjoint(openings(piece.text))
    ]
    own = [
        (PieceKind.ATTACHMENT, attached.name, _start(attached.text))
        for attached in parts.attachments[:MOST_ATTACHMENTS]
    ]
    own.append((PieceKind.SIGNATURE, "", one_line(parts.signature)[:LONGEST_SIGNATURE].rstrip()))
    carried = (
        ContextPiece(
            kind=kind, author=item.author, trust=trust, title=name, text=text, ref=stored.ref
        )
        for kind, name, text in own
        if text
    )
    return (*earlier, *reversed(quoted), *carried)


def _earlier(stored: Stored, archive: Archive, book: TrustBook) -> Iterator[ContextPiece]:
    for other in archive.find.earlier_in_thread(stored.thread, stored.item.at, MOST_MESSAGES):
        item, trust = other.item, book.of(other.item)
        if trust is not Trust.IMPOSTOR and item.text.strip():
            yield ContextPiece(
                kind=PieceKind.EARLIER,
                author=item.author,
                trust=trust,
                title=item.title,
                text=_start(item.text),
                at=item.at,
                ref=other.ref,
            )


def _quoted(
    stored: Stored, messages: tuple[QuotedMessage, ...], carrier: Trust, book: TrustBook
) -> Iterator[ContextPiece]:
    """Anyone can type a quotation, so none is trusted further than whoever passed it on."""
    trust = Trust.KNOWN if carrier is Trust.OWNER else carrier
    for message in messages:
        author = message.author
        if author.address and not book.knows(author.address):
            trust = Trust.STRANGER
        if text := _start(message.text):
            yield ContextPiece(
                kind=PieceKind.FORWARD if message.forwarded else PieceKind.QUOTED,
                author=author,
                trust=trust,
                title=message.subject,
                text=text,
                at=message.at,
                ref=stored.ref,
            )


def _start(text: str) -> str:
    text = text.strip()
    return text if len(text) <= LONGEST_PIECE else shorten(text[: LONGEST_PIECE * 2], LONGEST_PIECE)
