import json
from datetime import date
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.sources import Genre, Item, Origin, Person, Skip
from tests.connectors.contract import NOW
from tests.shared import DATA, needs_data
from tests.sources.letters import MAYA, PRIYA, letter, parse, pdf, word


def test_a_plain_message():
    item = parse(letter("Grüße", Subject="=?utf-8?q?Caf=C3?=\n =?utf-8?q?=A9?= für uns"), url="u")
    assert (item.kind, item.title, item.text, item.url) == ("mail", "Café für uns", "Grüße", "u")
    assert item.at.isoformat() == "2026-03-02T09:30:00-08:00"


def test_the_key_follows_the_content_not_its_wrapping_or_id():
    key = parse(letter("One two", Message_ID="<1@x>")).key
    same = [
        letter("One\ntwo\n").replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf\n" + letter("One two", Date="2 Mar 2026 17:30 GMT"),
        letter("<p>One two", Content_Type="text/html", From="PRIYA@north.example"),
    ]
    assert {parse(raw).key for raw in same} == {key}
    assert parse(letter("One three", Message_ID="<1@x>")).key != key


def test_a_message_without_a_date_takes_its_time_of_arrival():
    raw = letter(Date="soon", Received="by mx; 3 Mar 2026 10:00 +0100")
    assert parse(raw).at.isoformat() == "2026-03-03T10:00:00+01:00"
    assert parse(letter(Date=None), received=NOW).at == NOW
    assert parse(letter(Date=None)) == Skip("here", "It has no readable Date header.")


@pytest.mark.parametrize(
    ("header", "people"),
    [
        ('"Raman, Priya" <P@X.example>', [("p@x.example", "Priya Raman")]),
        ("Raman, Priya <p@x>, b@x (Bo)", [("p@x", "Priya Raman"), ("b@x", "Bo")]),
        ('"North, Inc." <n@x>; c@x', [("n@x", "North, Inc."), ("c@x", "")]),
        ("=?utf-8?q?M=C3=BCller=2C_Jo?= <j@x>", [("j@x", "Jo Müller")]),
        ('"maya@fernway.example" <evil@x>', [("evil@x", "")]),
        ('"<maya@fernway.example>," <evil@x>', [("evil@x", "")]),
        ("Team: a@x, Bo <b@x>;", [("a@x", ""), ("b@x", "Bo")]),
        ("undisclosed-recipients:;", []),
    ],
)
def test_people(header, people):
    assert parse(letter(To=header)).to == tuple(Person(*person) for person in people)


def test_names_come_from_exchange_headers():
    raw = letter(To="a@x, b@x", X_To="Ames, Al </O=X/CN=A>, Bowen Jr., Ray </O=X/CN=B>")
    assert parse(raw).to == (Person("a@x", "Al Ames"), Person("b@x", "Ray Bowen Jr."))


@pytest.mark.parametrize(
    ("sender", "sent", "verdict", "origin"),
    [
        (MAYA, None, None, Origin.OWNER),
        (MAYA, True, None, Origin.OWNER),
        (MAYA, False, None, Origin.FORGED),
        (MAYA, True, "mx; dmarc=fail", Origin.FORGED),
        ("Maya Lind <maya@fernvvay.example>", True, None, Origin.OTHER),
        (PRIYA, False, "mx; spf=pass;\n DMARC=FAIL (p=none)", Origin.FORGED),
        (PRIYA, False, "mx; spf=fail; dkim=fail", Origin.FORGED),
        (PRIYA, False, "mx; spf=fail; dkim=fail; dkim=pass", Origin.OTHER),
        (PRIYA, False, "mx; arc=pass (i=1; dmarc=fail); dmarc=pass", Origin.OTHER),
        (PRIYA, False, "mx; dmarc=fail\nAuthentication-Results: mx; dmarc=pass", Origin.FORGED),
        (PRIYA, False, "mx; dmarc=pass\nAuthentication-Results: mx; dmarc=fail", Origin.OTHER),
    ],
)
def test_origin(sender, sent, verdict, origin):
    assert parse(letter(From=sender, Authentication_Results=verdict), sent).origin == origin


@pytest.mark.parametrize(
    ("headers", "genre"),
    [
        ({"List_Unsubscribe": "<mailto:x@y>"}, Genre.BULK),
        ({"Auto_Submitted": "auto-replied", "From": MAYA}, Genre.BULK),
        ({"From": "billing-noreply@x.example"}, Genre.BULK),
        ({"From": "MAILER-DAEMON@x.example"}, Genre.BULK),
        ({"Subject": "Automatic reply: Plan"}, Genre.BULK),
        ({"Subject": "Out of office next week", "Auto_Submitted": "no"}, Genre.MESSAGE),
        ({"From": "bruno.reply@x.example"}, Genre.MESSAGE),
        ({"List_Id": "<team.x>", "From": MAYA}, Genre.MESSAGE),
    ],
)
def test_genre(headers, genre):
    assert parse(letter(**headers)).genre == genre


@pytest.mark.parametrize(
    ("headers", "joined"),
    [
        ({"Subject": "Other", "In_Reply_To": "<1@x>"}, True),
        ({"Subject": "Other", "References": "<1@x>\n <2@x>"}, True),
        ({"Subject": "AW: Re: plan", "From": MAYA, "To": f"b@x, {PRIYA}"}, True),
        ({"Subject": "Re: Plan", "Date": "30 Mar 2026 09:00 +0000"}, True),
        ({"Subject": "Re: Plan", "Date": "30 Jun 2026 09:00 +0000"}, False),
        ({"Subject": "Re: Plan", "From": "someone@else.example"}, False),
        ({"Subject": "Re: Plan", "References": "<other@x>"}, False),
    ],
)
def test_threads(headers, joined):
    first = parse(letter(Message_ID="<1@x>"))
    assert bool(set(first.threads) & set(parse(letter(**headers)).threads)) == joined


def test_an_empty_subject_joins_nothing():
    assert parse(letter(Subject="RE:")).threads == ()


@pytest.mark.parametrize(
    ("charset", "data", "text"),
    [
        ("iso-8859-1", b"I\x92ll caf\xe9", "I’ll café"),
        ("us-ascii", "café".encode(), "café"),
        ("x-unknown", b"plain", "plain"),
        ("gb2312", "你好".encode("gbk"), "你好"),
        ("utf-8", b"a\x1b[2Jb", "a[2Jb"),
    ],
)
def test_charsets(charset, data, text):
    assert parse(letter(data, Content_Type=f"text/plain; charset={charset}")).text == text


def composed(text):
    message = EmailMessage()
    message["From"], message["Date"] = PRIYA, NOW
    message.set_content(text)
    return message


def test_attachments_are_searchable_and_never_own_words():
    message = composed("See attached.")
    for name, data in {
        "a.pdf": pdf("Heron lease"),
        "b.docx": word("Otter terms", ["Rent", "900"]),
        "c.pdf": b"%PDF-1.4 damaged",
    }.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    message.add_attachment(composed("Forwarded promise"))
    item = parse(bytes(message))
    assert (item.text, item.attachments) == ("See attached.", ("a.pdf", "b.docx", "c.pdf"))
    for text in ("Heron lease", "Otter terms", "Rent | 900", "not a readable PDF", "Forwarded pro"):
        assert text in item.quoted


@pytest.mark.parametrize(
    ("plain", "read"), [("Plain words", "Plain"), (" ", "Rich"), ("Needs HTML.", "Rich")]
)
def test_the_plain_alternative_is_read_if_it_says_anything(plain, read):
    message = composed(plain)
    message.add_alternative("<p>Rich words, and more of them</p>", subtype="html")
    assert parse(bytes(message)).text.startswith(read)


def booking(data, **headers):
    script = json.dumps({"@context": "https://schema.org", "@graph": data})
    html = f'<script type="application/ld+json">{script}</script><p>Thank you'
    return parse(letter(html, Content_Type="text/html", **headers))


def flight(start, end, status="ReservationConfirmed"):
    return {
        "@type": "FlightReservation",
        "reservationNumber": "RXJ34P",
        "reservationStatus": f"https://schema.org/{status}",
        "reservationFor": {
            "flightNumber": "110",
            "airline": {"name": "Norda"},
            "departureAirport": {"name": "An airport", "iataCode": start},
            "arrivalAirport": {"iataCode": end},
            "departureTime": "2026-04-04T20:15:00-08:00",
        },
    }


def test_each_leg_of_a_booking_is_an_event_that_only_its_sender_can_cancel():
    item = booking([flight("SFO", "JFK"), flight("JFK", "SFO")])
    out, back = item.events
    assert out.text == "Flight Norda 110, SFO to JFK, 2026-04-04 20:15, reference RXJ34P"
    assert (out.day, item.text) == (date(2026, 4, 4), f"Thank you\n\n{out.text}\n\n{back.text}")
    cancellation = [flight("SFO", "JFK", "ReservationCancelled")]
    (cancelled,) = booking(cancellation).events
    assert (cancelled.key, cancelled.cancelled) == (out.key, True)
    assert booking(cancellation, From="a@else.example").events[0].key != out.key
    assert not booking(cancellation, Authentication_Results="mx; dmarc=fail").events


def test_an_invoice():
    invoice = {
        "@type": "Invoice",
        "provider": {"name": "City Water"},
        "paymentDueDate": "2026-03-25",
        "totalPaymentDue": {"price": 70.5, "priceCurrency": "EUR"},
    }
    assert booking([invoice]).events[0].text == "Invoice City Water 70.5 EUR, due 2026-03-25"


def test_microdata():
    html = """<div itemscope itemtype="http://schema.org/LodgingReservation">
        <meta itemprop="reservationNumber" content="77">
        <meta itemprop=checkinDate content=2026-05-01>
        <div itemprop="reservationFor" itemscope><b itemprop="name">Hotel Alba</b></div></div>"""
    (event,) = parse(letter(html, Content_Type="text/html")).events
    assert event.text == "Stay at Hotel Alba, 2026-05-01, reference 77"


KEYS = st.sampled_from(["@type", "@graph", "name", "startDate", "reservationFor", "orderNumber"])
LEAVES = st.sampled_from([None, 1, "Event", "Order", "BusReservation", "2026-03-04", "2026-13"])


@given(st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)))
def test_odd_structured_data_never_costs_the_mail(data):
    assert booking(data).text.startswith("Thank you")


def nested(depth):
    part = "Content-Type: multipart/mixed; boundary=b{0}\n\n--b{0}\n"
    return letter()[:-6] + "".join(map(part.format, range(depth))).encode() + b"\nDeep"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: letter(bytes(51_000_000)), "larger than 50 MB"),
        (lambda: letter("x" * 10_000_000), "line longer"),
        (lambda: letter("\n" * 2_000_000), "lines"),
        (lambda: letter("a\n" * 200_000), "100,000 lines"),
        (lambda: nested(10_000), "nested"),
        (lambda: letter("--b\n\nx\n" * 5000, Content_Type="multipart/mixed; boundary=b"), "parts"),
        (lambda: letter(Content_Type="text/plain; a*0*=x; a*=y"), "malformed"),
        (lambda: b"\x89PNG\r\n", "not a mail"),
    ],
)
def test_limits(make, cause):
    assert cause in parse(make()).reason


def test_ordinary_nesting_is_read():
    assert parse(nested(20)).text == "Deep"


HEADERS = ["From", "To", "Date", "Subject", "Content_Type", "Content_Disposition", "References"]
SCRAPS = [
    *"\"<>(),;:@\\é ", "=?utf-8?b?", "=?x?q?", "?=", "text/plain", "multipart/mixed",
    "message/rfc822",
    "; charset=", "; charset*=", "; filename*0*=", "; filename*=", "; boundary=", "; boundary*=",
    "idna''", "a\0''", "%ff", "1 Jan 9999 0:0 ", "+9999",
]  # fmt: skip
VALUES = st.lists(st.sampled_from(SCRAPS), max_size=8).map("".join)


@given(st.dictionaries(st.sampled_from(HEADERS), VALUES), st.binary(max_size=40))
def test_any_message_is_an_item_or_a_skip(headers, body):
    assert isinstance(parse(letter(body, **headers)), Item | Skip)


@needs_data
def test_real_charsets_attachments_and_bounces():
    paths = (DATA / "formats/mime").glob("*/*.eml")
    items = {path.stem: parse(path.read_bytes(), received=NOW) for path in paths}
    assert [name for name, item in items.items() if isinstance(item, Skip)] == ["example13"]
    assert items["japanese_iso_2022"].text == "すみません。"
    assert items["ks_c_5601-1987"].text == "스티해"
    assert items["japanese_attachment"].attachments == ("てすと.txt",)
    assert items["report_530"].genre == Genre.BULK


def test_an_alias_is_the_owners_unless_a_colleague_sends_as_it():
    aliases = ["Help@north.example"]
    mine = parse(letter(From="Desk <help@north.example>", To=PRIYA), sent=True, aliases=aliases)
    assert (mine.author.address, mine.origin) == ("maya@fernway.example", Origin.OWNER)
    asked = parse(letter(To=f"help@north.example, {MAYA}"), sent=False, aliases=aliases)
    assert [person.address for person in asked.to] == ["maya@fernway.example"]
    for name, origin in (("Tom Okafor", Origin.OTHER), ("Maya Lind", Origin.FORGED)):
        raw = letter(From=f"{name} <help@north.example>")
        assert parse(raw, sent=False, aliases=aliases).origin is origin
