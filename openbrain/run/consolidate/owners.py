"""What the night must leave as the owner has it."""

from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry


def is_the_owners(entry: Entry, draft: Draft) -> bool:
    """They typed it, or have touched it since."""
    return not entry.evidence or draft.touched(entry)
