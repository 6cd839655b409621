"""Who wrote a message, and whether it is a person speaking to the owner."""

import pytest

from openbrain.sources import Genre, Origin, Person
from tests.sources.letters import MAYA, PRIYA, letter, parse

LIST = {"To": "ops@lists.example", "List_Id": "Ops <ops.lists.example>"}
VIA = "Priya Raman via Ops <ops@lists.example>"


@pytest.mark.parametrize(
    "headers",
    [
        {"From": VIA, "Reply_To": PRIYA},
        {"From": VIA, "Cc": PRIYA},
        {"From": "\"'Priya Raman' via Ops\" <ops@lists.example>", "X_Original_From": PRIYA},
        {"From": VIA, "X_Original_Sender": "priya@north.example"},
        {"From": VIA, "X_MailFrom": "priya@north.example"},
        {"From": "Priya Raman (via Ops) <ops@lists.example>", "Reply_To": PRIYA},
        {"From": "Priya Raman via groups.io <priya=north.example@groups.io>"},
        {"From": "Priya Raman <priya=40north.example@dmarc.ietf.org>"},
        {"From": "Priya Raman <priya@north.example.INVALID>"},
        {"From": "Priya Raman <00000a1b-dmarc-request@lists.example>", "Reply_To": PRIYA},
        {
            "From": '"Priya Raman (via ops Mailing List)" <ops@lists.example>',
            "X_Original_From": PRIYA,
        },
    ],
)
def test_a_list_that_rewrites_from_is_seen_through(headers):
    assert parse(letter(**LIST, **headers)).author == Person("priya@north.example", "Priya Raman")


def test_a_reply_to_header_alone_changes_no_author():
    item = parse(letter(From="Sam via Ops <sam@elsewhere.example>", Reply_To=PRIYA))
    assert item.author.address == "sam@elsewhere.example"
    assert parse(letter(**LIST, From=VIA, Reply_To=MAYA)).origin is not Origin.OWNER


def test_mail_sent_from_a_shared_mailbox_is_the_owners_only_in_their_sent_folder():
    raw = letter(From="Desk <desk@fernway.example>", To=PRIYA, Sender=MAYA)
    assert parse(raw, sent=True).origin is Origin.OWNER
    assert parse(raw, sent=False).origin is Origin.OTHER


@pytest.mark.parametrize("address", ["maya+shop@fernway.example", "MAYA+a+b@Fernway.example"])
def test_a_plus_address_is_the_owners(address):
    assert parse(letter(From=address, To=PRIYA), sent=True).origin is Origin.OWNER


@pytest.mark.parametrize(
    ("text", "headers", "genre"),
    [
        ("Maya, could you sign the lease?", {}, Genre.MESSAGE),
        ("Could you sign the lease, Maya?", {}, Genre.MESSAGE),
        ("@maya please sign the lease.", {}, Genre.MESSAGE),
        ("Hi Maya\ncould you sign the lease?", {}, Genre.MESSAGE),
        ("Could you sign the lease?", {"Cc": MAYA}, Genre.MESSAGE),
        ("Could you all sign the lease?", {}, Genre.BULK),
        ("Hi Maya, read our news!", {"To": MAYA}, Genre.BULK),
    ],
)
def test_a_post_to_a_group_is_read_if_it_speaks_to_the_owner(text, headers, genre):
    assert parse(letter(text, **LIST | headers)).genre is genre


@pytest.mark.parametrize(
    "text",
    [
        "Please renew it.\n\nThis is an automated message. Do not reply.",
        "Please renew it.\n\nThis email was sent automatically.",
        "Please renew it.\n\n*** This is an automatically generated email, please do not reply ***",
        "Please renew it.\n\nThis mailbox is not monitored.",
        "Please renew it.\n\nThis is a system generated email.",
        "Please renew it.\n\nPlease do not reply to this email, as we are unable to respond.",
        "Please renew it.\n\nDiese E-Mail wurde automatisch erstellt.",
        "Ceci est un message automatique, merci de ne pas y répondre.",
        "Este es un mensaje automático.",
        "Detta är ett automatiskt meddelande.",
        "本メールは送信専用です。",
        "본 메일은 발신전용입니다.",
        "I am out of the office until 9 March. I will reply when I return.",
        "Thanks for your email. I'm on parental leave. Please contact Tom.",
        "I am currently out of the office and will be back on Monday. I will get back to you then.",
        "I'm on holiday until Monday and will respond as soon as possible.",
        "Our office is closed until 9 March. We will reply to your message on our return.",
        "Thank you for your message. I no longer work at North. Please contact Tom.",
        "Thank you for contacting us. We have received your request and will reply within a day.",
        "Ich bin bis 9. März nicht im Büro. In dringenden Fällen wenden Sie sich an Tom.",
        "Je suis absente jusqu'au 9 mars. Je répondrai à mon retour.",
        "Ik ben afwezig tot 9 maart. Voor dringende zaken: Tom.",
    ],
)
def test_robots_and_absence_notes_need_no_header(text):
    assert parse(letter(text)).genre is Genre.BULK


@pytest.mark.parametrize(
    "text",
    [
        "I'm out of the office today, but I'll send the lease when I return.",
        "I am travelling. Could you sign the lease? It is urgent.",
        "I'm away until Monday. I'll get back to you on the lease by Friday.",
        "I'm on holiday next week. Please sign the lease by Friday, it is urgent.",
        "Could you check why the automated message went out twice?",
        "Please don't reply to Tom yet. I'll call him.",
        "Thank you for your message. I'll send the lease on Friday.",
    ],
)
def test_a_person_who_mentions_absence_or_robots_is_read(text):
    assert parse(letter(text)).genre is Genre.MESSAGE


@pytest.mark.parametrize(
    ("date", "sender", "written"),
    [
        ("Mon, 2 Mar 2026 23:30:00 +0000", MAYA, "2026-03-03T00:30:00+01:00"),
        ("Mon, 2 Mar 2026 23:30:00 -0000", PRIYA, "2026-03-03T00:30:00+01:00"),
        ("Mon, 2 Mar 2026 23:30:00 -0800", PRIYA, "2026-03-02T23:30:00-08:00"),
        ("2 Mar 26 09:30 +0100", PRIYA, "2026-03-02T09:30:00+01:00"),
        ("Montag, 2. März 2026 09:30", PRIYA, "2026-03-02T09:30:00+01:00"),
        ("Monday, March 2, 2026 9:30 PM", PRIYA, "2026-03-02T21:30:00+01:00"),
        ("2026년 3월 2일 월요일 오후 9:30", PRIYA, "2026-03-02T21:30:00+01:00"),
    ],
)
def test_a_date_header_is_put_on_its_writers_clock(date, sender, written):
    assert parse(letter(Date=date, From=sender)).at.isoformat() == written


@pytest.mark.parametrize(
    "headers",
    [
        {"From": "\"'Priya Raman' über Ops\" <ops@lists.example>", "Reply_To": PRIYA},
        {
            "From": "Priya Raman via lists.example <priya=north.example@lists.example>",
            "Reply_To": "ops@lists.example, priya@north.example",
        },
        {"From": "Priya Raman via Ops <ops+priya_at_north@lists.example>", "Reply_To": PRIYA},
    ],
)
def test_a_list_may_translate_via_or_give_each_author_an_address(headers):
    assert parse(letter(**LIST, **headers)).author == Person("priya@north.example", "Priya Raman")


@pytest.mark.parametrize(("last", "origin"), [("pass", Origin.OTHER), ("fail", Origin.FORGED)])
def test_microsoft_may_overrule_a_dmarc_failure(last, origin):
    verdict = f"spf=fail; dkim=fail;dmarc=fail action=none;compauth={last} reason=130"
    assert parse(letter(Authentication_Results=verdict)).origin is origin


@pytest.mark.parametrize(
    "text",
    [
        "I am currently out of the office and will return on Monday 9 March.",
        "Out of office until 9 March with limited access to email.",
        "I'm at a conference until Friday. For anything urgent please contact Tom.",
        "Jag är på semester till den 9 mars. Vid brådskande ärenden, kontakta Tom.",
        "Я в отпуске до 9 марта. По срочным вопросам пишите Тому.",
        "我正在休假，3月9日返回。如有紧急事项请联系Tom。",
        "Please confirm by Friday.\n\nSent from an address that cannot accept incoming email.",
    ],
)
def test_stock_texts_in_more_languages_are_bulk(text):
    assert parse(letter(text)).genre is Genre.BULK


@pytest.mark.parametrize(
    "text",
    [
        "I am out of the office and will return on Monday. I'll send the plan then.",
        "I'm at a conference, so could you take the urgent call?",
        "Я в отпуске, но срочный договор пришлю в пятницу.",
    ],
)
def test_somebody_who_is_away_may_still_promise_or_ask(text):
    assert parse(letter(text)).genre is Genre.MESSAGE


@pytest.mark.parametrize("start", ["[EXTERNAL] Automatic reply", "OOO Re", "Răspuns automat"])
def test_an_automatic_subject_behind_a_tag_or_in_other_words(start):
    assert parse(letter(Subject=f"{start}: Plan")).genre is Genre.BULK
