"""The words of a promise or request that say what is to be done, and by when.

The classifier has decided that there is a task. These frames only find where it starts.
"""

from collections.abc import Iterator
from typing import NamedTuple

from openbrain.readers.builtin.english import is_task_verb, task_verb
from openbrain.readers.builtin.notation import either, pattern, phrases
from openbrain.text import deadlines


class Errand(NamedTuple):
    action: str
    """It begins with a verb, unless no frame fitted and it is the whole clause."""
    due: str
    framed: bool = True


_FILLER = either(
    r"""please, pls, plz, kindly, also, just, then, now, still, first, maybe, perhaps, both, all,
    each, either, guys, um, uh, like(?=,), you know(?=,), (?!(app|rep|supp|comp)ly)\w+ly,
    go ahead and, (try|be sure) (to|and), make (sure|certain) (to|you),
    (attempt|remember|plan|aim|need|have|like|want|going) to, (don't|not) forget to, do my best to,
    be (able|willing|happy|glad|kind enough|so (kind|good) as) to, do me a favo[u]r and,
    (take|have|find|make) [a |the |some ](moment|minute|few minutes|time) (to|and),
    at your [earliest ]convenience, (when|if) you (get|have) (a _|time), see if (I|we|you) can,
    (mind|consider|be (up for|open to|interested in))(?= \w+ing)"""
)
_DO = rf",? ({_FILLER},? ){{0,4}}(?P<action>(?!\d)\w.*)"
_THING = "(?P<action>.+)"
_THE = "(the|your|a|an|those|these|that|this|some|all|both|two|three|his|her|their)"
_START = r"(^|(?<=,|;|:|\() ?|(?<=-|–|—) |\b(and|so|but|then|also) )"
_SUBJECT = r"(?P<action>(the|your|my|our|this|these|it|they|all|both)\b((?!,|:).){0,70}?)"
_DEED = r"(?P<deed>\w+ed|sent|paid|done|written)\b"
_YOUR_SAY = r"your (?P<deed>review|comments|feedback|input|thoughts|signature|approval|sign-off|ok)"
_WANTS = either(
    """need, needs, want, (like|love|appreciate)[ to (have|get|see|receive)| \\w+ing],
    (help|helpful|great|good|useful|possible) to (have|get|see), (waiting (for|on)|missing),
    (can|could|may) (I|we) [please ](get|have|see), look forward to receiving, grateful for,
    require, await, any chance of, trouble you for, could use"""
)
_WILL = either(
    r"""(I|we|my _|our _)[ also]('ll| shall| can| could| should), ill, (and|^) ?(will|shall|gonna),
    (I|we)('m|'re) (going|planning|aiming|hoping|supposed|happy) to, (I'm|we're) gonna, let me,
    (I|we) [still ](plan|intend|aim|hope|expect|promise[d]|agreed|need|have|want) to, I'd,
    ^(planning|aiming|hoping|going|happy) to, I'm working on, (I'm|we're)(?= \w+ing), action to"""
)
_ASKS = either(
    """(can|could|would|will|might) (you and _|you or _|your _|(_|the two) of you[ two]),
    (can|could|would|will|might) (you|u|someone), please, pls, plz, kindly, you to, why don't you,
    you( can| could| might| should| must|'d|'ll), (do you |^)mind, you said you'd,
    (possible(?! to get)|time|chance|reminder|able|ok|okay|willing) to, make sure (you|to),
    (don't forget|remember|be sure|you need|you were going) to,
    (if|that) you(?! have)[ (can|could|would)]"""
)
# Each frame comes with the verb that makes an action of a thing.
_PROMISES = (
    (rf"\b{_WILL}{_DO}", ""),
    (rf"\bI [still ](owe|promised) you {_THING}", "send"),
    (rf"(\byou('ll| should) (have|get|receive)|{_START}[you can ]expect) {_THING}", "send"),
    (
        rf"{_START}{_SUBJECT}('ll| should) (be (with you|ready|sent)|follow|reach you|go out)",
        "send",
    ),
    (r"^(?P<action>_( _){0,4}) (to follow(?! up)|coming)\b", "send"),
)
_REQUESTS = (
    (rf"\b{_ASKS}{_DO}", ""),
    (rf"\b{_SUBJECT}[ (could|can|must|should|(needs?|has|have) to)] be {_DEED}", ""),
    (rf"\bneed (?!(the|your|my|our) \w+ed\b){_SUBJECT} {_DEED}", ""),
    (rf"\b(attached|enclosed|here)[ is| are|'s|[ please] find] {_SUBJECT} for {_YOUR_SAY}", ""),
    (rf"\bfor {_YOUR_SAY},? (is|are|[please ]find) {_THING}", ""),
    (
        rf"^{_SUBJECT} [is |are ](needs?|requires?|awaiting|(waiting|ready) (for|on)) {_YOUR_SAY}",
        "",
    ),
    (rf"\b(need |^){_YOUR_SAY} [is (needed|required) ](on|for|of) (?!.*appreciated){_THING}", ""),
    (r"\b(need|appreciate) [your |some ](?P<action>help .+)", ""),
    (r"\bappreciate your (?P<action>\w+ing .+)", ""),
    (rf"^(what|all) (I|we)['ll] need [from you ][now |next ](is|are) {_THING}", "send"),
    (rf"\b(need|like|want) to know {_THING}", "let me know"),
    (rf"\b{_WANTS} [from you ][is ](?={_THE} ){_THING}", "send"),
    (
        rf"\b(I|we)['ll][ also] need[ to (get|see)] (?!to |you |it |(more )?time |from ){_THING}",
        "send",
    ),
    (rf"\bdo you have (?=a copy){_THING}", "send"),
    (
        r"(^|forget )(?P<action>(your|the) ...) ((is|are) [over]due|would be [_ ]appreciated)",
        "send",
    ),
    (rf"\b(let's|(can|could) we|we (need to|have to|should)){_DO}", ""),
)
_FRAMES = {
    promise: [(pattern(rule), verb) for rule, verb in frames]
    for promise, frames in ((True, _PROMISES), (False, _REQUESTS))
}

_BARE = pattern(rf"{_START}[{_FILLER},? ](?=(?P<action>_ .*|_$))")
"""With no frame, only a known verb shows a task: "Sending the map", "…, so order the gravel"."""

_NO_ACTION = phrases(
    r"""^(the|an?|my|our|your|this|that|I|we|you|it|and|or|if|for|to|in|on|at|as|is|are|with|not),
    ^(from|be|see(?! (if|whether|about))|note|need|want|like|think|know),
    ^find (?!out)...(attached|enclosed),
    ^find (the|our|my|an?) (latest|prior|current|revised|updated|draft|copy),
    ^(can|could|would|will|do you|how|what|who|there), ^(get|have) (a (chance|moment|minute)|time),
    ^give (me|us) (till|until), ^have (any|questions),
    ^(let (me|us) know|call|contact) ...(if you have|any questions)"""
)
_IS_ONE_HERE = phrases("^(have (?!to|any|been|no)_|go (over|through)|see (if|whether)|touch base)")
_HAS_AN_OBJECT = phrases("^_ (me|us|it|them|the|your|my|our|an?|this|these|both|up|out|to|with)")
_IS_DONE_TO_IT = phrases(
    r"^(_ ){1,4}(done|set up|put together|(?!attached|needed|requested|\w+eed)\w+ed)"
    r"(?=\W*\Z| (to|by|before|today|for|and|in) )"
)
"""As in "I need the form signed by Friday", where nothing is to be sent."""
_IN_TOUCH = pattern(r"^be (?=[back ]in touch)")
_INFLECTED = pattern(r"[be ](?P<form>\w{2,}(ing|ed))\b")
_ARTICLE = phrases("^(the|your|my|our|a|an|this|that|these|it)")
_ANOTHER_EVENT = pattern(
    r"\((?!by|before|due|no later)(_ ){2}((?!\)).)*\)"
    r"|(?<!if )\b(I|we|you|he|she|they) (\w\w+ed(?<!need)|sent|spoke|met|had)[ _] on _[ \d+]"
)
"""An aside or a look back, whose date is no deadline: "the list that we discussed on Friday"."""
_FOR_A_DATE = pattern(r"for (?!\w+day|tomorrow)")
_IS_NEEDED = phrases("ready, done, in time, finished, need[ed], due, back")
_CONDITION = phrases("if, unless, in case, assuming")


def find(clause: str, *, promise: bool) -> Errand:
    """The first action with a known verb or, failing that, the first with any."""
    found = list(_framed(clause, promise))
    best = max(found, key=lambda row: row[2], default=None)
    if best is None:
        return Errand(clause, _due(clause, 0), framed=False)
    return Errand(best[0], _due(clause, best[1]))


def _framed(clause: str, promise: bool) -> Iterator[tuple[str, int, bool]]:
    """Each action, where its frame starts, and whether its verb is known."""
    for frame, verb in _FRAMES[promise]:
        start = 0
        while start < len(clause) and (match := frame.search(clause, start)):
            start = max(match.start("action"), match.start() + 1)
            deed = match.groupdict().get("deed")
            action = _action(match["action"], task_verb(deed) if deed else verb)
            if not _NO_ACTION.match(action):
                yield action, match.start(), _has_a_known_verb(action)
    for match in _BARE.finditer(clause):
        action = match["action"]
        if match.start() == 0 and action.partition(" ")[0].endswith("ing"):
            action = _action(action, "")
        ordered = match.start() == 0 or _HAS_AN_OBJECT.match(action)
        if ordered and _has_a_known_verb(action) and not _NO_ACTION.match(action):
            yield action, match.start(), True


def _has_a_known_verb(action: str) -> bool:
    return is_task_verb(action.split()[0]) or bool(_IS_ONE_HERE.match(action))


def _action(words: str, verb: str) -> str:
    inflected = _INFLECTED.match(words)
    if inflected and not is_task_verb(inflected["form"]) and (root := task_verb(inflected["form"])):
        return root + words[inflected.end() :]
    if verb == "send" and _IS_DONE_TO_IT.match(words):
        verb = "get"
    if verb:
        return f"{verb} {words[0].lower() + words[1:] if _ARTICLE.match(words) else words}"
    return _IN_TOUCH.sub("get ", words)


def _due(clause: str, start: int) -> str:
    before = clause[:start]
    due = deadlines.find(_ANOTHER_EVENT.sub(";", clause[start:]))
    if not due and len(before.split()) <= 4 and not _CONDITION.search(before):
        return deadlines.find(before)
    # "Sign me up for 22 August" says when the course is, not when to sign up.
    return "" if _FOR_A_DATE.match(due) and not _IS_NEEDED.search(clause) else due
