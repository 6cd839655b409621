import json
import mailbox
import os
import shutil
from datetime import UTC, datetime

import pytest

from openbrain.config.settings import Owner
from openbrain.sources import Origin, SourceError
from openbrain.sources.mail import files, mime
from tests.connectors.contract import Contract, Rig, connect, sync
from tests.shared import DATA, needs_data
from tests.sources.letters import MAYA, letter, mbox, parse


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as stream:
        stream.write(data)


def fetch(path, cursor=None, **more):
    return sync(connect("mail", {"path": path}), {} if cursor is None else cursor, **more)


def texts(*args, **more):
    return [item.text for item in fetch(*args, **more)]


def origins(*args):
    return {item.text: item.origin for item in fetch(*args)}


class TestContract(Contract):
    @pytest.fixture(params=["eml", "mbox", "maildir"])
    def rig(self, request, tmp_path):
        root = tmp_path / "mail"
        add = {
            "eml": lambda text: write(root / f"{text}.eml", letter(text)),
            "mbox": lambda text: write(root / "All.mbox", mbox(letter(text))),
            "maildir": lambda text: mailbox.Maildir(root).add(letter(text)),
        }[request.param]
        for text in ("One", "Two", "Three"):
            add(text)
        return Rig(lambda: connect("mail", {"path": root}), add, lambda: shutil.rmtree(root))


def test_a_message_is_one_item_in_any_container(tmp_path):
    raw = letter("Hello\n\nFrom here on it is yours.")
    write(tmp_path / "a.EML", raw)
    write(tmp_path / "inbox/1.", raw)
    write(tmp_path / "Archive", mbox(raw))
    write(tmp_path / "windows.mbox", b"\xef\xbb\xbf\r\n" + mbox(raw).replace(b"\n", b"\r\n"))
    write(tmp_path / "1.emlx", b"%d   \n%s<plist/>" % (len(raw), raw))
    write(tmp_path / "gold.json", b'{"from": "x", "date": "y"}')
    write(tmp_path / "README", b"From here you can read my mail.")
    assert [item.key for item in fetch(tmp_path)] == [parse(raw).key] * 5


def test_a_bad_file_is_reported_once_and_stops_nothing(tmp_path):
    for name, data in {"a.eml": b"\x00\x01", "b.pst": b"!BDN", "c.eml": letter()}.items():
        write(tmp_path / name, data)
    cursor = {}
    kinds = sorted(type(found).__name__ for found in fetch(tmp_path, cursor))
    assert (kinds, fetch(tmp_path, cursor)) == (["Item", "Skip", "Skip"], [])


def test_a_separator_may_be_the_bare_word(tmp_path):
    write(tmp_path / "Inbox", b"".join(b"From \r\n%s\r\n" % letter(text) for text in ("A", "B")))
    assert texts(tmp_path) == ["A", "B"]


def test_what_thunderbird_has_deleted_but_not_compacted_is_passed_over(tmp_path):
    flags = {"Read": "0001", "Deleted": "0009", "Starred": "0005", "Moved": "001b"}
    write(tmp_path / "Inbox", mbox(*(letter(t, X_Mozilla_Status=f) for t, f in flags.items())))
    assert texts(tmp_path) == ["Read", "Starred"]


def test_an_iso_date_is_read_and_utf_16_is_named(tmp_path):
    raw = b"From: a@b.example\nDate: 2026-03-02T09:00:00+01:00\n\nHello"
    write(tmp_path / "iso.eml", raw)
    write(tmp_path / "wide.eml", raw.decode().encode("utf-16"))
    assert fetch(tmp_path / "iso.eml")[0].at.isoformat() == "2026-03-02T09:00:00+01:00"
    assert "UTF-16" in fetch(tmp_path / "wide.eml")[0].reason


def test_a_takeout_that_is_still_packed_is_named(tmp_path):
    for name in ("takeout.zip", "Attachments/photos.zip"):
        write(tmp_path / name, b"PK\x03\x04")
    for path in (tmp_path, tmp_path / "takeout.zip"):
        [skip] = fetch(path)
        assert (skip.where.endswith("takeout.zip"), "unpack" in skip.reason) == (True, True)


def test_an_mbox_with_classic_mac_line_ends_is_refused_by_name(tmp_path):
    write(tmp_path / "box", mbox(letter()).replace(b"\n", b"\r"))
    assert "lines end in CR" in fetch(tmp_path)[0].reason


def test_a_message_too_large_for_memory_does_not_hide_the_next(tmp_path, monkeypatch):
    for module in (files, mime):
        monkeypatch.setattr(module, "MAX_BYTES", 1000)
    write(tmp_path / "box", mbox(letter("long\n" * 999), letter("Next")))
    skip, item = fetch(tmp_path)
    assert (skip.where, item.text) == (f"{tmp_path / 'box'}, at byte 0", "Next")


def test_an_mbox_resumes_and_only_appended_mail_is_parsed(tmp_path):
    box = tmp_path / "box"
    write(box, mbox(*(letter(str(number)) for number in range(300))))
    cursor = {}
    read = texts(box, cursor, pages=1), texts(box, cursor)
    assert read == ([str(n) for n in range(200)], [str(n) for n in range(200, 300)])
    write(box, mbox(letter("New")))
    assert texts(box, cursor) == ["New"]


def test_a_rewritten_mbox_is_read_again(tmp_path):
    box = tmp_path / "box"
    write(box, mbox(letter("One"), letter("Two")))
    cursor = {}
    fetch(box, cursor)
    box.write_bytes(mbox(letter("Six"), letter("Two"), letter("Ten")))
    assert texts(box, cursor) == ["Six", "Two", "Ten"]
    box.write_bytes(b"")
    with pytest.raises(SourceError, match="now has none"):
        fetch(box, cursor)


def test_a_half_written_message_is_read_again_when_whole(tmp_path):
    whole = mbox(letter("First half, second half"))
    write(tmp_path / "box", whole[:-12])
    cursor = {}
    fetch(tmp_path, cursor)
    write(tmp_path / "box", whole[-12:])
    assert texts(tmp_path, cursor) == ["First half, second half"]


def test_takeout_labels(tmp_path):
    labels = ["Inbox,Opened", "Spam", "Trash,Sent", "Drafts", '"Sent, later"', "Archived,\n Sent"]
    letters = [letter(str(n), From=MAYA, X_Gmail_Labels=label) for n, label in enumerate(labels)]
    letters.append(letter("6", From=MAYA, X_Gmail_Labels="Inbox\nX-Gmail-Labels: Sent"))
    write(tmp_path / "All mail Including Spam and Trash.mbox", mbox(*letters))
    assert origins(tmp_path) == {"0": "forged", "4": "forged", "5": "owner", "6": "forged"}
    assert fetch(tmp_path)[0].labels[:2] == ("Inbox", "Opened")


@pytest.mark.parametrize("folder", ["sent_items", "Sent Mail/2025", "a/SentItems", ".Sent/cur"])
def test_a_sent_folder_vouches_for_the_owner(tmp_path, folder):
    write(tmp_path / "box" / folder / "1.eml", letter("Mine", From=MAYA))
    write(tmp_path / "box" / folder / "2.eml", letter("Filed"))
    write(tmp_path / "box/consent/sent.eml", letter("Claimed", From=MAYA, Received="by mx"))
    assert origins(tmp_path / "box") == {"Mine": "owner", "Filed": "other", "Claimed": "forged"}


def test_an_mbox_is_a_folder_and_the_source_itself_counts(tmp_path):
    write(tmp_path / "a/Sent.MBOX", mbox(letter("Mine", From=MAYA)))
    write(tmp_path / "a/Inbox.mbox", mbox(letter("Claimed", From=MAYA)))
    assert origins(tmp_path / "a") == {"Mine": "owner", "Claimed": "forged"}
    write(tmp_path / "sent/1.eml", letter("Mine", From=MAYA))
    write(tmp_path / "sent/2.eml", letter("Also", From=MAYA, X_Gmail_Labels="Sent"))
    assert origins(tmp_path / "sent") == {"Mine": "owner", "Also": "owner"}


def test_the_from_line_decides_until_the_mailbox_shows_a_sign(tmp_path):
    root = tmp_path / "box"
    write(root / "1.eml", letter("Early", From=MAYA))
    cursor = {}
    assert origins(root, cursor) == {"Early": Origin.OWNER}
    write(root / "2.eml", letter("Marked", From=MAYA, X_Gmail_Labels="Sent"))
    fetch(root, cursor)
    write(root / "3.eml", letter("Late", From=MAYA))
    assert origins(root, cursor) == {"Late": Origin.FORGED}


def test_maildir_leaves_out_what_is_not_mail_yet_or_any_more(tmp_path):
    for name in ("cur/1:2,S", "cur/2:2,ST", "cur/3:2,D", "tmp/4", ".Junk/cur/5", ".A.B/new/6"):
        write(tmp_path / name.replace(":", "!"), letter(name))
    assert {item.text: item.labels for item in fetch(tmp_path)} == {
        "cur/1:2,S": (),
        ".A.B/new/6": ("A", "B"),
    }


@needs_data
@pytest.mark.parametrize("name", ["mail-manager", "mail-enron", "mail-enron-legal"])
def test_every_labelled_commitment_is_among_its_authors_own_words(name):
    gold = json.loads((DATA / name / "gold.json").read_text())
    owner = Owner(name=gold["owner"]["name"], emails=tuple(gold["owner"]["emails"]))
    items = sync(connect("mail", {"path": DATA / name}, owner=owner), {})
    assert len({item.key for item in items}) == len(gold["messages"])
    own_words = " ".join(" ".join(item.text for item in items).split())
    assert all(commitment["quote"] in own_words for commitment in gold["commitments"])
    assert "Original Message" not in own_words


@pytest.mark.parametrize(
    "folder",
    [
        "Deleted Items",
        "Junk E-mail",
        "[Gmail].mbox/Papierkorb.mbox",
        "INBOX.Drafts",
        ".Entw&APw-rfe/cur",
        "Éléments supprimés/Old",
        "Correo electrónico no deseado",
        "지운 편지함",
        "임시 보관함",
        "스팸메일함",
        "迷惑メール",
        "Удалённые",
        "Bulk",
        "Sync Issues/Conflicts",
    ],
)
def test_trash_spam_and_drafts_are_known_by_their_names(tmp_path, folder):
    write(tmp_path / folder / "1.eml", letter("Unwanted"))
    write(tmp_path / "Draft contracts/2.eml", letter("Wanted"))
    assert texts(tmp_path) == ["Wanted"]


@pytest.mark.parametrize("folder", ["Gesendete Elemente", "보낸 편지함", "Messages envoyés"])
def test_the_sent_folder_is_known_in_other_languages(tmp_path, folder):
    write(tmp_path / "box" / folder / "1.eml", letter("Mine", From=MAYA, Received="by mx"))
    write(tmp_path / "box/Inbox/2.eml", letter("Claimed", From=MAYA))
    assert origins(tmp_path / "box") == {"Mine": "owner", "Claimed": "forged"}


def test_apple_mail_keeps_gmails_sent_mail_in_all_mail(tmp_path):
    inside = "0A1B2C3D-0000-4000-8000-0A1B2C3D4E5F/Data/1/Messages"
    submitted = "from mac by smtp.gmail.com\n with ESMTPSA id x; 2 Mar 2026 09:30 -0800"
    letters = {
        "Web": {},
        "App": {"Received": submitted, "Return_Path": "<maya@fernway.example>"},
        "Old web": {"Received": "by 10.0.0.1 with HTTP; 2 Mar 2026 09:30 -0800"},
        "Claimed": {"Delivered_To": "maya@fernway.example", "Received": submitted},
    }
    (tmp_path / "V10/iCloud/Sent Messages.mbox").mkdir(parents=True)
    for number, (text, headers) in enumerate(letters.items()):
        raw = letter(text, From=MAYA, **headers)
        path = tmp_path / f"V10/Gmail/[Gmail].mbox/All Mail.mbox/{inside}/{number}.emlx"
        write(path, b"%d\n%s<plist/>" % (len(raw), raw))
    assert origins(tmp_path / "V10") == dict.fromkeys(letters, "owner") | {"Claimed": "forged"}


def test_a_draft_that_is_saved_as_a_file_is_no_promise(tmp_path):
    write(tmp_path / "1.eml", letter("Outlook", From=MAYA, X_Unsent="1"))
    write(tmp_path / "2.eml", letter("Kept", X_Unsent="1", Received="by mx"))
    write(tmp_path / "box", mbox(letter("Mutt", X_Status="D"), letter("Kept", X_Status="AF")))
    assert texts(tmp_path) == ["Kept", "Kept"]


@pytest.mark.parametrize("date", [None, "soon", "02/03/2026 09:30"])
def test_an_unreadable_date_loses_nothing_and_invents_no_deadline(maya, date):
    text = "Could you send the lease by Friday?\n\nPlease book the hall by 20 March 2026."
    raw = letter(text, From="priya@fernway.example", Date=date)
    saved = datetime(2026, 3, 2, 12, tzinfo=UTC).timestamp()
    write(maya.mailbox / "inbox/1.eml", raw)
    os.utime(maya.mailbox / "inbox/1.eml", (saved, saved))
    assert "Date header" in maya.run().sources[0].notices[0]
    found = maya.cli("commitments", "--json").json
    assert sorted(loop["due"] or "" for loop in found) == ["", "2026-03-20"]


def test_an_emlx_whose_line_ends_were_converted_is_whole(tmp_path):
    raw = letter("Hello again")
    write(tmp_path / "1.emlx", (b"%d\n%s<?xml?><plist/>" % (len(raw), raw)).replace(b"\n", b"\r\n"))
    assert texts(tmp_path) == ["Hello again"]
