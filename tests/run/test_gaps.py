"""The wiki asks about what it lacks, and the answer changes it."""

from datetime import date

import pytest

from openbrain.access.audience import PUBLIC
from openbrain.actions.loops import questions
from tests.rig import MAYA, PRIYA, TOM

QUESTIONS = "open-questions.md"


def asked(maya):
    return {question["text"]: question["id"] for question in maya.cli("questions", "--json").json}


def answer(maya, text):
    [name] = asked(maya).values()
    assert maya.cli("answer", name, text).code == 0


def proposes(model, direction, **texts):
    """A sentence that has a key among its words opens that loop, due as the sentence ends."""

    def script(prompt):
        if "# Items" not in prompt.text or prompt.turn:
            return None
        loops = [
            {"cite": [n], "direction": direction, "text": text, "due": due}
            for word, text in texts.items()
            for n in prompt.cite(word)
            for due in [prompt.sentences[n].partition(" by ")[2]]
        ]
        return {"commitments": loops}

    model.script = script


def correspond(maya, who, last="It went well."):
    for n in range(3):
        maya.mail(MAYA, f"It was day {n}.", f"Day {n}", at=f"2026-03-01 1{n}:00", to=who)
        maya.mail(who, last if n == 2 else f"So it was {n}.", f"So {n}", at=f"2026-03-01 1{n}:30")


def test_who_a_frequent_correspondent_is_goes_on_their_page(maya):
    correspond(maya, PRIYA)
    maya.mail(TOM, "It rained.")
    maya.run()
    assert list(asked(maya)) == ["What is Priya Raman’s role?"]
    answer(maya, "my manager")
    assert "My manager" in maya.page("people/priya-raman.md")
    maya.mail(PRIYA, "It snowed.")
    maya.run()
    assert asked(maya) == {}


def test_nobody_is_asked_about_whose_signature_says_it(maya):
    correspond(maya, PRIYA, "It went well.\n\n-- \nPriya Raman\nVice President, Logistics\nFernway")
    maya.run()
    assert asked(maya) == {}


def test_the_answer_is_looked_for_before_the_owner_is_asked(maya, model):
    maya.mail(TOM, "Priya Raman handles the annual audit.", "News", at="2026-02-20 09:00")
    correspond(maya, PRIYA)

    def script(prompt):
        if "one open question" in prompt.messages[0]:
            return {
                "answers": [{"id": "", "cite": prompt.cite("audit"), "text": "handles the audit"}]
            }
        return None

    model.script = script
    maya.run()
    assert (asked(maya), "Handles the audit" in maya.page("people/priya-raman.md")) == ({}, True)


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("Tom", [("owed_to_me", "Tom Okafor", ())]),
        ("not Tom, Priya", [("owed_to_me", "Priya Raman", ())]),
        ("me", [("i_owe", None, ())]),
        ("nobody", []),
        ("both", [("owed_to_me", "Priya Raman", ("tom@fernway.example",))]),
    ],
)
def test_whose_job_it_is_changes_the_loop(maya, model, said, left):
    maya.mail(MAYA, "Please book the hall.", to=f"{PRIYA}, {TOM}", at="2026-02-25 09:00")
    proposes(model, "owed_to_me", hall="book the hall")
    maya.run()
    assert list(asked(maya)) == ["Whose job is “Book the hall”: Priya Raman or Tom Okafor?"]
    answer(maya, said)
    assert [(c.direction, c.name, c.others) for c in maya.brain.commitments()] == left


@pytest.mark.parametrize("event", ["done", "accepted"])
def test_a_question_is_withdrawn_when_its_loop_ends_or_is_taken_up(maya, model, event):
    maya.mail(MAYA, "Please book the hall.", to=f"{PRIYA}, {TOM}", at="2026-02-25 09:00")
    proposes(model, "owed_to_me", hall="book the hall")
    maya.run()
    [loop], [question] = maya.brain.commitments(), asked(maya).values()
    maya.mail(TOM, "About the hall: nobody need worry.")
    model.script = lambda prompt: {
        "updates": [{"cite": [1], "id": loop.id, "change": event}],
        "answers": [{"cite": [1], "id": question, "text": "nobody"}],
    }
    maya.run()
    assert asked(maya) == {}
    assert maya.brain.commitments(all=True)[0].status == ("done" if event == "done" else "open")


@pytest.mark.parametrize(
    ("said", "days"),
    [("Thursday", [12]), ("the 10th", [10]), ("the later one", [12]), ("March 20", [20])],
)
def test_which_date_holds_leaves_one_loop(maya, model, said, days):
    maya.mail(PRIYA, "Send the audit report by March 10.", "One")
    maya.mail(PRIYA, "Send the audit report by March 12.", "Two", at="2026-03-02 10:00")
    proposes(model, "i_owe", audit="send the audit report")
    maya.run()
    answer(maya, said)
    assert [c.due for c in maya.brain.commitments()] == [date(2026, 3, day) for day in days]


@pytest.mark.parametrize(("said", "loops"), [("Yes", 0), ("no, only paused", 1)])
def test_a_silent_project_that_is_over_takes_its_loops_with_it(maya, model, said, loops):
    maya.write("projects/atlas.md", "# Atlas\n")
    maya.mail(PRIYA, "Send the Atlas budget.", "Atlas")
    proposes(model, "i_owe", budget="send the Atlas budget")
    maya.run()
    maya.at("2026-04-10")
    maya.mail(TOM, "It rained.", at="2026-04-09 09:00")
    maya.run()
    assert list(asked(maya)) == ["Is Atlas over?"]
    for flags, shown in (([], 0), (["--remove"], 1)):
        maya.cli("private", "projects/atlas.md", *flags)
        with maya.open() as workspace:
            assert len(questions(workspace, PUBLIC)) == shown
    answer(maya, said)
    assert (len(maya.brain.commitments()), said in maya.page("projects/atlas.md")) == (loops, True)


def test_three_questions_a_night_are_enough_and_a_quiet_night_raises_none(maya, model):
    things = {thing: f"book the {thing}" for thing in ("hall", "band", "coach")}
    for text in things.values():
        maya.mail(MAYA, f"Please {text}.", text, to=f"{PRIYA}, {TOM}", at="2026-02-25 09:00")
    correspond(maya, PRIYA)
    correspond(maya, TOM)
    proposes(model, "owed_to_me", **things)
    maya.run()
    calls = len(model.prompts)
    maya.at("2026-03-04")
    maya.run()
    assert (len(asked(maya)), len(model.prompts)) == (3, calls)
    maya.mail(TOM, "It rained.", at="2026-03-03 09:00")
    maya.run()
    assert len(asked(maya)) == 4


def test_the_owners_answer_briefs_the_model(maya, model):
    maya.edit("## Active\n", "## Active\n\n### Who signs leases?\n\nAnswer: Legal\n", QUESTIONS)
    maya.mail(TOM, "It rained.")
    maya.run()
    assert "- Who signs leases? Legal\n</brief>" in model.prompts[0].text
