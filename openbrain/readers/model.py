"""The reader that asks a model."""

import json
from collections.abc import Sequence

from openbrain.errors import OpenBrainError
from openbrain.llm.budget import estimate_tokens
from openbrain.llm.chat import Chat, schema_of
from openbrain.llm.provider import Message
from openbrain.readers.batch import Batch, Turn
from openbrain.readers.proposals import Proposals
from openbrain.readers.rendering import render_batch
from openbrain.workspace import prompt

LARGEST_BATCH = 12_000
"""In tokens. Models read longer ones less closely."""
READ_PER_WRITTEN = 3
"""Real mail gets a reply a fifth as long. One that is cut off makes the next batches smaller."""
SMALLEST_BATCH = 300
MOST_EXTRA = 9000
"""The tokens of context and wiki entries that a request may hold beside its items."""


class ModelReader:
    converses = True

    def __init__(self, chat: Chat, brief: str) -> None:
        self._chat = chat
        self._instructions = prompt("read")
        fixed = estimate_tokens(self._instructions + json.dumps(schema_of(Proposals)) + brief)
        reply = min(chat.output_tokens, chat.context_tokens // 5)
        # The rest of the room is for look-ups and a repair.
        room = (chat.context_tokens - reply - fixed) * 3 // 4
        if room < SMALLEST_BATCH:
            raise OpenBrainError(
                "The brief leaves no room for items in the model's context.",
                "Shorten INSTRUCTIONS.md, or raise model.context_tokens in onboarding.json.",
            )
        affordable = (chat.budget.tokens_left() - fixed) // 2
        own = min(room * 2 // 3, affordable, chat.output_tokens * READ_PER_WRITTEN, LARGEST_BATCH)
        self.capacity = max(SMALLEST_BATCH, own)
        self._extra = max(0, min(room - self.capacity, MOST_EXTRA, affordable - self.capacity))

    def read(self, batch: Batch, turns: Sequence[Turn] = ()) -> Proposals:
        # A batch that was made small after a failure gets that much less around it.
        size = batch.tokens or self.capacity
        shown = render_batch(batch, size // 4 + self._extra * size // self.capacity)
        messages: list[Message] = [("system", self._instructions), ("user", shown)]
        for turn in turns:
            reply = turn.reply.model_dump_json(exclude_defaults=True)
            messages += [("assistant", reply), ("user", turn.response)]
        return self._chat.ask(messages, Proposals)
