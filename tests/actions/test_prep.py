"""`prep`, on a person, a project and a meeting."""

from dataclasses import replace

import pytest

from openbrain.access.audience import PUBLIC
from openbrain.actions import project_edits
from openbrain.actions.prep import prep
from openbrain.config.settings import Private
from openbrain.errors import OpenBrainError, UsageError
from openbrain.wiki.entries import Kind
from tests.rig import MAYA, PRIYA, STRANGER, TOM
from tests.views.furnish import PRIYA_PAGE, entry, loop, put

EVENT = """BEGIN:VEVENT
UID:{0}
DTSTAMP:20260301T090000Z
DTSTART:{1}
DURATION:PT30M
SUMMARY:{0}
ORGANIZER:mailto:{2}
ATTENDEE:mailto:maya@fernway.example
ATTENDEE:mailto:{3}
END:VEVENT
"""


def texts(entries):
    return [each.text for each in entries]


@pytest.fixture
def week(maya):
    first = maya.mail(MAYA, "Hi Priya,\n\nThe pilot began.", "Atlas pilot", at="2026-03-01 09:00")
    maya.mail(PRIYA, "Hi Maya,\n\nThe pilot has forty users now.", reply_to=first)
    maya.mail(TOM, "Lunch was good.", "Lunch", at="2026-03-02 13:00", Cc=PRIYA)
    maya.run()
    put(maya, loop("Send the plan", due="2026-03-05"), loop("Share the roadmap", theirs=True))
    maya.run()
    return maya


def test_a_person_by_first_name_or_address(week):
    doubted = loop("Sign the order")
    put(week, replace(doubted, probably_done=doubted.evidence[0].ref))
    brief = week.brain.prep("priya")
    assert brief == week.brain.prep("PRIYA@fernway.example") and brief.ref == PRIYA_PAGE
    assert [(w.author, w.subject, w.quote) for w in brief.said] == [
        ("Priya Raman", "Atlas pilot", "The pilot has forty users now.")
    ]
    assert (texts(brief.i_owe), texts(brief.owed_to_me), texts(brief.unclear)) == (
        ["Send the plan"],
        ["Share the roadmap"],
        ["Sign the order"],
    )


def test_someone_with_no_page_and_a_name_that_fits_nobody_or_two(maya):
    maya.mail(STRANGER, "We met at the fair.")
    maya.mail("Sam Ode <ode@elsewhere.example>", "So did we.", "Fair")
    maya.run()
    shown = maya.cli("prep", "sam", "vale").out
    assert '"We met at the fair."' in shown and "Nothing is open either way." in shown
    with pytest.raises(UsageError, match="Sam Ode"):
        maya.brain.prep("sam")
    assert (maya.cli("prep", "nobody").code, maya.cli("prep").code) == (1, 1)


def test_a_project(week):
    with week.open() as workspace:
        page = project_edits.create(workspace, "Atlas pilot")
    put(week, entry(Kind.COMMITMENT, "Book the launch", page))
    brief = week.brain.prep("atlas")
    assert (brief.kind, brief.ref, texts(brief.i_owe)) == ("project", page, ["Book the launch"])
    assert "forty users" in week.cli("prep", "atlas").out


def test_the_next_meeting_is_one_that_has_not_ended_and_is_no_strangers(week, tmp_path):
    me, priya, tom = (f"{name}@fernway.example" for name in ("maya", "priya", "tom"))
    events = (
        ("Stand-up", "20260303T080000Z", me, tom),
        ("Sales pitch", "20260303T120000Z", "sam@elsewhere.example", "sam@elsewhere.example"),
        ("One to one", "20260305T130000Z", me, priya),
        ("Budget review", "20260306T130000Z", me, tom),
    )
    body = "".join(EVENT.format(*event) for event in events)
    (tmp_path / "w.ics").write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n")
    week.add_source("calendar", path=tmp_path / "w.ics")
    week.run()
    assert week.brain.prep().title == "Stand-up"
    week.at("2026-03-03", "10:00")
    brief = week.brain.prep()
    assert (brief.title, brief.when) == ("One to one", "Thursday 5 March 14:00-14:30")
    assert texts(brief.i_owe) == ["Send the plan"]
    assert week.brain.prep("budget").said[0].quote == "Lunch was good."


def test_it_fits_a_screen(week):
    put(week, *(loop(f"Task {n}", theirs=n % 2) for n in range(80)))
    shown = week.cli("prep", "priya").out
    assert shown.count("\n") <= 36 and shown.count("and 36 more") == 2


def test_it_keeps_to_its_audience(week):
    week.configure(private=Private(people=("tom@fernway.example",)))
    put(week, loop("Discuss the raise", private=True))
    with week.open() as workspace:
        assert "raise" not in repr(prep(workspace, "priya", PUBLIC))
        with pytest.raises(OpenBrainError, match="No person"):
            prep(workspace, "tom", PUBLIC)


def test_a_note_is_shown_without_its_marks_in_a_brief_and_a_hit(maya):
    maya.note("Zephyr.md", "# Zephyr\n\n## Status\n\n- The **pilot** with [[Tom|Tom O]] is live.\n")
    maya.run()
    maya.cli("project", "create", "Zephyr")
    assert [w.quote for w in maya.brain.prep("Zephyr").said] == [
        "Status • The pilot with Tom O is live."
    ]
    for shown in (maya.cli("prep", "Zephyr").out, maya.cli("search", "pilot").out):
        assert "The pilot with Tom O is live." in shown and not set("#*[") & set(shown)


@pytest.mark.parametrize("said", ["FYI", "Thanks, Maya", "When: Monday, 2:30 PM-3:00 PM"])
def test_the_last_word_is_one_that_says_something(week, said):
    week.mail(MAYA, said, "Re: Atlas pilot", at="2026-03-02 15:00")
    week.run()
    assert [w.quote for w in week.brain.prep("priya").said] == ["The pilot has forty users now."]
