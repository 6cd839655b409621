"""Nights over the hosted services, each through its real client library."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.loopback import serve
from tests.services import notion, oauth, web
from tests.services.gmail import FakeGmail
from tests.services.hackernews import hackernews
from tests.services.x import FakeX

YESTERDAY = datetime(2026, 3, 9, 8, tzinfo=UTC)


@pytest.fixture
def services(maya):
    """Five fakes, and `add(kind)` to make one a source as its owner would."""
    maya.at("2026-03-10")
    maya.configure(sources=())
    with ExitStack() as stack:
        fakes = SimpleNamespace(gmail=FakeGmail(), x=FakeX())
        fakes.notion = stack.enter_context(notion.FakeNotion().serve())
        fakes.hackernews = stack.enter_context(hackernews())
        fakes.web = stack.enter_context(web.web())
        servers = {
            kind: stack.enter_context(serve(getattr(fakes, kind))) for kind in ("gmail", "x")
        }
        options = {kind: {"base_url": server.url} for kind, server in servers.items()} | {
            "notion": {"base_url": fakes.notion.url},
            "hackernews": fakes.hackernews.options,
            "web": fakes.web.options | {"queries": "sqlite replication"},
        }
        tokens = {"notion": notion.TOKEN, "gmail": oauth.TOKEN, "x": oauth.TOKEN, "web": web.KEY}

        def add(kind, *more):
            settings = [f"--set={key}={value}" for key, value in options[kind].items()]
            assert maya.cli("source", "add", kind, *settings, *more).code == 0
            if kind in tokens:
                assert (
                    maya.cli("source", "auth", kind, "--token-stdin", stdin=tokens[kind]).code == 0
                )

        fakes.add = add
        yield fakes


def test_a_night_over_five_sources_and_notion_closes_a_promise_made_in_gmail(maya, services):
    maya.home.brief.write_text("## What matters\nSQLite\n\n## Ignore\n- crypto\n")
    for kind in ("notion", "gmail", "x", "hackernews", "web"):
        services.add(kind)
    services.gmail.send("I'll send you the Q2 headcount plan by Friday.", at=YESTERDAY)
    services.notion.put("Week", "- [x] Send Priya the Q2 headcount plan")
    services.x.add("A long read on bread", "bookmarks")
    services.x.add("Nothing much", "timeline")
    for title in (
        "SQLite 4 is out",
        "SQLite for crypto wallets",
        *(f"Story {n}" for n in range(20)),
    ):
        services.hackernews.story(title, YESTERDAY, url=f"https://news.example/{len(title)}")
    services.web.result("Replication in practice", "How we replicate.")

    report = maya.run()

    assert [source.name for source in report.sources] == [
        "notion",
        "gmail",
        "x",
        "hackernews",
        "web",
    ]
    [promise] = maya.brain.commitments(all=True)
    assert promise.status == "done"
    assert [receipt.item.partition(":")[0] for receipt in promise.evidence] == ["mail", "notion"]
    found = sorted(change.text for change in report.changes if change.verb == "found")
    assert [text[:20] for text in found] == [
        "A long read on bread",
        "Replication in pract",
        "SQLite 4 is out",
    ]
    assert "[link](https://news.example/15)" in maya.page("sources/hackernews.md")
    assert "mentions sqlite" in maya.page("sources/hackernews.md")
    assert report.sources[2].cost > 0
    assert maya.brain.recall("Story 17", source="hackernews")
    pages = maya.pages()
    assert (maya.run().changes, maya.pages()) == ([], pages)
    stored = b"".join(
        f.read_bytes() for f in maya.home.path.rglob("*") if f.is_file() and f.name != "secrets"
    )
    assert notion.TOKEN.encode() not in stored


def test_a_ticked_to_do_closes_and_a_trashed_mail_keeps_its_receipt(maya, services):
    services.add("notion")
    services.add("gmail")
    page = services.notion.put("Week", "- [ ] Book the venue")
    mail = services.gmail.add("Could you approve the budget by Thursday?")
    maya.run()
    services.notion.edit(page, "- [x] Book the venue")
    services.gmail.label(mail, "TRASH")
    maya.run()
    found = {c.text: (c.status, c.evidence[0].quote) for c in maya.brain.commitments(all=True)}
    assert found == {
        "Book the venue": ("done", "Book the venue"),
        "Approve the budget (Plans)": ("open", "Could you approve the budget by Thursday?"),
    }


def test_a_revoked_token_fails_its_source_with_the_command_that_repairs_it(maya, services):
    services.add("notion")
    services.add("gmail")
    services.gmail.add("Could you approve the budget by Thursday?")
    maya.cli("source", "auth", "notion", "--token-stdin", stdin="ntn_revoked")
    result = maya.cli("run")
    assert (result.code, "openbrain source auth notion" in result.err) == (1, True)
    assert len(maya.brain.commitments()) == 1


def test_since_reaches_past_the_first_window_and_nothing_is_read_twice(maya, services):
    services.add("gmail")
    services.gmail.add("Old news.", at=YESTERDAY - timedelta(days=90))
    services.gmail.add("New news.")
    assert maya.run().sources[0].read == 1
    assert maya.run(since=datetime(2025, 1, 1, tzinfo=UTC).date()).sources[0].read == 1


def test_exploring_notion_follows_leads_and_a_quiet_night_does_not(maya, services, model):
    services.add("notion", "--goal", "the Atlas launch")
    long_ago = YESTERDAY - timedelta(days=400)
    services.notion.put("Atlas charter", "Atlas will launch in Germany.", at=long_ago)

    def script(prompt):
        if "explore" in prompt.messages[0]:
            return {"open": ["lead1", "made-up"]} if prompt.turn else {"search": ["Atlas"]}
        fact = {"about": "project", "subject": "Atlas", "text": "Atlas will launch in Germany"}
        return {"facts": [fact | {"cite": prompt.cite("Germany")}]}

    model.script = script
    maya.run()
    assert "Atlas will launch in Germany" in maya.page("projects/atlas.md")
    calls = len(model.prompts)
    maya.run()
    assert len(model.prompts) == calls


def test_a_public_query_holds_only_the_owners_words(maya, services, model):
    maya.add_source("mail", path=maya.mailbox)
    services.add("web", "--goal", "Local-first databases")
    maya.mail("Tom <tom@fernway.example>", "The Zanzibar merger date is unclear.")

    def script(prompt):
        if "explore" in prompt.messages[0]:
            assert "Zanzibar" not in prompt.text
            return {"search": ["databases Zanzibar", "LOCAL-FIRST!!! databases"]}
        question = {"cite": prompt.cite("Zanzibar"), "text": "when is the Zanzibar merger?"}
        return {"questions": [question] if question["cite"] else []}

    model.script = script
    maya.run()
    queries = [request.json["query"] for request in services.web.requests]
    assert queries == ["sqlite replication", "Local-first databases"]
    assert len(maya.brain.questions()) == 1


def test_a_failure_while_exploring_fails_only_its_source(maya, services, model):
    services.add("web")
    maya.add_source("mail", path=maya.mailbox)
    maya.mail("Tom <tom@fernway.example>", "Good morning.")
    model.script = lambda prompt: "rubbish" if "explore" in prompt.messages[0] else None
    assert not maya.brain.run().ok
    assert [(bool(s.error), s.pending) for s in maya.brain.status().sources] == [
        (True, 0),
        (False, 0),
    ]


def meeting_notes(*turns):
    said = "".join(f"\t\t{turn}\n" for turn in turns)
    return (
        '<meeting-notes>\n\tOffsite <mention-date start="2026-03-02" startTime="15:00"/>\n'
        "\t<summary>\n\t\tI will book the barge by Friday.\n\t</summary>\n"
        f"\t<transcript>\n{said}\t</transcript>\n</meeting-notes>"
    )


QUOTE = "**Tom Okafor:** I will send you the vendor quote by Friday."
AGENDA = "I will send you the agenda by Thursday."


def owed(maya):
    return sorted((c.direction.value, str(c.due)) for c in maya.brain.commitments())


def test_a_transcript_in_notion_is_a_meeting_that_goes_with_its_page(maya, services):
    services.add("notion")
    page = services.notion.put("Offsite", meeting_notes(QUOTE, f"Me: {AGENDA}"))
    maya.run()
    services.notion.edit(page, f"{page.markdown}\nIt rained.")
    maya.run()
    assert owed(maya) == [("i_owe", "2026-03-05"), ("owed_to_me", "2026-03-06")]
    services.notion.edit(page, in_trash=True)
    maya.run()
    assert maya.cli("search", "vendor quote", "--source", "notion", "--json").json == []


@pytest.mark.parametrize(
    ("markdown", "by", "loops"),
    [
        (meeting_notes(QUOTE, f"Maya Lind: {AGENDA}"), notion.PRIYA, ["i_owe", "owed_to_me"]),
        (meeting_notes(QUOTE, f"Me: {AGENDA}"), notion.PRIYA, []),
        (meeting_notes(AGENDA), notion.MAYA, []),
        (
            f"```\n<transcript>\nMaya Lind: {AGENDA}\n</transcript>\n```",
            notion.PRIYA,
            ["owed_to_me"],
        ),
    ],
    ids=["named", "another's microphone", "no speakers", "typed by a colleague"],
)
def test_a_transcript_in_notion_binds_only_where_the_owner_was(maya, services, markdown, by, loops):
    services.add("notion")
    services.notion.put("Offsite", markdown, by=by)
    maya.run()
    assert [direction for direction, _ in owed(maya)] == loops
    assert maya.cli("search", "agenda", "--source", "notion", "--json").json
