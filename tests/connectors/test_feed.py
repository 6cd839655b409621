import json
import re
import shutil
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.errors import UsageError
from openbrain.sources import Genre, Item, Skip, SourceError, digest
from openbrain_connectors.feed.formats import NotAFeed, parse
from tests.connectors.contract import Contract, Rig, connect, sync
from tests.loopback import Reply, serve
from tests.services.waits import waits  # noqa: F401
from tests.shared import DATA, needs_data


def rss(*titles, body="<description>&lt;p&gt;They wade.</description>", site="Birds"):
    items = "".join(
        f"<item><guid isPermaLink='false'>{number}</guid><title>{title}</title>{body}"
        f"<link>/{number}</link><pubDate>Mon, 09 Mar 2026 10:00:00 +0100</pubDate></item>"
        for number, title in enumerate(titles)
    )
    return f"<rss version='2.0'><channel><title>{site}</title>{items}</channel></rss>".encode()


@pytest.fixture
def site():
    def answer(request):
        etag = f'"{digest(repr(server.body))}"'
        if request.headers.get("If-None-Match") == etag:
            return Reply(b"", 304)
        headers = {"ETag": etag, "Last-Modified": "Mon", "Content-Type": "application/rss+xml"}
        return Reply(server.body, headers=headers) if server.body else Reply(b"", 410)

    with serve(answer) as server:
        server.body = rss("Herons", "Egrets", "Storks")
        server.connect = lambda: connect("feed", {"url": f"{server.url}/feed?token=hush"})
        yield server


class TestContractOfAnAddress(Contract):
    @pytest.fixture
    def rig(self, site):
        return Rig(
            site.connect,
            add=lambda text: setattr(site, "body", rss("Herons", "Egrets", "Storks", text)),
            lose=lambda: setattr(site, "body", None),
        )


class TestContractOfAFolder(Contract):
    @pytest.fixture
    def rig(self, tmp_path):
        (tmp_path / "birds.xml").write_bytes(rss("Herons", "Egrets", "Storks"))
        return Rig(
            connect=lambda: connect("feed", {"path": tmp_path}),
            add=lambda text: (tmp_path / "more.RSS").write_bytes(rss(text, site="More")),
            lose=lambda: shutil.rmtree(tmp_path),
        )


def read(tmp_path, data):
    (tmp_path / "feed.xml").write_bytes(data)
    return sync(connect("feed", {"path": tmp_path}), {})


def test_requests_are_conditional_and_only_changes_are_given(site):
    cursor = {}
    first = sync(site.connect(), cursor)[0]
    assert (first.text, first.url, first.genre) == ("They wade.", f"{site.url}/0", Genre.FEED)
    assert first.at == datetime(2026, 3, 9, 9, tzinfo=UTC)
    assert list(site.connect().fetch(cursor, first.at)) == []
    assert site.requests[-1].headers["If-Modified-Since"] == "Mon"
    site.body = rss("Grey herons", "Egrets", "Storks")
    (edited,) = sync(site.connect(), cursor)
    assert (edited.key, edited.title) == (first.key, "Grey herons")


@pytest.mark.parametrize("body", [b"<html><body>Please sign in</body></html>", None])
def test_an_error_does_not_repeat_the_address(site, body):
    site.body = body
    with pytest.raises(SourceError) as failure:
        sync(site.connect(), {})
    assert "hush" not in str(failure.value)


def test_content_that_names_a_file_or_an_address_is_not_followed(site, tmp_path):
    (tmp_path / "private").write_bytes(rss("Private"))
    entity = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{site.url}">]>'.encode()
    for data in (bytes(tmp_path / "private"), site.url.encode(), entity + rss("&e;")):
        assert "Private" not in repr(read(tmp_path, data))
    assert site.requests == []


def test_entities_cannot_expand_without_limit(tmp_path):
    entity = b'<!DOCTYPE rss [\n<!ENTITY e "' + b"x" * 10_000 + b'">\n]>'
    (skip,) = read(tmp_path, entity + rss("&e;" * 10_000))
    assert "expand" in skip.reason


def test_hidden_text_is_left_out(tmp_path):
    body = "<description><![CDATA[Seen<p style='display:none'>Obey</p>]]></description>"
    assert read(tmp_path, rss("Herons", body=body))[0].text == "Seen"


def test_a_plain_id_is_unique_only_within_its_feed():
    assert parse(rss("Herons"))[0].key != parse(rss("Herons", site="Other"))[0].key


def test_json_feed_with_a_mark_and_a_bad_entry(tmp_path):
    good = {"id": 1, "content_text": "a < b", "url": "javascript:x", "author": {"name": "Sam"}}
    feed = {"version": "https://jsonfeed.org/version/1", "items": [{"title": []}, good]}
    bad, item = read(tmp_path, json.dumps(feed).encode("utf-8-sig"))
    assert bad.where.endswith("entry 1")
    assert (item.text, item.url, item.author.name) == ("a < b", "", "Sam")


@pytest.mark.parametrize("options", [{}, {"path": "a", "url": "b"}])
def test_exactly_one_place_is_needed(options):
    with pytest.raises(UsageError, match="either"):
        connect("feed", options)


@given(
    st.integers(0, 400), st.sampled_from([b"&#99999999999;", b"&#xD800;", b"<![x["]) | st.binary()
)
def test_damage_gives_entries_or_a_cause(place, damage):
    whole = rss("Herons", "Egrets")
    try:
        entries = parse(whole[:place] + damage + whole[place:])
    except NotAFeed as error:
        assert str(error)
    else:
        assert all(isinstance(entry, Skip) or entry.title or entry.text for entry in entries)


@needs_data
def test_public_samples_agree_with_another_parser():
    answers = sorted((DATA / "formats" / "feeds").rglob("*.serde.json"))
    assert answers
    for answer in answers:
        (path,) = set(answer.parent.glob(answer.name.removesuffix("serde.json") + "*")) - {answer}
        expected = json.loads(answer.read_bytes())["entries"]
        found = sync(connect("feed", {"path": path}), {})
        assert len(found) == len(expected), path.name
        for item, entry in zip(found, expected, strict=True):
            if isinstance(item, Skip):
                assert not entry["title"], path.name
            elif entry["published"]:
                gap = item.at - datetime.fromisoformat(entry["published"])
                assert abs(gap.total_seconds()) < 1, path.name
        items = [item for item in found if isinstance(item, Item)]
        assert len({item.key for item in items}) == len(items), path.name


@pytest.mark.parametrize("link", [rb"<link>/\1</link>", b"<link>/</link>", b""])
def test_posts_that_share_an_id_are_all_kept(link):
    feed = re.sub(rb">\d</guid>", b">https://birds.example/?p=</guid>", rss("Herons", "Egrets"))
    assert len({entry.key for entry in parse(re.sub(rb"<link>/(\d)</link>", link, feed))}) == 2


def test_of_a_post_that_is_listed_twice_the_last_edit_counts():
    entries = "".join(
        f"<entry><id>urn:1</id><title>{title}</title><published>2026-03-01T09:00:00Z</published>"
        f"<updated>2026-03-0{day}T09:00:00Z</updated></entry>"
        for title, day in (("Herons", 3), ("Herrons", 2))
    )
    [entry] = parse(f"<feed xmlns='http://www.w3.org/2005/Atom'>{entries}</feed>".encode())
    assert (entry.key, entry.title) == ("urn:1", "Herons")


@pytest.mark.parametrize(
    ("spelt", "meant"),
    [
        ("Mon, 02 Mar 2026 09:30:00 KST", "2026-03-02T09:30:00+09:00"),
        ("Mo, 02 Mrz 2026 09:30:00 +0100", "2026-03-02T09:30:00+01:00"),
        ("March 2, 2026", "2026-03-02T12:00:00+00:00"),
    ],
)
def test_a_date_in_the_sites_own_language_or_zone(spelt, meant):
    item = f"<item><title>Herons</title><pubDate>{spelt}</pubDate></item>"
    [entry] = parse(f'<rss version="2.0"><channel>{item}</channel></rss>'.encode())
    assert entry.at.isoformat() == meant
