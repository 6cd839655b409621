"""Adding a loop in the owner's own words, and correcting an entry."""

import re
from dataclasses import replace
from datetime import date
from email.utils import parseaddr
from itertools import count

from openbrain.actions.editing import editing
from openbrain.actions.loops import future_day
from openbrain.errors import UsageError
from openbrain.sources.item import Person
from openbrain.text.clean import one_line
from openbrain.text.words import fold, words
from openbrain.views.ages import REVIEWED
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Basis, Direction, Entry, Kind, Party, Status, entry_id
from openbrain.wiki.hand_edits import amend
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

LONGEST_TEXT = 2000
LONGEST_NAME = 320
_NOTHING = ("", "none", "never", "nobody", "-")


def add(
    workspace: Workspace, text: str, *, to: str = "", from_: str = "", due: str | date = ""
) -> Entry:
    """Open a loop that the owner owes `to` someone, or is owed `from_` someone.

    The same open loop is returned if it is there already, so a double click adds one.
    """
    with editing(workspace, "Add a commitment") as draft:
        blank = Entry(id=entry_id(Kind.COMMITMENT), text="", page=layout.COMMITMENTS)
        new = _changed(workspace, draft, blank, text, due or None, to or None, from_ or None)
        for old in draft.entries(Kind.COMMITMENT):
            if old.live and gist(old) == gist(new):
                return old
        names = (entry_id(Kind.COMMITMENT, "added", *gist(new), str(n)) for n in count())
        name = next(n for n in names if not (draft.get(n) or draft.ledger.forgotten(n)))
        amend(draft, replace(blank, id=name), new := layout.filed(replace(new, id=name)))
        draft.ledger.set(REVIEWED, name, draft.today.isoformat())
    return new


def edit(
    workspace: Workspace,
    prefix: str,
    *,
    text: str | None = None,
    due: str | date | None = None,
    to: str | None = None,
    from_: str | None = None,
) -> Entry:
    """Change what is given. An empty date or person takes it off. No reader changes it back."""
    if text is due is to is from_ is None:
        raise UsageError("There is nothing to change.", "Give --text, --due, --to or --from.")
    with editing(workspace, "Edit an entry") as draft:
        old = draft.find(prefix)
        if not old.two_sided and (to or from_ or (due and old.kind is not Kind.LOGISTICS)):
            raise UsageError(f"{old.id} is no loop.", "Only its text can be changed.")
        new = _changed(workspace, draft, old, text, due, to, from_)
        amend(draft, old, new := layout.restored(new) if new.status is Status.OPEN else new)
    return new


def _changed(
    workspace: Workspace,
    draft: Draft,
    entry: Entry,
    text: str | None,
    due: str | date | None,
    to: str | None,
    from_: str | None,
) -> Entry:
    if to is not None and from_ is not None:
        raise UsageError("A loop runs one way.", "Give --to or --from, not both.")
    if text is not None:
        if not 0 < len(text := one_line(text)) <= LONGEST_TEXT:
            raise UsageError(
                f"The text must have 1 to {LONGEST_TEXT:,} characters.", "Nothing was changed."
            )
        entry = replace(entry, text=text)
    if due is not None:
        day = _day(workspace, due)
        booking = entry.kind is Kind.LOGISTICS
        entry = replace(entry, on=day) if booking else replace(entry, due=day, wording="")
    if (who := to if from_ is None else from_) is not None and entry.two_sided:
        direction = Direction.I_OWE if from_ is None else Direction.OWED_TO_ME
        party = None if who.strip().lower() in _NOTHING else _party(workspace, draft, who)
        basis = Basis.ASKED if entry.kind is Kind.REPLY else entry.basis
        entry = replace(entry, direction=direction, basis=basis, party=party)
    return entry


def _day(workspace: Workspace, due: str | date) -> date | None:
    if isinstance(due, date):
        return due
    return None if due.strip().lower() in _NOTHING else future_day(due, workspace.settings.now())


def _party(workspace: Workspace, draft: Draft, typed: str) -> Party:
    """The person whom an address or a name stands for, among the pages and then the contacts."""
    if len(who := one_line(typed)) > LONGEST_NAME:
        raise UsageError(f"A name has at most {LONGEST_NAME} characters.", "Nothing was changed.")
    if len(set(re.findall(r"[^\s<>,;\"]+@[^\s<>,;\"]+", who.lower()))) > 1:
        raise UsageError(f"{who!r} names several people.", "Give one, and add a loop for each.")
    people, contacts = People(draft), workspace.archive.people.contacts()
    name, address = parseaddr(who) if re.search(r"\S@\S", who) else (who, "")
    if address := address.lower():
        page = people.page_of(address)
        known = next((contact.name for contact in contacts if contact.address == address), "")
        return people.party(Person(address, people.title(page) if page else name or known))
    known_people = {
        page: Party(people.title(page), next(iter(addresses), ""), page)
        for page, addresses in people.addresses.items()
    }
    wanted = set(words(who))
    for among in (known_people.values(), map(people.party, contacts)):
        fitting = {fold(p.name): p for p in among if wanted and wanted <= set(words(p.name))}
        if exact := fitting.get(fold(who)):
            return exact
        if len(fitting) > 1:
            names = ", ".join(sorted(party.name for party in fitting.values())[:5])
            raise UsageError(f"{who!r} could be {names}.", "Give the full name or the address.")
        if fitting:
            return next(iter(fitting.values()))
    return Party(who)


def gist(entry: Entry) -> tuple[str, ...]:
    """What two loops share if they are the same."""
    who = entry.party.address or entry.party.name if entry.party else ""
    return fold(entry.text), entry.direction, who, str(entry.due)
