"""Every kind of source as its owner meets it: added, signed in, tested and run by command."""

import json
import os
import subprocess
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage

import pytest
from imapclient import IMAPClient

from tests.connectors import dovecot
from tests.loopback import Reply, serve
from tests.services import mcp_server, plain
from tests.services.waits import waits  # noqa: F401
from tests.shared import DATA, needs_data
from tests.sources.letters import pdf, word

MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)
PROMISE = "I'll send you the Q2 headcount plan by Friday."
REQUEST = "Could you approve the budget by Thursday?"
BOTH = {("promised", "2026-03-06", "open"), ("asked", "2026-03-05", "open")}
HOSTED = {
    plain.Gmail: "gmail",
    plain.Notion: "notion",
    plain.X: "x",
    plain.Slack: "slack",
    plain.HackerNews: "hackernews",
    plain.Algolia: "hackernews",
    plain.Tavily: "web",
    plain.Searxng: "web",
    plain.Feed: "feed",
    plain.GoogleCalendar: "calendar",
}


class Owner:
    """Maya at the command line, with one source."""

    def __init__(self, rig, stack):
        self.rig, self._stack = rig, stack
        rig.configure(sources=())

    def does(self, *arguments, stdin=""):
        result = self.rig.cli(*arguments, stdin=stdin)
        assert result.code == 0, result.out + result.err
        return result

    def adds(self, kind, token="", **options):
        self.does("source", "add", kind, *(f"--set={k}={v}" for k, v in options.items()))
        if token:
            self.does("source", "auth", kind, "--token-stdin", stdin=f"{token}\r\n")

    def hosts(self, service):
        fake = service()
        self.server = self._stack.enter_context(serve(fake))
        token = plain.TOKEN * fake.needs_token
        self.adds(HOSTED[service], token, **fake.settings(self.server.url))
        return fake

    def runs(self, *arguments):
        """The source's status after a test and a run."""
        self.does("source", "test")
        self.does("run", *arguments)
        [status] = self.does("status", "--json").json["sources"]
        assert (status["pending"], status["error"]) == (0, None)
        return status

    def finds(self, query):
        return self.does("search", query, "--json").json

    def loops(self):
        found = self.does("commitments", "--all", "--json").json
        return {(each["basis"], each["due"], each["status"]) for each in found}


@pytest.fixture
def owner(maya):
    with ExitStack() as stack:
        yield Owner(maya, stack)


@pytest.mark.parametrize("service", HOSTED)
def test_a_plain_service_is_read_through_a_rate_limit_and_twenty_days_away(owner, service, waits):  # noqa: F811
    fake = owner.hosts(service)
    for hour, bird in enumerate(("Herons", "Egrets", "Storks")):
        fake.say(f"{bird} wade", MONDAY + timedelta(hours=hour))
    assert owner.runs()["items"] == 3

    for day, bird in enumerate(("Avocets", "Curlews", "Godwits"), start=2):
        fake.say(f"{bird} wade", MONDAY + timedelta(days=day))
    owner.rig.at("2026-03-23")
    fake.oldest_history = 6
    fake.failures = [Reply({}, 429, {"Retry-After": "7"}), Reply(b"<html>Bad gateway", 502)]
    owner.does("run")
    assert waits[0] == 7
    status = owner.runs()
    assert (status["items"], status["skipped"]) == (6, 0)
    assert owner.finds("Avocets")


@pytest.mark.parametrize("service", HOSTED)
def test_a_refusing_or_failing_service_fails_with_a_remedy_and_no_token(owner, service, waits):  # noqa: F811
    fake = owner.hosts(service)
    shown = ""
    for status in (401, 403, 404, 200, 503):
        fake.failures = [Reply(f"<html>Bad token {plain.TOKEN}".encode(), status)] * 99
        result = owner.rig.cli(*(["run"] if status in (200, 503) else ["source", "test"]))
        assert (result.code, "The connector raised" in result.err) == (1, False), result.err
        assert bool(waits) == (status == 503)
        shown += result.out + result.err
    assert sum(waits) < 20
    assert owner.rig.cli("status", "--json").json["sources"][0]["error"]
    files = (f for f in owner.rig.home.path.rglob("*") if f.is_file() and f.name != "secrets")
    assert plain.TOKEN.encode() not in shown.encode() + b"".join(f.read_bytes() for f in files)


@pytest.mark.parametrize("service", [plain.Gmail, plain.Slack])
def test_a_promise_and_a_request_reach_today(owner, service):
    fake = owner.hosts(service)
    fake.say(PROMISE, MONDAY, own=True)
    fake.say(REQUEST, MONDAY + timedelta(hours=1))
    owner.runs()
    assert owner.loops() == BOTH
    assert "budget" in owner.does("today").out


def test_a_gmail_account_that_init_was_not_told_of_is_the_owners(owner):
    fake = owner.hosts(plain.Gmail)
    fake.address = "maya.lind@post.example"
    fake.say(PROMISE, MONDAY, own=True)
    fake.say(REQUEST, MONDAY + timedelta(hours=1))
    owner.runs()
    assert owner.loops() == BOTH


@pytest.mark.parametrize("service", [plain.Gmail, plain.Notion, plain.X, plain.Slack])
def test_since_reaches_past_the_first_window(owner, service):
    fake = owner.hosts(service)
    fake.say("Herons wade", MONDAY - timedelta(days=200))
    fake.say("Egrets wade", MONDAY)
    assert owner.runs()["items"] == 1
    assert owner.runs("--since", "2025-01-01")["items"] == 2


@needs_data
@pytest.mark.parametrize(
    ("kind", "options", "recordings"),
    [
        ("x", {}, {"/me": "get_me", "/tweets": "get_users_tweets", "/bookmarks": "bookmarks"}),
        ("hackernews", {"queries": "rust"}, {"/search_by_date": "algolia_search_1"}),
        ("notion/2026-03-11", {}, {"/search": "search", "/markdown": "pages_retrieve_markdown"}),
    ],
)
def test_recorded_replies_are_read_though_they_name_the_same_next_page_for_ever(
    owner, kind, options, recordings
):
    def answer(request):
        name = recordings.get(request.path[request.path.rindex("/") :])
        return (DATA / f"replies/{kind}/{name}.json").read_bytes() if name else Reply({}, 404)

    with serve(answer) as server:
        owner.adds(kind.partition("/")[0], plain.TOKEN, base_url=server.url, **options)
        status = owner.runs()
    assert (status["items"] > 0, status["skipped"]) == (True, 0)


def test_a_notion_to_do_opens_and_closes(owner):
    fake = owner.hosts(plain.Notion)
    fake.say("[ ] Maya to book the venue by 2026-03-06", MONDAY)
    owner.runs()
    assert {loop[1:] for loop in owner.loops()} == {("2026-03-06", "open")}
    fake.said = [("[x] Maya to book the venue by 2026-03-06", MONDAY + timedelta(hours=9), False)]
    owner.runs()
    assert {loop[1:] for loop in owner.loops()} == {("2026-03-06", "done")}


def test_imap_believes_the_sent_folder_wherever_a_message_is_filed_later(owner):
    with (
        dovecot.running() as server,
        IMAPClient("127.0.0.1", server.plain_port, ssl=False, timeout=20) as client,
    ):
        client.login(plain.MAYA, dovecot.PASSWORD)
        client.create_folder("Filed")
        promise = plain.letter(PROMISE, MONDAY, own=True)
        client.append("Filed", promise, (), MONDAY)
        request = plain.letter(REQUEST, MONDAY + timedelta(hours=1), own=False)
        client.append("INBOX", request, (), MONDAY)
        options = {"host": "127.0.0.1", "port": server.tls_port, "ca_file": server.ca_file}
        owner.adds("imap", dovecot.PASSWORD, **options)
        assert "sent folder" in owner.does("run").out
        assert owner.loops() == {("asked", "2026-03-05", "open")}

        client.append("Outgoing", promise, (), MONDAY)
        client.append("INBOX", promise, (), MONDAY)
        assert owner.runs()["items"] == 2
        assert owner.loops() == BOTH


def test_the_text_of_an_attachment_is_found_and_promises_nothing(owner):
    message = EmailMessage()
    message["From"], message["Date"] = plain.MAYA, "Mon, 2 Mar 2026 09:00:00 +0000"
    message["To"], message["Subject"] = plain.PRIYA, "Papers"
    message.set_content("Both are attached.")
    for name, data in (("a.pdf", pdf("Heron lease")), ("b.docx", word(f"Otter. {PROMISE}"))):
        message.add_attachment(data, "application", "octet-stream", filename=name)
    (owner.rig.mailbox / "sent/1.eml").write_bytes(bytes(message))
    owner.adds("mail", path=owner.rig.mailbox)
    owner.runs()
    assert [owner.finds(word)[0]["title"] for word in ("heron", "otter")] == ["Papers"] * 2
    assert owner.loops() == set()


def test_a_note_speaks_for_the_owner_and_a_download_does_not(owner):
    notes = owner.rig.notes
    (notes / "2026-03-02 Atlas.md").write_text("# Atlas launch\n\n- [ ] Book it 📅 2026-03-09\n")
    (notes / "Lease.docx").write_bytes(word("I will pay Tom the heron deposit by Friday."))
    owner.adds("notes", path=notes)
    owner.runs()
    assert owner.loops() == {("promised", "2026-03-09", "open")}
    assert owner.finds("heron")[0]["path"] == str(notes / "Lease.docx")
    assert "Atlas launch" in [hit["title"] for hit in owner.finds("Atlas")]


def test_a_meeting_in_a_calendar_file_reaches_today(owner, tmp_path):
    event = "UID:1\nSUMMARY:Heron review\nDTSTART:20260303T090000Z"
    text = f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"
    (tmp_path / "work.ics").write_text(text)
    owner.adds("calendar", path=tmp_path / "work.ics")
    owner.runs()
    assert "10:00" in owner.does("today").out
    assert owner.finds("heron")


def test_a_commit_is_found(owner, tmp_path):
    stamps = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), MONDAY.isoformat())
    git = ["git", "-c", "user.name=Maya", "-c", f"user.email={plain.MAYA}", "-C", owner.rig.notes]
    for command in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", "Feed the heron"]):
        subprocess.run([*git, *command], check=True, env=os.environ | stamps)
    owner.adds("git", path=owner.rig.notes)
    assert owner.runs()["items"] == 1
    assert owner.finds("heron")


def test_only_what_the_owner_typed_to_an_agent_is_found(owner):
    turns = [("user", "I prefer herons to mocks."), ("assistant", "Otters are better.")]
    lines = (
        {"type": role, "timestamp": MONDAY.isoformat(), "message": {"role": role, "content": text}}
        for role, text in turns
    )
    (owner.rig.notes / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    owner.adds("agents", path=owner.rig.notes)
    assert owner.runs()["items"] == 1
    assert (bool(owner.finds("herons")), owner.finds("otters")) == (True, [])


def test_an_mcp_servers_results_are_found(owner):
    with mcp_server.Tickets().serve() as tickets:
        tickets.token, tickets.tickets = plain.TOKEN, {1: "The heron has landed"}
        owner.adds("mcp", plain.TOKEN, url=tickets.url, tools="find,read", queries="heron")
        assert owner.runs()["items"] == 1
    assert owner.finds("heron")
