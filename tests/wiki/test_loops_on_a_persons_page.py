"""Typing, moving and deleting loops where a person's page lists them, in any editor."""

import pytest

from tests.web.morning import PLAN, TEST, fill

PRIYA, TOM = "people/priya-raman.md", "people/tom-okafor.md"
END = "<!-- end of generated -->"


@pytest.fixture(autouse=True)
def filled(maya):
    fill(maya)


def loops(maya):
    """Each open loop's side and person, which filing the edit must not change."""
    before = set(maya.brain.commitments())
    maya.brain.remember("Files the hand edits")
    assert set(maya.brain.commitments()) == before
    return {loop.text: (loop.direction, loop.counterparty) for loop in before}


def line_of(maya, name, path):
    return next(line for line in maya.page(path).splitlines(keepends=True) if name in line)


@pytest.mark.parametrize("lead", ["- [ ] ", "- ", "* [] "])
def test_a_line_under_they_owe_me_is_owed_by_them(maya, lead):
    maya.edit("## They owe me\n\n", f"## They owe me\n\n{lead}Return my book, due friday\n", TOM)
    [loop] = [loop for loop in maya.brain.commitments() if "book" in loop.text]
    assert str(loop.due) == "2026-03-06"
    assert loops(maya)[loop.text] == ("owed_to_me", "tom@fernway.example")
    assert maya.page(TOM).count("Return my book") == 1


def test_the_heading_may_be_typed_too_and_two_people_may_owe_the_same(maya):
    mine = line_of(maya, PLAN, PRIYA)
    maya.edit(mine, f"{mine}\n## they owe me\n- [ ] Pay for lunch\n", PRIYA)
    maya.edit("## They owe me\n", "## They owe me\n- [ ] Pay for lunch\n", TOM)
    loops(maya)
    owed = {(c.direction, c.name) for c in maya.brain.commitments() if "lunch" in c.text}
    assert owed == {("owed_to_me", "Priya Raman"), ("owed_to_me", "Tom Okafor")}
    assert maya.page(PRIYA).lower().count("they owe me") == 1


def test_a_line_just_below_the_list_counts_as_under_its_heading(maya):
    theirs = line_of(maya, TEST, TOM)
    maya.edit(f"{theirs}{END}\n", f"{theirs}{END}\n- [ ] Return my book\n", TOM)
    maya.write(PRIYA, maya.page(PRIYA) + "\n## Ideas\n\n- [ ] Buy her tea\n- Likes tea\n")
    found = loops(maya)
    assert found["Return my book"] == ("owed_to_me", "tom@fernway.example")
    assert found["Buy her tea"] == ("i_owe", "priya@fernway.example")
    assert "Likes tea" not in found


def test_a_deleted_line_is_dropped_and_stays_away(maya):
    maya.edit(line_of(maya, TEST, TOM), "", TOM)
    assert list(loops(maya)) == ["Send the headcount plan"]
    assert {c.id: c.status for c in maya.brain.commitments(all=True)}[TEST] == "dropped"
    assert TEST not in maya.page(TOM) + maya.page()


def test_clearing_the_days_list_or_a_whole_page_drops_nothing(maya):
    maya.edit(line_of(maya, PLAN, "today.md"), "", "today.md")
    maya.write(TOM, maya.page(TOM).partition("<!-- generated")[0])
    assert len(loops(maya)) == 2


def test_a_line_moves_with_its_evidence_to_another_heading_or_person(maya):
    maya.edit("## I owe them", "## They owe me", PRIYA)
    assert loops(maya)["Send the headcount plan"] == ("owed_to_me", "priya@fernway.example")
    line = line_of(maya, TEST, TOM)
    maya.edit(line, "", TOM)
    maya.edit("## They owe me\n", f"## They owe me\n{line}", PRIYA)
    assert loops(maya)["Run the load test"] == ("owed_to_me", "priya@fernway.example")
    assert all(loop.evidence for loop in maya.brain.commitments())


@pytest.mark.parametrize("path", ["commitments.md", PRIYA, "today.md"])
@pytest.mark.parametrize(
    ("typed", "party"),
    [
        ("Tom Okafor", "tom@fernway.example"),
        ("tom", "tom@fernway.example"),
        ("Anil Raman", "Anil Raman"),
        ("Priya", "priya@fernway.example"),
        ("Priya Ramann", "priya@fernway.example"),
    ],
)
def test_another_name_moves_the_loop_and_another_spelling_does_not(maya, path, typed, party):
    line = line_of(maya, PLAN, path)
    maya.edit(line, line.replace("Priya Raman", typed), path)
    assert loops(maya)["Send the headcount plan"] == ("i_owe", party)
    assert (PLAN in maya.page(PRIYA), PLAN in maya.page(TOM)) == ("priya@" in party, "tom" in party)


@pytest.mark.parametrize(("old", "new"), [(PRIYA, TOM), ("priya@", "tom@")])
def test_another_link_or_address_moves_it_too(maya, old, new):
    maya.edit(old, new)
    assert loops(maya)["Send the headcount plan"] == ("i_owe", "tom@fernway.example")
    assert "Priya" not in line_of(maya, PLAN, "commitments.md")
