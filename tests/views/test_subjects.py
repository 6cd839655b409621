"""Projects, contested facts and indexes."""

from dataclasses import replace

import pytest

from openbrain.config.settings import Private
from openbrain.views.contests import picked
from openbrain.wiki.entries import Kind, entry_id
from tests.rig import MAYA, TOM
from tests.views.furnish import broken_links, entry, fact, get, loop, put, region

ATLAS = "projects/atlas.md"
MAY, JUNE = fact("Atlas launches on 4 May"), fact("Atlas launches on 8 June", heard="2026-03-03")


def test_a_summary_is_composed_from_current_facts_that_are_not_private(maya):
    decision, *_ = put(
        maya,
        fact("Atlas will use Postgres", section="Decisions", heard="2026-02-01"),
        fact("Tom leads Atlas", heard="2026-02-10", until="2026-03-01"),
        fact("Ines leads *Atlas*", heard="2026-03-01"),
        fact("Atlas is why Tom was dismissed", private=True),
        loop("Send the Atlas budget"),
    )
    summary = region(maya, ATLAS, "summary").splitlines()
    assert summary[0] == f"Atlas will use Postgres. `{decision.evidence[0].ref}`"
    assert len(summary) == 2 and summary[1].startswith(r"Ines leads \*Atlas\*.")
    assert "2026-02-10: Tom leads Atlas (held until 2026-03-01)" in region(maya, ATLAS, "timeline")
    assert "dismissed" not in region(maya, ATLAS, "timeline")
    assert "Send the Atlas budget" in region(maya, ATLAS, "loops")


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("June", JUNE),
        ("It is the 4th of May.", MAY),
        ("the first one", MAY),
        ("Second", JUNE),
        ("June, not May", JUNE),
        ("Atlas launches on 4 May", MAY),
        ("not June", None),
        ("June is wrong", None),
        ("Neither, it is July", None),
        ("15 June", None),
        ("May or June", None),
        ("ask Tom first", None),
        ("", None),
    ],
)
def test_which_fact_an_answer_picks(answer, right):
    assert (picked(answer, MAY, JUNE) or [None])[0] == right


@pytest.fixture
def contest(maya):
    name = entry_id(Kind.QUESTION, "contest", JUNE.id)
    asked = entry(Kind.QUESTION, "Which?", "open-questions.md", id=name, on="2026-03-03")
    put(maya, replace(MAY, contests=JUNE.id), replace(JUNE, contests=MAY.id), asked)
    return asked


def test_an_answer_settles_a_contest(maya, contest):
    assert region(maya, ATLAS, "summary") == ""
    maya.brain.answer(contest.id, "May")
    assert get(maya, MAY.id).live and not get(maya, JUNE.id).live
    assert "contested" not in maya.page(ATLAS) and "4 May" in region(maya, ATLAS, "summary")
    maya.brain.undo()
    assert maya.page(ATLAS).count("contested, see") == 2


def test_deleting_one_claim_settles_it_too(maya, contest):
    lines = maya.page(ATLAS).splitlines(keepends=True)
    maya.write(ATLAS, "".join(line for line in lines if f"^{JUNE.id}" not in line))
    maya.run()
    assert get(maya, MAY.id).contests == "" and maya.brain.questions() == []


def test_a_source_page_says_where_its_latest_news_went(maya):
    def promise(what, **more):
        maya.mail(MAYA, f"I'll send you the {what} by Friday.", subject=what, **more)

    promise("floor plan", at="2026-02-10 09:00")
    promise("budget", at="2026-02-27 09:00")
    promise("slides", to=TOM)
    promise("contract")
    maya.note("list.md", "- [ ] Water the plants\n", at="2026-03-01 12:00")
    maya.run()
    assert region(maya, "sources/mail.md", "news").splitlines() == [
        "Its latest news, from 2026-02-27 to 2026-03-02, went to:",
        "",
        "- [Commitments](../commitments.md): 3 loops",
    ]
    assert region(maya, "sources/notes.md", "news").endswith(": 1 loop\n")
    ids = {loop.text: loop.id for loop in maya.brain.commitments()}
    maya.edit(f" ^{ids['Send the contract']}", f" · private ^{ids['Send the contract']}")
    maya.run()
    assert region(maya, "sources/mail.md", "news").endswith(": 2 loops\n")
    maya.configure(private=Private(people=("tom@fernway.example",)))
    maya.run()
    assert region(maya, "sources/mail.md", "news").endswith(": 1 loop\n")


def test_each_folder_has_an_index_and_the_owners_front_matter_stays(maya):
    (maya.wiki / "notes").mkdir(exist_ok=True)
    maya.write("notes/trips/Côte (2026).md", "# Côte\n")
    maya.edit("title: mail", "title: My [post]", "sources/mail.md")
    maya.run()
    assert "(notes/index.md)" in maya.page("index.md")
    assert "(trips/index.md): 1 page" in maya.page("notes/index.md")
    assert r"[My \[post\]](mail.md)" in maya.page("sources/index.md")
    assert "Côte" in maya.page("notes/trips/index.md") and broken_links(maya) == []
