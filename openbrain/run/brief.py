"""The owner's brief as readers see it."""

import re

from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.wiki.draft import Draft
from openbrain.workspace import Workspace

REJECTIONS_SHOWN = 8


def brief_for_readers(workspace: Workspace, draft: Draft) -> str:
    """Without its empty sections, and with the entries that the owner last called not theirs."""
    brief = re.sub(r"(?m)^#+ .*\s*(?=^#|\Z)", "", workspace.brief()).strip()
    rejected = draft.ledger.all("rejected")
    latest = sorted(rejected, key=lambda name: (rejected[name], name))[-REJECTIONS_SHOWN:]
    entries = (entry for name in latest if (entry := draft.get(name)) and not entry.live)
    lines = [f"- {shorten(entry.text, 80)}" for entry in entries if not entry.unconfirmed]
    if lines:
        brief = "\n".join([brief, "", "## Rejected by the owner", *lines]).strip()
    return redact(brief)
