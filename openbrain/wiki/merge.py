"""The three-way merge of entries, behind stale copies, ticks in generated lists, undo and sync."""

from dataclasses import fields, replace
from typing import Any

from openbrain.wiki.entries import Entry

_LISTS = ("evidence", "leads", "notes")


def merged(base: Entry | None, ours: Entry | None, theirs: Entry | None) -> Entry | None:
    """`ours`, plus whatever changed from `base` to `theirs`. Where both changed, ours wins."""
    if ours == base:
        return theirs
    if base is None or ours is None or theirs is None:
        return ours
    values: dict[str, Any] = {}
    for name in (field.name for field in fields(Entry) if field.compare):
        was, mine, other = (getattr(entry, name) for entry in (base, ours, theirs))
        if name in _LISTS:
            kept = [part for part in mine if part in other or part not in was]
            values[name] = (*kept, *(p for p in other if p not in was and p not in mine))
        elif mine == was:
            values[name] = other
    if (ours.page, ours.section) != (base.page, base.section):
        values |= {"page": ours.page, "section": ours.section}
    return replace(ours, **values)
