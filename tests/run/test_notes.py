"""Bookings and facts, from the mail to the page."""

import json

import pytest

from tests.rig import PRIYA, TOM

LOGISTICS, ATLAS = "personal-logistics.md", "projects/atlas.md"


def book(maya, at, status="Confirmed", *legs, sender="Air <no-reply@air.example>"):
    """Each leg is a start, an end and a time."""
    booking = {
        "@context": "http://schema.org",
        "@type": "FlightReservation",
        "reservationNumber": "KQ7WLM",
        "reservationStatus": f"http://schema.org/Reservation{status}",
    }
    flights = [
        {"departureAirport": start, "arrivalAirport": end, "departureTime": time}
        for start, end, time in legs
    ]
    data = [booking | {"reservationFor": flight} for flight in flights] or booking
    message = maya.mail(sender, "Your booking.", subject=status, at=f"2026-03-02 {at}")
    html = f'<script type="application/ld+json">{json.dumps(data)}</script><p>Your booking.</p>'
    message.add_alternative(html, subtype="html")
    max(maya.mailbox.glob("inbox/*.eml")).write_bytes(bytes(message))
    assert maya.cli("run").code == 0
    return [trip["on"] for trip in maya.cli("today", "--json").json["coming_up"]]


def test_a_change_replaces_a_leg_and_a_bare_cancellation_ends_the_journey(maya):
    out, back = ("BER", "LIS", "2026-03-12T08:05"), ("LIS", "BER", "2026-03-15T18:00")
    assert book(maya, "09:00", "Confirmed", out, back) == ["2026-03-12", "2026-03-15"]
    changed = ["2026-03-13", "2026-03-15"]
    assert book(maya, "10:00", "Confirmed", ("BER", "LIS", "2026-03-13T10:05")) == changed
    assert book(maya, "11:00", "Cancelled", sender="Air <air@elsewhere.example>") == changed
    assert book(maya, "12:00", "Cancelled") == []
    assert "- [-] Cancelled: Flight, BER to LIS, 2026-03-13 10:05" in maya.page(LOGISTICS)


@pytest.fixture
def tell(maya, model):
    def tell(sender, text, contradicts=""):
        def script(prompt):
            fact = {"cite": prompt.cite(text), "about": "project", "subject": "Atlas", "text": text}
            rival = {"contradicts": prompt.id(contradicts)} if contradicts else {}
            return {"facts": [fact | rival]} if fact["cite"] else None

        model.script = script
        maya.mail(sender, f"{text}.")
        assert maya.cli("run").code == 0

    return tell


def test_sources_that_disagree_raise_a_question_whose_answer_settles_it(maya, tell):
    tell(PRIYA, "Atlas launches on 4 May")
    tell(TOM, "Atlas launches on 8 June", contradicts="4 May")
    assert maya.page(ATLAS).count("· contested") == 2
    [question] = maya.cli("today", "--json").json["questions"]
    assert maya.cli("answer", question["id"], "June").code == 0
    assert "contested" not in maya.page(ATLAS)
    assert "Atlas launches on 4 May · until 2026-03-03" in maya.page(ATLAS)


def test_facts_follow_a_renamed_page_and_do_not_bring_back_a_deleted_one(maya, tell):
    tell(PRIYA, "Atlas launches on 4 May")
    (maya.wiki / ATLAS).rename(renamed := maya.wiki / "projects/big-one.md")
    tell(PRIYA, "Atlas uses Postgres")
    assert "Postgres" in maya.page("projects/big-one.md") and ATLAS not in maya.pages()
    renamed.unlink()
    tell(PRIYA, "Atlas needs an audit")
    assert "Atlas needs an audit" in maya.page("sources/mail.md") and ATLAS not in maya.pages()
    maya.write(ATLAS, "# Atlas\n")
    tell(PRIYA, "Atlas has a new logo")
    assert "new logo" in maya.page(ATLAS)


def loops(maya):
    return {loop.text: loop.status for loop in maya.brain.commitments(all=True)}


def test_a_deleted_box_drops_its_loop_until_it_is_put_back(maya):
    both = "- [ ] Book the venue\n- [ ] Order the cake\n"
    for hour, text, cake in ((10, both, "open"), (11, both[:21], "dropped"), (12, both, "open")):
        maya.note("party.md", text, at=f"2026-03-02 {hour}:00")
        maya.run()
        assert loops(maya) == {"Book the venue": "open", "Order the cake": cake}


def test_a_reworded_box_is_not_a_deleted_one(maya):
    for hour, text in ((10, "Order the lemon cake"), (11, "Order the big lemon cake")):
        maya.note("party.md", f"- [ ] {text}\n", at=f"2026-03-02 {hour}:00")
        maya.run()
    assert loops(maya) == {"Order the big lemon cake": "open"}


@pytest.mark.parametrize("pasted", ["10:30", "11:30"])
@pytest.mark.parametrize(("ending", "status"), [("- [x] Order the cake", "done"), ("", "dropped")])
def test_a_box_that_moves_to_another_note_keeps_its_loop(maya, pasted, ending, status):
    maya.note("monday.md", "Monday\n\n- [ ] Order the cake\n", at="2026-03-02 10:00")
    maya.run()
    maya.note("monday.md", "Monday\n", at="2026-03-02 11:00")
    maya.note("later.md", "Later\n\n- [ ] Order the cake\n", at=f"2026-03-02 {pasted}")
    maya.run()
    assert loops(maya) == {"Order the cake": "open"}
    maya.note("later.md", f"Later\n\n{ending}\n", at="2026-03-02 15:00")
    maya.run()
    assert loops(maya) == {"Order the cake": status}


def test_a_request_outlives_the_box_that_noted_it(maya, model):
    maya.mail(PRIYA, "Please order the cake.")
    found = {"direction": "i_owe", "text": "order the cake"}
    model.script = lambda p: {"commitments": [found | {"cite": [n]} for n in p.cite("Please")]}
    maya.run()
    for hour, text in ((10, "Party\n\n- [ ] Order the cake\n"), (11, "Party\n")):
        maya.note("party.md", text, at=f"2026-03-02 {hour}:00")
        maya.run()
    assert loops(maya) == {"Order the cake": "open"}


@pytest.mark.parametrize("read_before", [False, True])
def test_a_new_box_in_a_note_that_was_created_long_ago_is_listed(maya, read_before):
    head = "---\ncreated: 2025-01-05\n---\nThe house.\n"
    if read_before:
        maya.note("house.md", head, at="2025-01-05 12:00")
        maya.run()
    maya.note("house.md", f"{head}\n- [ ] Call the roofer by Friday\n")
    maya.note("2025-01-05.md", f"{head}\n- [ ] Buy stamps\n")
    maya.run()
    listed = [(loop.text, str(loop.due)) for loop in maya.brain.commitments()]
    assert listed == [("Call the roofer by Friday", "2026-03-06")]
