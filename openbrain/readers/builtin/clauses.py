"""A passage cut into clauses, each with what it does and to whom it is said."""

import re
from dataclasses import dataclass
from functools import cached_property

from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage, PieceKind
from openbrain.readers.builtin.addressees import Address, Addressees
from openbrain.readers.builtin.classifier import Acts, classify
from openbrain.readers.builtin.english import TASK_VERBS, is_list_item, plain, topic
from openbrain.readers.builtin.notation import phrases
from openbrain.text import deadlines

_JOINT = re.compile(r"; |\.{3,} ?|(?<! to)(?<! to,), but (?!no\b)|,? and (?=I(?:'ll| will)\b)")
_HOLDS_TOGETHER = phrases(r"^(if|should|when|once|unless), said, says, wrote")
_ASKS_FOR_A_LIST = phrases("(can|could|would) you, please(?! (see|note|find)), (need|for) you to")
_PROMISES_A_LIST = phrases("I'll, my (actions?|next steps)")
_OWN_DEED = phrases(
    "I('ll| shall), you'll (get|have) (?!to)_, I [still ](need|have) to (?!know|get|have|see|hear)_"
)
_YOURS = phrases(
    "(can|could|would|will) you, if you (can|could), please, pls, I'd (value|like|love)"
)
_LATIN_WORD = re.compile(r"[A-Za-z]{2}")
_HANDS_OVER = "See attached."
"""What a file or a forward says when it comes with no words."""


@dataclass(frozen=True)
class Clause:
    number: int
    """The number of its sentence."""
    text: str
    address: Address
    names: frozenset[str]
    """Those of its author and readers. The "Ann" of "Ann, see attached" is no topic."""

    # Most clauses are never asked for these.
    @cached_property
    def acts(self) -> Acts:
        return classify(self.text) if _LATIN_WORD.search(self.text) else Acts()

    @cached_property
    def is_promise(self) -> bool:
        """Whether its author is the one to act. The grammar settles a near thing."""
        lead = self.acts.promise - self.acts.request
        return lead + 0.5 * bool(_OWN_DEED.search(self.text)) > 0.5 * bool(_YOURS.search(self.text))

    @cached_property
    def due(self) -> str:
        return deadlines.find(self.text)

    @cached_property
    def topic(self) -> frozenset[str]:
        return topic(self.text) - self.names


def clauses(passage: Passage, owner: Owner) -> list[Clause]:
    addressees = Addressees(passage, owner)
    names = topic(" ".join(person.name for person in passage.item.people))
    if passage.wordless:
        said = [_HANDS_OVER] if _carries_something(passage) else []
        return [Clause(passage.sentences[0].number, s, addressees.hear(s), names) for s in said]
    found = []
    frame = ""
    for sentence in passage.sentences:
        whole = plain(sentence.text)
        address = addressees.hear(whole)
        if not is_list_item(sentence.text):
            frame = _frame_for_list(whole) if whole.endswith(":") else ""
        elif frame and whole.partition(" ")[0].lower() in TASK_VERBS:
            whole = f"{frame} {whole}"
        for text in [whole] if _HOLDS_TOGETHER.search(whole) else _JOINT.split(whole):
            if text.strip() and not text.startswith(">"):
                found.append(Clause(sentence.number, text, address, names))
    return found


def _carries_something(passage: Passage) -> bool:
    forwards = any(piece.kind is PieceKind.FORWARD for piece in passage.context)
    return forwards or bool(passage.item.attachments)


def _frame_for_list(lead_in: str) -> str:
    """The words that "Could you please:" lends to each item under it."""
    if _HOLDS_TOGETHER.search(lead_in):
        return ""
    if _ASKS_FOR_A_LIST.search(lead_in):
        return "Please"
    return "I will" if _PROMISES_A_LIST.search(lead_in) else ""
