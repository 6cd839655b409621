"""Which pages there are, and where an entry belongs."""

import re
from dataclasses import replace
from datetime import date
from typing import Any

from openbrain.text.words import fold
from openbrain.wiki.entries import Basis, Direction, Entry, Kind
from openbrain.wiki.kinds import KINDS, Template

INDEX = "index.md"
LOG = "log.md"
TODAY = "today.md"
COMMITMENTS = KINDS[Kind.COMMITMENT].page
QUESTIONS = KINDS[Kind.QUESTION].page
LOGISTICS = KINDS[Kind.LOGISTICS].page
PROFILE = "profile.md"

CORE = {
    **{rules.page: rules.template for rules in KINDS.values() if rules.template},
    PROFILE: Template("profile", "Profile", "What is known about you, and the answers you gave."),
}
I_OWE, ASKED_OF_ME, WAITING_ON, CLOSED = CORE[COMMITMENTS].sections
ACTIVE, ANSWERED, STALE = CORE[QUESTIONS].sections

LOOP_HEADINGS = {Direction.I_OWE: "I owe them", Direction.OWED_TO_ME: "They owe me"}
"""Under which a person's page lists their loops."""

_KIND_OF_PAGE = {rules.page: kind for kind, rules in KINDS.items() if rules.page}
_FOLDER_TYPES = {
    "people": "person",
    "firms": "firm",
    "projects": "project",
    "topics": "topic",
    "sources": "source",
    "archive": "archive",
}


def template(page: str, title: str = "", description: str = "") -> Template:
    folder, _, name = page.removesuffix(".md").rpartition("/")
    title = title or name
    usual = f"Closed, past and dropped entries of {name}." if folder == "archive" else title
    return CORE.get(page) or Template(
        _FOLDER_TYPES.get(folder, "note"), title, description or usual
    )


def page_for(folder: str, name: str) -> str:
    """The path for a person, project, topic or source. Any name gives a safe one."""
    slug = "-".join(re.findall(r"[^\W_]+", fold(name)))[:60].strip("-") or "untitled"
    reserved = re.fullmatch(r"index|log|agents|claude|con|prn|aux|nul|(com|lpt)\d", slug)
    return f"{folder}/{slug}{'-page' if reserved else ''}.md"


def is_listing(page: str) -> bool:
    """An index or the log, which have no front matter and hold no entries."""
    return page == LOG or page.rpartition("/")[2] == INDEX


def typed_kind(page: str, *, boxed: bool) -> Kind | None:
    """What a list item with no id is on this page, if anything."""
    if boxed and (page == TODAY or page.startswith("people/")):
        return Kind.COMMITMENT
    if page in (QUESTIONS, TODAY) or page.startswith("archive/"):
        return None
    return _KIND_OF_PAGE.get(page, Kind.FACT)


def implied_by(page: str, section: str, values: dict[str, Any]) -> dict[str, Any]:
    """What standing in this section says about a commitment. It outranks the line's own words."""
    if page != COMMITMENTS:
        return {}
    if section in (I_OWE, ASKED_OF_ME):
        basis = Basis.PROMISED if section == I_OWE else Basis.ASKED
        return {"direction": Direction.I_OWE, "basis": basis}
    return {"direction": Direction.OWED_TO_ME} if section == WAITING_ON else {}


def direction_under(heading: str) -> Direction | None:
    """What this heading on a person's page says about the loops under it."""
    return next((way for way, name in LOOP_HEADINGS.items() if fold(name) == fold(heading)), None)


def section_named(page: str, heading: str) -> str:
    """The usual spelling of a heading, whatever its letter case."""
    known = CORE[page].sections if page in CORE else ()
    return next((name for name in known if name.casefold() == heading.casefold()), heading)


def filed(entry: Entry) -> Entry:
    """The entry in the section that its state calls for.

    One that the owner keeps on another page or under a heading of their own stays there.
    """
    rules = KINDS[entry.kind]
    if rules.section and entry.page == rules.page:
        usual = entry.section in ("", *CORE[entry.page].sections)
        return replace(entry, section=rules.section(entry)) if usual else entry
    return entry


def archived(entry: Entry, today: date) -> Entry:
    """The entry on the archive page of the month of its last evidence."""
    if entry.archived:
        return entry
    month = max((cited.day for cited in entry.evidence), default=entry.on or today)
    section = KINDS[entry.kind].archive_section
    return replace(entry, page=f"archive/{month:%Y-%m}.md", section=section)


def restored(entry: Entry) -> Entry:
    """An archived entry back on its page, if its kind is filed by its state."""
    rules = KINDS[entry.kind]
    if entry.archived and rules.section:
        entry = replace(entry, page=rules.page, section="")
    return filed(entry)


def order(entry: Entry) -> tuple[int, int, str]:
    """Where a new entry goes in its section: the nearest date first, and news newest first."""
    last = max((cited.day for cited in entry.evidence), default=date.max).toordinal()
    if KINDS[entry.kind].newest_first or entry.section == CLOSED:
        return (0, -last, entry.id)
    return ((entry.due or entry.on or date.max).toordinal(), last, entry.id)


def source_page(name: str) -> str:
    return page_for("sources", name)
