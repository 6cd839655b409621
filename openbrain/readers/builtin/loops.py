"""The open commitments of a batch: those in the wiki, and those that the batch itself opens."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import islice

from openbrain.access.trust import Trust
from openbrain.readers.batch import Batch, Passage
from openbrain.readers.builtin import titles
from openbrain.readers.builtin.audience import is_called
from openbrain.readers.builtin.english import topic
from openbrain.readers.builtin.notation import pattern, phrases
from openbrain.readers.proposals import Opening, Update
from openbrain.sources.item import Genre, Person
from openbrain.text import deadlines
from openbrain.text.words import keywords
from openbrain.wiki.entries import Basis, Direction, Entry, Kind

_MOST_IN_REACH = 40
"""A passage is weighed against this many loops at most: its thread's, then the latest."""

_HANDS_OVER = phrases("^(send|submit|return|pay|sign|forward|e[-]mail|bring|deliver|fix|provide)")
_CALLS = pattern(r"(call|ring|phone)\b[ (?!about|to |back)(?P<whom>_)]")
_SPEAKS = phrases("^(call|ring|phone|talk|speak|discuss|let (?!me )(_ ){2,6}know)")


@dataclass(eq=False, kw_only=True)
class Loop:
    id: str
    text: str
    mine: bool
    """Whether the owner is the debtor."""
    party: Person
    asked: bool
    """The debtor has not yet agreed."""
    due: date | None
    opened: date
    heard: date
    """The day of its latest evidence."""
    threads: set[int] = field(default_factory=set)
    refs: frozenset[str] = frozenset()
    """The items that it already cites."""
    open: bool = True

    @property
    def verb_as_written(self) -> str:
        return self.text.partition(" ")[0]

    @cached_property
    def verb(self) -> frozenset[str]:
        return topic(self.verb_as_written)

    @cached_property
    def things(self) -> frozenset[str]:
        """What the verb acts on or, as in "Chaperone", the verb itself if that is all there is."""
        named = topic(self.text.partition(" ")[2]) - topic(self.party.name)
        return named if topic(self.action.partition(" ")[2]) else named | self.verb

    @property
    def action(self) -> str:
        """Its text without the subject that was added to explain it."""
        return titles.without_subject(self.text)

    @property
    def is_vague(self) -> bool:
        return self.action != self.text or titles.is_vague(self.text)

    @property
    def is_a_delivery(self) -> bool:
        """Whether something has to change hands."""
        return bool(_HANDS_OVER.match(self.text))

    @property
    def is_a_talk(self) -> bool:
        """Whether it is done by speaking, so that no file can settle it."""
        return bool(_SPEAKS.match(self.text))

    @property
    def is_a_call(self) -> bool:
        """Whether its two people are to speak to each other."""
        call = _CALLS.match(self.action)
        return bool(call and (call["whom"] in (None, "me") or is_called(self.party, call["whom"])))

    def is_in_thread_of(self, passage: Passage) -> bool:
        return passage.thread in self.threads

    def is_owed_by_author_of(self, passage: Passage) -> bool:
        return self.mine == (passage.trust is Trust.OWNER)

    def apply(self, update: Update, passage: Passage) -> None:
        self.open = update.change not in ("done", "dropped")
        self.asked = self.asked and update.change != "accepted"
        self.due = deadlines.resolve(update.due, passage.item.at) or self.due
        self.heard = max(self.heard, passage.item.at.date())
        self.threads.add(passage.thread)


class Loops:
    def __init__(self, batch: Batch) -> None:
        known = {e.id: _known(e) for e in batch.entries if e.kind is Kind.COMMITMENT and e.live}
        for passage in batch.passages:
            for related in known.keys() & passage.related:
                known[related].threads.add(passage.thread)
        self.all = list(known.values())

    def open(self, opening: Opening, passage: Passage, party: Person, *, asked: bool) -> Opening:
        """Start to track it, and give it an id for later updates."""
        loop = Loop(
            id=f"n{len(self.all) + 1}",
            text=opening.text,
            mine=opening.direction == "i_owe",
            party=party,
            asked=asked,
            due=deadlines.resolve(opening.due, passage.item.at),
            opened=passage.item.at.date(),
            heard=passage.item.at.date(),
            threads={passage.thread},
        )
        self.all.append(loop)
        return opening.model_copy(update={"id": loop.id})

    def within_reach_of(self, passage: Passage) -> list[Loop]:
        """The open loops on which the author of `passage` has a say."""
        day = passage.item.at.date()
        loops = [loop for loop in self.all if loop.open and loop.opened <= day]
        loops.sort(key=lambda loop: (loop.is_in_thread_of(passage), loop.heard), reverse=True)
        return list(islice((loop for loop in loops if _has_a_say(passage, loop)), _MOST_IN_REACH))


def same_person(a: Person, b: Person) -> bool:
    if a.address and a.address == b.address:
        return True
    if not (a.address and b.address):
        return is_called(a, b.name) if a.address else is_called(b, a.name)
    return len(keywords(a.name)) > 1 and keywords(a.name) == keywords(b.name)


def _has_a_say(passage: Passage, loop: Loop) -> bool:
    item = passage.item
    if passage.ref in loop.refs or loop.id in passage.before:
        return False
    if passage.trust is not Trust.OWNER:
        return same_person(item.author, loop.party)
    if loop.is_in_thread_of(passage) or item.genre is Genre.DOCUMENT or not item.to:
        return True
    return any(same_person(person, loop.party) for person in (*item.to, *item.cc))


def _known(entry: Entry) -> Loop:
    return Loop(
        id=entry.id,
        text=entry.text,
        mine=entry.direction is Direction.I_OWE,
        party=Person(entry.party.address, entry.party.name) if entry.party else Person(),
        asked=entry.basis is Basis.ASKED,
        due=entry.due,
        opened=min((evidence.day for evidence in entry.evidence), default=date.min),
        heard=max((evidence.day for evidence in entry.evidence), default=date.min),
        refs=frozenset(evidence.ref for evidence in entry.evidence),
    )
