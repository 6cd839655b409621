"""A new commitment, while it is pieced together from the sentences that mention it."""

from dataclasses import dataclass

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import pronouns, subjects, titles, wording
from openbrain.readers.builtin.addressees import first_name
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.english import plain, topic
from openbrain.readers.builtin.tasks import Errand
from openbrain.readers.proposals import Opening
from openbrain.sources.item import Person
from openbrain.text import deadlines


@dataclass(kw_only=True)
class Candidate:
    clause: Clause
    task: Errand
    promise: bool
    """Whether the author is to act. Otherwise it is a request."""
    mine: bool
    """Whether the owner is the debtor."""
    parties: tuple[Person, ...]
    cite: list[int]
    chance: float = 1.0
    """That the owner would want it listed."""

    def absorb(self, later: "Candidate") -> None:
        """People say a thing twice: "Please review the draft. Send me your comments by Friday."."""
        due = self.task.due or later.task.due
        if later.clarity > self.clarity + 0.2:
            self.clause, self.task = later.clause, later.task
        self.task = self.task._replace(due=due)
        self.cite += later.cite
        self.chance = max(self.chance, later.chance)

    @property
    def clarity(self) -> float:
        """How good a title it would make."""
        action = self.task.action
        stands_alone = not (titles.is_vague(action) or action.lower().startswith("let "))
        return self.chance + 0.4 * self.task.framed + 0.4 * stands_alone

    def opening(self, passage: Passage) -> Opening:
        item = passage.item
        day = deadlines.resolve(self.task.due, item.at)
        passed = day and (day < item.at.date() or not deadlines.due(self.task.due, item.at))
        return Opening(
            cite=sorted(set(self.cite)),
            direction="i_owe" if self.mine else "owed_to_me",
            who=", ".join(person.address or person.name for person in self.parties),
            text=self._title(passage),
            due="" if passed else self.task.due,
        )

    def _title(self, passage: Passage) -> str:
        if not self.task.framed:
            task = f"“{wording.capitalised(titles.quoted(self.task.action))}”"
        else:
            action = pronouns.explained(self.task.action, self._just_before(passage))
            name = first_name(self.parties[0]) if len(self.parties) == 1 else ""
            creditor = (name or "them") if self.mine else "me"
            task = titles.trimmed(action, self.task.due)
            task = pronouns.as_the_owner_says(task, creditor, promise=self.promise)
        return titles.with_subject(task, subjects.missing_from(task, passage, self.clause.number))

    def _just_before(self, passage: Passage) -> str:
        """What its sentence says before the action or, failing that, the sentence before."""
        lead = self.clause.text.partition(self.task.action)[0]
        earlier = (plain(s.text) for s in passage.sentences if s.number == self.clause.number - 1)
        return lead if topic(lead) else next(earlier, "")
