"""One raw message as an item."""

from collections.abc import Iterable
from datetime import datetime
from email.message import Message

from openbrain.config.settings import Owner
from openbrain.sources.connector import Skip
from openbrain.sources.dates import read_time
from openbrain.sources.item import Genre, Item, Origin, Person, as_person
from openbrain.sources.mail import genres, mime, threads
from openbrain.sources.mail.body import split_words
from openbrain.sources.mail.bookings import bookings
from openbrain.sources.mail.itineraries import itinerary
from openbrain.sources.mail.people import people
from openbrain.sources.mail.senders import fails_authentication, writer
from openbrain.sources.mail.times import no_date, written_at
from openbrain.text.digest import digest

PARSER = 2
"""Raise this with any change to the words that are found in a message: see `Item.parser`."""


def parse_message(
    raw: bytes,
    *,
    owner: Owner,
    sent: bool | None,
    where: str,
    account: str = "",
    aliases: Iterable[str] = (),
    received: datetime | None = None,
    saved: datetime | None = None,
    labels: Iterable[str] = (),
    url: str = "",
    path: str = "",
) -> Item | Skip:
    """The message as an item, or a `Skip` at `where` with the cause.

    `sent` is whether the source holds it as mail that the owner sent. It matters only if the From
    line is the owner's: `False` makes that a forgery, and `None` takes the line at its word.
    `account` is the address that the owner signed in with, which is theirs even if they never
    named it, and `aliases` are further addresses that they may send as. `received` dates a message
    whose own headers do not. Failing that, it is `undated`, and stands at the time it was `saved`.
    """
    try:
        message, content = mime.parse(raw)
    except mime.RefusedError as error:
        return Skip(where, str(error))
    if not any(header in message for header in ("From", "Date", "Subject")):
        return Skip(where, "It is not a mail: it has no From, Date or Subject header.")
    sender = next(iter(people(message, "From")), Person())
    own = {address.lower() for address in (account, *aliases) if address}
    # Colleagues may send as the same alias, such as support@.
    shared = not sent and sender.name not in ("", owner.name)
    [sender_as_known] = _with_owner((sender,), {account.lower()} if shared else own, owner)
    author = writer(message, sender_as_known, owner, sent=bool(sent))
    origin = _origin(message, author, owner, sent)
    written = written_at(message, owner, received, is_own=origin is Origin.OWNER)
    if not (at := written or (saved and written_at(message, owner, saved, is_own=True))):
        return Skip(where, no_date(message))

    to, cc = (_with_owner(people(message, field), own, owner) for field in ("To", "Cc"))
    subject = mime.header_text(message.get("Subject", ""))
    words = split_words(content, author, owner)
    bulk = (
        genres.is_automatic(message, sender.address, subject)
        or genres.is_absence_note(words.text)
        or words.is_form
    )
    if origin is not Origin.OWNER and not bulk:
        bulk = genres.says_it_is_automatic(f"{words.text}\n\n{words.signature}") or (
            genres.is_to_list(message)
            and not genres.speaks_to_owner(message, to + cc, words.text, words.history, owner)
        )
    events = bookings(content.html, author, at.date())
    events = events or itinerary(content.body, owner, author.address, at.date())
    events = () if origin is Origin.FORGED else events
    earlier = threads.references(message)
    if not earlier and not bulk:
        earlier = threads.subject_keys(subject, at, author, to + cc, owner)
    stated = read_time(message.get("Date", ""))
    is_private = str(message.get("Sensitivity", "")).strip().lower() in ("private", "personal")
    instant = str(int(stated.timestamp())) if stated else ""
    return Item(
        kind="mail",
        key=digest(sender.address, instant, subject, " ".join(words.text.split()), length=20),
        at=at,
        undated=not written,
        title=subject,
        text="\n\n".join(filter(None, [words.text, *(event.text for event in events)])),
        quoted=words.quoted,
        author=author,
        origin=origin,
        genre=Genre.BULK if bulk else Genre.MESSAGE,
        to=to,
        cc=cc,
        threads=tuple(dict.fromkeys(threads.own_id(message) + earlier)),
        url=url,
        path=path,
        labels=(*labels, *["private"] * is_private),
        attachments=tuple(content.attachments),
        events=events,
        via="" if author is sender_as_known else sender.address,
        answers=words.answers,
        parser=PARSER,
    )


def _with_owner(listed: tuple[Person, ...], own: set[str], owner: Owner) -> tuple[Person, ...]:
    """Put the owner in place of those of their addresses that the settings do not have."""
    unnamed = {address for address in own if address and not owner.has_address(address)}
    return tuple(dict.fromkeys(as_person(owner) if p.address in unnamed else p for p in listed))


def _origin(message: Message, author: Person, owner: Owner, sent: bool | None) -> Origin:
    if fails_authentication(message):
        return Origin.FORGED
    if not owner.has_address(author.address):
        return Origin.OTHER
    return Origin.FORGED if sent is False else Origin.OWNER
