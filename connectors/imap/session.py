"""A read-only IMAP connection that signs in again when it breaks."""

import socket
import ssl
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from imapclient import IMAPClient, exceptions, imap_utf7

from openbrain.sources import Context, SourceError, shorten
from openbrain.sources.http import MAIL_SECONDS, Service, Unavailable, tls

from .account import ImapAccount

T = TypeVar("T")

_PASSING = ("[UNAVAILABLE]", "[INUSE]", "[THROTTLED]", "[OVERQUOTA]")


class MessageFacts(NamedTuple):
    """What the server says about a message, short of its content."""

    received: datetime
    size: int
    unwanted: bool
    """Flagged as a draft or as deleted."""
    labels: list[str] | None
    """Only Gmail has labels."""


class Rejected(SourceError):
    """The server works, but answered this command with NO or BAD."""


class ImapSession:
    def __init__(self, account: ImapAccount, password: str, context: Context) -> None:
        self.account = account
        self._password = password
        self._context = context
        self._service = Service(
            account.host, context, longest=MAIL_SECONDS, classify=self._classify
        )
        self._client: IMAPClient | None = None
        self._opened: tuple[str, int] | None = None
        self.revision = 0
        """The open folder's HIGHESTMODSEQ (RFC 7162), which a change of flags or labels raises."""

    def call(self, command: Callable[[IMAPClient], T]) -> T:
        def attempt() -> T:
            try:
                return command(self._client or self._connect())
            except Exception:
                self.close()
                raise

        return self._service.call(attempt)

    def is_gmail(self) -> bool:
        return bool(self.call(lambda client: client.has_capability("X-GM-EXT-1")))

    def open(self, folder: str) -> tuple[int, int]:
        """Select a folder, and return its UIDVALIDITY and its number of messages."""
        self._opened = None
        status = self.call(lambda client: client.select_folder(folder, readonly=True))
        self._opened = (folder, status[b"UIDVALIDITY"])
        self.revision = int(status.get(b"HIGHESTMODSEQ", 0))
        return status[b"UIDVALIDITY"], status[b"EXISTS"]

    def search(self, criteria: Sequence[object]) -> list[int]:
        return list(self.call(lambda client: client.search(criteria)))

    def facts(self, uids: Sequence[int]) -> dict[int, MessageFacts]:
        """A server may volunteer the flags of a message that is gone, and nothing else of it."""
        fields = ["INTERNALDATE", "FLAGS", "RFC822.SIZE"] + ["X-GM-LABELS"] * self.is_gmail()
        replies = self.call(lambda client: client.fetch(uids, fields))
        return {uid: self._facts(each) for uid, each in replies.items() if b"RFC822.SIZE" in each}

    def bodies(self, uids: Sequence[int]) -> dict[int, bytes | Rejected]:
        """One damaged message fails the command for all, so then each is asked for alone."""
        try:
            return dict(self._bodies(uids))
        except Rejected:
            found: dict[int, bytes | Rejected] = {}
            for uid in uids:
                try:
                    found.update(self._bodies([uid]))
                except Rejected as rejection:
                    found[uid] = rejection
            if all(isinstance(body, Rejected) for body in found.values()):
                raise  # the fault may be the server's, and pass
            return found

    def close(self) -> None:
        """Without LOGOUT, which would wait on a server that hangs. There is nothing to save."""
        if client := self._client:
            self._client = None
            with suppress(OSError):
                client.socket().shutdown(socket.SHUT_RDWR)  # frees a thread that is still reading
            with suppress(OSError):
                client.shutdown()

    def _facts(self, reply: Mapping[bytes, Any]) -> MessageFacts:
        labels = None
        if b"X-GM-LABELS" in reply:  # IMAPClient turns a label such as 2025 into a number
            labels = [str(imap_utf7.decode(label)) for label in reply[b"X-GM-LABELS"] or ()]
        return MessageFacts(
            received=reply.get(b"INTERNALDATE") or self._context.now,
            size=reply[b"RFC822.SIZE"],
            unwanted=bool({b"\\Draft", b"\\Deleted"} & {*reply.get(b"FLAGS", ())})
            or "\\Draft" in (labels or ()),
            labels=labels,
        )

    def _bodies(self, uids: Sequence[int]) -> dict[int, bytes]:
        replies = self.call(lambda client: client.fetch(uids, ["BODY.PEEK[]"]))
        return {uid: each[b"BODY[]"] or b"" for uid, each in replies.items() if b"BODY[]" in each}

    def _connect(self) -> IMAPClient:
        host, port, user, security, _ = self.account
        context = None if security == "none" else self._tls()
        self._client = client = IMAPClient(
            host, port, ssl=security == "tls", ssl_context=context, timeout=self._service.timeout
        )
        client.normalise_times = False
        if security == "starttls":
            client.starttls(context)
        # imaplib can put only plain ASCII into LOGIN, and does not quote the user.
        both = user + self._password
        fits = both.isascii() and both.isprintable() and set(user).isdisjoint(' "\\(){%*')
        (client.login if fits else client.plain_login)(user, self._password)
        if self._opened:
            folder, validity = self._opened
            if client.select_folder(folder, readonly=True)[b"UIDVALIDITY"] != validity:
                raise SourceError(f"{host} renumbered {folder}.", "The next run catches up.")
        return client

    def _tls(self) -> ssl.SSLContext:
        if not (ca_file := self.account.ca_file):
            return tls()
        try:
            return ssl.create_default_context(cafile=Path(ca_file).expanduser())
        except OSError as error:
            raise SourceError(
                f"The certificates in {ca_file} cannot be read: {error.strerror}.",
                "Set `ca_file` to the absolute path of a PEM file.",
            ) from None

    def _classify(self, error: Exception) -> SourceError | None:
        host, source = self.account.host, self._context.name
        edit = f"`openbrain source edit {source}`"
        if isinstance(error, ssl.SSLCertVerificationError):
            return SourceError(
                f"The certificate of {host} cannot be verified: {error.verify_message}.",
                f"Check `host`, or give your own authority's PEM file as `ca_file`, with {edit}.",
            )
        if isinstance(error, ssl.SSLError) and "WRONG_VERSION" in str(error):
            return SourceError(
                f"{host} does not speak TLS on port {self.account.port}.",
                f"Change `port`, or set `security=starttls`, with {edit}.",
            )
        if not isinstance(error, exceptions.IMAPClientError):
            return None
        said = shorten(str(error).replace(self._password or "\0", "…"), 200)
        causes = (error, error.__context__)  # IMAPClient reports a cut during LOGIN as a refusal
        dropped = any(isinstance(cause, exceptions.IMAPClientAbortError) for cause in causes)
        if dropped or any(code in said for code in _PASSING):
            return Unavailable(f"{host} broke off ({said}).")
        if isinstance(error, exceptions.LoginError):
            return SourceError(
                f"{host} refused the sign-in of {self.account.user} ({said}).",
                f"Create an app password and run `openbrain source auth {source}`.",
            )
        return Rejected(f"{host} refused a request ({said}).", f"Check the options with {edit}.")
