"""The trained reader through the real run: weak candidates, likely endings, replies and speech."""

import subprocess
import sys
from dataclasses import replace

import pytest

from openbrain.readers.builtin import BuiltinReader
from openbrain.readers.builtin.classifier import WEIGHTS
from tests.readers.correspondence import ANA, ME, batch, mail, note, read
from tests.readers.correspondence import TOM as HALE
from tests.rig import MAYA, PRIYA, TOM
from tests.views.test_today import invite

ASK = "Could you send me the insurance certificate by Friday?"


def test_a_question_waits_until_it_is_answered(maya):
    asked = maya.mail(PRIYA, "Which cost centre should the new desks go on?")
    maya.mail(MAYA, "Does the venue have a lift?", to=TOM, subject="Venue")
    maya.run()
    assert sorted(reply.direction for reply in maya.brain.replies()) == ["i_owe", "owed_to_me"]
    assert maya.brain.commitments() == []

    maya.mail(MAYA, "Put them on 4410.", at="2026-03-03 10:00", reply_to=asked)
    maya.at("2026-03-04")
    maya.run()
    assert [reply.direction for reply in maya.brain.replies()] == ["owed_to_me"]


def test_small_talk_wants_no_answer():
    assert read(mail(ANA, "How are you? Can you believe it's June already?")).replies == []


def test_a_third_person_makes_a_loop_only_probably_done(maya):
    asked = maya.mail(PRIYA, ASK)
    said = "I sent Priya the insurance certificate this morning, it is attached."
    maya.mail(TOM, said, at="2026-03-02 15:00", reply_to=asked)
    maya.run()
    [loop] = maya.brain.commitments()
    assert loop.probably_done == loop.evidence[-1].item and loop.evidence[-1].quote == said


def test_a_later_mail_to_whom_the_task_names_settles_it(maya):
    maya.mail(PRIYA, "Please let Tom know that the annual meeting has moved to the old barn.")
    maya.run()
    news = "Just so you know, we are now in the barn."
    maya.mail(MAYA, news, to=TOM, subject="Change of venue", at="2026-03-03 10:00")
    maya.at("2026-03-04")
    maya.run()
    [loop] = maya.brain.commitments(all=True)
    assert loop.evidence[-1].quote == news and (loop.probably_done or loop.status == "done")


QUOTED = f"On Mon, 2 Mar 2026 at 09:00, Priya Raman <priya@fernway.example> wrote:\n> {ASK}\n"


@pytest.mark.parametrize("body", ["", QUOTED, f"Sent from my iPhone\n\n{QUOTED}"])
@pytest.mark.parametrize(
    ("file", "state"),
    [("Scan 0412.pdf", ("done", False)), ("IMG_2041.jpg", ("open", True)), (None, ("open", False))],
)
def test_a_reply_with_no_words_delivers_only_what_it_carries(maya, body, file, state):
    asked = maya.mail(PRIYA, ASK, subject="Could you send the certificate?")
    maya.run()
    maya.mail(MAYA, body, at="2026-03-03 10:00", reply_to=asked, file=file)
    maya.at("2026-03-04")
    maya.run()
    [loop] = maya.brain.commitments(all=True)
    assert (loop.status, bool(loop.probably_done)) == state
    assert maya.brain.replies() == []


def test_a_borrowed_subject_binds_nobody(maya):
    maya.mail(PRIYA, "", subject="Fwd: Please sign the lease by Friday", file="lease.pdf")
    maya.mail(PRIYA, "", subject="Please book the hall by Friday", file="hall.pdf")
    maya.run()
    assert [loop.text for loop in maya.brain.commitments()] == ["Book the hall"]


def test_a_meeting_that_was_held_makes_a_talk_probably_done(maya, tmp_path):
    maya.mail(PRIYA, "Please call me about the hiring budget.", subject="Hiring")
    maya.mail(PRIYA, "Please call the plumber about the leak.", subject="Leak")
    invite(maya, tmp_path / "calendar", "Maya / Priya", day="20260303")

    def likely():
        maya.run()
        return [loop for loop in maya.brain.commitments() if loop.probably_done]

    assert likely() == [] and len(maya.brain.commitments()) == 2
    maya.at("2026-03-04")
    [talk] = likely()
    assert talk.text == "Call Priya about the hiring budget"
    maya.brain.keep(talk.id)
    maya.at("2026-03-05")
    assert likely() == []


def test_the_owners_yes_and_no_teach_it():
    def listed(text, *verdicts):
        found = BuiltinReader().read(replace(batch(mail(ANA, text)), verdicts=verdicts))
        return any(not opening.weak for opening in found.commitments)

    chore, vague = "Please water the plants.", "Keep me posted."
    assert listed(chore) and not listed(chore, *[("Please water the plants today.", False)] * 3)
    assert not listed(vague) and listed(vague, *[("Keep me posted, please.", True)] * 2)
    assert listed(ASK, *[("Please water the plants today.", False)] * 3)


def test_in_a_meeting_a_promise_is_made_to_the_room_and_a_request_to_one():
    def spoken(author, text, **people):
        found = read(mail(author, text, kind="meeting", title="Sync", **people))
        return [(c.direction, c.text) for c in found.commitments if not c.weak] + found.replies

    promise = "Yeah, um, I'll, uh, send the vendor quote by Friday."
    assert spoken(ANA, promise, to=[HALE], cc=(ME,)) == [("owed_to_me", "Send the vendor quote")]
    assert spoken(ME, "I'll book the summer venue.", to=[]) == [("i_owe", "Book the summer venue")]
    assert spoken(ANA, "Can you send the vendor quote?", to=[HALE], cc=(ME,)) == []
    assert spoken(ANA, "Which vendor did we pick?") == []


def test_a_speaker_in_the_owners_note_makes_their_own_promise():
    lines = "Tom Hale: I'll send the quote by Friday.\n\nRobin: I'll book the hall by Thursday."
    found = read(note(lines)).commitments
    assert [(c.direction, c.who) for c in found] == [("owed_to_me", "Tom Hale"), ("i_owe", "")]


def test_a_message_reads_the_same_in_any_company():
    others = [mail(HALE, f"Please order {n} crates of pears.", thread=n + 2) for n in range(3)]
    [alone] = read(mail(ANA, ASK)).commitments
    among = read(*others, mail(ANA, ASK)).commitments[-1]
    assert (alone.text, alone.due, alone.weak) == (among.text, among.due, among.weak)


def test_the_weights_are_small_and_load_only_to_read():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 25_000_000
    code = "import sys, openbrain.readers.builtin as b; b.BuiltinReader(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "openbrain.readers.builtin.classifier" in loaded and "onnxruntime" not in loaded
