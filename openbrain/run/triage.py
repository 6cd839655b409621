"""Chooses the next batch. What code can rule out costs no tokens."""

from collections import deque
from dataclasses import dataclass, field, replace
from datetime import timedelta

from openbrain.access.trust import Trust, TrustBook
from openbrain.archive import Archive
from openbrain.archive.items import Stored
from openbrain.archive.queue import State, Waiting
from openbrain.config.settings import Owner
from openbrain.llm.budget import estimate_tokens
from openbrain.readers.batch import ContextPiece, Passage, PieceKind, Sentence
from openbrain.run import feeds
from openbrain.run.context import context_of
from openbrain.run.sentences import is_announcement, sentences_to_read, skimmed, unrepeated
from openbrain.sources.item import Genre

MOST_ITEMS = 1000
"""In one batch, counting those that no reader sees."""
HEADER_TOKENS = 30
WINDOW_ITEMS = 20_000
WINDOW_TOKENS = 120_000
"""The most that a model is set to read oldest first, since the night may end before it is done."""
INSTRUCTION_TOKENS = 2500
COST, COST_AN_ITEM = 2, 250
"""What reading costs in all: so many times an item's own tokens, and so many more."""
SHORTEST_ADVERT, REPEATED_WITHIN, MOST_COPIES = 400, timedelta(days=21), 5
"""A stranger's mail of more characters is compared with earlier ones. Monthly bills are not."""


@dataclass
class Selection:
    """Some items from the head of the queue."""

    passages: list[Passage] = field(default_factory=list)
    """In the order of the queue, which keeps each thread together."""
    items: list[tuple[Stored, Waiting, Trust]] = field(default_factory=list)
    """Everything taken, with or without a passage."""
    progress: dict[int, int] = field(default_factory=dict)
    """For an item that did not fit, the number of sentences taken so far."""
    tokens: int = 0

    @property
    def reread(self) -> list[Passage]:
        refs = {stored.ref for stored, waiting, _ in self.items if waiting.state is State.REREAD}
        return [passage for passage in self.passages if passage.ref in refs]


class Backlog:
    """One source's queue, handed out in batches.

    The newest threads that the budget affords are read oldest first, so that a loop is open by the
    time its end is read. Older threads follow in the same way.
    """

    def __init__(
        self,
        archive: Archive,
        source: str,
        trust: TrustBook,
        interests: feeds.Interests,
        passed_over: set[int],
        skim_for: Owner | None,
    ) -> None:
        """`skim_for` is given for a model, to which announcements and repeats are cut short."""
        self._skim_for = skim_for
        self._archive, self._source, self._trust = archive, source, trust
        self._interests = interests
        self._waiting: deque[Waiting] = deque()
        self._window: set[int] = set()
        self.passed_over = passed_over
        """Items to leave in the queue for the rest of this run."""

    def take(self, tokens: int, passages: int, *, affordable: int | None) -> Selection | None:
        """The next items that fit, or None when the queue is empty.

        `affordable` is the tokens that a model may still spend, and None for other readers. For a
        model, strangers' words get batches of their own: if they talk it round, it has no other
        sentence to cite.
        """
        if not self._waiting:
            self._refill(affordable)
        taken, later = Selection(), list[Waiting]()
        while self._waiting and len(taken.passages) < passages:
            if len(taken.items) + len(later) >= MOST_ITEMS or taken.progress:
                break
            waiting = self._waiting.popleft()
            stored = self._archive.items.by_id(waiting.item)
            if stored is None:
                continue
            trust = self._trust.of(stored.item)
            sentences = self._unread(stored, waiting, trust)
            context = context_of(stored, trust, self._archive, self._trust) if sentences else ()
            first = taken.passages[0] if taken.passages and affordable is not None else None
            if sentences and first and _risk(first.trust, first.context) != _risk(trust, context):
                later.append(waiting)
            elif not _add(taken, (stored, waiting, trust), sentences, context, tokens):
                later.append(waiting)
                break
        self._waiting.extendleft(reversed(later))
        if taken.progress:
            self.restart()
        _number_signatures(taken.passages)
        return taken if taken.items else None

    def restart(self) -> None:
        """Go by the archive again, after a batch that was not finished."""
        self._waiting.clear()

    def _refill(self, affordable: int | None) -> None:
        self._archive.queue.finish(feeds.outranked(self._archive, self._source, self._interests))
        pending = self._archive.queue.pending(self._source)
        pending = [waiting for waiting in pending if waiting.item not in self.passed_over]
        # New items come first, then second looks, then what failed before.
        pending = [waiting for waiting in pending if _turn(waiting) == _turn(pending[0])]
        window = [waiting for waiting in pending if waiting.item in self._window]
        window = window or self._newest(pending, affordable)
        self._window = {waiting.item for waiting in window}
        # A model gets each thread in one piece, which saves showing its start again.
        starts = {w.thread: w.at for w in reversed(window)} if affordable is not None else {}
        window.sort(key=lambda w: (starts.get(w.thread, w.at), w.at))
        self._waiting.extend(window)

    def _newest(self, pending: list[Waiting], affordable: int | None) -> list[Waiting]:
        """The head of the queue, as far as it can surely be read tonight."""
        if affordable is None:
            return pending[:WINDOW_ITEMS]
        left = min(affordable * 2 // 3 - INSTRUCTION_TOKENS, WINDOW_TOKENS)
        for count, waiting in enumerate(pending):
            stored = self._archive.items.by_id(waiting.item)
            if stored and (said := self._unread(stored, waiting, self._trust.of(stored.item))):
                left -= COST * estimate_tokens("".join(said)) + COST_AN_ITEM
            if left < 0:
                return pending[: max(1, count)]
        return pending

    def _unread(self, stored: Stored, waiting: Waiting, trust: Trust) -> list[str]:
        earlier = self._archive.items.by_id(waiting.previous) if waiting.previous else None
        sentences = sentences_to_read(stored.item, trust, earlier.item if earlier else None)
        if self._skim_for:
            sentences = self._for_a_model(stored, trust, sentences, self._skim_for)
        return sentences[waiting.progress :]

    def _for_a_model(
        self, stored: Stored, trust: Trust, sentences: list[str], owner: Owner
    ) -> list[str]:
        item = stored.item
        if item.kind != "mail":
            return sentences
        unsolicited = trust is Trust.STRANGER or item.genre is Genre.BULK
        if unsolicited and len("".join(sentences)) > SHORTEST_ADVERT:
            copies = self._archive.find.alike_before(stored, REPEATED_WITHIN, MOST_COPIES)
            sentences = unrepeated(sentences, (copy.item for copy in copies))
        return skimmed(sentences, owner) if is_announcement(item, trust, owner) else sentences


def _turn(waiting: Waiting) -> tuple[bool, bool]:
    return bool(waiting.failure), waiting.state is State.SECOND_LOOK


def _risk(trust: Trust, context: tuple[ContextPiece, ...]) -> int:
    """2 for a stranger's item, 1 for one that shows a stranger's words, and otherwise 0."""
    return 2 if trust is Trust.STRANGER else any(p.trust is Trust.STRANGER for p in context)


def _number_signatures(passages: list[Passage]) -> None:
    """Give each signature a number after the last sentence, by which a fact can cite it."""
    first = passages[-1].sentences[-1].number + 1 if passages else 0
    for place, passage in enumerate(passages):
        if passage.context and passage.context[-1].kind is PieceKind.SIGNATURE:
            signature = replace(passage.context[-1], number=first + place)
            passages[place] = replace(passage, context=(*passage.context[:-1], signature))


def _add(
    taken: Selection,
    entry: tuple[Stored, Waiting, Trust],
    sentences: list[str],
    context: tuple[ContextPiece, ...],
    tokens: int,
) -> bool:
    """False if the item must wait for the next batch. One too long for any is taken in parts."""
    stored, waiting, trust = entry
    sizes = [estimate_tokens(sentence) + 3 for sentence in sentences]
    size = HEADER_TOKENS + sum(sizes) if sentences else 0
    if taken.passages and size and taken.tokens + size > tokens:
        return False
    count = len(sentences)
    while size > tokens and count > 1:
        count -= 1
        size -= sizes[count]
    if count < len(sentences):
        taken.progress[stored.id] = waiting.progress + count
    taken.items.append(entry)
    taken.tokens += size
    if sentences:
        first = taken.passages[-1].sentences[-1].number + 1 if taken.passages else 1
        passage = Passage(
            ref=stored.ref,
            item=stored.item,
            trust=trust,
            thread=stored.thread,
            sentences=tuple(Sentence(n, text) for n, text in enumerate(sentences[:count], first)),
            context=context,
            second_look=waiting.state is State.SECOND_LOOK,
        )
        taken.passages.append(passage)
    return True
