"""Moving what is closed, past or dead to `archive/`. That changes neither status nor evidence."""

import re
from collections import defaultdict
from datetime import date, timedelta

from openbrain.run.consolidate.owners import is_the_owners
from openbrain.views.ages import LISTED, REVIEWED, SHELVED, is_old, last_heard, recorded
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.workspace import Workspace

CLOSED_DAYS = 14
"""How long a closed loop, an answered question or a replaced fact stays in sight."""
PAST_DAYS = 7
STALE_DAYS = 60
SHELVED_DAYS = 7
"""How long `today` tells of loops that went straight to the archive."""
ITEM_DAYS = 90

ROOM = {
    (layout.COMMITMENTS, layout.CLOSED): (CLOSED_DAYS, 15),
    (layout.QUESTIONS, layout.ANSWERED): (CLOSED_DAYS, 10),
    (layout.QUESTIONS, layout.STALE): (STALE_DAYS, 10),
    ("sources", "Finds"): (14, 15),
    ("sources", "Lately"): (14, 7),
    ("sources", "Claims"): (30, 10),
    ("sources", "Facts"): (90, 20),
    ("sources", "Decisions"): (90, 20),
}
"""By page or folder, and section: for how many days entries stay, and how many of the newest."""

_REF = re.compile(r"(?<![a-z])[a-z]+:[a-z2-7]{12}\b")


def shelve_dead_promises(draft: Draft) -> None:
    """An open loop can leave unasked only on its first night, before the owner has seen it."""
    for name in list(draft.ledger.all(SHELVED)):
        # Shelved on a day still to come: the clock was wrong, so the loop is judged again.
        if (recorded(draft, SHELVED, name) or draft.today) > draft.today:
            draft.ledger.remove(SHELVED, name)
            if shelved := draft.get(name):
                draft.put(layout.restored(shelved))
    listed = draft.ledger.all(LISTED)
    for entry in draft.entries(Kind.COMMITMENT):
        unseen = entry.live and entry.id not in listed and not is_the_owners(entry, draft)
        if unseen and is_old(entry, draft):
            draft.put(layout.archived(entry, draft.today))
            draft.ledger.set(SHELVED, entry.id, draft.today.isoformat())


def note_listed(draft: Draft) -> None:
    ledger = draft.ledger
    loops = {entry.id: entry for entry in draft.entries(Kind.COMMITMENT)}
    for name, entry in loops.items():
        if entry.live and name not in ledger.all(LISTED):
            ledger.set(LISTED, name, draft.today.isoformat())
    for what in (LISTED, REVIEWED):
        for name in ledger.all(what).keys() - loops.keys():
            ledger.remove(what, name)
    for name in list(ledger.all(SHELVED)):
        if _age(recorded(draft, SHELVED, name) or date.min, draft) > SHELVED_DAYS:
            ledger.remove(SHELVED, name)


def archive_the_past(draft: Draft) -> None:
    leaving, sections = [], defaultdict[tuple[str, str], list[Entry]](list)
    for entry in draft.entries():
        if _is_over(entry, draft):
            leaving.append(entry)
        elif _may_be_crowded_out(entry, draft):
            sections[entry.page, entry.section].append(entry)
    for (page, section), entries in sections.items():
        if limits := ROOM.get((page.partition("/")[0], section)):
            days, most = limits
            entries.sort(key=lambda entry: (_settled(entry, draft), entry.id), reverse=True)
            leaving += (e for e in entries[:most] if _age(_settled(e, draft), draft) > days)
            leaving += entries[most:]
    for entry in leaving:
        draft.put(layout.archived(entry, draft.today))


def delete_uncited_items(workspace: Workspace, draft: Draft) -> None:
    """Feeds and bulk mail would otherwise fill the archive. What the owner wrote or saved stays."""
    archive = workspace.archive
    before = workspace.settings.now() - timedelta(days=ITEM_DAYS)
    old = archive.find.expired(before)
    cited = {ref for text in draft.texts.values() for ref in _REF.findall(text)} if old else set()
    if unused := [number for number, ref in old if ref not in cited]:
        archive.items.delete(unused)


def _is_over(entry: Entry, draft: Draft) -> bool:
    if entry.kind is Kind.MEMORY:
        return entry.until is not None and entry.until < draft.today
    if not entry.evidence:
        return False
    if entry.kind is Kind.FACT and entry.until:
        return _age(entry.until, draft) > CLOSED_DAYS
    if entry.kind is not Kind.LOGISTICS or entry.page != layout.LOGISTICS:
        return False
    if entry.on and _age(entry.on, draft) > PAST_DAYS:
        return True
    if entry.status is not Status.OPEN:
        return _age(_settled(entry, draft), draft) > PAST_DAYS
    undated = not (entry.on or is_the_owners(entry, draft))
    return undated and _age(_settled(entry, draft), draft) > STALE_DAYS


def _may_be_crowded_out(entry: Entry, draft: Draft) -> bool:
    """Never an open loop or a line that the owner typed, nor one they changed and that holds."""
    if entry.kind is Kind.COMMITMENT:
        return bool(entry.evidence) and not entry.live
    if entry.kind is Kind.QUESTION:
        return bool(entry.evidence or entry.on)
    return not (is_the_owners(entry, draft) or entry.contests)


def _settled(entry: Entry, draft: Draft) -> date:
    """When it was last heard of, closed or answered."""
    edits = (recorded(draft, "edited", f"{entry.id}:{part}") for part in ("status", "answer"))
    noted = entry.on if entry.kind in (Kind.QUESTION, Kind.FIND) else None
    return max(filter(None, (last_heard(entry), noted, *edits)), default=draft.today)


def _age(day: date, draft: Draft) -> int:
    return (draft.today - day).days
