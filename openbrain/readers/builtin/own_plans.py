"""The trips, days off and appointments that the owner tells others of."""

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import wording
from openbrain.readers.builtin.english import plain
from openbrain.readers.builtin.notation import CAPITAL, either, pattern, phrases
from openbrain.readers.proposals import Logistics
from openbrain.text import deadlines

_I_WILL_BE = either("I'll be, I'm, I'm going to be, I plan to be, we'll be")
_AWAY = either(
    rf"""out[ of (the office|town|the country)](?! of), on (vacation|holiday|leave|pto), away,
    off(?! to), travel[l]ing, (in|at) (?!(EB|room)){CAPITAL}[A-Z]\w{{2,}}"""
)
_GOING = "(fly|flying|driving|going|heading|headed|leaving|leave|travel[l]ing)"
_PLAN = phrases(
    rf"""{_I_WILL_BE} [also |still ]{_AWAY},
    (I|we)('m|'re|'ll be|'ll) {_GOING} (to|for|into) {CAPITAL}_,
    (my|our) (flight|train|plane) (leaves|departs|lands|arrives|gets in|is),
    I('m|'ll be|'ll) tak(e|ing) (\S+ ){{0,6}}(off|vacation|holiday),
    (I|we)( have|'ve got) (a|an) (\S+ ){{0,4}}(appointment|appt|reservation|flight),
    I['ve] booked (a|the|my|our) (_ ){{0,2}}(flight|hotel|table|train|house|room)s?,
    my (_ ){{0,2}}(appointment|appt|surgery) is"""
)
_UNSURE = phrases(
    r"if, unless, maybe, might, may be, probably, hope\w*, not, \w+n't, was, were, would, could"
)
_CLAUSE_END = pattern(r",? (but|so|and (will|can|I)|therefore|however) |; | -- ")


def find(passage: Passage) -> Logistics | None:
    """Take the first that has a day after the one it was written on."""
    item = passage.item
    for sentence in passage.sentences if item.kind in ("mail", "slack") else ():
        said = plain(sentence.text)
        if not (plan := _PLAN.search(said)) or said.endswith("?"):
            continue
        end = _CLAUSE_END.search(said, plan.end())
        clause = said[: end.start() if end else None]
        when = deadlines.find(clause) or deadlines.find(f"on {clause[plan.end() :].strip()}")
        when = when if when in sentence.text else when.removeprefix("on ")
        day = deadlines.resolve(when, item.at, start=True)
        if day and day > item.at.date() and when in sentence.text and not _UNSURE.search(clause):
            start = 0 if when in clause[: plan.start()] else plan.start()
            return Logistics(
                cite=[sentence.number], text=wording.statement(clause[start:]), when=when
            )
    return None
