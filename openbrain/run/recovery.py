"""Tells a model that does not work from an item that it cannot read, in few calls."""

import json
from collections.abc import Callable
from dataclasses import replace

from openbrain.access.trust import Trust
from openbrain.llm.provider import ModelDown, ModelFailed, ModelUnwilling
from openbrain.readers.batch import Batch, Passage, Sentence
from openbrain.run.triage import MOST_ITEMS, Backlog, Selection
from openbrain.sources.item import Item
from openbrain.workspace import Workspace

STRIKES = 3
"""This many items failing in a row are the model's fault."""
SMALLEST_PART = 800
"""In tokens. A longer item that fails is tried again in parts."""
PATIENCE = 14
"""On so many days an item is tried that a server's error or a content filter stops."""
REMEDY = "The items stay queued. Check the model, or choose another with `openbrain init`."


class Recovery:
    """Shrinks batches after a failure and lets them grow again."""

    def __init__(
        self, capacity: int, read: Callable[[Batch], object], backlog: Backlog, workspace: Workspace
    ) -> None:
        """`read` asks the model for its final answer to a batch, or raises `ModelFailed`."""
        self._capacity, self._read, self._backlog = capacity, read, backlog
        self._workspace, self._queue = workspace, workspace.archive.queue
        self.tokens, self.passages = capacity, MOST_ITEMS
        self.set_aside: list[str] = []
        self.put_off: list[str] = []
        """The items that stay queued for another night, each with the reason."""
        self._suspects: dict[int, tuple[str, ModelFailed]] = {}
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
        for item, (ref, failure) in self._suspects.items():
            if isinstance(failure, ModelUnwilling) and self._days_tried(item) < PATIENCE:
                self.put_off.append(f"{ref} is unread, and the next run tries it. {failure.cause}")
            else:
                self._queue.put_aside(item, failure.cause)
                self.set_aside.append(f"{ref}: {failure.cause}")
        self._suspects.clear()

    def _days_tried(self, item: int) -> int:
        """Count today as a day on which a working model would not read the item."""
        archive, key = self._workspace.archive, f"unwilling {item}"
        days = {*json.loads(archive.note(key) or "[]"), str(self._workspace.settings.today())}
        archive.set_note(key, json.dumps(sorted(days)))
        return len(days)

    def _suspect(self, taken: Selection, batch: Batch, failure: ModelFailed) -> None:
        ref = taken.passages[0].ref
        waiting = next(waiting for stored, waiting, _ in taken.items if stored.ref == ref)
        self._backlog.passed_over.add(waiting.item)
        self._suspects[waiting.item] = ref, failure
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
