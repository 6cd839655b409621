"""Ageing, merging and pruning."""

import json

from openbrain.wiki.entries import Kind, Party, Status
from openbrain.wiki.layout import LOGISTICS
from tests.views.furnish import broken_links, entry, fact, get, loop, put


def night(maya, day):
    maya.at(day)
    maya.run()


def archived(maya):
    with maya.open() as workspace:
        return {e.text for e in workspace.wiki.read().entries(archived=True) if e.archived}


def test_dead_promises_of_a_first_import_are_archived_and_the_owner_is_told(maya):
    dead, *_ = put(
        maya,
        loop("Dead", heard="2001-10-01", due="2001-10-05"),
        loop("Thirty days old", heard="2026-02-01"),
        loop("Old but due lately", heard="2025-06-01", due="2026-02-20"),
    )
    before = maya.cli("commitments", "--all", "--json").json
    maya.run()
    assert archived(maya) == {"Dead"}
    assert get(maya, dead.id).page == "archive/2001-10.md"
    after = maya.cli("commitments", "--all", "--json").json
    assert sorted(map(json.dumps, after)) == sorted(map(json.dumps, before))
    for told in (maya.page("today.md"), maya.cli("today").out):
        assert "1 old loop went to the archive" in told and "openbrain review" in told
    night(maya, "2026-03-11")
    assert "went to the archive" not in maya.page("today.md")


def test_a_loop_that_was_listed_or_typed_is_never_archived(maya):
    put(maya, loop("Listed", due="2026-03-04"))
    maya.edit("## I owe\n", "## I owe\n\n- [ ] Typed · due 2019-01-01\n- [x] Typed and done\n")
    maya.run()
    night(maya, "2027-03-03")
    assert archived(maya) == set()
    assert "2 listed loops saw no movement" in maya.page("today.md")


def test_a_loop_that_the_owner_moves_back_stays(maya):
    [dead] = put(maya, loop("Dead", heard="2001-10-01"))
    maya.run()
    head, _, lines = maya.page("archive/2001-10.md").partition("- [ ]")
    maya.write("archive/2001-10.md", head)
    maya.edit("## I owe\n", f"## I owe\n\n- [ ]{lines}")
    maya.run()
    assert get(maya, dead.id).live


def test_what_is_over_ages_out_on_its_day(maya):
    logistics, questions = "personal-logistics.md", "open-questions.md"
    put(
        maya,
        entry(Kind.MEMORY, "Working note", "notes/memory.md", until="2026-03-05", evidence=()),
        entry(Kind.LOGISTICS, "Flight", logistics, on="2026-03-05"),
        entry(Kind.LOGISTICS, "Renewal", logistics, on="2027-01-01"),
        entry(Kind.LOGISTICS, "Typed trip", logistics, on="2026-01-01", evidence=()),
        loop("Closed", status=Status.DONE, due="2026-12-01"),
        fact("Replaced", until="2026-03-02"),
        fact("Still true"),
        entry(Kind.QUESTION, "Answered?", questions, on="2026-03-02", answer="Yes"),
        entry(Kind.QUESTION, "Ignored?", questions, on="2026-03-02"),
        entry(Kind.QUESTION, "Typed?", questions, evidence=()),
    )
    gone = set()
    for day, leaving in {
        "2026-03-05": [],
        "2026-03-12": ["Working note"],
        "2026-03-16": ["Flight"],
        "2026-03-17": ["Closed", "Replaced", "Answered?"],
        "2026-06-01": ["Ignored?"],
    }.items():
        night(maya, day)
        gone.update(leaving)
        assert archived(maya) == gone, day
    pages, commits = maya.pages(), maya.git("rev-parse", "HEAD")
    maya.run()
    assert (maya.pages(), maya.git("rev-parse", "HEAD")) == (pages, commits)
    assert broken_links(maya) == []


def test_a_source_page_keeps_its_newest_finds_and_those_the_owner_wrote_under(maya):
    def find(text, day, **more):
        return entry(Kind.FIND, text, "sources/mail.md", day, section="Finds", on=day, **more)

    put(
        maya,
        *(find(f"New {number}", "2026-03-02") for number in range(15)),
        find("Crowded out", "2026-03-01"),
        find("Annotated", "2025-01-01", notes=("  Read this again.",)),
    )
    maya.run()
    assert archived(maya) == {"Crowded out"}


def test_duplicates_merge_and_near_misses_do_not(maya):
    later = {"heard": "2026-03-03"}
    first, *_ = put(
        maya,
        loop("Send the Q2 hiring plan"),
        loop("Send Q2 hiring plan", due="2026-03-09", **later),
        loop("Send the Q3 hiring plan", **later),
        loop("Send the Q2 hiring plan.", theirs=True, **later),
        loop("Send the Q2 hiring plan!", party=Party("Tom", "tom@fernway.example"), **later),
        loop("Send a Q2 hiring plan", evidence=()),
        loop("Pay the rent", due="2026-03-05"),
        loop("Pay the rent", due="2026-04-05", **later),
        fact("Atlas needs a security audit"),
        fact("Atlas needs security audits", **later),
        fact("Atlas does not need a security audit", **later),
    )
    maya.run()
    assert len(maya.brain.commitments(all=True)) == 7
    merged = get(maya, first.id)
    assert (str(merged.due), len(merged.evidence)) == ("2026-03-09", 2)
    assert maya.page("projects/atlas.md").count(" ^f-") == 2


def test_a_reminder_joins_its_appointment_and_near_misses_do_not(maya):
    def note(text, heard, on="2026-03-10"):
        return entry(Kind.LOGISTICS, text, LOGISTICS, heard, on=on)

    first, reminder, *others = put(
        maya,
        note("Dentist confirmed for 10 March at 09:30", "2026-02-01"),
        note("Reminder: dentist with Dr. Osei on Tuesday 10 March at 09:30", "2026-03-02"),
        note("Dentist at 10:30", "2026-02-02"),
        note("Dentist at 09:30", "2026-02-03", on="2026-03-11"),
        note("Train from Berlin to Hamburg", "2026-02-04"),
        note("Train from Hamburg to Berlin", "2026-02-05"),
    )
    maya.run()
    merged = get(maya, first.id)
    assert (merged.text, merged.evidence) == (reminder.text, first.evidence + reminder.evidence)
    assert get(maya, reminder.id) is None and all(get(maya, e.id) == e for e in others)


def test_only_its_own_firm_adds_to_a_strangers_booking_which_keeps_its_id(maya, model):
    data = {"@context": "https://schema.org", "@type": "Event", "name": "Harbour Jazz Night"}
    script = json.dumps(data | {"startDate": "2026-03-12T20:00", "location": "Pier Hall"})
    model.script = lambda prompt: {
        "logistics": [
            {"cite": [number], "text": prompt.sentences[number], "when": "12 March"}
            for number in prompt.cite("Jazz")
        ]
    }
    maya.mail("info@pier.example", "Jazz Night, 12 March", "A", "2026-03-02 08:00")
    maya.mail("sam@elsewhere.example", "Harbour Jazz, 12 March", "B")
    maya.run()
    ticket = maya.mail("tickets@pier.example", "Thank you.", "C")
    ticket.add_alternative(f'<script type="application/ld+json">{script}</script>', subtype="html")
    (maya.mailbox / "inbox/3.eml").write_bytes(bytes(ticket))
    model.script = lambda prompt: None
    [change] = (c for c in maya.run().changes if "Pier Hall" in c.text)
    assert [cited.author for cited in get(maya, change.id).evidence] == [
        "tickets@pier.example",
        "info@pier.example",
    ]
    assert maya.page(LOGISTICS).count(" ^l-") == 2
