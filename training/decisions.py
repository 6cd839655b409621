"""Fitting the reader's decisions: a logistic regression each, on the features that it computes.

The labelled loops are replayed through the reader's own steps, so a feature means the same here
as at night.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import combinations
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from openbrain.readers.batch import Batch, Passage
from openbrain.readers.builtin import endings, noise, notes, openings, repeats, replies
from openbrain.readers.builtin.candidate import Candidate
from openbrain.readers.builtin.clauses import Clause, clauses
from openbrain.readers.builtin.decisions import Features
from openbrain.readers.builtin.loops import Loop, Loops
from openbrain.readers.builtin.reference import references
from openbrain.readers.proposals import Update
from openbrain.sources.item import Genre
from openbrain.wiki.entries import Kind
from training.examples import labelled_part
from training.mailboxes import Label, Mailbox

_LOOSENESS = {"done": 0.3, "answered": 0.15}
"""The inverse of the penalty on large weights, where it is not 1."""


class Row(NamedTuple):
    decision: str
    features: Features
    right: bool
    weight: float = 1.0


class Replay:
    """One mailbox, message by message, with the loops that its labels say are open."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._commitments = {n: x for x in mailbox.commitments for n in x.sentences}
        self._questions = {n: x for x in mailbox.questions for n in x.sentences}
        empty = Batch(owner=mailbox.owner, brief="", goal="", today=date.max, passages=())
        self._loops = Loops(empty)
        self._labels: dict[Loop, Label] = {}

    def rows(self) -> Iterator[Row]:
        for passage in self._mailbox.passages:
            if passage.item.genre is Genre.BULK or noise.is_noise(passage):
                continue
            said = clauses(passage, self._mailbox.owner)
            reached = self._loops.within_reach_of(passage)
            yield from self._endings(passage, said, reached)
            if not (passage.wordless or notes.is_own_note(passage, self._mailbox.owner)):
                shown = {sentence.number for sentence in labelled_part(passage)}
                found = [c for c in openings.candidates(passage, said) if c[0].cite[0] in shown]
                yield from self._openings(found)
                yield from self._repeats(passage, [candidate for candidate, _ in found], reached)
                yield from self._replies(passage, said)
            for loop, label in self._labels.items():
                loop.open &= label.ended_by != passage.ref

    def _endings(self, passage: Passage, said: list[Clause], loops: list[Loop]) -> Iterator[Row]:
        for reference in references(passage, said, loops):
            label, ending = self._labels[reference.loop], endings.ending(reference)
            if ending and (label.status == "open" or (label.status == "done" and label.ended_by)):
                decision = "answered" if reference.loop.kind is Kind.REPLY else "done"
                yield Row(decision, ending.features, label.ended_by == passage.ref)

    def _openings(self, found: list[tuple[Candidate, Features]]) -> Iterator[Row]:
        for candidate, features in found:
            label = self._label_of(candidate)
            if label is None:
                yield Row("commitment", features, False)
            elif not label.optional and candidate.clause.number == label.sentences[0]:
                yield Row("commitment", features, True)

    def _repeats(
        self, passage: Passage, candidates: list[Candidate], loops: list[Loop]
    ) -> Iterator[Row]:
        labelled = [
            (candidate, label) for candidate in candidates if (label := self._label_of(candidate))
        ]
        for (first, ours), (second, theirs) in combinations(labelled, 2):
            if first.mine == second.mine:
                features = repeats.within_message(first, second)
                yield Row("same within a message", features, ours is theirs)
        for candidate, label in labelled:
            for loop in loops:
                across = repeats.across_messages(loop, candidate, passage)
                if across and loop.kind is Kind.COMMITMENT:
                    yield Row("same across messages", across, self._labels[loop] is label)
        for candidate, label in labelled:
            known = next((loop for loop, its in self._labels.items() if its is label), None)
            if known is None:
                self._labels[
                    self._loops.open(candidate.opening(passage), passage, candidate.parties)
                ] = label
            elif known.open and passage.ref not in known.refs:
                change = "accepted" if candidate.promise else "chased"
                known.apply(
                    Update.model_validate({"cite": [], "id": "", "change": change}), passage
                )

    def _replies(self, passage: Passage, said: list[Clause]) -> Iterator[Row]:
        found = list(replies.candidates(passage, said))
        labelled = any(sentence.number in self._questions for sentence in passage.sentences)
        for clause, features in found:
            label = self._questions.get(clause.number)
            if label and not any(label is known for known in self._labels.values()):
                yield Row("reply", features, True, 0.5 if label.optional else 1.0)
                reply = replies.reply(passage, [clause], mine=label.mine)
                self._labels[self._loops.open(reply, passage, clause.address.others)] = label
            elif not labelled and clause.number not in self._commitments:
                yield Row("reply", features, False)

    def _label_of(self, candidate: Candidate) -> Label | None:
        label = self._commitments.get(candidate.clause.number)
        return label if label and label.mine == candidate.mine else None


def fit(rows: list[Row]) -> dict[str, dict[str, float]]:
    grouped = defaultdict[str, list[Row]](list)
    for row in rows:
        grouped[row.decision].append(row)
    return {name: _fitted(some, _LOOSENESS.get(name, 1.0)) for name, some in grouped.items()}


def _fitted(rows: list[Row], looseness: float) -> dict[str, float]:
    table = DictVectorizer()
    values = table.fit_transform([{k: float(v) for k, v in r.features.items()} for r in rows])
    model = LogisticRegression(C=looseness, max_iter=1000)
    model.fit(values, [row.right for row in rows], [row.weight for row in rows])
    names = ("bias", *table.feature_names_)
    weights = zip(names, (*model.intercept_, *model.coef_[0]), strict=True)
    return {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= 0.02}
