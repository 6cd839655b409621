"""Exact entries for Maya's wiki, and a check on its links."""

import posixpath
import re
from datetime import date
from urllib.parse import unquote

from openbrain.access.marks import Marks
from openbrain.actions.editing import editing
from openbrain.views.agenda import agenda
from openbrain.wiki import layout
from openbrain.wiki.entries import Direction, Entry, Evidence, Kind, Party, entry_id
from openbrain.wiki.ledger import CLEARED

PRIYA_PARTY = Party("Priya Raman", "priya@fernway.example")
PRIYA_PAGE = "people/priya-raman.md"


def entry(kind, text, page, heard="2026-03-02", author="Priya Raman", **values):
    name = values.pop("id", None) or entry_id(kind, text, heard)
    for key in ("due", "on", "until", "snoozed"):
        if key in values:
            values[key] = date.fromisoformat(values[key])
    cited = Evidence(date.fromisoformat(heard), author, text, f"mail:{name[2:]}aa")
    values.setdefault("evidence", (cited,))
    return layout.filed(Entry(id=name, text=text, page=page, **values))


def loop(text, *, theirs=False, party=PRIYA_PARTY, **values):
    direction = Direction.OWED_TO_ME if theirs else Direction.I_OWE
    page = layout.COMMITMENTS
    return entry(Kind.COMMITMENT, text, page, direction=direction, party=party, **values)


def fact(text, page="projects/atlas.md", section="Facts", **values):
    return entry(Kind.FACT, text, page, section=section, **values)


def put(maya, *entries):
    with maya.open() as workspace, editing(workspace, "Furnish") as draft:
        for each in entries:
            draft.put(each)
            for cited in each.evidence:  # as if another machine held the item
                draft.ledger.set(CLEARED, cited.ref, Marks(workspace.settings.private).digest)
    return entries


def get(maya, name):
    with maya.open() as workspace:
        return workspace.wiki.read().get(name)


def agenda_of(maya, **options):
    with maya.open() as workspace:
        return agenda(workspace, workspace.wiki.read(), **options)


def region(maya, path, name):
    found = re.search(rf"(?s)<!-- generated: {name} -->\n(.*?)<!-- end", maya.page(path))
    return found[1] if found else ""


def broken_links(maya):
    return [
        (path, target)
        for path, text in maya.pages().items()
        for target in re.findall(r"(?<!\\)\]\((?!https?:)([^\s)]+)", text)
        if not (maya.wiki / posixpath.dirname(path) / unquote(target)).exists()
    ]
