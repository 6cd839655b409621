"""Adding, correcting, settling and drafting, from the command line and from Python."""

from datetime import date

import pytest

from openbrain import OpenBrainError
from openbrain.wiki.entries import Basis, Direction, Kind, Status
from tests.rig import MAYA, PRIYA, TOM
from tests.views.furnish import PRIYA_PARTY, entry, get, loop, put


def reply(text, **values):
    return entry(Kind.REPLY, text, "replies.md", party=PRIYA_PARTY, basis=Basis.ASKED, **values)


def test_several_are_settled_in_one_step_or_none_is(maya):
    a, b, c = put(maya, loop("A"), loop("B"), reply("C?"))
    assert maya.cli("done", a.id, "c-nothing").code == 1 and get(maya, a.id).live
    assert maya.cli("done", a.id, b.id[:7], c.id, a.id).out == "Done: A\nDone: B\nDone: C?\n"
    assert maya.cli("replies", "--json").json == []
    maya.brain.undo()
    assert [each.status for each in maya.brain.drop([a.id, b.id])] == ["dropped"] * 2
    assert maya.brain.reopen(a.id).status == "open"


@pytest.mark.parametrize("when", ["2026-03-09", "next monday", "9 March", "March 9", "in 6 days"])
def test_snooze_tells_ids_from_the_day_and_wake_ends_it(maya, when):
    a, b = put(maya, loop("A"), loop("B"))
    assert maya.cli("snooze", a.id, b.id[2:], *when.split()).code == 0
    assert {c.snoozed_until for c in maya.brain.commitments()} == {date(2026, 3, 9)}
    assert maya.brain.wake(a.id).snoozed_until is None


def test_a_question_and_a_booking_can_be_dismissed_and_stay_away(maya):
    asked, flight = put(
        maya,
        entry(Kind.QUESTION, "Who leads Atlas?", "open-questions.md", on="2026-03-02"),
        entry(Kind.LOGISTICS, "Flight to Oslo", "personal-logistics.md", on="2026-03-05"),
    )
    assert maya.cli("dismiss", asked.id, flight.id).code == 0
    maya.run()
    assert maya.brain.questions() == []
    assert not {"Oslo", "Atlas?"} & set(maya.cli("today").out.split())


def test_what_is_probably_done_is_confirmed_at_once_but_for_what_is_kept(maya):
    a, b, kept = put(maya, *(loop(name, probably_done="mail:abc") for name in "ABK"))
    assert maya.cli("commitments", "--json").json[0]["probably_done"] == "mail:abc"
    assert maya.brain.keep(kept.id).probably_done is None
    assert maya.cli("confirm").code == 2 and get(maya, a.id).live
    assert maya.cli("confirm", "--yes").out.endswith("Closed 2 loops.\n")
    assert [c.id for c in maya.brain.commitments()] == [kept.id]
    assert (get(maya, b.id).status, get(maya, b.id).probably_done) == (Status.DONE, "")


def test_a_yes_to_a_candidate_counts_once_and_can_be_undone(maya):
    [maybe] = put(maya, entry(Kind.CANDIDATE, "Book the room", "maybe.md"))
    maya.brain.keep(maybe.id)
    maya.brain.undo()
    assert maya.brain.commitments() == [] and get(maya, maybe.id).live
    assert maya.brain.keep(maybe.id) == maya.brain.keep(maybe.id)
    assert [c.text for c in maya.brain.commitments()] == ["Book the room"]


def test_an_added_loop_finds_its_person_and_an_edit_moves_it(maya):
    maya.mail(MAYA, "Hello.", to=f"{PRIYA}, {TOM}, Tom Weber <weber@fernway.example>")
    maya.run()
    added = maya.cli("add", "Send", "the plan", "--to", "priya", "--due", "friday", "--json").json
    assert (added["counterparty"], added["due"]) == ("priya@fernway.example", "2026-03-06")
    assert maya.brain.add("Send the plan", to="Priya Raman", due="friday").id == added["id"]
    assert "Tom Okafor, Tom Weber" in maya.cli("edit", added["id"], "--from", "Tom").err
    moved = maya.brain.edit(added["id"], from_="Okafor", due="none", text="Send · the [deck]")
    assert (moved.direction, moved.counterparty) == ("owed_to_me", "tom@fernway.example")
    assert maya.brain.commitments() == [moved] and moved.due is None
    assert "the \\[deck" in maya.page().partition("## Waiting on")[2]


@pytest.mark.parametrize(
    "typed",
    [
        [" "],
        ["A", "--due", "soonish"],
        ["A", "--to", "Ann", "--from", "Bo"],
        ["A", "--to", "a@x.example, b@x.example"],
    ],
)
def test_a_bad_loop_is_refused(maya, typed):
    assert maya.cli("add", *typed).code == 2 and maya.brain.commitments() == []


def test_a_reminder_quotes_the_promise_and_keeps_its_headers_apart(maya):
    maya.mail(PRIYA, "I'll send you the budget by Wednesday.", subject="RE: Budget&cc=x@y.example")
    maya.run()
    maya.at("2026-03-06")
    letter = maya.brain.draft(name := maya.brain.commitments()[0].id)
    assert maya.cli("draft", name).out == (
        "To: priya@fernway.example\nSubject: Re: Budget&cc=x@y.example\n\nHi Priya,\n\n"
        "On Monday 2 March you wrote:\n\n> I'll send you the budget by Wednesday.\n\n"
        "It was due on Wednesday 4 March. Could you let me know where it stands?\n\nThanks,\nMaya\n"
    )
    assert letter.mailto.startswith("mailto:priya@fernway.example?subject=Re%3A%20Budget%26cc")


def test_a_draft_never_quotes_what_its_recipient_did_not_see(maya):
    maya.mail(PRIYA, "I'll send you the budget by Wednesday, unless Tom bungles it.")
    maya.run()
    [name] = [c.id for c in maya.brain.commitments()]
    maya.brain.edit(name, from_=TOM, text="Send the budget")
    letter = maya.brain.draft(name)
    assert letter.to == "tom@fernway.example" and "bungles" not in letter.body
    with pytest.raises(OpenBrainError, match="nobody to write to"):
        maya.brain.draft(maya.brain.add("Water the plants").id)


def test_every_unanswered_reply_is_listed_however_old(maya):
    put(maya, reply("New?"), reply("Old?", heard="2025-12-01", direction=Direction.OWED_TO_ME))
    maya.run()
    listed = maya.cli("replies", "--json").json
    assert [(r["text"], r["direction"]) for r in listed] == [
        ("New?", "i_owe"),
        ("Old?", "owed_to_me"),
    ]
    assert "Old?" not in maya.cli("replies").out and "Old?" in maya.cli("replies", "--all").out


def test_ids_may_be_separated_by_commas_and_an_unclear_day_names_its_cause(maya):
    a, b = put(maya, loop("One"), loop("Two"))
    assert "not a clear date" in maya.cli("edit", a.id, "--due", "03/04/2026").err
    assert maya.cli("done", f"{a.id.upper()},{b.id},").out == "Done: One\nDone: Two\n"
