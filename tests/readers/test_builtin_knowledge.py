from dataclasses import replace
from datetime import date

import pytest

from openbrain.wiki.entries import Entry, Evidence
from tests.readers.correspondence import ANA, ME, STRANGER, mail, note, notice, read

BOOKED = notice(
    "Inn", "Your reservation is confirmed", "Booking reference: HX4471\nCheck-in: June 12"
)
MOVED = notice(
    "Inn", "Your reservation has changed", "Booking reference: HX4471\nCheck-in: June 19", thread=2
)
CANCELLED = notice("Inn", "Cancelled", "Your reservation HX4471 has been cancelled.", thread=3)


def stay():
    seen = Evidence(date(2026, 5, 30), "Inn", "Check-in: June 12", "mail:old")
    text = read(BOOKED).logistics[0].text
    return Entry(
        id="l-1", text=text, page="personal-logistics.md", on=date(2026, 6, 12), evidence=(seen,)
    )


@pytest.mark.parametrize(
    ("passage", "text", "when"),
    [
        (BOOKED, "Inn: Your reservation is confirmed (ref HX4471)", "June 12"),
        (
            notice(
                "Water",
                "June bill",
                "Statement date: June 1\nAmount due: £41.20\nDue date: June 22",
            ),
            "Water: June bill, £41.20",
            "June 22",
        ),
        (
            notice("Names", "Notice", "Your domain mill.example will renew on July 3 for $12.00."),
            "Names: Your domain mill.example will renew on July 3 for $12.00",
            "on July 3",
        ),
        (
            mail(STRANGER, "Confirmation code QX7RLM\nFri Jun 12, 8:05", title="Confirmed: Oslo"),
            "Kim Lund: Confirmed: Oslo (ref QX7RLM)",
            "Fri Jun 12",
        ),
        (
            mail(STRANGER, "Your eye appointment is confirmed for June 9 at 3pm."),
            "Kim Lund: Your eye appointment is confirmed for June 9 at 3pm",
            "for June 9",
        ),
    ],
)
def test_bills_and_bookings_are_kept_with_their_day(passage, text, when):
    assert [(plan.text, plan.when) for plan in read(passage).logistics] == [(text, when)]


@pytest.mark.parametrize(
    "passage",
    [
        notice("Air", "Summer sale", "Book your flight by June 9."),
        notice("Inn", "How was it?", "Thanks for your stay on May 20."),
        mail(ANA, "Enjoy your trip on Friday!"),
    ],
)
def test_offers_and_passing_mentions_are_no_logistics(passage):
    assert read(passage).logistics == []


def test_a_change_replaces_the_entry():
    [moved] = read(MOVED, entries=[stay()]).logistics
    assert (moved.replaces, moved.when, moved.cancelled) == ("l-1", "June 19", False)
    [cancelled] = read(MOVED, CANCELLED, entries=[stay()]).logistics
    assert (cancelled.replaces, cancelled.cancelled) == ("l-1", True)
    assert read(BOOKED, entries=[stay()]).logistics == []


@pytest.mark.parametrize("reference", ["", "Booking reference: QX7RLM"])
def test_a_new_route_replaces_the_old_one(reference):
    text = "Your flight from Oslo to {} departs on June {}.\n" + reference
    booked = notice("Air", "Your flight is confirmed", text.format("Rome", 12))
    changed = notice("Air", "Your flight has changed", text.format("Milan", 13), thread=2, day=1)
    [plan] = read(booked, changed).logistics
    assert "Milan" in plan.text


def test_within_a_batch_only_the_last_word_counts():
    assert [plan.when for plan in read(BOOKED, MOVED).logistics] == ["June 19"]
    assert read(BOOKED, CANCELLED).logistics == []


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        (note("I prefer aisle seats."), [("me", "", False)]),
        (mail(ME, "By the way, I'm allergic to walnuts."), [("me", "", False)]),
        (
            note("We decided to use oak for the wheel.", title="Mill renovation"),
            [("project", "Mill renovation", True)],
        ),
        (note("Decision: Postgres.", title="Storage"), [("topic", "Storage", True)]),
        (
            mail(ANA, "Tom Hale is now head of sales.", title="Re: News"),
            [("person", "Tom Hale", False)],
        ),
        (mail(ANA, "I prefer aisle seats."), []),
        (mail(ME, "I prefer the second one."), []),
        (mail(ANA, "Have we decided to use oak for the wheel?"), []),
        (mail(ANA, "If we decided to use oak it would cost more."), []),
        (mail(STRANGER, "Tom Hale is now head of sales."), []),
    ],
)
def test_only_plain_statements_are_facts(passage, expected):
    assert [(f.about, f.subject, f.decision) for f in read(passage).facts] == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Always run the linter when you finish.", [("me", False)]),
        ("From now on write dates as ISO.", [("me", False)]),
        ("I don't like nested ternaries.", [("me", False)]),
        ("Let's go with SQLite.", [("topic", True)]),
        ("Use httpx instead of requests.", [("topic", True)]),
        ("No, we use pnpm.", [("topic", False)]),
        ("The staging port is 8080, not 3000.", [("topic", False)]),
        ("Never mind, fix the header.", []),
        ("No, the test is still failing.", []),
        ("Let's use a mock for now.", []),
        ("I don't like this layout.", []),
        ("The header is blue.", []),
    ],
)
def test_an_agent_hears_preferences_decisions_and_corrections(typed, expected):
    found = read(mail(ME, typed, to=[], kind="agent", title="Mill site")).facts
    assert [(fact.about, fact.decision) for fact in found] == expected
    assert read(mail(ME, typed, to=[], kind="git")).facts == []


def test_a_new_home_replaces_the_old_one():
    known = [
        Entry(id="f-1", text="I prefer tea", page="profile.md"),
        Entry(id="f-2", text="I live in York", page="profile.md"),
    ]
    assert read(note("I moved to Porto."), entries=known).facts[0].replaces == "f-2"


@pytest.mark.parametrize(
    ("passage", "expected"),
    [
        (
            note("Not sure whether the permit covers the weir."),
            ["Whether the permit covers the weir?"],
        ),
        (mail(ANA, "Open question: who pays for the crane?"), ["Who pays for the crane?"]),
        (note("## Open questions\n- Oak or larch?\n## Other\nWhy not?"), ["Oak or larch?"]),
        (note("The venue is still TBD."), ["The venue: still open?"]),
        (mail(ME, "Not sure if you saw my last mail."), []),
        (mail(ANA, "How was the weekend?"), []),
    ],
)
def test_what_is_said_to_be_unsettled_becomes_a_question(passage, expected):
    found = read(passage).questions
    assert [question.text for question in found] == expected
    assert all(passage.item.title in question.why for question in found)


@pytest.mark.parametrize(
    ("author", "text", "answered"),
    [
        (ANA, "The council confirmed that the permit covers the weir.", True),
        (ANA, "I'll ask if the permit covers the weir.", False),
        (ANA, "The permit is on my desk.", False),
        (STRANGER, "The council confirmed that the permit covers the weir.", False),
    ],
)
def test_only_plain_evidence_answers_a_question(author, text, answered):
    question = Entry(id="q-1", text="Whether the permit covers the weir?", page="open-questions.md")
    found = read(replace(mail(author, text), second_look=True), entries=[question])
    assert [answer.id for answer in found.answers] == ["q-1"] * answered
