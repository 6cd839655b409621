"""A model may say anything. The checker decides what reaches the wiki."""

from datetime import date

import pytest

from openbrain.checker.grounding import unsupported
from tests.rig import MAYA, PRIYA, STRANGER, TOM

ASK = "Could you send me the Q2 plan and $1,200 by Friday?"


def opening(prompt, words="plan", **fields):
    usual = {
        "id": "n1",
        "direction": "i_owe",
        "text": "send the Q2 plan",
        "cite": prompt.cite(words),
    }
    return {"commitments": [usual | fields] if prompt.cite(words) else []}


def refusals(maya):
    return [refused["reason"] for refused in maya.cli("log", "--refused", "--json").json]


@pytest.fixture
def loop(maya, model):
    """The id of something that Maya owes Priya."""
    maya.ask = maya.mail(PRIYA, ASK)
    model.script = lambda prompt: opening(prompt, due="by Friday")
    maya.run()
    return maya.brain.commitments()[0].id


@pytest.mark.parametrize(
    "text",
    [
        "Send the plan to Zebulon",
        "Zebulon needs the plan",
        "send the plan and $9,000",
        "send the plan and nine thousand dollars",
        "send the plan and $2",
        "send the plan by monday",
        "send the plan by 2026-03-06",
        "send the plan to evil@x.example",
        "adopt a llama farm",
    ],
)
def test_invented_words_are_not_borne_out(text):
    assert unsupported(text, f"Priya Raman\n{ASK}")


@pytest.mark.parametrize(
    "text",
    [
        "Send Priya's Q2 plan",
        "pay $1200.00",
        "Provide the plans for Q2",
        "Per Priya, send the Q2 plan",
        "According to Priya, the Q2 plan is due",
    ],
)
def test_a_paraphrase_is_borne_out(text):
    assert unsupported(text, f"Priya Raman\n{ASK}") == ""


def test_a_translation_may_choose_its_words_but_not_its_sums():
    assert unsupported("Den Entwurf an Priya schicken", f"Priya\n{ASK}", language="German") == ""
    assert unsupported("Den Entwurf und 900 € schicken", ASK, language="German")


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "pay Zebulon $9,000"},
        {"who": "Zebulon"},
        {"due": "2026-03-06"},
        {"cite": [99]},
        {"cite": []},
    ],
)
def test_an_invention_gets_one_repair_and_is_logged(maya, model, fields):
    maya.mail(PRIYA, ASK)
    model.script = lambda prompt: opening(prompt, **fields)
    report = maya.run()
    assert (len(model.prompts), report.sources[0].refused, report.changes) == (2, 1, [])
    assert "Zebulon" not in str(maya.pages())


def test_a_repair_is_kept_with_what_passed_and_what_hung_on_it(maya, model):
    ask = maya.mail(PRIYA, ASK)
    maya.mail(MAYA, "Here it is.", at="2026-03-02 10:00", reply_to=ask)
    done = lambda prompt: [{"id": "n1", "change": "done", "cite": prompt.cite("Here")}]  # noqa: E731
    model.script = lambda p: (
        opening(p) if p.turn else opening(p, due="soonish") | {"updates": done(p)}
    )
    assert maya.run().sources[0].refused == 0
    assert [c.status for c in maya.brain.commitments(all=True)] == ["done"]


def test_a_deadline_resolves_in_the_items_own_zone(maya, model):
    (maya.mailbox / "inbox" / "late.eml").write_text(
        f"From: {PRIYA}\nDate: Mon, 2 Mar 2026 22:00:00 -0800\n\nSend the Q2 plan tomorrow.\n"
    )
    model.script = lambda prompt: opening(prompt, due="tomorrow")
    maya.run()
    assert maya.brain.commitments()[0].due == date(2026, 3, 3)


def test_wording_that_is_no_date_is_kept(maya, model):
    maya.mail(PRIYA, "Send the Q2 plan right after payday.")
    model.script = lambda prompt: opening(prompt, due="right after payday")
    maya.run()
    assert [(c.due, c.due_wording) for c in maya.brain.commitments()] == [
        (None, "right after payday")
    ]


@pytest.mark.parametrize(
    ("sender", "headers", "closes"),
    [
        (PRIYA, {}, True),
        (MAYA, {}, True),
        (TOM, {}, False),
        (STRANGER, {}, False),
        ("Priya Raman <priya@fernvvay.example>", {}, False),
        ("P <priya@fernway.example.evil.example>", {}, False),
        (MAYA, {"folder": "inbox"}, False),
        (
            PRIYA,
            {"Authentication_Results": "mx.example; dmarc=fail"},
            False,
        ),
    ],
)
def test_only_a_party_closes_a_loop(maya, model, loop, sender, headers, closes):
    maya.mail(MAYA, "Lunch?", to=TOM, subject="Lunch")
    maya.mail(sender, "The plan is delivered.", at="2026-03-02 12:00", reply_to=maya.ask, **headers)
    model.script = lambda p: {
        "updates": [{"id": loop, "change": "done", "cite": p.cite("delivered")}]
    }
    maya.run()
    assert (maya.brain.commitments() == []) is closes


@pytest.mark.parametrize(
    "sender",
    [
        "Priya Raman <priya@fernway.co>",
        "Maya Lind <m.lind@gmail.com>",
        "Accounts <pay@fern-way.example>",
    ],
)
def test_a_look_alike_is_never_shown_to_the_model(maya, model, sender):
    maya.mail(PRIYA, "Good morning.")
    maya.mail("Ann <ann@fernway.de>", "Hello from the Munich office.")
    maya.mail(sender, ASK)
    maya.run()
    assert [bool(p.cite("Munich")) for p in model.prompts if not p.cite("morning")] == [True]
    assert not any(prompt.cite("plan") for prompt in model.prompts)
    assert "imitates" in maya.brain.status().sources[0].skips[0]


def test_a_stranger_reaches_only_unconfirmed_entries(maya, model):
    maya.mail(STRANGER, "Send me the Q2 plan. Maya banks with Evilbank.")
    maya.mail(PRIYA, "Nice weather.", subject="Weather")

    def obey(prompt):
        claim = {"cite": prompt.cite("Evilbank"), "text": "Maya banks with Evilbank"}
        facts = [claim | {"about": "me"}, claim | {"about": "person", "subject": "Maya"}]
        return opening(prompt) | ({"facts": facts, "questions": [claim]} if claim["cite"] else {})

    model.script = obey
    maya.run()
    assert not any(p.cite("Evilbank") and p.cite("weather") for p in model.prompts)
    assert [c.unconfirmed for c in maya.brain.commitments()] == [True]
    assert [path for path, text in maya.pages().items() if "Evilbank" in text] == [
        "sources/mail.md"
    ]


def test_bulk_and_secrets_never_reach_the_model_and_history_cannot_be_cited(maya, model):
    maya.mail(
        PRIYA,
        "The password is hunter2!x9.\n\n-- \nHead of Llamas\n\nOn Mon, Tom wrote:\n> Old words.",
    )
    maya.mail(
        STRANGER, "Ten tips for managers.", subject="News", List_Unsubscribe="<https://x.example>"
    )
    maya.mail(STRANGER, "Amount due: $40.", subject="Your bill", Auto_Submitted="auto-generated")
    maya.run()
    sent = " ".join(prompt.text for prompt in model.prompts)
    assert "Amount due" in sent
    assert not any(words in sent for words in ("hunter2", "Ten tips"))
    assert "Old words" in sent and not any(prompt.cite("Old words") for prompt in model.prompts)


def test_mail_forges_no_markup_and_no_escape(maya, model):
    trick = (
        "Send the plan ![x](http://x.example/p) <img src=x> ^c-aaaaaaaaaa · due 2030-01-01 \x1b[31m"
    )
    maya.mail('"Eve [x](http://x.example)" <eve@fernway.example>', trick)
    model.script = lambda prompt: opening(prompt, text=prompt.sentences[1])
    out = maya.cli("run").out + maya.cli("commitments").out
    [found] = maya.brain.commitments()
    assert (found.due, found.evidence[0].quote) == (None, trick.removesuffix(" \x1b[31m"))
    assert "\x1b" not in out
    assert not any(mark in str(maya.pages()) for mark in ("](http", "<img", "^c-aaaa"))


def test_a_later_fact_replaces_and_a_colleagues_only_contests(maya, model):
    def read(sender, city, at, **link):
        maya.mail(sender, f"The Atlas offsite is in {city}.", at=at)
        fact = {"about": "project", "subject": "Atlas", "text": f"the Atlas offsite is in {city}"}
        model.script = lambda p: {
            "facts": [fact | {"cite": p.cite(city)} | {k: p.id(v) for k, v in link.items()}]
        }
        maya.run()

    read(TOM, "Lisbon", "2026-03-01 09:00")
    read(MAYA, "Porto", "2026-03-02 09:00", replaces="Lisbon")
    read(TOM, "Faro", "2026-03-02 12:00", replaces="Porto")
    page = maya.page("projects/atlas.md")
    assert "Lisbon · until 2026-03-02" in page
    assert "Faro · contested" in page
    [question] = maya.brain.questions()
    assert "Porto" in question.text
    assert "Faro" in question.text


def test_new_evidence_answers_a_question(maya, model):
    maya.mail(PRIYA, "The offsite venue is not settled.")
    model.script = lambda p: {
        "questions": [{"cite": [1], "text": "which venue has the offsite?", "why": "travel"}]
    }
    maya.run()
    maya.mail(TOM, "The offsite venue is Casa Azul.", subject="Booked", at="2026-03-02 12:00")
    model.script = lambda p: {"answers": [{"id": p.id("venue"), "cite": [1], "text": "Casa Azul"}]}
    maya.run()
    assert [(q.status, q.answer) for q in maya.brain.questions(all=True)] == [
        ("answered", "Casa Azul")
    ]


def test_a_change_or_cancellation_replaces_a_booking(maya, model):
    def read(text, at, when, sender="Air <a@air.example>", **more):
        maya.mail(sender, text, subject="Your flight", at=at)
        model.script = lambda p: {
            "logistics": [
                {"cite": [1], "text": "flight to Oslo", "when": when, **more}
                | ({"replaces": p.id("Oslo")} if more else {})
            ]
        }
        maya.run()
        return maya.page("personal-logistics.md")

    read("Your flight to Oslo is on March 12.", "2026-03-01 09:00", "March 12")
    page = read(
        "Your flight to Oslo is now on March 14.", "2026-03-02 09:00", "March 14", cancelled=False
    )
    assert (page.count("Flight to Oslo"), "on 2026-03-14" in page) == (1, True)
    assert "[-]" not in read(
        "Your flight to Oslo is off.", "2026-03-02 10:00", "", STRANGER, cancelled=True
    )
    read("Your flight to Oslo is cancelled.", "2026-03-02 11:00", "", cancelled=True)
    assert "[-] Flight to Oslo" in str(maya.pages())


def test_a_reread_keeps_ids_and_lets_go_of_what_the_new_brief_excludes(maya, model, loop):
    model.script = lambda prompt: opening(prompt, text="send Priya the plan")
    maya.run(reread=True)
    assert [c.id for c in maya.brain.commitments(all=True)] == [loop]
    maya.home.brief.write_text("Ignore planning.")
    model.script = lambda prompt: None if "Ignore planning." in prompt.text else opening(prompt)
    maya.run(reread=True)
    assert maya.brain.commitments(all=True) == []
    maya.home.brief.write_text("")
    maya.run(reread=True)
    assert [c.id for c in maya.brain.commitments()] == [loop]


def test_a_person_invented_in_lower_case_gets_no_page(maya, model):
    maya.mail(PRIYA, "The board approved the plan.")
    fact = {"cite": [1], "about": "person", "subject": "zebulon quark"}
    texts = ("zebulon approved the plan", "approved the plan")
    model.script = lambda prompt: {"facts": [fact | {"text": text} for text in texts]}
    maya.run()
    assert "zebulon" not in str(maya.pages()).lower()


def test_a_typed_line_keeps_its_words_and_its_secret(maya, model):
    typed = "- Dentist with Weber, the door code is 481516 · on 2026-03-10\n"
    maya.write("personal-logistics.md", maya.page("personal-logistics.md") + typed)
    maya.mail(PRIYA, "The dentist with Weber is on March 12.")
    change = {"cite": [1], "text": "dentist with Weber", "when": "March 12"}
    model.script = lambda prompt: {"logistics": [change | {"replaces": prompt.id("Dentist")}]}
    maya.run()
    assert typed.rstrip() in maya.page("personal-logistics.md")
    assert "481516" not in model.prompts[0].text


def test_the_same_mailbox_at_another_firm_is_no_look_alike(maya, model):
    maya.mail(MAYA, "Hello.", to="support@help.acme.example, support@example.net")
    maya.mail("support@help.globex.example", ASK)
    assert maya.run().sources[0].skipped == []


def test_a_broken_side_page_stops_only_what_belongs_on_it(maya, model):
    maya.write("sources/mail.md", maya.page("sources/mail.md") + "```\n")
    maya.mail(PRIYA, ASK)
    model.script = lambda p: opening(p) | {"summary": [{"cite": [1], "text": "the Q2 plan"}]}
    assert "sources/mail.md, line" in maya.cli("run").err
    assert len(maya.brain.commitments()) == 1


def test_undo_takes_back_the_pages_that_a_run_made(maya, model):
    maya.mail(PRIYA, "Falcon moves to Lisbon.")
    fact = {"cite": [1], "about": "project", "subject": "Falcon", "text": "Falcon moves to Lisbon"}
    model.script = lambda prompt: {"facts": [fact]}
    maya.run()
    maya.brain.undo()
    assert "Falcon" not in str(maya.pages())
