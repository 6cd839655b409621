import socket
import socketserver
import threading
import uuid
from contextlib import contextmanager
from datetime import timedelta

import pytest
from imapclient import IMAPClient, exceptions

from openbrain.sources import Origin, Skip, SourceError, http
from openbrain_connectors.imap import connector as imap
from openbrain_connectors.imap.account import ImapOptions, account_of
from tests.connectors import dovecot
from tests.connectors.contract import NOW, Contract, MemorySecret, Rig, connect, context, sync
from tests.sources.letters import MAYA, letter, parse


@pytest.fixture(scope="module")
def server():
    with dovecot.running() as started:
        yield started


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    monkeypatch.setattr(http, "sleep", lambda seconds: None)


class Account:
    def __init__(self, server):
        self.secret = MemorySecret(dovecot.PASSWORD)
        self.options = {
            "host": "127.0.0.1",
            "port": server.tls_port,
            "user": uuid.uuid4().hex,
            "ca_file": server.ca_file,
        }
        self.client = IMAPClient("127.0.0.1", server.plain_port, ssl=False, timeout=20)
        self.client.login(self.options["user"], dovecot.PASSWORD)

    def put(self, body, folder="INBOX", at=NOW, flags=(), **headers):
        if not self.client.folder_exists(folder):
            self.client.create_folder(folder)
        self.client.append(folder, letter(body, **headers), flags, at)

    def connect(self, **options):
        return connect("imap", self.options | options, self.secret)

    def texts(self, cursor, **more):
        return [item.text for item in sync(self.connect(), cursor, **more)]


@pytest.fixture
def account(server):
    account = Account(server)
    with account.client:
        yield account


class TestContract(Contract):
    @pytest.fixture
    def rig(self, account):
        account.put("One")
        account.put("Two", "Outgoing", From=MAYA)
        account.put("Three", "Projects/Büro")
        return Rig(account.connect, account.put, lambda: account.secret.set("revoked"))


def test_only_the_sent_folder_vouches_for_the_owner(account):
    account.put("Mine", "Outgoing", From=MAYA)
    account.put("Filed", "Sent/2025", From=MAYA)
    account.put("Claimed", From=MAYA, X_Gmail_Labels="Sent")
    origins = {item.text: item.origin for item in sync(account.connect(), {})}
    assert origins == {"Mine": Origin.OWNER, "Filed": Origin.OWNER, "Claimed": Origin.FORGED}


def test_a_message_has_the_key_that_it_has_in_a_file(account):
    account.put("Two\nlines")
    assert sync(account.connect(), {})[0].key == parse(letter("Two\nlines")).key


def test_mail_stays_unread(account):
    account.put("New")
    assert account.texts({}) == ["New"]
    account.client.select_folder("INBOX")
    assert account.client.search("UNSEEN") == [1]


def test_a_quiet_night_does_not_fetch_the_last_message_again(account):
    account.put("Old")
    cursor = {}
    assert [account.texts(cursor), account.texts(cursor)] == [["Old"], []]


def test_junk_trash_and_drafts_are_left_out(account):
    for folder in ("Rubbish", "Trash/2025", "Drafts", "INBOX"):
        account.put(folder, folder)
    account.put("Unfinished", flags=["\\Draft"])
    assert account.texts({}) == ["INBOX"]


def test_folders_can_be_chosen(account):
    account.put("In")
    account.put("Filed", "Büro")
    assert [item.labels for item in sync(account.connect(folders="büro"), {})] == [("Büro",)]
    assert "None is the sent folder" in account.connect(folders="büro").test()
    with pytest.raises(SourceError, match=r"no folder named 'Work'.*Büro"):
        account.connect(folders="Work").test()


def test_a_renumbered_folder_is_read_again(account):
    account.put("Before", "Work")
    cursor = {}
    account.texts(cursor)
    account.client.delete_folder("Work")
    account.put("After", "Work")
    assert account.texts(cursor) == ["After"]


def test_since_holds_to_the_hour(account):
    account.put("Old", at=NOW - timedelta(hours=3))
    account.put("New")
    assert account.texts({}, since=NOW - timedelta(hours=1)) == ["New"]
    assert account.texts({}, since=NOW - timedelta(days=9)) == ["Old", "New"]


def test_a_large_message_is_skipped_and_pages_stay_small(account, monkeypatch):
    monkeypatch.setattr(imap, "MAX_BYTES", 1000)
    monkeypatch.setattr(imap, "_PAGE_BYTES", 1000)
    monkeypatch.setattr(imap, "_SEARCH_SPAN", 2)
    for body in ("One", "long " * 500, "Three"):
        account.put(body)
    (one,), (skip,), (three,) = (page.items for page in account.connect().fetch({}, NOW))
    assert (one.text, type(skip), three.text) == ("One", Skip, "Three")


def test_a_broken_connection_is_made_again(account, monkeypatch):
    account.put("Arrives")
    real = IMAPClient.fetch

    def cut_once(client, *args):
        monkeypatch.setattr(IMAPClient, "fetch", real)
        client.socket().shutdown(socket.SHUT_RDWR)
        return real(client, *args)

    monkeypatch.setattr(IMAPClient, "fetch", cut_once)
    assert account.texts({}) == ["Arrives"]


def test_a_message_or_folder_that_the_server_refuses_holds_up_no_other(account, monkeypatch):
    for text in ("One", "Damaged", "Three"):
        account.put(text)
    account.put("Locked", "Outgoing")
    real_fetch, real_select = IMAPClient.fetch, IMAPClient.select_folder

    def fetch(client, uids, fields):
        if 2 in uids and "BODY.PEEK[]" in fields:
            raise exceptions.IMAPClientError("Some messages could not be FETCHed")
        return real_fetch(client, uids, fields)

    def select(client, folder, readonly):
        return real_select(client, folder.replace("Outgoing", "Absent"), readonly)

    monkeypatch.setattr(IMAPClient, "fetch", fetch)
    monkeypatch.setattr(IMAPClient, "select_folder", select)
    pages = account.connect().fetch({}, NOW)
    one, skip, three = next(pages).items
    assert (one.text, "FETCHed" in skip.reason, three.text) == ("One", True, "Three")
    with pytest.raises(SourceError, match=r"Outgoing cannot be read.*--set folders="):
        next(pages)


def test_a_server_that_refuses_every_message_loses_none(account, monkeypatch):
    account.put("One")
    account.put("Two")
    real, cursor = IMAPClient.fetch, {}
    with monkeypatch.context() as patch, pytest.raises(SourceError, match="refused a request"):
        patch.setattr(
            IMAPClient,
            "fetch",
            lambda client, uids, fields: real(
                client, uids, [f.replace("PEEK", "") for f in fields]
            ),
        )
        account.texts(cursor)
    assert account.texts(cursor) == ["One", "Two"]


@pytest.mark.parametrize("security", ["starttls", "none"])
def test_the_plain_port(account, server, security):
    assert "Found 0" in account.connect(port=server.plain_port, security=security).test()


def test_a_certificate_must_be_trusted_and_name_the_host(account, server):
    starttls = {"port": server.plain_port, "security": "starttls"}
    for options in ({"ca_file": ""}, {"host": "localhost"}, {"ca_file": "", **starttls}):
        with pytest.raises(SourceError, match=r"certificate of .* cannot be verified"):
            account.connect(**options).test()


def test_the_systems_certificates_count_where_python_has_none(account, server, monkeypatch):
    monkeypatch.setattr("ssl.SSLContext.load_default_certs", lambda *_: None)
    monkeypatch.setenv("SSL_CERT_FILE", str(server.ca_file))
    assert "Found 0" in account.connect(ca_file="").test()


def test_wrong_options_name_their_cause(account, server):
    with pytest.raises(SourceError, match="does not speak TLS"):
        account.connect(port=server.plain_port).test()
    with pytest.raises(SourceError, match=r"absent\.pem cannot be read"):
        account.connect(ca_file="absent.pem").test()


class Typist:
    def __init__(self, password):
        self.password = password

    def say(self, text):
        pass

    def ask(self, question, *, hidden=False):
        assert hidden
        return self.password


@pytest.mark.parametrize("wrong", ["guess", "gëss", "two\r\nlines"])
def test_sign_in_stores_only_a_password_that_works(account, wrong):
    account.secret.delete()
    with pytest.raises(SourceError, match=r"refused the sign-in.*source auth mine"):
        account.connect().sign_in(Typist(wrong))
    assert account.secret.get() is None
    account.connect().sign_in(Typist(f" {dovecot.PASSWORD}\n"))
    assert account.secret.get() == dovecot.PASSWORD


def test_the_host_comes_from_the_address():
    account = account_of(ImapOptions(user="Maya@GMail.com"), context())
    assert (account.host, account.port, account.security) == ("imap.gmail.com", 993, "tls")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({}, "not known"), ({"host": "mail.fernway.example", "security": "none"}, "unencrypted")],
)
def test_the_password_is_not_sent_to_a_guess_or_in_the_clear(options, cause):
    with pytest.raises(SourceError, match=cause):
        account_of(ImapOptions(**options), context())


@contextmanager
def gmail(messages, changed=()):
    """Dovecot lacks Gmail's labels, so this answers the few commands that show them."""

    def answer(command):
        if command.startswith(b"CAPABILITY"):
            yield b"CAPABILITY IMAP4rev1 X-GM-EXT-1"
        elif command.startswith(b"LIST"):
            yield from (rb'LIST () "/" "INBOX"', rb'LIST (\All) "/" "[Gmail]/Alle"')
        elif command.startswith(b"EXAMINE"):
            yield from (b"%d EXISTS" % len(messages), b"OK [UIDVALIDITY 7] ok")
            yield b"OK [HIGHESTMODSEQ %d] ok" % (10 + len(changed))
        elif b"MODSEQ 11" in command:
            yield b"SEARCH %s (MODSEQ 11)" % b" ".join(changed)
        elif command.startswith(b"UID SEARCH"):
            yield b"SEARCH 1 2 3 4"
        elif command.startswith(b"UID FETCH"):
            yield rb"4 FETCH (UID 4 FLAGS (\Deleted))"
            for uid, (labels, raw) in enumerate(messages, start=1):
                facts = b'INTERNALDATE "02-Mar-2026 17:30:00 +0000" FLAGS () RFC822.SIZE 9'
                facts += b" X-GM-LABELS (%s)" % labels
                body = b"BODY[] {%d}\r\n%s" % (len(raw), raw)
                yield b"%d FETCH (UID %d %s)" % (uid, uid, body if b"BODY" in command else facts)

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"* OK ready\r\n")
            for line in self.rfile:
                tag, command = line.split(b" ", 1)
                lines = [b"* " + reply for reply in answer(command)]
                self.wfile.write(b"\r\n".join([*lines, tag + b" OK done", b""]))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as fake:
        threading.Thread(target=fake.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield {"host": "127.0.0.1", "port": fake.server_address[1], "security": "none"}
        finally:
            fake.shutdown()


def test_gmail_is_read_once_from_all_mail_and_believed_by_label():
    messages = [
        (rb'"\\Sent" 2025 "B&APw-ro"', letter("Mine", From=MAYA)),
        (rb"\Inbox Sent", letter("Claimed", From=MAYA)),
        (rb'"\\Draft"', letter("Unfinished", From=MAYA)),
    ]
    with gmail(messages) as options:
        mine, claimed = sync(connect("imap", options, "secret"), {})
    assert (mine.origin, mine.labels) == (Origin.OWNER, ("Sent", "2025", "Büro"))
    assert claimed.origin == Origin.FORGED


def test_gmail_mail_that_is_labelled_later_comes_again():
    messages, changed, cursor = [(rb"\Inbox", letter("Results"))], [], {}
    with gmail(messages, changed) as options:
        sync(connect("imap", options, "secret"), cursor)
        assert sync(connect("imap", options, "secret"), cursor) == []
        messages[0], changed[:] = (b"Private", letter("Results")), [b"1"]
        [item] = sync(connect("imap", options, "secret"), cursor)
        assert (item.labels, sync(connect("imap", options, "secret"), cursor)) == (("Private",), [])
