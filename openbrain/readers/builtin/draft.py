"""A new commitment, while it is pieced together from the sentences that mention it."""

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import pronouns, titles, wording
from openbrain.readers.builtin.acts import Act
from openbrain.readers.builtin.audience import first_name
from openbrain.readers.builtin.english import plain, topic
from openbrain.readers.proposals import Opening
from openbrain.sources.item import Person
from openbrain.text import deadlines


class Draft:
    def __init__(self, act: Act, mine: bool, party: Person, cite: list[int]) -> None:
        """It is `mine` if the owner is the debtor."""
        self.act, self.mine, self.party, self.cite = act, mine, party, cite
        self.due = act.due

    def opening(self, passage: Passage) -> Opening:
        item = passage.item
        said = " ".join(s.text for s in passage.sentences if s.number in self.cite)
        day = deadlines.resolve(self.due, item.at)
        return Opening(
            cite=sorted(set(self.cite)),
            direction="i_owe" if self.mine else "owed_to_me",
            who=self.party.address or self.party.name,
            text=self._title(passage),
            due="" if day and day < item.at.date() else self.due,
            private=wording.is_private(f"{item.title} {said}"),
        )

    def _title(self, passage: Passage) -> str:
        action = pronouns.explained(self.act.action, self._just_before(passage))
        task = titles.trimmed(action, self.act.due)
        subject = wording.subject(passage.item.title) if titles.is_vague(task) else ""
        creditor = (first_name(self.party) or "them") if self.mine else "me"
        task = pronouns.as_the_owner_says(task, creditor, promise=self.act.promise)
        return titles.with_subject(task, subject)

    def _just_before(self, passage: Passage) -> str:
        """What its sentence says before the action or, failing that, the sentence before."""
        said = {sentence.number: plain(sentence.text) for sentence in passage.sentences}
        number = next((n for n in self.cite if self.act.action in said[n]), self.cite[0])
        lead = said[number].partition(self.act.action)[0]
        return lead if topic(lead) else said.get(number - 1, "")
