from dataclasses import replace

import pytest

from tests.readers.correspondence import ANA, ME, TOM, mail, note, notice, read, track

pytestmark = pytest.mark.parametrize("nightly", [False, True])

ASKED = mail(ANA, "Could you send me the insurance certificate by Wednesday?")


def states(passages, nightly):
    return [(e.status, e.basis, e.due and e.due.day) for e in track(passages, nightly=nightly)]


def outcome(passages, nightly):
    loop = track(passages, nightly=nightly)[0]
    return "probably done" if loop.probably_done else loop.status


def expect_endings(cases, nightly):
    """The trained part may err once each way. To ask the owner is never wrong."""
    found = [(story[-1].item.text, end, outcome(story, nightly)) for story, end in cases]
    closed = [text for text, end, got in found if end == "open" and got in ("done", "dropped")]
    left = [text for text, end, got in found if end != "open" and got == "open"]
    assert len(closed) <= 1, closed
    assert len(left) <= 1, left


REPLIES = [
    (ME, "Will do.", ("open", "promised", 3)),
    (ME, "Sure, I'll dig it out on Friday.", ("open", "promised", 5)),
    (ME, "I'll ask the broker.", ("open", "promised", 3)),
    (ME, "I can't do it until Friday.", ("open", "promised", 5)),
    (ME, "I can't do Wednesday, but Friday works.", ("open", "promised", 5)),
    (ME, "Here you go.", ("done", "asked", 3)),
    (ME, "Please see attached.", ("done", "asked", 3)),
    (ME, "Certificate attached. Let me know if you need more.", ("done", "asked", 3)),
    (ME, "Sorry, I can't help with that.", ("dropped", "asked", 3)),
    (ME, "I haven't sent the certificate yet.", ("open", "asked", 3)),
    (ME, "I can't find the certificate.", ("open", "asked", 3)),
    (ME, "I can't send it without the broker.", ("open", "asked", 3)),
    (ME, "Here are the photos from the party.", ("open", "asked", 3)),
    (ME, "Was the certificate sent already?", ("open", "asked", 3)),
    (ME, "Once the certificate is signed it can go out.", ("open", "asked", 3)),
    (ME, "I thought I sent the certificate, but apparently not.", ("open", "asked", 3)),
    (ME, "Certificate: https://files.example/c", ("done", "asked", 3)),
    (ME, "I'm afraid I can't, sorry.", ("dropped", "asked", 3)),
    (ME, "I'm no longer able to send the certificate.", ("dropped", "asked", 3)),
    (ME, "I've printed the certificate.", ("open", "asked", 3)),
    (ME, "I sent the wrong certificate to Tom.", ("open", "asked", 3)),
    (ME, "Here is the first half of the certificate.", ("open", "asked", 3)),
    (ME, "OK, I checked.", ("open", "asked", 3)),
    (ME, "Ana, see attached.", ("done", "asked", 3)),
    (ME, "Sorry Ana, can't help with that one.", ("dropped", "asked", 3)),
    (ANA, "Scratch that, the landlord changed insurers.", ("dropped", "asked", 3)),
    (ME, "Uploaded it to the portal.", ("done", "asked", 3)),
    (ME, "I've left it on your desk.", ("done", "asked", 3)),
    (ME, "The final PDF is in the shared folder.", ("done", "asked", 3)),
    (ME, "Sent it to Tom.", ("open", "asked", 3)),
    (ME, "I paid for the certificate.", ("open", "asked", 3)),
    (ME, "The broker is up in Leeds.", ("open", "asked", 3)),
    (ME, "That won't be possible, sorry.", ("dropped", "asked", 3)),
    (ME, "The broker is away. Friday at the earliest.", ("open", "promised", 5)),
    (ANA, "It looks perfect, thanks.", ("done", "asked", 3)),
    (ANA, "Please disregard.", ("dropped", "asked", 3)),
    (ANA, "Thanks for taking care of this.", ("open", "asked", 3)),
    (ANA, "Certificate received, thanks.", ("done", "asked", 3)),
    (ANA, "Thanks for your help!", ("open", "asked", 3)),
    (ANA, "Never mind, I found it.", ("dropped", "asked", 3)),
    (ANA, "We no longer need the certificate.", ("dropped", "asked", 3)),
    (ANA, "No need to make it pretty.", ("open", "asked", 3)),
    (ANA, "No rush, Friday is fine.", ("open", "asked", 5)),
    (ANA, "Got the certificate, thanks!", ("done", "asked", 3)),
    (ANA, "Thanks for the update on the certificate.", ("open", "asked", 3)),
    (ANA, "Can you please send the certificate?", ("open", "asked", 3)),
    (ANA, "Here is last year's certificate for reference.", ("open", "asked", 3)),
    (ME, "Just emailed it over.", ("done", "asked", 3)),
    (ME, "The broker was quick, so I left it on your desk.", ("done", "asked", 3)),
    (ME, "The certificate is done except for the stamp.", ("open", "asked", 3)),
    (ME, "Here's a quick update on the certificate.", ("open", "asked", 3)),
    (ME, "Attached is the org chart you wanted.", ("open", "asked", 3)),
    (ANA, "I have the certificate now, thanks.", ("done", "asked", 3)),
    (ANA, "I went through the certificate rules.", ("open", "asked", 3)),
    (ANA, "Turns out we don't need the certificate.", ("dropped", "asked", 3)),
    (ANA, "We don't need the certificate until autumn.", ("open", "asked", 3)),
    (ANA, "No stamp needed.", ("open", "asked", 3)),
    (ANA, "Don't send anything, the sale fell through.", ("dropped", "asked", 3)),
    (ANA, "Don't send the certificate to Tom.", ("open", "asked", 3)),
    (ANA, "Don't send it yet.", ("open", "asked", 3)),
    (TOM, "Never mind, the certificate is attached.", ("open", "asked", 3)),
]


def test_a_reply_moves_or_closes_the_loop_and_opens_no_other(nightly):
    cases = [([ASKED, mail(author, text, day=1)], state) for author, text, state in REPLIES]
    wrong = [story[1].item.text for story, state in cases if states(story, nightly) != [state]]
    assert len(wrong) <= len(cases) * 0.2, wrong


ELSEWHERE = [
    (mail(ME, "The insurance certificate is attached.", thread=2, day=1), "done"),
    (note("Sent Ana the certificate this morning.", day=1), "done"),
    (mail(ME, "The insurance certificate is attached.", thread=2, day=1, to=[TOM]), "open"),
    (mail(ME, "See attached.", thread=2, day=1, title="Insurance certificate"), "done"),
    (mail(ME, "See attached.", day=1, to=[TOM]), "open"),
    (mail(ME, "Done.", thread=2, day=1), "open"),
    (note("Paid the car insurance.", day=1), "open"),
    (note("Status: insurance certificate finished", day=1), "done"),
    (note("Get the insurance certificate sent", day=1), "open"),
    (mail(ME, "The file is attached.", thread=2, day=1, title="Certificate"), "done"),
    (mail(ME, "The file is attached.", thread=2, day=1, title="Birth certificate"), "open"),
]


def test_closure_from_elsewhere_must_name_the_thing(nightly):
    expect_endings([([ASKED, later], status) for later, status in ELSEWHERE], nightly)


def test_two_loops_in_a_thread_move_apart(nightly):
    story = [
        mail(ANA, "I'll send the floor plan by Tuesday. I'll also book the surveyor by Friday."),
        mail(ANA, "Done.", day=1),
        mail(ANA, "The floor plan is attached, but the surveyor has slipped to the 12th.", day=1),
    ]
    assert states(story, nightly) == [("done", "promised", 2), ("open", "promised", 12)]


def test_a_further_task_on_the_same_thing_is_a_new_loop(nightly):
    story = [
        mail(ANA, "Please review the lease."),
        mail(ANA, "Please also translate the lease.", day=1),
    ]
    assert len(states(story, nightly)) == 2


ANSWERS = [
    ("Please confirm how many chairs we need.", "40 chairs.", "done"),
    ("Please confirm how many chairs we need.", "Not sure about the chairs.", "open"),
    ("Please confirm how many chairs we need.", "Which chairs?", "open"),
    ("Please review the poster.", "Looks good to me.", "done"),
    ("I need your OK on the hire.", "Fine by me.", "done"),
    ("Please print the poster.", "Looks good to me.", "open"),
    ("Please translate the poster.", "I translated the poster.", "done"),
    ("Please translate the poster.", "I wish I had translated the poster.", "open"),
    ("Please send a quote for the fence.", "The fence comes to £900.", "done"),
    ("Please send a quote for the fence.", "I can look at the fence on the 9th.", "open"),
    (
        "Please review the poster.",
        "The heading seems cramped beside the sponsor logos.",
        "done",
    ),
    ("Please review the poster.", "Hope the twins enjoyed their seaside camping trip.", "open"),
    ("Please review the poster.", "Swamped by the audit, so the poster seems distant.", "open"),
]


def test_an_answer_closes_a_request_for_one(nightly):
    cases = [([mail(ANA, ask), mail(ME, text, day=1)], status) for ask, text, status in ANSWERS]
    expect_endings(cases, nightly)


@pytest.mark.parametrize("verdict", ["Looks good", "LGTM", "Approved.", "No comments."])
def test_a_short_verdict_ends_a_review_but_not_a_deed(verdict, nightly):
    reply = mail(ME, verdict, day=1)
    assert outcome([mail(ANA, "Please review the poster."), reply], nightly) == "done"
    assert outcome([mail(ANA, "Please print the poster."), reply], nightly) != "done"


@pytest.mark.parametrize(("name", "status"), [("Tom", "done"), ("Lena", "open")])
def test_a_task_can_be_done_towards_the_third_person_whom_it_names(name, status, nightly):
    asked = mail(ANA, f"Please send {name} the floor plan.")
    sent = mail(ME, "Here is the floor plan.", to=[TOM], thread=2, day=1, attachments=("a.pdf",))
    assert (outcome([asked, sent], nightly) == "done") == (status == "done")


def test_bare_thanks_for_an_unanswered_request_suggest_that_it_was_met(nightly):
    thanks = mail(ANA, "Thanks so much!", day=1)
    assert outcome([ASKED, thanks], nightly) == "probably done"
    assert outcome([ASKED, mail(ME, "Will do."), thanks], nightly) == "open"


def test_a_new_promise_is_no_sign_that_an_old_loop_has_ended(nightly):
    other = mail(ME, "I'll send you the budget by Friday.", thread=2, title="Certificate")
    found = track([ASKED, other], nightly=nightly)
    assert [(loop.due.day, loop.probably_done) for loop in found] == [(3, ""), (5, "")]


@pytest.mark.parametrize("delay", ["I need to push the certificate to", "it has slipped to"])
def test_a_plain_delay_moves_the_date(delay, nightly):
    reply = mail(ME, f"The broker's figures were wrong, so {delay} Friday.", day=1)
    assert states([ASKED, reply], nightly) == [("open", "promised", 5)]


UNANNOUNCED = [
    ("Please review the poster.", mail(ANA, "Redone, based on your comments."), "done"),
    ("Please review the poster.", mail(ANA, "I'll redo it based on your comments."), "open"),
    ("Please call me.", mail(ANA, "As we discussed, the rent stays."), "done"),
    ("Please call Tom.", mail(ANA, "As we discussed, the rent stays."), "open"),
    ("Please call me.", mail(ME, "See attached."), "open"),
    ("Please fix the tap.", mail(ANA, "The tap works again, thanks!"), "done"),
    ("Please fix the tap.", mail(ANA, "I hope the tap works again."), "open"),
    (
        "Please book the cabin.",
        mail(ANA, "I went ahead and booked the cabin myself."),
        "dropped",
    ),
    ("Please book the cabin.", mail(ME, "The cabin is booked solid."), "open"),
    ("Please sign the lease.", mail(ME, "Signed and returned via the portal."), "done"),
    ("Please RSVP by Friday.", mail(ME, "Count us in!"), "done"),
]


def test_an_end_that_nobody_announces(nightly):
    expect_endings([([mail(ANA, ask), reply], end) for ask, reply, end in UNANNOUNCED], nightly)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({}, "done"),
        ({"thread": 2, "title": "Harvest poster"}, "done"),
        ({"thread": 2, "title": "Harvest supper"}, "open"),
        ({"to": [TOM], "cc": (ANA,)}, "open"),
    ],
)
def test_a_review_goes_to_whoever_asked_and_names_its_subject(fields, status, nightly):
    reply = mail(ME, "The heading seems cramped beside the sponsor logos.", day=1, **fields)
    story = [mail(ANA, "Please review the harvest poster."), reply]
    assert outcome(story, nightly) in (status, "probably done")


def test_a_word_such_as_revised_does_not_tie_two_papers_together(nightly):
    asked = mail(ANA, "Please bind the revised Hale lease.")
    other = mail(ME, "Here is the revised lease with Lund.", thread=2, day=1)
    assert states([asked, other], nightly) == [("open", "asked", None)]


@pytest.mark.parametrize(("end", "status"), [("", "done"), ("I haven't read page two.", "open")])
def test_a_long_answer_may_hold_dates_and_questions(end, status, nightly):
    reply = (
        "I rang the landlord's agent today. The lease didn't allow subletting, pets or signage, "
        "and rent rises yearly with inflation. Who insures the roof, gutters and boiler? "
        f"Similar units nearby cost less, include parking and offer shorter break periods. {end}"
    )
    story = [mail(ANA, "Please review the lease."), mail(ME, reply, day=1)]
    assert states(story, nightly) == [(status, "asked", None)]


@pytest.mark.parametrize(
    ("text", "file", "status"),
    [
        ("Hope this helps.", "scan.pdf", "done"),
        ("Hope this helps.", "logo.png", "open"),
        ("Still waiting for the broker.", "scan.pdf", "open"),
        ("Here are the party photos.", "party.zip", "open"),
    ],
)
def test_a_file_in_reply_is_the_delivery(text, file, status, nightly):
    reply = mail(ME, text, day=1, attachments=(file,))
    assert outcome([ASKED, reply], nightly) in (status, "probably done")


@pytest.mark.parametrize(("who", "status"), [("Ana", "done"), ("Tom", "open")])
def test_a_note_can_say_that_the_other_side_delivered(who, status, nightly):
    story = [mail(ANA, "I'll send the floor plan."), note(f"{who} sent the floor plan.", day=1)]
    assert states(story, nightly) == [(status, "promised", None)]


def test_a_second_look_closes_and_opens_nothing(nightly):
    later = mail(ME, "Certificate attached. I'll book the van tomorrow.", day=1)
    assert states([ASKED, replace(later, second_look=True)], nightly) == [("done", "asked", 3)]


@pytest.mark.parametrize(
    ("last", "status"),
    [
        ("Ana commented on the issue.", "open"),
        ("Ana changed the status to Done.", "done"),
        ("Ana assigned this issue to Tom Hale.", "dropped"),
    ],
)
def test_a_ticket_is_one_commitment(last, status, nightly):
    title = "[Tracker] OPS-12 Replace the sluice sensor"
    story = [
        notice("Tracker", title, "Ana assigned this issue to you.\nDue date: June 9"),
        notice("Tracker", title, "Assignee: Robin Okafor", thread=2, day=1),
        notice("Tracker", "OPS-13 Paint", "Ana assigned OPS-13 to Tom Hale.", thread=3, day=1),
        notice("Tracker", title, last, thread=4, day=2),
    ]
    assert states(story, nightly) == [(status, "asked", 9)]
    assert read(story[0]).commitments[0].text == "OPS-12 Replace the sluice sensor"


def test_another_number_is_another_task(nightly):
    asks = [mail(ANA, f"Please approve invoice {n} by Friday.", thread=n) for n in (17, 18)]
    done = mail(ME, "I have approved invoice 18.", thread=3, day=1)
    assert [status for status, _, _ in states([*asks, done], nightly)] == ["open", "done"]


@pytest.mark.parametrize(
    ("ask", "reply"),
    [
        ("Can you run the Atlas load test by 20 June?", "The staging cluster for Atlas is ready."),
        ("Could you send the draft?", "The wording of clause 18 is agreed on our side."),
    ],
)
def test_other_news_in_the_thread_closes_nothing(ask, reply, nightly):
    assert outcome([mail(ANA, ask), mail(ME, reply, day=1)], nightly) != "done"


@pytest.mark.parametrize(
    ("request_", "aside"),
    [
        ("Could you send me the exact harvest dates?", "Date: Wednesday, June 10"),
        ("Could you send me the harvest calendar?", "The harvest supper is in the barn."),
        ("Could you brief me on the board meeting?", "At the staff meeting I asked for ideas."),
        ("Please send me the seed list.", "The following people are on the guest list:"),
    ],
)
def test_a_word_in_common_in_another_conversation_is_no_likely_ending(request_, aside, nightly):
    story = [mail(ANA, request_), mail(ME, aside, day=1, thread=2, title="Open day")]
    assert outcome(story, nightly) == "open"


@pytest.mark.parametrize("line", ["Fax: (212) 555-0142", "Mobile +44 7700 900123"])
def test_a_signature_line_is_no_sign_of_an_ending(line, nightly):
    story = [mail(ANA, "Please fax me the signed lease."), mail(ME, line, day=1)]
    assert outcome(story, nightly) == "open"
