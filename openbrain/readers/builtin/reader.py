"""Reading a batch with no model provider."""

from collections.abc import Sequence

from openbrain.readers.batch import Batch, Passage, Turn
from openbrain.readers.builtin import facts, logistics, noise, questions
from openbrain.readers.builtin.commitments import Commitments
from openbrain.readers.builtin.ignored import Ignored
from openbrain.readers.proposals import Proposals
from openbrain.sources.item import Genre
from openbrain.wiki.entries import Kind

_SAID_TO_MACHINES = ("git", "agent")
"""In a commit message or a prompt, "Fix the login" and "Can you…?" bind nobody."""


class BuiltinReader:
    capacity = 300_000
    converses = False

    def read(self, batch: Batch, turns: Sequence[Turn] = ()) -> Proposals:
        reading = _Reading(batch)
        for passage in batch.passages:
            reading.take(passage)
        return reading.proposals()


class _Reading:
    """What one batch has brought so far."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._found = Proposals()
        self._plans = logistics.Plans(batch)
        self._ignored = Ignored(batch.brief, batch.goal)
        self._commitments = Commitments(batch, self._ignored, self._found)
        self._questions = [e for e in batch.entries if e.kind is Kind.QUESTION and e.live]

    def proposals(self) -> Proposals:
        return self._found.model_copy(update={"logistics": self._plans.proposals})

    def take(self, passage: Passage) -> None:
        genre = passage.item.genre
        if genre in (Genre.FEED, Genre.RECORD) or noise.is_noise(passage):
            return
        if genre is Genre.BULK:
            self._commitments.read_ticket(passage)
        elif passage.item.kind not in _SAID_TO_MACHINES:
            self._commitments.read_message(passage)
            self._answers(passage)
        if passage.second_look or passage.wordless:
            return
        if genre is not Genre.BULK:
            self._knowledge(passage)
        plan = logistics.find(passage)
        if plan and self._ignored.allow(passage.item, plan.text):
            self._plans.add(plan, passage)

    def _answers(self, passage: Passage) -> None:
        for question in () if passage.wordless else tuple(self._questions):
            if answer := questions.answer(passage, question):
                self._found.answers.append(answer)
                self._questions.remove(question)

    def _knowledge(self, passage: Passage) -> None:
        item, allow = passage.item, self._ignored.allow
        self._found.facts += [
            f for f in facts.find(passage, self._batch.entries) if allow(item, f.text)
        ]
        if item.kind not in _SAID_TO_MACHINES:
            self._found.questions += [q for q in questions.raised(passage) if allow(item, q.text)]
