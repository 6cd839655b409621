"""Mail on an IMAP server, opened read-only so that it stays unread."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from openbrain.sources import Context, Dialogue, Item, Origin, Page, Skip, SourceError
from openbrain.sources.credentials import required_secret
from openbrain.sources.mail import MAX_BYTES, TOO_LARGE, is_sent_folder, is_unwanted, parse_message

from .account import APP_PASSWORD_PAGES, ImapOptions, account_of
from .session import ImapSession, MessageFacts, Rejected

_PAGE_MESSAGES = 100
_PAGE_BYTES = 20_000_000
_SEARCH_SPAN = 50_000
"""Messages a search, whose answer must fit in the megabyte that imaplib allows a line."""
_NOT_FOLDERS = frozenset({b"\\noselect", b"\\nonexistent"})
_NOT_READ = frozenset({b"\\junk", b"\\trash", b"\\drafts", b"\\all", b"\\flagged"})
_SPECIAL_USES = _NOT_READ | {b"\\sent", b"\\archive"}


class _ImapFolder(NamedTuple):
    name: str
    sent: bool


class Imap:
    summary = "Mail over IMAP with an app password: Gmail, iCloud, Fastmail, others"
    options = ImapOptions
    window_days = 30

    def __init__(self, options: ImapOptions, context: Context) -> None:
        self._options = options
        self._context = context

    def sign_in(self, dialogue: Dialogue) -> None:
        account = account_of(self._options, self._context)
        dialogue.say(
            f"OpenBrain signs in to {account.host} as {account.user}, and only reads. Give it an "
            "app password of its own. Most providers offer one once two-step verification is on."
        )
        if page := APP_PASSWORD_PAGES.get(account.host):
            dialogue.browse(page)
        password = dialogue.ask("App password", hidden=True).strip()
        if account.host == "imap.gmail.com":
            password = "".join(password.split())  # Google shows it in groups of four
        with closing(ImapSession(account, password, self._context)) as session:
            session.call(lambda client: client.noop())
        self._context.secret.set(password)

    def test(self) -> str:
        with closing(self._session()) as session:
            folders = self._folders(session)
            count = sum(session.open(folder.name)[1] for folder in folders)
            found = f"Found {count:,} messages in {', '.join(folder.name for folder in folders)}."
            if session.is_gmail() or any(folder.sent for folder in folders):
                return found
            return f"{found} None is the sent folder, so your own promises will not be read."

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        """A folder that the server refuses holds up no other, and is reported last."""
        vouched: set[str] = set()
        failure = None
        with closing(self._session()) as session:
            for folder in self._folders(session):
                try:
                    for page in self._pages(session, folder, cursor.get(folder.name, "0 0"), since):
                        yield replace(page, notice=self._doubt(page, folder, vouched))
                except Rejected as rejection:
                    failure = SourceError(
                        f"The folder {folder.name} cannot be read: {rejection.cause}",
                        "If this lasts, name the other folders with "
                        f"`openbrain source edit {self._context.name} --set folders=...`.",
                    )
        if failure:
            raise failure

    def _doubt(self, page: Page, folder: _ImapFolder, vouched: set[str]) -> str:
        """A notice about mail from the owner that was filed elsewhere, and so looks forged."""
        items = [item for item in page.items if isinstance(item, Item)]
        vouched.update(item.key for item in items if item.origin is Origin.OWNER)
        claimed = (item for item in items if self._context.owner.has_address(item.author.address))
        if all(item.key in vouched for item in claimed):
            return ""
        return (
            f"{folder.name} holds mail from your address. It counts as yours only if it is, "
            "or was, in the sent folder: copy it there if you wrote it."
        )

    def _session(self) -> ImapSession:
        account = account_of(self._options, self._context)
        return ImapSession(account, required_secret(self._context), self._context)

    def _folders(self, session: ImapSession) -> list[_ImapFolder]:
        """The folders to read, with sent mail first, since it shows whom the owner knows."""
        listed, usual, everything = {}, [], []
        answers = session.call(lambda client: client.list_folders())
        flagged = {name: {flag.lower() for flag in flags} for flags, _, name in answers}
        for _, delimiter, name in answers:
            if flagged[name].isdisjoint(_NOT_FOLDERS):
                roles = _roles(name, delimiter.decode() if delimiter else "\0", flagged)
                listed[name.casefold()] = folder = _ImapFolder(name, b"\\sent" in roles)
                if b"\\all" in roles and session.is_gmail():
                    everything.append(folder)
                elif roles.isdisjoint(_NOT_READ):
                    usual.append(folder)
        for name in self._options.folders:
            if name.casefold() not in listed:
                raise SourceError(
                    f"The server has no folder named {name!r}.",
                    f"Set `folders` to some of: {', '.join(f.name for f in listed.values())}.",
                )
        chosen = [listed[name.casefold()] for name in self._options.folders]
        return sorted(chosen or everything or usual, key=lambda folder: not folder.sent)

    def _pages(
        self, session: ImapSession, folder: _ImapFolder, mark: str, since: datetime
    ) -> Iterator[Page]:
        """A folder's cursor is its UIDVALIDITY, the last UID read and, at Gmail, its revision.

        There, mail that changed since that revision comes again: a new label may make it private.
        """
        validity, count = session.open(folder.name)
        known, last, seen = map(int, [*mark.split(), "0"][:3])
        last, seen = (last, seen) if known == validity else (0, 0)
        revision = session.revision if session.is_gmail() else 0
        uids = [uid for uid in _search(session, count, since, "UID", f"{last + 1}:*") if uid > last]
        if 0 < seen < revision:
            uids = sorted({*uids, *_search(session, count, since, "MODSEQ", seen + 1)})
        for start in range(0, len(uids), _PAGE_MESSAGES):
            for batch in _batches(session.facts(uids[start : start + _PAGE_MESSAGES])):
                wanted = {u: f for u, f in batch.items() if f.received >= since and not f.unwanted}
                items, last = list(self._items(session, folder, wanted)), max(last, *batch)
                yield Page(items, {folder.name: f"{validity} {last} {seen or revision}"})
        if revision != seen:
            yield Page(cursor={folder.name: f"{validity} {last} {revision}"})

    def _items(
        self, session: ImapSession, folder: _ImapFolder, messages: Mapping[int, MessageFacts]
    ) -> Iterator[Item | Skip]:
        bodies = session.bodies([uid for uid, facts in messages.items() if facts.size <= MAX_BYTES])
        for uid, facts in messages.items():
            where, body = f"{folder.name}, message {uid}", bodies.get(uid)
            if facts.size > MAX_BYTES:
                yield Skip(where, TOO_LARGE)
            elif isinstance(body, Rejected):
                yield Skip(where, body.cause)
            elif body is not None:  # otherwise it was deleted a moment ago
                yield parse_message(
                    body,
                    owner=self._context.owner,
                    sent=folder.sent if facts.labels is None else "\\Sent" in facts.labels,
                    account=session.account.user,
                    where=where,
                    received=facts.received.astimezone(self._context.owner.zone),
                    labels=[label.lstrip("\\") for label in facts.labels or ()] or [folder.name],
                )


def _roles(name: str, delimiter: str, flagged: Mapping[str, set[bytes]]) -> set[bytes]:
    """What a folder and those above it are for: as the server flags each, or else by its name."""
    path = name.split(delimiter)
    roles: set[bytes] = set()
    for depth, part in enumerate(path, 1):
        if flags := flagged.get(delimiter.join(path[:depth]), set()) & _SPECIAL_USES:
            roles |= flags
        elif is_unwanted(part):
            roles.add(b"\\trash")
        elif is_sent_folder(part):
            roles.add(b"\\sent")
    return roles


def _search(session: ImapSession, count: int, since: datetime, *wanted: object) -> list[int]:
    """SINCE ignores times and zones, and `n:*` matches the last message even if it is below n.

    The spans go backwards, so a deletion meanwhile can repeat a message but not hide one.
    """
    criteria = [*wanted, "SINCE", since.date() - timedelta(days=1)]
    found: set[int] = set()
    for end in range(count, 0, -_SEARCH_SPAN):
        found.update(session.search([f"{max(1, end - _SEARCH_SPAN + 1)}:{end}", *criteria]))
    return sorted(found)


def _batches(messages: Mapping[int, MessageFacts]) -> Iterator[dict[int, MessageFacts]]:
    batch: dict[int, MessageFacts] = {}
    for uid in sorted(messages):
        if batch and sum(facts.size for facts in batch.values()) + messages[uid].size > _PAGE_BYTES:
            yield batch
            batch = {}
        batch[uid] = messages[uid]
    if batch:
        yield batch
