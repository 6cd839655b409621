"""One raw message as an item."""

import re
from collections.abc import Iterable
from datetime import datetime
from email.message import Message

from openbrain.config.settings import Owner
from openbrain.sources.connector import Skip
from openbrain.sources.dates import read_time
from openbrain.sources.item import Genre, Item, Origin, Person, as_person
from openbrain.sources.mail import mime, signs, threads
from openbrain.sources.mail.bookings import bookings
from openbrain.sources.mail.history import split_history
from openbrain.sources.mail.people import people
from openbrain.sources.mail.signatures import split_signature
from openbrain.text.clean import printable
from openbrain.text.digest import digest

_BLANK_LINES = re.compile(r"\n{3,}")


def parse_message(
    raw: bytes,
    *,
    owner: Owner,
    sent: bool | None,
    where: str,
    account: str = "",
    received: datetime | None = None,
    labels: Iterable[str] = (),
    url: str = "",
    path: str = "",
) -> Item | Skip:
    """The message as an item, or a `Skip` at `where` with the cause.

    `sent` is whether the source holds it as mail that the owner sent. It matters only if the From
    line is the owner's: `False` makes that a forgery, and `None` takes the line at its word.
    `account` is the address that the owner signed in with, which is theirs even if they never
    named it. `received` dates a message whose own headers do not.
    """
    try:
        message, content = mime.parse(raw)
    except mime.RefusedError as error:
        return Skip(where, str(error))
    if not any(header in message for header in ("From", "Date", "Subject")):
        return Skip(where, "It is not a mail: it has no From, Date or Subject header.")
    written = read_time(message.get("Date", ""))
    at = written or read_time(message.get("Received", "").rpartition(";")[2]) or received
    if at is None:
        return Skip(where, "It has no readable Date header.")

    sender = next(iter(people(message, "From")), Person())
    [author] = _with_owner((sender,), account, owner)
    to, cc = (_with_owner(people(message, field), account, owner) for field in ("To", "Cc"))
    subject = mime.header_text(message.get("Subject", ""))
    origin = _origin(message, author, owner, sent)
    bulk = signs.is_automatic(message, author.address, subject) or (
        origin is not Origin.OWNER and signs.is_to_list(message)
    )
    own, history = split_history(printable(content.body))
    own, signature = split_signature(own, author)
    text = _tidy(own)
    events = () if origin is Origin.FORGED else bookings(content.html, author, at.date())
    earlier = threads.references(message)
    if not earlier and not bulk:
        earlier = threads.subject_keys(subject, at, author, to + cc, owner)
    instant = str(int(written.timestamp())) if written else ""
    return Item(
        kind="mail",
        key=digest(sender.address, instant, subject, " ".join(text.split()), length=20),
        at=at,
        title=subject,
        text="\n\n".join(filter(None, [text, *(event.text for event in events)])),
        quoted=_tidy([*signature, "", *history, "", printable("\n\n".join(content.enclosed))]),
        author=author,
        origin=origin,
        genre=Genre.BULK if bulk else Genre.MESSAGE,
        to=to,
        cc=cc,
        threads=tuple(dict.fromkeys(threads.own_id(message) + earlier)),
        url=url,
        path=path,
        labels=tuple(labels),
        attachments=tuple(content.attachments),
        events=events,
    )


def _with_owner(listed: tuple[Person, ...], account: str, owner: Owner) -> tuple[Person, ...]:
    """The rest of the brain knows the owner only by the addresses that they named."""
    if not account or owner.has_address(account):
        return listed
    return tuple(as_person(owner) if each.address == account.lower() else each for each in listed)


def _origin(message: Message, author: Person, owner: Owner, sent: bool | None) -> Origin:
    if signs.fails_authentication(message):
        return Origin.FORGED
    if not owner.has_address(author.address):
        return Origin.OTHER
    return Origin.FORGED if sent is False else Origin.OWNER


def _tidy(lines: list[str]) -> str:
    text = "\n".join(line.replace("\xa0", " ").rstrip() for line in lines)
    return _BLANK_LINES.sub("\n\n", text).strip()
