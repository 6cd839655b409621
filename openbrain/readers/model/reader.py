"""The reader that asks a model."""

import json
from collections.abc import Sequence

from openbrain.errors import OpenBrainError
from openbrain.llm.budget import estimate_tokens
from openbrain.llm.chat import Chat, schema_of
from openbrain.llm.provider import Message
from openbrain.readers.batch import Batch, Turn
from openbrain.readers.model.render import render_batch
from openbrain.readers.proposals import Proposals
from openbrain.workspace import prompt

LARGEST_BATCH = 5000
"""In tokens. A dense batch gets a reply nearly as long, and models read long ones less closely."""
SMALLEST_BATCH = 400


class ModelReader:
    converses = True

    def __init__(self, chat: Chat, brief: str) -> None:
        self._chat = chat
        self._instructions = prompt("read")
        fixed = estimate_tokens(self._instructions + json.dumps(schema_of(Proposals)) + brief)
        # The rest of the room is for look-ups and a repair.
        room = (chat.context_tokens - chat.output_tokens - fixed) * 2 // 3
        if room < SMALLEST_BATCH:
            raise OpenBrainError(
                "The brief leaves no room for items in the model's context.",
                "Shorten INSTRUCTIONS.md, or raise model.context_tokens in onboarding.json.",
            )
        affordable = (chat.budget.tokens_left() - fixed) // 2
        self.capacity = max(
            SMALLEST_BATCH, min(room, affordable, chat.output_tokens, LARGEST_BATCH)
        )

    def read(self, batch: Batch, turns: Sequence[Turn] = ()) -> Proposals:
        messages: list[Message] = [("system", self._instructions), ("user", render_batch(batch))]
        for turn in turns:
            reply = turn.reply.model_dump_json(exclude_defaults=True)
            messages += [("assistant", reply), ("user", turn.response)]
        return self._chat.ask(messages, Proposals)
