"""Choosing the sentences that say where a project stands, what was decided and what it costs."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from openbrain.text import changes
from openbrain.text.sentences import split
from openbrain.text.words import likeness
from openbrain.views.projects.conversations import Name
from openbrain.views.terms import EVERYDAY, keys_of
from openbrain.wiki.entries import Evidence

REACH = 4000
"""The characters of an item in which sentences are looked for."""
SHORTEST, RAMBLING, LONGEST = 6, 35, 48
"""In words."""
FEWEST_TERMS = 3
"""With fewer, as in "I am waiting for a response", a sentence does not say what it is about."""


def _any_of(listed: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(part.strip() for part in listed.split(','))})\b")


_PROGRESS = _any_of(
    r"""signed, executed, sent, prepared, spoke,
    approved, agreed, accepted, rejected, declined, received, delivered,
    filed, submitted, shipped, launched, finished, completed?, closed, confirmed, decided, passed,
    failed, cancell?ed, postponed, delayed, moved, slipp\w+, on hold, on track, blocked, waiting,
    pending, outstanding, ready, remains?, still, now, expects?, scheduled, offered, proposed,
    negotiating, terminat\w+, wants, is (?:live|done), needs? to be, starts?, due, found, so far"""
)
_PLAN = re.compile(r"(?i)\b(?:will|going to|plans? to|working on|\w+['’]ll)\b")
_DECISION = _any_of(
    r"""decided, decision(?: is|(?=:)), settled on,
    (?:we|they)(?:'re| are|'ll| will) go(?:ing)? with,
    (?:has|have|we|they|is|was|been) (?:now )?(?:agreed|approved|accepted|rejected|chosen?),
    signed off, (?:has|have) approval, we(?:'ll not| will not| won't)(?! have| be)"""
)
_UNSETTLED = _any_of(
    r"""if, unless, whether, once, until, when, why, not yet, yet to, maybe, might, would,
    must have, \w+n't been, not been, you have agreed"""
)
_FIGURE = re.compile(
    r"(?i)[$€£¥] ?\.?\d|\d ?(?:%|€|(?:percent|eur|usd|gbp|chf|million|billion|mm\w*|[kmg]wh?)\b)"
)
_CHATTER = _any_of(
    r"""thanks?, thank you, let me know, please, pls, attach\w+, enclosed, fyi, sorry, hope,
    call me, feel free, below, any questions, regards, e-?mail, voice ?mail, conference call,
    click, appreciate, following is, listing, as we discussed, I am back, touch base, lol,
    congrat\w+, out of the office"""
)
_BANTER = re.compile(
    r"(?i)!|[:;]-?[()]|\.\.\.|\b(?:I (?:guess|bet|wonder|don['’]t know)"
    r"|damn|hell|crap|kidding|haha|you guys|by the way)\b"
)
_ASKS_OR_SUPPOSES = re.compile(
    r"(?i)\b(?:if(?! any)|(?:can|could|would) you|here(?: is| are|['’]s)|forwarding)\b"
    r"|^(?:dear|send|call|give|see|make|check|be sure)\b"
)
_EXAMPLE = re.compile(
    r"(?i)\b(?:for (?:example|instance)|let['’]?s say|suppose|assuming|hypothetical\w*)\b"
)
_LEANS = re.compile(
    r"(?i)(?:(?:of|with|at|for) )?(?:it|this|that|these|those|they|their|them|he|his|she|her)\b"
    r"|(?:also|but|and|or|so|then|yes|no|ok|however|otherwise|therefore|second|third|for now"
    r"|probably|(?:to|in) answer|as I (?:said|mentioned|indicated))\b"
)
"""It means little without the sentence before."""
_NOT_PROSE = re.compile(
    r"://|www\.|\w@\w|<<|>>|[|{}\\]|=\d\d|\d{3}\W{1,2}\d{3}\W\d{4}|[?:]\W*$|^>|[-_=*]{3}"
    r"|^(?:Why|How|What) (?:should|would|do|does|did|is|are|can)\b"
    r"|^(?i:re|fwd?):|^\([^()]*\)\W*$"
)
_MARKUP = re.compile(r"#|[-*+] \[.\]")
_BULLET = re.compile(r"^(?:[-*+•]|\(?\d{1,2}[.)]) +")


@dataclass(frozen=True)
class Quote:
    evidence: Evidence
    worth: float
    """How much it tells someone who has not read the thread."""

    @property
    def is_decision(self) -> bool:
        said = self.evidence.quote
        return bool(_DECISION.search(said)) and not (
            _UNSETTLED.search(said) or _CHATTER.match(said)
        )

    @property
    def has_figure(self) -> bool:
        said = self.evidence.quote
        return bool(_FIGURE.search(said)) and not (
            _ASKS_OR_SUPPOSES.match(said) or _EXAMPLE.search(said)
        )


def statements(text: str) -> Iterator[str]:
    """Yield the sentences that state something and can stand alone on a page."""
    for sentence in split(text[:REACH]):
        said = _BULLET.sub("", sentence)
        words = said.split()
        prose = 2 * sum(word.isalpha() for word in words) >= len(words) and not said.isupper()
        whole = not (said[:1].islower() and said[-1] not in ".!")
        fits = prose and whole and SHORTEST <= len(words) <= LONGEST
        if fits and not (_NOT_PROSE.search(said) or _MARKUP.match(sentence) or _is_label(said)):
            yield said


def _is_label(said: str) -> bool:
    """A heading, a job title or a row of a list: mostly capitals, and no full stop."""
    initials = [word[0] for word in said.split()[1:] if word[0].isalpha()]
    return said[-1] not in ".!" and 2 * sum(map(str.isupper, initials)) > len(initials)


def worth(said: str, names: Sequence[Name], usual: frozenset[str] = frozenset()) -> float:
    """`usual` has the terms that recur in the matter."""
    keys = keys_of(said) - EVERYDAY
    return (
        min(len(keys), 6) / 4
        + min(len(keys & usual), 3) / 3
        - (0 if _reports(said) else 0.5 if _PLAN.search(said) else 1.25)
        - 2.0 * bool(_ASKS_OR_SUPPOSES.search(said) or _EXAMPLE.search(said))
        - 0.5 * (len(keys) < FEWEST_TERMS)
        - 2.0 * bool(_BANTER.search(said))
        + 1.0 * mentions(said, names)
        + 1.0 * min(2, len(_PROGRESS.findall(said)))
        + 1.0 * bool(_DECISION.search(said))
        + 0.5 * bool(_FIGURE.search(said))
        - 3.0 * bool(_CHATTER.search(said))
        - 1.5 * bool(_LEANS.match(said))
        - 0.75 * (len(said.split()) > RAMBLING)
        - 0.75 * bool(_UNSETTLED.search(said))
    )


def is_news(said: str, names: Sequence[Name]) -> bool:
    """Tell whether it names the matter, or tells of a step that was taken or is planned."""
    return _reports(said) or bool(_PLAN.search(said)) or mentions(said, names)


def _reports(said: str) -> bool:
    return any(sign.search(said) for sign in (_PROGRESS, _DECISION, _FIGURE))


def replacement(old: Quote, others: Iterable[Quote]) -> Quote | None:
    """Find a later sentence that gives another amount or date for the same thing."""
    was = old.evidence
    later = (new for new in others if new.evidence.day > was.day)
    return next((new for new in later if changes.replaces(new.evidence.quote, was.quote)), None)


def mentions(said: str, names: Sequence[Name]) -> bool:
    return any(map(keys_of(said).issuperset, names))


def best(
    quotes: Iterable[Quote], most: int, rank: Callable[[Quote], float], shown: Sequence[Quote] = ()
) -> list[Quote]:
    """Pick the best that say different things and come from different items, newest first."""
    listed = list(quotes)
    chosen: list[Quote] = []
    for quote in sorted(listed, key=rank, reverse=True):
        if len(chosen) == most:
            break
        said = quote.evidence.quote
        if not any(likeness(said, other.evidence.quote) > 0.5 for other in (*chosen, *shown)):
            chosen += [quote] * all(quote.evidence.ref != other.evidence.ref for other in chosen)
    return sorted(chosen, key=listed.index)
