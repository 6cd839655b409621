"""Turning the promises and requests of a passage into new commitments."""

from collections.abc import Iterator
from dataclasses import replace

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage
from openbrain.readers.builtin import jottings, titles
from openbrain.readers.builtin.acts import CLEAR, DATED, Act
from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.draft import Draft
from openbrain.readers.builtin.english import topic
from openbrain.readers.builtin.notation import phrases
from openbrain.sources.item import Genre, Person

_STATES_A_DEADLINE = phrases(
    """(need|needs|needed|want|like|have|get|done|ready|back) (_ ){0,5}(by|before),
    need (it|this|them|these), deadline, due, no later than, at the latest, give me (until|till),
    (would be|is) (great|fine|ideal|good), ^[ideally |preferably |hopefully ](by|before),
    (I|we)'d like to (send|sign|submit|file|finali.e) (it|this|these|them),
    (I|we)'d like to get (it|this|these|them) out"""
)
_WANTS_A_REPLY = phrases("[please ]let (me|us) know$")
_FOLLOWS_THROUGH = phrases(
    """^_ (it|them|this|that)(?! _ (to|for)), ^let _ know, ^get back, ^advise, ^respond,
    ^(call|give) (me|us), (your|any|my) (comments|thoughts|feedback|changes)"""
)


def drafts(passage: Passage, clauses: list[Clause], used: set[Act], owner: Owner) -> list[Draft]:
    """`used` are the acts that belong to commitments which exist already."""
    by_owner = passage.trust is Trust.OWNER
    own_note = by_owner and _has_no_reader(passage, owner)
    found: list[Draft] = []
    for index, alone in enumerate(clauses):
        beside = _deadline_beside(clauses, index) if alone.acts and not alone.due else None
        clause = replace(alone, acts=tuple(_dated(a, beside) for a in alone.acts if a not in used))
        question = _question_before(clauses, index)
        if question:
            clause = replace(clause, acts=tuple(_firm(act) for act in clause.acts))
        new = list(jottings.to_dos(clause) if own_note else _said(clause, by_owner=by_owner))
        for draft in new or jottings.action_items(clause, passage, owner, own_note=own_note):
            draft.cite += [other.number for other in (beside, question) if other]
            _add(draft, found)
    return found


def _has_no_reader(passage: Passage, owner: Owner) -> bool:
    item = passage.item
    to_self = item.to and all(owner.has_address(person.address) for person in item.people)
    return item.genre is Genre.DOCUMENT or bool(to_self)


def _said(clause: Clause, *, by_owner: bool) -> Iterator[Draft]:
    other, bar = clause.address.other, clause.address.bar
    for act in clause.acts:
        # With nobody in particular to hear it, as in a channel, only a dated promise binds.
        heard = other is not None or (act.promise and bool(act.due))
        if heard and bar is not None and act.weight >= bar:
            yield Draft(act, act.promise == by_owner, other or Person(), [clause.number])


def _deadline_beside(clauses: list[Clause], index: int) -> Clause | None:
    """As in "Could you check the totals? I need them by Friday."."""
    for clause in (*clauses[index + 1 : index + 3], *clauses[max(0, index - 1) : index]):
        own_task = any(act.weight >= CLEAR and not _leans_on_another(act) for act in clause.acts)
        if not own_task and _STATES_A_DEADLINE.search(clause.text) and clause.due:
            return clause
    return None


def _question_before(clauses: list[Clause], index: int) -> Clause | None:
    """A bare "Let me know" makes a request of the question before it, unless that finds a time."""
    if not _WANTS_A_REPLY.match(clauses[index].text) or clauses[index].due:
        return None
    for clause in reversed(clauses[max(0, index - 2) : index]):
        if clause.text.endswith("?") and len(clause.topic) > 1 and not (clause.acts or clause.due):
            return clause
    return None


def _firm(act: Act) -> Act:
    return replace(act, weight=max(act.weight, CLEAR))


def _dated(act: Act, beside: Clause | None) -> Act:
    """A deadline next door also makes a commitment of what nearly was one."""
    if beside is None or act.weight < CLEAR - 1:
        return act
    return replace(act, due=beside.due, weight=act.weight + DATED)


def _add(draft: Draft, found: list[Draft]) -> None:
    """People say a thing twice: "Please review the draft. Send me your comments by Friday."."""
    for earlier in reversed(found[-5:]):
        same_people = (earlier.mine, earlier.party) == (draft.mine, draft.party)
        if same_people and _is_one_task(earlier.act, draft.act):
            clearer = titles.is_vague(earlier.act.action) and not _leans_on_another(draft.act)
            earlier.due = earlier.due or draft.due
            earlier.act = draft.act if clearer else earlier.act
            earlier.cite += draft.cite
            return
    found.append(draft)


def _is_one_task(a: Act, b: Act) -> bool:
    if a.due and b.due and a.due != b.due:
        return False
    first, second = topic(a.action), topic(b.action)
    overlap = 2 * len(first & second) > min(len(first), len(second))
    return overlap or not first or _leans_on_another(b)


def _leans_on_another(act: Act) -> bool:
    return bool(_FOLLOWS_THROUGH.search(act.action)) or not topic(act.action.partition(" ")[2])
