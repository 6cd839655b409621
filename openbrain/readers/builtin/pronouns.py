"""Pronouns, which mean nothing once a task has left its message."""

import re

from openbrain.readers.builtin.english import topic
from openbrain.readers.builtin.notation import either, pattern, phrases
from openbrain.text.words import STOP_WORDS

_OBJECT = pattern(r"^_ [you |me ](?P<pronoun>it|them)\b(?!')")
_PAYS = phrases("^(send|pay|transfer|wire|venmo|refund)")
_AMOUNT = re.compile(r"[$€£]\d+(?:[,.]\d+)*k?\b")
_THING = (
    rf"(the|your|my|our|a|an) (?P<thing>_( (?!{either(', '.join(sorted(STOP_WORDS)))}\b)_){{0,2}})"
)
_SPOKEN_OF = (
    pattern(rf"^{_THING} (is|are|has|have|needs?)\b(?! \w+ing)"),
    pattern(
        rf"\b(have|got|found|borrowed|attached[ is| are]|enclosed|here's|finished|drafted) {_THING}"
        r"($|(?=,| (and|for|from|in|on|at|here)\b))"
    ),
)
_MENTIONED = pattern(rf"\b{_THING}")
_PAPER = phrases(
    """(agreement|contract|draft|report|letter|memo|form|invoice|lease|deck|proposal|plan|quote)$,
    (amendment|list|presentation|spreadsheet|schedule|budget|slides|notes|figures|photos)$"""
)
_DO_SO = pattern(r"do (so|it|that)\b")
_WAS_ASKED = pattern(r"\b(ask(s|ed)|wants|needs|would like) (me to|that I|if I could) (?P<task>.+)")

_PERSON = pattern(r"\b(me|my|your|you(?!'| (guys|all|both|two)\b))\b")
_BEFORE_AN_OBJECT = pattern(r"(^_|\b(and _|to _|to|with|for|from|let|call|give|send)) \Z")
_SPEAKER = re.compile(r"\bI\b")
_OWN_THING = pattern(r"^(?P<verb>(?!tell|ask)_) your ")


def as_the_owner_says(task: str, creditor: str, *, promise: bool) -> str:
    """The task as an order to its debtor. `creditor` is a name, "them", or "me" for the owner."""
    possessive = {"me": "my", "them": "their"}.get(creditor, f"{creditor}'s")
    names = {"you": creditor, "your": possessive} if promise else {"me": creditor, "my": possessive}
    if promise and creditor == "me":
        names |= {"me": "you", "my": "your"}

    def renamed(match: re.Match[str]) -> str:
        word = match[0].lower()
        is_subject = word == "you" and not _BEFORE_AN_OBJECT.search(task, 0, match.start())
        after_i = word == "my" and _SPEAKER.search(task, 0, match.start())  # "When I get my copy"
        return match[0] if is_subject or after_i else names.get(word, match[0])

    return _OWN_THING.sub(r"\g<verb> the ", _PERSON.sub(renamed, task))


def explained(action: str, before: str) -> str:
    """The action with its "it" or "them" replaced by the one thing that `before` speaks of."""
    if _DO_SO.match(action) and (asked := _WAS_ASKED.search(before)):
        return asked["task"]
    pronoun = _OBJECT.match(action)
    if not pronoun:
        return action
    amounts = _AMOUNT.findall(before) if _PAYS.match(action) else []
    things = amounts or [found["thing"] for rule in _SPOKEN_OF for found in rule.finditer(before)]
    if not things:  # "I have been through the lease. I'll send it tomorrow."
        papers = (found["thing"] for found in _MENTIONED.finditer(before))
        things = list(dict.fromkeys(thing for thing in papers if _PAPER.search(thing)))
    if len(things) != 1 or not topic(things[0]):
        return action
    if not amounts and things[0].endswith("s") != (pronoun["pronoun"].lower() == "them"):
        return action
    return f"{action[: pronoun.start('pronoun')]}the {things[0]}{action[pronoun.end() :]}"
