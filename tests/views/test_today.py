"""`today`, as data, as a page and as a command."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from openbrain.config.settings import Private, Schedule
from openbrain.views.screen import LINES
from openbrain.wiki.entries import Basis, Direction, Evidence, Kind, Party, Status
from tests.views.furnish import PRIYA_PARTY, agenda_of, broken_links, entry, get, loop, put

CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:{uid}
DTSTART:{day}T130000Z
DTEND:{day}T133000Z
SUMMARY:{title}
ORGANIZER:mailto:{organiser}
ATTENDEE;CN=Priya Raman:mailto:priya@fernway.example
END:VEVENT
END:VCALENDAR
"""


def texts(entries):
    return [each.text for each in entries]


def question(text, on="2026-03-02"):
    return entry(Kind.QUESTION, text, "open-questions.md", on=on, why="It sets the date.")


def invite(maya, folder, title, day="20260303", organiser="maya@fernway.example"):
    if not folder.exists():
        folder.mkdir()
        maya.add_source("calendar", path=folder)
    uid = str(len(list(folder.iterdir())))
    text = CALENDAR.format(uid=uid, day=day, title=title, organiser=organiser)
    (folder / f"{uid}.ics").write_text(text)


def test_each_entry_is_in_the_one_list_that_its_dates_call_for(maya):
    old = {"heard": "2026-02-10"}
    put(
        maya,
        loop("Missed", due="2026-03-02", **old),
        loop("Due today", due="2026-03-03"),
        loop("Due in a week", due="2026-03-10", theirs=True, **old),
        loop("Far off", due="2026-03-11", **old),
        loop("They are late", due="2026-03-01", theirs=True),
        loop("They are silent", theirs=True, **old),
        loop("Just asked", theirs=True),
        loop("Snoozed", due="2026-03-01", snoozed="2026-03-04"),
        loop("Woken", snoozed="2026-03-03", **old),
        entry(Kind.LOGISTICS, "Flight", "personal-logistics.md", on="2026-03-12"),
        entry(Kind.LOGISTICS, "Flown", "personal-logistics.md", on="2026-03-02"),
    )
    found = agenda_of(maya)
    assert texts(found.overdue) == ["Missed"]
    assert texts(found.due_soon) == ["Due today", "Due in a week"]
    assert texts(found.waiting) == ["They are late", "They are silent"]
    assert texts(found.coming_up) == ["Flight"]
    assert texts(found.new) == ["Woken", "Just asked"]
    assert found.open_loops == 9
    shown = maya.cli("today").out
    assert "Missed · promised to Priya Raman · due yesterday" in shown
    assert "Snoozed" not in shown + maya.page("today.md")
    assert maya.cli("today", "--json").json["overdue"][0]["due"] == "2026-03-02"


def test_a_crowded_day_fits_a_screen_and_says_what_was_left_out(maya):
    finds = [
        entry(Kind.FIND, f"Post {n} of {feed}", f"sources/{feed}.md", section="Finds", **more)
        for feed in ("hn", "web")
        for n in range(4)
        for more in [{"on": "2026-03-03", "url": f"https://{feed}.example/{n}", "why": "on Rust"}]
    ]
    put(
        maya,
        *(loop(f"Task {n}", due="2026-03-01") for n in range(60)),
        loop("Their task", due="2026-03-01", theirs=True),
        *(question(f"Question {n}?") for n in range(6)),
        *finds,
    )
    page = maya.page("today.md")
    shown = maya.cli("today").out
    assert shown.count("\n") <= LINES and shown.count("Task") >= page.count("Task") > 10
    assert sum(map(bool, page.splitlines())) <= LINES
    assert "Their task" in page and f"Left out: {60 - page.count('Task')} overdue." in page
    assert "\n### " in page and "[link](https://" in page and "on Rust" in page
    assert len(maya.cli("today", "--json").json["overdue"]) == 60
    assert broken_links(maya) == []


def test_a_tick_a_date_and_an_answer_reach_the_real_entries(maya):
    plan, deck, asked = put(
        maya, loop("Plan", due="2026-03-04"), loop("Deck", due="2026-03-05"), question("Who?")
    )
    maya.edit("[ ] Plan", "[x] Plan", "today.md")
    maya.edit("due 2026-03-05", "due 2026-04-01", "today.md")
    maya.edit("Answer:", "Answer: Tom", "today.md")
    maya.edit("## To do\n", "## To do\nMy own remark.\n", "today.md")
    maya.run()
    assert get(maya, plan.id).status == "done"
    moved = get(maya, deck.id)
    assert (str(moved.due), moved.party, moved.evidence) == (
        "2026-04-01",
        deck.party,
        deck.evidence,
    )
    assert (get(maya, asked.id).answer, get(maya, asked.id).on) == ("Tom", asked.on)
    assert "Plan" not in maya.page("today.md") and "My own remark." in maya.page("today.md")


def test_a_meeting_shows_the_loops_open_with_its_attendees(maya, tmp_path):
    invite(maya, tmp_path / "calendar", "One to [one](x.md)")
    invite(maya, tmp_path / "calendar", "Tomorrow's", day="20260304")
    old = {"heard": "2026-02-26"}
    quiet, _, _ = put(
        maya,
        loop("Share the roadmap", due="2026-04-20", **old),
        loop("Send the plan", due="2026-03-04", theirs=True),
        loop("Pay Tom", party=Party("Tom", "tom@fernway.example"), **old),
    )
    maya.at("2026-03-02")
    maya.run()
    maya.at("2026-03-03")
    maya.run()
    [meeting] = agenda_of(maya).meetings
    assert (meeting.time, meeting.unconfirmed) == ("14:00-14:30", False)
    assert texts(meeting.loops) == ["Send the plan", "Share the roadmap"]
    assert "14:00-14:30 One to [one](x.md), with Priya Raman" in maya.cli("today").out
    assert (
        f"· meeting 14:00 `{meeting.ref}` ^" in maya.page("today.md") and broken_links(maya) == []
    )
    maya.edit("- [ ] Share the roadmap", "- [x] Share the roadmap", "today.md")
    assert (get(maya, quiet.id).status, get(maya, quiet.id).text) == ("done", quiet.text)


def test_what_is_private_can_be_left_out_and_a_strangers_invitation_is_marked(maya, tmp_path):
    invite(maya, tmp_path / "calendar", "Prize draw", organiser="sam@elsewhere.example")
    put(maya, loop("Discuss the raise", due="2026-03-04", private=True))
    maya.run()
    assert maya.page("today.md").count("Discuss the raise") == 1
    assert "· private" in maya.page("today.md")
    public = agenda_of(maya, private=False)
    assert (public.due_soon, public.open_loops, public.meetings[0].loops) == ((), 0, ())
    assert public.meetings[0].unconfirmed
    maya.configure(private=Private(people=("priya@fernway.example",)))
    assert agenda_of(maya, private=False).meetings == ()


def test_failures_stand_at_the_top_and_a_broken_page_is_left_alone(maya, tmp_path):
    maya.add_source("notes", path=tmp_path / "gone")
    maya.write("themes.md", broken := "---\ntype: themes\n")
    assert not maya.brain.run().ok
    for page in ("index.md", "today.md"):
        top = maya.page(page).partition("-->\n")[2].split("\n\n")
        assert "The source notes failed" in top[0] and "themes.md, line 1" in top[1]
    assert maya.page("themes.md") == broken
    assert len(maya.cli("today", "--json").json["problems"]) == 2


def test_a_missed_night_is_told_until_a_run_catches_up(maya):
    maya.configure(schedule=Schedule(cron="0 2 * * *"))
    maya.run()
    maya.at("2026-03-06", "12:00")
    put(maya, loop("Plan"))
    assert "The run due at 2026-03-04 02:00 is overdue" in maya.page("index.md")
    maya.run()
    assert "overdue" not in maya.page("index.md")


def test_what_a_source_has_just_cancelled_is_told_once(maya):
    def booking(text, **values):
        return entry(Kind.LOGISTICS, text, "personal-logistics.md", on="2026-04-09", **values)

    put(maya, booking("Flight to Lisbon", status=Status.DROPPED), booking("Dinner"))
    maya.edit("- Dinner", "- [-] Dinner", "personal-logistics.md")
    maya.run()
    assert [e["text"] for e in maya.cli("today", "--json").json["cancelled"]] == [
        "Flight to Lisbon"
    ]
    assert "## Cancelled\n\n- [-] Flight to Lisbon" in maya.page("today.md")
    maya.at("2026-03-04")
    assert "Nothing needs you today" in maya.cli("today").out


def test_what_is_due_today_is_never_crowded_out(maya):
    put(maya, *(loop(f"Late {n}", due="2026-03-02") for n in range(60)))
    put(maya, *(loop(f"Urgent {n}", due="2026-03-03", basis=Basis.ASKED) for n in range(25)))
    shown = maya.cli("today").out
    assert (shown.count("Urgent"), shown.count("\n") <= LINES) == (25, True)


def test_promised_asked_twice_and_who_matters_rank_higher(maya):
    def asked(text, **values):
        return loop(text, basis=Basis.ASKED, due="2026-03-05", **values)

    twice = asked("Twice")
    chased = Evidence(date(2026, 3, 2), "Priya Raman", "Any news on this?", "mail:chased")
    maya.home.brief.write_text("## What matters\nAnn Boss\n## Ignore\nPriya Raman\n")
    put(
        maya,
        asked("Plain"),
        asked("Doubtful", unconfirmed=True),
        loop("Promised", due="2026-03-05"),
        replace(twice, evidence=(*twice.evidence, chased)),
        loop("Boss", due="2026-03-05", party=Party("Ann Boss")),
    )
    lines = maya.cli("today").out.partition("To do\n")[2].splitlines()
    order = [line.split()[1] for line in lines]
    assert (set(order[:2]), order[2:]) == ({"Twice", "Boss"}, ["Promised", "Plain", "Doubtful"])
    assert sum("asked twice" in line for line in lines) == 1


def test_every_undated_loop_takes_its_turn_on_a_working_day(maya):
    put(maya, *(loop(f"Undated {n}.", heard="2026-02-10") for n in range(10)))
    put(maya, *(loop(f"Soon {n}", due=f"2026-03-{4 + n % 7:02}") for n in range(140)))
    seen = ""
    for day in (date(2026, 3, 3) + timedelta(n) for n in (0, 1, 2, 3, 6)):
        maya.at(day)
        seen += maya.cli("today").out
    assert [n for n in range(10) if f"Undated {n}." not in seen] == []


def test_replies_show_after_one_working_day_or_three(maya):
    def reply(text, **values):
        values |= {"party": PRIYA_PARTY, "basis": Basis.ASKED, "heard": "2026-03-06"}
        return entry(Kind.REPLY, text, "replies.md", **values)

    put(maya, reply("Mine?"), reply("Theirs?", direction=Direction.OWED_TO_ME))
    shown = {}
    for day in (8, 9, 10, 11):
        maya.at(f"2026-03-{day:02}")
        shown[day] = [word for word in maya.cli("today").out.split() if word.endswith("?")]
    assert shown == {8: [], 9: ["Mine?"], 10: ["Mine?"], 11: ["Mine?", "Theirs?"]}
    maya.run()
    maya.edit("[ ] Mine?", "[x] Mine?", "today.md")
    assert [reply.text for reply in maya.brain.replies()] == ["Theirs?"]


def test_doubtful_loops_are_settled_on_the_page(maya):
    done, kept = (loop(text, due="2026-03-01") for text in ("Sent", "Unsent"))
    put(maya, *(replace(e, probably_done=e.evidence[0].ref) for e in (done, kept)))
    put(maya, *(entry(Kind.CANDIDATE, f"Guess {n}", "maybe.md") for n in range(6)))
    assert "Overdue" not in maya.page("today.md") and maya.page("today.md").count("Guess") == 3
    maya.edit("[ ] Sent", "[x] Sent", "today.md")
    maya.edit(f" · probably done, see `{kept.evidence[0].ref}`", "", "today.md")
    maya.edit("[ ] Guess", "[x] Guess", "today.md")
    maya.edit("[ ] Guess", "[-] Guess", "today.md")
    maya.run()
    assert (get(maya, done.id).status, get(maya, kept.id)) == ("done", kept)
    assert len(maya.brain.commitments()) == 2 and len(agenda_of(maya).candidates) == 1


def test_an_unpaid_bill_stays_until_it_is_ticked(maya):
    def plan(text, on="2026-03-05", **values):
        return entry(Kind.LOGISTICS, text, "personal-logistics.md", on=on, **values)

    bill, *_ = put(
        maya,
        plan("Water: amount due $40"),
        plan("Phone bill, paid by direct debit"),
        plan("Lunch with Bill"),
        plan("Ancient invoice", on="2025-01-05", heard="2025-01-01"),
    )
    maya.run()
    maya.at("2026-06-01")
    maya.run()
    assert texts(agenda_of(maya).bills) == [bill.text] and "Overdue" in maya.cli("today").out
    maya.edit("[ ] Water", "[x] Water", "today.md")
    assert get(maya, bill.id).status == "done" and agenda_of(maya).bills == ()


def test_what_is_long_overdue_takes_turns_unless_the_owner_typed_it(maya):
    put(maya, *(loop(f"Stale {n}.", due="2026-02-10", heard="2026-02-05") for n in range(4)))
    put(maya, *(loop(f"Fresh {n}", due="2026-03-09") for n in range(15)))
    maya.brain.add("File the return", due="2026-01-02")
    mornings = []
    for day in (3, 4, 5, 6):
        maya.at(f"2026-03-0{day}")
        mornings.append(maya.cli("today").out)
    assert all(shown.count("Stale") == 1 and "File the return" in shown for shown in mornings)
    assert all(f"Stale {n}." in "".join(mornings) for n in range(4))
    assert "no movement" not in mornings[0]


def test_on_a_busy_day_only_new_doubts_and_those_that_are_due_take_room(maya):
    def doubted(text, **values):
        made = loop(text, **values)
        return replace(made, probably_done=made.evidence[0].ref)

    old = {"heard": "2026-02-23"}
    asked = {"party": PRIYA_PARTY, "basis": Basis.ASKED, "direction": Direction.OWED_TO_ME}
    put(
        maya,
        *(loop(f"Work {n}", due="2026-03-09") for n in range(14)),
        *(doubted(f"Stale {n}", **old) for n in range(6)),
        doubted("Fresh"),
        doubted("Pressing", due="2026-03-03", **old),
        entry(Kind.CANDIDATE, "Old guess", "maybe.md", **old),
        entry(Kind.QUESTION, "Old guess?", "open-questions.md", on="2026-02-23"),
        entry(Kind.REPLY, "Any news?", "replies.md", heard="2026-02-26", **asked),
    )
    shown = maya.cli("today").out
    assert all(text in shown for text in ("Fresh", "Pressing", "Any news?"))
    assert shown.count("  Stale") <= 1 and "Old guess" not in shown
    assert shown.count("Work") == 14 and " probably done." in shown


def test_the_owners_older_work_is_not_left_out_of_a_half_empty_screen(maya):
    put(maya, *(loop(f"Undated {n}", heard="2026-02-10") for n in range(20)))
    assert maya.cli("today").out.count("Undated") == 20


@pytest.mark.parametrize(
    ("asked", "lapses"),
    [
        ("Can we meet at 4:30 instead?", True),
        ("Are you coming to the fair tomorrow?", True),
        ("Does Tuesday work for you?", True),
        ("Are you free for lunch on March 20?", False),
        ("Can we meet at 4:30 on March 20 or March 23?", False),
        ("Did the parcel arrive today?", False),
        ("Are you happy with what was said today?", False),
    ],
)
def test_a_question_that_arranged_a_time_leaves_the_morning_after_it(maya, asked, lapses):
    put(maya, entry(Kind.REPLY, asked, "replies.md", party=PRIYA_PARTY, basis=Basis.ASKED))
    maya.at("2026-03-05")
    assert (asked not in maya.cli("today").out) == lapses
    assert texts(maya.brain.replies()) == [asked]


def test_the_questions_of_one_message_take_one_line(maya):
    first = entry(Kind.REPLY, "Who is he?", "replies.md", party=PRIYA_PARTY, basis=Basis.ASKED)
    second = entry(Kind.REPLY, "Is he new?", "replies.md", party=PRIYA_PARTY, basis=Basis.ASKED)
    put(maya, first, replace(second, evidence=first.evidence))
    shown = maya.cli("today").out
    assert shown.count("?") == 1 and "Left out: 1 to answer." in shown


def test_a_light_day_is_not_padded_and_what_has_faded_comes_up_once_a_week(maya):
    old = {"heard": "2026-02-09"}
    doubted = loop("Doubted", **old)
    put(
        maya,
        loop("Mine", **old),
        loop("Theirs", theirs=True, **old),
        loop("Stranger", unconfirmed=True, basis=Basis.ASKED, **old),
        replace(doubted, probably_done=doubted.evidence[0].ref),
    )
    week = ""
    for day in (3, 4, 5, 6, 9):
        maya.at(f"2026-03-0{day}")
        week += maya.cli("today").out
    counts = [week.count(f"  {text} ") for text in ("Mine", "Theirs", "Stranger", "Doubted")]
    assert counts == [5, 1, 1, 1] and week.count("1 waiting on others") == 4
