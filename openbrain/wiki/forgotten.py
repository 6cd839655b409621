"""What is left of an item, an entry or a page once the tombstones are applied.

Only the ledger is consulted, so the answer is the same in old history, in a backup and on a machine
that never held the items.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from urllib.parse import unquote

from msgspec import structs

from openbrain.archive.items import identity_of
from openbrain.sources.item import MEETING, Genre, Item, Person
from openbrain.text.redact import redact
from openbrain.text.words import keywords, words
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Evidence, Kind, answer_id, entry_id
from openbrain.wiki.escape import resolve
from openbrain.wiki.front_matter import meta_of, texts
from openbrain.wiki.ledger import FORGOT, Ledger
from openbrain.wiki.lines import ID, REF, write_entry
from openbrain.wiki.page import WikiPage, revision_of
from openbrain.wiki.parse import Block, Region
from openbrain.wiki.people import People

MARK = "(forgotten)"

_ADDRESS = r"(?<![\w.%+'\\-])[\w.%+'\\-]+(?:@|%40)[\w-]+(?:\.[\w-]+)*"
_ADDRESSES = re.compile(_ADDRESS), re.compile(_ADDRESS, re.ASCII)
"""The second finds one in a script that puts no space between words."""
_LINK = re.compile(r'\[(?:\\.|[^\\\[\]\n])*\]\(([^\s()#]+\.md)(?:#[^\s()]*)?(?: "[^"\n]*")?\)')

Gone = Callable[[str], bool]
"""Whether the page at a path was forgotten. A later page may rightly take the same path."""


def replies_to(kind: str, link: str) -> str:
    """The tombstone that takes the quoted history out of every reply to a message."""
    return f"replies {kind} {link}"


def speaker_called(name: str) -> str:
    """The tombstone that keeps a person out of transcripts, which give no address."""
    return f"speaker {' '.join(sorted(words(name)))}"


def meeting_of(ref: str) -> str:
    """The tombstone that takes the rest of its meeting with a turn."""
    return f"meeting of {ref}"


def title_on(day: date, title: str) -> str:
    """The tombstone that takes an event's title from the meeting that was named after it."""
    return f"title {day} {title}"


def quoted_in(item: Item) -> str:
    """The tombstone that takes the quoted history out of this item."""
    return f"quoted {identity_of(item.kind, item.key)}"


def content_of(item: Item) -> str:
    """The tombstone that knows a document under another name or path. Other items have none."""
    words = " ".join([item.text, *(task.text for task in item.tasks)]).strip()
    return f"content {redact(words)}" if item.genre is Genre.DOCUMENT and words else ""


def names_of_quote(ref: str, quote: str) -> tuple[str, str]:
    """The tombstones of a sentence in one item, and in any document of its kind."""
    return f"{ref} {quote}", f"{ref.partition(':')[0]} {quote}"


def alias_on(path: str, alias: str) -> str:
    """The tombstone of a name that a project had from forgotten items alone."""
    return f"alias {path} {alias}"


def addresses_of(page: WikiPage) -> tuple[str, ...]:
    return People(Draft({page.path: page.text}, date.min)).addresses.get(page.path, ())


def text_left(text: str, ledger: Ledger) -> str:
    """`text` without the addresses that were forgotten, in emphasis and in links too."""

    def left(found: re.Match[str]) -> str:
        written = found[0].replace("\\", "")
        bare = re.split(r"[^\w.+'@-]", unquote(written))[-1].strip("._'-")
        return MARK if ledger.forgotten(written, bare) else found[0]

    for pattern in _ADDRESSES if "@" in text or "%40" in text else ():
        text = pattern.sub(left, text)
    return text


def item_left(item: Item, ledger: Ledger) -> Item:
    """An item that stays, without its copies of what went."""
    if not ledger.all(FORGOT):
        return item
    earlier = [replies_to(item.kind, link) for link in item.threads[1:]]
    quotes = (
        ledger.forgotten(quoted_in(item), *earlier) or text_left(item.quoted, ledger) != item.quoted
    )
    named = title_on(item.at.date(), item.title) if item.kind == MEETING else ""
    tasks = (
        structs.replace(
            task,
            text=text_left(task.text, ledger),
            other=None if task.other and ledger.forgotten(task.other.address) else task.other,
        )
        for task in item.tasks
    )
    events = (
        structs.replace(
            event,
            text=text_left(event.text, ledger),
            attendees=tuple(p for p in event.attendees if not ledger.forgotten(p.address)),
        )
        for event in item.events
    )
    return structs.replace(
        item,
        # A reply's subject is that of the thread's first message.
        title=MARK if ledger.forgotten(named, *earlier[:1]) else text_left(item.title, ledger),
        text=text_left(item.text, ledger),
        quoted="" if quotes else item.quoted,
        answers=() if quotes else item.answers,
        via="" if ledger.forgotten(item.via) else item.via,
        # A mailing list puts the writer's address in the name of its own.
        author=_person_left(item.author, ledger),
        to=tuple(_person_left(person, ledger) for person in item.to),
        cc=tuple(_person_left(person, ledger) for person in item.cc),
        url=item.url if text_left(item.url, ledger) == item.url else "",
        labels=tuple(text_left(label, ledger) for label in item.labels),
        attachments=tuple(text_left(name, ledger) for name in item.attachments),
        tasks=tuple(tasks),
        events=tuple(events),
    )


def entry_left(entry: Entry, ledger: Ledger) -> Entry | None:
    """None if the entry was forgotten or rests on something that was."""
    lost = [cited for cited in entry.evidence if ledger.forgotten(cited.ref)]
    kept = tuple(cited for cited in entry.evidence if cited not in lost)
    party = entry.party.address if entry.party else ""
    if ledger.forgotten(entry.id, party) or _rests_on(entry, lost, kept):
        return None
    if entry.kind in (Kind.SUMMARY, Kind.QUESTION) and (
        lost or ledger.forgotten(entry.contests, *(f"{e.ref} {e.quote}" for e in kept))
    ):
        return None
    if entry.kind is Kind.QUESTION and (
        ledger.forgotten(answer_id(entry.id)) or text_left(entry.text, ledger) != entry.text
    ):
        return None
    return replace(
        entry,
        text=text_left(entry.text, ledger),
        others=tuple(other for other in entry.others if not ledger.forgotten(other.address)),
        leads=tuple(
            replace(lead, quote=text_left(lead.quote, ledger))
            for lead in entry.leads
            if not ledger.forgotten(lead.ref, f"{lead.ref} {lead.quote}")
        ),
        evidence=tuple(replace(e, quote=text_left(e.quote, ledger)) for e in kept),
        wording="" if any(entry.wording in cited.quote for cited in lost) else entry.wording,
        probably_done="" if ledger.forgotten(entry.probably_done) else entry.probably_done,
        replaces="" if ledger.forgotten(entry.replaces) else entry.replaces,
        contests="" if ledger.forgotten(entry.contests) else entry.contests,
    )


def pages_left(pages: Sequence[WikiPage], ledger: Ledger, gone: Gone) -> dict[str, str]:
    """The text of each page that stays. Generated parts keep only their lists of entries.

    Every entry that goes gets a tombstone in `ledger`, by which its copies are known.
    """
    going = {p.path for p in pages if gone(p.path) or ledger.forgotten(*addresses_of(p))}
    for page in pages:
        for entry in page.entries.values():
            if page.path in going or not entry_left(entry, ledger):
                ledger.forget(entry.id)
                if entry.kind is Kind.QUESTION:
                    ledger.forget(answer_id(entry.id))
                for name in (entry.id, entry.contests) if entry.contests else ():
                    ledger.forget(entry_id(Kind.QUESTION, "contest", name))
    staying = (WikiPage(page.path, page.text) for page in pages if page.path not in going)
    return {page.path: _page_left(page, ledger, gone) for page in staying}


def copy_left(path: str, text: str, committed: Mapping[str, str], ledger: Ledger) -> str | None:
    """What may be taken from a copy of a page that is older than the committed one.

    `committed` is keyed by the paths that the wiki has now. None means that the page was forgotten.
    """
    if not ledger.all(FORGOT) or not revision_of(text):
        return text
    pages = [WikiPage(path, text)]
    return pages_left(pages, ledger, lambda p: p not in committed and ledger.forgotten(p)).get(path)


def _person_left(person: Person, ledger: Ledger) -> Person:
    return structs.replace(person, name=text_left(person.name, ledger))


def _rests_on(entry: Entry, lost: Sequence[Evidence], kept: Sequence[Evidence]) -> bool:
    """A commitment is worded from its first evidence. Anything else may be reworded by any."""
    if not lost or entry.evidence[0] in lost:
        return bool(lost)
    only_lost = keywords(" ".join(e.quote for e in lost)) - keywords(
        " ".join(e.quote for e in kept)
    )
    return entry.kind is not Kind.COMMITMENT and bool(only_lost & keywords(entry.text))


def _page_left(page: WikiPage, ledger: Ledger, gone: Gone) -> str:
    def unlinked(link: re.Match[str]) -> str:
        return MARK if gone(resolve(link[1], page.path)) else link[0]

    for entry in list(page.entries.values()):
        left = _unlinked(entry_left(entry, ledger), gone)
        if left is None:
            page.remove(entry.id)
        elif left != entry:
            page.put(left)
    aliases = texts(meta_of(page).get("aliases")) if page.path.startswith("projects/") else []
    if (kept := [a for a in aliases if not ledger.forgotten(alias_on(page.path, a))]) != aliases:
        page.set_meta(aliases=kept)
    for name, region in page.regions.items():
        page.set_region(name, list(_mirrors_left(page.path, region, ledger, gone)))
    page.blocks[:] = [block for block in page.blocks if not _cites(block, ledger)]
    return text_left(_LINK.sub(unlinked, page.text), ledger)


def _mirrors_left(path: str, region: Region, ledger: Ledger, gone: Gone) -> Iterator[str]:
    """Other generated lines do not say what they were made from, so none can be trusted."""
    for mirror in region.mirrors(path).values():
        left = _unlinked(entry_left(mirror, ledger), gone)
        yield from write_entry(left) if left else ()


def _unlinked(entry: Entry | None, gone: Gone) -> Entry | None:
    if entry and entry.party and gone(entry.party.page):
        return replace(entry, party=replace(entry.party, page=""))
    return entry


def _cites(block: Block, ledger: Ledger) -> bool:
    """A line of prose that names a forgotten item or entry as its source."""
    return isinstance(block, str) and ledger.forgotten(*REF.findall(block), *ID.findall(block))
