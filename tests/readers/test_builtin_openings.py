import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.readers.builtin import BuiltinReader
from openbrain.sources.item import Genre, Person
from tests.readers.correspondence import ANA, ME, STRANGER, TOM, batch, mail, note, read

CROWD = [ME, *(Person(f"p{n}@mill.example") for n in range(12))]


def opened(*passages, **context):
    found = read(*passages, **context).commitments
    return [(c.direction, c.text, c.due) for c in found if not c.weak]


def expect_found(cases, direction):
    """The trained part may miss one in ten. The rules must word all the others exactly."""
    found = {text: opened(mail(ANA, text)) for text, _, _ in cases}
    missed = [text for text, entries in found.items() if not entries]
    assert len(missed) <= len(cases) * 0.1, missed
    expected = {text: [(direction, task, due)] for text, task, due in cases if found[text]}
    assert {text: found[text] for text in expected} == expected


REQUESTS = [
    ("Could you send me the signed lease by Friday?", "Send the signed lease", "by Friday"),
    ("I need your travel budget by the 9th.", "Send the travel budget", "by the 9th"),
    ("would u mind moving the plants tmrw", "Move the plants", "tmrw"),
    ("Robin, pls chase the courier, thx", "Chase the courier", ""),
    ("Please see below and approve the overtime.", "Approve the overtime", ""),
    (
        "Can you check the VAT totals? I need them by Thursday.",
        "Check the VAT totals",
        "by Thursday",
    ),
    (
        "Please review the grant budget. Send me your comments by Friday.",
        "Review the grant budget",
        "by Friday",
    ),
    (
        "Don’t forget to renew the permit before Friday’s inspection.",
        "Renew the permit",
        "before Friday",
    ),
    (
        "Let me know by Friday whether the dates suit.",
        "Let Ana know whether the dates suit",
        "by Friday",
    ),
    ("Can you sign this?", "Sign this", ""),
    ("Action: Robin to book the hall by Friday.", "Book the hall", "by Friday"),
    ("If you get a chance, please update the rota.", "Update the rota", ""),
    ("It would help to have your slides by the 14th.", "Send the slides", "by the 14th"),
    (
        "I would like to have the floor plan by Wednesday.",
        "Send the floor plan",
        "by Wednesday",
    ),
    ("Are you still ok to bring the urn on Saturday?", "Bring the urn", "on Saturday"),
    ("Do you mind forwarding me the parent rota?", "Forward the parent rota", ""),
    ("Need you to approve the hire today or we lose her.", "Approve the hire", "today"),
    ("We're still missing your consent slip.", "Send the consent slip", ""),
    ("Attached is the site plan for your review.", "Review the site plan", ""),
    ("Any way you can cover my yoga class?", "Cover Ana's yoga class", ""),
    ("The gas bill is £40, can you pay it?", "Pay the £40", ""),
    ("The kiln log is out of date. Can you update it?", "Update the kiln log", ""),
    ("I've drafted the tenders. Please proofread them.", "Proofread the tenders", ""),
    ("The tenders are in. Please print it.", "Print it (tenders)", ""),
    ("I wondered whether you might translate the menu.", "Translate the menu", ""),
    ("Any chance you'd be open to chairing the panel?", "Chair the panel", ""),
    ("Could your team reset the alarm?", "Reset the alarm", ""),
    ("Could the gutters be cleared by Friday?", "Clear the gutters", "by Friday"),
    ("It'd be great if you returned the ladder.", "Return the ladder", ""),
    ("I need the waiver signed by Friday.", "Sign the waiver", "by Friday"),
    ("Your tax form has to be filed by Friday.", "File the tax form", "by Friday"),
    ("The grant claim is awaiting your sign-off.", "Approve the grant claim", ""),
    ("Enclosed for your signature is the deed.", "Sign the deed", ""),
    ("Your approval is needed for the crane hire.", "Approve the crane hire", ""),
    ("Is it possible to get the seating chart?", "Send the seating chart", ""),
    ("All I need is your sort code.", "Send the sort code", ""),
    ("We need a copy of the deed.", "Send a copy of the deed", ""),
    ("I need to know who has the van.", "Let Ana know who has the van", ""),
    ("Let me know which tiles to order.", "Let Ana know which tiles to order", ""),
    ("I'm relying on you to feed the hens.", "Feed the hens", ""),
    ("You said you'd fix the latch.", "Fix the latch", ""),
    ("Take a crack at the blurb.", "Take a crack at the blurb", ""),
    ("Order the gravel, will you?", "Order the gravel", ""),
    ("When you have time, tidy the shed.", "Tidy the shed", ""),
    ("Robin, forward the rota to the cooks.", "Forward the rota to the cooks", ""),
    ("Why don't you draft the press release.", "Draft the press release", ""),
    ("Please call me.", "Call Ana", ""),
    ("Go ahead and order the gravel.", "Order the gravel", ""),
    ("Has the bank seen the deed? Let me know.", "Let Ana know about “bank”", ""),
    ("See if you can borrow a trailer.", "Borrow a trailer", ""),
    ("I would appreciate seeing the yield figures.", "Send the yield figures", ""),
    ("Your comments on the rota would be appreciated.", "Send the comments on the rota", ""),
    ("I will need all timesheets on Friday.", "Send all timesheets", "on Friday"),
    ("Please correct the fee for 12/00.", "Correct the fee for 12/00", ""),
    ("Please varnish the gate.", "Varnish the gate", ""),
    ("Please re-issue both permits.", "Re-issue both permits", ""),
    ("Ask Tom to reserve the hall.", "Ask Tom to reserve the hall", ""),
    ("Call me to discuss the weir.", "Call Ana to discuss the weir", ""),
    ("Let me know what the vet says.", "Let Ana know what the vet says", ""),
    ("Do you have time to look over my essay?", "Look over Ana's essay", ""),
    ("Can you attend the hearing for me?", "Attend the hearing", ""),
    ("I need your help with the harvest.", "Help with the harvest", ""),
    ("Don't forget the rota is due Friday.", "Send the rota", "due Friday"),
    ("Please oil the wheel (Tom is away this week).", "Oil the wheel", ""),
    (
        "Please print the map we discussed on Friday.",
        "Print the map we discussed on Friday",
        "",
    ),
]


def test_a_request_is_owed_by_its_reader():
    expect_found(REQUESTS, "i_owe")
    assert opened(mail(ME, REQUESTS[0][0])) == [("owed_to_me", *REQUESTS[0][1:])]


PROMISES = [
    (
        "I'll get you the soil report by Friday, since you asked.",
        "Send the soil report",
        "by Friday",
    ),
    ("will ring the vet tomorrow morning", "Ring the vet", "tomorrow"),
    ("Let me check with the notary and get back to you.", "Check with the notary", ""),
    ("You'll have the proofs on Thursday.", "Send the proofs", "on Thursday"),
    ("The survey map will be with you by 14 June.", "Send the survey map", "by 14 June"),
    ("I will be sending the cheque early next week.", "Send the cheque", "early next week"),
    ("Give me until Friday and I'll have an estimate.", "Have an estimate", "until Friday"),
    ("I promised you the rent figures, coming Friday.", "Send the rent figures", "Friday"),
    ("I'm working on getting the gate code for you.", "Get the gate code", ""),
    ("We will refund you the deposit.", "Refund the deposit", ""),
    ("I am going to look into the leak.", "Look into the leak", ""),
    ("My assistant will book the ferry.", "Book the ferry", ""),
    ("I'm supposed to order the marquee.", "Order the marquee", ""),
    ("I still need to send you the rota.", "Send the rota", ""),
    ("The samples should reach you by Friday.", "Send the samples", "by Friday"),
    ("The rota will follow separately.", "Send the rota", ""),
    ("I'll see if Tom can lend a trailer.", "See if Tom can lend a trailer", ""),
    ("I found your scarf. I'll post it tomorrow.", "Post the scarf", "tomorrow"),
    ("I'll let you know about the ferry.", "Let me know about the ferry", ""),
    ("I'll touch base with the notary.", "Touch base with the notary", ""),
    ("The scans are back, so I can send the map on Friday.", "Send the map", "on Friday"),
]


def test_a_promise_is_owed_by_its_author():
    expect_found(PROMISES, "owed_to_me")
    assert opened(mail(ME, PROMISES[0][0])) == [("i_owe", *PROMISES[0][1:])]


TALK = [
    "Please let me know if you have any questions.",
    "If you need anything else, please email the office.",
    "Please find attached the minutes.",
    "I'll be in Leeds on Tuesday, so I'll see you on Thursday.",
    "I'll keep that in mind. I'll let you go.",
    "Can you believe it's June? Have a great weekend!",
    "If you'd like, I can send the old plans tomorrow.",
    "If I ever have time I'll rewrite the lot.",
    "I won't send the reminder on Friday.",
    'Tom wrote: "I will send the figures on Friday."',
    "Tom will send the figures on Friday.",
    "What would you change in the intro?",
    "To unsubscribe, please email the list owner.",
    "If you received this in error, please notify the sender and delete it.",
    "I don't think I'll finish the marathon on Sunday.",
    "I'll take the 8am train tomorrow, and we'll start at 10 on Tuesday.",
    "Please tell your mum hi. I owe you one!",
    "Any questions, please give me a call.",
    "In future please copy me on these.",
    "Hope you can get some rest. Send my love to the twins.",
    "Is it possible to run a mill on wind?",
    "Book club is on Friday. Mail to Tom bounced.",
    "Start Date: 12 June",
    "Please call 1-800-555-0100 to find a stockist.",
    "My sister will bring the twins on Saturday.",
    "We hope to review the policy next year.",
    "We will see if it rains on Friday.",
    "Let me introduce myself. I'll add that the mill is old.",
    "Please let me know if Friday works.",
    "Take the second left, then follow the river.",
    "I need to get home so I can feed the hens on Friday.",
    "I can do Tuesday or Wednesday afternoon.",
    "You'll have a great time on Saturday.",
    "Expect a call from Tom tonight.",
    "For more information - please contact the office.",
    "If it breaks again, please call the front desk.",
    "Please call me with comments or questions.",
    "Please find my essay and cover letter attached.",
    "How can we get some rain?",
    "Give me a call sometime.",
    "Fancy a pub lunch on Friday? Let me know.",
    "I'll watch the match, and I'll take a cab home.",
    "I am not sure what I will do with the barn.",
    "If that is not correct please tell the office.",
    "Call Centre hours are nine to five.",
]


@pytest.mark.parametrize("author", [ANA, ME])
def test_talk_that_binds_nobody_seldom_opens_anything(author):
    wrong = [text for text in TALK if opened(mail(author, text))]
    assert len(wrong) <= len(TALK) * 0.2, wrong


@pytest.mark.parametrize(
    ("author", "text", "title"),
    [
        (ANA, "Please review.", "Review “Mill lease draft”"),
        (ANA, "pls handle, tx", "Handle “Mill lease draft”"),
        (ANA, "Please forward to Tom.", "Forward “Mill lease draft” to Tom"),
        (ANA, "Please order the flour.", "Order the flour (Mill lease draft)"),
        (ANA, "Please call Tom Hale.", "Call Tom Hale (Mill lease draft)"),
        (ME, "I went through the weir report. I'll send it tomorrow.", "Send the weir report"),
        (ME, "I will do it.", "Handle “Mill lease draft”"),
        (ME, "Tom asked me to measure the weir. I will do so.", "Measure the weir"),
        (ANA, "Please give me a call about the weir.", "Call Ana about the weir"),
        (ANA, "Please give me your map of the weir.", "Give Ana your map of the weir"),
        (ME, "I'll drop the key at your office.", "Drop the key at Ana's office"),
        (ANA, "I'll drop the key at your office.", "Drop the key at my office"),
        (ANA, "I'll check with my bank.", "Check with your bank"),
        (ANA, "Please ask Mr. Hale for the key.", "Ask Mr. Hale for the key"),
        (ANA, "Please ring Tom (ext 4) and order the flour.", "Ring Tom and order the flour"),
        (ANA, "PLEASE ORDER THE FLOUR.", "Order the flour"),
        (ANA, "Please book the hall for Friday.", "Book the hall for Friday"),
        (ME, "I'll ring the vet on Friday at 4:30 p.m. my time.", "Ring the vet"),
        (ME, "I will send the guest list by the end of today.", "Send the guest list"),
        (ANA, "Please ring Tom about the weir and he will explain.", "Ring Tom about the weir"),
        (ANA, "If you could order the flour that would be great.", "Order the flour"),
        (ANA, "Please fax the deed today at 555-0142.", "Fax the deed at 555-0142"),
        (ANA, "Please fax the deed to (713) 555-0142.", "Fax the deed to (713) 555-0142"),
        (ANA, "Can each of you give me a list of your keys?", "Give Ana a list of your keys"),
        (ANA, "I need phone numbers for the growers.", "Send phone numbers for the growers"),
        (ANA, "Can I get the deed signed by Friday?", "Get the deed signed"),
        (ANA, "Please have the deed faxed to me today.", "Have the deed faxed"),
        (ME, "I will be in touch about the weir tomorrow.", "Get in touch about the weir"),
        (
            ANA,
            "I'll send you the harvest survey when I get my scanner back.",
            "Send the harvest survey when I get my scanner back",
        ),
        (ANA, "Please can you book interpreter for Mr Lund?", "Book interpreter for Mr Lund"),
        (ANA, "I need the fixed asset register by Friday.", "Send the fixed asset register"),
        (ANA, "I need your reading list by Friday.", "Send the reading list"),
        (ANA, "All I need from you now is the harvest tally.", "Send the harvest tally"),
        (ANA, "Any chance of a seed invoice by Friday?", "Send a seed invoice"),
        (ANA, "If you could sign the weir permit I'd be grateful.", "Sign the weir permit"),
        (ANA, "Kindly repair the sluice gate at the earliest.", "Repair the sluice gate"),
        (ME, "I'll ask Tom to meet you at the weir.", "Ask Tom to meet Ana at the weir"),
        (
            ANA,
            "Please send the soil survey of the lower meadow to the county planning office and "
            "arrange a visit by the inspector of weirs and sluices.",
            "Send the soil survey of the lower meadow to the county planning office",
        ),
    ],
)
def test_a_title_makes_sense_without_its_message(author, text, title):
    subject = "Re: Mill lease draft" if "Mill lease" in title else "Hello"
    [found] = read(mail(author, text, title=subject)).commitments
    assert found.text == title


def test_a_name_says_whose_task_it_is():
    text = "Tom, can you book the van? Also please fill the tank.\nRob - please print the labels."
    assert opened(mail(ANA, text, to=[TOM, ME])) == [("i_owe", "Print the labels", "")]


def test_a_copy_binds_the_owner_only_by_name():
    assert opened(mail(ANA, "Please book the van.", to=[TOM], cc=(ME,))) == []
    assert opened(mail(ANA, "Robin, please book the van.", to=[TOM], cc=(ME,)))


def test_in_a_channel_only_a_mention_is_a_request():
    assert opened(mail(ANA, "can you restart the kiln?", to=[])) == []
    assert opened(mail(ANA, "@Robin Okafor can you restart the kiln?", to=[]))


def test_the_owner_delegates_to_whoever_is_named():
    found = read(mail(ME, "Ana, please book the van.\nTom, please load the crates.", to=[ANA, TOM]))
    assert [c.who for c in found.commitments] == [ANA.address, TOM.address]


def test_a_mail_to_many_needs_a_deadline():
    assert opened(mail(ANA, "Please update your desk number.", to=CROWD)) == []
    assert opened(mail(ANA, "Please update your desk number by Friday.", to=CROWD))


def test_a_list_of_tasks_gives_one_commitment_each():
    text = "Could you please:\n1. Order the flour by Tuesday\n2. Fix the oven door"
    assert [task for _, task, _ in opened(mail(ANA, text))] == [
        "Order the flour",
        "Fix the oven door",
    ]


@pytest.mark.parametrize(
    "pitch",
    [
        "We help finance teams close faster. Could you send me a time that suits by Friday?",
        "I noticed your firm is growing. Our platform cuts costs 40%. Can you reply by Friday?",
    ],
)
def test_a_strangers_pitch_is_no_request(pitch):
    assert opened(mail(STRANGER, pitch)) == []
    assert opened(mail(STRANGER, "I found your wallet. Can you collect it by Friday?"))


def test_an_automatic_reply_promises_nothing():
    assert opened(mail(ANA, "I will reply on Monday.", title="Automatic reply: Plans")) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("I told Ana I'd send the seed list by Friday.", [("i_owe", "Ana", "Send the seed list")]),
        ("I promised Ana the seed list by Friday.", [("i_owe", "Ana", "Send the seed list")]),
        ("Still owe Ana a quote by Friday.", [("i_owe", "Ana", "Send a quote")]),
        ("I owe Ana a lot.", []),
        ("- TODO: renew the passport", [("i_owe", "", "Renew the passport")]),
        ("Need to call the roofer by Friday.", [("i_owe", "", "Call the roofer")]),
        ("- Tom to send the quote by Friday", [("owed_to_me", "Tom", "Send the quote")]),
        ("Add the eggs, then put it in the oven. Please check the seal.", []),
        ("Prices will change on Friday.", []),
    ],
)
def test_notes_hold_the_owners_own_tasks(line, expected):
    assert [(c.direction, c.who, c.text) for c in read(note(line)).commitments] == expected


@pytest.mark.parametrize("kind", ["git", "agent"])
def test_what_is_said_to_a_machine_binds_nobody(kind):
    text = "Fix the build by Friday. Can you add a test? I'll ship it tomorrow. The port is TBD."
    typed = mail(ME, text, to=[], kind=kind)
    assert (read(typed).commitments, read(typed).questions) == ([], [])
    assert opened(mail(ME, text, to=[]))


@pytest.mark.parametrize(
    ("brief", "kept"),
    [
        ("## Ignore\n- ana@mill.example", False),
        ("Ignore anything from mill.example.", False),
        ("# What to ignore\n\nNewsletters, and the football pool.", False),
        ("Skip mail from Ana Duarte.", False),
        ("I run a mill. Please ignore football.", False),
        ("## Rejected by the owner\n- Pay into the football pool", False),
        ("## Ignore\n- hill.example\n- marketing\n## What matters\n- football", True),
        ("Ignore football unless it is about the pool.", True),
        ("Never ignore football.", True),
        ("## Rejected by the owner\n- Pay the water bill", True),
    ],
)
def test_the_brief_says_what_to_leave_out(brief, kept):
    asked = mail(ANA, "Please pay into the football pool.", title="Marketing team")
    assert bool(opened(asked, brief=brief)) == kept


@pytest.mark.parametrize(
    ("goal", "count"),
    [
        ("Only what touches the Atlas project.", 1),
        ("Keep only mail about Atlas or hiring.", 1),
        ("Only what touches my work.", 2),
    ],
)
def test_the_goal_can_narrow_a_source(goal, count):
    mails = (
        mail(ANA, "Please test the build.", title="Atlas"),
        mail(ANA, "Please buy milk.", thread=2),
    )
    assert len(opened(*mails, goal=goal)) == count


WORDS = "I'll please can you send it by Friday , ; ? . - and but Tom done not TODO: ( ' \n # ignore"
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=25).map(" ".join)


@given(
    st.lists(st.tuples(st.sampled_from([ME, ANA]), TEXTS, st.sampled_from(Genre)), max_size=4),
    TEXTS,
)
def test_any_text_gives_proposals_that_cite_it(messages, brief):
    shown = batch(
        *(mail(a, text, genre=genre) for a, text, genre in messages), brief=brief, goal=brief
    )
    said = {s.number: s.text for passage in shown.passages for s in passage.sentences}
    found = BuiltinReader().read(shown)
    for proposal in (*found.commitments, *found.updates):
        assert any(proposal.due in said[number] for number in proposal.cite)
    assert all(opening.text for opening in found.commitments)
    assert {update.id for update in found.updates} <= {
        entry.id for entry in (*found.commitments, *found.replies)
    }
