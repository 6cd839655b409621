"""Working out all that the ledger's tombstones take away, and then taking it away."""

from dataclasses import dataclass, field
from functools import partial

from openbrain.archive import Archive
from openbrain.archive.items import identity_of
from openbrain.forget.unfounded import former_pages, unfounded_aliases, unfounded_pages
from openbrain.sources.item import MEETING, Genre, Item, Origin
from openbrain.text.digest import digest
from openbrain.text.words import keywords
from openbrain.views.sketches import sketch_again
from openbrain.views.subjects import SUMMARY
from openbrain.wiki import forgotten, layout, tombstones
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.hiding import hide_cited
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.lines import REF
from openbrain.wiki.page import WikiPage
from openbrain.wiki.recognise import Openings, meeting_names
from openbrain.workspace import Workspace


@dataclass
class Removal:
    items: dict[int, str] = field(default_factory=dict)
    """A line about each version that goes, by its row."""
    trimmed: dict[int, Item] = field(default_factory=dict)
    """Items that stay, less their copies of what goes."""
    repeats: list[str] = field(default_factory=list)
    """The refs of items that stay although their own text has the same words."""
    places: set[str] = field(default_factory=set)
    """The files and keys that no item will be left of."""
    strangers: set[str] = field(default_factory=set)
    """The addresses that no item will be left of."""
    contacts: set[str] = field(default_factory=set)
    """The addresses that the owner wrote to only in items that go."""
    entries: list[Entry] = field(default_factory=list)
    evidence: int = 0
    """Lines that go from entries that stay."""
    pages: list[str] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    """Every page that stays."""
    refusals: list[int] = field(default_factory=list)
    """The rows of refused proposals that may repeat what goes."""
    options: list[tuple[str, str]] = field(default_factory=list)
    """Each source and option in which a forgotten address outlasts a purge."""


def survey(workspace: Workspace, draft: Draft, before: Ledger) -> Removal:
    """Find what must go, and add its tombstones to the draft's ledger, which `before` preceded."""
    draft.require_readable()
    removal, openings = Removal(), Openings()
    _survey_items(workspace, draft, removal, openings)
    _survey_copies(workspace.archive, draft.ledger, removal, openings)
    unfounded = unfounded_pages(workspace.archive, draft, removal.items, removal.strangers)
    for alias in list(unfounded_aliases(workspace.archive, draft, removal.items)):
        draft.ledger.forget(alias)
    _survey_wiki(draft, before, removal, unfounded | _named_by_facts(workspace, draft, removal))
    for path in list(former_pages(workspace.wiki.git, draft)):
        tombstones.forget_page(draft.ledger, path)
    _survey_refusals(workspace.archive, draft.ledger, removal)
    return removal


def carry_out(workspace: Workspace, draft: Draft, removal: Removal) -> None:
    """To be called while the wiki is edited, so that it and the archive change together."""
    _clear_archive(workspace.archive, draft.ledger, removal)
    marked = (cited.ref for entry in removal.entries if entry.private for cited in entry.evidence)
    hide_cited(workspace.archive, draft.ledger, marked)
    for path in removal.pages:
        sketch_again(workspace.archive, digest(path))  # what is left may be a project still
        draft.delete_page(path)
    for path, text in removal.texts.items():
        draft.reload(path, text)
    # Summaries went with the other generated text, and have to be written again.
    draft.ledger.all(SUMMARY).clear()


def _survey_items(workspace: Workspace, draft: Draft, removal: Removal, found: Openings) -> None:
    archive, ledger = workspace.archive, draft.ledger
    rows = archive.find.refs_and_addresses()
    identities = {identity for identity, name in rows if ledger.forgotten(identity, name)}
    identities |= {
        identity_of(MEETING, turn.item.key)
        for turn in archive.find.of_kind(MEETING)
        if ledger.forgotten(
            *(forgotten.speaker_called(p.name) for p in turn.item.people if not p.address)
        )
    }
    for identity in list(identities):
        identities |= _rest_of_meeting(archive, ledger, identity)
    cited = _ever_cited(workspace, draft) if identities else set()
    for identity in sorted(identities):
        ledger.forget(identity)
        for stored in archive.items.history(identity):
            item = stored.item
            if stored.ref in cited:
                ledger.forget(stored.ref)
            if item.genre is Genre.MESSAGE and item.threads:
                ledger.forget(forgotten.replies_to(item.kind, item.threads[0]))
            ledger.forget(forgotten.content_of(item) or identity)
            for event in item.events if item.genre is Genre.RECORD else ():
                ledger.forget(forgotten.title_on(event.day, item.title))
            found.add(item.text)
            removal.items[stored.id] = f"{item.at:%Y-%m-%d}  {stored.ref}  {item.title}"
            removal.places |= {item.path, item.key} - {""}
            removal.strangers |= {person.address for person in item.people}
            removal.contacts |= _written_to(item)


def _rest_of_meeting(archive: Archive, ledger: Ledger, identity: str) -> set[str]:
    """A meeting goes with its notes or with a turn that the owner named, not with a speaker."""
    stored = archive.items.current(identity)
    if not stored or (
        stored.item.kind == MEETING and not ledger.forgotten(forgotten.meeting_of(stored.ref))
    ):
        return set()
    parts = [part.item for part in archive.items.of_meeting(stored.item)]
    for name in meeting_names(parts):
        ledger.forget(name)
    return {identity_of(part.kind, part.key) for part in parts}


def _ever_cited(workspace: Workspace, draft: Draft) -> set[str]:
    """Only these refs need a tombstone of their own, which keeps the ledger small."""
    history = workspace.wiki.git.text("log", "--all", "--format=", "--patch", "--unified=0")
    return set(REF.findall("\n".join([history, *draft.save().values()])))


def _survey_copies(archive: Archive, ledger: Ledger, removal: Removal, going: Openings) -> None:
    staying = (stored for stored in archive.items.all() if stored.id not in removal.items)
    for stored in staying:
        item = stored.item
        if going.occur_in(item.quoted):
            ledger.forget(forgotten.quoted_in(item))
        if going.occur_in(item.text):
            removal.repeats.append(stored.ref)
        if (left := forgotten.item_left(item, ledger)) != item:
            removal.trimmed[stored.id] = left
        removal.places.discard(item.path)
        removal.strangers -= {person.address for person in item.people}
        removal.contacts -= _written_to(item)


def _written_to(item: Item) -> set[str]:
    own = item.origin is Origin.OWNER and item.genre is Genre.MESSAGE
    return {person.address for person in (*item.to, *item.cc)} if own else set()


def _named_by_facts(workspace: Workspace, draft: Draft, removal: Removal) -> set[str]:
    """Find the projects that have facts, which may have named them, and no item that stays."""
    return {
        path
        for path in draft.paths
        if path.startswith("projects/") and draft.page(path).entries
        if all(item.id in removal.items for item in workspace.archive.members.of(digest(path)))
    }


def _survey_wiki(draft: Draft, before: Ledger, removal: Removal, unfounded: set[str]) -> None:
    ledger, pages = draft.ledger, [draft.page(path) for path in draft.paths]
    gone = tombstones.gone_since(before, ledger)
    texts = forgotten.pages_left(pages, ledger, gone)
    for page in pages:
        kept = WikiPage(page.path, texts[page.path]) if page.path in texts else None
        if kept is None or _is_spent(page, kept, removal, unfounded):
            removal.pages.append(page.path)
            if not gone(page.path):
                tombstones.forget_page(ledger, page.path)
    # Again, for the links to the pages that have only now turned out to go.
    removal.texts = forgotten.pages_left(pages, ledger, gone)
    left = Draft(removal.texts, draft.today).entries(archived=True)
    cited = {entry.id: len(entry.evidence) for entry in left}
    for entry in draft.entries(archived=True):
        if entry.id in cited:
            removal.evidence += len(entry.evidence) - cited[entry.id]
        elif ledger.forgotten(entry.id):
            removal.entries.append(entry)


def _is_spent(was: WikiPage, left: WikiPage, removal: Removal, unfounded: set[str]) -> bool:
    """Its very name came from what goes, and the owner has written nothing on it."""
    folders = ("people/", "firms/", "projects/", "topics/")
    # A dismissed project's facts lie in `notes/`, under its name.
    dismissed = was.path.startswith("notes/") and all(e.evidence for e in was.entries.values())
    if layout.is_listing(was.path) or not (dismissed or was.path.startswith(folders)):
        return False
    if left.entries or any(line.strip() and line[0] != "#" for line in left.prose.split("\n")):
        return False
    if was.path in unfounded or "status" in was.regions:
        return was.path in unfounded
    addresses = forgotten.addresses_of(was)
    return removal.strangers.issuperset(addresses) if addresses else bool(was.entries)


def _survey_refusals(archive: Archive, ledger: Ledger, removal: Removal) -> None:
    """A proposal may repeat, in other words, anything that the reader had looked up.

    So it goes if it has a word of what goes that its own item lacks.
    """
    said = (f"{e.text} {e.answer} {e.party.name if e.party else ''}" for e in removal.entries)
    going = set(keywords(" ".join(said)))
    cited = {each.ref for entry in removal.entries for each in entry.evidence}
    for gone in filter(None, map(archive.items.by_id, removal.items)):
        going |= _keywords_of(gone.item)
    for row, number, text in archive.runs.all_refusals():
        stored = archive.items.by_id(number) if number else None
        own = _keywords_of(stored.item) if stored else set()
        repeats = (keywords(text) & going) - own or forgotten.text_left(text, ledger) != text
        if repeats or (stored and stored.ref in cited):
            removal.refusals.append(row)


def _keywords_of(item: Item) -> set[str]:
    return set(keywords(" ".join([item.title, item.text, *(p.name for p in item.people)])))


def _clear_archive(archive: Archive, ledger: Ledger, removal: Removal) -> None:
    cleaned = partial(forgotten.text_left, ledger=ledger)
    archive.items.delete(removal.items)
    for number, item in removal.trimmed.items():
        archive.items.rewrite(number, item)
    for contact in archive.people.contacts():
        if contact.address in removal.contacts:
            archive.people.remove_contact(contact.address)
        elif cleaned(contact.name) != contact.name:
            archive.people.clear_name(contact.address)
    archive.runs.delete_refusals(removal.refusals)
    archive.runs.scrub(cleaned)
    archive.sources.scrub(cleaned, removal.places)
