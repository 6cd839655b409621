"""What is said to be unsettled, and the sentences that later settle it."""

import re

from openbrain.access.trust import Trust
from openbrain.readers.batch import Passage
from openbrain.readers.builtin import wording
from openbrain.readers.builtin.english import plain, topic
from openbrain.readers.builtin.notation import either, pattern, phrases
from openbrain.readers.proposals import Answer, Question
from openbrain.sources.item import Genre
from openbrain.text.subject_line import bare_subject
from openbrain.wiki.entries import Entry

_LABELLED = pattern(r"(open (question|issue)|unresolved|undecided|tbd|to decide): (?P<what>.+)")
_IN_DOUBT = either(
    """not sure[ yet], unsure, unclear, undecided[ on], haven't [yet ]decided[ yet], don't know yet,
    (need|have) to decide"""
)
_DOUBTED = pattern(
    rf"[(I|we)['m|'re] |it's ][still ]{_IN_DOUBT} "
    r"(?P<what>(whether|if|which|who|when|where) (?!(you|u|this|that|it's)\b).+)"
)
_LEFT_OPEN = pattern(
    r"(?P<what>...)(:| is| are| remains?) [still ]"
    r"(tbd|tbc|to be (decided|determined|confirmed)|undecided|up in the air)$"
)
_HEADING = phrases("^(open|unresolved) questions$")
_OPEN = phrases(
    r"""not sure, unsure, unclear, undecided, tbd, tbc, whether, if, maybe, might, perhaps, still,
    probably, (not|\w+n't)\b...\b(yet|decided|know|confirmed), open questions?, need to, please,
    to be \w+ed, (I|we)'ll (ask|check|find|look|decide|confirm), wonder\w*"""
)
_SETTLED = phrases(
    """decided, decision, confirmed, agreed, settled, go[ing] with, chose[n], picked, turns out,
    the answer, final, booked, approved, definitely"""
)
_STATED = phrases("is, are, will")
_QUESTION_WORDS = topic("settle decide open still sure")


def raised(passage: Passage) -> list[Question]:
    """The owner's own doubts, and what anybody they know labels an open question."""
    if passage.trust is Trust.STRANGER:
        return []
    subject = bare_subject(passage.item.title)
    place = "note" if passage.item.genre is Genre.DOCUMENT else "thread"
    why = (
        f"The {place} “{subject}” leaves this open."
        if subject
        else f"The {place} leaves this open."
    )
    found = []
    listing = False
    for sentence in passage.sentences:
        said = plain(sentence.text)
        listing = bool(_HEADING.match(said)) or (listing and not sentence.text.startswith("#"))
        text = said if listing and said.endswith("?") else _doubt(said, passage.trust)
        if topic(text) and not sentence.text.startswith(">"):
            text = wording.statement(text).rstrip("?") + "?"
            found.append(Question(cite=[sentence.number], text=text, why=why))
    return found


def _doubt(said: str, trust: Trust) -> str:
    if labelled := _LABELLED.match(said):
        return labelled["what"]
    if trust is not Trust.OWNER:
        return ""
    if doubted := _DOUBTED.match(said):
        return (
            re.sub(r"(?i)^if\b", "whether", doubted["what"])
            if len(topic(doubted["what"])) > 1
            else ""
        )
    if left := _LEFT_OPEN.match(said):
        return f"{left['what']}: still open" if topic(left["what"]) else ""
    return ""


def answer(passage: Passage, question: Entry) -> Answer | None:
    """A plain statement, made since the question was, that repeats most of its words."""
    cited = {evidence.ref for evidence in question.evidence}
    too_early = question.on is not None and passage.item.at.date() < min(
        (evidence.day for evidence in question.evidence), default=question.on
    )
    # The wiki's own questions, about contested facts or doubtful names, are the owner's to answer.
    if passage.trust is Trust.STRANGER or passage.ref in cited or too_early or len(cited) > 1:
        return None
    asked = topic(question.text) - _QUESTION_WORDS
    for sentence in passage.sentences:
        said = plain(sentence.text)
        if "?" in said or _OPEN.search(said):
            continue
        shared = asked & topic(said)
        settles = _SETTLED.search(said) and len(shared) >= max(min(2, len(asked)), len(asked) / 2)
        states = (
            _STATED.search(said)
            and len(shared) >= max(2, 0.75 * len(asked))
            and topic(said) - asked
        )
        if shared and (settles or states):
            return Answer(cite=[sentence.number], id=question.id, text=wording.statement(said))
    return None
