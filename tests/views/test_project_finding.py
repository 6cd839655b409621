"""What becomes a project, what it is called and what its page quotes."""

import re
from dataclasses import replace
from datetime import date

import pytest

from openbrain.views.projects.quotes import Quote, statements, worth
from openbrain.views.terms import keys_of
from openbrain.wiki.entries import Evidence, Kind
from openbrain.wiki.gaps import Gap, gap_id, record_gap
from tests.rig import MAYA, PRIYA, STRANGER, TOM
from tests.views.furnish import entry, loop, put, region

WORK = "The contract price for the turbine housing is agreed."
ELENA = "Elena Marsh <elena@norvik.example>"


def thread(maya, subject, days, said=WORK, other=TOM):
    """Maya and one other take turns, on these days of February."""
    last = None
    for turn, day in enumerate(days):
        sender, to = (other, MAYA) if turn % 2 else (MAYA, other)
        at = f"2026-02-{day} 09:{turn:02}"
        last = maya.mail(sender, f"{said} That is {day}.{turn}.", subject, at, to, reply_to=last)
    return last


def titles(maya):
    maya.run()
    return {each.title for each in maya.brain.projects(all=True)}


def subjects(maya, name):
    return {each["subject"] for each in maya.cli("project", "threads", name, "--json").json}


@pytest.mark.parametrize(
    ("said", "found"),
    [
        (WORK, {"Zorro"}),
        ("Der Vertrag mit Zorro ist seit gestern unterschrieben.", {"Zorro"}),
        ("So funny, Zorro lost the game in a red hat.", set()),
    ],
)
def test_banter_is_no_project(maya, said, found):
    thread(maya, "Zorro", (16, 17, 18), said)
    thread(maya, "Zorro again", (19, 20, 21), said)
    assert titles(maya) == found


def test_notices_from_one_template_are_no_project(maya):
    thread(maya, "Hello", (10,))
    said = "The Paylo expense report is ready for approval in the Paylo portal, under claims."
    for day in range(16, 22):
        maya.mail(TOM, said, f"Paylo expense claim {day}", f"2026-02-{day} 09:00")
    thread(maya, "Paylo expense claim 22", (22,), said)
    assert titles(maya) == set()


def test_a_large_city_alone_is_a_weak_name(maya):
    thread(maya, "London: lease", (16, 17), "The office in London has a new lease.")
    thread(maya, "London: hotel", (18, 19), "The budget for London covers a hotel.")
    thread(maya, "London: hiring", (20, 21), "The team in London lacks a clerk.", PRIYA)
    assert titles(maya) == set()


def test_a_firm_is_not_named_after_its_first_letter(maya):
    thread(maya, "Letter to Norvik", (16, 17), f"Norvik wrote. {WORK}", ELENA)
    thread(maya, "Invoice", (18, 19), f"Norvik paid. {WORK}", ELENA)
    thread(maya, "Order", (20, 21), f"Norvik ordered. {WORK}", ELENA)
    assert titles(maya) == {"Norvik"}


@pytest.mark.parametrize(
    ("first", "second", "title"),
    [
        ("Kestrel Tie-In: price", "Kestrel Tie-In: dates", "Kestrel Tie-In"),
        ("Kestrel's Roof: price", "Kestrel's Roof: dates", "Kestrel's Roof"),
        ("KQX: price", "kqx: dates", "KQX"),
    ],
)
def test_a_title_is_spelt_as_its_subjects_have_it(maya, first, second, title):
    thread(maya, first, (16, 17, 18))
    thread(maya, second, (19, 20, 21))
    thread(maya, second.replace("dates", "plan"), (22, 23))
    assert titles(maya) == {title}


def test_a_title_has_both_names_that_most_subjects_have(maya):
    said = f"We asked Kestrel and then Valdoria. {WORK}"
    for day, subject in ((16, "Kestrel: terms"), (19, "Kestrel: fees"), (22, "Kestrel: dates")):
        thread(maya, f"{subject} for Valdoria", (day, day + 1, day + 2), said)
    assert titles(maya) == {"Kestrel (Valdoria)"}


def test_a_matter_that_outgrows_an_early_project_gets_its_own_page(maya):
    said = f"Kestrel is stored at Valdoria. {WORK}"
    thread(maya, "Kestrel", (10, 11, 12, 13, 14), f"{said} I will send the plan by 20 March.")
    assert titles(maya) == {"Kestrel"}
    for day, part in ((16, "lease"), (19, "escrow"), (22, "release")):
        thread(maya, f"Valdoria {part}", (day, day + 1, day + 2), said)
    assert titles(maya) == {"Kestrel", "Valdoria"}
    assert subjects(maya, "kestrel") == {"Kestrel"}


def test_one_word_of_a_name_files_no_mail(maya):
    for subject, days in (("Norvik Turbine", (16, 17, 18)), ("Norvik Turbine price", (19, 20))):
        thread(maya, subject, days, f"We ordered the Norvik Turbine from Norvik. {WORK}")
    for day in range(10, 16):
        thread(maya, f"Update {day}", (day,), "Nothing is new.")
    assert titles(maya) == {"Norvik Turbine"}
    menu = "soup, salad, bread, cheese, apples, pears, cake, juice, rice and beans"
    thread(maya, "Canteen", (23,), f"Staff at Norvik ordered {menu} at a fair price.", PRIYA)
    maya.run()
    assert "Canteen" not in subjects(maya, "norvik")


def test_a_step_that_is_probably_done_and_a_question_about_a_person_do_not_lead(maya):
    last = thread(maya, "Kestrel", (16, 17, 18, 19))
    maya.mail(STRANGER, "We sell turbines.", at="2026-02-20 09:00", reply_to=last)
    maya.run()
    done = loop("Send the Kestrel plan", due="2026-03-04")
    name = gap_id(Gap.WHO, "tom")
    asked = entry(Kind.QUESTION, "What is Tom's role in Kestrel?", "open-questions.md", id=name)
    with maya.open() as workspace, workspace.wiki.edit("Ask") as draft:
        draft.put(asked)
        record_gap(draft, name, Gap.WHO, "tom")
    put(maya, replace(done, probably_done=done.evidence[0].ref), loop("Sign for Kestrel"))
    loops = region(maya, "projects/kestrel.md", "loops")
    assert loops.startswith("## Next step\n\n- [ ] Sign for Kestrel") and "role" not in loops
    assert "From outside" not in maya.page("projects/kestrel.md")


@pytest.mark.parametrize(
    ("said", "decision", "figure"),
    [
        ("We have agreed a fee of $900 with Norvik.", True, True),
        ("The fee has yet to be decided by the board.", False, False),
        ("Find out why they have chosen the other bidder.", False, False),
        ("We won't have the revenue in March.", False, False),
        ("Attached is a list of those who have agreed.", False, False),
        ("If he had $25 he would buy a football.", False, False),
    ],
)
def test_only_what_is_settled_is_a_decision_or_a_key_figure(said, decision, figure):
    quote = Quote(Evidence(date(2026, 3, 2), "Tom", said, "mail:a"), 3)
    assert (quote.is_decision, quote.has_figure) == (decision, figure)


def test_a_sentence_must_stand_alone():
    said = "the board has now approved the turbine order."
    assert worth(f"For example, {said}", ()) < worth(said, ()) - 1
    assert not list(statements("Why should the board approve the turbine order."))
    assert not list(statements(r"The order is now filed in o:\orders\turbines for you."))


def test_a_date_after_capitals_is_no_part_of_a_name():
    assert keys_of("SOC 2 NEWS 10/17/2026") == keys_of("SOC 2 news")


@pytest.mark.parametrize(
    "said",
    [
        "Ana Berg, Director of Turbine Sales and Service",
        "RE: Kestrel review in the north hall at noon.",
        "(the cat found the fault before we did)",
    ],
)
def test_a_label_a_subject_or_an_aside_is_no_statement(said):
    assert list(statements(said)) == []


def test_an_example_is_no_key_figure():
    said = "For example, let's say that the housing is sold at $25 a piece."
    assert not Quote(Evidence(date(2026, 3, 2), "Tom", said, "mail:a"), 0).has_figure


def test_small_talk_and_old_news_do_not_say_where_it_stands(maya):
    maya.mail(TOM, "The Kestrel contract is signed and approved.", "Kestrel", "2026-01-05 09:00")
    thread(maya, "Kestrel price", (16, 17, 18), f"Kestrel: {WORK}")
    joke = "Every hotel lobby downtown displays the same stuffed heron."
    maya.mail(TOM, joke, "Kestrel visit", "2026-02-20 09:00")
    maya.run()
    standing = region(maya, maya.brain.projects()[0].page, "latest")
    assert "is agreed" in standing and "heron" not in standing and "signed" not in standing


@pytest.fixture
def kestrel(maya):
    for day in range(10, 16):
        thread(maya, f"Update {day}", (day,), "Nothing is new.", PRIYA)
    said = "The NDA covers the turbine housing and its gasket flange."
    thread(maya, "NDA for Kestrel", (16, 17, 18), f"We met Kestrel. {said}")
    thread(maya, "Kestrel NDA terms", (19, 20), f"We met Kestrel. {said}")
    assert len(found := titles(maya)) == 1 and "Kestrel" in found.pop()
    return maya


def test_the_same_kind_of_paper_for_someone_else_is_not_filed(kestrel):
    thread(kestrel, "NDA for Valdoria", (23,), "We met Valdoria, and they want an NDA.")
    thread(kestrel, "Flange", (24,), "The gasket flange of the turbine housing is late.")
    kestrel.run()
    assert subjects(kestrel, "kestrel") == {"NDA for Kestrel", "Kestrel NDA terms", "Flange"}


def test_what_is_only_alike_stands_apart_until_the_owner_moves_it_there(kestrel):
    thread(kestrel, "Flange", (24,), "The gasket flange of the turbine housing is late.")
    kestrel.run()
    [card] = kestrel.brain.projects()
    assert "Flange `" in kestrel.page(card.page).partition("## Perhaps related")[2]
    ref = kestrel.cli("project", "threads", "kestrel", "--json").json[0]["ref"]
    assert kestrel.cli("project", "move", ref, "kestrel").code == 0
    page = kestrel.page(card.page)
    assert "Flange `" in page and "Perhaps related" not in page


def test_a_title_does_not_come_from_a_subject_that_shares_only_a_common_noun(maya):
    said = "We met Norvik Energy. The turbine housing needs a gasket flange for the contract."
    thread(maya, "Norvik Energy", (16, 17, 18), f"{said} I will send the plan by 20 March.")
    thread(maya, "Valdoria Energy", (19, 20, 21), said.replace("Norvik", "Valdoria"))
    maya.run()
    for card in maya.brain.projects():
        assert card.aliases[0].split()[0] in card.title


def test_the_index_and_an_agent_are_told_the_next_step_and_whose_it_is(kestrel):
    put(kestrel, loop("Sign the Kestrel NDA", theirs=True, due="2026-03-06"))
    step = "Sign the Kestrel NDA · promised by Priya Raman · due 2026-03-06"
    assert f"next: {step}" in kestrel.cli("context").out
    listed = kestrel.page("index.md").partition("## Active projects")[2]
    assert all(step.replace(" ·", ",") in x for x in (listed, kestrel.page("projects/index.md")))
    kestrel.at("2026-05-01")
    kestrel.run()
    assert "Active projects" not in kestrel.page("index.md")


def test_a_loop_of_a_thread_that_is_only_alike_does_not_lead(kestrel):
    said = "The gasket flange of the turbine housing is late. I will send the flange by 5 March."
    thread(kestrel, "Flange", (24,), said)
    kestrel.run()
    assert "flange" in kestrel.brain.projects()[0].next_text
    own = loop("Sign the Kestrel NDA", heard="2026-02-25")
    put(kestrel, loop("Read the Kestrel NDA", theirs=True), own)
    assert kestrel.brain.projects()[0].next_text == own.text
    assert f"Next: {own.text}" in kestrel.cli("projects").out
    kestrel.brain.done(own.id)
    assert re.search(r"Next, from \w[^:]*: Read the Kestrel NDA", kestrel.cli("projects").out)


def test_a_title_is_the_matter_and_not_the_errand(maya):
    said = f"We are planning the Zorro Fair. {WORK} I will send the plan by 20 March."
    thread(maya, "Names needed for the Zorro Fair", (16, 17, 18, 19), said)
    assert titles(maya) == {"Zorro Fair"}
