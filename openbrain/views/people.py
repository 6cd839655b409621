"""The head of each person's page: the last contact, and the loops that are open both ways."""

from collections import defaultdict
from datetime import date

from openbrain.sources.item import Origin
from openbrain.views.agenda import by_date
from openbrain.views.mirrors import mirrored, under
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Direction, Entry, Kind
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

LOOK_BACK = 50
"""How many messages are searched for one that passed between the owner and the person."""
_HEADINGS = {Direction.I_OWE: "I owe them", Direction.OWED_TO_ME: "They owe me"}


def refresh(workspace: Workspace, draft: Draft, people: People) -> None:
    loops = defaultdict[tuple[str, Direction], list[Entry]](list)
    for entry in sorted(draft.entries(Kind.COMMITMENT), key=by_date):
        if entry.live and entry.party and (path := people.page_for(entry.party)) != entry.page:
            loops[path, entry.direction].append(entry)
    for path, addresses in people.addresses.items():
        if path in draft.problems:
            continue
        page = draft.page(path)
        if not workspace.archive.items.never_held_any():
            contact = _last_contact(workspace, addresses)
            if contact or "contact" in page.regions:
                page.set_region("contact", contact)
        lines = []
        for direction, heading in _HEADINGS.items():
            mirrors = (mirrored(entry, path) for entry in loops[path, direction])
            lines += under(heading, [line for mirror in mirrors for line in mirror])
        typed = any(e.kind is Kind.COMMITMENT and e.live for e in page.entries.values())
        page.set_region("loops", lines[1:] if lines or typed else ["No loop is open."])


def _last_contact(workspace: Workspace, addresses: tuple[str, ...]) -> list[str]:
    settings, last = workspace.settings, dict[str, tuple[date, str]]()
    now = settings.now()
    for address in addresses:
        found = set[str]()
        for stored in workspace.archive.find.messages_with(address, LOOK_BACK):
            item = stored.item
            theirs = item.author.address == address and item.origin is not Origin.FORGED
            if item.at <= now and (theirs or item.origin is Origin.OWNER):
                who = "they" if theirs else "you"
                seen = (item.at.astimezone(settings.owner.zone).date(), stored.ref)
                last[who] = max(last.get(who, seen), seen)
                found.add(who)
            if len(found) == 2:
                break
    newest = sorted(last.items(), key=lambda pair: (pair[1], pair[0]), reverse=True)
    parts = [f"{who} wrote on {day} `{ref}`" for who, (day, ref) in newest]
    return [f"Last contact: {'; '.join(parts)}."] if parts else []
