"""The whole wiki in memory, to be read or changed without touching a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date

from openbrain.errors import OpenBrainError, UsageError
from openbrain.text.digest import digest
from openbrain.wiki import layout, ledger
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.wiki.kinds import KINDS
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError, may_have

OWNED = (
    "text",
    "status",
    "due",
    "wording",
    "on",
    "party",
    "direction",
    "basis",
    "answer",
    "probably_done",
    "private",
    "page",
)
"""The attributes that stay the owner's once they have set them."""


@dataclass(frozen=True)
class Change:
    before: Entry | None
    after: Entry | None


class Draft:
    """Pages are parsed when first needed, so the size of `archive/` costs most commands nothing."""

    def __init__(
        self, texts: Mapping[str, str], today: date, problems: Iterable[PageError] = ()
    ) -> None:
        self.today = today
        self.texts = dict(texts)
        """Every file as of the last `save`, by its path from the root of the wiki."""
        self.problems = {problem.page: problem for problem in problems}
        """Pages that cannot be parsed. They read as last committed, and cannot be changed."""
        self.ledger = ledger.Ledger(self.texts.get(ledger.PATH, ""))
        self.changes: dict[str, Change] = {}
        self.hide_items_of: Callable[[Draft, WikiPage], None] = lambda draft, page: None
        """Called for a marked page that goes. Whoever has the archive sets it."""
        self._pages: dict[str, WikiPage] = {}

    @property
    def paths(self) -> list[str]:
        return sorted((self.texts.keys() | self._pages.keys()) - {ledger.PATH})

    def require_readable(self) -> None:
        """For work that must see every page as it is now."""
        for problem in self.problems.values():
            raise problem

    def has_page(self, path: str) -> bool:
        return path in self._pages or (path in self.texts and path != ledger.PATH)

    def page(self, path: str, title: str = "", description: str = "") -> WikiPage:
        """The page at `path`. One that does not exist yet is created with this title."""
        if path not in self._pages:
            self._pages[path] = (
                WikiPage(path, self.texts[path])
                if path in self.texts
                else WikiPage.new(path, layout.template(path, title, description))
            )
        return self._pages[path]

    def delete_page(self, path: str) -> None:
        self.pass_on_mark(self._writable(path))
        for entry in list(self._writable(path).entries.values()):
            self.remove(entry.id)
        self.discard(path)

    def discard(self, path: str) -> None:
        """Drop a file, and leave the entries that other pages hold under the same ids."""
        self._pages.pop(path, None)
        self.texts.pop(path, None)

    def entries(self, kind: Kind | None = None, *, archived: bool = False) -> list[Entry]:
        """In the order of their pages. `archived` adds those in `archive/`."""
        paths = [path for path in self.paths if archived or not path.startswith("archive/")]
        found: dict[str, Entry] = {}
        for path in (path for path in paths if kind is None or self._may_have(path, kind)):
            for entry in self.page(path).entries.values():
                if kind is None or entry.id[0] == kind:
                    found[entry.id] = max(found.get(entry.id, entry), entry, key=_original)
        return list(found.values())

    def get(self, entry_id: str) -> Entry | None:
        copies = (page.entries.get(entry_id) for page in self._that_may_hold(entry_id))
        return max(filter(None, copies), key=_original, default=None)

    def find(self, prefix: str, *kinds: Kind) -> Entry:
        """The one entry of these kinds whose id, or its part after the letter, has `prefix`."""
        start = prefix.strip().lstrip("^").lower()
        matches = [
            entry
            for entry in self.entries(archived=True)
            if not kinds or entry.kind in kinds
            if start and (entry.id.startswith(start) or entry.id[2:].startswith(start))
        ]
        what = kinds[0].name.lower() if kinds else "entry"
        if not matches:
            listing = KINDS[kinds[0] if kinds else Kind.COMMITMENT].listing
            raise OpenBrainError(
                f"No {what} has the id {prefix!r}.", f"See `openbrain {listing} --all`."
            )
        if len(matches) > 1:
            raise UsageError(
                f"More than one {what} starts with {prefix!r}.", "Give more of the id."
            )
        return matches[0]

    def put(self, entry: Entry) -> None:
        """Add, change or move an entry: it ends up at its `page` and `section`."""
        old = self.get(entry.id)
        if old == entry:
            return
        page = self._writable(entry.page)
        if old and old.page != entry.page:
            self._writable(old.page).remove(entry.id)
            self.note_origin(old)
        page.put(replace(entry, written=entry.written or (old.written if old else ())))
        self._note(entry.id, old, page.entries[entry.id])

    def note_origin(self, entry: Entry) -> None:
        """Put on record the page that an entry is leaving, since that may be or become private."""
        if not entry.archived and entry.page != KINDS[entry.kind].page:
            pages = {*self.ledger.origins(entry.id), digest(entry.page)}
            self.ledger.set(ledger.ORIGIN, entry.id, ",".join(sorted(pages)))

    def pass_on_mark(self, page: WikiPage) -> None:
        """When a private page goes, its mark moves to its items and to the entries that left it."""
        if page.private:
            self.hide_items_of(self, page)
        for entry in self.entries(archived=True) if page.private else ():
            if digest(page.path) in self.ledger.origins(entry.id):
                self.put(replace(entry, private=True))

    def remove(self, entry_id: str) -> None:
        if old := self.get(entry_id):
            self._writable(old.page).remove(entry_id)
            self._note(entry_id, old, None)

    def amend(self, before: Entry, after: Entry) -> None:
        """Make a change in the owner's name, so that no reader reverses it."""
        for attribute in OWNED:
            if getattr(before, attribute) != getattr(after, attribute):
                self.ledger.set("edited", f"{after.id}:{attribute}", self.today.isoformat())
        self.put(layout.restored(after) if after.status != before.status else layout.filed(after))

    def touched(self, entry: Entry) -> bool:
        """Whether the owner has changed, moved, annotated or snoozed it."""
        return bool(entry.notes or entry.snoozed or self.ledger.edited(entry.id, *OWNED))

    def edited_by_owner(self, entry: Entry) -> bool:
        """True if the owner wrote this entry or has touched it since."""
        return not entry.evidence or self.touched(entry)

    def save(self) -> dict[str, str]:
        """Stamp the pages that changed, and return every file's text."""
        for path, page in self._pages.items():
            if path not in self.problems and page.text != self.texts.get(path):
                page.stamp()
                self.texts[path] = page.text
        self.texts[ledger.PATH] = self.ledger.text
        return dict(self.texts)

    def reload(self, path: str, text: str) -> None:
        """Replace a page's whole text."""
        self._writable(path)
        self._pages[path] = WikiPage(path, text)

    def _may_have(self, path: str, kind: Kind) -> bool:
        return path in self._pages or may_have(path, self.texts[path], kind)

    def _that_may_hold(self, entry_id: str) -> Iterator[WikiPage]:
        for path, text in self.texts.items():
            unread = path not in self._pages and path != ledger.PATH
            if unread and (not path.startswith("archive/") or entry_id in text):
                self.page(path)
        return iter(self._pages.values())

    def _writable(self, path: str) -> WikiPage:
        if path in self.problems:
            raise self.problems[path]
        return self.page(path)

    def _note(self, entry_id: str, before: Entry | None, after: Entry | None) -> None:
        earlier = self.changes.get(entry_id)
        self.changes[entry_id] = Change(earlier.before if earlier else before, after)


def _original(entry: Entry) -> tuple[bool, ...]:
    """Ranks the copies of one id, when the owner has pasted a line or duplicated a page."""
    settled = entry.archived and entry.status is not Status.OPEN
    return bool(entry.evidence), entry.page in layout.CORE, settled, not entry.archived
