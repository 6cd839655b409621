"""What a model costs, and what happens when it fails."""

import json
import threading

import pytest

from openbrain.config.settings import Limits
from tests.loopback import Reply, serve
from tests.rig import MAYA, PRIYA
from tests.services.model import completion

OVERFLOW = Reply({"error": {"message": "exceeds the context size"}}, 400)
QUICKLY = {"retry-after-ms": "1"}


def fill(maya, count, text="Item {} is here."):
    for n in range(count):
        maya.mail(PRIYA, text.format(n), subject=f"Topic {n}", at=f"2026-03-02 09:{n:02}")


def source(maya):
    return maya.brain.status().sources[0]


def test_a_request_is_small_strict_and_capped_and_a_quiet_night_makes_none(maya, model):
    fill(maya, 1)
    maya.run()
    maya.at("2026-03-04")
    maya.run()
    [prompt] = model.prompts
    assert len(json.dumps(prompt.body)) / 4 < 2500
    assert prompt.body["response_format"]["json_schema"]["strict"]
    assert prompt.body["max_tokens"] == 4096
    assert not prompt.body.get("stream")


def test_the_brief_and_goal_reach_the_model(maya, model):
    maya.home.brief.write_text("## What matters\nThe Atlas launch <!-- a hint -->\n")
    maya.cli("source", "edit", "mail", "--goal", "only hiring")
    fill(maya, 1)
    maya.run()
    text = model.prompts[0].text
    assert ("The Atlas launch" in text, "only hiring" in text, "a hint" in text) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("I am a teapot", "not the JSON"),
        ("{}", "not the JSON"),
        ({"commitments": "many"}, "not the JSON"),
        ({"look_up": ["more"]}, "never answers"),
        (completion('{"commitments": [', finish_reason="length"), "cut off"),
        (Reply(b"<html>Welcome</html>", headers={"Content-Type": "text/html"}), "chat endpoint"),
        (Reply({"error": {"message": "no provider"}}), "no provider"),
        (OVERFLOW, "context size"),
        (Reply({}, 500, QUICKLY), "500"),
        (Reply({}, 429, QUICKLY), "429"),
        (Reply({"error": {"message": "bad key sesame-123"}}, 401), "401"),
    ],
)
def test_a_broken_model_costs_few_calls_and_loses_nothing(maya, model, monkeypatch, reply, cause):
    monkeypatch.setenv("OPENAI_API_KEY", "sesame-123")
    fill(maya, 30)
    model.script = lambda prompt: reply
    result = maya.cli("run")
    assert (result.code, cause in result.err, "sesame" in result.err) == (1, True, False)
    assert len(model.prompts) <= 6
    assert (source(maya).pending, source(maya).skipped, maya.cli("status").code) == (30, 0, 1)
    model.script = lambda prompt: None
    maya.run()
    assert (source(maya).pending, source(maya).error) == (0, None)


def test_a_model_that_is_down_is_not_replaced_by_the_built_in_reader(maya):
    with serve(lambda request: None) as closed:
        maya.use_model(closed.url)
    maya.mail(PRIYA, "Could you send me the headcount plan by Friday?")
    result = maya.cli("run")
    assert (result.code, "cannot be reached" in result.err) == (1, True)
    assert (maya.brain.commitments(), source(maya).pending) == ([], 1)


def test_a_model_that_hangs_ends_at_the_time_limit(maya, model):
    fill(maya, 1)
    maya.run()  # loads the libraries, which would otherwise use up the limit
    fill(maya, 2)
    maya.configure(limits=Limits(run_minutes=0.05))
    release = threading.Event()
    model.script = lambda prompt: release.wait(60) and None
    result = maya.cli("run")
    release.set()
    assert (result.code, "did not answer" in result.err, source(maya).pending) == (1, True, 1)


@pytest.mark.parametrize("others", [0, 12])
@pytest.mark.parametrize("failure", ["rubbish", OVERFLOW])
def test_an_item_that_a_working_model_fails_on_is_set_aside(maya, model, others, failure):
    fill(maya, others)
    maya.mail(PRIYA, "Poison.", at="2026-03-02 09:05")
    model.script = lambda prompt: failure if prompt.cite("Poison") else None
    result = maya.cli("run")
    assert (result.code, "skipped  mail:" in result.out) == (0, True)
    assert (source(maya).pending, source(maya).skipped, source(maya).error) == (0, 1, None)
    calls = len(model.prompts)
    maya.run()
    assert len(model.prompts) == calls <= 20


@pytest.mark.parametrize(
    "failure",
    [
        Reply({}, 503, QUICKLY),
        Reply({}, 403),
        Reply({"error": {"code": "content_filter", "message": "no"}}, 400),
        completion('{"commitments": []}', finish_reason="content_filter"),
        completion(None, refusal="I cannot help with that."),
    ],
)
def test_a_servers_error_or_filter_leaves_the_mail_for_the_next_run(maya, model, failure):
    fill(maya, 2)
    maya.mail(PRIYA, "Send the plan.", at="2026-03-02 09:05")
    model.script = lambda prompt: failure if prompt.cite("plan") else None
    assert "the next run tries it" in maya.cli("run").out
    assert (source(maya).pending, source(maya).skipped) == (1, 0)
    found = {"cite": [1], "direction": "i_owe", "text": "send the plan"}
    model.script = lambda prompt: {"commitments": [found]}
    assert len(maya.run().changes) == 1


def test_a_filter_that_never_relents_does_not_cost_for_ever(maya, model, monkeypatch):
    monkeypatch.setattr("openbrain.run.recovery.PATIENCE", 2)
    maya.mail(PRIYA, "Poison.")
    model.script = lambda prompt: Reply({}, 403) if prompt.cite("Poison") else None
    for day, skipped in (("2026-03-03", 0), ("2026-03-03", 0), ("2026-03-04", 1)):
        maya.at(day)
        assert len(maya.brain.run().sources[0].skipped) == skipped


@pytest.mark.parametrize("count", [10**20, -5_000_000])
def test_an_absurd_count_of_tokens_gives_way_to_the_estimate(maya, model, count):
    fill(maya, 1)
    model.script = lambda prompt: completion('{"commitments": []}', sent_bytes=count * 4)
    assert 1000 < maya.run().sources[0].tokens < 4000


def test_several_such_items_in_a_row_do_not_block_the_next_night(maya, model):
    maya.mail(PRIYA, "Wholesome.", at="2026-03-01 09:00")
    fill(maya, 3, "Poison {}.")
    model.script = lambda prompt: OVERFLOW if prompt.cite("Poison") else None
    maya.brain.run()
    maya.run()
    assert (source(maya).pending, source(maya).skipped) == (0, 3)


def test_a_smaller_context_than_stated_shrinks_the_batches(maya, model):
    fill(maya, 10)
    maya.note(
        "long.md", " ".join(f"This is sentence number {n} of a long note." for n in range(400))
    )
    read = []
    model.script = lambda p: OVERFLOW if len(p.text) > 4000 else read.extend(p.sentences.values())
    maya.run()
    assert len([text for text in read if "weather" not in text]) == 410


def test_the_budget_takes_the_newest_threads_first_and_says_what_is_unread(maya, model):
    fill(maya, 40, "Item {} is here. " + "It has a good many words in it. " * 20)
    maya.configure(limits=Limits(run_tokens=6000))
    result = maya.cli("run")
    assert result.code == 0
    assert f"{source(maya).pending} still unread" in result.out
    assert "budget of 6,000 tokens" in result.out
    assert 0 < source(maya).tokens <= 6000
    assert any(prompt.cite("Item 39 ") for prompt in model.prompts)
    assert not any(prompt.cite("Item 0 ") for prompt in model.prompts)


def test_a_look_up_finds_the_wiki_and_changes_nothing(maya, model):
    maya.edit("## I owe\n", "## I owe\n- [ ] Return the ladder\n")
    maya.mail(MAYA, "That is dealt with.")
    model.script = lambda prompt: None if prompt.turn else {"look_up": ["ladder"]}
    assert maya.run().changes == []
    assert ["Return the ladder" in prompt.text for prompt in model.prompts] == [False, True]


@pytest.mark.parametrize("form", ["fence", "tool call", "blank"])
def test_other_valid_forms_of_reply(maya, model, form):
    maya.mail(PRIYA, "Send the plan.")
    found = {"cite": [1], "direction": "i_owe", "text": "send the plan"}
    reply = json.dumps(
        {"commitments": [found | ({"cite": [], "text": ""} if form == "blank" else {})]}
    )
    call = {"id": "1", "type": "function", "function": {"name": "reply", "arguments": reply}}
    fenced = f"<think>{{hm}}</think>```json\n{reply}\n```"
    model.script = lambda p: completion(None, tool_calls=[call]) if form == "tool call" else fenced
    assert (len(maya.run().changes), len(model.prompts)) == (form != "blank", 1)


def test_an_edit_made_while_the_model_reads_is_kept(maya, model):
    maya.mail(PRIYA, "Send the plan.")

    def slow(prompt):
        maya.edit("## I owe\n", "## I owe\n- [ ] Buy milk\n")
        assert len(maya.brain.commitments()) == 1  # no lock is held across the call
        assert not maya.brain.run().ran
        return {"commitments": [{"cite": [1], "direction": "i_owe", "text": "send the plan"}]}

    model.script = slow
    maya.run()
    assert [c.text for c in maya.brain.commitments()] == ["Buy milk", "Send the plan"]


@pytest.mark.parametrize("look_up", [[""], ["lorem"]])
def test_a_model_that_always_fills_in_look_ups_still_counts_as_working(maya, model, look_up):
    maya.mail(PRIYA, "Poison.")
    blank = {"look_up": look_up, "summary": [{"cite": [], "text": ""}]}
    model.script = lambda prompt: OVERFLOW if prompt.cite("Poison") else blank
    assert len(maya.run().sources[0].skipped) == 1


def test_an_outage_that_spares_the_probe_sets_nothing_aside(maya, model):
    fill(maya, 2)
    model.script = lambda prompt: None if len(model.prompts) == 3 else "rubbish"
    assert (maya.cli("run").code, source(maya).pending) == (1, 2)


def test_since_does_not_hide_a_backlog(maya, model):
    maya.mail(PRIYA, "Send the plan.", at="2026-02-20 09:00")
    model.script = lambda prompt: Reply({}, 401)
    maya.brain.run()
    maya.cli("run", "--since", "2026-03-01")
    assert source(maya).pending == 1


def test_an_announcement_is_skimmed_and_a_personal_mail_is_not(maya, model):
    filler = " ".join(f"Paragraph {n} tells of the year that lies behind us." for n in range(60))
    text = f"{filler}\n\nMaya:\n\nBring the banner.\n\n{filler} Please sign the form."
    maya.mail(PRIYA, text, to="all@fernway.example")
    maya.run()
    shown = model.prompts[0]
    assert (len(shown.sentences) < 25, len(shown.cite("banner") + shown.cite("form"))) == (True, 2)
    maya.mail(PRIYA, text, subject="For you")
    maya.run()
    assert len(model.prompts[1].sentences) > 120


def test_a_repair_shows_only_the_threads_that_it_is_about(maya, model):
    fill(maya, 5)
    maya.mail(PRIYA, "Send the plan.", at="2026-03-02 09:02")

    def script(prompt):
        text = "send the plan" if prompt.turn else "send Zebulon the plan"
        return {"commitments": [{"cite": prompt.cite("plan"), "direction": "i_owe", "text": text}]}

    model.script = script
    assert [change.text for change in maya.run().changes] == ["Send the plan"]
    assert [len(prompt.sentences) for prompt in model.prompts] == [6, 1]


def test_a_server_that_is_loading_its_model_is_waited_for(maya, model, monkeypatch):
    monkeypatch.setattr("openbrain.llm.endpoint.LOADING_PAUSE", 0)
    fill(maya, 1)
    loading = Reply({"error": {"code": 503, "message": "Loading model"}}, 503, QUICKLY)
    model.script = lambda prompt: loading if len(model.prompts) <= 10 else None
    assert maya.run().sources[0].read == 1
