"""Facts that are stated outright: about the owner, about a decision, about someone's role."""

from typing import Literal

from openbrain.access.trust import Trust
from openbrain.readers.batch import Passage
from openbrain.readers.builtin import wording
from openbrain.readers.builtin.english import plain, topic
from openbrain.readers.builtin.notation import CAPITAL, either, pattern, phrases
from openbrain.readers.proposals import Fact
from openbrain.sources.item import Genre
from openbrain.text import changes
from openbrain.text.subject_line import bare_subject
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind

_ATTRIBUTE = either(
    """[home |mailing |postal ]address, birthday, (phone|mobile|cell)[ number], time[ ]zone,
    personal e[-]mail, pronouns, (wife|husband|partner|son|daughter|dog|cat)'s name, favo[u]rite _,
    (shoe|shirt) size, working hours, [job ]title, blood type"""
)
_MY = pattern(rf"^my [new ](?P<what>{_ATTRIBUTE}) (is|are)\b(?! (today|tomorrow|not|coming))")
_ONE_AT_A_TIME = {
    "home": phrases(f"^I [now ]live in, ^I['ve] moved to {CAPITAL}_, ^I'm based in"),
    "employer": phrases(f"^I [now ]work (at|for) {CAPITAL}_"),
}
_ABOUT_ME = phrases(
    r"""^I [always |generally |usually |much |strongly ]prefer (?!(the|this|that|it|your|not) )_ _,
    ^I [always |usually ]prefer (?!(this|that|it|yours|not)\b)_$,
    ^I'm (allergic|[a ](vegetarian|vegan)|left-handed|colo[u]r[-]blind|lactose|c[o]eliac),
    ^I (don't|never|can't) (eat|drink|drive|fly|(take|do) (meetings|calls)|work [on ]\w+days),
    ^I (always|usually|normally) (work|take|fly|book|start|leave|use|write|pick up)"""
)
_DECIDED = either(
    """(we|^I|the _)['ve| has] (decided|settled on), we['ve] (agreed (to|that|on)|chose[n]),
    it (was|has been) (decided|agreed), the decision is"""
)
_DECISION = phrases(
    rf"^[final ](decision|decided): _, (we're going|we'll go) with _, {_DECIDED}[:]( \S+){{3}}"
)
_ROLE = "(head|lead|manager|director|vp|president|chief|c(e|f|t|i|o)o|owner|chair|contact|engineer)"
_NEW_ROLE = either(
    f"""(is now|(is|will be) (our|the|your) new|is becoming) (_ ){{0,3}}{_ROLE},
    (has been|was|is being) (promoted to|appointed), now (leads|runs|heads|manages|reports to),
    (is taking|will take|will be taking|has taken|takes) over (as|from),
    (is joining|has joined|joins|joined|will join) (_ ){{0,3}}as,
    (is leaving|has left) the (company|team|firm), is (stepping down|retiring), has been named,
    (is replacing|will replace|replaces) {CAPITAL}_[ _] as, (starts|started) (_ ){{0,3}}as our"""
)
_ROLE_CHANGE = pattern(rf"(?P<who>{CAPITAL}_( {CAPITAL}_){{0,2}}) {_NEW_ROLE}\b")
_UNSURE = phrases(
    r"""if, unless, whether, maybe, might, perhaps, once, until, when, rumo[u]r, hypothetically,
    (not|\w+n't|never) [yet ][been ]decided, I (thought|think|heard)"""
)
_STANDING_ORDER = phrases(
    r"""^[please ](always|never(?! mind)|don't ever) _, ^(from now on|going forward),
    ^in [the ]future, (from now on|going forward)$,
    ^I [really |much ](prefer|hate|dislike|don't like) _,
    ^I( want|'d like) you to (always|never),
    ^(we|I) (always|never) (use|commit|push|deploy|write)"""
)
_CHOICE = phrases(
    """(let's|we'll|we're going to) (go with|use|stick (with|to)|switch to|standardi.e on) _,
    we're (switching|moving|migrating|sticking) (to|with) _, use ... (instead of|rather than) _"""
)
_OBJECTION = pattern(r"^((no|nope|actually|wrong|correction|that's (wrong|not right))(,|:| -) )+")
_HOW_IT_IS = phrases(
    "we (use|don't use|deploy|run|keep|call), (the|our|my) (_ ){1,3}(is|are|lives|runs|uses)"
)
_FOR_THIS_JOB = phrases(
    r"""for now, this time, here, that one, this one, ^_ [_ ](this|that|it)$, ^I _ [_ ](this|that),
    still, again, fail\w*, broken, wrong, line \d+"""
)
_VALUED = either(
    """price, quote, rent, fee, budget, launch[ date], go[-]live[ date], release date, deadline,
    closing[ date], kick[-]off, start date, cutover, audit"""
)
_PRICE_OR_DATE = pattern(
    rf"(_ ){{1,4}}{_VALUED}( (for|of) (_ ){{0,3}}_)? "
    r"(is[ now]|will be|[has ]moved|moves|[has ]slipped|goes|comes to|rises) "
    rf"|{CAPITAL}_ (_ )?[now ](launches|ships|goes live) "
)
_ASIDE = phrases("please, assume, rsvp, registration, feedback, today")
_CROWD, _MOST_WORDS = 12, 20
_PROJECT = phrases("project[s], launch, migration, rollout, release, redesign, renovation")


def find(passage: Passage, entries: tuple[Entry, ...]) -> list[Fact]:
    """Strangers' claims are left out, since no rule can tell which of them matter."""
    if passage.trust is Trust.STRANGER:
        return []
    found = []
    for sentence in passage.sentences:
        said = plain(sentence.text)
        if said.endswith(("?", ":")) or sentence.text.startswith(">"):
            continue
        fact = None if _UNSURE.search(said) else _fact(said, sentence.number, passage, entries)
        if fact := fact or _told_an_agent(said, sentence.number, passage):
            found.append(fact)
    return found


def _fact(said: str, number: int, passage: Passage, entries: tuple[Entry, ...]) -> Fact | None:
    text, subject = wording.statement(said), bare_subject(passage.item.title)
    if passage.trust is Trust.OWNER and (_ABOUT_ME.match(text) or _attribute(text)):
        return Fact(cite=[number], about="me", text=text, replaces=_replaced(text, entries))
    if (role := _ROLE_CHANGE.match(text)) and topic(role["who"]):
        return Fact(cite=[number], about="person", subject=role["who"], text=text)
    item = passage.item
    if item.genre is Genre.MESSAGE and not 0 < len(item.to) <= _CROWD and item.kind == "mail":
        return None  # an announcement is no topic of the owner's
    if _DECISION.search(said) and topic(subject):
        return Fact(cite=[number], about=_kind(passage), subject=subject, text=text, decision=True)
    short = len(text.split()) <= _MOST_WORDS and not _ASIDE.search(text)
    if short and _PRICE_OR_DATE.match(text) and topic(subject) and changes.valued(text):
        return Fact(cite=[number], about="topic", subject=subject, text=text)
    return None


def _kind(passage: Passage) -> Literal["project", "topic"]:
    """A thread's facts move to its project once it has one. A note may say that it is one."""
    item = passage.item
    named = item.genre is Genre.DOCUMENT and _PROJECT.search(f"{item.title} {item.path}")
    return "project" if named else "topic"


def _told_an_agent(said: str, number: int, passage: Passage) -> Fact | None:
    """What the owner tells an agent that still holds when the job in hand is over."""
    if passage.item.kind != "agent" or passage.trust is not Trust.OWNER:
        return None
    text, subject = wording.statement(_OBJECTION.sub("", said)), passage.item.title
    if not topic(text.partition(" ")[2]) or _FOR_THIS_JOB.search(text):
        return None
    if _STANDING_ORDER.search(text):
        return Fact(cite=[number], about="me", text=text)
    choice = bool(_CHOICE.match(text))
    corrects = _HOW_IT_IS.match(text) and (_OBJECTION.match(said) or ", not " in text)
    if (choice or corrects) and not _UNSURE.search(text):
        return Fact(cite=[number], about="topic", subject=subject, text=text, decision=choice)
    return None


def _attribute(text: str) -> str:
    """What the statement gives the one current value of, if anything."""
    if mine := _MY.match(text):
        return mine["what"].lower()
    return next((what for what, stated in _ONE_AT_A_TIME.items() if stated.match(text)), "")


def _replaced(text: str, entries: tuple[Entry, ...]) -> str:
    attribute = _attribute(text)
    for entry in entries:
        mine = entry.kind is Kind.FACT and entry.live and entry.page == layout.PROFILE
        if attribute and mine and entry.text != text and _attribute(entry.text) == attribute:
            return entry.id
    return ""
