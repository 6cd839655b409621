import plistlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from openbrain.cli.wizard import queries, values
from openbrain.config import keys
from openbrain.config.secrets import StoredSecret
from openbrain.config.settings import Limits, Model, Owner, Schedule, Tracing, load_settings
from openbrain.errors import UsageError
from tests.loopback import serve
from tests.rig import PRIYA


def init(brain, *flags, stdin=""):
    done = brain.cli("init", "--yes", *flags, stdin=stdin)
    assert done.code == 0, done.err
    return load_settings(brain.home)


def test_every_answer_has_a_flag_and_nothing_is_called(fresh, tmp_path, machine, monkeypatch):
    machine.has("launchctl", "pmset", "sudo")
    monkeypatch.setenv("LANGSMITH_API_KEY", "smith-key")
    (tmp_path / "brief.md").write_bytes("\ufeffI am Zoë.\r\n".encode())
    with serve(lambda _: {}) as server:
        settings = init(
            fresh,
            *("--name", "Zoë", "--email", "Zoë <z@a>; z@b", "--email", "Z@A"),
            *("--timezone", "america/new york", "--language", "German", "--key-stdin"),
            *("--model", "openai:qwen3:8b", "--base-url", f"{server.url}/v1/"),
            *("--context-tokens", "32k", "--output-tokens", "8,000", "--reasoning-effort", "Low"),
            *("--input-price", "$0.25", "--output-price", "2", "--monthly-spend", "5"),
            *("--run-tokens", "9000", "--tracing", "--tracing-project", "p"),
            *("--tracing-endpoint", server.url, "--brief", tmp_path / "brief.md"),
            *("--source", f"notes path='{fresh.notes}' name=vault goal='Only recipes'"),
            *("--schedule", "3:30am", "--wake", "--digest", "8am", "--connect", "cursor"),
            stdin="model-key\n",
        )
    assert server.requests == [] and machine.calls("sudo") == []
    assert settings.owner == Owner(name="Zoë", emails=("z@a", "z@b"), timezone="America/New_York")
    assert settings.language == "German"
    assert settings.model == Model(
        name="openai:qwen3:8b",
        base_url=f"{server.url}/v1",
        context_tokens=32_768,
        output_tokens=8000,
        reasoning_effort="low",
        input_price=0.25,
        output_price=2,
    )
    assert settings.limits == Limits(run_tokens=9000, monthly_spend=5)
    assert settings.tracing == Tracing(enabled=True, project="p", endpoint=server.url)
    assert settings.schedule == Schedule(cron="30 3 * * *", wake=True, digest_hour=8)
    assert [(s.name, s.goal) for s in settings.sources] == [("vault", "Only recipes")]
    assert fresh.home.brief.read_text() == "I am Zoë.\n"
    assert keys.key_for(settings.model, fresh.home) == "model-key"
    assert StoredSecret(fresh.home, "langsmith").get() == "smith-key"
    assert "-key" not in fresh.home.settings.read_text()
    assert "openbrain" in (Path.home() / ".cursor" / "mcp.json").read_text()


def test_the_default_job_gets_the_key_through_the_store(fresh, machine, monkeypatch):
    machine.has("launchctl", "pmset")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-proj-1")
    settings = init(fresh, "--model", "openai:gpt")
    [job] = Path.home().glob("Library/LaunchAgents/*.plist")
    assert plistlib.loads(job.read_bytes())["RunAtLoad"] and "sk-proj" not in job.read_text()
    assert settings.schedule.cron == "0 2 * * *"
    assert keys.stored_key(settings.model, fresh.home) == "sk-proj-1"
    assert keys.key_for(init(fresh, "--preset", "gemini").model, fresh.home) is None
    assert StoredSecret(fresh.home, "model").get() is None


def test_no_schedule_installs_and_stores_nothing(fresh, machine, monkeypatch):
    machine.has("launchctl", "pmset")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-proj-1")
    init(fresh, "--no-schedule", "--model", "openai:gpt")
    assert init(fresh).schedule == Schedule()
    assert machine.calls("launchctl") == [] and not fresh.home.secrets.exists()


def test_a_second_init_changes_only_what_is_given(fresh):
    fresh.mail(PRIYA, "Maya, can you send me the headcount plan by Friday?")
    source = ("--source", f"mail path={fresh.mailbox}")
    init(fresh, "--no-schedule", "--run", *source)
    assert "headcount" in fresh.page()
    fresh.home.brief.write_text("Mine.")
    before = init(fresh, "--preset", "ollama", "--model", "openai:a", "--input-price", "1")
    page = fresh.page()
    after = init(fresh, "--model", "openai:b", *source)
    assert after == replace(before, model=replace(before.model, name="openai:b"))
    assert (fresh.page(), fresh.home.brief.read_text()) == (page, "Mine.")


def test_a_flag_takes_what_the_question_takes(fresh):
    settings = init(fresh, "--no-schedule", "--timezone", "new york", "--language", "Any")
    assert (settings.owner.timezone, settings.language) == ("America/New_York", "")


def test_another_provider_starts_from_its_own_address_and_sizes(fresh):
    init(fresh, "--no-schedule", "--preset", "LM Studio", "--model", "openai:a", "--input-price", 1)
    hosted = init(fresh, "--model", "anthropic:claude").model
    assert (hosted.base_url, hosted.input_price, hosted.output_tokens) == (None, None, 16_000)
    assert init(fresh, "--model", "builtin").model == Model()


@pytest.mark.parametrize(
    "flags",
    [
        *[("--name", " "), ("--email", "maya"), ("--timezone", "../../etc"), ("--model", "gpt")],
        *[("--model", "openai:"), ("--preset", "ollama"), ("--preset", "x"), ("--digest", "25")],
        *[("--base-url", "localhost:8080"), ("--base-url", "http://h:port"), ("--brief", "gone")],
        *[("--base-url", "http://me:hunter2@h"), ("--context-tokens", "100"), ("--key-stdin",)],
        *[("--input-price", "-1"), ("--monthly-spend", "nan"), ("--output-price", "1,5")],
        *[("--schedule", "soon"), ("--source", "notes"), ("--source", "fax"), ("--connect", "x")],
        *[("--no-schedule", "--schedule", "2am"), ("--source", "notes path=/n name=a/b")],
        *[("--timezone", "GMT+2"), ("--brief", "~brief.md"), ("--source", "notes path=~Notes")],
    ],
    ids=" ".join,
)
def test_a_bad_value_names_its_flag_and_creates_nothing(tmp_path, maya, monkeypatch, flags):
    monkeypatch.setenv("OPENBRAIN_HOME", str(tmp_path / "new"))
    done = maya.cli("init", "--yes", *flags)
    assert done.code == 2 and done.err.startswith(flags[0]) and "hunter2" not in done.err
    assert not (tmp_path / "new").exists()


def test_without_a_terminal_it_points_to_yes(fresh):
    done = fresh.cli("init", "--name", "Maya")
    assert done.code == 2 and "--yes" in done.err and not fresh.home.path.exists()


def test_damaged_settings_are_named_and_not_replaced(maya):
    damaged = maya.home.settings.read_text().replace('"run_tokens": 300000', '"run_tokens": "x"')
    maya.home.settings.write_text(damaged)
    done = maya.cli("init", "--yes")
    assert done.code == 1 and "limits.run_tokens" in done.err
    assert maya.home.settings.read_text() == damaged


@given(st.text() | st.text("a@<>,;:/[]=' \"\\.19k$") | st.text().map("http://".__add__))
def test_any_answer_is_taken_or_refused_in_words(typed):
    for parse in (
        *(values.name, values.addresses, values.zone, values.model, values.url, values.money),
        *(values.tokens(1), values.effort, values.options, values.schedule, values.hour),
    ):
        try:
            parse(typed)
        except UsageError as error:
            assert error.cause and error.remedy


def test_queries_come_from_what_matters_and_hold_nothing_personal():
    brief = (
        "# Brief\n## Who I am\nI live in Berlin.\n## What matters\n"
        "The Atlas launch. SQLite and local-first software.\n- Node.js, sqlite\n"
        "- mail from tom@fernway.example\n## Ignore\n- recruiters"
    )
    assert queries.proposed(brief) == ["Atlas launch", "SQLite", "local-first software", "Node.js"]
