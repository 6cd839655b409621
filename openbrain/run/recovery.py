"""Tells a model that does not work from an item that it cannot read, in few calls."""

from collections.abc import Callable
from dataclasses import replace

from openbrain.access.trust import Trust
from openbrain.archive.queue import Queue
from openbrain.llm.provider import ModelDown, ModelFailed
from openbrain.readers.batch import Batch, Passage, Sentence
from openbrain.run.triage import MOST_ITEMS, Backlog, Selection
from openbrain.sources.item import Item

STRIKES = 3
"""This many items failing in a row are the model's fault."""
SMALLEST_PART = 800
"""In tokens. A longer item that fails is tried again in parts."""
REMEDY = "The items stay queued. Check the model, or choose another with `openbrain init`."


class Recovery:
    """Shrinks batches after a failure and lets them grow again."""

    def __init__(
        self, capacity: int, read: Callable[[Batch], object], backlog: Backlog, queue: Queue
    ) -> None:
        """`read` asks the model for its final answer to a batch, or raises `ModelFailed`."""
        self._capacity, self._read, self._backlog, self._queue = capacity, read, backlog, queue
        self.tokens, self.passages = capacity, MOST_ITEMS
        self.set_aside: list[str] = []
        self._suspects: dict[int, tuple[str, str]] = {}
        self._last_failure: tuple[Batch, ModelFailed] | None = None

    def failed(self, taken: Selection, batch: Batch, failure: ModelFailed) -> None:
        """Prepare another try, or raise `ModelDown`."""
        self._backlog.restart()
        first_failure, self._last_failure = not self._last_failure, (batch, failure)
        if first_failure:
            self._probe(batch, failure)
        if len(taken.passages) > 1:
            self.passages = max(1, len(taken.passages) // 4)
        elif taken.tokens > SMALLEST_PART:
            self.tokens, self.passages = max(SMALLEST_PART, taken.tokens // 4), 1
        elif not first_failure:
            self._suspect(taken, batch, failure)

    def succeeded(self) -> None:
        self.passages = min(MOST_ITEMS, self.passages * 2)
        self._put_aside()

    def finish(self) -> None:
        """Nothing is left to read, so only a probe can show that the model still works."""
        if self._suspects and self._last_failure:
            self._probe(*self._last_failure)
            self._put_aside()

    def _put_aside(self) -> None:
        for item, (ref, reason) in self._suspects.items():
            self._queue.put_aside(item, reason)
            self.set_aside.append(f"{ref}: {reason}")
        self._suspects.clear()

    def _suspect(self, taken: Selection, batch: Batch, failure: ModelFailed) -> None:
        ref = taken.passages[0].ref
        waiting = next(waiting for stored, waiting, _ in taken.items if stored.ref == ref)
        self._backlog.passed_over.add(waiting.item)
        self._suspects[waiting.item] = ref, failure.cause
        self._queue.fail(waiting.item, failure.cause)
        self.tokens, self.passages = self._capacity, 1  # its size was not the trouble
        if waiting.failure:  # it failed on an earlier night too, and all else has been tried
            self.finish()
        if len(self._suspects) >= STRIKES:
            raise ModelDown(failure.cause, failure.remedy or REMEDY)

    def _probe(self, batch: Batch, failure: ModelFailed) -> None:
        """A model that cannot read one harmless sentence is not asked again tonight."""
        text = "The weather was mild today."
        item = Item(kind="note", key="probe", at=batch.passages[0].item.at, text=text)
        sentences = (Sentence(1, text),)
        passage = Passage(ref="", item=item, trust=Trust.OWNER, thread=0, sentences=sentences)
        try:
            self._read(replace(batch, passages=(passage,), entries=()))
        except ModelFailed:
            raise ModelDown(failure.cause, failure.remedy or REMEDY) from None
