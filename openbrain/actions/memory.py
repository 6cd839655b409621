"""Remembering and recalling. A memory is a line under `notes/` like any other in the wiki."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import count
from typing import Any

from openbrain.access import audit
from openbrain.access.audience import Audience
from openbrain.access.visibility import Visibility
from openbrain.actions.clients import Refused
from openbrain.actions.editing import editing
from openbrain.actions.loops import future_day
from openbrain.errors import UsageError
from openbrain.search import Hit, search
from openbrain.search.reading import Library, NotFound
from openbrain.text.clean import one_line
from openbrain.text.redact import redact
from openbrain.text.words import fold
from openbrain.wiki import layout
from openbrain.wiki.agent_pages import agent_of, is_agent_page
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind, Status, entry_id, is_entry_id
from openbrain.workspace import Workspace

LONGEST = 2000
"""Characters. Anything longer is a document, for a `notes` source."""
LONGEST_NAME = 100
PAGE = "notes/memories.md"
"""Where a memory goes that is private or belongs to no project."""


@dataclass(frozen=True, kw_only=True)
class Note:
    """What somebody asks to have remembered."""

    text: str
    agent: str | None = None
    """None for the owner."""
    importance: float | None = None
    project: str = ""
    until: date | str | None = None
    """The last day on which it holds, or wording such as "friday" or "3d"."""
    replaces: str = ""
    private: bool = False


@dataclass(frozen=True)
class Memory:
    id: str
    text: str
    """As it is stored, which is without secrets."""
    new: bool
    """False if it was known already."""


def remember(workspace: Workspace, note: Note, audience: Audience) -> Memory:
    """`audience` is what the writer may see. An agent's write or refusal goes to the audit log."""
    entry = _entry(note, workspace.settings.now())
    try:
        with editing(workspace, "Remember an agent's note" if entry.agent else "Remember") as draft:
            if note.replaces:
                entry = replace(entry, replaces=_replaced(workspace, note.replaces, audience))
            kept, new = _Keeper(workspace, audience, draft).keep(entry)
    except Refused as refusal:
        audit.record(workspace.home, entry.agent, "remember", refusal.ref, refused=True)
        raise
    if entry.agent:
        audit.record(workspace.home, entry.agent, "remember", kept.id)
    return Memory(kept.id, entry.text, new)


def recall(
    workspace: Workspace, query: str, audience: Audience, *, top_k: int = 5, **filters: Any
) -> list[Hit]:
    """`search`, without the memories that have expired, or were replaced or deleted."""
    wanted = top_k
    while True:
        hits = search(workspace, query, audience, top_k=wanted, **filters)
        memories = [hit.ref for hit in hits if hit.ref.startswith(f"{Kind.MEMORY}-")]
        draft = workspace.wiki.read() if memories else None
        past = {ref for ref in memories if draft and not _holds(draft.get(ref), draft.today)}
        current = [hit for hit in hits if hit.ref not in past]
        if len(current) >= top_k or len(hits) < wanted:
            return current[:top_k]
        wanted *= 4


def agents_of(workspace: Workspace, hits: Sequence[Hit]) -> dict[str, str]:
    """By its ref, the agent that wrote each hit that is an agent's."""
    names = [hit.ref for hit in hits if is_entry_id(hit.ref) or is_agent_page(hit.ref)]
    if not names:
        return {}
    draft = workspace.wiki.read()
    agents = {name: agent_of(draft.page(name)) for name in filter(draft.has_page, names)}
    return agents | {e.id: e.agent for e in filter(None, map(draft.get, names)) if e.agent}


class _Keeper:
    def __init__(self, workspace: Workspace, audience: Audience, draft: Draft) -> None:
        self._draft = draft
        self._visible = Visibility(workspace, audience, draft)

    def keep(self, entry: Entry) -> tuple[Entry, bool]:
        """The entry that now says it, and whether that one is new."""
        if not self._visible.allows_adding(entry.page):
            raise Refused("This client may not write to that page of notes.", ref=entry.page)
        old = self._draft.get(entry.replaces) if entry.replaces else None
        if old and entry.agent and not self._is_an_agents(old):
            raise Refused(f"Only the owner can replace {old.id}.", ref=old.id)
        if old:
            entry = entry if entry.project else replace(entry, project=old.project, page=old.page)
        twin = self._twin(entry)
        kept = self._merged(twin, entry) if twin else replace(entry, id=self._free_id(entry))
        if old and old.id != kept.id:
            self._draft.put(layout.archived(replace(old, until=entry.on), self._draft.today))
        if not self._draft.has_page(kept.page):
            title = "Memories" if kept.page == PAGE else entry.project
            self._draft.page(kept.page, title, "What was asked to be kept.")
        self._draft.put(kept)
        return kept, twin is None

    def _twin(self, entry: Entry) -> Entry | None:
        """Words alone decide: "likes tea" is very like "likes no tea", and no duplicate of it."""
        pages = (self._draft.page(path) for path in self._draft.paths if path.startswith("notes/"))
        notes = (note for page in pages for note in page.entries.values())
        same = (note for note in notes if _identity(note) == _identity(entry))
        return next((note for note in same if _holds(note, self._draft.today)), None)

    def _merged(self, twin: Entry, entry: Entry) -> Entry:
        """What the owner repeats becomes theirs. An agent changes nothing of the owner's."""
        if entry.agent and not (self._is_an_agents(twin) and self._visible.allows_entry(twin)):
            return twin
        lasting = entry.agent and not twin.until
        return replace(
            twin,
            agent=entry.agent and twin.agent,
            importance=twin.importance if entry.importance is None else entry.importance,
            until=None if lasting else entry.until,
            replaces=twin.replaces or (entry.replaces if entry.replaces != twin.id else ""),
            private=twin.private or entry.private,
        )

    def _free_id(self, entry: Entry) -> str:
        """What holds for a second time gets a second id, so that the first stays as history."""
        forgotten = self._draft.ledger.forgotten
        for number in count():
            name = entry_id(Kind.MEMORY, *_identity(entry), str(number))
            earlier = self._draft.get(name)
            if not (earlier or forgotten(name)):
                break
        if entry.agent and self._was_removed(entry, number):
            raise Refused("The owner removed or corrected this note.", "Leave it out.", ref=name)
        return name

    def _was_removed(self, entry: Entry, times: int) -> bool:
        """In any project, since a project's name is the agent's to choose."""
        ledger, words = self._draft.ledger, _identity(entry)[1]
        entries = self._draft.entries(archived=True)
        projects = {"", fold(entry.project), *(fold(other.project) for other in entries)}
        names = {
            entry_id(Kind.MEMORY, p, words, str(n)) for p in projects for n in range(times + 1)
        }
        overruled = {other.replaces for other in entries if not other.agent}
        return ledger.forgotten(entry.text, *names) or any(
            other.status is Status.DROPPED or other.id in overruled or _identity(other)[1] != words
            for other in entries
            if other.id in names or (other.archived and _identity(other)[1] == words)
        )

    def _is_an_agents(self, entry: Entry) -> bool:
        """One that the owner has edited or annotated is theirs."""
        return bool(entry.agent) and not self._draft.touched(entry)


def _entry(note: Note, now: datetime) -> Entry:
    text = one_line(redact(note.text)) if len(note.text) <= 2 * LONGEST else note.text
    if not 0 < len(text) <= LONGEST:
        raise UsageError(f"A memory has 1 to {LONGEST:,} characters.", "Give one fact at a time.")
    if note.importance is not None and not 0 <= note.importance <= 1:
        raise UsageError(f"The importance is {note.importance}.", "Give one from 0 to 1.")
    project = _name(note.project, "project") if note.project else ""
    return Entry(
        id=f"{Kind.MEMORY}-",
        text=text,
        # Agents see a page's title, which would give away the project of a private note.
        page=layout.page_for("notes", project) if project and not note.private else PAGE,
        on=now.date(),
        until=_last_day(note.until, now) if note.until else None,
        agent="" if note.agent is None else _name(note.agent, "agent").replace(" ", "-"),
        project=project,
        importance=None if note.importance is None else abs(round(note.importance, 2)),
        private=note.private,
    )


def _last_day(when: date | str, now: datetime) -> date:
    day = future_day(when, now) if isinstance(when, str) else date.fromordinal(when.toordinal())
    if day < now.date():
        raise UsageError(f"{day} is in the past.", "Give today or a later day.")
    return day


def _name(typed: str, what: str) -> str:
    """An agent's name that came to nothing would pass for the owner."""
    if not (len(typed) <= LONGEST_NAME and one_line(typed)):
        raise UsageError(f"The name of the {what} has 1 to {LONGEST_NAME} characters.")
    return one_line(redact(typed))


def _replaced(workspace: Workspace, ref: str, audience: Audience) -> str:
    try:
        old = Library(workspace, audience).find(ref)
    except NotFound as error:
        raise Refused(error.cause, error.remedy, ref=ref) if error.refused else error from None
    if not isinstance(old, Entry) or old.kind not in (Kind.MEMORY, Kind.FACT):
        raise UsageError(f"{ref} is neither a memory nor a fact.", "Nothing was changed.")
    if not old.live:
        raise UsageError(f"{old.id} no longer holds.", "Replace the one that took its place.")
    return old.id


def _identity(entry: Entry) -> tuple[str, str]:
    """The project and the words, whatever their case and the punctuation after them."""
    words = re.sub(r"[.,;:!。](?![^\s.,;:!。])", "", entry.text.casefold().replace("’", "'"))
    return fold(entry.project), " ".join(words.split())


def _holds(entry: Entry | None, today: date) -> bool:
    return entry is not None and entry.live and not entry.is_past(today)
