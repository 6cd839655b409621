"""Moving what is closed, past or dead to `archive/`. That changes neither status nor evidence."""

from collections import defaultdict
from datetime import date, timedelta

from openbrain.views.ages import LISTED, REVIEWED, SHELVED, is_old, last_heard, recorded
from openbrain.wiki import layout
from openbrain.wiki.bills import is_unpaid_bill
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.wiki.kinds import KINDS
from openbrain.wiki.lines import REF
from openbrain.workspace import Workspace

SHELVED_DAYS = 7
"""How long `today` tells of loops that went straight to the archive."""
ITEM_DAYS = 90

_ROOMS = {place: room for rules in KINDS.values() for place, room in rules.ageing.rooms.items()}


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
        unseen = entry.live and entry.id not in listed and not draft.edited_by_owner(entry)
        if unseen and is_old(entry, draft):
            draft.put(layout.archived(entry, draft.today))
            draft.ledger.set(SHELVED, entry.id, draft.today.isoformat())


def note_listed(draft: Draft) -> None:
    ledger = draft.ledger
    loops = {e.id: e for e in draft.entries() if e.kind is Kind.COMMITMENT or is_unpaid_bill(e)}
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
        elif KINDS[entry.kind].ageing.gives_way(entry, draft.edited_by_owner(entry)):
            sections[entry.page, entry.section].append(entry)
    for (page, section), entries in sections.items():
        if limits := _ROOMS.get((page.partition("/")[0], section)):
            days, most = limits
            entries.sort(key=lambda entry: (_settled(entry, draft), entry.id), reverse=True)
            leaving += (e for e in entries[:most] if _age(_settled(e, draft), draft) > days)
            leaving += entries[most:]
    for entry in leaving:
        draft.put(layout.archived(entry, draft.today))


def delete_uncited_items(workspace: Workspace, draft: Draft) -> None:
    """Delete old public finds that nothing cites. They can be fetched again, unlike all else.

    The clock of the run before must agree, so that one run with a wrong clock deletes nothing.
    """
    archive = workspace.archive
    now = min([workspace.settings.now(), *(run.started for run in archive.runs.recent(2))])
    old = archive.find.expired(now - timedelta(days=ITEM_DAYS))
    cited = {ref for text in draft.texts.values() for ref in REF.findall(text)} if old else set()
    if unused := [number for number, ref in old if ref not in cited]:
        archive.items.delete(unused)


def _is_over(entry: Entry, draft: Draft) -> bool:
    """Whether the ageing of its kind has run out. One that was moved off its page stays."""
    rules = KINDS[entry.kind]
    ageing = rules.ageing

    def past(day: date | None, days: int | None) -> bool:
        return day is not None and days is not None and _age(day, draft) > days

    if is_unpaid_bill(entry) and (entry.id in draft.ledger.all(LISTED) or not is_old(entry, draft)):
        return False  # only a bill that was long past when first read leaves unpaid
    if ageing.expires:
        return past(entry.until, 0)
    if not entry.evidence or rules.page not in ("", entry.page):
        return False
    if past(entry.until, ageing.after_replaced) or past(entry.on, ageing.after_its_day):
        return True
    if entry.status is not Status.OPEN:
        return past(_settled(entry, draft), ageing.after_closed)
    undated = not (entry.on or draft.edited_by_owner(entry))
    return undated and past(_settled(entry, draft), ageing.undated)


def _settled(entry: Entry, draft: Draft) -> date:
    """When it was last heard of, closed or answered."""
    edits = (recorded(draft, "edited", f"{entry.id}:{part}") for part in ("status", "answer"))
    noted = entry.on if entry.kind in (Kind.QUESTION, Kind.FIND) else None
    return max(filter(None, (last_heard(entry), noted, *edits)), default=draft.today)


def _age(day: date, draft: Draft) -> int:
    return (draft.today - day).days
