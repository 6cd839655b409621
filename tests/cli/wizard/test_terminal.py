"""The wizard through a real pseudo-terminal."""

import os
import sys
from pathlib import Path

import pytest

from openbrain.config import keys
from openbrain.config.settings import Model, Owner, Schedule, load_settings
from openbrain.sources import registry
from tests.loopback import Reply, serve
from tests.rig import PRIYA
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

    def end(self):
        self.see(pexpect.EOF)
        self._child.close()
        assert "Traceback" not in self.screen
        return self._child.exitstatus


WHO = ("Your name", "Your mail", "Your time zone")
UP_TO_SOURCES = (*WHO, "What should read", "LangSmith", "your editor")


def test_enter_alone_gives_a_scheduled_brain_that_wakes_the_mac(fresh, machine, monkeypatch):
    machine.has("launchctl", "pmset", "sudo", "claude", "editor")
    (Path.home() / ".cursor").mkdir()
    with serve(lambda _: {}) as anywhere:
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"):
            monkeypatch.setenv(name, anywhere.url)
        for name, value in [("OPENAI_API_KEY", "k"), ("EDITOR", "editor"), ("BROWSER", "editor")]:
            monkeypatch.setenv(name, value)
        wizard = Wizard()
        wizard.enter(*UP_TO_SOURCES, "Which sources", "Connect cursor", "When should it run")
        wizard.enter("Wake it at 01:58", "sum up your day")
        assert wizard.end() == 0
    settings = load_settings(fresh.home)
    owner = Owner(name="Maya Lind", emails=("maya@fernway.example",), timezone="Europe/Berlin")
    assert (settings.owner, settings.model) == (owner, Model())
    assert settings.schedule == Schedule(cron="0 2 * * *", wake=True)
    assert not (anywhere.requests or machine.calls("editor") or machine.calls("claude"))
    assert not (settings.tracing.enabled or list((Path.home() / ".cursor").iterdir()))
    assert "bootstrap" in [call[0] for call in machine.calls("launchctl")]
    for offered in ("Claude Code", "OpenAI: a key was found", "At 02:00", *registry.kinds()):
        assert offered in wizard.screen
    assert fresh.cli("run").code == 0


def test_stepping_back_and_stopping_lose_nothing(fresh, machine):
    machine.has("launchctl", "pmset")
    wizard = Wizard("--no-schedule")
    wizard.answer("Your name", "Mya")
    wizard.press("Your mail", ESCAPE)
    wizard.answer("[Mya]", "Maya L")
    wizard.answer("Your mail", "nobody")
    wizard.see("is not an address")
    wizard.answer("Your mail", "m@a, m@b")
    wizard.press("Your time zone", CTRL_C)
    assert wizard.end() == 130

    again = Wizard("--no-schedule", columns=60)
    again.enter("[Maya L]", "[m@a, m@b]", *UP_TO_SOURCES[2:], "Which sources")
    assert again.end() == 0
    assert "and sends your\r\ntext nowhere." in again.screen
    settings = load_settings(fresh.home)
    assert (settings.owner.name, settings.owner.emails) == ("Maya L", ("m@a", "m@b"))
    assert settings.schedule.cron is None and machine.calls("launchctl") == []


def test_a_model_a_source_an_estimate_and_a_first_run_before_the_job(fresh, machine):
    machine.has("systemctl", "loginctl")
    fresh.mail(PRIYA, "Maya, can you send me the headcount plan by Friday?")
    installed_at_call = []

    @ScriptedModel
    def model(prompt):
        installed_at_call.append((machine.folder / "calls").exists())
        return {"ready": True} if "ready" in prompt.text else None

    def endpoint(request):
        if request.method == "GET":
            return {"data": [{"id": "small"}]}
        right = request.headers["Authorization"] == "Bearer right-key"
        return model(request) if right else Reply({"error": {"message": "No"}}, 401)

    with serve(endpoint) as server:
        wizard = Wizard()
        wizard.enter(*WHO)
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
        wizard.see("openai:small answered in")
        wizard.enter("LangSmith", "your editor")
        wizard.add("mail")
        wizard.answer("folder of mail", "~/no-such-folder")
        wizard.see("There is nothing at")
        wizard.answer("folder of mail", f"'{fresh.mailbox}'")
        wizard.answer("Another goal", "Only work")
        wizard.enter("Which sources")
        wizard.answer("When should it run", "30 3 * * 1-5")
        wizard.see("At 03:30 on Monday through Friday")
        wizard.enter("sum up your day", "Fetch now")
        wizard.see("Items to read: 1. Roughly 1,600 tokens, $0.02")
        assert len(model.prompts) == 1
        wizard.enter("first run now")
        assert wizard.end() == 0
    settings = load_settings(fresh.home)
    assert "Only work" in model.prompts[1].text and "headcount" in model.prompts[1].text
    assert installed_at_call == [False, False] and machine.calls("systemctl")
    assert keys.stored_key(settings.model, fresh.home) == "right-key"
    assert "right-key" not in wizard.screen


def test_gmail_offers_the_app_password_and_queries_need_approval(fresh, machine, monkeypatch):
    editor = machine.folder / "editor"
    editor.write_text("#!/bin/sh\nprintf '## What matters\\nSQLite. The Atlas launch.' > \"$1\"")
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", "editor")
    with serve(lambda _: Reply({}, 404)) as searxng:
        wizard = Wizard("--no-schedule", "--no-run")
        wizard.enter(*UP_TO_SOURCES[:-1])
        wizard.answer("your editor", "y")
        wizard.add("gmail")
        wizard.answer("An app password: about 2 minutes")
        wizard.answer("[maya@fernway.example]")
        wizard.press("[imap.gmail.com]", ESCAPE)
        wizard.add("web")
        wizard.answer("Search with", UP)
        wizard.answer("Its address", searxng.url)
        wizard.answer("come from your brief", " ")
        wizard.answer("Queries of your own", "CRDTs")
        wizard.answer("Other options", "max_results=3")
        wizard.enter("Another goal")
        wizard.see("Failed")
        wizard.enter("What about web", "Which sources")
        assert wizard.end() == 0
    [web] = load_settings(fresh.home).sources
    chosen = {"provider": "searxng", "base_url": searxng.url, "max_results": "3"}
    assert web.options == chosen | {"queries": "CRDTs, SQLite"}
    assert searxng.requests and not any("Atlas" in request.target for request in searxng.requests)
