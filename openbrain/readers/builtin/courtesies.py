"""Wording that has the form of a promise or request, and leaves nobody owing anything."""

from openbrain.readers.builtin.notation import either, pattern, phrases

# What surrounds the act.
_ONLY_IF_NEEDED = either(
    r"""if (you|u)['d] (want|like|need|wish|prefer|have any|are interested),
    if (needed|necessary|required|desired), if (that|it) (helps|would help), otherwise,
    if (there's|there are|you have) (any|a problem), should you (have|need|wish|require),
    if (anything|something) (should|comes|changes|happens), ^[for |with ][any ]questions,
    if you (?!can\b|could|would|get a|have (a|time)|agree|don't mind|haven't).{1,160}(?=\splease),
    if for (some|any) reason, in case of, if (it|this|that) ...\bagain, ^comments or questions,
    any[ ]time$, if (this|that|it) isn't (the case|possible|correct|right), ^if (anyone|anybody)"""
)
_SMALL_PRINT = either(
    r"""^(to|for) (?!(me|my|our|the|be)\b)((?!you\b).){3,120}(?=\splease), doesn't work, no longer,
    in error, not the intended"""
)
_UNREAL = either(
    """if (I|we) (ever|had|were|could), some[ ]day, one of these days, hypothetically,
    (maybe|perhaps) (I|we), (don't|doubt) (think|know|believe), not sure (if|that|when|whether),
    why (would|should)"""
)
_A_STANDING_RULE = either("in [the ]future, from now on, going forward, next time")
_HEDGE = phrases(f"{_ONLY_IF_NEEDED}, {_SMALL_PRINT}, {_UNREAL}, {_A_STANDING_RULE}")
_REPORTED = pattern(
    r"""\b(said|says|wrote|writes|told _|asked[ _])[:|,] [that ]("|“)|^("|“|>)"""
    r"|\b(he|she|they) (said|says|asked|thinks?)\b"
)

# The action itself.
_POINTER = phrases(
    r"""^(note|refer|disregard|ignore), ^see(?! (about|(if|whether) ...\b(can|could|has|have))\b),
    ^find(?! (out|me|an?|your|someone)\b)"""
)
_GET_IN_TOUCH = either(
    """call, contact, e[-]mail, ring, ping, phone, text, reach out, get in touch, advise, ask,
    reply, let _ know, give _ a (call|ring|shout|buzz), drop me a _, direct, get back to (me|us),
    stop by, see me, tell me, notify"""
)
_IN_CASE = either(
    r"""(if|should) (you|u|there|anyone|anything)\b...\b(questions?|concerns?|problems?),
    (if|should) (you|u)['d] (need|require|want|like|wish|prefer|have any|disagree), if (I|we) can,
    if (there's|there are|anything|needed|necessary|not|otherwise), if you (don't|can't|are unable),
    if you have (trouble|comments|other|further), if (this|that|it) (isn't|doesn't|is a problem),
    (with |w/[ ]|for )(any|further|more|additional|[comments or ]questions?), (any|all) questions,
    any[ ]time, if (this|that|it) (causes|creates|presents), to find out (more|how),
    how (I|we) can help, how it goes, for [_ ](information|details|pricing)"""
)
_NO_VERB = either(
    """the, a, an, my, our, your, this, that, I, we, you, it, and, or, if, for, to, in, on, at, as,
    is, are, with, there, not, never, no, don't, always, rather,
    try not, only, likely, let's"""
)
_A_STATE = either(
    """be(?! in touch (with|on|by|next|tomorrow)| sure that),
    need, want, like, love, miss, prefer, afford, seem, feel, happen, care, become, end up,
    believe, imagine, guess, assume, suppose, think, know, hope, wish, understand, remember, forget,
    recall, hear, agree, trust, defer, consider, continue, remain, stay, wait, await, keep, stop,
    survive, live,
    have (to|no|on|[more ]time|been|limited|access|my (cell|phone|laptop))"""
)
_A_PLEASANTRY = either(
    """enjoy, accept (my|our), excuse, forgive, pardon, bear, thank, welcome, appreciate, have fun,
    have a (great|good|nice|wonderful|safe|happy|lovely), look forward, do (my|our) best,
    (give|send|pass) [on |along ][_ ](my|our) [_ ](best|love|regards|thanks|apologies),
    take (you|him|her) up on, tell (_ ){1,2}(hi|hello), get (some (rest|sleep)|well), relax, rest,
    take (care(?! of (?!yourself))|it easy|your time|note|your word)"""
)
_A_FIGURE_OF_SPEECH = either(
    """bet, admit, say, spare, blame, tell you what, let (you|him|her|them|it|this|that) (?!know)_,
    leave (it|that|this) (up )?(to|at), (start|begin) (by|with), put it (this|another) way,
    give you (an example|some (background|context)), cross that, make do,
    take (it|that) as, give (it|this|that) some thought, tell (I|we), call it a _, make a note,
    take a rain[ ]check, (add|mention|point out) that, introduce myself, explain($| why$),
    make the most, do (better|well|the same|the following), get (through|over it), pass$,
    pass (this time|on (the|this one)), give (me|us) (until|till|some time|a (couple|few)),
    (give|send) [me |us ]a (break|moment|minute|second|day|week)"""
)
_WHEREABOUTS = either(
    r"""join, attend(?!.* (for me|in my place)), plan on, work (from|remotely|at home),
    come(?! back to (you|me)| [and |to ](see me|fix|look)), (do|make) (\w+day|tomorrow|\d\S*$),
    take (_ ){1,3}off, take ...as [a ](vacation|leave), make it$,
    make it (to|on), get (back|home|in) (?!to|with|touch)_, get to the office,
    return (on|from|to the office),
    (take|get|catch) (the|an?) [_ ](train|flight|bus|plane|taxi|cab),
    (start|begin|finish|arrive|leave) (at|around), go (see|home|out)"""
)
_FINDING_A_TIME = "let _ know if ...\\b(works|suits|still (good|ok|okay))"
_A_WEB_PAGE = either(
    r"""click, visit(?! with), [un]subscribe, use, log[ ](on|in), (sign up|apply|shop) (now|today),
    ...\b((this|our|quick|short) survey|(this|the) link|address book|safe.senders?|browser),
    ...\b(privacy policy|(steps|instructions) below), call 1-8\d\d, (print|save) ...your records"""
)
_NO_TASK = phrases(
    rf"""{_GET_IN_TOUCH}\b.{{0,100}}\b{_IN_CASE}, {_NO_VERB}, {_A_STATE}, {_A_PLEASANTRY},
    {_A_FIGURE_OF_SPEECH}, {_WHEREABOUTS}, {_FINDING_A_TIME}, {_A_WEB_PAGE}"""
)
_A_CALL = either("(call|ring|phone|contact|see) (me|us), give (me|us) a (call|ring|shout|buzz)")
_SLIGHT = phrases(
    rf"""^{_A_CALL} (at|on \d\S*|on my|if), ^(talk|speak) (to|with) you, ^(catch up|see you),
    ^let (me|us) know($| what you think| your thoughts$| how (you|it|things)),
    ^let (me|us) know (if|when) (you|u|there|I|we|any\w*|this (helps|makes)),
    ^(discuss|talk|chat|meet)($| (then|later|soon|when|further|more)), {_A_STANDING_RULE},
    some[ ]time$, next year, eventually, at some point, as (needed|necessary|appropriate)$,
    as (they|it|things) (come|become|develop)s?"""
)
_BARE_CALL = phrases(f"^{_A_CALL}")


def is_hedged(words: str) -> bool:
    """Whether they make an offer, a daydream or a quotation of what is said with them."""
    return bool(_HEDGE.search(words) or _REPORTED.search(words))


def is_hedged_throughout(sentence: str) -> bool:
    return bool(_HEDGE.match(sentence) or _REPORTED.search(sentence))


def is_pointer(action: str) -> bool:
    """It only draws attention, as "see below" does."""
    return bool(_POINTER.match(action))


def is_empty(action: str) -> bool:
    """It is a pleasantry, a standing offer, a figure of speech or a state of affairs."""
    return is_pointer(action) or bool(_NO_TASK.match(action))


def is_slight(action: str) -> bool:
    """It is too vague to track unless it has a date."""
    return bool(_SLIGHT.search(action))


def is_a_call(action: str) -> bool:
    """Without a "please", "give me a call" is a way to sign off."""
    return bool(_BARE_CALL.match(action))
