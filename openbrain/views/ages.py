"""How old an entry is, and the ledger's records of what the owner has been shown."""

from datetime import date, timedelta

from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry

OLD_AFTER = timedelta(days=30)

LISTED = "listed"
"""The day on which an open loop was first left on its page for the owner to see."""
SHELVED = "shelved"
"""The day on which an open loop went to `archive/` unlisted. Kept while `today` tells of it."""
REVIEWED = "reviewed"
"""The day on which the owner last chose to leave an old loop as it is."""


def last_heard(entry: Entry) -> date | None:
    return max((cited.day for cited in entry.evidence), default=None)


def recorded(draft: Draft, what: str, key: str) -> date | None:
    """The day in a record of the ledger, if it has one."""
    try:
        return date.fromisoformat(draft.ledger.all(what).get(key, ""))
    except ValueError:
        return None


def last_active(entry: Entry, draft: Draft) -> date:
    """The latest of its dates, its evidence and the owner's edits of it."""
    days = [entry.due, entry.on, entry.snoozed, last_heard(entry)]
    days += (recorded(draft, "edited", f"{entry.id}:{part}") for part in ("status", "answer"))
    days.append(recorded(draft, REVIEWED, entry.id))
    return max(filter(None, days), default=recorded(draft, LISTED, entry.id) or draft.today)


def is_old(entry: Entry, draft: Draft) -> bool:
    return draft.today - last_active(entry, draft) > OLD_AFTER
