"""Mail that reads like a request and is none: sales pitches and automatic replies."""

from openbrain.access.trust import Trust
from openbrain.readers.batch import Passage
from openbrain.readers.builtin.notation import phrases
from openbrain.sources.item import Genre

_PITCH = phrases(
    r"""(teams|companies|businesses|leaders|people|firms) like you[r|rs], the right person,
    (we|I) help (_ ){0,3}(teams|companies|businesses|leaders|founders|firms), top of your inbox,
    (\d\d|fifteen|twenty|thirty).min\w* (call|chat|demo|intro\w*|of your time|this|next|to show),
    (give me|have|spare|grab|find|worth) (\d\d|fifteen|twenty|thirty) min\w*, not interested\?,
    (book|schedule|arrange|free|quick|live) [a ](demo[nstration]|trial|consultation), limited.time,
    special offer, leading provider,
    act now, \d+% off, click here, unsubscribe, opt.out, reply .?stop, \{\{\w+\}\},
    dear (esteemed|valued|customer|friend|researcher), your (valuable|esteemed|eminent) _"""
)
"""Any one of these gives a pitch away."""
_SALES_TALK = phrases(
    r"""our [_ ](platform|solution|product|clients|customers|services?|software|tool), came across,
    (saw|noticed|see) [that ](you|your|_ is), reaching out, quick (q|call|chat|question), bumping,
    circling back, following up, calendar (hold|link), calendly, \d+[ ](%|x), roi, discount, free,
    pricing, case stud\w+, on the market, candidates?, profiles, exclusive, webinar, leads, boost,
    scal(e|ing), grow[th|ing], reserve, last chance, spots?, opportunity, no obligation"""
)
"""It takes three of these."""
_AUTOMATIC = phrases("^(automatic reply|auto.?reply|auto:|out of [the ]office|undeliverable)")


def is_noise(passage: Passage) -> bool:
    """An automatic reply, or a stranger who is selling something."""
    item = passage.item
    if _AUTOMATIC.match(item.title):
        return True
    if passage.trust is not Trust.STRANGER or item.genre is Genre.BULK:
        return False
    text = f"{item.title}\n{item.text}"
    talk = {match.lower() for match in _SALES_TALK.findall(text)}
    return len(talk) >= 3 or bool(_PITCH.search(text) or "unsubscribe" in item.quoted.lower())
