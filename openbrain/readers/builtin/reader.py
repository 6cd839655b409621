"""Reading a batch by rule."""

from collections.abc import Sequence

from openbrain.readers.batch import Batch, Passage, Turn
from openbrain.readers.builtin import facts, logistics, openings, questions, tickets, unwanted
from openbrain.readers.builtin.clauses import clauses
from openbrain.readers.builtin.loops import Loops
from openbrain.readers.builtin.updates import follow
from openbrain.readers.builtin.wishes import Wishes
from openbrain.readers.proposals import Opening, Proposals
from openbrain.sources.item import Genre, Person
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
        self._loops = Loops(batch)
        self._plans = logistics.Plans(batch)
        self._wishes = Wishes(batch.brief, batch.goal)
        self._questions = [e for e in batch.entries if e.kind is Kind.QUESTION and e.live]

    def proposals(self) -> Proposals:
        return self._found.model_copy(update={"logistics": self._plans.proposals})

    def take(self, passage: Passage) -> None:
        genre = passage.item.genre
        if genre in (Genre.FEED, Genre.RECORD) or unwanted.is_noise(passage):
            return
        if genre is Genre.BULK:
            self._ticket(passage)
        elif passage.item.kind not in _SAID_TO_MACHINES:
            self._commitments(passage)
            self._answers(passage)
        if passage.second_look:
            return
        if genre is not Genre.BULK:
            self._knowledge(passage)
        plan = logistics.find(passage)
        if plan and self._wishes.allow(passage.item, plan.text):
            self._plans.add(plan, passage)

    def _commitments(self, passage: Passage) -> None:
        said = clauses(passage, self._batch.owner)
        updates, used = follow(passage, said, self._loops.within_reach_of(passage))
        self._found.updates += updates
        for draft in openings.drafts(passage, said, used, self._batch.owner):
            self._open(draft.opening(passage), passage, draft.party, asked=not draft.act.promise)

    def _ticket(self, passage: Passage) -> None:
        loop = tickets.loop_for(passage, self._loops.all)
        if loop is None:
            if opening := tickets.assignment(passage, self._batch.owner):
                self._open(opening, passage, passage.item.author, asked=True)
        elif loop in self._loops.within_reach_of(passage) and (
            update := tickets.closure(passage, loop, self._batch.owner)
        ):
            loop.apply(update, passage)
            self._found.updates.append(update)

    def _open(self, opening: Opening, passage: Passage, party: Person, *, asked: bool) -> None:
        if not passage.second_look and self._wishes.allow(passage.item, opening.text):
            self._found.commitments.append(self._loops.open(opening, passage, party, asked=asked))

    def _answers(self, passage: Passage) -> None:
        for question in tuple(self._questions):
            if answer := questions.answer(passage, question):
                self._found.answers.append(answer)
                self._questions.remove(question)

    def _knowledge(self, passage: Passage) -> None:
        item, allow = passage.item, self._wishes.allow
        self._found.facts += [
            f for f in facts.find(passage, self._batch.entries) if allow(item, f.text)
        ]
        if item.kind not in _SAID_TO_MACHINES:
            self._found.questions += [q for q in questions.raised(passage) if allow(item, q.text)]
