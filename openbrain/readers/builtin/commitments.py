"""Opening, moving and closing the commitments and awaited replies of a batch."""

from openbrain.access.trust import Trust
from openbrain.readers.batch import Batch, Passage
from openbrain.readers.builtin import notes, openings, repeats, replies, speech, tickets, updates
from openbrain.readers.builtin.candidate import Candidate
from openbrain.readers.builtin.clauses import Clause, clauses
from openbrain.readers.builtin.decisions import probability
from openbrain.readers.builtin.ignored import Ignored
from openbrain.readers.builtin.loops import Loop, Loops
from openbrain.readers.builtin.reference import references
from openbrain.readers.builtin.verdicts import Verdicts
from openbrain.readers.proposals import Opening, Proposals, Update
from openbrain.sources.item import Person
from openbrain.wiki.entries import Kind

LISTED, OFFERED = 0.52, 0.3
"""The chance from which a candidate is a commitment, and from which the owner is asked."""
PART = 0.15
"""The chance from which it may add its words and its date to another in its message."""
WANTS_A_REPLY = 0.5
SAME, SAME_AT_ONCE = 0.5, 0.35


class Commitments:
    def __init__(self, batch: Batch, ignored: Ignored, found: Proposals) -> None:
        """It adds what it finds to `found`."""
        self._owner, self._ignored, self._found = batch.owner, ignored, found
        self._loops = Loops(batch)
        self._verdicts = Verdicts(batch.verdicts)

    def read_message(self, passage: Passage) -> None:
        said = speech.spoken(passage, clauses(passage, self._owner))
        loops = speech.at_hand(passage, said, self._loops.within_reach_of(passage))
        spent: set[int] = set()
        for reference in references(passage, said, loops):
            if (update := updates.follow(reference)) and speech.supports(reference, update):
                self._update(reference.loop, update, passage)
                spent.update(() if "done" in update.change else update.cite)
        if passage.wordless:
            return
        candidates = [d for d in self._candidates(passage, said) if d.clause.number not in spent]
        new = [d for d in candidates if not self._repeats(d, loops, passage, spent)]
        for candidate in _merged([candidate for candidate in new if candidate.chance >= PART]):
            if candidate.chance >= OFFERED:
                opening = candidate.opening(passage).model_copy(
                    update={"weak": candidate.chance < LISTED}
                )
                self._open(opening, passage, candidate.parties)
                spent.update(() if opening.weak else candidate.cite)
        if not (passage.second_look or notes.is_own_note(passage, self._owner)):
            self._await_reply(passage, said, spent)

    def read_ticket(self, passage: Passage) -> None:
        loop = tickets.loop_for(passage, [x for x in self._loops.all if x.kind is Kind.COMMITMENT])
        if loop is None:
            if opening := tickets.assignment(passage, self._owner):
                self._open(opening, passage, (passage.item.author,))
        elif loop in self._loops.within_reach_of(passage) and (
            update := tickets.closure(passage, loop, self._owner)
        ):
            self._update(loop, update, passage)

    def _candidates(self, passage: Passage, said: list[Clause]) -> list[Candidate]:
        jotted = (notes.action_item(clause, passage, self._owner) for clause in said)
        candidates = {candidate.clause: candidate for candidate in jotted if candidate}
        if notes.is_own_note(passage, self._owner):
            to_dos = (notes.to_do(clause, passage, self._owner) for clause in said)
            candidates = {to_do.clause: to_do for to_do in to_dos if to_do} | candidates
        else:
            for candidate, features in openings.candidates(passage, said):
                shift = self._verdicts.shift(candidate.clause.text)
                candidate.chance = probability("commitment", features, shift)
                candidates.setdefault(candidate.clause, candidate)
        return sorted(candidates.values(), key=lambda candidate: candidate.clause.number)

    def _repeats(
        self, candidate: Candidate, loops: list[Loop], passage: Passage, spent: set[int]
    ) -> bool:
        """Whether it is about a loop that exists, to which it is then added."""
        chances = {
            loop: probability("same across messages", features)
            for loop in loops
            if loop.kind is Kind.COMMITMENT and loop.open
            if (features := repeats.across_messages(loop, candidate, passage))
        }
        loop = max(chances, key=lambda loop: chances[loop], default=None)
        if loop is None or chances[loop] < SAME:
            return False
        if candidate.chance >= OFFERED or candidate.task.due:
            self._update(loop, updates.repeated(loop, candidate, passage), passage)
        spent.update(candidate.cite)
        return True

    def _await_reply(self, passage: Passage, said: list[Clause], spent: set[int]) -> None:
        chances = {
            clause: probability("reply", features, self._verdicts.shift(clause.text))
            for clause, features in replies.candidates(passage, said)
            if clause.number not in spent
        }
        asked = sorted(chances, key=lambda clause: -chances[clause])[:3]
        if asked and chances[asked[0]] >= WANTS_A_REPLY:
            asked = [clause for clause in asked if chances[clause] >= WANTS_A_REPLY / 2]
            reply = replies.reply(passage, asked, mine=passage.trust is not Trust.OWNER)
            if self._ignored.allow(passage.item, reply.text):
                loop = self._loops.open(reply, passage, asked[0].address.others)
                self._found.replies.append(reply.model_copy(update={"id": loop.id}))

    def _open(self, opening: Opening, passage: Passage, parties: tuple[Person, ...]) -> None:
        if not passage.second_look and self._ignored.allow(passage.item, opening.text):
            loop = self._loops.open(opening, passage, parties)
            self._found.commitments.append(opening.model_copy(update={"id": loop.id}))

    def _update(self, loop: Loop, update: Update, passage: Passage) -> None:
        loop.apply(update, passage)
        self._found.updates.append(update)


def _merged(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in candidates:
        same_people = (
            d for d in kept[-5:] if (d.mine, d.parties) == (candidate.mine, candidate.parties)
        )
        chances = [
            (
                probability("same within a message", repeats.within_message(earlier, candidate)),
                earlier,
            )
            for earlier in same_people
            if not repeats.plainly_differ(earlier, candidate)
        ]
        chance, earlier = max(chances, key=lambda pair: pair[0], default=(0, candidate))
        if chance >= SAME_AT_ONCE:
            earlier.absorb(candidate)
        else:
            kept.append(candidate)
    return kept
