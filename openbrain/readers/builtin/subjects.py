"""What a message is about, for a title that would not make sense without it."""

from collections.abc import Iterator

from openbrain.readers.batch import Passage
from openbrain.readers.builtin import titles
from openbrain.readers.builtin.english import PAPERS, documents, topic
from openbrain.readers.builtin.notation import either, pattern, phrases
from openbrain.text.subject_line import bare_subject
from openbrain.text.words import STOP_WORDS

_ENOUGH = 2
"""A task with this many telling words needs no subject."""
_LEANS_ON_ITS_THREAD = phrases(
    r"""^(call|ring|contact|respond|reply|let|tell|ask|have)(?!.*about), him, her, them, this,
    ^(check|work|get|coordinate) with(?!.*about), these, those, below, above, following, per,
    as (you|we), a copy, changes"""
)
"""Its words may all be people's names, or point at what it does not say."""
_SAYS_NOTHING = topic(
    """step follow up followup hello hey hi fyi urgent important reminder request favor favour
    subject misc stuff couple catch checking touching base item action re journal daily untitled
    meeting call chat general random reply query etc"""
)
_WORD = rf"(?!{either(', '.join(sorted(STOP_WORDS)))}\b)_"
_LATER_WORD = rf"(?!\w+(ed|ly)\b|(seen|sent|done|gone|got|needs?|looks?|seems?|says?)\b){_WORD}"
_DETERMINER = "(the|your|my|our|an?|this|these|his|her|their)"
_THING = pattern(rf"\b{_DETERMINER} (?P<thing>{_WORD}( {_LATER_WORD}){{0,3}})")


def missing_from(task: str, passage: Passage, number: int) -> str:
    """The words that the task in sentence `number` lacks, or nothing if it stands alone."""
    own = topic(task.partition(" ")[2]) - PAPERS
    subject = bare_subject(passage.item.title)
    names = topic(" ".join(person.name for person in passage.item.people))
    if titles.is_vague(task) or not own - names:
        found = (subject, *_further(passage, number))
        return next((text for text in found if _telling(text) - names), "")
    named = own & _telling(subject)
    enough = _ENOUGH * 3 if _LEANS_ON_ITS_THREAD.search(task) else _ENOUGH
    return "" if named or len(own - names) >= enough or not _telling(subject) else subject


def _telling(text: str) -> frozenset[str]:
    return topic(text) - _SAYS_NOTHING


def _further(passage: Passage, number: int) -> Iterator[str]:
    """Where the subject line says nothing: a file, a forward's subject, or a thing spoken of."""
    yield from (name.rpartition(".")[0] or name for name in documents(passage.item.attachments))
    yield from (bare_subject(piece.title) for piece in passage.context)
    nearest = sorted(passage.sentences, key=lambda s: (s.number > number, abs(s.number - number)))
    earlier = (piece.text[:400] for piece in reversed(passage.context))
    for text in (*(sentence.text for sentence in nearest[:4]), *earlier):
        things = [match["thing"] for match in _THING.finditer(text)]
        if thing := max(things, key=lambda thing: len(_telling(thing) - PAPERS), default=""):
            yield thing if _telling(thing) - PAPERS else ""
