"""A question is looked for in everything stored, once."""

import pytest
import typer
from msgspec.structs import replace

from openbrain.access.audience import PUBLIC
from openbrain.actions import loops
from openbrain.config.settings import Limits, load_settings
from openbrain.run.research.session import MOST_STEPS
from tests.loopback import Reply
from tests.rig import MAYA, PRIYA, STRANGER, TOM
from tests.run.test_context import forward
from tests.services import web
from tests.services.hackernews import hackernews

QUESTIONS = "open-questions.md"
PASSAGE = "The warehouse lease ends on 30 September."


def ask(maya, text="When does the warehouse lease end?"):
    maya.edit("## Active\n", f"## Active\n\n### {text}\n", QUESTIONS)


def listed(maya):
    [question] = maya.cli("questions", "--all", "--json").json
    return question


@pytest.fixture
def stored(maya):
    """Mail that was read months ago."""
    maya.lease = maya.mail(
        PRIYA, f"Hi Maya,\n\nI spoke to them. {PASSAGE}", "Premises", at="2025-10-01 09:00"
    )
    maya.mail(TOM, "The warehouse lease is a nuisance.", "Gripe", at="2025-10-02 09:00")
    maya.mail(TOM, "When does the warehouse lease end?", "Query", at="2025-10-03 09:00")
    maya.run()


@pytest.mark.parametrize("how", ["command", "tick", "key"])
def test_without_a_model_a_passage_is_a_lead_that_one_key_accepts(maya, stored, monkeypatch, how):
    ask(maya)
    maya.run()
    question = listed(maya)
    assert (question["status"], question["answer"]) == ("active", None)
    assert [(x["quote"], x["at"][:10]) for x in question["leads"]] == [(PASSAGE, "2025-10-01")]
    assert PASSAGE in maya.cli("questions").out
    if how == "command":
        assert maya.cli("accept", question["id"]).code == 0
    elif how == "key":
        monkeypatch.setattr("openbrain.cli.commands.review.interactive", lambda: True)
        monkeypatch.setattr(typer, "getchar", iter("yq").__next__)
        assert "Is this the answer?" in maya.cli("review").out
    else:
        maya.edit("[ ] Lead", "[x] Lead", QUESTIONS)
    maya.run()
    assert (listed(maya)["status"], listed(maya)["answer"]) == ("answered", PASSAGE)
    assert question["leads"][0]["item"] in maya.page(QUESTIONS)
    assert PASSAGE in maya.page("profile.md")


@pytest.mark.parametrize(
    "text",
    [
        "How much does the warehouse lease cost?",
        "When does the Lisbon lease end?",
        "Must the premises get a safety survey before the end?",
    ],
)
def test_a_passage_on_the_same_subject_is_no_lead(maya, stored, text):
    ask(maya, text)
    maya.run()
    assert listed(maya)["leads"] == []
    result = maya.cli("accept", listed(maya)["id"])
    assert (result.code, "has no lead" in result.err) == (2, True)


def test_a_deleted_lead_stays_away_and_new_mail_brings_another(maya, stored):
    ask(maya)
    maya.run()
    [line] = [line for line in maya.page(QUESTIONS).splitlines(True) if "Lead" in line]
    maya.edit(line, "", QUESTIONS)
    maya.mail(STRANGER, news := "Your warehouse lease now ends on 31 December.", "Notice")
    maya.run()
    assert [lead["quote"] for lead in listed(maya)["leads"]] == [news]


def test_a_lead_is_as_private_as_its_item_and_is_forgotten_with_it(maya, stored):
    ask(maya)
    maya.run()
    ref = listed(maya)["leads"][0]["item"]
    assert maya.cli("private", "--person", "priya@fernway.example").code == 0
    with maya.open() as workspace:
        assert "September" not in str(loops.questions(workspace, PUBLIC))
    assert maya.cli("export", "--html", site := maya.notes / "site").code == 0
    assert not any("September" in file.read_text() for file in site.rglob("*.html"))
    assert maya.cli("forget", ref, "--yes").code == 0
    assert ("September" in str(maya.pages()), listed(maya)["leads"]) == (False, [])


def answering(words, text):
    def script(prompt):
        if "answers" in prompt.messages[0][:400] and (cite := prompt.cite(words)):
            return {"answers": [{"id": prompt.id(""), "cite": cite, "text": text}]}
        return None

    return script


def test_a_model_gives_a_cited_answer_and_then_the_nights_are_quiet(maya, model, stored):
    ask(maya)
    model.script = answering("September", "30 September")
    maya.run()
    assert (listed(maya)["status"], listed(maya)["answer"]) == ("answered", "30 September")
    assert f'Priya Raman: "{PASSAGE}"' in maya.page(QUESTIONS)
    calls = len(model.prompts)
    maya.run()
    assert len(model.prompts) == calls


def test_an_invented_answer_gets_one_repair_and_is_logged(maya, model, stored):
    ask(maya)
    model.prompts.clear()
    model.script = answering("September", "31 December")
    maya.run()
    assert (len(model.prompts), listed(maya)["answer"], len(listed(maya)["leads"])) == (2, None, 1)
    assert "is not in the cited item" in maya.cli("log", "--refused").out


@pytest.mark.parametrize("carrier", ["stranger", "quotation"])
def test_words_that_cannot_settle_a_question_become_its_lead(maya, model, carrier):
    if carrier == "stranger":
        maya.mail(STRANGER, PASSAGE)
    else:
        maya.mail(PRIYA, f"Hm.\n\nOn Sun, Mar 1, 2026 at 9:00 AM {STRANGER} wrote:\n\n> {PASSAGE}")
    ask(maya)
    model.script = answering("September", "30 September")
    maya.run()
    assert listed(maya)["answer"] is None
    assert [PASSAGE in lead["quote"] for lead in listed(maya)["leads"]] == [True]


@pytest.mark.parametrize("tool", [{"search": ["keys"]}, {"threads": [1]}, {"people": ["Priya"]}])
def test_a_model_may_search_again_read_a_thread_or_follow_a_name(maya, model, tool):
    first = maya.mail(MAYA, "Do find out when the warehouse lease ends.", "Premises")
    maya.mail(
        PRIYA, "We hand back the keys on 30 September.", at="2026-03-02 10:00", reply_to=first
    )
    maya.run()
    ask(maya)
    found = answering("September", "30 September")
    model.script = lambda prompt: found(prompt) if prompt.turn else tool
    maya.run()
    assert listed(maya)["answer"] == "30 September"


def test_a_question_is_researched_in_few_steps_and_again_only_for_news(maya, model, stored):
    def researching():
        return [prompt for prompt in model.prompts if "one open question" in prompt.messages[0]]

    ask(maya, "How much does the warehouse lease cost?")
    model.script = lambda p: {"search": ["rent"]} if p in researching() else None
    maya.run()
    assert len(researching()) == MOST_STEPS
    maya.mail(TOM, "Lunch is at noon.", "Lunch")
    maya.run()
    assert len(researching()) == MOST_STEPS
    maya.mail(TOM, "The warehouse lease costs $900 a month.", "Rent")
    maya.run()
    assert len(researching()) > MOST_STEPS


@pytest.mark.parametrize("trouble", ["error", "key", "budget"])
def test_a_model_that_cannot_be_asked_leaves_leads_and_is_asked_again(maya, model, stored, trouble):
    ask(maya)
    maya.configure(limits=Limits(run_tokens=10 if trouble == "budget" else 300_000))
    model.script = lambda prompt: Reply({}, 401 if trouble == "key" else 403)
    assert maya.cli("run").code == (trouble == "key")
    assert [lead["quote"] for lead in listed(maya)["leads"]] == [PASSAGE]
    maya.configure(limits=Limits())
    model.script = answering("September", "30 September")
    maya.run()
    assert listed(maya)["answer"] == "30 September"


def test_a_small_model_gets_through_all_its_steps(maya, model):
    maya.configure(model=replace(load_settings(maya.home).model, context_tokens=4096))
    for n in range(40):
        text = " ".join(f"Clause {n}.{m} of the warehouse lease is long." for m in range(30))
        maya.mail(PRIYA, text, f"Part {n}")
    maya.run()
    ask(maya)
    model.prompts.clear()
    model.script = lambda prompt: {"search": [f"clause {prompt.turn}"]}
    maya.run()
    assert len(model.prompts) == MOST_STEPS


def test_a_public_query_holds_only_the_owners_words_and_finds_only_leads(maya, model, stored):
    with web.web() as pages, hackernews() as news:
        maya.add_source("web", provider="searxng", **pages.options)
        maya.add_source("hackernews", **news.options)
        maya.run()
        pages.result("Releases", text := "Gannet 4 was released on 2 February.")
        ask(maya, "When was Gannet 4 released?")
        found, queries = answering("February", "2 February"), ["Gannet released", "Gannet Priya"]

        def script(prompt):
            if "one open question" in prompt.messages[0]:
                return found(prompt) if prompt.turn else {"web": queries}
            return None

        model.script = script
        maya.run()
        sent = str([(request.path, request.query) for request in pages.requests + news.requests])
    assert (sent.count("Gannet released"), "Priya" in sent) == (2, False)
    assert (listed(maya)["answer"], listed(maya)["leads"][0]["quote"]) == (None, text)
    assert "the owner's own words" in maya.cli("log", "--refused").out


def test_a_question_that_mail_raised_never_reaches_the_web(maya, model):
    with web.web() as pages:
        maya.add_source("web", provider="searxng", **pages.options)
        maya.mail(TOM, "Gannet may launch in June.", "Other", at="2026-03-01 09:00")
        maya.mail(PRIYA, "The Gannet launch is undecided.")

        def script(prompt):
            if "one open question" in prompt.messages[0]:
                return {"web": ["Gannet launch"]}
            question = {"cite": prompt.cite("undecided"), "text": "When is the Gannet launch?"}
            return {"questions": [question]} if question["cite"] else None

        model.script = script
        maya.run()
        assert any("one open question" in prompt.messages[0] for prompt in model.prompts)
        assert "Gannet" not in str([request.query for request in pages.requests])


@pytest.mark.parametrize(
    ("text", "kept"), [("Lizzie's lease ends on 30 September", True), ("Lizzie", False)]
)
def test_an_answer_may_repeat_a_name_of_the_question_but_not_rest_on_it(
    maya, model, stored, text, kept
):
    ask(maya, "When does the warehouse lease of Lizzie end?")
    model.script = answering("September", text)
    maya.run()
    assert bool(listed(maya)["answer"]) is kept


def test_a_lead_cites_the_mail_itself_and_not_a_quotation_of_it(maya, stored):
    quoted = f"On Wed, Oct 1, 2025 at 9:00 AM {PRIYA} wrote:\n> {PASSAGE}"
    maya.mail(TOM, f"Noted.\n\n{quoted}", "When the warehouse lease ends")
    ask(maya)
    maya.run()
    assert [lead["at"][:10] for lead in listed(maya)["leads"]] == ["2025-10-01"]


@pytest.mark.parametrize("hidden", ["forward", "far below"])
def test_a_thread_is_read_beyond_the_passage_that_was_shown(maya, model, hidden):
    keys = "We hand back the keys on 30 September."
    filler = " ".join(f"Room {number} is swept." for number in range(12))
    below = forward("", TOM, keys) if hidden == "forward" else f"{filler} {keys}"
    maya.mail(PRIYA, f"The warehouse lease ends before 1 December.\n\n{below}", "Premises")
    maya.run()
    ask(maya)
    model.script = lambda prompt: None if prompt.turn else {"threads": [1]}
    maya.run()
    assert [bool(prompt.cite("keys")) for prompt in model.prompts[-2:]] == [False, True]
