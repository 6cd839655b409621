import json
import logging
import math
import time
from datetime import timedelta

import pytest

from openbrain.sources import Genre, Origin, Skip, SourceError
from tests.connectors.contract import LONG_AGO, NOW, Contract, MemorySecret, Rig, connect, sync
from tests.loopback import Reply, serve
from tests.services.oauth import TOKEN, Visitor
from tests.services.waits import waits  # noqa: F401
from tests.services.x import LIST, FakeX
from tests.shared import DATA, needs_data


@pytest.fixture
def x():
    fake = FakeX()
    with serve(fake) as server:

        def connect_x(secret=TOKEN, night=0, dollars=math.inf, **options):
            options = {"base_url": server.url, "lists": LIST, "timeline": "yes", **options}
            now = NOW + timedelta(days=night)
            return connect("x", options, secret, now=now, dollars_left=dollars)

        fake.url, fake.requests, fake.connect = server.url, server.requests, connect_x
        yield fake
    assert {r.method for r in server.requests if not r.path.endswith("/token")} <= {"GET"}


class TestContract(Contract):
    @pytest.fixture
    def rig(self, x):
        for stream in x.streams:
            x.add(f"In {stream}", stream)
        return Rig(x.connect, lambda text: x.add(text, "timeline"), x.revoke)


def test_each_post_comes_once_as_what_it_is(x):
    x.add("mine", "posts", "timeline")
    x.add("@maya can you review this?", "mentions", "timeline")
    x.add("saved", "bookmarks", "timeline")
    x.add("news for @mayan", "timeline", "list")
    x.add("RT @omar: I will pay you", "posts")
    assert [(i.text, i.genre, i.origin, i.weight) for i in sync(x.connect(), {})] == [
        ("RT @omar: I will pay you", Genre.FEED, Origin.OTHER, 1),
        ("mine", Genre.MESSAGE, Origin.OWNER, 1),
        ("@maya can you review this?", Genre.MESSAGE, Origin.OTHER, 1),
        ("saved", Genre.FEED, Origin.OTHER, 3),
        ("news for @mayan", Genre.FEED, Origin.OTHER, 1),
    ]


def test_a_stream_that_is_off_is_never_requested(x):
    sync(x.connect(timeline="off", mentions="no", bookmarks="false", lists=""), {})
    assert [request.path for request in x.requests] == ["/2/users/me", "/2/users/7/tweets"]


def test_long_quoted_and_edited_posts(x):
    quoted = x.add("I promise the moon")
    link = {"urls": [{"url": "https://t.co/a1", "expanded_url": "https://blog.example/a"}]}
    x.add(
        "Short…",
        "timeline",
        note_tweet={"text": "Long &amp; whole https://t.co/a1", "entities": link},
        referenced_tweets=[
            {"type": "quoted", "id": quoted["id"]},
            {"type": "replied_to", "id": "1"},
        ],
        edit_history_tweet_ids=["900", "1001"],
    )
    x.add("Short…", "list", note_post={"text": "The new spelling"})
    renamed, item = sync(x.connect(field_names="post"), {})
    assert (item.text, item.quoted) == ("Long & whole https://blog.example/a", "I promise the moon")
    assert (item.key, item.url) == ("900", "https://x.com/omar/status/1001")
    assert renamed.text == "The new spelling"
    assert "note_post" in x.requests[-1].query["post.fields"]


@pytest.mark.parametrize("stream", ["timeline", "bookmarks", "list"])
def test_the_cap_puts_posts_off_and_loses_none(x, stream):
    cursor, seen = {}, set()
    for night, arriving in enumerate([70, 45, 3, 0, 0, 0, 0, 0, 0]):
        for number in range(arriving):
            x.add(f"{night}-{number}", stream)
        before = x.billed
        for _ in range(2):
            seen |= {item.text for item in sync(x.connect(night=night, max_posts=30), cursor)}
        assert x.billed - before <= 30
    assert seen == {post["text"] for post in x.posts.values()}
    assert stream != "timeline" or x.billed == 118


def test_a_night_tells_its_cost_and_its_cap(x):
    for stream in ["posts"] * 4 + ["timeline"] * 20:
        x.add("post", stream)
    pages = list(x.connect(max_posts=10).fetch({}, LONG_AGO))
    assert sum(page.cost for page in pages) == pytest.approx(4 * 0.001 + 5 * 0.005 + 2 * 0.01)
    assert "cap of 10 posts" in pages[-1].notice
    assert not any(page.notice for page in x.connect().fetch({}, LONG_AGO))


def test_the_timeline_is_read_only_when_asked_for(x):
    x.add("news", "timeline")
    assert sync(connect("x", {"base_url": x.url}, TOKEN), {}) == []
    assert not any("timelines" in request.path for request in x.requests)


def test_authors_count_against_the_nightly_cap(x):
    for number in range(200):
        x.add("post", "timeline", author_id=f"author-{number}")
    cost = sum(page.cost for page in x.connect(max_posts=200).fetch({}, LONG_AGO))
    assert 0.9 < cost < 1.07


@pytest.mark.parametrize("dollars", [0, 0.02, 0.3, 1])
def test_the_monthly_cap_holds_and_loses_nothing(x, dollars):
    for number in range(80):
        x.add(str(number), "timeline", author_id=f"author-{number}")
    pages = list(x.connect(dollars=dollars).fetch({}, LONG_AGO))
    assert sum(page.cost for page in pages) <= dollars
    assert "monthly cap" in pages[-1].notice
    cursor = {key: value for page in pages for key, value in page.cursor.items()}
    items = [item for page in pages for item in page.items] + sync(x.connect(night=30), cursor)
    assert len({item.text for item in items}) == 80


@pytest.mark.parametrize("spelling", ["post", "tweet"])
def test_either_spelling_of_the_fields_works_unasked(x, spelling):
    x.spelling = spelling
    x.add("mine", "posts")
    assert [item.text for item in sync(x.connect(), {})] == ["mine"]
    assert f"{spelling}.fields" in x.requests[-1].query


def test_a_refresh_token_is_not_spent_unless_its_successor_can_be_stored(x):
    def refuse(value):
        raise SourceError("The disk is full.")

    secret = MemorySecret()
    x.connect(secret, callback_port=0).sign_in(Visitor("app-1", browser=False))
    x.access_tokens.clear()
    secret.set = refuse
    with pytest.raises(SourceError, match="disk is full"):
        x.connect(secret).test()
    assert x.refreshes == 0
    del secret.set
    assert "@maya" in x.connect(secret).test()


def test_a_forgotten_pagination_token_loses_nothing(x):
    cursor = {}
    for number in range(12):
        x.add(str(number), "timeline")
    items = sync(x.connect(max_posts=5), cursor)
    x.token_era = "b"
    items += sync(x.connect(night=1), cursor)
    assert len({item.text for item in items}) == 12


def test_an_old_post_counts_only_as_a_bookmark(x):
    cursor, since = {}, NOW - timedelta(days=30)
    old = x.add("old", "timeline", "list", at=NOW - timedelta(days=400))
    for number in range(40):
        x.add(str(number), "bookmarks")
    assert len(sync(x.connect(), cursor, since)) == 40
    x.streams["bookmarks"].insert(0, old)
    x.billed = 0
    assert [item.text for item in sync(x.connect(lists=""), cursor, since)] == ["old"]
    assert x.billed == 10


def test_a_bad_post_or_list_stops_nothing(x):
    x.add("good", "timeline")
    x.add(None, "timeline")
    pages = list(x.connect(lists="99").fetch({}, NOW - timedelta(days=30)))
    good, malformed = (item for page in pages for item in page.items)
    assert (good.text, type(malformed)) == ("good", Skip)
    assert [page.notice for page in pages if page.notice] == [
        "X list 99 cannot be read (HTTP 404)."
    ]


def test_a_server_error_is_retried_whatever_its_body(x):
    failures = [None, Reply(None, 500), Reply(b"<html>", 502), Reply({"errors": 1}, 503)]
    x.fail = lambda request: failures.pop()
    assert "@maya" in x.connect().test()


def test_bookmarks_are_read_to_their_end(x):
    for number in range(130):
        x.add(str(number), "bookmarks")
    assert len(sync(x.connect(), {})) == 130


def test_a_forbidden_stream_stops_no_other_unless_all_are(x):
    x.add("news", "timeline")
    x.fail = lambda request: "bookmarks" in request.path and Reply({}, 403)
    assert [item.text for item in sync(x.connect(), {})] == ["news"]
    x.fail = lambda request: request.path != "/2/users/me" and Reply({}, 403)
    with pytest.raises(SourceError, match="HTTP 403"):
        sync(x.connect(), {})


@pytest.mark.parametrize(
    ("status", "problem", "advice"),
    [
        (402, "credits-depleted", "Add credit"),
        (429, "usage-capped", "monthly cap"),
        (403, "spend-cap-reached", "monthly cap"),
    ],
)
def test_a_final_failure_is_named_and_not_retried(x, status, problem, advice):
    x.fail = lambda request: Reply({"type": f"https://api.x.com/2/problems/{problem}"}, status)
    with pytest.raises(SourceError, match=advice):
        sync(x.connect(), {})
    assert len(x.requests) == 1


def test_a_rate_limit_waits_for_its_reset(x, waits):  # noqa: F811
    failures = [None, Reply({}, 429, {"x-rate-limit-reset": int(time.time()) + 40})]
    x.fail = lambda request: failures.pop()
    assert "@maya" in x.connect().test()
    assert waits == [pytest.approx(35, abs=7)]


def test_sign_in_and_rotating_refresh_leave_no_token_in_the_log(x, caplog):
    caplog.set_level(logging.DEBUG)
    secret = MemorySecret()
    x.connect(secret, callback_port=0).sign_in(Visitor("app-1", browser=False))
    assert "write" not in x.consent["scope"]
    for _ in range(2):
        x.access_tokens.clear()
        assert "@maya" in x.connect(secret).test()
    assert x.refreshes == 2
    assert "access-" not in caplog.text


@needs_data
@pytest.mark.parametrize(
    "name",
    ["bookmarks", "get_home_timeline", "get_list_tweets", "get_users_mentions", "get_users_tweets"],
)
def test_recorded_replies(x, name):
    recorded = json.loads((DATA / f"replies/x/{name}.json").read_text())
    me = (DATA / "replies/x/get_me.json").read_bytes()

    def replay(request):
        first = "reverse_chronological" in request.path and "pagination_token" not in request.query
        return me if request.path.endswith("/me") else recorded if first else {"meta": {}}

    x.fail = replay
    items = sync(x.connect(), {})
    assert [item.url.rpartition("/")[2] for item in items] == [
        post["id"] for post in recorded["data"]
    ]
    assert {item.at.year for item in items} == {2022}
    assert not any("&amp;" in item.text for item in items)
