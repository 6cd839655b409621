"""Decides which words a line may take from around its evidence, and what it then rests on.

Context may name and date a thing. Only the author's own sentences can bind them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from openbrain.access.trust import Trust
from openbrain.checker.grounding import telling_words
from openbrain.readers.batch import Batch, ContextPiece, Passage, PieceKind
from openbrain.text.sentences import split
from openbrain.text.words import keywords, words
from openbrain.wiki.people import name_of

LONGEST_READ = 50_000
"""Characters of one item that can bear a line out, beside the sentences in the batch."""

_THREAD = (PieceKind.EARLIER, PieceKind.QUOTED)
_PASSING_ON = frozenset(
    words(
        """fyi fyr fw fwd forward forwarded forwarding see below attached for your you info
        information reference records files interest awareness just so know please pls the this
        mail email message note thanks thank thx hi hello hey dear all regards best cheers sharing
        zur kenntnis siehe unten pour ci dessous voir para tu su informacion"""
    )
)
_NAME = re.compile(r"^\W*(?i:(?:hi|hello|hey|dear) )?[A-Z]\w+ ?[,:–—-]")


@dataclass(frozen=True)
class Borrowed:
    """What a line takes from beyond the items that it cites."""

    earlier: tuple[ContextPiece, str] | None = None
    """The earlier message, and its sentence, that the line names things from."""
    from_stranger: bool = False


class Support:
    def __init__(self, batch: Batch) -> None:
        self._owner, self._batch = batch.owner.name, batch
        self._own: dict[str, str] = {}
        self._threads = defaultdict[int, list[Passage]](list)
        for passage in batch.passages:
            self._threads[passage.thread].append(passage)

    @cached_property
    def seen(self) -> frozenset[str]:
        """The stems of all the trusted words that the reader was shown."""
        batch = self._batch
        texts = [self.own(p) for p in batch.passages if p.trust is not Trust.STRANGER]
        texts += (entry.text for entry in batch.entries if not entry.unconfirmed)
        return keywords(batch.brief).union(*map(keywords, texts))

    def own(self, passage: Passage) -> str:
        """Every word that the item's author vouches for."""
        if passage.ref not in self._own:
            item, long = passage.item, len(passage.item.text) > LONGEST_READ
            parts = [
                item.title,
                item.text[:LONGEST_READ],
                *(sentence.text for sentence in passage.sentences if long),
                *item.attachments,
                *(f"{name_of(person)} {person.address}" for person in item.people),
                *(piece.text for piece in passage.context if piece.kind is PieceKind.SIGNATURE),
            ]
            self._own[passage.ref] = "\n".join(parts)
        return self._own[passage.ref]

    def words_for(self, cited: Sequence[Passage], *, naming: bool) -> str:
        """The text that must bear a line out. One only `naming` a thing may use all context.

        A statement may use its thread, stored or quoted, but a stranger's words support only
        their own entries.
        """
        stranger = any(passage.trust is Trust.STRANGER for passage in cited)
        parts = [self._owner, *map(self.own, cited)]
        parts += (
            _words_of(piece)
            for piece in self._pieces(cited)
            if naming or (piece.kind in _THREAD and (stranger or piece.trust is not Trust.STRANGER))
        )
        return "\n".join(dict.fromkeys(parts))

    def borrowed(self, text: str, cited: Sequence[Passage]) -> Borrowed:
        """Find where the words come from that the cited items' authors did not write."""
        missing = telling_words(text) - keywords("\n".join([self._owner, *map(self.own, cited)]))
        pieces = [p for p in self._pieces(cited) if missing & keywords(_words_of(p))]
        trusted = (keywords(_words_of(p)) for p in pieces if p.trust is not Trust.STRANGER)
        untrusted = missing.difference(*trusted)
        from_stranger = any(untrusted & keywords(_words_of(piece)) for piece in pieces)
        # What an item quotes is part of it, so only the rest rests on another item.
        missing = missing.difference(*(keywords(p.item.quoted[:LONGEST_READ]) for p in cited))
        sentences = [
            (piece, sentence)
            for piece in pieces
            if piece.kind is PieceKind.EARLIER
            for sentence in split(piece.text)
            if missing & keywords(sentence) and not sentence.endswith("…")
        ]
        best = max(sentences, key=lambda pair: len(missing & keywords(pair[1])), default=None)
        return Borrowed(best, from_stranger)

    def is_forwarded(self, text: str, cited: Sequence[Passage], quoted: str) -> bool:
        """True if the line repeats a forward, and the forwarder's own words add nothing to it."""
        pieces = (piece for p in cited for piece in p.context if piece.kind is PieceKind.FORWARD)
        names = (name_of(person) for p in cited for person in p.item.people)
        said = keywords(text) - keywords(" ".join(names))
        own = keywords("\n".join([quoted, *(p.item.text[:LONGEST_READ] for p in cited)]))
        return said & own < said & keywords("\n".join(map(_words_of, pieces)))

    def _pieces(self, cited: Sequence[Passage]) -> Iterator[ContextPiece]:
        """The context, and the rest of the thread as far as the reader saw it in this batch."""
        refs = {passage.ref for passage in cited}
        for passage in cited:
            yield from (piece for piece in passage.context if piece.kind is not PieceKind.SIGNATURE)
        for thread in dict.fromkeys(passage.thread for passage in cited):
            at = next(passage.item.at for passage in cited if passage.thread == thread)
            nearest = sorted(self._threads[thread], key=lambda other: abs(other.item.at - at))
            yield from (_as_piece(other) for other in nearest[:20] if other.ref not in refs)


def only_passes_on(sentence: str) -> bool:
    """True for "FYI" or "Tom, see below", with which nobody promises or asks for anything."""
    said = words(_NAME.sub("", sentence) if not sentence.lower().startswith(_YES) else sentence)
    return _PASSING_ON.issuperset(said) and "?" not in sentence


_YES = ("yes", "ok", "sure", "agreed", "done", "fine")


def _as_piece(passage: Passage) -> ContextPiece:
    item = passage.item
    return ContextPiece(
        kind=PieceKind.EARLIER,
        author=item.author,
        trust=passage.trust,
        title=item.title,
        text="\n\n".join(sentence.text for sentence in passage.sentences),
        at=item.at,
        ref=passage.ref,
    )


def _words_of(piece: ContextPiece) -> str:
    return f"{piece.title}\n{name_of(piece.author)} {piece.author.address}\n{piece.text}"
