"""A small brain whose entries do not depend on any reader."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import lxml.html

from openbrain.actions import project_edits
from openbrain.actions.editing import editing
from openbrain.archive.runs import RefusalRecord, Usage
from openbrain.config.settings import Model
from openbrain.llm.budget import Budget
from openbrain.readers.registry import chat_for
from openbrain.run import summaries
from openbrain.sources.item import Genre, Item, Person
from openbrain.wiki import layout
from openbrain.wiki.entries import Direction, Entry, Evidence, Party
from openbrain.wiki.history import run_action
from openbrain.wiki.people import People
from tests.loopback import serve
from tests.services.model import ScriptedModel

PLAN, TEST, QUESTION = "c-plan234567", "c-test234567", "q-which23456"
ASK = "I need your Q2 headcount plan by Tuesday."
PRIYA = Person("priya@fernway.example", "Priya Raman")
TOM = Person("tom@fernway.example", "Tom Okafor")
SUMMARY = "Atlas will use Postgres."
GMAIL = "https://mail.google.com/mail/u/0/#all/18c"
PAGES = (
    "/",
    "/loops",
    "/questions",
    "/projects",
    "/people",
    "/wiki",
    "/wiki/commitments.md",
    "/history/commitments.md",
    "/edit/commitments.md",
    "/search?q=headcount",
    "/graph",
    "/runs",
)


def cite(workspace, text, quote=None, **fields):
    """Store an item, and return evidence from it."""
    at = datetime.fromisoformat("2026-03-02T09:00+01:00")
    item = Item(**{"kind": "mail", "key": text, "at": at, "text": text, "author": PRIYA} | fields)
    workspace.archive.items.add("mail", item, at)
    [stored] = workspace.archive.items.versions(item)
    workspace.archive.queue.finish([stored.id])
    return Evidence(at.date(), "Priya Raman", quote or text, stored.ref)


def put(maya, text, said, *, id="c-other23456", item=None, **fields):
    """Add an entry that cites a new item, and return the item's ref."""
    with maya.open() as workspace, editing(workspace, "Add an entry") as draft:
        evidence = cite(workspace, said, **(item or {}))
        _add(draft, id, text, evidence, **fields)
    return evidence.ref


def change(maya, name, **fields):
    with maya.open() as workspace, editing(workspace, "Change an entry") as draft:
        draft.put(replace(draft.get(name), **fields))


def _add(draft, id, text, evidence, page=layout.COMMITMENTS, **fields):
    draft.put(layout.filed(Entry(id=id, text=text, page=page, evidence=(evidence,), **fields)))


def fill(maya):
    with maya.open() as workspace:
        runs, now = workspace.archive.runs, workspace.settings.now()
        run = runs.start(now)
        wrapped = f"Hi Maya,\n\n{ASK.replace(' plan', chr(10) + 'plan')} Thanks!"
        asked = cite(workspace, wrapped, ASK, title="Headcount", url=GMAIL, cc=(TOM,))
        promised = cite(workspace, "I'll run the Atlas load test.", author=TOM, title="Atlas")
        posted = cite(workspace, "SQLite 4 is out.", kind="feed", genre=Genre.FEED)
        with editing(workspace, "Read mail", action=run_action(run)) as draft:
            priya, tom = (
                Party(p.name, p.address, People(draft).ensure_page(p)) for p in (PRIYA, TOM)
            )
            draft.page("projects/atlas.md", "Atlas")
            add, day = partial(_add, draft), now.date()
            add(PLAN, "Send the headcount plan", asked, party=priya, due=day)
            add(TEST, "Run the load test", promised, party=tom, direction=Direction.OWED_TO_ME)
            add(QUESTION, "Which team is it for?", asked, page=layout.QUESTIONS, on=day)
            add("r-news234567", "A new SQLite", posted, page="sources/mail.md", on=day)
        runs.spend(run, "mail", Usage(tokens=12_345))
        runs.refuse(
            run, RefusalRecord("mail", asked.ref, "Priya is the CEO", "no sentence says so")
        )
        runs.finish(run, now, True)


def add_projects(maya):
    """Give Atlas three threads and a model's summary, and start Borealis with one."""
    with maya.open() as workspace:
        for title, text in (
            ("Atlas database", "We have decided that Atlas will use Postgres."),
            ("Atlas budget", "The Atlas budget was approved on Monday."),
            ("Borealis kickoff", "Borealis starts in April with two engineers."),
        ):
            cite(workspace, text, title=title, to=(Person("maya@fernway.example", "Maya Lind"),))
        project_edits.create(workspace, "Borealis")

    def summarise(prompt):
        return {"sentences": [{"cite": prompt.cite("Postgres"), "text": SUMMARY}]}

    with serve(ScriptedModel(summarise)) as server:
        maya.use_model(server.url)
        with maya.open() as workspace:
            settings, runs = workspace.settings, workspace.archive.runs
            summaries.write(workspace, chat_for(workspace, Budget(settings, runs, runs.last().id)))
    maya.configure(model=Model())


def html(response):
    return lxml.html.fromstring(response.text)


def text_of(response, path="//main"):
    return " ".join(" ".join(part.text_content() for part in html(response).xpath(path)).split())
