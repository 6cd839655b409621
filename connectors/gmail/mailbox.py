"""What the Gmail API says about one mailbox."""

import base64
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cached_property
from typing import Annotated
from urllib.parse import quote

import msgspec

from openbrain.sources import Context, Genre, Item, Options, Origin, Skip, SourceError, digest
from openbrain.sources.google import Google, GoogleListing, GoogleReply
from openbrain.sources.http import RequestRefused
from openbrain.sources.mail import parse_message

NEVER = frozenset({"SPAM", "DRAFT", "TRASH"})
_BULK = frozenset({"CATEGORY_PROMOTIONS", "CATEGORY_SOCIAL"})
"""Updates and Forums also get mail that a person wrote, so there the headers decide."""
_TABS = _BULK | {"CATEGORY_PERSONAL", "CATEGORY_UPDATES", "CATEGORY_FORUMS"}
VOLATILE = frozenset({"UNREAD", "STARRED", "IMPORTANT", "INBOX"})
"""These change as the owner reads mail, which is no reason to fetch it again."""
_SYSTEM = NEVER | _TABS | VOLATILE | {"SENT"}
_LISTING = {"userId": "me", "maxResults": 500}


class GmailOptions(Options, frozen=True):
    query: str = ""
    labels: tuple[str, ...] = ()
    exclude_labels: tuple[str, ...] = ()
    base_url: str = ""


class Absent(Enum):
    """Why a message gives no item."""

    THROWN_AWAY = auto()
    UNWANTED = auto()


class _Profile(GoogleReply):
    history_id: int | None = None
    email_address: str = ""


class _GmailMessage(GoogleReply):
    id: str
    label_ids: frozenset[str] = frozenset()
    internal_date: Annotated[int, msgspec.Meta(gt=-(10**13), lt=10**14)] | None = None
    raw: str = ""


class _Messages(GoogleListing):
    messages: tuple[_GmailMessage, ...] = ()


class _MessageChange(GoogleReply):
    message: _GmailMessage
    label_ids: frozenset[str] = frozenset()


class HistoryRecord(GoogleReply):
    messages_added: tuple[_MessageChange, ...] = ()
    messages_deleted: tuple[_MessageChange, ...] = ()
    labels_added: tuple[_MessageChange, ...] = ()
    labels_removed: tuple[_MessageChange, ...] = ()


class _HistoryPage(GoogleListing):
    history_id: int | None = None
    history: tuple[HistoryRecord, ...] = ()


class _Label(GoogleReply):
    id: str
    name: str = ""


class _Labels(GoogleReply):
    labels: tuple[_Label, ...] = ()


class _SendAs(GoogleReply):
    send_as_email: str
    treat_as_alias: bool = True
    verification_status: str = ""


class _SendAsList(GoogleReply):
    send_as: tuple[_SendAs, ...] = ()


class GmailMailbox:
    """The signed-in account, seen through the source's options."""

    def __init__(self, google: Google, options: GmailOptions, context: Context) -> None:
        self._google = google
        self._context = context
        profile = google.optional(_Profile, lambda api: api.users().getProfile(userId="me"))
        self.address = profile.email_address
        self.history_id = str(profile.history_id or "")
        """Without one, every fetch lists the mailbox."""
        self.query = options.query
        self._wanted = frozenset(map(self._label_id, options.labels))
        self._unwanted = frozenset(map(self._label_id, options.exclude_labels))
        self.deciding_labels = self._wanted | self._unwanted
        self.filter = digest(self.query, *sorted(self._wanted), "", *sorted(self._unwanted))

    def ids(self, since: datetime) -> Iterator[str]:
        """The messages that match the query and have any wanted label, newest first."""
        after = int(since.timestamp()) - 1
        query = f"{self.query} after:{after}".strip() if after > 0 else self.query or None
        for label in sorted(self._wanted) or [""]:
            listings = self._google.pages(
                _Messages,
                lambda api: api.users().messages(),
                **_LISTING,
                q=query,
                labelIds=label or None,
            )
            for listing in listings:
                yield from (message.id for message in listing.messages)

    def history(self, start: str) -> tuple[list[HistoryRecord], str] | None:
        """What happened since `start` and the next start, or `None` if Gmail has forgotten."""
        try:
            pages = list(
                self._google.pages(
                    _HistoryPage,
                    lambda api: api.users().history(),
                    **_LISTING,
                    startHistoryId=start,
                )
            )
        except RequestRefused as refusal:
            if refusal.status in (400, 404):  # either is given for an id that is not valid
                return None
            raise
        records = [record for page in pages for record in page.history]
        return records, str(pages[-1].history_id or start)

    def read(self, message_id: str, since: datetime) -> Item | Skip | Absent:
        url = f"https://mail.google.com/mail/?authuser={quote(self.address)}#all/{message_id}"
        try:
            message = self._google.get(
                _GmailMessage,
                lambda api: api.users().messages().get(userId="me", id=message_id, format="raw"),
            )
        except RequestRefused as refusal:
            if refusal.status not in (400, 404):
                raise
            return Absent.THROWN_AWAY if refusal.status == 404 else Skip(url, refusal.cause)
        labels = message.label_ids
        if labels & (NEVER | self._unwanted):
            return Absent.THROWN_AWAY
        received = self._context.now
        if message.internal_date is not None:
            received = datetime.fromtimestamp(message.internal_date / 1000, UTC)
        if (self._wanted and not labels & self._wanted) or received < since:
            return Absent.UNWANTED
        return self._parse(message, received, url)

    def _parse(self, message: _GmailMessage, received: datetime, url: str) -> Item | Skip:
        try:
            raw = base64.urlsafe_b64decode(message.raw + "==")
        except ValueError:
            return Skip(url, "Gmail sent it in a broken encoding.")
        item = parse_message(
            raw,
            owner=self._context.owner,
            sent="SENT" in message.label_ids,
            account=self.address,
            aliases=self._aliases,
            where=url,
            received=received,
            labels=tuple(sorted(map(self._label_name, message.label_ids - VOLATILE))),
            url=url,
        )
        if isinstance(item, Item) and message.label_ids & _BULK and item.origin != Origin.OWNER:
            return msgspec.structs.replace(item, genre=Genre.BULK)
        return item

    @cached_property
    def _aliases(self) -> tuple[str, ...]:
        """The addresses that the account sends as, but for shared or unverified ones."""
        reply = self._google.optional(
            _SendAsList, lambda api: api.users().settings().sendAs().list(userId="me")
        )
        return tuple(
            each.send_as_email
            for each in reply.send_as
            if each.treat_as_alias and each.verification_status != "pending"
        )

    @cached_property
    def _label_names(self) -> dict[str, str]:
        reply = self._google.optional(_Labels, lambda api: api.users().labels().list(userId="me"))
        return {label.id: label.name or label.id for label in reply.labels}

    def _label_name(self, label: str) -> str:
        return label if label in _SYSTEM else self._label_names.get(label, label)

    def _label_id(self, typed: str) -> str:
        if typed.upper() in _SYSTEM:
            return typed.upper()
        for label, name in self._label_names.items():
            if typed.casefold() in (label.casefold(), name.casefold()):
                return label
        if (tab := f"CATEGORY_{typed.upper()}") in _SYSTEM:
            return tab
        raise SourceError(
            f"Gmail has no label named {typed!r}.",
            f"Correct it with `openbrain source edit {self._context.name}`.",
        )
