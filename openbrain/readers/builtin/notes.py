"""Commitments as notes and minutes record them, where nobody is being spoken to."""

from bisect import bisect_left

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage
from openbrain.readers.builtin import tasks
from openbrain.readers.builtin.addressees import is_called
from openbrain.readers.builtin.candidate import Candidate
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.english import TASK_VERBS, is_task_verb, plain, topic
from openbrain.readers.builtin.notation import CAPITAL, either, pattern, phrases
from openbrain.readers.builtin.tasks import Errand
from openbrain.sources.item import Genre, Person

_FIRM = 0.5

_WHO = rf"(?P<who>{CAPITAL}\w+[ {CAPITAL}\w\w+])"
_TO_DO = pattern(r"(to[-]do[:]|(action[ item]|reminder|note to self):) (?P<action>\w.+)")
_MUST = pattern(r"[I ][still ](need to|have to|must) (?P<action>\w.+)")
_OWES = pattern(rf"[I ][still ](owe|promised) {_WHO} (?P<thing>(the|an?|my|our|some) .+)")
_DEALS_WITH = pattern(
    r"\b(told|promised|owe|send|e[-]mail|call|ask|tell|give|get|remind|ping|text|pay"
    rf"|(back|reply|talk|speak|up|send ...) (to|with)) {_WHO}\b"
)
_IS_TO = either("will, to, is going to, [has ](promised|agreed) to, said (he|she|they)('d|'ll)")
_ACTION_ITEM = pattern(
    rf"[(action[ item]|next step)s?: ]@?{_WHO}[, .{{1,100}}?,] {_IS_TO} "
    r"(?P<action>(?P<verb>_) (?!(on|in|by|at|from|next|today|tomorrow)\b).+)"
)
_SAID_BY = pattern(rf"{_WHO}: (?=(I|we)\b)")
_LABEL = phrases("note, notes, update, plan, todo, action, reminder, decision, me, next, status")
_NOBODY = phrases("I, we, it, this, that, they, he, she, you, need, have, want, how, remember")
_FOR_US = phrases("me, us")


def is_own_note(passage: Passage, owner: Owner) -> bool:
    item = passage.item
    to_self = item.to and all(owner.has_address(person.address) for person in item.people)
    return passage.trust is Trust.OWNER and (item.genre is Genre.DOCUMENT or bool(to_self))


def to_do(clause: Clause, passage: Passage, owner: Owner) -> Candidate | None:
    """In their own notes, owners give orders to themselves. So does every recipe, but undated."""
    speaker = _SAID_BY.match(clause.text) or _SAID_BY.match(_line_start(clause, passage))
    if speaker and not (_is_owner(speaker["who"], owner) or _is_label(speaker["who"])):
        return _promise_by(Person(name=speaker["who"]), clause)
    named = _DEALS_WITH.search(clause.text)
    parties = (Person(name=named["who"]),) if named and topic(named["who"]) else ()
    if marked := _TO_DO.match(clause.text) or (clause.due and _MUST.match(clause.text)):
        task = Errand(marked["action"], clause.due)
    elif clause.due and (owed := _OWES.match(clause.text)):
        task = Errand(f"send {owed['thing']}", clause.due)
    elif (clause.due or parties) and clause.acts.firm >= _FIRM:
        promise = clause.is_promise
        task = tasks.find(clause.text, promise=promise)
        if not (task.framed and (task.due or (promise and parties))):
            return None
        if not (promise or is_task_verb(task.action.split()[0])):
            return None
    else:
        return None
    return Candidate(
        clause=clause, task=task, promise=True, mine=True, parties=parties, cite=[clause.number]
    )


def action_item(clause: Clause, passage: Passage, owner: Owner) -> Candidate | None:
    """As in "Ann to book the room". Other people's count only in the owner's own notes."""
    item = _ACTION_ITEM.match(clause.text)
    if not item or item["verb"] not in TASK_VERBS or _NOBODY.match(item["who"]):
        return None
    by_owner = passage.trust is Trust.OWNER
    mine = _is_owner(item["who"], owner)
    if not (mine or (is_own_note(passage, owner) and (clause.due or _FOR_US.search(clause.text)))):
        return None
    named = () if mine else (Person(name=item["who"]),)
    return Candidate(
        clause=clause,
        task=Errand(item["action"], clause.due),
        promise=mine == by_owner,
        mine=mine,
        parties=named if by_owner else (passage.item.author,),
        cite=[clause.number],
    )


def _promise_by(speaker: Person, clause: Clause) -> Candidate | None:
    """As in "Ann: I'll book the room"."""
    task = tasks.find(clause.text, promise=True)
    if not task.framed or min(clause.acts.promise, clause.acts.firm) < _FIRM:
        return None
    return Candidate(
        clause=clause, task=task, promise=True, mine=False, parties=(speaker,), cite=[clause.number]
    )


def _line_start(clause: Clause, passage: Passage) -> str:
    """What stands before the clause on its line, since a speaker's name holds to the line's end."""
    place = bisect_left(passage.sentences, clause.number, key=lambda sentence: sentence.number)
    sentence, text = passage.sentences[place].text, passage.item.text
    at = text.find(sentence) if sentence.startswith(("I", "We", "And", "Also")) else -1
    return plain(text[text.rfind("\n", 0, at) + 1 : at][:100]) if at > 0 else ""


def _is_owner(who: str, owner: Owner) -> bool:
    return all(is_called(Person(name=owner.name), name) for name in who.split())


def _is_label(word: str) -> bool:
    return bool(_LABEL.search(word)) or not topic(word)
