"""What is open in a batch: the commitments and questions in the wiki, and those that it adds."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import islice

from openbrain.access.trust import Trust
from openbrain.readers.batch import Batch, Passage
from openbrain.readers.builtin import titles
from openbrain.readers.builtin.addressees import CROWD, first_name, is_called
from openbrain.readers.builtin.english import topic
from openbrain.readers.builtin.notation import phrases
from openbrain.readers.proposals import Opening, Reply, Update
from openbrain.sources.item import Genre, Person
from openbrain.text import deadlines
from openbrain.text.words import keywords
from openbrain.wiki.entries import Basis, Direction, Entry, Kind

_MOST_IN_REACH = 40
"""A passage is weighed against this many loops at most: its thread's, then the latest."""

_HANDS_OVER = phrases("^(send|submit|return|sign|forward|e[-]mail|get|provide|draft|prepare|share)")
_TALKS = phrases("^(call|ring|phone|talk|speak|discuss|meet|chat|go over|catch up)")
_WANTS_WORDS = phrases(
    """^(confirm|let _ know|tell|advise|rsvp|explain|clarify|get back|find out|review|look|check),
    ^(read|approve|comment|verify|sign off|ok|(take|have) a look), whether, comments, feedback,
    thoughts"""
)


@dataclass(eq=False, kw_only=True)
class Loop:
    id: str
    kind: Kind
    text: str
    quote: str
    """The sentence that opened it."""
    mine: bool
    """Whether the owner is the debtor."""
    parties: tuple[Person, ...]
    asked: bool
    """The debtor has not yet agreed."""
    due: date | None
    opened: date
    heard: date
    """The day of its latest evidence."""
    threads: set[int] = field(default_factory=set)
    refs: set[str] = field(default_factory=set)
    """The items that it already cites."""
    open: bool = True
    probably_done: bool = False

    @property
    def verb(self) -> str:
        return self.text.partition(" ")[0].lower()

    @cached_property
    def action(self) -> str:
        """Its text without the subject that was added to explain it."""
        return titles.without_subject(self.text)

    @cached_property
    def names(self) -> frozenset[str]:
        return topic(" ".join(person.name for person in self.parties))

    @cached_property
    def things(self) -> frozenset[str]:
        """What the verb acts on or, as in "Chaperone", the verb itself if that is all there is."""
        return topic(self.action.partition(" ")[2]) - self.names or topic(self.action) - self.names

    @cached_property
    def words(self) -> frozenset[str]:
        """All that is known of its matter."""
        return (topic(self.text) | topic(self.quote)) - self.names

    @cached_property
    def _capitalised(self) -> frozenset[str]:
        return frozenset(re.findall(r"(?<= )[^\W\d_][\w-]+(?![\w'])", self.action))

    @cached_property
    def is_vague(self) -> bool:
        return titles.is_vague(self.action)

    @property
    def is_a_delivery(self) -> bool:
        return bool(_HANDS_OVER.match(self.text))

    @property
    def is_a_talk(self) -> bool:
        return bool(_TALKS.match(self.text))

    @property
    def wants_words(self) -> bool:
        """Whether an answer is all that it takes."""
        return self.kind is Kind.REPLY or bool(_WANTS_WORDS.search(self.action))

    def is_in_thread_of(self, passage: Passage) -> bool:
        return passage.thread in self.threads

    def is_owed_by_author_of(self, passage: Passage) -> bool:
        return self.mine == (passage.trust is Trust.OWNER)

    def is_with(self, *people: Person) -> bool:
        return any(_same_person(one, party) for one in people for party in self.parties)

    def is_between_people_of(self, passage: Passage) -> bool:
        """Whether one of its two sides writes to the other, or the owner to nobody."""
        item = passage.item
        if passage.trust is not Trust.OWNER:
            return self.is_with(item.author)
        alone = item.genre is Genre.DOCUMENT or all(one == item.author for one in item.to)
        return alone or self.is_with(*item.to, *item.cc) or self.is_carried_out_by(passage)

    def is_carried_out_by(self, passage: Passage) -> bool:
        """Whether the debtor writes to a third person whom the task names: "Send Tom the plan"."""
        readers = passage.item.to if self.is_owed_by_author_of(passage) else ()
        return len(readers) < CROWD and any(
            first_name(one) in self._capitalised and not self.is_with(one) for one in readers
        )

    def apply(self, update: Update, passage: Passage) -> None:
        self.open = update.change not in ("done", "dropped")
        self.probably_done = update.change == "probably_done"
        self.asked = self.asked and update.change != "accepted"
        self.due = deadlines.resolve(update.due, passage.item.at) or self.due
        self.heard = max(self.heard, passage.item.at.date())
        self.threads.add(passage.thread)
        self.refs.add(passage.ref)


class Loops:
    def __init__(self, batch: Batch) -> None:
        known = {e.id: _known(e) for e in batch.entries if e.two_sided and e.live}
        for passage in batch.passages:
            for related in known.keys() & passage.related:
                known[related].threads.add(passage.thread)
        self.all = list(known.values())

    def open(
        self, proposal: Opening | Reply, passage: Passage, parties: tuple[Person, ...]
    ) -> Loop:
        """Start to track it, under an id for later updates."""
        day, mine = passage.item.at.date(), proposal.direction == "i_owe"
        kind, due = Kind.REPLY, None
        if isinstance(proposal, Opening):
            kind = Kind.CANDIDATE if proposal.weak else Kind.COMMITMENT
            due = deadlines.resolve(proposal.due, passage.item.at)
        loop = Loop(
            id=f"n{len(self.all) + 1}",
            kind=kind,
            text=proposal.text,
            quote=next(s.text for s in passage.sentences if s.number == proposal.cite[0]),
            mine=mine,
            parties=parties,
            asked=mine != (passage.trust is Trust.OWNER),
            due=due,
            opened=day,
            heard=day,
            threads={passage.thread},
            refs={passage.ref},
        )
        self.all.append(loop)
        return loop

    def within_reach_of(self, passage: Passage) -> list[Loop]:
        """The open loops that `passage` may concern."""
        day = passage.item.at.date()
        loops = [loop for loop in self.all if loop.open and loop.opened <= day]
        loops.sort(key=lambda loop: (loop.is_in_thread_of(passage), loop.heard), reverse=True)
        said = topic(f"{passage.item.title} {passage.item.text[:2000]}") if loops else frozenset()
        reached = (loop for loop in loops if _may_concern(passage, said, loop))
        return list(islice(reached, _MOST_IN_REACH))


def _same_person(a: Person, b: Person) -> bool:
    if a.address and a.address == b.address:
        return True
    if not (a.address and b.address):
        return is_called(a, b.name) if a.address else is_called(b, a.name)
    return len(keywords(a.name)) > 1 and keywords(a.name) == keywords(b.name)


def _may_concern(passage: Passage, said: frozenset[str], loop: Loop) -> bool:
    if passage.ref in loop.refs or loop.id in passage.before:
        return False
    if passage.trust is Trust.STRANGER:
        return loop.is_with(passage.item.author)
    if loop.is_in_thread_of(passage) or loop.is_between_people_of(passage):
        return True
    return len(said & loop.things) > 1


def _known(entry: Entry) -> Loop:
    return Loop(
        id=entry.id,
        kind=entry.kind,
        text=entry.text,
        quote=entry.evidence[0].quote if entry.evidence else "",
        mine=entry.direction is Direction.I_OWE,
        parties=tuple(Person(party.address, party.name) for party in entry.parties),
        asked=entry.basis is not Basis.PROMISED,
        due=entry.due,
        opened=min((evidence.day for evidence in entry.evidence), default=date.min),
        heard=max((evidence.day for evidence in entry.evidence), default=date.min),
        refs={evidence.ref for evidence in entry.evidence},
        probably_done=bool(entry.probably_done),
    )
