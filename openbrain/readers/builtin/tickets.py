"""A tracker's notifications: one commitment for each ticket that is assigned to the owner."""

import re

from openbrain.config.settings import Owner
from openbrain.readers.batch import Passage
from openbrain.readers.builtin.addressees import is_called
from openbrain.readers.builtin.loops import Loop
from openbrain.readers.builtin.notation import CAPITAL, pattern, phrases
from openbrain.readers.proposals import Opening, Update
from openbrain.sources.item import Person
from openbrain.text import deadlines
from openbrain.text.clean import shorten
from openbrain.text.subject_line import bare_subject

_KEY = re.compile(r"\b[A-Z][A-Z0-9]{1,9}-\d{1,7}\b|#\d{1,7}\b")
_WHO = rf"(?P<who>@?_[\._][ {CAPITAL}_])"
_ASSIGNED = pattern(
    rf"\b[re]assigned [... ]to {_WHO}"
    r"|\b(assigned you|you('ve been| were|'re) assigned|requested your review)\b"
)
_ASSIGNEE = pattern(rf"\bassignee: [...(→|->|=>) ]{_WHO}")
_FINISHED = phrases(
    r"""^(closed|merged|resolved) #\d+, (closed|resolved|completed|merged) (this|the) _,
    (was|been|is now) (closed|resolved|completed|merged), marked ...(done|complete|resolved),
    (status|resolution)[:] [...(to|→|->) ](done|closed|resolved|fixed)"""
)
_WITHDRAWN = phrases("unassigned you, you( were|'ve been) unassigned, not planned, won't (do|fix)")
_DUE = phrases("due, deadline, by")
_LABELS = re.compile(r"(?i)^(?:\[(?![A-Z0-9]+-\d)[^\]]*\] *|(?:\w+ ){0,2}assigned(?: to you)?: *)+")


def loop_for(passage: Passage, loops: list[Loop]) -> Loop | None:
    """The owner's commitment to the ticket that the notification is about."""
    keys = set(_KEY.findall(passage.item.title))
    for loop in loops:
        # Each repository has its own #12, so a bare number needs the thread as well.
        same_key = any(key[0] != "#" for key in keys.intersection(_KEY.findall(loop.text)))
        if loop.mine and (same_key or loop.is_in_thread_of(passage)):
            return loop
    return None


def assignment(passage: Passage, owner: Owner) -> Opening | None:
    cited = [s.number for s in passage.sentences if _goes_to_owner(s.text, owner)][:1]
    if not cited:
        return None
    due = ""
    for sentence in passage.sentences:
        if not due and _DUE.search(sentence.text) and (due := deadlines.find(sentence.text)):
            cited.append(sentence.number)
    title = _LABELS.sub("", bare_subject(passage.item.title))
    text = shorten(title or passage.sentences[0].text, 110)
    return Opening(cite=sorted(set(cited)), direction="i_owe", text=text, due=due)


def closure(passage: Passage, loop: Loop, owner: Owner) -> Update | None:
    for sentence in passage.sentences:
        if _WITHDRAWN.search(sentence.text) or _goes_to_owner(sentence.text, owner) is False:
            return Update(cite=[sentence.number], id=loop.id, change="dropped")
        if _FINISHED.search(sentence.text):
            return Update(cite=[sentence.number], id=loop.id, change="done")
    return None


def _goes_to_owner(sentence: str, owner: Owner) -> bool | None:
    """Whether the ticket goes to the owner, or None if the sentence assigns nothing."""
    match = _ASSIGNED.search(sentence) or _ASSIGNEE.search(sentence)
    if not match:
        return None
    who = (match["who"] or "you").strip("@.")
    handles = {address.partition("@")[0].casefold() for address in owner.emails}
    me = Person(name=owner.name)
    return who.lower() in ("you", *handles) or all(
        is_called(me, w) for w in re.split("[ ._-]+", who)
    )
