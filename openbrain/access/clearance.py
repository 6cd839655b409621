"""Telling a machine that shares only the wiki which of the cited items are public.

It cannot judge an item that it does not hold, and so would hide every entry from its agents.
"""

from openbrain.access.privacy import Privacy
from openbrain.wiki.draft import Draft
from openbrain.wiki.ledger import CLEARED
from openbrain.wiki.lines import REF
from openbrain.workspace import Workspace


def clear_for_others(workspace: Workspace, draft: Draft) -> None:
    """Record in the ledger each cited item that is public here, and the marks that it passed.

    A clearance lapses when the marks change, so one that is out of date hides and never shows.
    """
    privacy = Privacy(workspace, draft)
    pages = (path for path in draft.paths if not path.startswith("archive/"))
    cited = {ref for path in pages for ref in REF.findall(privacy.text_of(path))}
    named_after_private = filter(privacy.is_named_after_private, draft.entries())
    withheld = {each.ref for entry in named_after_private for each in entry.evidence}
    for ref in cited | draft.ledger.all(CLEARED).keys():
        if stored := privacy.item(ref):
            if ref in cited and ref not in withheld and not privacy.of_item(stored):
                draft.ledger.set(CLEARED, ref, privacy.marks.digest)
            else:
                draft.ledger.remove(CLEARED, ref)
