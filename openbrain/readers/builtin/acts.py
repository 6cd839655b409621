"""Finding the promise or the request in one clause.

A frame such as "I'll" or "could you" says who is to act, and the words after it say what. Points
for the frame, the verb and a deadline add up to a weight, which is held against the size of the
audience.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from openbrain.readers.builtin import courtesies
from openbrain.readers.builtin.english import ERRAND, is_task_verb, task_verb
from openbrain.readers.builtin.frames import FRAMES, IMPERATIVE, Frame
from openbrain.readers.builtin.notation import CAPITAL, pattern, phrases
from openbrain.text import deadlines

CLEAR = 3
"""The weight from which an act between two people is a commitment."""
DATED = 2
"""What a deadline adds."""

_FOR_THE_AUTHOR = phrases(
    """^(send|get|give|e[-]mail|fax|bring|shoot|forward) (me|us), (to|for) me,
    ^let (me|us) know (whether|what|which|who|where|how (many|much)|your|the),
    ^(ping|tell|text|e[-]mail) me (once|as soon as)"""
)
_A_REASON = phrases(
    "to (discuss|go over|talk), so [that ](we|I), about, regarding, asap, when you, before, by"
)
_AN_OPENING = pattern(r"[_( _){0,2}(,|:| ?-+) ?][(also|just|and|do),? ]")
_FOR_THE_READER = phrases("^(?!let)_ you, (to|for) you, your way")
_A_TASK_IN_CONTEXT = phrases(
    rf"""^have (a look|someone|somebody|him|her|{CAPITAL}_),
    ^have ...\b(ready|available|done|back|sent|out|\w+ed|you|me|on my desk),
    ^have [_ ](updates?|details|answers?|news), ^touch base, ^weigh in, ^go (over|through),
    ^be in touch (with|on|by|next|tomorrow),
    ^see (if|whether|about), ^(come|circle) back (to|with)"""
)
_PASTIME = "(have|go|leave|meet|try|open|view|watch|play|eat|hit|spend|save|retain|rate|follow)"
_HAS_AN_OBJECT = phrases(
    rf"^(?!{_PASTIME}\b)_ [(in|up|down|out) ](the|a|an|your|my|our|this|these)"
)
_A_SUBJECT = phrases(r"I, we, he, she, they, it, to, will, would, should, can, \w+'ll")
_WONDERING = phrases("(sure|know|idea|wonder[ing]) (what|how|whether|where|when)$")
_SUBORDINATE = phrases(r"((?<=\w\s)so|that|if|hope|before|until|when|once|where)$")
_ONLY_POSSIBLE = phrases("I (can|send|give|bring|pay|submit|forward|deliver|[e]mail|post)")
_FRONTED_CLAUSE = pattern(r"\b(when|once|if|before|after) ...,|^.*, so ")
_CONDITION = phrases("if, unless, in case, assuming, should you, in the event")
_ANOTHER_EVENT = pattern(
    r"\((?!by|before|due|no later)(_ ){2}((?!\)).)*\)"
    r"|(?<!if )\b(I|we|you|he|she|they) (\w\w+ed(?<!need)|sent|spoke|met|had)[ _] on _[ \d+]"
)
"""An aside or a look back, whose date is no deadline: "the list that we discussed on Friday"."""
_ARTICLE = phrases("^(the|your|my|our|a|an|this|that|these|it)")
_PROGRESSIVE = pattern(r"[be (?!present|speak|talk|work|tak|mov|start|do)](?P<form>\w{2,}ing)\b")
_NEXT_ACTION = pattern(r",? and [then |will ](?=(?P<verb>_))(?!(_ ){2,3}(attached|enclosed))")


@dataclass(frozen=True)
class Act:
    promise: bool
    """Whether the author is to act. Otherwise it is a request."""
    action: str
    """What is to be done, beginning with a verb."""
    due: str
    weight: int


def find(clause: str) -> list[Act]:
    """The weightiest promise and the weightiest request in a `plain` clause."""
    acts = [act for match, frame in _framed(clause) if (act := _act(match, frame))]
    sides = ([act for act in acts if act.promise is side] for side in (True, False))
    return [max(side, key=lambda act: act.weight) for side in sides if side]


def _framed(clause: str) -> Iterator[tuple[re.Match[str], Frame]]:
    for frame in FRAMES:
        start = 0
        while match := frame.pattern.search(clause, start):
            yield match, frame
            start = match.end("action") if frame.verb else match.start("action") + 1
    for match in IMPERATIVE.finditer(clause):
        # After a subject, the "send" of "and send" is no order.
        before = _FRONTED_CLAUSE.sub("", clause[: match.end()])
        if _is_task(match["action"]) and not _A_SUBJECT.search(before):
            yield match, Frame(False, _imperative_points(match), IMPERATIVE)


def _imperative_points(match: re.Match[str]) -> int:
    if courtesies.is_a_call(match["action"]):
        return 2 if _A_REASON.search(match["action"]) else 0
    if _FOR_THE_AUTHOR.search(match["action"]):
        return 2
    return int(bool(_AN_OPENING.fullmatch(match.string, 0, match.start("action"))))


def _act(match: re.Match[str], frame: Frame) -> Act | None:
    deed = match.groupdict().get("deed")
    if deed and not task_verb(deed):
        return None
    clause, action = match.string, _action(match["action"], task_verb(deed) if deed else frame.verb)
    if courtesies.is_hedged(clause[: match.start("action")]) or courtesies.is_empty(action):
        return None
    if frame.promise and courtesies.is_hedged(action):
        return None
    before = clause[: match.start()]
    if frame.promise and _promises_nothing(match, before):
        return None
    due = deadlines.find(_ANOTHER_EVENT.sub(";", clause[match.start() :]))
    if not due and len(before.split()) <= 4 and not _CONDITION.search(before):
        due = deadlines.find(before)
    return Act(frame.promise, action, due, _weight(frame, action) + DATED * bool(due))


def _promises_nothing(match: re.Match[str], before: str) -> bool:
    """As in "Will Ann pay?", "I wonder how I will pay" and "so that I can pay"."""
    asks = match.string.endswith("?") and not _A_SUBJECT.match(match[0])
    wonders = _WONDERING.search(before)
    return asks or bool(wonders or (_SUBORDINATE.search(before) and _ONLY_POSSIBLE.match(match[0])))


def _weight(frame: Frame, action: str) -> int:
    weight = frame.points
    # No list has every verb, and after a firm frame it need not.
    if _is_task(action) or (frame.points >= 2 and _HAS_AN_OBJECT.match(action)):
        weight += 1
    elif frame.points < 2:
        weight -= 1
    for_the_reader = frame.promise and _FOR_THE_READER.search(action)
    if frame.points == 1 and (for_the_reader or ERRAND.match(action)):
        weight += 1
    return weight - DATED * courtesies.is_slight(action)


def _is_task(action: str) -> bool:
    return is_task_verb(action.split()[0]) or bool(_A_TASK_IN_CONTEXT.match(action))


def _action(words: str, verb: str) -> str:
    """The words from a plain verb on, past an opening courtesy as in "see below and sign it"."""
    if (progressive := _PROGRESSIVE.match(words)) and (root := task_verb(progressive["form"])):
        return root + words[progressive.end() :]
    if verb:
        return f"{verb} {words[0].lower() + words[1:] if _ARTICLE.match(words) else words}"
    if courtesies.is_pointer(words):
        for joint in _NEXT_ACTION.finditer(words):
            if is_task_verb(joint["verb"]):
                return words[joint.end() :]
    return words
