"""A passage as the rules see it: clauses, each with what it says and to whom."""

import re
from dataclasses import dataclass
from functools import cached_property

from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage
from openbrain.readers.builtin import acts, courtesies, signals
from openbrain.readers.builtin.acts import Act
from openbrain.readers.builtin.audience import Address, Audience
from openbrain.readers.builtin.english import TASK_VERBS, is_list_item, plain, topic
from openbrain.readers.builtin.notation import phrases
from openbrain.readers.builtin.signals import Signal
from openbrain.text import deadlines

_JOINT = re.compile(r"; |(?<! to)(?<! to,),? but (?!no\b)|,? and (?=I\b|we\b)|, so (?=I (?!can\b))")
_ASKS_FOR_A_LIST = phrases("(can|could|would) you, please(?! (see|note|find)), (need|for) you to")
_PROMISES_A_LIST = phrases("I'll, my (actions?|next steps)")


@dataclass(frozen=True)
class Clause:
    number: int
    """The number of its sentence."""
    text: str
    address: Address
    acts: tuple[Act, ...]
    names: frozenset[str]
    """Those of its author and readers. The "Ann" of "Ann, see attached" is no topic."""

    # Most clauses are never asked for these.
    @cached_property
    def signals(self) -> frozenset[Signal]:
        return signals.find(self.text)

    @cached_property
    def due(self) -> str:
        return next((act.due for act in self.acts if act.due), "") or deadlines.find(self.text)

    @property
    def topic(self) -> frozenset[str]:
        return topic(self.text) - self.names

    @property
    def promises(self) -> bool:
        """Whether it holds a firm promise, as opposed to an offer."""
        return any(act.promise and act.weight >= acts.CLEAR for act in self.acts)

    def act(self, *, promise: bool) -> Act | None:
        return next((act for act in self.acts if act.promise is promise), None)


def clauses(passage: Passage, owner: Owner) -> list[Clause]:
    audience = Audience(passage, owner)
    names = topic(" ".join(person.name for person in passage.item.people))
    found = []
    frame = ""
    for sentence in passage.sentences:
        whole = plain(sentence.text)
        address = audience.hear(whole)
        if not is_list_item(sentence.text):
            frame = _frame_for_list(whole) if whole.endswith(":") else ""
        elif frame and whole.partition(" ")[0].lower() in TASK_VERBS:
            whole = f"{frame} {whole}"
        for text in [whole] if courtesies.is_hedged_throughout(whole) else _JOINT.split(whole):
            found.append(Clause(sentence.number, text, address, tuple(acts.find(text)), names))
    return found


def _frame_for_list(lead_in: str) -> str:
    """The words that "Could you please:" lends to each item under it."""
    if courtesies.is_hedged(lead_in):
        return ""
    if _ASKS_FOR_A_LIST.search(lead_in):
        return "Please"
    return "I will" if _PROMISES_A_LIST.search(lead_in) else ""
