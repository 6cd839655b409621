"""The word lists that the rules share."""

import re
from functools import lru_cache

from openbrain.text.calendar_words import MONTHS, WEEKDAYS
from openbrain.text.words import keywords, stem

_LIST_MARKER = re.compile(r"^(?:[-*+•–·]|\(?(?:\d{1,2}|[a-z])[.)]) ")


def is_list_item(sentence: str) -> bool:
    return bool(_LIST_MARKER.match(sentence))


def plain(sentence: str) -> str:
    """The sentence with straight apostrophes, and without list marker, heading mark or bold."""
    bare = _LIST_MARKER.sub("", sentence).lstrip("# ")
    return bare.replace("’", "'").replace("**", "")


_TASKS = """
    act add address adjust advise amend analyse analyze answer apply approve arrange ask assemble
    assess assign assist attach authorise authorize babysit bake book brief bring build buy
    calculate calendar call cancel chair change chase check choose circ circulate clarify clean
    clear close collect comment compare compile complete configure confirm connect consolidate
    consult contact convert coordinate copy correct countersign courier cover create cut decide
    delete deliver deploy deposit describe design determine dig discuss distribute do document draft
    draw drop e-mail edit email enable ensure enter escalate establish estimate evaluate examine
    execute expedite explain explore export extend fax fedex feed fetch figure file fill finalise
    finalize find finish fix flag follow format forward furnish gather generate get give grab grant
    hand handle help hire identify implement include incorporate indicate inform initial initiate
    input insert inspect install interview introduce investigate invite invoice issue itemize lead
    lend let line list load locate look mail make mark merge message migrate mock modify move
    negotiate nominate notarize notify nudge obtain order organise organize outline overnight own
    pack page pass patch pay phone pick ping place post prep prepare present print proceed process
    produce proof proofread propose provide publish pull purchase pursue push put quote raise reach
    read rebase recommend reconcile record redline redo referee refresh refund register reimburse
    release remind remit remove renew repair replace reply report request reschedule research resend
    reserve reset resolve respond restore return revert review revise rework rewrite ring route rsvp
    run scan schedule send set settle share ship shoot show sign sketch sort speak specify start
    submit suggest summarise summarize supply swap switch tag take talk tell terminate test text
    tidy track transfer translate transmit turn update upgrade upload validate venmo verify vet
    visit wire work wrap write
"""
TASK_VERBS = frozenset(_TASKS.split())
"""Verbs for something that one person can owe another."""

_BY_STEM = {stem(verb): verb for verb in sorted(TASK_VERBS, reverse=True)}
_IRREGULAR = {
    "approve": "sign-off ok",
    "bring": "brought",
    "buy": "bought",
    "do": "done",
    "find": "found",
    "give": "gave given",
    "make": "made",
    "pay": "paid payment",
    "review": "comments feedback input thoughts",
    "rewrite": "rewrote rewritten",
    "send": "sent",
    "sign": "signature",
    "speak": "spoke spoken",
    "tell": "told",
    "write": "wrote written",
}
_BY_FORM = {form: verb for verb, forms in _IRREGULAR.items() for form in forms.split()}


def task_verb(word: str) -> str:
    """The task verb behind a form such as "sending", "paid" or "signature", if there is one."""
    return _BY_FORM.get(word.lower()) or _BY_STEM.get(stem(word.lower()), "")


def is_task_verb(word: str) -> bool:
    """Also when it is done again or spelt with a hyphen, as in "re-issue" and "follow-up"."""
    verb = word.lower().strip(".,!?)")
    return not TASK_VERBS.isdisjoint((verb, re.sub("^re-?", "", verb), verb.partition("-")[0]))


_GENERIC = keywords(
    """send get give make take put go let know need want look like come back able keep find tell
    thing something anything everything one two new next last first time day week month year end
    today tomorrow tonight night morning afternoon evening eod cob asap soon later early possible
    good great sure yes well really still already please pls u ur folks guys way bit lot few copy
    whether attached see think use work help care handle fw fwd question quick sometime"""
    f" {' '.join(MONTHS)} {' '.join(WEEKDAYS)}"
)


@lru_cache(maxsize=4096)
def topic(text: str) -> frozenset[str]:
    """The stems that tell one task from another."""
    telling = re.sub(r"https?://\S+|\b\d+(?:st|nd|rd|th)\b", "", text)
    return frozenset(word for word in keywords(telling) - _GENERIC if len(word) > 1)


PAPERS = topic(
    """draft document doc agreement contract file form list report memo letter note comment change
    detail number information info exception attachment version revision feedback thought answer
    response update original signature review final following approval status issue pdf link
    direction advice guidance input"""
)
"""Nouns that could stand for any piece of work."""

_NO_DOCUMENT = re.compile(r"(?i)\.(?:png|jpe?g|gif|vcf|ics|p7s)$")


def documents(attachments: tuple[str, ...]) -> list[str]:
    """The files that were attached on purpose, unlike a signature's logo."""
    return [name for name in attachments if not _NO_DOCUMENT.search(name)]
