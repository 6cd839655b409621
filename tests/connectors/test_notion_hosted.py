"""Notion through its MCP server, after a browser sign-in."""

import json
from datetime import date, timedelta
from types import SimpleNamespace

import httpx
import pytest

from openbrain.sources import Origin, Skip, SourceError
from tests.connectors.contract import LONG_AGO, NOW, Contract, MemorySecret, Rig, connect, sync
from tests.loopback import Reply
from tests.services.notion import MAYA, PRIYA, mention
from tests.services.notion_hosted import FakeHostedNotion
from tests.services.waits import waits  # noqa: F401


def sign_in(notion, *, browser=True):
    """Agree on the consent page. With no browser, paste the address on which it ends."""
    answers = [""]

    def browse(url):
        answers.append(httpx.get(url, follow_redirects=browser).headers.get("Location"))
        return browser

    source(notion).sign_in(
        SimpleNamespace(say=str, browse=browse, ask=lambda *_, **__: answers.pop(0))
    )


def source(notion, **options):
    return connect("notion", {"base_url": notion.url} | options, notion.secret)


@pytest.fixture
def notion():
    with FakeHostedNotion().serve() as notion:
        notion.secret = MemorySecret()
        sign_in(notion)
        yield notion
    verbs = {tool.split("-")[1] for tool in notion.tools_called}
    assert verbs <= {"list", "fetch", "get", "search", "query"}


class TestContract(Contract):
    @pytest.fixture
    def rig(self, notion):
        for title in ("One", "Two", "Three"):
            parent = notion.put(title, "- [ ] Book the venue")
        return Rig(
            connect=lambda: source(notion),
            add=lambda text: notion.put("News", text, under=parent),
            lose=lambda: vars(notion).update(access=None, refresh=None),
        )


def test_tokens_rotate_under_the_one_registered_client(notion):
    for _ in range(2):
        notion.access = "expired"
        assert "Signed in" in source(notion).test()
    assert notion.grants == ["authorization_code", "refresh_token", "refresh_token"]
    assert len(notion.clients) == 1


def test_a_revoked_grant_is_final_until_the_next_sign_in(notion):
    notion.access = notion.refresh = None
    for _ in range(2):
        with pytest.raises(SourceError, match="openbrain source auth mine"):
            source(notion).test()
    assert notion.grants.count("refresh_token") == 1
    sign_in(notion, browser=False)
    assert "Signed in" in source(notion).test()


def test_a_declined_sign_in_keeps_the_old_token(notion):
    notion.secret, notion.deny = MemorySecret("ntn_old"), True
    with pytest.raises(SourceError, match="access_denied"):
        sign_in(notion)
    assert notion.secret.value == "ntn_old"


def test_private_pages_are_the_owners_and_shared_ones_are_not(notion):
    notion.put("Diary", "- [ ] Call the bank", under=notion.put("Home"))
    shared = notion.put("Sync", f"- [ ] Tidy up\n- [x] {mention(MAYA)} book it", by=PRIYA)
    notion.comment(shared, f"{mention(MAYA)} Q&amp;A next?", by=PRIYA)
    items = {item.title: item for item in sync(source(notion), {})}
    assert (items["Diary"].origin, items["Sync"].origin) == (Origin.OWNER, Origin.COLLEAGUE)
    assert [(task.text, task.done) for item in items.values() for task in item.tasks] == [
        ("@Maya Lind book it", True),
        ("Call the bank", False),
    ]
    comment = items["Comment on Sync"]
    assert (comment.text, comment.author.address) == (
        "@Maya Lind Q&A next?",
        "priya@fernway.example",
    )


def test_rows_are_tasks(notion):
    properties = {
        "Done": "__YES__",
        "Owner": f'["user://{MAYA}"]',
        "date:Due:start": "2026-03-13",
        "date:Due:is_datetime": 0,
        "Edited": "2026-03-09T10:00:00.000Z",
    }
    tasks = notion.database(under=notion.put("Team", by=PRIYA))
    notion.put("Write the brief", under=tasks, properties=properties)
    item = sync(source(notion), {})[-1]
    assert item.text == "Write the brief\nDone: yes\nDue: 2026-03-13\nOwner: Maya Lind"
    assert [(task.mine, task.done, task.due) for task in item.tasks] == [
        (True, True, date(2026, 3, 13))
    ]


def test_a_walk_resumes_and_finds_new_pages_below_old_ones(notion):
    old = notion.put("Old", at=NOW - timedelta(days=200))
    notion.put("Deep", under=notion.put("New", under=old))
    cursor, since = {}, NOW - timedelta(days=90)
    items = sync(source(notion), cursor, since, pages=3) + sync(source(notion), cursor, since)
    assert [item.title for item in items] == ["New", "Deep"]
    assert notion.tools_called.count("notion-fetch") == 3
    assert sync(source(notion), cursor, since) == []


def test_trash_is_reported(notion):
    page, cursor = notion.put("Plan"), {}
    sync(source(notion), cursor)
    page.in_trash = True
    pages = source(notion).fetch(cursor, LONG_AGO)
    assert [key for each in pages for key in each.trashed] == [("notion", page.key)]


def test_roots_bound_syncing_and_exploring(notion):
    root, outside = notion.put("Launch"), notion.put("Salaries")
    child = notion.put("Plan", under=root)
    connector = source(notion, roots=root.id)
    assert [item.title for item in sync(connector, {})] == ["Launch", "Plan"]
    found = connector.open(connector.search("Launch").leads[0].id)
    assert [lead.id for lead in found.leads] == [child.key]
    assert isinstance(connector.open(outside.id).items[0], Skip)


def test_roots_need_no_sidebar_and_a_bad_comment_fails_alone(notion, monkeypatch):
    root, tool = notion.put("Launch"), notion._tool
    monkeypatch.setattr(notion, "_tool", lambda name, given: tool(name.replace("list", ""), given))
    notion.comment(root, "Bad", by=PRIYA)
    root.comments[0]["created_time"] = "noon"
    item, bad = sync(source(notion, roots=root.id), {})
    assert (item.title, item.origin, type(bad)) == ("Launch", Origin.COLLEAGUE, Skip)


def test_a_query_that_ignores_its_offset_ends(notion):
    tasks = notion.database()
    for number in range(100):
        notion.put(f"Row {number}", under=tasks)
    assert source(notion).open(tasks["id"]).leads
    assert notion.tools_called.count("notion-query-data-sources") == 2


def test_limits_and_outages_are_waited_out(notion, waits):  # noqa: F811
    notion.put("Plan")
    notion.failures = [Reply({}, 429, {"Retry-After": 20}), Reply({}, 503)]
    assert [item.title for item in sync(source(notion), {})] == ["Plan"]
    assert (len(waits), waits[0]) == (2, 20)


@pytest.mark.parametrize("structured", [True, False])
def test_a_rate_limit_that_comes_as_a_tool_error_is_waited_out(notion, waits, structured):  # noqa: F811
    notion.put("Plan")
    told = {"error": {"code": "rate_limited", "retry_after_seconds": 31}}
    result = {"isError": True, "content": [{"type": "text", "text": json.dumps(told)}]}
    notion.failures = [result | ({"structuredContent": told} if structured else {})]
    assert [item.title for item in sync(source(notion), {})] == ["Plan"]
    assert waits == [31]
