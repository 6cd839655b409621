"""The title of a commitment: a short imperative in the words of its sentence."""

import re

from openbrain.readers.builtin.english import PAPERS, topic
from openbrain.readers.builtin.notation import either, pattern, phrases
from openbrain.readers.builtin.wording import capitalised
from openbrain.text.clean import shorten

_WIDTH = 110

# What a title does without.
_ASIDE = re.compile(r" ?\((?!\d{3}\) )[^()]*\)")
_AFTERTHOUGHT = either(
    r"""so (that|I|we|you|it|they|he|she), since(?! \d), because, otherwise,
    as (soon as )?(I|we|it|he|she|they), as well$, as (discussed|agreed|requested), but, or (I|we),
    in order to, [and ]now that, if (possible|you can$), (I|we|he|she)'d [_ ]appreciate,
    (I|we)'d be [_ ](grateful|glad|thrilled|obliged),
    and [_ ](will|would|can|should), and _'ll, and (wanted|get back to|let you know|let's),
    [that |it ]would (help|be [_ ](great|helpful|appreciated)), [and ](tx|thx|thank(s| you)),
    (and (call|contact) _ )?if you have any, upon receipt,
    and let (me|us) know (if|what you think|your thoughts)"""
)
_AFTER_A_COMMA = (
    "(which|as|so|and (I|we|it)|I|we|you|it|or|that|if|assuming|coming|(will|would) you)"
)
_END_OF_TASK = pattern(
    rf",? {_AFTERTHOUGHT}\b|, {_AFTER_A_COMMA}\b|;|\((?!\d\d\d\))|:?( \w)?(?<!\(\d\d\d)\)"
    r"| (-|–|—)+ (?!\d)|--|—|\.\.|:? <?(https?|mailto):"
)
_PADDING = phrases(
    """please, pls, also, asap, as soon as possible, shortly, at your [earliest ]convenience,
    [at (the|your) ](earliest|(?<!the )latest)$,
    when you (get|have) (a (chance|moment|minute|sec)|[some ]time),
    ([a little ]later|sometime|early|first thing|ideally|hopefully|preferably|within)$"""
)
_LOOSE_END = pattern(r"(,? (and|or|about|to|at|if|from|ensure|make sure))*( |\.|,|:|!|\?)*\Z")
_GREETING = pattern(r"^[(hi|hello|hey) ]_(,|:| ?-+) (?=_ _ _)")
_PAUSE = re.compile(r",| (?:and|that|which|who|if|so as|based on) ")

# The wiki shows the person and the date beside the title.
_RECIPIENT = pattern(r"(?<=\w) [over ](to|for|from) (you|me|us|u)\b(?! (and|or|to)\b)")
_NEEDS_ITS_PERSON = phrases("^_ [back |up |out ]to (you|me|us), ^(make sure|introduce)")
_THE = "(a|an|the|your|my|our|some|his|her|their)"
_SENDS_TO_SOMEONE = pattern(
    rf"^(?P<verb>send|resend|forward|fax|e[-]mail|mail|provide|write|refund|bring) (me|us|you|u) "
    rf"(?={_THE} )"
)
_TIME = r"\d(\d|:)* ?(a\.?m|p\.?m)\.?"
_TIME_BEFORE = pattern(
    rf"\b[either ][(by|at|before) ][{_TIME} |first thing |later |sometime |[the ]end of ]\Z"
)
_TIME_AFTER = pattern(
    rf"['s( _){{1,2}}][\.? (morning|afternoon|evening|night|am|pm)\b]"
    rf"[,? at (noon|{_TIME}|\d\d?[:\d\d]\b(?!-))]"
    r"[ (my|your) time][ or (\w+day|tomorrow|this weekend)[ morning]]"
)
_ANOTHER_DAY = pattern(r" or [the ]\d")
_PART_OF_THE_TASK = pattern(r"(for|to) (?!(today|tomorrow|the end)\b(?!'s))")
_BOUNDS_A_PERIOD = pattern(r"\b(through|thru|from|since|starting[ in| on]|as of) \Z")

# Plainer verbs.
_MEANS_SEND = phrases(
    rf"^(get|shoot)(?= (me|us|you) {_THE} ), "
    r"^(get|have)(?= (?!back|a look)((?! and |ed to ).)* to (you|me)\b)"
)
_MEANS_CALL = pattern(r"^give (?P<who>_[ _]) a [quick ](call|ring|buzz|shout)\b")

# What only the rest of the message explains.
_LACKS_ITS_THING = phrases(
    """(?-i:it), them, the (attached|following|same),
    (this|that|these|those)($|(?= (to|for|with|and|in|on|out|up|over) )),
    ^_ to, ^discuss with, ^(call|ring|phone) _[ back| again]$, ^get (me|us) _$,
    ^_ (him|her)(?= to ), (information|details) below"""
)
_POINTS_AWAY = pattern(r" (based on|using) the (following _|_ below|below _)")
_STANDS_FOR_IT = pattern(
    r"^(?!let |tell |ask |call )(?P<before>_( _){0,3}?) "
    r"((?-i:it)|this|the attached( document| file)?)"
    r"(?=\Z| (to|for|with|by|out|up|over) )"
)
_LACKS_AN_OBJECT = pattern(r"^(?P<before>\w+)(?=\Z| (to|with) (?-i:[A-Z]))")
_FITS_ANY_SUBJECT = phrases("review, handle, discuss, check, read, look, take, work, pursue, help")
_ONLY_TALK = pattern(
    r"((call|ring|phone|advise|reply|respond|comment)[ _][ back| again]|let _ know"
    r"|(get back|talk|speak) (to|with) _)\Z"
)
_DO_IT = pattern(r"^do (it|so|this|that)\b")
_NOT_THE_MATTER = pattern(r"\"|“|”|^\[fwd?: |\]\Z|\.(pdf|docx?|xlsx?|pptx?|html?)\b")
_SUBJECT = re.compile(r" \([^(]*\)$|(?: about)? “[^”]*”")


def trimmed(action: str, due: str) -> str:
    """The task alone, without its date, its reasons and its courtesies."""
    text = _ASIDE.sub("", _undated(action, due))
    text = text.lower() if text.isupper() and len(text.split()) > 2 else text
    if (end := _END_OF_TASK.search(text)) and end.start():
        text = text[: end.start()]
    text = _MEANS_CALL.sub(r"call \g<who>", _MEANS_SEND.sub("send", text))
    text = _SENDS_TO_SOMEONE.sub(r"\g<verb> ", _PADDING.sub("", text))
    if not _NEEDS_ITS_PERSON.match(text):
        text = _RECIPIENT.sub("", text)
    text = _LOOSE_END.sub("", " ".join(text.split()).replace(" ,", ","), count=1)
    if len(text) <= _WIDTH:
        return text or action
    pauses = [pause.start() for pause in _PAUSE.finditer(text, _WIDTH // 3, _WIDTH)]
    return _LOOSE_END.sub("", text[: pauses[-1]], count=1) if pauses else shorten(text, _WIDTH)


def quoted(clause: str) -> str:
    """The clause itself, for a question or a task that is only implied."""
    text = re.sub(r"\?[?!]+", "?", _GREETING.sub("", clause))
    return shorten(text.rstrip(" .!:") or clause, _WIDTH)


def _undated(action: str, due: str) -> str:
    """ "Tomorrow" would soon be wrong, but "book a room for Friday" needs its day."""
    if not due or due not in action or _PART_OF_THE_TASK.match(due):
        return action
    before, _, after = action.partition(due)
    after = _TIME_AFTER.sub("", after, count=1)
    if _ANOTHER_DAY.match(after) or _BOUNDS_A_PERIOD.search(before):
        return action
    return _TIME_BEFORE.sub("", before, count=1) + after


def is_vague(action: str) -> bool:
    """Whether it cannot be understood without its context, like "send it" or "review"."""
    things = topic(action.partition(" ")[2])
    if action.lower().startswith("let "):
        things = topic(action.partition(" know")[2])
    return things <= PAPERS or bool(_LACKS_ITS_THING.search(action))


def with_subject(task: str, subject: str) -> str:
    """A task with the subject in the place of what it leaves out, or else after it."""
    about = _short(subject)
    if not topic(about) - topic(task) or not is_vague(task):
        return beside_subject(task, subject)
    task = capitalised(_DO_IT.sub("handle it", _POINTS_AWAY.sub("", task)))
    if _ONLY_TALK.match(task):
        return f"{task} about “{about}”"
    gap = _STANDS_FOR_IT.match(task) or _LACKS_AN_OBJECT.match(task)
    if gap and (_FITS_ANY_SUBJECT.match(task) or topic(about) & PAPERS):
        return f"{gap['before']} “{about}”{task[gap.end() :]}"
    return beside_subject(task, subject)


def beside_subject(text: str, subject: str) -> str:
    about = _short(subject)
    return capitalised(f"{text} ({about})" if topic(about) - topic(text) else text)


def _short(subject: str) -> str:
    return shorten(_NOT_THE_MATTER.sub("", subject.partition(" (")[0]).rstrip(" .!"), 60)


def without_subject(title: str) -> str:
    return _SUBJECT.sub("", title)
