"""The wizard through a real pseudo-terminal."""

import os
import sys
from pathlib import Path

import pytest

from openbrain.config import keys
from openbrain.config.presets import PRESETS
from openbrain.config.settings import Model, Owner, Schedule, load_settings
from openbrain.sources import registry
from tests.loopback import Reply, serve
from tests.rig import MAYA, PRIYA
from tests.services.model import ScriptedModel

pexpect = pytest.importorskip("pexpect")

UP, DOWN, ESCAPE, CTRL_C = "\x1b[A", "\x1b[B", "\x1b", "\x03"


class Wizard:
    def __init__(self, *flags, columns=250):
        self.screen = ""
        env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        env["COLUMNS"] = str(columns)
        arguments = ["-m", "openbrain", "init", *map(str, flags)]
        self._child = pexpect.spawn(
            sys.executable,
            arguments,
            env=env,
            encoding="utf-8",
            timeout=90,
            dimensions=(60, columns),
        )
        self._child.delaybeforesend = None

    def see(self, text):
        self._child.expect_exact(text)
        self.screen += self._child.before + (text if isinstance(text, str) else "")

    def press(self, question, keys):
        self.see(question)
        self._child.send(keys)
        self.see("\x1b[?2004l")  # the question has given the terminal back

    def answer(self, question, typed=""):
        self.press(question, f"{typed}\r")

    def enter(self, *questions):
        for question in questions:
            self.answer(question)

    def add(self, kind, present=0):
        self.answer("Which sources", DOWN * (1 + present + registry.kinds().index(kind)))

    def close(self):
        self._child.close(force=True)

    def end(self):
        self.see(pexpect.EOF)
        self._child.close()
        assert "Traceback" not in self.screen
        return self._child.exitstatus


WHO = ("Your name", "Your mail")
REQUEST = "Maya, can you send me the headcount plan by Friday?"
TOPICS = ("nothing", "owner", "sources", "reader", "brief", "agents", "nights", "traces")


def change(wizard, topic):
    wizard.answer("like to change", DOWN * TOPICS.index(topic))


def able(prompt):
    cited = prompt.cite("signed lease")
    loop = {"cite": cited, "direction": "i_owe", "text": "Send the signed lease"}
    return {"commitments": [loop]} if cited else None


def test_enter_alone_reads_the_mail_on_the_machine_and_ends_on_the_morning(
    fresh, machine, monkeypatch
):
    machine.has("launchctl", "pmset", "sudo", "claude", "editor")
    (Path.home() / ".cursor").mkdir()
    (Path.home() / "Vault/.obsidian").mkdir(parents=True)
    (Path.home() / "Vault/Plan.md").write_text("- [ ] Renew the passport by 2026-03-04")
    (Path.home() / "Mail").symlink_to(fresh.mailbox)
    asked = fresh.mail(PRIYA, REQUEST)
    fresh.mail(MAYA, "Sure, I'll send it tomorrow.", at="2026-03-02 10:00", reply_to=asked)
    with serve(lambda _: {}) as anywhere:
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"):
            monkeypatch.setenv(name, anywhere.url)
        for name, value in [("OPENAI_API_KEY", "k"), ("EDITOR", "editor"), ("BROWSER", "editor")]:
            monkeypatch.setenv(name, value)
        wizard = Wizard()
        wizard.enter(*WHO, "Obsidian in ~/Vault", "about right", "Connect cursor")
        wizard.see("shows this in a browser")
        wizard.see("headcount plan")
        assert wizard.end() == 0
    settings = load_settings(fresh.home)
    owner = Owner(name="Maya Lind", emails=("maya@fernway.example",), timezone="Europe/Berlin")
    assert (settings.owner, settings.model) == (owner, Model())
    assert [source.kind for source in settings.sources] == ["mail", "notes"]
    assert settings.schedule == Schedule(cron="0 2 * * *")
    assert "Priya Raman" in fresh.home.brief.read_text()
    assert not (anywhere.requests or machine.calls("editor") or machine.calls("claude"))
    assert not (settings.tracing.enabled or list((Path.home() / ".cursor").iterdir()))
    assert "bootstrap" in [call[0] for call in machine.calls("launchctl")]
    assert "LangSmith" not in wizard.screen and "━" in wizard.screen


def test_stepping_back_and_stopping_lose_nothing(fresh, machine):
    machine.has("launchctl", "pmset")
    wizard = Wizard("--no-schedule")
    wizard.answer("Your name", "Mya")
    wizard.press("Your mail", ESCAPE)
    wizard.answer("[Mya]", "Maya L")
    wizard.answer("Your mail", "nobody")
    wizard.see("is not an address")
    wizard.answer("Your mail", "m@a, m@b")
    wizard.press("Which sources", CTRL_C)
    assert wizard.end() == 130

    again = Wizard("--no-schedule", columns=60)
    change(again, "owner")
    again.enter("[Maya L]", "[m@a, m@b]", "Your time zone")
    change(again, "reader")
    again.enter("What should read", "like to change")
    assert again.end() == 0
    assert "and sends your\r\ntext nowhere." in again.screen
    settings = load_settings(fresh.home)
    assert (settings.owner.name, settings.owner.emails) == ("Maya L", ("m@a", "m@b"))
    assert settings.schedule.cron is None and machine.calls("launchctl") == []


def test_a_second_time_sets_the_schedule_and_wakes_the_mac(maya, machine):
    machine.has("launchctl", "pmset", "sudo")
    wizard = Wizard("--no-run")
    change(wizard, "nights")
    wizard.answer("When should it run", "30 3 * * 1-5")
    wizard.see("At 03:30 on Monday through Friday")
    wizard.enter("Wake it at 03:28", "sum up your day", "like to change")
    assert wizard.end() == 0
    assert load_settings(maya.home).schedule == Schedule(cron="30 3 * * 1-5", wake=True)
    assert "bootstrap" in [call[0] for call in machine.calls("launchctl")]


def test_a_model_is_tested_on_a_sample_and_estimated_before_its_first_run(maya):
    maya.mail(PRIYA, REQUEST)
    model = ScriptedModel()

    def endpoint(request):
        if request.method == "GET":
            return {"data": [{"id": "small"}]}
        right = request.headers["Authorization"] == "Bearer right-key"
        return model(request) if right else Reply({"error": {"message": "No"}}, 401)

    with serve(endpoint) as server:
        wizard = Wizard("--no-schedule")
        change(wizard, "reader")
        wizard.answer("What should read", UP)
        wizard.answer("Its address", f"{server.url}/v1")
        wizard.answer("[small]")
        wizard.see(f"go to the server on this machine at {server.url}")
        wizard.answer("API key", "wrong-key")
        wizard.enter("a monthly cap")
        wizard.see("answered 401")
        wizard.enter("What now", "What should read", "Its address", "[small]")
        wizard.answer("API key", "right-key")
        wizard.answer("a monthly cap", "y")
        wizard.enter("language", "Context size", "one reply", "effort")
        wizard.answer("tokens sent", "10")
        wizard.enter("tokens received", "in a month", "in one run")
        wizard.see("missed the request in a sample mail. Choose a larger model")
        model.script = able
        wizard.answer("What now", DOWN)
        wizard.see("found the request")
        wizard.enter("like to change")
        wizard.see("Items to read: 1. Roughly")
        assert len(model.prompts) == 2 and "headcount" not in model.prompts[1].text
        wizard.enter("Start now")
        wizard.see("Items read: 1.")
        wizard.close()
    assert "headcount" in model.prompts[2].text
    assert model.prompts[1].body["response_format"] == model.prompts[2].body["response_format"]
    assert keys.stored_key(load_settings(maya.home).model, maya.home) == "right-key"
    assert "right-key" not in wizard.screen


def test_mail_goes_to_gemini_only_after_a_typed_yes(maya):
    by_flag = Wizard("--no-schedule", "--no-run", "--preset", "gemini")
    by_flag.see("Google trains on what it is sent")
    by_flag.enter("Send your mail to Google Gemini?")
    assert by_flag.end() == 2

    by_menu = Wizard("--no-schedule", "--no-run")
    change(by_menu, "reader")
    by_menu.answer("What should read", DOWN * (1 + list(PRESETS).index("gemini")))
    by_menu.enter("The model's name", "Send your mail to Google Gemini?", "What should read")
    by_menu.enter("like to change")
    assert by_menu.end() == 0
    assert load_settings(maya.home).model == Model()


def test_gmail_offers_the_app_password_and_queries_need_approval(maya, machine, monkeypatch):
    maya.configure(sources=())
    editor = machine.folder / "editor"
    editor.write_text("#!/bin/sh\nprintf '## What matters\\nSQLite. The Atlas launch.' > \"$1\"")
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", "editor")
    with serve(lambda _: Reply({}, 404)) as searxng:
        wizard = Wizard("--no-schedule", "--no-run")
        change(wizard, "brief")
        change(wizard, "sources")
        wizard.add("gmail")
        wizard.answer("An app password: about 2 minutes")
        wizard.press("[maya@fernway.example]", ESCAPE)
        wizard.add("web")
        wizard.answer("Search with", UP)
        wizard.answer("Its address", searxng.url)
        wizard.answer("come from your brief", " ")
        wizard.answer("Queries of your own", "CRDTs")
        wizard.see("Failed")
        wizard.answer("What about web", UP * 2)
        wizard.enter("Search with", "Its address", "come from your brief", "Queries of your own")
        wizard.answer("Other options", "max_results=3")
        wizard.answer("Another goal", "Only work")
        wizard.enter("What about web", "Which sources", "like to change")
        assert wizard.end() == 0
    [web] = load_settings(maya.home).sources
    chosen = {"provider": "searxng", "base_url": searxng.url, "max_results": "3"}
    assert (web.options, web.goal) == (chosen | {"queries": "CRDTs, SQLite"}, "Only work")
    assert searxng.requests and not any("Atlas" in request.target for request in searxng.requests)
