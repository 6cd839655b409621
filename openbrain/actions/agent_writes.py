"""What an agent may change with the owner's permission: its own pages, and loops.

Each change is marked with the agent's name, logged, and one step for `undo`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from email.utils import parseaddr

from openbrain.access import audit
from openbrain.access.audience import audience_of
from openbrain.access.visibility import Visibility
from openbrain.actions import compose, people
from openbrain.actions.clients import Refused
from openbrain.actions.editing import editing
from openbrain.actions.loops import future_day
from openbrain.config.settings import Client
from openbrain.errors import UsageError
from openbrain.search.reading import Library, NotFound
from openbrain.text.clean import one_line, printable
from openbrain.text.redact import redact
from openbrain.wiki import agent_pages, layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Direction, Entry, Kind, Party, Status, entry_id
from openbrain.wiki.escape import escape_inline
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

LONGEST_PAGE, LONGEST_TITLE, LONGEST_LINE = 100_000, 120, 500
"""In characters."""


@dataclass(frozen=True)
class Writer:
    client: Client
    agent: str
    """The name that its changes carry."""


def write_page(workspace: Workspace, writer: Writer, title: str, markdown: str) -> str:
    """Create a page, or replace an agent's that the owner has not edited. Return its path."""
    path = layout.page_for(agent_pages.FOLDER, title := _line(title, "title", LONGEST_TITLE))
    with _changing(workspace, writer, agent_pages.WRITING, path) as (draft, visible):
        if not 0 < len(markdown.strip()) <= LONGEST_PAGE:
            raise UsageError(f"A page has 1 to {LONGEST_PAGE:,} characters.", "Split it.")
        old = draft.page(path) if draft.has_page(path) else None
        if not visible.allows_adding(path):
            raise Refused("This client may not write that page.")
        if draft.ledger.deleted(path) or (old and not agent_pages.is_as_written(old)):
            raise Refused("The owner has edited or removed that page.", "Choose another title.")
        text = redact(printable(markdown))
        private = writer.client.private  # it may repeat what other agents must not see
        page = agent_pages.compose(title, text, writer.agent, draft.today, private=private)
        draft.reload(path, page.text)
    audit.record(workspace.home, writer.agent, agent_pages.WRITING, path)
    return path


def add_loop(
    workspace: Workspace,
    writer: Writer,
    text: str,
    direction: Direction,
    *,
    person: str = "",
    due: str = "",
) -> Entry:
    """Open a commitment. The same words, person and date give the same one again."""
    text = _line(text, "text", LONGEST_LINE)
    with _changing(workspace, writer, "add a loop") as (draft, visible):
        if not visible.allows_adding(layout.COMMITMENTS):
            raise Refused("This client may not see the commitments.")
        new = Entry(
            id=entry_id(Kind.COMMITMENT),
            text=text,
            page=layout.COMMITMENTS,
            direction=direction,
            party=_party(Library(workspace, visible.audience, draft), person) if person else None,
            due=future_day(due, workspace.settings.now()) if due else None,
            agent=writer.agent,
            private=writer.client.private,
        )
        new = replace(new, id=entry_id(Kind.COMMITMENT, "agent", *compose.gist(new)))
        same = (e for e in draft.entries(Kind.COMMITMENT) if compose.gist(e) == compose.gist(new))
        known = next((e for e in same if e.live and visible.allows_entry(e)), None)
        if not known and (draft.get(new.id) or draft.ledger.forgotten(new.id, text)):
            raise Refused("This loop was closed or removed.", "Leave it out.", ref=new.id)
        if not known:
            draft.put(layout.filed(new))
    audit.record(workspace.home, writer.agent, "add a loop", (known or new).id)
    return known or new


def close_loop(workspace: Workspace, writer: Writer, ref: str, reason: str) -> Entry:
    """Tick off an open loop, with a line under it that says who did and why."""
    reason = _line(reason, "reason", LONGEST_LINE)
    with _changing(workspace, writer, "close a loop", ref) as (draft, visible):
        entry = Library(workspace, visible.audience, draft).find(ref)
        if not (isinstance(entry, Entry) and entry.kind in (Kind.COMMITMENT, Kind.REPLY)):
            raise UsageError(f"{ref} is no loop.", "Give an id from `commitments`.")
        if entry.status is not Status.OPEN:
            raise UsageError(f"{entry.id} is {entry.status} already.", "Nothing was changed.")
        if draft.ledger.edited(entry.id, "status"):
            raise Refused("The owner has reopened this loop, so only they close it.", ref=entry.id)
        note = f"  - Closed by agent {escape_inline(f'{writer.agent} on {draft.today}: {reason}')}"
        entry = replace(entry, status=Status.DONE, probably_done="", notes=(*entry.notes, note))
        draft.put(entry := layout.restored(entry))
    audit.record(workspace.home, writer.agent, "close a loop", entry.id)
    return entry


@contextmanager
def _changing(
    workspace: Workspace, writer: Writer, what: str, ref: str = ""
) -> Iterator[tuple[Draft, Visibility]]:
    client = writer.client
    try:
        if client.read_only or not client.write:
            allow = f"The owner can allow it with `openbrain client set {client.name} --write`."
            raise Refused(f"This client may not {what}.", allow)
        with editing(workspace, f"Agent {writer.agent}: {what}") as draft:
            yield draft, Visibility(workspace, audience_of(client), draft)
    except Refused as refusal:
        audit.record(workspace.home, writer.agent, what, refusal.ref or ref, refused=True)
        raise


def _party(library: Library, typed: str) -> Party:
    """Only among the people that the agent may see, or it would learn of the others."""
    who = _line(typed, "person", compose.LONGEST_NAME)
    name, address = parseaddr(who) if "@" in who else (who, "")
    try:
        card = people.card(library, People(library.draft), people.named(library, address or name))
    except NotFound:
        return Party(name or address, address.lower())
    return Party(card.name, address.lower() or next(iter(card.addresses), ""), card.page)


def _line(typed: str, what: str, longest: int) -> str:
    if not (len(typed) <= longest and one_line(typed)):
        raise UsageError(f"The {what} has 1 to {longest} characters.", "Nothing was changed.")
    return one_line(redact(typed))
