"""Bodies as clients really send them."""

import base64
import weakref
from email.message import EmailMessage

import pytest
from asn1crypto import cms

from openbrain.sources import Genre
from openbrain.sources.mail import mime
from openbrain.sources.mail.parts import parts_of
from tests.sources.letters import MAYA, PRIYA, letter, parse

ASK = "Could you sign the lease by Friday? The landlord wants it before the keys change hands."


def composed(plain):
    message = EmailMessage()
    message["From"], message["To"], message["Date"] = PRIYA, MAYA, "2 Mar 2026 09:30 +0100"
    message.set_content(plain)
    return message


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-1", "utf-8", "Grüße – 5 €"),
        ("us-ascii", "utf-8", "Grüße – 5 €"),
        ("utf-8", "cp1252", "Schöne Grüße, it’s 5 €"),
        ("iso-8859-1", "cp1252", "It’s 5 €"),
        ("unknown-8bit", "cp1252", "Schöne Grüße"),
        ("gb2312", "gbk", "请朱镕基签字"),
        ("ks_c_5601-1987", "cp949", "똠방각하 계약서"),
        ("euc-kr", "cp949", "똠방각하 계약서"),
        ("shift_jis", "cp932", "①契約書を送ります"),
        ("x-sjis", "cp932", "契約書を送ります"),
        ("iso-2022-jp", "iso2022_jp", "契約書を送ります"),
        ("iso-2022-kr", "iso2022_kr", "계약서를 보냅니다"),
        ("big5", "cp950", "請簽合約"),
        ("windows-874", "cp874", "สัญญาเช่า"),
        ("iso-8859-8-i", "iso8859_8", "שלום"),
        ("cp-850", "cp850", "Grüße"),
        ("unicode-1-1-utf-7", "utf-7", "Grüße"),
    ],
)
def test_a_label_is_read_as_clients_mean_it(label, codec, text):
    kind = label and f"text/plain; charset={label}"
    assert parse(letter(text.encode(codec), Content_Type=kind)).text == text


@pytest.mark.parametrize(
    "plain", ["", "Your client cannot show HTML.", "View this online", "Could you sign the lease"]
)
def test_a_thin_plain_part_gives_way_to_the_html(plain):
    message = composed(plain)
    message.add_alternative(f"<p>{ASK}</p>", subtype="html")
    assert parse(bytes(message)).text == ASK


def test_html_that_is_labelled_plain_is_rendered():
    assert parse(letter(f"\n<HTML><body><p>{ASK}</p></body></HTML>")).text == ASK


@pytest.mark.parametrize("kind", ["pkcs7-mime; smime-type=signed-data", "x-pkcs7-mime"])
def test_opaque_signed_mail_is_opened(kind):
    inner = {"content_type": "data", "content": f"Content-Type: text/plain\r\n\r\n{ASK}".encode()}
    signed = {
        "version": 1,
        "digest_algorithms": [],
        "signer_infos": [],
        "encap_content_info": inner,
    }
    data = cms.ContentInfo({"content_type": "signed_data", "content": signed}).dump()
    headers = {"Content_Type": f"application/{kind}", "Content_Transfer_Encoding": "base64"}
    assert parse(letter(base64.encodebytes(data), **headers)).text == ASK
    assert "encrypted" in parse(letter("AAAA", **headers)).quoted


def test_inline_pgp_armour_is_not_its_authors_words():
    armoured = (
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{ASK}\n- - Ana\n"
        "-----BEGIN PGP SIGNATURE-----\n\niQEzBAEBCAAdFiEE\n=abcd\n-----END PGP SIGNATURE-----\n"
    )
    assert parse(letter(armoured)).text == f"{ASK}\n- Ana"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.csv", "text/csv"),
        ("a.MD", "application/octet-stream"),
        ("a.yaml", "application/x-yaml"),
        ("a.srt", "application/octet-stream"),
        ("a.ics", "text/calendar"),
    ],
)
def test_a_text_attachment_is_searchable_and_binds_nobody(name, kind):
    message = composed("See the file.")
    message.add_attachment(ASK.encode(), *kind.split("/"), filename=name)
    item = parse(bytes(message))
    assert (item.text, ASK in item.quoted) == ("See the file.", True)


@pytest.mark.parametrize(("note", "genre"), [("", Genre.BULK), (ASK, Genre.MESSAGE)])
def test_of_an_invitation_only_the_senders_note_is_read(note, genre):
    message = composed(f"{note}\n\nPlease join the meeting: https://call.example/1")
    message.add_alternative("BEGIN:VCALENDAR", subtype="calendar", params={"method": "REQUEST"})
    item = parse(bytes(message))
    assert item.genre is genre
    assert not note or " ".join(item.text.split()) == note


@pytest.mark.parametrize(
    "history",
    [
        "Von: Maya Lind <maya@fernway.example>\nGesendet: Montag, 2. März 2026 09:00\nAn: Priya\n"
        "Betreff: Plan",
        "De : Maya Lind\nEnvoyé : lundi 2 mars 2026 09:00\nÀ : Priya\nObjet : Plan",
        "보낸 사람: Maya Lind\n보낸 날짜: 2026년 3월 2일 월요일 오전 9:00\n"
        "받는 사람: Priya\n제목: Plan",
        "发件人：Maya Lind\n发送时间：2026年3月2日 9:00\n收件人：Priya\n主题：Plan",
        "*Från:* Maya Lind\n*Skickat:* den 2 mars 2026 09:00\n*Till:* Priya\n*Ämne:* Plan",
        "2026年3月2日(月) 9:00 Maya Lind <maya@fernway.example>:",
        "пн, 2 мар. 2026 г. в 09:00, Maya Lind <maya@fernway.example>:",
        "2026년 3월 2일 (월) 오전 9:00, Maya Lind <maya@fernway.example>님이 작성:",
        "---- On Mon, 02 Mar 2026 09:00:00 +0100 Maya Lind <maya@fernway.example> wrote ---",
    ],
)
def test_localised_history_is_not_the_senders(history):
    item = parse(letter(f"Thanks.\n\n{history}\n\nI'll send the plan by Friday."))
    assert item.text == "Thanks."


def test_lotus_columns_that_wrap_are_history():
    rows = ["Maya.Lind", "@fernway.example     To:", "  priya@north.example", "03/02/26 09:00  "]
    rows += ["AM          cc:", "            Subject:   Plan", "", "I'll send the plan."]
    assert parse(letter("Thanks.\n\n" + "\n".join(rows))).text == "Thanks."


def test_a_wrapped_from_line_stays_in_its_heading():
    heading = "From: Maya Lind\n[mailto:maya@fernway\n.example] On Behalf Of Desk\n"
    heading += "Sent: Monday, March 2, 2026 9:00 AM\nTo: Priya\nSubject: Plan"
    item = parse(letter(f"Thanks.\n\n-----Original Message-----\n{heading}\n\nHello."))
    assert [message.text for message in parts_of(item).messages] == ["Hello."]


def test_a_parsed_mail_is_freed_at_once_with_its_attachments():
    raw = b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n--b\n\nAgain\n--b--\n"
    message = weakref.ref(mime.parse(raw)[0])
    assert message() is None


@pytest.mark.parametrize("label", [None, "us-ascii", "iso-8859-1", "windows-1252", "utf-8", "x-no"])
@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("cp1251", "Пришлю договор в пятницу"),
        ("koi8_r", "Пришлю договор в пятницу"),
        ("cp1251", "Надішлю її договір у п'ятницю"),
        ("cp949", "금요일까지 계약서를 보내겠습니다"),
        ("cp932", "金曜日までに契約書を送ります"),
        ("gbk", "我星期五之前把合同发给你"),
        ("cp1253", "Θα στείλω την προσφορά αύριο"),
        *(("cp1252", text) for text in ("£500", "Núñez", "naïve", "Non è qui", "Well……", "©2026")),
    ],
)
def test_text_with_no_useful_label_is_detected(label, codec, text):
    raw = letter(text.encode(codec), Content_Type=label and f"text/plain; charset={label}")
    item = parse(raw.replace(b"Plan", text.encode(codec)))
    assert (item.title, item.text) == (text, text)


@pytest.mark.parametrize(
    "stub",
    [
        "Empty Message",
        "Ihr Programm zeigt kein HTML an.",
        "To read this message, switch to a program that can show HTML, or write to its sender.",
    ],
)
def test_a_placeholder_gives_way_to_short_html(stub):
    message = composed(stub)
    message.add_alternative("<p>I will sign on Friday.</p>", subtype="html")
    assert parse(message.as_bytes()).text == "I will sign on Friday."


@pytest.mark.parametrize(
    "headers",
    [
        {"Content_Transfer_Encoding": '"base64"'},
        {"Content_Transfer_Encoding": "Base64; "},
        {"Content_Transfer_Encoding": "base64", "Content_Type": "text/markdown"},
        {"Content_Transfer_Encoding": "base64", "Content_Disposition": "inline; filename=a.txt"},
    ],
)
def test_a_body_under_unusual_headers(headers):
    assert parse(letter(base64.b64encode(ASK.encode()), **headers)).text == ASK


def test_a_sign_that_only_outlook_knows_costs_no_other_japanese():
    body = "契約書".encode("iso2022_jp").replace(b"$B", b"$B-!")
    assert parse(letter(body, Content_Type="text/plain; charset=ISO-2022-JP")).text == "�契約書"


def test_inline_encryption_is_no_text():
    item = parse(letter("-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----\n"))
    assert not item.text and "encrypted" in item.quoted
