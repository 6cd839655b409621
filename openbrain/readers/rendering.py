"""Writes a batch as the text that a model reads.

Each line of a source starts with something of ours, so that none can pass for a header.
"""

import re
from collections.abc import Iterable, Iterator

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.llm.budget import estimate_tokens
from openbrain.readers.batch import Batch, ContextPiece, Passage, PieceKind
from openbrain.sources.item import MEETING, Genre, Person
from openbrain.sources.mail.parts import answered_quote
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.text.words import words
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.people import name_of

NAMED_RECIPIENTS = 4
SHOWN = {
    PieceKind.FORWARD: 900,
    PieceKind.EARLIER: 600,
    PieceKind.QUOTED: 600,
    PieceKind.ATTACHMENT: 500,
}
"""The characters shown of each piece, where there is room."""
SHORTEST_PIECE = 80
OPENING_WORDS = 12
LONGEST_HEADER = 40
"""In words."""

_LONG_LINK = re.compile(r"(https?://[^/\s]+)/\S{40,}")


def render_batch(batch: Batch, extra: int) -> str:
    """`extra` is the room in tokens for entries and context. Entries may take the first 60%."""
    entries = list(_fitting(map(render_entry, batch.entries), extra * 3 // 5))
    extra -= sum(map(estimate_tokens, entries))
    parts = [
        f"OWNER is {batch.owner.name}. Today is {batch.today:%a %Y-%m-%d}.",
        f"Write in {batch.language or 'the language of each item'}.",
        f"<brief>\n{batch.brief}\n</brief>" if batch.brief else "",
        f"Goal: {batch.goal}",
        "\n".join(["# Wiki", *entries]) if entries else "",
        "# Items",
    ]
    context = _context(batch, extra)
    threads: dict[int, list[Passage]] = {}
    for passage in batch.passages:
        threads.setdefault(passage.thread, []).append(passage)
    for thread in threads.values():
        parts.append(f"## {shorten(thread[0].item.title, 120) or 'No title'}")
        for passage in thread:
            parts += [header(passage, batch.owner), *_sentences(passage), *context[passage.ref]]
    return "\n".join(filter(None, parts))


def render_entries(entries: Iterable[Entry]) -> str:
    return "\n".join(map(render_entry, entries))


def render_entry(entry: Entry) -> str:
    details = []
    if entry.two_sided:
        details = ["reply"] if entry.kind is Kind.REPLY else []
        details += [entry.direction.value, *(party.name for party in entry.parties[:4])]
        details += [f"since {entry.evidence[0].day:%m-%d}"] if entry.evidence else []
    if entry.kind is Kind.FACT:
        details = [entry.page.removesuffix(".md")]
    if entry.kind is not Kind.QUESTION:
        details.append(str(entry.due or entry.on or entry.wording))
    details += ["probably done" * bool(entry.probably_done), "stranger" * entry.unconfirmed]
    details.append("" if entry.live else "closed")
    told = ", ".join(filter(None, details))
    return f"{entry.id} {shorten(redact(entry.text), 200)}" + (f" ({told})" if told else "")


def header(passage: Passage, owner: Owner) -> str:
    """The line that says when an item was written, by whom and to whom."""
    item = passage.item
    author = "OWNER" if passage.trust is Trust.OWNER else _names([item.author], owner)
    parts = [
        f"{item.at:%a %Y-%m-%d %H:%M} from {author}",
        f"to {_names(item.to, owner)}" if item.to else "",
        f"cc {_names(item.cc, owner)}" if item.cc and item.kind != MEETING else "",
        "spoken" if item.kind == MEETING else "",
        "stranger" if passage.trust is Trust.STRANGER else "",
        "" if item.genre is Genre.MESSAGE else item.genre.value,
        f"attached: {shorten(', '.join(item.attachments), 80)}" if item.attachments else "",
        "no words of its own, so only updates" if passage.wordless else "",
        "second look" if passage.second_look else "",
    ]
    return "### " + "; ".join(filter(None, parts))


def _sentences(passage: Passage) -> Iterator[str]:
    above = ""
    for sentence in passage.sentences:
        quote = answered_quote(passage.item, sentence.text) if passage.item.quoted else ""
        if quote and quote != above:
            yield f"> answering: {shorten(quote, 160)}"
        above = quote
        yield f"[{sentence.number}] {_without_paths(sentence.text)}"


def _context(batch: Batch, room: int) -> dict[str, list[str]]:
    """Each passage's lines of context. Nothing is shown twice, and all shrink alike to fit."""
    seen = {opening for passage in batch.passages for opening in openings(passage.item.text)[:1]}
    wanted: list[tuple[int, str, ContextPiece]] = []
    for passage in batch.passages:
        messages = 0
        for piece in reversed(passage.context):
            signature = piece.kind is PieceKind.SIGNATURE
            messages += piece.is_message
            starts = openings(piece.text)
            if seen.isdisjoint(starts[:1] if signature else starts) and not (
                signature and passage.second_look
            ):
                seen.update(starts[:1])
                wanted.append(
                    (2 if signature else messages if piece.is_message else 1, passage.ref, piece)
                )
    wanted.sort(key=lambda row: row[0])  # the nearest message matters most
    for share in (1, 1 / 2, 1 / 4, 1 / 8):
        lines = [_piece(piece, share / rank, batch.owner) for rank, _, piece in wanted]
        if sum(map(estimate_tokens, lines)) <= room:
            break
    context: dict[str, list[str]] = {passage.ref: [] for passage in batch.passages}
    for (_, ref, piece), line in zip(wanted, _fitting(lines, room), strict=False):
        context[ref].insert(0 if piece.number else len(context[ref]), line)
    return context


def _piece(piece: ContextPiece, share: float, owner: Owner) -> str:
    if piece.kind is PieceKind.SIGNATURE:
        return f"[{piece.number}] (signature) {piece.text}"
    text = shorten(_without_paths(piece.text), max(SHORTEST_PIECE, int(SHOWN[piece.kind] * share)))
    if piece.kind is PieceKind.ATTACHMENT:
        return f"> attachment {shorten(piece.title, 60)}: {text}"
    named = piece.author.address or piece.author.name
    parts = [
        piece.kind.value,
        f"{piece.at:%a %Y-%m-%d}" if piece.at else "",
        f"from {_names([piece.author], owner)}" if named else "",
        "(stranger)" if piece.trust is Trust.STRANGER else "",
        f'"{shorten(piece.title, 60)}"' if piece.kind is PieceKind.FORWARD and piece.title else "",
    ]
    return f"> {' '.join(filter(None, parts))}: {text}"


def openings(text: str) -> list[tuple[str, ...]]:
    """The text's first words, and then the same from each later start among them.

    A quotation is of a known message if it has that message's opening, maybe after a stray header.
    """
    said = words(text[:800])
    starts = range(max(1, min(LONGEST_HEADER, len(said) - OPENING_WORDS + 1)))
    return [tuple(said[start : start + OPENING_WORDS]) for start in starts]


def _without_paths(text: str) -> str:
    return _LONG_LINK.sub(r"\1/…", text)


def _fitting(lines: Iterable[str], room: int) -> Iterator[str]:
    for line in lines:
        if (room := room - estimate_tokens(line)) < 0:
            return
        yield line


def _names(people: Iterable[Person], owner: Owner) -> str:
    def shown(person: Person) -> str:
        if owner.has_address(person.address):
            return "OWNER"
        return shorten(name_of(person), 60).replace("OWNER", "Owner")

    names = sorted(dict.fromkeys(map(shown, people)), key=lambda name: name != "OWNER")
    others = len(names) - NAMED_RECIPIENTS
    return ", ".join(names[:NAMED_RECIPIENTS]) + (f" and {others} more" if others > 0 else "")
