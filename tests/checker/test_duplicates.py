"""One thing is one entry, and two things are two."""

from datetime import date

import pytest

from tests.rig import PRIYA

ASK = "Could you send the Q2 headcount plan by Friday?"


def each_sentence(prompt):
    texts = prompt.sentences.items()
    return {"commitments": [{"cite": [n], "direction": "i_owe", "text": text} for n, text in texts]}


def loops(maya):
    return sorted((c.text, c.status) for c in maya.brain.commitments(all=True))


def test_a_ticked_to_do_leaves_a_different_loop_open(maya):
    maya.mail(PRIYA, ASK)
    maya.note("day.md", "- [x] Send the Q2 marketing plan\n", at="2026-03-02 15:00")
    maya.run()
    assert loops(maya) == [("Send the Q2 headcount plan", "open")]


def test_to_dos_that_differ_in_a_name_are_two(maya):
    maya.note("a.md", "- [ ] Send the signed contract to Priya\n")
    maya.note("b.md", "- [ ] Send the signed contract to Tom\n")
    maya.run()
    assert len(loops(maya)) == 2


@pytest.mark.parametrize(("other", "count"), [("the Munich", 2), ("the new Berlin", 1)])
def test_a_request_is_the_same_only_if_it_adds_to_the_other(maya, model, other, count):
    model.script = each_sentence
    for number, which in enumerate(["the Berlin", other]):
        maya.mail(PRIYA, f"Review the draft contract for {which} office lease.", f"Lease {number}")
        maya.run()
    assert len(loops(maya)) == count


def test_a_denial_does_not_restate_a_fact(maya, model):
    fact = {"cite": [1], "about": "project", "subject": "Falcon"}
    model.script = lambda p: (
        {"facts": [fact | {"text": p.sentences[1]}]} if p.cite("Spain") else None
    )
    for verb in ("will", "will not"):
        maya.mail(PRIYA, f"Falcon {verb} launch in Spain.")
        maya.run()
    assert "will not launch" in maya.page("projects/falcon.md")


def test_a_to_do_with_a_new_date_moves(maya):
    for hour, day in ((10, 10), (11, 20)):
        maya.note("a.md", f"- [ ] File the tax return by March {day}\n", at=f"2026-03-02 {hour}:00")
        maya.run()
    assert [c.due for c in maya.brain.commitments(all=True)] == [date(2026, 3, 20)]


def test_a_reread_knows_an_entry_whose_quote_was_reworded_too(maya):
    maya.mail(PRIYA, ASK)
    maya.run()
    maya.write("commitments.md", maya.page().replace("Q2 headcount plan", "numbers"))
    maya.run(reread=True)
    assert loops(maya) == [("Send the numbers", "open")]


def test_a_copy_of_the_page_does_not_reopen_what_was_archived(maya):
    maya.mail(PRIYA, ASK)
    maya.run()
    maya.write("commitments copy.md", maya.page())
    maya.brain.done(maya.brain.commitments()[0].id)
    maya.at("2026-06-03")
    maya.run()
    assert loops(maya) == [("Send the Q2 headcount plan", "done")]


def test_a_chore_that_is_typed_again_is_a_new_one(maya):
    maya.write("commitments.md", maya.page() + "- [x] Pay the rent\n")
    maya.run()
    [old] = maya.brain.commitments(all=True)
    maya.write("commitments.md", maya.page() + "- [ ] Pay the rent\n")
    maya.run()
    assert old in maya.brain.commitments(all=True)
    assert "[ ] Pay the rent" in maya.page().partition("## Asked of me")[0]
