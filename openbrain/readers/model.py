"""The reader that asks a model, and the text in which the model sees a batch.

Each line of a source starts with something of ours, so that none can pass for a header.
"""

import json
from collections.abc import Iterable, Sequence

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.errors import OpenBrainError
from openbrain.llm.budget import estimate_tokens
from openbrain.llm.chat import Chat, schema_of
from openbrain.llm.provider import Message
from openbrain.readers.batch import Batch, Passage, Turn
from openbrain.readers.proposals import Proposals
from openbrain.sources.item import Genre, Person
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.people import name_of
from openbrain.workspace import prompt

NAMED_RECIPIENTS = 4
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


def render_batch(batch: Batch) -> str:
    threads: dict[int, list[Passage]] = {}
    for passage in batch.passages:
        threads.setdefault(passage.thread, []).append(passage)
    parts = [
        f"OWNER is {batch.owner.name}. Today is {batch.today:%a %Y-%m-%d}.",
        f"Write in {batch.language or 'the language of each item'}.",
        f"<brief>\n{batch.brief}\n</brief>" if batch.brief else "",
        f"Goal: {batch.goal}",
        f"# Wiki\n{render_entries(batch.entries)}" if batch.entries else "",
        "# Items",
    ]
    for thread in threads.values():
        parts.append(f"## {shorten(thread[0].item.title, 120) or 'No title'}")
        parts += (_passage(passage, batch.owner) for passage in thread)
    return "\n".join(filter(None, parts))


def render_entries(entries: Iterable[Entry]) -> str:
    return "\n".join(map(render_entry, entries))


def render_entry(entry: Entry) -> str:
    details = []
    if entry.kind is Kind.COMMITMENT:
        details = [entry.direction.value, entry.party.name if entry.party else ""]
    if entry.kind is Kind.FACT:
        details = [entry.page.removesuffix(".md")]
    details += [str(entry.due or entry.on or entry.wording), "" if entry.live else "closed"]
    told = ", ".join(filter(None, details))
    return f"{entry.id} {shorten(redact(entry.text), 200)}" + (f" ({told})" if told else "")


def _passage(passage: Passage, owner: Owner) -> str:
    item = passage.item
    author = "OWNER" if passage.trust is Trust.OWNER else _names([item.author], owner)
    header = [
        f"{item.at:%a %Y-%m-%d %H:%M} from {author}",
        f"to {_names(item.to, owner)}" if item.to else "",
        f"cc {_names(item.cc, owner)}" if item.cc else "",
        "stranger" if passage.trust is Trust.STRANGER else "",
        "" if item.genre is Genre.MESSAGE else item.genre.value,
        f"attached: {shorten(', '.join(item.attachments), 80)}" if item.attachments else "",
        "second look" if passage.second_look else "",
    ]
    lines = (f"[{sentence.number}] {sentence.text}" for sentence in passage.sentences)
    return "\n".join(["### " + "; ".join(filter(None, header)), *lines])


def _names(people: Iterable[Person], owner: Owner) -> str:
    def shown(person: Person) -> str:
        if owner.has_address(person.address):
            return "OWNER"
        return shorten(name_of(person), 60).replace("OWNER", "Owner")

    names = sorted(map(shown, people), key=lambda name: name != "OWNER")
    others = len(names) - NAMED_RECIPIENTS
    return ", ".join(names[:NAMED_RECIPIENTS]) + (f" and {others} more" if others > 0 else "")
