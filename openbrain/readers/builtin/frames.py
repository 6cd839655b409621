"""The frames in which English promises and asks, and how binding each one is."""

import re
from typing import NamedTuple

from openbrain.readers.builtin.notation import CAPITAL, either, pattern


class Frame(NamedTuple):
    promise: bool
    points: int
    pattern: re.Pattern[str]
    """Its group `action` holds what is to be done or, beside a group `deed`, what it is done to."""
    verb: str = ""
    """For a frame that names a thing, the verb that makes an action of it."""


def _promise(points: int, rule: str, verb: str = "") -> Frame:
    return Frame(True, points, pattern(rule), verb)


def _request(points: int, rule: str, verb: str = "") -> Frame:
    return Frame(False, points, pattern(rule), verb)


_PLEASE = "(please|pls|plz|plse|pleas|pelase|plase|kindly)"
_AT_LEISURE = "(when|if) you (get|have) (a (chance|moment|minute|sec[ond])|time)"
_FILLER = either(
    f"""{_PLEASE}, also, just, then, now, still, first, gladly, happily, definitely, certainly,
    personally, quickly, possibly, maybe, probably, actually, both, all, two, guys, go ahead and,
    try (to|and), attempt to, be sure to, make sure (to|you), remember to, don't forget to, plan to,
    do my best to, be able to, do me a favo[u]r and,
    take (a (moment|minute|few minutes)|the time|some time) (to|and),
    at your [earliest ]convenience, {_AT_LEISURE}, perhaps, really, finally, hopefully, aim to,
    (have|find) [the |some ]time to, be (willing|kind enough|so (kind|good) as) to,
    be (up for|open to|interested in)(?= \\w+ing), see if (I|we|you) can"""
)
_DO = rf",? ({_FILLER},? ){{0,4}}(?P<action>(?!\d)\w.*)"
_THING = "(?P<action>.+)"
_THE = "(the|your|a|an|those|these|that|this|some|two|three|his|her|their)"
_START = r"(^|(?<=,|;|:|\() ?|(?<=-|–|—) |\b(and|so|but|then|also) )"
_WE = r"\b(I|we)"
_SUBJECT = r"(?P<action>(the|your|my|our|this|these|it|they|all|both)\b((?!,|:).){0,70}?)"
_DEED = r"(?P<deed>\w+ed|sent|paid|done|written)\b"

_INTENDS = either(
    """(I|we) (plan|intend|aim|hope|expect) to, (I'm|we're) (planning|aiming|hoping) to,
    (I|we) should(?= be able), ^(planning|aiming|hoping) to, my plan is to,
    (my|our) (secretary|assistant|colleague|lawyer|accountant)'ll, ^going to"""
)
_OFFERS = either("(I |we |and |^)should(?= have), I can, ((I'd|I'll) be |^)(glad|happy) to")
_IS_MY_PART = either(
    """action for me:, my (action[ item]|to[-]do)(:| is to), I'm [down |due |supposed ]to,
    I('m taking| took| have) (the|an) action to, (told|promised) (_ ){1,3}(I'd|I'll),
    I (promised|agreed)[ _] to, made a note to, I'll need until _ to"""
)
_ON_ITS_WAY = "(send|bring|give|deliver|prepare|[e]mail|forward|submit|pay|post|drop[p])"
_WILL = "('ll| should| ought to)"
_RECEIVE = "(have|get|receive|see(?= .* from (me|us)))"
_EXPECT = "[you can ](expect|count on[ having]|look for(?= my))"
_A_DELIVERY = rf"(?!(to|us|me)\b|[an? ][_ ]((time|fun|chance)\b|(call|invite|note) from {CAPITAL}))"
_ARRIVES = either(
    """be (with you|ready|done|finished|sent|delivered|[e]mailed|yours|paid|posted|fixed),
    be (returned|refunded|shipped|submitted|signed),
    be (in|on) your _, follow, reach you, go out, come to, land in your _"""
)
_PROMISES = (
    _promise(2, rf"(\bI([ also]'ll| shall| promise to| commit to)|^ill){_DO}"),
    _promise(1, rf"\b((we|our team)('ll| shall)|(I'm|we're) (going to|gonna)){_DO}"),
    _promise(
        2, rf"(^|(?<=,|;|-|–|—) )(will|shall|gonna)(?! (I|we|you|be|the|it|this|that)\b){_DO}"
    ),
    _promise(
        2, rf"\bI['m|'ve] ((?! (we|he|she|they|that) ).){{1,120}}? and (will|promise to){_DO}"
    ),
    _promise(2, rf"{_START}let me{_DO}"),
    _promise(2, rf"\b{_IS_MY_PART}{_DO}"),
    _promise(2, r"(^|and |then )I (?P<action>(let you know|(get|come) back to you)\b.*)"),
    _promise(2, rf"\bI [still ](need|have) to (?=(send|get|pay) (you|...\bto you)\b){_THING}"),
    _promise(2, rf"\bI [still ](owe|promised) you (?={_THE} (?!apolog)){_THING}", "send"),
    _promise(2, r"\bI'm working on (?P<action>\w+ing (.* )?(for|to) you\b.*)"),
    _promise(1, r"(^|, )(?P<action>((?!,).){4,80}?) is (on me|my job|mine)\b.*", "handle"),
    _promise(2, rf"\bcount on me for {_THING}", "provide"),
    _promise(1, rf"\b{_INTENDS}{_DO}"),
    _promise(0, rf"\b{_OFFERS}{_DO}"),
    _promise(0, rf"\bI['m] (?P<action>{_ON_ITS_WAY}[ing] .+)"),
    _promise(0, r"^(?P<action>_( _){0,4}) (to follow(?! up)|coming your way)\b.*", "send"),
    _promise(0, r"^(?P<action>sending (you|it|them|the) .+)"),
    _promise(0, rf"\byou{_WILL} {_RECEIVE} {_A_DELIVERY}{_THING}", "send"),
    _promise(0, rf"{_START}{_EXPECT} {_A_DELIVERY}{_THING}", "send"),
    _promise(0, rf"{_START}(?P<action>\w((?!,|:).){{1,80}}?){_WILL} {_ARRIVES}\b.*", "send"),
    _promise(1, rf"^{_SUBJECT}'ll follow (shortly|separately|(in a|under) separate).*", "send"),
)

_YOU = either(
    f"""you and _, you or (someone (on|in) your _|{CAPITAL}_), your (team|office|people), you, u,
    (one|either[ or both]|both) of you, y'all, someone"""
)
_NO_QUESTION_WORD = "(?<!what )(?<!why )(?<!how )(?<!when )(?<!where )(?<!who )"
_BE_SO_GOOD = "[ mind| consider| be (able|willing|happy|game) to| not forget to]"
_WONDERS = either(
    """any (chance|way), (do you |^)(think|reckon), hoping[ that],
    (wonder[ing|ed]|to (ask|see|know|check)) (if|whether)"""
)
_WOULD_PLEASE = "(appreciate[ it]|appreciated|great|helpful|useful|grateful|lovely|a big help) if"
_ASKS = either(
    f"""{_NO_QUESTION_WORD}(can|could|would|will|might) {_YOU}{_BE_SO_GOOD},
    {_WONDERS} you( can| could| might|'d), if you could, {_WOULD_PLEASE} you( can|'d),
    (may|can|could) I (ask|get|trouble) you to, (would|will) it be possible [for you ]to,
    (is it|it (would|might) be) possible for you to, (do|would) you have time [(_ ){{1,2}}]to,
    ^when can you(?= (send|get|have) ),
    are you [still ](able|good|ok|okay|willing) to, (^|do you )mind(?= \\w+ing),
    (I|we)['ll|'d] (need|like|want) [for ]you to, ^need you to,
    (I|we)('d|'d like to|'m|'re)? ask[ing] (that (you|everyone|all _)|you to),
    you're (asked|requested) to"""
)
_HINTS = either(
    """(wants|needs|would like|(counting|relying) on|leave it to) you to, ^see if you can,
    ^you (said you'd|were going to|promised to), (did|have) you (get|had|have) a chance to,
    appreciate your help (in|with)(?= \\w+ing), any chance of(?= \\w+ing),
    you're (down|supposed) to, you're (responsible for|in charge of)(?= \\w+ing)"""
)
_NUDGES = "why don't you|how about you|you['ll] [still ](need to|must)|hope [that ]you (can|could)"
_REMINDS = "(don't forget to|remember to|be sure to|make sure (you|to)|go ahead and)"
_MAY_I_HAVE = either(
    f"""{_NO_QUESTION_WORD}(can|could|may) (I|we) [please |possibly ](get|have|see|trouble you for),
    {_WONDERS} (I|we) (can|could) (get|have|see), possible to (get|have|see)"""
)
_NEEDS = rf"({_WE}['ll|('m|'re) going to] |^)[still |also |just ]need"
_WISHES = either(
    """((I|we)'d|^would) (like|love|appreciate)[ to (have|get|see|receive)| receiving],
    look forward to receiving, (I|we) want, (I'd|we'd) be grateful for,
    would [really ](help|be (great|good|helpful|useful)) to (have|get)"""
)
_A_QUESTION = r"(by|if|whether|wh(at|o|en|ere|ich)|how|the|your)\b"
_A_PAPER = (
    r"[_ ](_ ){0,2}(cop(y|ies)|list|summary|names|address(es)?|access to your|update|signed)\b"
)
_NO_THING = r"(?!to |[now ]is |your (help|support|patience|attention|cooperation)\b)"
_ENCLOSED = r"\b(attached|enclosed|attaching|here)[ is| are|'s|[ please] find]"
_YOUR_SAY = r"your (?P<deed>review|comments|feedback|input|thoughts|signature|approval|sign-off)\b"
_YOUR_VIEW = r"your (comments|feedback|input|thoughts|views?|advice|opinion) (on|about)\b"
_MIND_YOU = "(reminder:|don't forget[ that|,|:])"
_LACKING = "(waiting (for|on)|missing)(?= your | .* from you)"
_AWAITS = "([still ](needs?|requires?|awaits?)|(is|are) [still ](awaiting|(waiting|ready) for))"
_REQUESTS = (
    # The action is spelled out: "Could you sign the lease?"
    _request(3, rf"\b{_ASKS}{_DO}"),
    _request(2, rf"\b{_PLEASE}\.?{_DO}"),
    _request(2, rf"{_START}{_REMINDS}{_DO}"),
    _request(2, rf"\b({_HINTS}|reminder to){_DO}"),
    _request(2, rf"^(?P<action>\w.*)(,? {_PLEASE}|, (would|will|could|can) you)$"),
    _request(2, rf"^{_AT_LEISURE}{_DO}"),
    _request(1, rf"\b({_NUDGES}|your job is to){_DO}"),
    _request(0, rf"^you('ll|'re to)(?! (have|get|receive|find)\b){_DO}"),
    _request(0, rf"^if you can(?=.* (by|before) ){_DO}"),
    # The action is a participle or a noun: "I need the lease signed", "for your signature".
    _request(2, rf"(^(can|could) |\b{_WOULD_PLEASE} ){_SUBJECT}[ could| can] be {_DEED}"),
    _request(0, rf"\b(?=your ){_SUBJECT} (must|should|(needs?|has|have) to) be {_DEED}"),
    _request(1, rf"\b{_SUBJECT} (is|are) yours to (?P<deed>_)"),
    _request(2, rf"\b{_WOULD_PLEASE} you (?P<deed>\w+ed|sent|paid) {_THING}"),
    _request(2, rf"\bI need {_SUBJECT} {_DEED}"),
    _request(2, rf"{_NEEDS} your help (?=(with|on) ){_THING}", "help"),
    _request(2, rf"^{_YOUR_SAY} is (needed|required|requested) (for|on) {_THING}"),
    _request(2, rf"{_ENCLOSED} (?!for ){_THING} for {_YOUR_SAY}"),
    _request(2, rf"{_ENCLOSED} for {_YOUR_SAY}[ and _][,][ is| are] (?=(the|an?|my|our) ){_THING}"),
    _request(2, rf"\b{_SUBJECT} {_AWAITS} {_YOUR_SAY}"),
    # Only the thing is named: "I need the lease."
    _request(2, rf"(^|{_WE} )[still |just ]need to know (?={_A_QUESTION}){_THING}", "let me know"),
    _request(2, rf"\b{_MAY_I_HAVE} (?={_THE} ){_THING}", "send"),
    _request(2, rf"{_NEEDS} (?=your |.* from you|{_A_PAPER}){_NO_THING}{_THING}", "send"),
    _request(2, rf"\b{_WISHES} (?={_YOUR_VIEW}|{_A_PAPER})(?!to ){_THING}", "send"),
    _request(2, rf"\b(I|we)'d appreciate (seeing|getting|receiving) {_THING}", "send"),
    _request(2, r"^(?P<action>your (comments|feedback|input)...) would be [_ ]appreciated", "send"),
    _request(0, rf"{_NEEDS} (?=({_THE}|all|both) ){_NO_THING}{_THING}", "send"),
    _request(2, rf"\b(I'm |we're |^)still {_LACKING} {_THING}", "send"),
    _request(2, rf"^(what|all) (I|we) need [from you ]is (?={_THE} ){_THING}", "send"),
    _request(2, rf"^can I count on you for {_THING}", "provide"),
    _request(2, rf"^can I leave {_SUBJECT} with you$", "handle"),
    _request(0, r"^(?P<action>comments|feedback) (by|(is|are) due)\b.*", "send"),
    _request(0, rf"^(?P<action>your .+), {_PLEASE}$", "send"),
    _request(0, rf"\b{_WISHES} (?={_THE} .*\b(by|before|on my desk) ){_THING}", "send"),
    _request(0, rf"^({_MIND_YOU} |(?=your ))(?P<action>\w...) (is|are) (due|needed)\b.*", "send"),
    _request(2, r"^(?P<action>your ...) (is|are) [now |still ](overdue|outstanding)\b", "send"),
)

FRAMES = _PROMISES + _REQUESTS

_AFTER_A_VERB = f"({_THE}|me|us|it|them|my|our|up|out|in|over|together|off|for me|by|sure)"
_TERSE = either(
    rf"""(ask|tell|remind|send|e[-]mail|call) {CAPITAL}\w+(?!( _){{0,2}} (is|are|was|were|has)\b),
    (send|talk|speak) to, (get|check|coordinate|talk|speak) with"""
)
IMPERATIVE = pattern(
    rf"{_START}[({_FILLER}|do),? ](?!let me (?!know|have))"
    rf"(?=_ {_AFTER_A_VERB}\b|{_TERSE} )(?=(?P<action>.*))"
)
"""A request with no frame at all. It only looks ahead, so that a later clause is found too."""
