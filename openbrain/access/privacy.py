"""What is private, worked out at the time of reading from what each thing rests on.

An item is judged by its marks, labels, people and subject matter as they are now; an entry by its
own mark, its place and its items; a page by its front matter. What cannot be judged is private.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice

from openbrain.access.copies import Copies
from openbrain.access.exclusions import Exclusions
from openbrain.access.marks import PRIVATE_LINE, Marks
from openbrain.access.sensitive import matter_of
from openbrain.access.traces import repeats_hidden
from openbrain.archive.items import Stored, identity_of
from openbrain.config.settings import Private
from openbrain.sources.item import MEETING, Genre, Item, meeting_key
from openbrain.text.digest import digest
from openbrain.text.words import fold, words
from openbrain.wiki import layout
from openbrain.wiki.agent_pages import is_agent_page
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, answer_id
from openbrain.wiki.firms import Firms
from openbrain.wiki.forgotten import speaker_called
from openbrain.wiki.front_matter import meta_of, texts, title_of
from openbrain.wiki.kinds import KINDS
from openbrain.wiki.ledger import CLEARED, HIDDEN, ORIGIN, RELEASED
from openbrain.wiki.lines import REF
from openbrain.wiki.private_mark import is_marked
from openbrain.workspace import Workspace

NAME_SAMPLE = 20
"""How many items are asked for the names that go with a private address."""

_ALWAYS = Marks(Private(labels=("private",)))
_QUESTION_ID = re.compile(rf"\^({Kind.QUESTION}-[a-z0-9]+)")


class Privacy:
    """The verdicts of one read. Each says why a thing is private, or is empty if it is not."""

    def __init__(self, workspace: Workspace, draft: Draft) -> None:
        self._draft, self._archive = draft, workspace.archive
        self._private = workspace.settings.private
        self._exclusions = {
            fold(s.name): Exclusions(s.exclude) for s in workspace.settings.sources if s.exclude
        }
        self.item = cache(workspace.archive.items.get)
        self._thread = cache(lambda number: list(workspace.archive.find.in_thread(number)))
        self._by_itself: dict[str, str] = {}
        self._by_meeting: dict[str, str] = {}
        self.of_page = cache(self._of_page)

    def of_ref(self, ref: str) -> str:
        """For an item that is cited. A machine without it takes the word of the one that has it."""
        if stored := self.item(ref):
            return self.of_item(stored)
        cleared = self._draft.ledger.all(CLEARED).get(ref) == self.marks.digest
        if cleared and ref not in self._cited_by_marked:
            return ""
        return "this machine does not hold it"

    def of_item(self, stored: Stored) -> str:
        reason = self._of_item_alone(stored) or self._of_what_it_answers(stored)
        return reason or self._of_its_meeting(stored)

    def of_entry(self, entry: Entry, seen: frozenset[str] = frozenset()) -> str:
        if entry.private or any(map(PRIVATE_LINE.search, entry.written)):
            return "it is marked"
        if reason := self.of_page(entry.page):
            return f"it stands on {entry.page}, and {reason}"
        party = entry.party
        if any(self.marks.cover_person(each.name, each.address) for each in entry.parties):
            return "its person is marked"
        if party and party.page and self.of_page(party.page):
            return "its person's page is private"
        if entry.agent and self._names_marked_person(entry.text):
            return "an agent wrote it about a person who is marked"
        for cited in (*entry.evidence, *entry.leads):
            if reason := self.of_ref(cited.ref):
                return f"it cites {cited.ref}, and {reason}"
        if self.is_named_after_private(entry):
            return "its words come from a private item in its thread"
        return "" if entry.id in self._draft.ledger.all(RELEASED) else self._inherited(entry, seen)

    def text_of(self, path: str) -> str:
        """A page's text, which is far cheaper to search than the page is to parse."""
        return self._texts.get(path, "")

    @cached_property
    def _texts(self) -> dict[str, str]:
        return self._draft.save()

    @cached_property
    def marks(self) -> Marks:
        """With every address on the page of a marked person, and the domains of a marked firm."""
        marks, draft = Marks(self._private), self._draft
        for path in self._marked_pages("people/"):
            marks.add_addresses(texts(meta_of(draft.page(path)).get("addresses")))
        for path in self._marked_pages("firms/"):
            marks.add_addresses(f"@{domain}" for domain in Firms(draft).domains.get(path, ()))
        for path in draft.paths if marks.name_people else ():
            if path.startswith("people/"):
                addresses = texts(meta_of(draft.page(path)).get("addresses"))
                if marks.cover_person(title_of(draft.page(path)), *addresses):
                    marks.add_addresses(addresses)
        return marks

    def _marked_pages(self, folder: str) -> Iterator[str]:
        return (p for p in self._draft.paths if p.startswith(folder) and is_marked(self.text_of(p)))

    @cached_property
    def _threads_of_marked_projects(self) -> set[int]:
        """A project's page cites only a few of its items, and other ones each week.

        One whose file was renamed has its items under the old name until the next night.
        """
        paths, members = list(self._marked_pages("projects/")), self._archive.members
        cited = members.of_refs(ref for path in paths for ref in REF.findall(self.text_of(path)))
        keys = {*map(digest, paths), *(key for _, key in cited if key not in self._paths)}
        return set[int]().union(*map(members.threads, keys))

    def _of_item_alone(self, stored: Stored) -> str:
        if stored.ref not in self._by_itself:
            identity = identity_of(stored.item.kind, stored.item.key)
            latest = None if stored.current else self._archive.items.current(identity)
            reason = self._marked(stored, identity) or (latest and self._marked(latest, identity))
            if not reason and not self._is_released(stored):
                reason = self._by_its_words(stored) or (latest and _said_at_source(latest.item))
            self._by_itself[stored.ref] = reason or ""
        return self._by_itself[stored.ref]

    def _by_its_words(self, stored: Stored) -> str:
        if matter := matter_of(stored.item):
            return f"it is about {matter}"
        copied = self._copies.cover(stored)
        return "it repeats a marked item" if copied else _said_at_source(stored.item)

    @cached_property
    def _copies(self) -> Copies:
        return Copies(self._archive, {*self._draft.ledger.all(HIDDEN), *self._cited_identities})

    def _marked(self, stored: Stored, identity: str) -> str:
        item, marks = stored.item, self.marks
        if identity in self._draft.ledger.all(HIDDEN):
            return "it is marked"
        asked = marks.sources or self._exclusions
        sources = set(map(fold, self._archive.items.sources_of(stored.id) if asked else ()))
        if marks.sources & sources:
            return "its source is marked"
        if any(self._exclusions[name].hide(item) for name in sources & self._exclusions.keys()):
            return "its source now excludes it"
        if marks.cover_labels(item.labels):
            return "its label is marked"
        names = (name for person in item.people for name in (person.name, person.address))
        if marks.cover_person(item.via, *names) or marks.named_in(item.quoted):
            return "a person in it is marked"
        if any(self._is_marked_name(person.name) for person in item.people if not person.address):
            return "a person of that name is marked"
        if stored.thread in self._threads_of_marked_projects:
            return "its project is marked"
        return "a marked entry or page cites it" if identity in self._cited_identities else ""

    def _is_marked_name(self, name: str) -> bool:
        """A transcript gives no address, and its speaker's may have become known only later."""
        return self.marks.name_people and speaker_called(name) in self._marked_speakers

    @cached_property
    def _marked_speakers(self) -> set[str]:
        named = (person for person in self._archive.people.named() if " " in person.name)
        return {speaker_called(p.name) for p in named if self.marks.cover_person(p.address)}

    def _of_what_it_answers(self, stored: Stored) -> str:
        """A reply repeats the subject of what it answers, and often its words."""
        item = stored.item
        repeats = item.quoted.strip() or (item.kind == "mail" and item.title)
        if not repeats or item.genre is Genre.FEED or self._is_released(stored):
            return ""
        private = (other for other in self._before(stored) if self._of_item_alone(other))
        return next((f"it follows {other.ref}, which is private" for other in private), "")

    def _of_its_meeting(self, stored: Stored) -> str:
        """A turn such as "Yes, from May" tells as much as its question, and the notes tell all."""
        key = meeting_key(stored.item)
        if not key or self._is_released(stored):
            return ""
        if key not in self._by_meeting:
            parts = self._archive.items.of_meeting(stored.item)
            private = filter(self._of_item_alone, [*parts, *self._events_of(parts)])
            reasons = (f"its meeting has {part.ref}, which is private" for part in private)
            self._by_meeting[key] = next(reasons, "")
        return self._by_meeting[key]

    def _events_of(self, parts: list[Stored]) -> Iterator[Stored]:
        """A meeting takes its title from its event in the calendar."""
        for day, title in {
            (p.item.at.date(), p.item.title) for p in parts if p.item.kind == MEETING
        }:
            yield from self._archive.find.events_called(title, day)

    def _before(self, stored: Stored) -> Iterator[Stored]:
        others = (other for other in self._thread(stored.thread) if other.id != stored.id)
        return (other for other in others if other.item.at <= stored.item.at)

    def _is_released(self, stored: Stored) -> bool:
        return stored.ref in self._draft.ledger.all(RELEASED)

    def is_named_after_private(self, entry: Entry) -> bool:
        """A reader names "I'll send it" after an earlier message, which it does not cite."""
        cited = [stored for each in entry.evidence if (stored := self.item(each.ref))]
        earlier = [other for stored in cited for other in self._before(stored)]
        return bool(earlier) and repeats_hidden(entry.text, [*cited, *earlier], self.of_item)

    def _inherited(self, entry: Entry, seen: frozenset[str]) -> str:
        """From the page that it left, or the entry that it answers, renews or stands under."""
        if self._left_a_private_page(entry):
            return "it comes from a page that is private or gone"
        seen |= {entry.id}
        names = [
            self._questions.get(entry.id) if entry.kind is Kind.FACT else None,
            entry.replaces if entry.kind is Kind.MEMORY else None,
            entry.contests if entry.kind is Kind.QUESTION else None,
        ]
        others = [self._draft.get(name) for name in names if name] + [self._parent(entry)]
        for other in others:
            if other and other.id not in seen and self.of_entry(other, seen):
                return f"it belongs to {other.id}, which is private"
        return ""

    def _left_a_private_page(self, entry: Entry) -> bool:
        ledger, own_page = self._draft.ledger, KINDS[entry.kind].page
        left = [self._paths.get(name) for name in ledger.origins(entry.id)]
        if entry.archived and (None in left or (own_page and self.of_page(own_page))):
            return True
        return any(map(self.of_page, filter(None, left)))

    def _parent(self, entry: Entry) -> Entry | None:
        """The list item that it is nested under."""
        if not (entry.written and (depth := indent(entry.written[0]))):
            return None
        above = None
        for other in self._draft.page(entry.page).entries.values():
            if other.id == entry.id:
                break
            above = other if indent(other.written[0]) < depth else above
        return above

    def _of_page(self, path: str) -> str:
        draft, marks = self._draft, self.marks
        if path in draft.problems:
            return "that page cannot be read"
        if path in {layout.page_for("sources", name) for name in marks.sources}:
            return "its source is marked"
        if is_marked(self.text_of(path)):
            return "that page is marked"
        if is_agent_page(path) and self._names_marked_person(self.text_of(path)):
            return "an agent wrote it about a person who is marked"
        if not (marks.name_people and path.startswith(("people/", "firms/"))):
            return ""
        names = [path.partition("/")[2].removesuffix(".md")]
        if draft.has_page(path):
            meta = meta_of(draft.page(path))
            names += [title_of(draft.page(path)), *(t for v in meta.values() for t in texts(v))]
            names += (f"@{domain}" for domain in texts(meta.get("domains")))
        marked = path in self._pages_of_marked_people or marks.cover_person(*names)
        return "its person is marked" if marked else ""

    def _names_marked_person(self, text: str) -> bool:
        """What an agent writes cites nothing, and may be made from mail that was marked later."""
        if not self.marks.name_people:
            return False
        said = f" {' '.join(words(text))} "
        return self.marks.named_in(text) or any(f" {name} " in said for name in self._marked_names)

    @cached_property
    def _marked_names(self) -> list[str]:
        paths = (p for p in self._draft.paths if p.startswith(("people/", "firms/")))
        pages = (self._draft.page(p) for p in paths if p not in self._draft.problems)
        return [" ".join(words(title_of(page))) for page in pages if self.of_page(page.path)]

    @cached_property
    def _pages_of_marked_people(self) -> set[str]:
        return {
            layout.page_for("people", person.name)
            for address in self._private.people
            for stored in islice(self._archive.items.involving(address), NAME_SAMPLE)
            for person in stored.item.people
            if person.name and self.marks.cover_person(person.address)
        }

    @cached_property
    def _cited_by_marked(self) -> set[str]:
        """The refs on a marked or unreadable page, and those under a marked entry."""
        refs = {name for name in self._draft.ledger.all(HIDDEN) if ":" in name}
        marked = set[str]()
        for path in self._draft.paths:
            text = self.text_of(path)
            if path in self._draft.problems or is_marked(text):
                refs.update(REF.findall(text))
                marked.add(digest(path))
            elif "private" in text.lower():
                entries = self._draft.page(path).entries.values()
                refs.update(cited.ref for e in entries if e.private for cited in e.evidence)
        ledger = self._draft.ledger
        for name in ledger.all(ORIGIN).keys() - ledger.all(RELEASED).keys() if marked else ():
            if marked.intersection(ledger.origins(name)) and (entry := self._draft.get(name)):
                refs.update(cited.ref for cited in entry.evidence)
        return refs

    @cached_property
    def _cited_identities(self) -> set[str]:
        """So that every version of an item is covered."""
        cited = filter(None, map(self.item, self._cited_by_marked))
        return {identity_of(stored.item.kind, stored.item.key) for stored in cited}

    @cached_property
    def _questions(self) -> dict[str, str]:
        """The id of each question, by that of the fact that its answer becomes."""
        names = (name for p in self._draft.paths for name in _QUESTION_ID.findall(self.text_of(p)))
        return {answer_id(name): name for name in names}

    @cached_property
    def _paths(self) -> dict[str, str]:
        return {digest(path): path for path in self._draft.paths}


def _said_at_source(item: Item) -> str:
    """By a label, tag or folder called private, or by a mark that would hold in the wiki."""
    typed = item.kind == "note" and (
        PRIVATE_LINE.search(item.text) or is_marked(f"---\n{item.quoted}\n---")
    )
    labelled = item.genre is not Genre.FEED and _ALWAYS.cover_labels(item.labels)
    return "its source calls it private" if typed or labelled else ""


def indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
