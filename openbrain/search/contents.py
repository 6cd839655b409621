"""Items, entries and pages as documents for the index."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from openbrain.search import markdown
from openbrain.search.document import CHUNK, Document
from openbrain.sources.item import Genre, Item, Origin, meeting_key
from openbrain.text.clean import one_line, shorten
from openbrain.text.redact import redact
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.wiki.escape import unescape
from openbrain.wiki.fields import role
from openbrain.wiki.front_matter import meta_of, texts, title_of
from openbrain.wiki.page import WikiPage
from openbrain.workspace import Workspace

WIKI = "wiki"
"""The facet of every entry and page."""
PAST, DONE = 0.5, 0.85
"""What scales the score of an entry that no longer holds, and of a finished commitment."""
BULK, CROWD = 0.8, 0.9
"""What scales that of bulk mail, and of a mail to more than `MANY` people."""
MANY = 15
BY_OWNER = "by:owner"
ANSWERED, FORWARDED = CHUNK, 4 * CHUNK
"""How many characters are encoded of what a mail answers, and of what it forwards."""

_SUBJECT_FOLDERS = ("people/", "firms/", "projects/", "topics/")
_UNSEARCHED_KEYS = ("type", "title", "revision")


def source_facet(name: str) -> str:
    return f"source:{name}"


def person_facet(name: str) -> str:
    return f"person:{one_line(name)}"


def sender_facet(name: str) -> str:
    return f"from:{one_line(name)}"


def item_document(workspace: Workspace, ref: str) -> Document | None:
    """`None` for a version that is gone, replaced or deleted at its source."""
    stored = workspace.archive.items.get(ref)
    if not stored or not stored.current or stored.trashed:
        return None
    item, sources = stored.item, workspace.archive.items.sources_of(stored.id)
    others = ", ".join(f"{to.name} {to.address}" for to in (*item.to, *item.cc))
    names = (name for person in item.people for name in (person.name, person.address))
    author = () if item.genre is Genre.BULK else (item.author.name, item.author.address)
    own = [BY_OWNER] if item.origin is Origin.OWNER else []
    return Document(
        ref=stored.ref,
        title=one_line(item.title),
        text=item.text,
        path=item.path,
        author=f"{item.author.name} {item.author.address}",
        context=_context(item),
        extra="\n".join([item.quoted, *item.attachments]),
        unshown=others,
        facets=(
            *sorted(map(source_facet, sources)),
            *_person_facets(names),
            *map(sender_facet, _forms(author)),
            *own,
        ),
        day=item.at.astimezone(workspace.settings.owner.zone).date(),
        weight=BULK if item.genre is Genre.BULK else CROWD if len(item.people) > MANY else 1.0,
        whole=meeting_key(item),
    )


def _context(item: Item) -> str:
    """The start of what a mail answers or forwards, without which "Yes, fine" means nothing."""
    if item.genre is Genre.BULK or not item.quoted:
        return ""
    from openbrain.sources.mail.parts import parts_of

    messages = parts_of(item).messages
    room = FORWARDED if messages and messages[0].forwarded else ANSWERED
    return shorten(" ".join(message.text[:room] for message in messages[:3]), room - 10)


def page_documents(page: WikiPage, today: date) -> Iterator[Document]:
    """Each entry, and the page's other text. Their `path` is from the root of the wiki."""
    if layout.is_listing(page.path):
        return
    title = title_of(page)
    subject = title if page.path.startswith(_SUBJECT_FOLDERS) else ""
    person = [title] if page.path.startswith("people/") else []
    for entry in page.entries.values():
        yield _entry_document(entry, subject, person, today)
    if (text := own_text(page)) or subject:
        meta = meta_of(page)
        values = [one for key in meta if key not in _UNSEARCHED_KEYS for one in texts(meta[key])]
        addresses = [value for value in values if person and "@" in value]
        headings = [section.title for section in markdown.sections(page.prose)]
        yield Document(
            ref=page.path,
            title=title,
            text=text,
            path=page.path,
            extra=redact("\n".join(values)),
            unshown=redact("\n".join(heading for heading in headings if heading not in text)),
            facets=(WIKI, *_person_facets([*person, *addresses])),
        )


def own_text(page: WikiPage) -> str:
    """What a page says besides its title and its entries. If nothing, its person's addresses."""
    prose = markdown.without_bare_headings(re.sub(r"(?s)<!--.*?(-->|\Z)", "", page.prose))
    text = unescape(prose).strip().removeprefix(f"# {title_of(page)}\n").strip()
    return redact(text or ", ".join(texts(meta_of(page).get("addresses"))))


def _entry_document(entry: Entry, subject: str, person: list[str], today: date) -> Document:
    text = redact(entry.text)
    party = [entry.party.name, entry.party.address] if entry.party else []
    parts = [
        text if subject in text else f"{subject}: {text}",
        entry.party and f"{role(entry)} {entry.party.name or entry.party.address}",
        entry.due and f"due {entry.due}",
        entry.kind is Kind.LOGISTICS and entry.on and f"on {entry.on}",
        entry.until and f"until {entry.until}",
        entry.status is not Status.OPEN and entry.status,
        entry.unconfirmed and "unconfirmed",
        entry.agent and f"by agent {entry.agent}",
        entry.answer and f"Answer: {redact(entry.answer)}",
    ]
    written = None if entry.kind is Kind.LOGISTICS else entry.on
    standing = PAST if entry.is_past(today) else DONE if entry.status is Status.DONE else 1.0
    importance = 0.5 if entry.importance is None else entry.importance
    authors = (cited.author for cited in entry.evidence)
    return Document(
        ref=entry.id,
        title=shorten(text, 80),
        text="\n".join([" · ".join(part for part in parts if part), *map(redact, entry.notes)]),
        path=entry.page,
        author=" ".join([*party, entry.project]),
        extra="\n".join([entry.why, *(cited.quote for cited in entry.evidence)]),
        facets=(WIKI, *_person_facets([*person, *party, *authors])),
        day=max((cited.day for cited in entry.evidence), default=written),
        weight=standing * (0.9 + 0.2 * importance),
    )


def _person_facets(names: Iterable[str]) -> list[str]:
    return list(map(person_facet, _forms(names)))


def _forms(names: Iterable[str]) -> list[str]:
    """A person is asked for by address, whole name or one word of the name."""
    forms: set[str] = set()
    for name in filter(None, names):
        last, comma, first = name.partition(",")
        forms |= {name, f"{first} {last}"} if comma else {name}
        forms |= set(re.findall(r"[^\s,.\"()]+", name.partition("@")[0]))
    return sorted(forms)
