"""What a sentence says about a commitment that already exists."""

import re
from enum import Enum, auto

from openbrain.readers.builtin.english import FINISHED, task_verb
from openbrain.readers.builtin.notation import either, pattern, phrases


class Signal(Enum):
    CANCELLED = auto()
    DECLINED = auto()
    POSTPONED = auto()
    PENDING = auto()
    CHASED = auto()
    DELIVERED = auto()
    RECEIVED = auto()
    ACCEPTED = auto()


_CANCELLED = phrases(
    r"""never[ ]mind, nvm, don't (bother|worry about), no need (to|for)(?! reply), ignore my,
    (scratch|scrap|disregard|forget[ about]) (that|the|it|my), off the hook, off your (list|plate),
    no longer (need\w*|necessary|required), (don't|not) need\w*\b...(any[ ]more|after all),
    won't (need|be needing), you can (skip|drop|forget), withdraw (the|my), called off, stop work,
    ^[please |just ](disregard|ignore this)($|(?=,)), ^actually,? don't worry(?=,),
    (I|we) don't need (it|them|that)$,
    we're covered, (it's|that's|is) (moot|cancel[l]ed), you don't (need|have) to _ (it|this|that),
    (found|got) someone else, (did|sorted|handled|found) (it|this|that) myself, stand down,
    ^[please ]hold off on, you can (ignore|disregard) (this|that|it|my)"""
)
_DECLINED = phrases(
    r"""(I |we |^|(?<=,\s))[really |just ](can't|won't be able to) (make it|do|help|take|commit),
    (I|we) can't accommodate,
    (I|we) won't be doing, (have|going|need) to (say no|decline|back out|pass(?! _ (on|along))),
    must (decline|say no), I'll pass$, count me out, no can do, turn (this|it) [_ ]down, but no$,
    don't have the (bandwidth|time|capacity), too much on my plate, I'd (love|like) to[,] but,
    I wish I could, I'd rather not, I'm withdrawing, not something I can, not the right person,
    I (can't|don't think I can)($|(?=,)), decided not to, ^sorry,? no$, afraid not,
    (that|this|it) (won't be|isn't) possible, not possible for me, (have|going|need) to bow out,
    I'm not (able|in a position) to (help|take|commit|do),
    (that|this) (won't|doesn't) work for me, sit (this|that) [one ]out, and can't$"""
)
_POSTPONED = phrases(
    r"""instead, rather than, slip[s|ped|ping] [_ ]to, delay\w*, postpon\w+, extension, sooner,
    (push|mov|bump|stretch|shift|extend|reschedul)\w* (_ ){0,6}(to|until|till), more (days?|time),
    (new|revised) (date|deadline|target), eta, running (late|behind), (days?|weeks?) late,
    (take|have|give me|not|won't _ _) (until|till), make (that|it) \w+day, now (due|set|expect\w*),
    (is|works) (fine|ok|okay|realistic), works too, too (soon|tight),
    \w+day (works|is better), change of plans?,
    won't (_ ){1,3}(before|until|till), at the earliest, realistically, more like, more likely,
    (it|that|this)'ll [now |probably |have to ]be (the \d\w+|\w+day|next _), behind schedule,
    (would|is) _[ _] [be ](all right|alright|ok|okay|acceptable),
    (?<=,\s)not (today|tomorrow|\w+day|the \d+\w\w)"""
)
_PENDING = phrases(
    r"""still (\w+ing|in|with|on|need|owe|have to|to come), (not|\w+n't|no|nothing)\b...\byet,
    haven't, hasn't, didn't, hadn't, isn't, aren't, wasn't, never (got|received|arrived),
    working on, looking into, in progress, halfway, to follow, not sure, don't know, no idea,
    the rest, first (few|half|part|batch), so far, partial,
    (almost|nearly|mostly|half|partly|partially) [_ ](done|finished|ready|there),
    (done|finished|ready) (except|apart from|other than), booked (solid|up|out), fully booked"""
)
_CHASED = phrases(
    """any (update|news|word|progress|luck), where('s| are), status (of|on), reminder, overdue,
    (following|checking) (up|in) on, (did|have) you (get|had|have) a chance, still waiting, nudge,
    (haven't|not) [yet ](received|seen|heard|got), bumping"""
)
_ENCLOSED = either(
    r"""(?<!the )(?<!be )(attached|enclosed), (see|find) the attached, the attached (is|are),
    attaching, in [the ]attachment, as (promised|requested), to answer your question,
    there you go$,
    here('s| are| you go| it is| they are)(?! (the thing|what|why|how|where|an? [_ ]update)),
    I'm (fo[r]warding|sending|returning), (is|are) below,
    ^with my (changes|comments|edits|revisions),
    (put|left|stuck|popped) (it|them|the _) (on your (desk|chair)|in [_ ](mail|post))"""
)
_TICKED_OFF = (
    r"^[_: ]((?!(need|want|get|have|like|please|not|be)\w* )_ ){1,4}"
    r"(sent|done|finished|submitted|paid|signed)($|(?= to ))"
)
_DELIVERED = phrases(
    rf"""{_ENCLOSED}, (I|we)['ve] [just |already |finally |also ]{FINISHED},
    (^|(?<=,|;|:|-) )((ok|okay|all|just|already|finally|yes|yep),? )*{FINISHED}(?! (by|from)\b),
    (\w+'s|are|was|were|been) [now |all |just |finally ]({FINISHED}|ready|complete|live),
    (\w+'s|are) (in|up)($|(?=:)), (is|are) up (in|on|at), (is|are) on (its|their) way,
    (is|are) [now ](in|on) (the|your|our|this) [_ ](folder|drive|inbox|mail|post|desk|portal|wiki),
    (?<!I )(?<!we )(went|has gone) (out|off|through),
    {FINISHED} (this morning|yesterday|today|just now|last night),
    ^_( _){{0,3}}: https?, {_TICKED_OFF}, (\w+'s|\w+'re) (in your inbox|gone to you),
    got (_ ){{1,4}}(off|out) to, ^[I ]just did$, ^all set, (we|you)'re all set,
    they're (in|up)$, went in(?! an? ), (is|are) (back (in|on|at) your|on (the|your) calendar),
    ^_( _){{0,2}} below$"""
)
_JUST_TALK = r"(update|note|remind|patience|reply|heads|[e][-]mail|message|offer|call|time|help)"
_RECEIVED = phrases(
    f"""(^|I |we |just )(got|received) (the|your|it|them), arrived, received($|(?=,)),
    came through,
    (these|they|it|this) looks? (great|perfect|fantastic|lovely), what I (needed|wanted),
    thank(s| you)[ so much| again] for (sending|getting|fixing|doing),
    thank(s| you)[ so much| again] for (the|your)(?! [_ ]{_JUST_TALK})"""
)
_ACCEPTED = phrases(
    r"""will do, (^|I'm |ok |(?<=,|\.) )on it, (?<!no )can do, sure thing, no problem, np,
    ^(yes|yep|yup|yeah|sure|ok|okay|absolutely|certainly|gladly|deal|alright)($|(?=,|\.| -| sure)),
    of course($|(?=,)), (happy|glad) to, consider it _, leave (_ ){1,4}(with|to) me, count me in,
    you got it, I've got (this|it), \w+'s (on me|mine|doable), roger that,
    ^I can (come|do|make it), be delighted, (should|will) be (doable|fine), ^noted"""
)
_NOT_SO_YET = phrases(
    r"""(once|when|after|until|if|as soon as|before) (_ ){0,5}(\w+'s|\w+'ve|are|been),
    (\w+'ll|will|should|would|could|must|to) (be|have|get), make sure, whether, ^if, never, almost,
    thought, think, hope, forgot, meant"""
)
_NOT_ABLE = "((won't|not going to) be able|unable|(not|no longer) able)"
_UNABLE = pattern(rf"\b(I|we)['m|'re| really| just] (can't|{_NOT_ABLE} to) (?P<verb>_)")
_A_DEED = pattern(
    r"(^|\b(I|we)['ve] |\b(was|were|been|went ahead and) |^(?!get|need|have|want)_ (?=_$))"
    r"[just |already |finally |now |also ](?=(?P<form>_))"
)
_BY_SOMEONE = pattern(
    r"(?P<who>\w+)[ _] [has ][just |finally ](sent|paid|delivered|returned|finished|fixed|signed)\b"
)
_PAST = pattern(
    r"\w+ed|sent|paid|gave|given|told|found|done|wrote|written|read|made|bought|brought"
)
_OTHER_TIME = phrases("the wrong, last (year|time)(?!'s)")
_FOR_NOW = phrases("until, till, yet, without, before, unless, today, tonight, right now, by")
_HANDS_OVER = phrases(_ENCLOSED)

_PATTERNS = {
    Signal.CANCELLED: _CANCELLED,
    Signal.POSTPONED: _POSTPONED,
    Signal.DECLINED: _DECLINED,
    Signal.CHASED: _CHASED,
    Signal.PENDING: _PENDING,
    Signal.ACCEPTED: _ACCEPTED,
}
_OVER = {Signal.DELIVERED: _DELIVERED, Signal.RECEIVED: _RECEIVED}


def find(sentence: str) -> frozenset[Signal]:
    """The signals in a `plain` sentence. What is asked, denied or still ahead is not done."""
    found = {signal for signal, rule in _PATTERNS.items() if rule.search(sentence)}
    if _FOR_NOW.search(sentence) and (Signal.DECLINED in found or _UNABLE.search(sentence)):
        found = found - {Signal.DECLINED} | {Signal.POSTPONED}
    found |= {signal for signal, rule in _OVER.items() if _has_happened(rule.search(sentence))}
    return frozenset(found)


def _has_happened(match: re.Match[str] | None) -> bool:
    if match is None or (sentence := match.string).endswith("?"):
        return False
    doubts = _PENDING.search(sentence) or _OTHER_TIME.search(sentence)
    return not (doubts or _NOT_SO_YET.search(sentence, 0, match.end()))


def reports(sentence: str, verb: str) -> bool:
    """Whether its author says that they have done that very thing: "I translated the lease"."""
    return any(
        _PAST.fullmatch(deed["form"])
        and task_verb(deed["form"]) == verb.lower()
        and _has_happened(deed)
        for deed in _A_DEED.finditer(sentence)
    )


def gives_credit(sentence: str, name: str) -> bool:
    """Whether it says that the person with this first name has delivered: "Tom sent the quote"."""
    deed = _BY_SOMEONE.match(sentence)
    return bool(deed and deed["who"] == name and _has_happened(deed))


def refuses(sentence: str, verb: str) -> bool:
    """Whether its author says that they cannot do that very thing, now or later."""
    unable = _UNABLE.search(sentence)
    return bool(unable and unable["verb"].lower() == verb.lower() and not _FOR_NOW.search(sentence))


def without_enclosing(sentence: str) -> str:
    """What is left when words such as "here is" and "left on your desk" are taken out."""
    return _HANDS_OVER.sub("", sentence)


def encloses(sentence: str) -> bool:
    """Whether something comes with it, as opposed to being reported as done."""
    return bool(_HANDS_OVER.search(sentence))
