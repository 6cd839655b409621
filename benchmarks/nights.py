"""Sixty nights of invented mail, notes, meetings and feeds, through the real pipeline.

    python -m benchmarks.nights [--builtin] [--nights 60] [--keep FOLDER]

It prints the length of the main pages and the tokens of each night. A scripted endpoint stands in
for the model, so tokens are a quarter of the bytes sent and received, and say nothing of how well a
model reads. The owner is a lax one: a tenth of the loops are never closed, and on Fridays they
drop what `review` offers. Nothing else is tidied by hand.
"""

import argparse
import json
import os
import random
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean

from openbrain import Brain
from openbrain.actions.create import create
from openbrain.actions.review import Verdict, decide, loops_to_review
from openbrain.config.home import Home
from openbrain.config.settings import Model, Owner, Search, Settings, Source
from openbrain.workspace import open_workspace
from tests.loopback import serve
from tests.services.model import Prompt, ScriptedModel

START = date(2026, 3, 2)
ME = "Maya Lind"
PEOPLE = ("Priya Raman", "Tom Okafor", "Ines Duarte", "Jonas Weber", "Aiko Mori", "Leo Castell")
PROJECTS = ("Atlas", "Borealis", "Cinder", "Dovetail")
AREAS = (
    *("pricing", "hiring", "security", "onboarding", "latency", "support", "billing", "privacy"),
    *("vendor", "training", "storage", "partner", "mobile", "analytics", "migration"),
)
PAPERS = ("plan", "budget", "report", "checklist", "forecast", "proposal", "audit", "slides")
CHOICES = ("Postgres", "Kafka", "Terraform", "Grafana", "Stripe", "Redis", "Figma", "Sentry")
NEWS = ("vector databases", "incident reviews", "sourdough", "electric bikes", "feature flags")
PAGES = (
    *("today.md", "commitments.md", "open-questions.md", "personal-logistics.md", "themes.md"),
    *("index.md", "sources/feed.md", "people/priya-raman.md", "projects/atlas.md"),
)


def address(name: str) -> str:
    return f"{name.split()[0].lower()}@fernway.example"


class Life:
    """Writes one day at a time into the folders that the sources read."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._random, self._mails = folder, random.Random(1), 0
        self._later = defaultdict[date, list[Callable[[date], object]]](list)
        self._things = [" ".join(pair) for pair in product(AREAS, PAPERS)]
        self._random.shuffle(self._things)
        for name in ("mail/inbox", "mail/sent", "notes", "calendar", "feed"):
            (folder / name).mkdir(parents=True)

    def live(self, day: date) -> None:
        pick, number = self._random.choice, (day - START).days
        # Each project has its weeks, so that themes rise and fade.
        project = PROJECTS[(number // 20 + pick((0, 0, 1))) % len(PROJECTS)]
        for step in self._later.pop(day, []):
            step(day)
        self._feed(day)
        self._mail("Deals", ME, "Offers", "Half price this week.", day, bulk=True)
        if day.weekday() > 4:
            return
        self._request(pick(PEOPLE), ME, project, day)
        self._request(ME, pick(PEOPLE), project, day)
        self._meeting(pick(PEOPLE), project, day)
        launch = day + timedelta(days=45)
        news = (
            f"We decided to use {pick(CHOICES)} for {pick(AREAS)} in {project}.",
            f"The {project} launch is now planned for {launch:%B} {launch.day}.",
            f"I keep hearing about {pick(NEWS[:2])} from the {project} team.",
        )
        self._mail(pick(PEOPLE), ME, f"{project} news", news[number % 3], day)
        if day.weekday() == 0:
            when = day + timedelta(days=10)
            text = f"Your appointment is confirmed for {when:%B} {when.day} at 10:00."
            self._mail("Harbour Clinic", ME, "Your appointment", text, day, bulk=True)
            self._note(project, day)

    def _request(self, asker: str, asked: str, project: str, day: date) -> None:
        thing = f"{project} {self._things[self._mails % len(self._things)]}"
        due = day + timedelta(days=self._random.randint(2, 9))
        text = f"Could you send me the {thing} by {due:%B} {due.day}?"
        first = self._mail(asker, asked, thing, text, day)
        if self._random.random() < 0.9:
            done = f"Here is the {thing}, attached."
            reply = partial(self._mail, asked, asker, f"Re: {thing}", done, answers=first)
            self._later[due + timedelta(days=self._random.randint(-1, 2))].append(reply)

    def _mail(
        self,
        by: str,
        to: str,
        subject: str,
        text: str,
        day: date,
        answers: str = "",
        bulk: bool = False,
    ) -> str:
        self._mails += 1
        message, name = EmailMessage(), f"<{self._mails}@mail.example>"
        sender = f"no-reply@{by.split()[0].lower()}.example" if bulk else address(by)
        message["From"], message["To"] = f"{by} <{sender}>", f"{to} <{address(to)}>"
        message["Date"] = format_datetime(_at(day, 9) + timedelta(minutes=self._mails % 400))
        message["Subject"], message["Message-ID"] = subject, name
        if answers:
            message["In-Reply-To"] = answers
        if bulk:
            message["Precedence"] = "bulk"
        message.set_content(text)
        box = "sent" if by == ME else "inbox"
        (self._folder / "mail" / box / f"{self._mails}.eml").write_bytes(bytes(message))
        return name

    def _note(self, project: str, day: date) -> None:
        """A to-do that is ticked three days later."""
        file, area = self._folder / "notes" / f"{day}.md", self._random.choice(AREAS)

        def write(mark: str, when: date) -> None:
            text = (
                f"# Week of {day}\n\nRead about {NEWS[0]}.\n\n- [{mark}] Outline {project} {area}\n"
            )
            file.write_text(text, encoding="utf-8")
            os.utime(file, (_at(when, 12).timestamp(),) * 2)

        write(" ", day)
        self._later[day + timedelta(days=3)].append(partial(write, "x"))

    def _meeting(self, person: str, project: str, day: date) -> None:
        start = f"{day + timedelta(days=1):%Y%m%d}"
        lines = (
            *("BEGIN:VCALENDAR", "VERSION:2.0", "BEGIN:VEVENT", f"UID:{day}@fernway.example"),
            *(f"DTSTART:{start}T140000Z", f"DTEND:{start}T143000Z", f"SUMMARY:{project} check-in"),
            f"ORGANIZER;CN={ME}:mailto:{address(ME)}",
            f"ATTENDEE;CN={person}:mailto:{address(person)}",
            *("END:VEVENT", "END:VCALENDAR", ""),
        )
        (self._folder / "calendar" / f"{day}.ics").write_bytes("\r\n".join(lines).encode())

    def _feed(self, day: date) -> None:
        posts = [
            {
                "id": f"{day}-{number}",
                "url": f"https://blog.example/{day}-{number}",
                "title": f"What {self._random.choice(AREAS)} taught us about {topic}",
                "content_text": f"A year with {topic}.",
                "date_published": _at(day, 8).isoformat(),
            }
            for number, topic in enumerate(self._random.sample(NEWS, 4))
        ]
        feed = {"version": "https://jsonfeed.org/version/1.1", "title": "Blog", "items": posts}
        (self._folder / "feed" / "blog.json").write_text(json.dumps(feed), encoding="utf-8")


def read(prompt: Prompt) -> dict[str, object] | None:
    """Stands in for a model by knowing the sentences that `Life` writes."""
    if "Subject: " in prompt.text:
        facts = list(prompt.sentences.items())[:2]
        return {"sentences": [{"cite": [n], "text": t.rpartition(" (")[0]} for n, t in facts]}
    reply = defaultdict[str, list[dict[str, object]]](list)
    for header, lines in re.findall(r"(?m)^### (.*)\n((?:\[\d+\] .*\n?)+)", prompt.text):
        for number, text in re.findall(r"\[(\d+)\] (.*)", lines):
            if proposed := _proposal(prompt, header, text):
                reply[proposed[0]].append({"cite": [int(number)], **proposed[1]})
    return dict(reply) or None


def _proposal(prompt: Prompt, header: str, text: str) -> tuple[str, dict[str, object]] | None:
    def in_wiki(words: str) -> str:
        found = re.search(rf"(?m)^([a-z]-\w+) .*{re.escape(words)}(?!.*closed)", prompt.text)
        return found[1] if found else ""

    if asked := re.match(r"Could you send me (.*) (by .*)\?", text):
        direction = "owed_to_me" if "from OWNER" in header else "i_owe"
        return "commitments", {"direction": direction, "text": f"send {asked[1]}", "due": asked[2]}
    if (sent := re.match(r"Here is (.*),", text)) and in_wiki(sent[1]):
        return "updates", {"id": in_wiki(sent[1]), "change": "done"}
    if about := re.match(r"We decided .* in (\w+)|The (\w+) launch", text):
        fact = {"about": "project", "subject": about[1] or about[2], "text": text}
        old = in_wiki(about[0]) if about[2] else ""
        return "facts", {**fact, "decision": bool(about[1]), "replaces": old}
    if booked := re.match(r"Your appointment is confirmed for (.*) at", text):
        return "logistics", {"text": "Appointment at Harbour Clinic", "when": booked[1]}
    if "feed" in header and text.startswith("What"):
        return "finds", {"why": f"it is about {text.rpartition(' about ')[2]}"}
    return None


def _at(day: date, hour: int) -> datetime:
    return datetime(day.year, day.month, day.day, hour, tzinfo=UTC)


def replay(folder: Path, model: Model, nights: int) -> None:
    life, home = Life(folder), Home(folder / "home")
    goals = {"feed": f"Keep posts on {NEWS[0]} and {NEWS[1]}."}
    sources = tuple(
        Source(name=kind, kind=kind, goal=goals.get(kind, ""), options={"path": str(folder / kind)})
        for kind in ("mail", "notes", "calendar", "feed")
    )
    owner = Owner(name=ME, emails=(address(ME),))
    os.environ["OPENBRAIN_NOW"] = _at(START, 2).isoformat()
    create(home, Settings(owner=owner, model=model, sources=sources, search=Search(encoder="none")))
    names = [Path(page).stem.split("-")[-1] for page in PAGES]
    print("night", *(f"{name:>11}" for name in names), " tokens", "seconds")
    tokens = []
    for night in range(1, nights + 1):
        day = START + timedelta(days=night)
        life.live(day - timedelta(days=1))
        os.environ["OPENBRAIN_NOW"] = _at(day, 2).isoformat()
        started = time.perf_counter()
        report = Brain(home.path).run()
        seconds = time.perf_counter() - started
        if not report.ok:
            raise SystemExit(f"Night {night} failed: {report}")
        tokens.append(sum(source.tokens for source in report.sources))
        lengths = (f"{_lines(home.wiki / page):11}" for page in PAGES)
        print(f"{night:5}", *lengths, f"{tokens[-1]:7} {seconds:7.2f}")
        with open_workspace(home.path) as workspace:
            for entry in loops_to_review(workspace) if day.weekday() == 4 else ():
                decide(workspace, entry.id, Verdict.DROP)
    weeks = (fmean(tokens[at : at + 7]) for at in range(0, len(tokens) - 6, 7))
    print("Tokens a night, by week:", *(f"{week:.0f}" for week in weeks))


def _lines(page: Path) -> int:
    return page.read_bytes().count(b"\n") if page.exists() else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--builtin", action="store_true", help="use the built-in reader")
    parser.add_argument("--nights", type=int, default=60)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the brain")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, serve(ScriptedModel(read)) as server:
        scripted = Model(name="openai:scripted", base_url=f"{server.url}/v1")
        replay(
            options.keep or Path(scratch), Model() if options.builtin else scripted, options.nights
        )


if __name__ == "__main__":
    main()
