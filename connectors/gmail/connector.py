"""Gmail through its API: a listing first, then the mailbox's history.

The cursor remembers each message that was fetched. So a listing can start over at any time, after
an interruption or an expired history id, without fetching a message twice.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice

from openbrain.sources import Context, Dialogue, Item, Page, Skip, digest
from openbrain.sources.google import Google
from openbrain.sources.http import Limited, Unavailable

from .mailbox import NEVER, VOLATILE, Absent, GmailMailbox, GmailOptions, HistoryRecord

_PAGE_MESSAGES = 25
_MESSAGE = "message:"
"""Followed by Gmail's id. The value is the item's key, or one of the next two."""
_PASSED_OVER = " passed over"
_FAILED = " failed"


class Gmail:
    summary = "Gmail, with your own Google OAuth client"
    options = GmailOptions
    window_days = 30

    def __init__(self, options: GmailOptions, context: Context) -> None:
        self._options = options
        self._context = context
        self._google = Google("gmail", "Gmail", context, options.base_url)

    def sign_in(self, dialogue: Dialogue) -> None:
        self._google.sign_in(dialogue)

    def test(self) -> str:
        mailbox = self._open()
        next(mailbox.ids(self._context.now), None)  # proves the query too
        return f"Signed in to Gmail as {mailbox.address or 'an unnamed account'}."

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        return _Sync(self._open(), dict(cursor), since).pages()

    def _open(self) -> GmailMailbox:
        return GmailMailbox(self._google, self._options, self._context)


class _Sync:
    """One fetch. `cursor` is kept equal to what the archive holds after each page."""

    def __init__(self, mailbox: GmailMailbox, cursor: dict[str, str], since: datetime) -> None:
        self._mailbox = mailbox
        self._cursor = cursor
        self._since = since
        self._failure: Unavailable | None = None

    def pages(self) -> Iterator[Page]:
        failed = self._ids_in_state(_FAILED)
        same_account = self._cursor.get("account") == digest(self._mailbox.address)
        last = self._cursor["history"] if same_account else ""
        yield from self._note_scope()
        history = self._mailbox.history(last) if last else None
        if history is None:
            # Noted before the listing, so that mail which arrives meanwhile is in the history.
            start = {"account": digest(self._mailbox.address), "history": self._mailbox.history_id}
            yield self._page({**start, "listing": "due"})
        else:
            records, following = history
            changed = dict.fromkeys(each for record in records for each in self._changed(record))
            yield from self._read(changed)
            if following != last:
                yield self._page({"history": following})
        # History cannot apply a query, so with one it is the listing that finds new mail.
        if "listing" in self._cursor or self._mailbox.query:
            yield from self._read(
                each for each in self._mailbox.ids(self._since) if not self._state(each)
            )
        if "listing" in self._cursor:
            yield self._page({"listing": None})
        yield from self._read(each for each in failed if self._state(each) == _FAILED)
        if self._failure:
            raise self._failure

    def _note_scope(self) -> Iterator[Page]:
        """Other labels or another query call for a listing, and a second look at rejects."""
        if self._cursor.get("filter") != self._mailbox.filter:
            rejects = dict.fromkeys(_MESSAGE + each for each in self._ids_in_state(_PASSED_OVER))
            scope = {"filter": self._mailbox.filter, "listing": "due"}
            yield self._page({**rejects, **scope})

    def _changed(self, record: HistoryRecord) -> Iterator[str]:
        """The messages that the record gives a reason to fetch."""
        unfiltered = not self._mailbox.query
        for change in record.messages_added:
            message = change.message
            if unfiltered and not self._state(message.id) and not message.label_ids & NEVER:
                yield message.id
        for change in (*record.labels_added, *record.labels_removed):
            matters = change.label_ids - (VOLATILE - self._mailbox.deciding_labels)
            if matters and (unfiltered or self._state(change.message.id)):
                yield change.message.id
        yield from (
            each.message.id for each in record.messages_deleted if self._key(each.message.id)
        )

    def _read(self, ids: Iterable[str]) -> Iterator[Page]:
        pending = iter(ids)
        while batch := list(islice(pending, _PAGE_MESSAGES)):
            yield from self._read_batch(batch)

    def _read_batch(self, ids: list[str]) -> Iterator[Page]:
        """One message that keeps failing is put off and reported last. A second is an outage."""
        items: list[Item | Skip] = []
        trashed: list[tuple[str, str]] = []
        states: dict[str, str | None] = {}
        for message_id in dict.fromkeys(ids):
            key = self._key(message_id)
            try:
                found = self._mailbox.read(message_id, self._since)
            except Unavailable as failure:
                states[_MESSAGE + message_id] = _FAILED
                if self._failure or isinstance(failure, Limited):
                    yield self._page(states, items, trashed)
                    raise
                self._failure = failure
                continue
            if not isinstance(found, Absent):
                items.append(found)
            elif found is Absent.THROWN_AWAY and key:
                trashed.append(("mail", key))
            states[_MESSAGE + message_id] = (
                found.key if isinstance(found, Item) else key or _PASSED_OVER
            )
        yield self._page(states, items, trashed)

    def _page(
        self,
        changes: Mapping[str, str | None],
        items: Sequence[Item | Skip] = (),
        trashed: Sequence[tuple[str, str]] = (),
    ) -> Page:
        for key, value in changes.items():
            if value is None:
                del self._cursor[key]
            else:
                self._cursor[key] = value
        return Page(items, changes, trashed)

    def _state(self, message_id: str) -> str:
        return self._cursor.get(_MESSAGE + message_id, "")

    def _key(self, message_id: str) -> str:
        state = self._state(message_id)
        return "" if state in (_PASSED_OVER, _FAILED) else state

    def _ids_in_state(self, state: str) -> list[str]:
        return [key.removeprefix(_MESSAGE) for key, value in self._cursor.items() if value == state]
