"""Merging another machine's wiki into ours: entry by entry, and the rest line by line."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from openbrain.text.clean import shorten
from openbrain.wiki import files, layout, tombstones
from openbrain.wiki.draft import OWNED, Draft
from openbrain.wiki.entries import Entry, Kind, Status, entry_id
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.merge import merged
from openbrain.wiki.page import revision_of
from openbrain.wiki.page_merge import ENTRY, REGION, has_own_id, outline_of
from openbrain.wiki.parse import PageError, Region
from openbrain.wiki.prose import PLACEHOLDER, common_lines, merge_lines

_BOM = "\ufeff"


class Side:
    """The wiki as one side has it."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        named = filter(has_own_id, draft.entries(archived=True))
        self.entries = {entry.id: entry for entry in named}

    def outline(self, path: str) -> list[str] | None:
        """The page's lines, with a placeholder for each entry and generated part."""
        if not self.draft.has_page(path):
            return None
        page = self.draft.page(path)
        kept = {name for name, entry in page.entries.items() if self.entries.get(name) is entry}
        return [*(line.removesuffix("\r") for line in page.front), *outline_of(page, kept)]

    def text(self, path: str) -> str:
        return self.draft.page(path).text if self.draft.has_page(path) else ""

    def regions(self, path: str) -> Mapping[str, Region]:
        return self.draft.page(path).regions if self.draft.has_page(path) else {}


class Merge:
    def __init__(self, base: Side, ours: Side, theirs: Side, *, generates: bool) -> None:
        """Unless this machine `generates`, generated parts are taken from theirs."""
        self._base, self._ours, self._theirs = base, ours, theirs
        self._generates = generates
        self._entries: dict[str, Entry] = {}
        self.questions: list[Entry] = []
        """One for each true conflict."""

    def into(self, draft: Draft) -> None:
        """Make `draft` the merged wiki."""
        for name in sorted(self._ours.entries.keys() | self._theirs.entries.keys()):
            self._merge_entry(name)
        texts: dict[str, str] = {}
        for path in sorted({*self._ours.draft.paths, *self._theirs.draft.paths}):
            texts |= self._merge_page(path)
        for path in set(draft.paths) - texts.keys():
            draft.delete_page(path)
        for path, text in texts.items():
            self._write(draft, path, text)
        for entry in (*self._entries.values(), *self.questions):
            draft.put(entry)
        draft.ledger = _merged_ledger(
            self._base.draft.ledger, draft.ledger, self._theirs.draft.ledger
        )

    def _merge_entry(self, name: str) -> None:
        base, ours, theirs = (v.entries.get(name) for v in (self._base, self._ours, self._theirs))
        if ours is None or theirs is None:
            left, side = (ours, self._ours) if ours else (theirs, self._theirs)
            # Removal wins, except over words that the owner has since written.
            if left and (base is None or _reworded(base, left, side)):
                self._entries[name] = left
            return
        if base and base == theirs and (base != ours or base.written == theirs.written):
            self._entries[name] = ours
        elif ours in (base, theirs):
            self._entries[name] = layout.filed(theirs)
        else:
            self._merge_changes(base or Entry(id=name, text="", page=""), ours, theirs)

    def _merge_changes(self, base: Entry, ours: Entry, theirs: Entry) -> None:
        """Where both set one attribute, the owner outranks a reader. Otherwise both are kept."""
        name = base.id
        first, second = (theirs, ours) if theirs.archived and not ours.archived else (ours, theirs)
        entry = merged(base, first, second) or first
        rivals: dict[str, Any] = {}
        deleted = first.archived and first.status is Status.DROPPED
        for attribute in () if deleted else OWNED:
            was, mine, other = (getattr(e, attribute) for e in (base, ours, theirs))
            if was != mine != other != was:
                by_us, by_them = (
                    side.draft.ledger.edited(name, attribute) for side in (self._ours, self._theirs)
                )
                entry = replace(entry, **{attribute: other if by_them and not by_us else mine})
                rivals |= {attribute: other} if by_us == by_them else {}
        self._entries[name] = layout.filed(entry)
        if rivals:
            self._keep_both(entry, rivals)

    def _keep_both(self, entry: Entry, rivals: dict[str, Any]) -> None:
        name = entry_id(entry.kind, "rival", entry.id, repr(rivals))
        self._entries[name] = layout.filed(replace(entry, id=name, written=(), **rivals))
        question = self._question(
            f'Two machines changed "{shorten(entry.text, 120)}" differently. Which is right?',
            f"Both are kept in {entry.page}, as {entry.id} and {name}. Delete the wrong one.",
        )
        self.questions.append(replace(question, contests=entry.id))

    def _question(self, text: str, why: str, *more: str) -> Entry:
        name, today = entry_id(Kind.QUESTION, text, why, *more), self._ours.draft.today
        return Entry(
            id=name, text=text, why=why, on=today, page=layout.QUESTIONS, section=layout.ACTIVE
        )

    def _merge_page(self, path: str) -> dict[str, str]:
        base, ours, theirs = (v.outline(path) for v in (self._base, self._ours, self._theirs))
        if ours is None or theirs is None:
            left = ours or theirs or []
            needed = any(entry.page == path for entry in self._entries.values())
            changed = base is None or not _prose(left) <= _prose(base)
            return {path: self._filled(path, left)} if needed or changed else {}
        lines, rivals = merge_lines(base or common_lines(ours, theirs), ours, theirs)
        texts, place = {path: self._filled(path, lines)}, "there"
        try:
            files.decode(path, texts[path].encode())
        except PageError:
            # Two sound edits can add up to an open code block or front matter that is not YAML.
            place, rivals = f"{path.removesuffix('.md')}-other-machine.md", theirs
            prose = "\n".join(line for line in theirs if not line.startswith(PLACEHOLDER))
            texts = {path: self._filled(path, ours), place: prose}
        if rivals and not layout.is_listing(path):
            text = f"Two machines changed the same lines of {path}. Which version is right?"
            where = place if place == "there" else f"there and in {place}"
            why = f"Both are kept {where}. Delete the wrong one."
            self.questions.append(self._question(text, why, *rivals))
        return texts

    def _filled(self, path: str, outline: list[str]) -> str:
        ours, theirs = self._ours.regions(path), self._theirs.regions(path)
        regions = {**theirs, **ours} if self._generates else {**ours, **theirs}
        placed: set[str] = set()

        def lines_for(line: str) -> Iterator[str]:
            if not line.startswith(PLACEHOLDER):
                yield line
            elif line.startswith(REGION) and line not in placed:
                yield from regions[line.removeprefix(REGION)].lines
            elif line not in placed:
                entry = self._entries.get(line.removeprefix(ENTRY))
                yield from entry.written if entry and entry.page == path else ()
            placed.add(line)

        return "\n".join(part for line in outline for part in lines_for(line))

    def _write(self, draft: Draft, path: str, text: str) -> None:
        """A page that ends up as one side has it keeps that side's very bytes."""
        base, ours, theirs = (v.text(path) for v in (self._base, self._ours, self._theirs))
        versions = list(filter(None, (theirs, ours) if ours == base else (ours, theirs)))
        for known in versions:
            if _plain(known) == _plain(text):
                draft.reload(path, known)
                draft.texts[path] = known
                return
        # An editor that changed the line ends has changed no line.
        style = next(iter(versions), "")
        text = _plain(text).replace("\n", "\r\n" if "\r\n" in style else "\n")
        draft.reload(path, _BOM * style.startswith(_BOM) + text)


def _merged_ledger(base: Ledger, ours: Ledger, theirs: Ledger) -> Ledger:
    """The union, less what one side has withdrawn. A tombstone can never be withdrawn."""
    was, mine, other = (set(side.text.splitlines()) for side in (base, ours, theirs))
    union = Ledger("\n".join(sorted((mine | other) - (was - (mine & other)))))
    tombstones.absorb(union, [ours, theirs])
    return union


def _reworded(base: Entry, entry: Entry, side: Side) -> bool:
    typed = entry.text != base.text and side.draft.ledger.edited(entry.id, "text")
    return typed or not set(entry.notes) <= set(base.notes) or entry.answer not in ("", base.answer)


def _prose(outline: list[str]) -> set[str]:
    return {line for line in outline if line.strip() and not line.startswith(PLACEHOLDER)}


def _plain(text: str) -> str:
    text = text.removeprefix(_BOM).replace("\r\n", "\n")
    return re.sub(r"(?m)^revision:.*\n", "", text, count=1) if revision_of(text) else text
