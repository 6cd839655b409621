"""A real brain in a throwaway home, with a mailbox and notes to write to."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime
from unittest import mock

from msgspec.structs import replace

from openbrain import Brain, cli
from openbrain.actions.create import create
from openbrain.config.home import Home
from openbrain.config.settings import (
    Model,
    Owner,
    Search,
    Settings,
    Source,
    load_settings,
    save_settings,
)
from openbrain.workspace import open_workspace

MAYA = "Maya Lind <maya@fernway.example>"
PRIYA = "Priya Raman <priya@fernway.example>"
TOM = "Tom Okafor <tom@fernway.example>"
STRANGER = "Sam Vale <sam@elsewhere.example>"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Rig:
    """Maya's brain. The clock starts at 02:00 on Tuesday 3 March 2026, in Berlin."""

    def __init__(self, folder, monkeypatch):
        self._monkeypatch = monkeypatch
        self.home = Home(folder / "home")
        self.wiki = self.home.wiki
        self.mailbox, self.notes = folder / "mailbox", folder / "notes"
        for made in (self.mailbox / "inbox", self.mailbox / "sent", self.notes):
            made.mkdir(parents=True)
        self._mails = 0
        monkeypatch.setenv("OPENBRAIN_HOME", str(self.home.path))
        self.at("2026-03-03")
        owner = Owner(name="Maya Lind", emails=("maya@fernway.example",), timezone="Europe/Berlin")
        mail = Source(name="mail", kind="mail", options={"path": str(self.mailbox)})
        create(self.home, Settings(owner=owner, sources=(mail,), search=Search(encoder="none")))
        self.brain = Brain(self.home.path)

    def at(self, day, time="02:00"):
        self._monkeypatch.setenv("OPENBRAIN_NOW", f"{day}T{time}:00+01:00")

    def configure(self, **sections):
        save_settings(self.home, replace(load_settings(self.home), **sections))

    def use_model(self, url, **settings):
        self.configure(model=Model(name="openai:scripted", base_url=f"{url}/v1", **settings))

    def add_source(self, kind, name=None, goal="", **options):
        options = {key: str(value) for key, value in options.items()}
        added = Source(name=name or kind, kind=kind, goal=goal, options=options)
        self.configure(sources=(*load_settings(self.home).sources, added))

    def mail(self, sender, text, subject="Plan", at="2026-03-02 09:00", to=None, **more):
        """Write a message. `more` takes `folder`, `reply_to` (a result), `file` and headers."""
        self._mails += 1
        folder = more.pop("folder", "sent" if sender == MAYA else "inbox")
        file = more.pop("file", None)
        message = EmailMessage()
        message["From"], message["To"] = sender, to or (PRIYA if sender == MAYA else MAYA)
        message["Date"] = format_datetime(datetime.fromisoformat(f"{at}+01:00"))
        message["Message-ID"] = f"<{self._mails}@mail.example>"
        if earlier := more.pop("reply_to", None):
            message["In-Reply-To"] = earlier["Message-ID"]
            subject = f"Re: {earlier['Subject']}"
        message["Subject"] = subject
        for name, value in more.items():
            message[name.replace("_", "-")] = value
        message.set_content(text)
        if file:
            message.add_attachment(b"\0", "application", "octet-stream", filename=file)
        (self.mailbox / folder / f"{self._mails}.eml").write_bytes(bytes(message))
        return message

    def note(self, name, text, at="2026-03-02 12:00"):
        if not any(source.kind == "notes" for source in load_settings(self.home).sources):
            self.add_source("notes", path=self.notes)
        (self.notes / name).write_text(text, encoding="utf-8")
        os.utime(self.notes / name, (datetime.fromisoformat(f"{at}+01:00").timestamp(),) * 2)

    def run(self, **options):
        report = self.brain.run(**options)
        assert report.ok, (report.errors, [source.error for source in report.sources])
        return report

    def cli(self, *arguments, stdin=""):
        """The command line, in this process."""
        out, err = io.StringIO(), io.StringIO()
        typed = mock.patch.multiple(
            sys, argv=["openbrain", *map(str, arguments)], stdin=io.StringIO(stdin)
        )
        with typed, redirect_stdout(out), redirect_stderr(err):
            try:
                cli.main()
            except SystemExit as stop:
                return Result(stop.code or 0, out.getvalue(), err.getvalue())
        raise AssertionError("the command line always exits")

    def open(self):
        return open_workspace(self.home.path)

    def page(self, path="commitments.md"):
        return (self.wiki / path).read_bytes().decode()

    def write(self, path, text):
        (self.wiki / path).parent.mkdir(exist_ok=True)
        (self.wiki / path).write_bytes(text.encode())

    def edit(self, old, new, path="commitments.md"):
        """A hand edit."""
        assert old in self.page(path), self.page(path)
        self.write(path, self.page(path).replace(old, new, 1))

    def pages(self):
        paths = (file.relative_to(self.wiki).as_posix() for file in self.wiki.rglob("*.md"))
        return {path: self.page(path) for path in sorted(paths)}

    def git(self, *arguments):
        command = ["git", "-C", self.wiki, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout
