"""The set phrases of a short reply: greetings, thanks, verdicts and delays."""

import re

from openbrain.readers.builtin.clauses import Clause
from openbrain.readers.builtin.english import topic
from openbrain.readers.builtin.notation import phrases

NOT_QUITE = phrases(
    r"""\w+n't, not, once, when, if, until, wish, hope, wrong, half, part of, except, almost,
    nearly, so far, yet, started"""
)
_GREETS = phrases("hi, hello, hey, dear, thanks, thank you, thx, regards, cheers, best")
_CONTACT_LINE = phrases(r"(fax|phone|tel|telephone|mobile|cell|office|direct)\W{1,4}\d+")
_COURTESIES = topic("thanks thank much help again regards hello hi dear")
_THANKS = phrases(r"^[(many|great|perfect)\W+](thanks|thank you|thx)")
_APPROVES = phrases(
    r"""^[(yes|ok|all)\W+](approved|confirmed|lgtm|signed off|go ahead|ship it)$, ^I approve,
    (looks?|(it|this|that)'s|^all) (good|fine|great|ok|okay|right|correct)[ (to|by|with) me]$,
    (fine|ok|okay) (by|with) me, no [further |more ](comments|changes|objections?|concerns)$"""
)
_PUTS_OFF = phrases(
    """((need|have|going) to|I'll|we'll|must) (push|postpone|delay|defer)( _){0,4} (to|until|till),
    (has|have|is|was) [been ](slipped|postponed|delayed|pushed[ back]) (to|until|till)"""
)


def puts_off(clause: Clause) -> float:
    """How surely it moves a date. The plain ways of saying so need no classifier."""
    return 1.0 if _PUTS_OFF.search(clause.text) else clause.acts.postpone


def approves(clause: Clause) -> bool:
    text = clause.text
    return bool(_APPROVES.search(text)) and not (text.endswith("?") or NOT_QUITE.search(text))


def is_courtesy(clause: Clause) -> bool:
    """A greeting, a name, a phone number or a bare "thanks". "Done" and "Looks good" are none."""
    if _CONTACT_LINE.match(clause.text):
        return True
    if approves(clause):
        return False
    final = max(clause.acts.receive, clause.acts.deliver)
    if _GREETS.match(clause.text) or not re.search("[a-z]{2}", clause.text.lower()):
        return len(clause.topic - _COURTESIES) <= 1 and final < 0.8
    return len(clause.text.split()) < 3 and final < 0.6


def only_thanks(said: list[Clause]) -> bool:
    return bool(_THANKS.match(said[0].text)) and all(map(is_courtesy, said))
