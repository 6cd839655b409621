import json
import os
import subprocess
import sys

import pytest

from openbrain.config import keys
from openbrain.config.home import Home
from openbrain.config.presets import PRESETS, preset_of
from openbrain.config.secrets import StoredSecret
from openbrain.config.settings import Limits, Model, Tracing
from openbrain.llm import providers
from openbrain.llm.provider import ModelDown, ModelFailed
from openbrain.llm.providers import provider_for
from openbrain.readers.trial import try_model
from tests.loopback import Reply, serve
from tests.rig import PRIYA
from tests.services.model import ScriptedModel, completion

ASK = [("system", "Read."), ("user", "Hello")]
SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
READY = ScriptedModel()
REQUEST = "Maya, can you send me the headcount plan by Friday?"


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "keys")


def at(url, name="openai:small", **settings):
    return Model(name=name, base_url=url, **settings)


@pytest.mark.parametrize(
    ("url", "variable", "key", "sent"),
    [
        (None, "OPENAI_API_KEY", "sk-proj-1", True),
        (None, "OPENAI_API_KEY", "sk-older", True),
        (None, "OPENAI_API_KEY", "sk-or-1", False),
        (PRESETS["openrouter"].url, "OPENROUTER_API_KEY", "any", True),
        (PRESETS["openrouter"].url, "OPENAI_API_KEY", "sk-or-1", True),
        (PRESETS["openrouter"].url, "OPENAI_API_KEY", "sk-older", False),
        (PRESETS["gemini"].url, "OPENAI_API_KEY", "sk-proj-1", False),
        (PRESETS["gemini"].url, "OPENAI_API_KEY", "AQ.Ab8", True),
        (None, "OPENAI_API_KEY", "AQ.Ab8", False),
        ("http://127.0.0.1:11434/v1", "OPENAI_API_KEY", "sk-proj-1", False),
        ("https://llm.example/v1", "OPENAI_API_KEY", "theirs", True),
        ("https://llm.example/v1", "OPENAI_API_KEY", "sk-proj-1", False),
        ("https://llm.example/v1", "ANTHROPIC_API_KEY", "other", False),
        ("http://localhost:4000/v1", "OPENAI_API_KEY", "sk-proj-1", True),
    ],
)
def test_a_key_in_the_environment_is_only_for_its_provider(monkeypatch, url, variable, key, sent):
    monkeypatch.setenv(variable, key)
    assert keys.key_in_environment(at(url)) == (key if sent else None)


def test_a_stored_key_does_not_follow_an_edited_address(home):
    with serve(READY) as first, serve(READY) as second:
        keys.store_key(at(f"{first.url}/v1"), home, "first-key\n")
        for server in (first, second):
            assert "answered" in str(try_model(at(f"{server.url}/v1"), home))
    assert first.requests[0].headers["Authorization"] == "Bearer first-key"
    assert "first-key" not in str(second.requests[0].headers)


@pytest.mark.parametrize("preset", [row for row in PRESETS.values() if row.hosted])
def test_a_hosted_preset_names_its_variable_when_there_is_no_key(home, monkeypatch, preset):
    monkeypatch.delenv(preset.key_variable, raising=False)
    assert preset_of(preset.suggestion()) is preset
    with pytest.raises(ModelDown, match=preset.key_variable):
        provider_for(preset.suggestion(), home)


def test_effort_and_the_output_cap_are_sent(maya, model):
    url = json.loads(maya.home.settings.read_text())["model"]["base_url"]
    maya.configure(model=at(url, reasoning_effort="low", output_tokens=2000))
    maya.mail(PRIYA, REQUEST)
    maya.run()
    body = model.prompts[0].body
    assert (body["reasoning_effort"], body["max_tokens"]) == ("low", 2000)


@pytest.mark.parametrize("family", ["openai", "anthropic"])
def test_text_for_a_model_on_this_machine_passes_no_proxy(home, monkeypatch, family):
    answer = READY if family == "openai" else lambda _: anthropic_reply("end_turn")
    with serve(answer) as local, serve(answer) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "OPENAI_PROXY", "ANTHROPIC_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        provider_for(at(f"{local.url}/v1", f"{family}:small"), home).complete(ASK, SCHEMA, 99, 30)
    assert (len(local.requests), proxy.requests) == (1, [])


def test_an_error_does_not_repeat_the_key(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "plainword")
    refuse = Reply([{"error": {"message": "Bad key plainword."}}], 401)
    with serve(lambda _: refuse) as server, pytest.raises(ModelDown) as raised:
        try_model(at(server.url), home)
    assert raised.value.cause.endswith("answered 401: Bad key [redacted].")


def test_a_rate_limit_is_waited_out_for_as_long_as_the_body_says(home, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    info = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "45.837906927s"}
    replies = [Reply([{"error": {"code": 429, "message": "Quota.", "details": [info]}}], 429)]
    with serve(lambda request: replies.pop() if replies else READY(request)) as server:
        provider_for(at(f"{server.url}/v1"), home).complete(ASK, SCHEMA, 99, 30)
    assert len(server.requests) == 2 and sum(waits) == pytest.approx(45.84, abs=0.5)


def ollama(window):
    def answer(request):
        if request.path == "/api/ps":
            loaded = [("other:latest", 512), ("scripted:latest", window)]
            return {"models": [{"name": name, "context_length": size} for name, size in loaded]}
        return ScriptedModel()(request).body | {"system_fingerprint": "fp_ollama"}

    return answer


def test_a_small_ollama_window_keeps_the_items_queued(maya):
    maya.mail(PRIYA, REQUEST)
    with serve(ollama(4096)) as server:
        maya.use_model(server.url)
        failed = maya.cli("run")
        assert failed.code == 1 and "OLLAMA_CONTEXT_LENGTH=16384" in failed.err
        assert maya.brain.status().sources[0].pending == 1
        maya.use_model(server.url, context_tokens=4096)
        assert maya.run().sources[0].pending == 0


@pytest.mark.parametrize(("words", "cut"), [(6000, True), (2500, False)])
def test_a_count_that_stops_at_a_window_shows_a_cut_on_any_server(home, words, cut):
    with serve(lambda _: completion("{}", sent_bytes=4096 * 4)) as server:
        provider = provider_for(at(server.url), home)
        messages = [("user", "words " * words)]
        if cut:
            with pytest.raises(ModelDown, match="only 4,096 tokens"):
                provider.complete(messages, SCHEMA, 300, 30)
        else:
            assert provider.complete(messages, SCHEMA, 300, 30).sent == 4096


def anthropic_reply(stop_reason):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude",
        "content": [
            {"type": "thinking", "thinking": "Hm {", "signature": "s"},
            {"type": "text", "text": '{"a": 1}'},
        ],
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 30, "output_tokens": 7},
    }


@pytest.mark.parametrize("stop", ["end_turn", "max_tokens"])
def test_anthropic_gets_the_schema_and_only_its_own_key(home, monkeypatch, stop):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-1")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-proj-1")
    with serve(lambda _: anthropic_reply(stop)) as server:
        model = at(server.url, "anthropic:claude", reasoning_effort="low")
        reply = provider_for(model, home).complete(ASK, SCHEMA, 16_000, 30)
    [request] = server.requests
    assert (request.path, request.json["model"]) == ("/v1/messages", "claude")
    assert "sk-ant-1" in str(request.headers) and "sk-proj" not in str(request.headers)
    assert (request.json["system"], request.json["max_tokens"]) == ("Read.", 16_000)
    shape = {"type": "json_schema", "schema": SCHEMA}
    assert request.json["output_config"] == {"format": shape, "effort": "low"}
    assert (reply.text, reply.sent, reply.received) == ('{"a": 1}', 30, 7)
    assert reply.cut_off == (stop == "max_tokens")


@pytest.mark.parametrize(("status", "kind"), [(401, ModelDown), (400, ModelFailed)])
def test_anthropic_failures_are_told_apart(home, status, kind):
    body = {"type": "error", "error": {"type": "some_error", "message": "Not so"}}
    with serve(lambda _: Reply(body, status)) as server, pytest.raises(kind, match=": Not so"):
        try_model(at(server.url, "anthropic:claude"), home)


def test_a_missing_extra_has_a_remedy(home, monkeypatch):
    monkeypatch.setattr(providers, "find_spec", lambda name: None)
    with pytest.raises(ModelDown, match=r"openbrain\[anthropic\]"):
        provider_for(Model(name="anthropic:claude"), home)


def priced(maya, model, **prices):
    model.script = lambda _: Reply(
        completion('{"commitments": []}').body
        | {"usage": {"prompt_tokens": 900, "completion_tokens": 100, "total_tokens": 1000}}
    )
    maya.configure(
        model=at(json.loads(maya.home.settings.read_text())["model"]["base_url"], **prices)
    )


def test_status_shows_tokens_and_money_by_source(maya, model):
    priced(maya, model, input_price=10, output_price=50)
    maya.mail(PRIYA, REQUEST)
    maya.note("plan.md", "The launch moved to April because of the audit.")
    maya.run()
    status = maya.cli("status", "--json").json
    assert [(s["tokens"], s["cost"]) for s in status["sources"]] == [(1000, 0.014)] * 2
    shown = maya.cli("status").out
    assert "2,000 of 300,000 tokens" in shown and "This month: $0.03" in shown


def test_the_monthly_cap_holds_until_the_next_month(maya, model):
    priced(maya, model, output_price=100, output_tokens=1000)
    maya.configure(limits=Limits(monthly_spend=0.105))  # a call costs 0.01, and may cost 0.10
    maya.mail(PRIYA, REQUEST)
    maya.run()
    maya.mail(PRIYA, "Please also book the room for Monday.", subject="Room")
    held = maya.run()
    assert len(model.prompts) == 1 and held.sources[0].pending == 1
    assert "monthly cap" in " ".join(held.notices)
    maya.at("2026-04-01")
    assert maya.run().sources[0].pending == 0


def run_in_a_process(**variables):
    command = [sys.executable, "-m", "openbrain", "run"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_no_inherited_variable_traces_or_breaks_a_run(maya, model):
    maya.mail(PRIYA, REQUEST)
    with serve(lambda _: {}) as smith:
        inherited = {
            f"{prefix}_{name}": value
            for prefix in ("LANGSMITH", "LANGCHAIN")
            for name, value in [
                *[("TRACING", "true"), ("TRACING_V2", "true"), ("HANDLER", "langchain")],
                *[("API_KEY", "k"), ("ENDPOINT", smith.url), ("GATEWAY", smith.url)],
            ]
        }
        done = run_in_a_process(**inherited)
    assert (done.returncode, done.stderr, smith.requests) == (0, "", [])
    assert model.prompts


def test_a_call_outside_a_run_is_shielded_too(home, monkeypatch):
    monkeypatch.setenv("LANGCHAIN_TRACING", "true")
    with serve(READY) as server:
        assert "answered" in str(try_model(at(server.url), home))
    assert os.environ["LANGCHAIN_TRACING"] == "true"


def test_opting_in_sends_one_redacted_trace_a_source_before_the_exit(maya, model):
    password = "ghp_" + "a1B2" * 9
    maya.mail(PRIYA, f"{REQUEST} The token is {password} for now.")
    maya.note("plan.md", "The launch moved to April because of the audit.")
    StoredSecret(maya.home, "langsmith").set("smith-key")
    limits = ("size_limit", "scale_up_nthreads_limit", "scale_up_qsize_trigger")
    plain = {"use_multipart_endpoint": False, "scale_down_nempty_trigger": 4}
    info = {"batch_ingest_config": dict.fromkeys(limits, 1000) | plain}
    with serve(lambda _: info) as smith, serve(lambda _: info) as other:
        maya.configure(tracing=Tracing(enabled=True, project="mine", endpoint=smith.url))
        done = run_in_a_process(
            LANGSMITH_TRACING="false", LANGSMITH_RUNS_ENDPOINTS=json.dumps({other.url: "k"})
        )
    assert (done.returncode, done.stderr, other.requests) == (0, "", [])
    posts = [request for request in smith.requests if request.method == "POST"]
    assert {request.headers["x-api-key"] for request in posts} == {"smith-key"}
    runs = [run for request in posts for run in request.json.get("post", [])]
    roots = [(run["name"], run["session_name"]) for run in runs if not run.get("parent_run_id")]
    assert sorted(roots) == [("mail", "mine"), ("notes", "mine")]
    assert sum(run["run_type"] == "llm" for run in runs) == len(model.prompts)
    sent = b"".join(request.body for request in posts).decode()
    assert "headcount plan" in sent and password not in sent


def test_a_tracing_server_that_refuses_fails_no_run(maya, model, caplog):
    maya.mail(PRIYA, REQUEST)
    with serve(lambda _: Reply({}, 403)) as smith:
        maya.configure(tracing=Tracing(enabled=True, endpoint=smith.url))
        assert maya.run().sources[0].pending == 0
    assert "A trace was not sent" in caplog.text
