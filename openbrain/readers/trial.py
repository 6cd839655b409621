"""Has a model read one sample mail, with the prompt and the schema that a night uses."""

import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from openbrain.access.trust import Trust
from openbrain.config.home import Home
from openbrain.config.settings import Model, Owner
from openbrain.llm.chat import Chat
from openbrain.llm.providers import provider_for
from openbrain.readers.batch import Batch, Passage, Sentence
from openbrain.readers.model import ModelReader
from openbrain.sources import Item, Person

SECONDS = 300
"""A local server may first have to load the model, and then read the prompt on a processor."""

_OWNER = Owner(name="Alex Doe", emails=("alex@firm.example",))
_REQUEST = Sentence(2, "Could you send me the signed lease by Friday?")
_SENTENCES = (Sentence(1, "Thanks for lunch yesterday."), _REQUEST)


@dataclass(frozen=True)
class Trial:
    """How a model did. One that gives no valid reply raises instead."""

    model: str
    seconds: float
    found_the_request: bool

    def __str__(self) -> str:
        outcome = "found" if self.found_the_request else "missed"
        return (
            f"{self.model} answered in {self.seconds:.1f} seconds, "
            f"and {outcome} the request in a sample mail."
        )


class _Unmetered:
    def seconds_left(self) -> float:
        return SECONDS

    def tokens_left(self) -> int:
        return sys.maxsize

    def require(self, sent: int = 0, received: int = 0) -> None:
        pass

    def charge(self, sent: int, received: int) -> None:
        pass


def try_model(model: Model, home: Home) -> Trial:
    """Send the sample, which holds nothing of the owner's. Raises `OpenBrainError`."""
    provider = provider_for(model, home)
    reader = ModelReader(Chat(model, lambda: provider, _Unmetered()), "")
    started = time.monotonic()
    found = any(
        opening.direction == "i_owe" and _REQUEST.number in opening.cite
        for opening in reader.read(_sample()).commitments
    )
    return Trial(model.name, time.monotonic() - started, found)


def _sample() -> Batch:
    item = Item(
        kind="mail",
        key="sample",
        at=datetime(2026, 3, 3, 9, tzinfo=UTC),
        title="Office lease",
        text=" ".join(sentence.text for sentence in _SENTENCES),
        author=Person("robin@firm.example", "Robin Roe"),
        to=(Person(_OWNER.emails[0], _OWNER.name),),
    )
    passage = Passage(ref="", item=item, trust=Trust.KNOWN, thread=0, sentences=_SENTENCES)
    goal = "Find what is promised and asked."
    return Batch(owner=_OWNER, brief="", goal=goal, today=item.at.date(), passages=(passage,))
