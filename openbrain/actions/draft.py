"""Drafting a reply or a reminder from a template. Nothing is sent."""

import re
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote, urlencode

from openbrain.access.audience import Audience
from openbrain.access.visibility import Visibility
from openbrain.errors import OpenBrainError, UsageError
from openbrain.sources.item import Genre, Item
from openbrain.text.calendar_words import in_words
from openbrain.text.clean import one_line, shorten
from openbrain.views.terms import subject_of
from openbrain.wiki.entries import Direction, Entry, Evidence, Kind, Status
from openbrain.wiki.people import OWNER, People
from openbrain.workspace import Workspace

_ADDRESS = re.compile(r"[^\s@<>,;]+@[^\s@<>,;]+")


@dataclass(frozen=True)
class Letter:
    to: str
    """An address, or else a name."""
    subject: str
    body: str
    mailto: str
    """A link that opens it in the mail program."""


def draft(workspace: Workspace, prefix: str, audience: Audience) -> Letter:
    """A reply if the owner owes the loop or answer, and otherwise a polite reminder."""
    wiki = workspace.wiki.read()
    entry = wiki.find(prefix, Kind.COMMITMENT, Kind.REPLY, Kind.CANDIDATE)
    if not Visibility(workspace, audience, wiki).allows_entry(entry):
        raise OpenBrainError(f"No commitment has the id {prefix!r}.")
    if entry.party is None:
        side = "--to" if entry.direction is Direction.I_OWE else "--from"
        raise UsageError(
            f"{entry.id} names nobody to write to.", f"Run `openbrain edit {entry.id} {side} WHO`."
        )
    people = People(wiki)
    seen = [
        (cited, stored.item)
        for cited in entry.evidence
        if (stored := workspace.archive.items.get(cited.ref))
        if _was_exchanged(cited, stored.item, entry, people)
    ]
    cited = _to_quote(entry, [cited for cited, _ in seen])
    title = subject_of(seen[-1][1].title) if seen else ""
    subject = one_line(f"Re: {title}") if title else shorten(entry.text, 70)
    paragraphs = [
        f"Hi {_first_name(entry.party.name)}".strip() + ",",
        *([_quotation(cited)] if cited else []),
        _message(entry, wiki.today, quoted=bool(cited)),
        f"Thanks,\n{_first_name(workspace.settings.owner.name)}",
    ]
    body, address = "\n\n".join(paragraphs), entry.party.address
    address = address if _ADDRESS.fullmatch(address) else ""
    fields = urlencode({"subject": subject, "body": body.replace("\n", "\r\n")}, quote_via=quote)
    link = f"mailto:{quote(address, safe='@')}?{fields}"
    return Letter(address or entry.party.name, subject, body, link)


def _was_exchanged(cited: Evidence, item: Item, entry: Entry, people: People) -> bool:
    """Only what passed between the two may be quoted: never a note, or a third person's mail."""
    others = (*item.to, *item.cc) if cited.author == OWNER else (item.author,)
    return item.genre is Genre.MESSAGE and any(people.is_party(p, entry.party) for p in others)


def _to_quote(entry: Entry, seen: list[Evidence]) -> Evidence | None:
    """The sentence that opened it, or for a reminder the other side's own latest word."""
    theirs = [cited for cited in seen if cited.author != OWNER and cited.ref != entry.probably_done]
    promised = entry.direction is Direction.OWED_TO_ME and entry.basis == "promised"
    return theirs[-1] if promised and theirs else next(iter(seen), None)


def _quotation(cited: Evidence) -> str:
    who = "I" if cited.author == OWNER else "you"
    return f"On {in_words(cited.day)} {who} wrote:\n\n> {cited.quote}"


def _message(entry: Entry, today: date, *, quoted: bool) -> str:
    about = "" if quoted else f"About this: {entry.text.rstrip('.')}.\n\n"
    late = entry.is_overdue(today)
    if entry.status is Status.DONE:
        mine = entry.direction is Direction.I_OWE
        return about + ("This is now done." if mine else "Thank you for seeing to this.")
    if entry.direction is Direction.I_OWE:
        if entry.kind is Kind.REPLY:
            return f"{about}[Your answer]"
        by = in_words(entry.due) if entry.due and not late else "[day]"
        sorry = "Sorry that this is late. " if late else ""
        return f"{about}{sorry}I am on it, and will get back to you by {by}."
    if entry.kind is Kind.REPLY:
        return f"{about}Have you had a chance to think about this?"
    when = f"It {'was' if late else 'is'} due on {in_words(entry.due)}. " if entry.due else ""
    return f"{about}{when}Could you let me know where it stands?"


def _first_name(name: str) -> str:
    """Also from "Raman, Priya". An address or an initial makes no greeting."""
    surname, _, given = name.partition(",")
    given = "" if re.fullmatch(r"(?i) ?(jr|sr|i+|phd|md)\.?", given) else given
    parts = (part for part in (given or surname).split() if not part.endswith("."))
    first = next(parts, "")
    return "" if "@" in first or len(first) < 2 else first
