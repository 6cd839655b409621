"""Chooses the next batch. What code can rule out costs no tokens."""

import re
from collections import deque
from dataclasses import dataclass, field

from openbrain.access.trust import Trust, TrustBook
from openbrain.archive import Archive
from openbrain.archive.items import Stored
from openbrain.archive.queue import State, Waiting
from openbrain.llm.budget import estimate_tokens
from openbrain.readers.batch import Passage, Sentence
from openbrain.run import feeds
from openbrain.sources.item import Genre, Item
from openbrain.text.clean import one_line
from openbrain.text.sentences import split

MOST_ITEMS = 1000
"""In one batch, counting those that no reader sees."""
HEADER_TOKENS = 30
BULK_SENTENCES = 30
"""A bill or booking says what matters before its small print."""

_MATTERS = re.compile(
    r"""(?ix)\b( invoice | (amount|balance|payment|total)\ (is\ )?(over)?due | (is|are)\ (over)?due
      | due\ (date|on|by) | pay\ by | (your|new)\ (\w+\ )?(bill|statement|flight|trip|stay|visit)
      | booking | reservation | itinerary | boarding\ pass | check-in | appointment | e-ticket
      | renews? | renewal | (will\ expire|expires)\ on | (re)?scheduled\ for | cancell?ed
      | confirmation\ (code|number) | will\ be\ (charged|billed)
      | assigned | requested\ your\ (review|approval|signature) | action\ required
      | (reply|text)\ \w+\ to\ confirm
      | rechnung | buchung | termin | facture | réservation | rendez-vous | factura | reserva | cita
    )\b"""
)
_TO_DO = re.compile(r"(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]+\[.\].*$")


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
    """One source's queue, handed out in batches."""

    def __init__(
        self, archive: Archive, source: str, trust: TrustBook, interests: feeds.Interests
    ) -> None:
        self._archive, self._source, self._trust = archive, source, trust
        self._interests = interests
        self._waiting: deque[Waiting] = deque()
        self.passed_over: set[int] = set()
        """Items to leave in the queue for the rest of this session."""

    def take(self, tokens: int, passages: int, *, apart: bool) -> Selection | None:
        """The next items that fit, or None when the queue is empty.

        With `apart`, strangers' items get batches of their own. A model that a stranger has
        talked round then has no trusted sentence to cite.
        """
        if not self._waiting:
            self._refill()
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
            if sentences and apart and taken.passages and _mixes(taken.passages[0].trust, trust):
                later.append(waiting)
            elif not _add(taken, (stored, waiting, trust), sentences, tokens):
                later.append(waiting)
                break
        self._waiting.extendleft(reversed(later))
        if taken.progress:
            self.restart()
        return taken if taken.items else None

    def restart(self) -> None:
        """Go by the archive again, after a batch that was not finished."""
        self._waiting.clear()

    def _refill(self) -> None:
        self._archive.queue.finish(feeds.outranked(self._archive, self._source, self._interests))
        pending = self._archive.queue.pending(self._source)
        self._waiting.extend(waiting for waiting in pending if waiting.item not in self.passed_over)

    def _unread(self, stored: Stored, waiting: Waiting, trust: Trust) -> list[str]:
        item = stored.item
        if trust is Trust.IMPOSTOR or item.genre is Genre.RECORD:
            return []
        if item.genre is Genre.FEED:
            return feeds.gist(item)
        sentences = _sentences(item)
        if item.genre is Genre.BULK:
            sentences = sentences[:BULK_SENTENCES]
            if item.events or not _MATTERS.search(" ".join([item.title, *sentences])):
                return []
        if waiting.previous and (earlier := self._archive.items.by_id(waiting.previous)):
            read = set(_sentences(earlier.item))
            sentences = [sentence for sentence in sentences if sentence not in read]
        return sentences[waiting.progress :]


def _sentences(item: Item) -> list[str]:
    """What a reader may cite. To-dos and events are left to code."""
    if not item.text.strip():
        subject_only = item.genre is Genre.MESSAGE and item.title and not item.quoted
        return [one_line(item.title)] if subject_only else []
    text = _TO_DO.sub("", item.text) if item.genre is Genre.DOCUMENT else item.text
    coded = {one_line(task.text) for task in item.tasks} | {one_line(e.text) for e in item.events}
    return [sentence for sentence in split(text) if sentence.lstrip("#-* ") not in coded]


def _mixes(first: Trust, other: Trust) -> bool:
    return (first is Trust.STRANGER) != (other is Trust.STRANGER)


def _add(
    taken: Selection, entry: tuple[Stored, Waiting, Trust], sentences: list[str], tokens: int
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
            second_look=waiting.state is State.SECOND_LOOK,
        )
        taken.passages.append(passage)
    return True
