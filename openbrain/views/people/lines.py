"""The generated parts of a person's page, and the one line that sums them up."""

import re
from collections.abc import Callable

from openbrain.text.clean import shorten
from openbrain.text.words import keywords
from openbrain.views.terms import EVERYDAY, keys_of
from openbrain.wiki import relations
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.page import WikiPage
from openbrain.wiki.people import People
from openbrain.wiki.regions import lines_in, plain

PROFILE, CONTACT, LOOPS, PROJECTS, DISCUSSED = REGIONS = (
    "profile",
    "contact",
    "loops",
    "projects",
    "discussed",
)
ROLE, PHONE, TIE, SUBJECTS = "Role", "Phone", "Tie", "Writes about"
DOMAIN, LAST_SUBJECTS = "Writes from", "Last discussed"
EARLIER_ROLE, EARLIER_FIRM = "Earlier role", "Earlier firm"
LONGEST_ABOUT = 160

_SPAN = re.compile(r", (?:in touch )?since \d{4}-\d\d-\d\d$")
_SUBJECT = re.compile(r'\d{4}-\d\d-\d\d: ([^"·]+?)(?: · |$)')


def values(page: WikiPage, allowed: Callable[[str], bool] = bool) -> dict[str, list[str]]:
    """Read the labelled lines. One that the owner typed outside a generated part comes first."""
    found: dict[str, list[str]] = {}
    for line in (
        *relations.owners_lines(page),
        *lines_in(page, PROFILE),
        *lines_in(page, PROJECTS),
    ):
        label, colon, value = plain(line).partition(": ")
        if colon and value and allowed(line):
            found.setdefault(label.capitalize(), []).append(_SPAN.sub("", value))
    for line in lines_in(page, DISCUSSED):
        if (subject := _SUBJECT.match(plain(line))) and allowed(line):
            found.setdefault(LAST_SUBJECTS, []).append(subject[1])
    return found


def about(labelled: dict[str, list[str]], told: str = "") -> str:
    """Say role, firm and tie, then what they deal with as far as it fits. `told` goes first."""
    role, firm, team, tie = (
        next(iter(labelled.get(label, ())), "")
        for label in (ROLE, relations.WORKS_AT, relations.PART_OF, TIE)
    )
    firm = firm or next(iter(labelled.get(DOMAIN, ())), "")
    if firm and keywords(firm) <= keywords(team):  # a fuller name of it
        firm, team = team, ""
    role = ", ".join(filter(None, (role, "" if keywords(team) <= keywords(role) else team)))
    usual = tie in ("", "Colleague", "Contact", "Outside contact")
    if usual and not role:
        role, tie = "Contact" if tie == "Outside contact" else tie, ""
    role = role or "contact" * bool(firm and not usual)
    job = " at ".join(filter(None, (role, firm)))
    parts = [told.rstrip("."), "" if usual else tie, job, "colleague" * (tie == "Colleague")]
    line = shorten("; ".join(filter(None, parts)), LONGEST_ABOUT)
    line = line[:1].upper() + line[1:]
    projects = keywords(" ".join(labelled.get(relations.WORKS_ON, ())))
    listed = (each for line in labelled.get(SUBJECTS, ()) for each in line.split(", "))
    subjects = [each for each in listed if not keywords(each) <= projects]
    labelled = {**labelled, SUBJECTS: subjects}
    lists = (("writes about", SUBJECTS), ("works on", relations.WORKS_ON))
    for opening, label in lists:
        joint = f"; {opening} " if line else f"{opening.capitalize()} "
        for value in labelled.get(label, ())[: 3 if label == SUBJECTS else 2]:
            if len(line + joint + value) <= LONGEST_ABOUT:
                line, joint = line + joint + value, ", " if label == SUBJECTS else " and "
    if not (subjects or projects or labelled.get(ROLE) or told):
        telling = (each for each in labelled.get(LAST_SUBJECTS, ()) if keys_of(each) - EVERYDAY)
        if last := next(telling, ""):
            line = shorten(f"{line}; last discussed “{shorten(last, 60)}”", LONGEST_ABOUT)
    return line


def telling_facts(draft: Draft, page: WikiPage) -> list[Entry]:
    """List the facts that say who they are: the owner's answers, then roles, newest first."""
    from openbrain.views.people.signatures import is_role

    facts = [e for e in page.entries.values() if e.kind is Kind.FACT and e.live]
    facts = [e for e in facts if not (e.unconfirmed or e.contests or e.agent)]
    answers = [e for e in facts if not e.evidence and e.on and draft.ledger.edited(e.id, "text")]
    roles = [e for e in facts if e.evidence and is_role(e.text)]
    return answers + sorted(roles, key=lambda fact: fact.evidence[-1].day, reverse=True)


def typed_description(people: People, page: WikiPage, description: str) -> str:
    """Return the description if it is the owner's, and not one that a new page gets."""
    title = people.title(page.path)
    usual = (*people.addresses.get(page.path, ()), f"What is known about {title}.", title)
    return "" if description in usual else description
