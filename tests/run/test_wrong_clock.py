"""Time deletes no mail, and one run with a wrong clock destroys nothing."""

from datetime import UTC, datetime

from openbrain.sources import Genre, Item
from tests.rig import MAYA


def night(maya, day):
    maya.at(day)
    maya.run()


def titles(maya):
    with maya.open() as workspace:
        return {stored.item.title: stored.ref for stored in workspace.archive.items.all()}


def add_posts(maya, *names):
    with maya.open() as workspace:
        for name in names:
            at = datetime(2026, 3, 1, tzinfo=UTC)
            url = f"https://news.example/{name}"
            post = Item(kind="hn", key=name, at=at, title=name, text="", url=url, genre=Genre.FEED)
            workspace.archive.items.add("mail", post, at)


def test_only_public_posts_that_nothing_cites_age_out(maya):
    maya.mail("Shop <noreply@shop.example>", "Thanks.", subject="Receipt", Precedence="bulk")
    maya.home.brief.write_text("I care about herons.\n")
    maya.run()
    add_posts(maya, "Cited", "Unused")
    maya.write("notes/mine.md", f"See {titles(maya)['Cited']}.\n")
    night(maya, "2026-05-20")
    night(maya, "2026-06-02")
    assert len(titles(maya)) == 3
    night(maya, "2026-06-03")
    assert set(titles(maya)) == {"Receipt", "Cited"}


def test_the_next_night_takes_back_what_a_wrong_clock_aged(maya):
    maya.mail(MAYA, "I'll send you the headcount plan by Friday.")
    maya.note("atlas.md", "Open question: do we need a security review?\n")
    assert maya.cli("remember", "Parking spot is B12", "--until", "2026-06-01").code == 0
    add_posts(maya, "Post")
    night(maya, "2026-03-03")
    before = titles(maya), maya.brain.commitments(), maya.brain.questions()
    night(maya, "2036-03-03")
    assert "B12" not in maya.cli("context").out
    night(maya, "2026-03-04")
    assert (titles(maya), maya.brain.commitments(), maya.brain.questions()) == before
    assert "B12" in maya.cli("context").out
