import base64
import json
from datetime import timedelta

import pytest

from openbrain.actions import sources
from openbrain.sources import Genre, Origin, Skip, SourceError
from openbrain.workspace import open_workspace
from tests.connectors.contract import LONG_AGO, NOW, Contract, MemorySecret, Rig, connect, sync
from tests.loopback import Reply, serve
from tests.services.gmail import FakeGmail
from tests.services.oauth import TOKEN, Visitor, google_client_file, google_error
from tests.services.waits import waits  # noqa: F401
from tests.shared import DATA, needs_data


@pytest.fixture
def gmail():
    fake = FakeGmail()
    with serve(fake) as server:
        fake.url, fake.requests = server.url, server.requests
        fake.connect = lambda secret=TOKEN, **options: connect(
            "gmail", {"base_url": server.url, **options}, secret
        )
        yield fake
    assert {request.method for request in server.requests if request.path != "/token"} <= {"GET"}


def texts(items):
    return sorted(item.text for item in items)


def downloads(gmail):
    return sum("/messages/" in request.path for request in gmail.requests)


@pytest.fixture(params=["listing", "history"])
def night(request, gmail):
    """Runs `arrive` before a first sync, or between two."""

    def run(arrive, **options):
        cursor = {}
        if request.param == "history":
            sync(gmail.connect(**options), cursor)
        arrive()
        return sync(gmail.connect(**options), cursor)

    return run


class TestContract(Contract):
    @pytest.fixture
    def rig(self, gmail):
        for number in range(3):
            gmail.add(f"Mail {number}")
        return Rig(gmail.connect, gmail.add, gmail.revoke)


def test_only_the_sent_label_makes_mail_the_owners(gmail):
    sent = gmail.send("I will send the plan.")
    gmail.add("I owe you money.", sender=gmail.address)
    forged, own = sync(gmail.connect(), {})
    assert (own.origin, forged.origin) == (Origin.OWNER, Origin.FORGED)
    assert own.url == f"https://mail.google.com/mail/?authuser=maya%40fernway.example#all/{sent}"


def test_tabs_are_bulk_and_spam_drafts_and_trash_are_never_read(gmail, night):
    labels = ["SPAM", "DRAFT", "TRASH", "CATEGORY_PROMOTIONS", "CATEGORY_PERSONAL"]
    items = night(lambda: [gmail.add(label, labels=[label]) for label in labels])
    genres = {item.text: item.genre for item in items}
    assert genres == {"CATEGORY_PROMOTIONS": Genre.BULK, "CATEGORY_PERSONAL": Genre.MESSAGE}


def test_the_query_holds(gmail, night):
    items = night(lambda: [gmail.add("The launch is near"), gmail.add("Lunch?")], query="launch")
    assert texts(items) == ["The launch is near"]
    assert downloads(gmail) == 1


def test_labels_hold_by_name_in_any_case(gmail, night):
    mail = {
        "a": ["Label_1"],
        "b": ["SENT", "Label_1"],
        "c": ["Label_1", "Label_2"],
        "d": ["INBOX"],
        "e": ["SENT"],
    }
    items = night(
        lambda: [gmail.add(text, labels=labels) for text, labels in mail.items()],
        labels="work, sent",
        exclude_labels="family/kids,promotions",
    )
    assert {item.text: item.labels for item in items} == {
        "a": ("Work",),
        "b": ("SENT", "Work"),
        "e": ("SENT",),
    }
    assert len(items) == 3


def test_a_misspelt_label_is_an_error_and_not_a_leak(gmail):
    with pytest.raises(SourceError, match="no label named 'Famly'"):
        sync(gmail.connect(exclude_labels="Famly"), {})


def test_mail_that_is_labelled_or_rescued_later_arrives_and_reading_costs_nothing(gmail):
    cursor = {}
    plain, spam = gmail.add("plain"), gmail.add("spam", labels=["SPAM", "Label_1"])
    sync(gmail.connect(labels="Work"), cursor)
    gmail.label(plain, "Label_1")
    gmail.unlabel(spam, "SPAM")
    assert texts(sync(gmail.connect(labels="Work"), cursor)) == ["plain", "spam"]
    gmail.label(plain, "UNREAD")
    assert sync(gmail.connect(labels="Work"), cursor) == []


def test_wider_options_fetch_what_was_left_out(gmail):
    cursor, recently = {}, NOW - timedelta(days=30)
    gmail.add("old", at=NOW - timedelta(days=40))
    gmail.add("work", labels=["Label_1"])
    gmail.add("plain")
    assert texts(sync(gmail.connect(exclude_labels="Work"), cursor, recently)) == ["plain"]
    assert texts(sync(gmail.connect(), cursor, recently)) == ["work"]


def test_trashed_and_deleted_mail_is_reported_by_its_key(gmail):
    cursor = {}
    trashed, deleted, _ = (gmail.add(text) for text in "abc")
    keys = {item.text: ("mail", item.key) for item in sync(gmail.connect(), cursor)}
    gmail.label(trashed, "TRASH")
    gmail.delete(deleted)
    gmail.delete(gmail.add("gone before the night"))
    pages = list(gmail.connect().fetch(cursor, LONG_AGO))
    assert [each for page in pages for each in page.trashed] == [keys["a"], keys["b"]]
    assert not any(page.items for page in pages)


def test_interruptions_long_histories_and_expiry_fetch_everything_once(gmail):
    cursor, items = {}, []
    for stage in ("first sync", "history", "expired"):
        for number in range(45):
            gmail.add(f"{stage} {number}")
        if stage == "expired":
            gmail.expire_history()
        items += sync(gmail.connect(), cursor, pages=3 if stage == "first sync" else 1)
        gmail.add(f"arrived during the {stage}")
        items += sync(gmail.connect(), cursor)
    assert len(items) == len(set(texts(items))) == downloads(gmail) == 138


def test_a_bad_message_stops_no_other(gmail):
    cursor = {}
    gmail.add("good")
    gmail.add_raw(b"\x00\x01")
    failing = gmail.add("fails tonight")
    gmail.fail = lambda request: failing in request.path and google_error(500, "backendError")
    items = []
    with pytest.raises(SourceError, match="HTTP 500"):
        for page in gmail.connect().fetch({}, LONG_AGO):
            items += page.items
            cursor = {key: value for key, value in (cursor | page.cursor).items() if value}
    assert isinstance(items[0], Skip)
    assert texts(items[1:]) == ["good"]
    gmail.fail = lambda request: None
    assert texts(sync(gmail.connect(), cursor)) == ["fails tonight"]


def test_a_rate_limit_is_retried_even_as_a_403(gmail):
    failures = [
        None,
        None,
        google_error(403, "userRateLimitExceeded"),
        Reply(b"<html>", 502),
        Reply(None, 500),
        Reply({"error": "busy"}, 503),
    ]
    gmail.fail = lambda request: failures.pop()
    assert gmail.address in gmail.connect().test()


def test_a_message_survives_a_passing_400_and_a_quota_that_lasts_a_minute(gmail, waits):  # noqa: F811
    message = gmail.add("Hello")
    failures = [google_error(400, "failedPrecondition")]

    def fail(request):
        if message in request.path and sum(waits) < 60:
            return failures.pop() if failures else google_error(403, "rateLimitExceeded")
        return None

    gmail.fail = fail
    assert texts(sync(gmail.connect(), {})) == ["Hello"]


@pytest.mark.parametrize("absent", ["/profile", "/labels", "/history"])
@pytest.mark.parametrize("status", [400, 404])
def test_listing_and_getting_are_enough(gmail, absent, status):
    gmail.fail = lambda request: request.path.endswith(absent) and Reply(b"No", status)
    cursor = {}
    for text in ("One", "Two"):
        gmail.add(text, labels=["Label_1"])
        assert texts(sync(gmail.connect(), cursor)) == [text]
    assert gmail.connect().test().startswith("Signed in")


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (google_error(403, "domainPolicy"), "administrator"),
        (google_error(403, "accessNotConfigured"), "Enable the Gmail API"),
        (google_error(403, "insufficientPermissions"), "openbrain source auth mine"),
        (Reply(b"<html>Hotel Wi-Fi"), "cannot be read"),
    ],
)
def test_a_final_failure_is_named_and_not_retried(gmail, reply, advice):
    gmail.fail = lambda request: reply
    with pytest.raises(SourceError, match=advice):
        gmail.connect().test()
    assert len(gmail.requests) == 1


def test_sign_in_refresh_and_the_seven_day_expiry(gmail, tmp_path):
    gmail.token_fields["refresh_token_expires_in"] = 604_799
    secret, visitor = MemorySecret(), Visitor(f"'{google_client_file(tmp_path)}' ")
    gmail.connect(secret).sign_in(visitor)
    assert "will not last" in visitor.heard
    assert gmail.consent["scope"] == "https://www.googleapis.com/auth/gmail.readonly"
    assert gmail.consent["access_type"] == "offline"
    for _ in range(2):
        gmail.access_tokens.clear()
        assert gmail.address in gmail.connect(secret).test()
    gmail.revoke()
    grant = json.loads(secret.value)
    secret.value = json.dumps(grant | {"signed_in_at": grant["signed_in_at"] - 8 * 86_400})
    with pytest.raises(SourceError, match=r"seven days.*Publish app.*source auth mine"):
        gmail.connect(secret).test()


def test_a_second_account_signs_in_with_the_firsts_client(gmail, maya, tmp_path):
    visitors = {"work": Visitor(str(google_client_file(tmp_path))), "home": Visitor("")}
    for name, visitor in visitors.items():
        with open_workspace(maya.home.path) as workspace:
            sources.add(workspace, "gmail", {"base_url": gmail.url}, name=name)
        with open_workspace(maya.home.path) as workspace:
            sources.sign_in(workspace, workspace.settings.sources[-1], visitor)
    assert "Create a project" not in visitors["home"].heard
    assert gmail.consent["client_id"] == "app-1"
    assert gmail.address in maya.cli("source", "test", "home").out


def test_sign_in_recognises_a_block_and_a_wrong_file(gmail, tmp_path):
    gmail.consent_error = "admin_policy_enforced"
    with pytest.raises(SourceError, match="administrator"):
        gmail.connect().sign_in(Visitor(str(google_client_file(tmp_path))))
    (tmp_path / "list.json").write_text("[]")
    for path in (google_client_file(tmp_path, "web"), tmp_path / "none", tmp_path / "list.json"):
        with pytest.raises(SourceError, match="Desktop app"):
            gmail.connect().sign_in(Visitor(str(path)))


@needs_data
@pytest.mark.parametrize("number", [1, 4, 5])
def test_recorded_envelopes_give_labels_time_and_origin(gmail, number):
    recorded = json.loads((DATA / f"replies/gmail/message_full_{number}.json").read_text())
    raw = base64.urlsafe_b64encode(f"From: {gmail.address}\n\nHello".encode()).decode()
    message_id = gmail.add("listed")
    gmail.fail = lambda request: message_id in request.path and recorded | {"raw": raw}
    (item,) = sync(gmail.connect(), {})
    assert item.at.timestamp() * 1000 == int(recorded["internalDate"])
    assert "Label_4358" in item.labels
    assert (item.origin is Origin.OWNER) == (number == 1)


def test_a_send_as_alias_is_the_owners_unless_it_is_shared_or_unverified(gmail):
    gmail.send_as = [
        {"sendAsEmail": "M@lind.example", "treatAsAlias": True, "verificationStatus": "accepted"},
        {"sendAsEmail": "new@lind.example", "treatAsAlias": True, "verificationStatus": "pending"},
        {
            "sendAsEmail": "help@fernway.example",
            "treatAsAlias": False,
            "verificationStatus": "accepted",
        },
    ]
    gmail.add("mine", sender="m@lind.example", to="tom@fernway.example", labels=["SENT"])
    for address in ("m@lind.example", "new@lind.example", "help@fernway.example"):
        gmail.add(address, to=address)
    items = {item.text: item for item in sync(gmail.connect(), {})}
    assert items["mine"].origin is Origin.OWNER
    to_me = [text for text, item in items.items() if item.to[0].address == gmail.address]
    assert to_me == ["m@lind.example"]


@pytest.mark.parametrize("tab", ["CATEGORY_UPDATES", "CATEGORY_FORUMS"])
def test_under_updates_and_forums_the_headers_tell_a_person_from_a_robot(gmail, tab):
    gmail.add("From a person", labels=[tab])
    gmail.add("From a robot", sender="no-reply@shop.example", labels=[tab])
    genres = {item.text: item.genre for item in sync(gmail.connect(), {})}
    assert genres == {"From a person": Genre.MESSAGE, "From a robot": Genre.BULK}
