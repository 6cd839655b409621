"""Merging an export's wiki into this one. The two share no history to compare against."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

from openbrain.errors import OpenBrainError
from openbrain.wiki import files, layout, tombstones
from openbrain.wiki.draft import OWNED, Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.lines import REF
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError


def opened(texts: Mapping[str, str], folder: Path, today: date) -> Draft:
    """The export's wiki, if every page is one that can be written safely into `folder`."""
    for path, text in texts.items():
        if not files.is_safe(folder, path):
            raise OpenBrainError(
                f"The export has a page at {path[:200]!r}, which is no place for one in the wiki.",
                "Nothing was imported.",
            )
        try:
            files.decode(path, text.encode())
        except PageError as problem:
            raise OpenBrainError(
                f"In the export, {problem.cause}", "Nothing was imported."
            ) from None
    return Draft(texts, today)


def join_ledgers(ours: Ledger, theirs: Ledger) -> None:
    """The later date wins. A purge is not taken over, since this wiki's history never had it."""
    for line in theirs.text.splitlines():
        what, key, value, *_ = [*line.split(), ""]
        if what != tombstones.PURGE:
            ours.set(what, key, max(ours.all(what).get(key, ""), value))


def less_forgotten(theirs: Draft, present: Ledger, refs: set[str]) -> Draft:
    """Their wiki once the tombstones of both are applied. `refs` are the items that stayed out."""
    if not tombstones.lacks(theirs.ledger, present):
        return theirs
    for ref in refs.intersection(REF.findall("\n".join(theirs.texts.values()))):
        present.forget(ref)
    return Draft(tombstones.applied(theirs.texts, present), theirs.today)


def merge(ours: Draft, theirs: Draft, our_edits: Mapping[str, str]) -> int:
    """Returns how many entries are new or changed. `our_edits` predates the ledgers' join."""
    before = {entry.id: entry for entry in ours.entries(archived=True)}
    their_entries = theirs.entries(archived=True)
    for path, text in theirs.save().items():
        if theirs.has_page(path):
            _merge_page(ours, WikiPage(path, text), before)
    for entry in their_entries:
        if known := before.get(entry.id):
            ours.put(_combined(known, entry, our_edits, theirs.ledger.all("edited")))
        elif entry.id not in ours.page(entry.page).entries:
            ours.put(entry)
    return sum(before.get(entry.id) != entry for entry in ours.entries(archived=True))


def _merge_page(ours: Draft, page: WikiPage, known: Mapping[str, Entry]) -> None:
    """A page that is missing or blank here comes whole. Any other gains the lines it lacks."""
    if not ours.has_page(page.path) or _is_blank(ours.page(page.path)):
        ours.reload(page.path, page.text)
        for entry_id in page.entries.keys() & known.keys():
            ours.page(page.path).remove(entry_id)
    elif not layout.is_listing(page.path) and page.path != layout.TODAY:
        here = ours.page(page.path)
        if page.private and not here.private:
            here.set_meta(private="true")
        written = {line.strip() for line in here.text.splitlines()}
        if missing := [line for line in _prose(page) if line.strip() not in written]:
            ours.reload(
                page.path, "\n\n".join([here.text.rstrip(), "## Imported", *missing]) + "\n"
            )


def _is_blank(page: WikiPage) -> bool:
    """As OpenBrain creates it: nothing in it is the owner's."""
    template = layout.CORE.get(page.path)
    headings = {line.lstrip("# ") for line in page.prose.splitlines()[1:] if line.startswith("##")}
    return (
        not (page.entries or _prose(page))
        and headings <= set(template.sections if template else ())
        and page.meta.keys() <= {"type", "title", "description", "revision"}
    )


def _prose(page: WikiPage) -> list[str]:
    return [line for line in page.prose.splitlines() if line.strip() and line[0] != "#"]


def _combined(
    ours: Entry, theirs: Entry, our_edits: Mapping[str, str], their_edits: Mapping[str, str]
) -> Entry:
    """The copy that is further along, with the evidence of both and the owner's latest edits."""
    entry = max(ours, theirs, key=_progress)
    for attribute in OWNED:
        here, there = (
            edits.get(f"{ours.id}:{attribute}", "") for edits in (our_edits, their_edits)
        )
        if here or there:
            edited = theirs if there > here else ours
            entry = replace(entry, **{attribute: getattr(edited, attribute)})
            if attribute in ("status", "page"):
                entry = replace(entry, page=edited.page, section=edited.section)
    added = [cited for cited in theirs.evidence if cited not in ours.evidence]
    evidence = sorted([*ours.evidence, *added], key=lambda c: c.day) if added else ours.evidence
    notes = (*ours.notes, *(note for note in theirs.notes if note not in ours.notes))
    entry = replace(entry, evidence=tuple(evidence), notes=notes, written=ours.written)
    return ours if entry == ours else layout.filed(entry)


def _progress(entry: Entry) -> tuple[date, bool]:
    last = max((cited.day for cited in entry.evidence), default=date.min)
    return last, not entry.live
