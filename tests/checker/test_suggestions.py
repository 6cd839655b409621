"""What a reader is unsure of, and questions that want an answer, from proposal to wiki."""

import pytest

from openbrain.wiki.candidates import offered, verdicts
from openbrain.wiki.entries import Kind, Status
from tests.rig import MAYA, PRIYA, STRANGER, TOM

ASK = "Could you send me the Q2 plan?"


def entries(maya, kind):
    with maya.open() as workspace:
        return workspace.wiki.read().entries(kind, archived=True)


def judged(maya):
    with maya.open() as workspace:
        return verdicts(workspace.wiki.read())


def opens(field="commitments", **more):
    def script(prompt):
        new = {"id": "n1", "direction": "i_owe", "text": "send the Q2 plan", **more}
        return {field: [new | {"cite": cite}]} if (cite := prompt.cite("Could")) else {}

    return script


def later(maya, model, name, change, sender=MAYA, hour=10):
    said = f"The Q2 plan, word of hour {hour}."
    maya.mail(sender, said, at=f"2026-03-02 {hour}:00", reply_to=maya.ask)
    model.script = lambda p: {"updates": [{"id": name, "change": change, "cite": p.cite(said)}]}
    maya.run()
    with maya.open() as workspace:
        return workspace.wiki.read().get(name)


@pytest.fixture
def read(maya, model):
    def read(kind, *field, **more):
        maya.ask = maya.mail(PRIYA, ASK)
        model.script = opens(*field, **more)
        maya.run()
        return entries(maya, kind)[0].id

    return read


@pytest.mark.parametrize(("then", "status"), [("done", "done"), ("chased", "open")])
def test_probably_done_holds_until_later_word(maya, model, read, then, status):
    loop = read(Kind.COMMITMENT)
    marked = later(maya, model, loop, "probably_done")
    assert marked.live and marked.probably_done == marked.evidence[-1].ref
    after = later(maya, model, loop, then, PRIYA, hour=11)
    assert (after.status, after.probably_done) == (status, "")


@pytest.mark.parametrize(("sender", "marked"), [(TOM, True), (STRANGER, False)])
def test_a_third_person_can_suggest_but_not_close(maya, model, read, sender, marked):
    loop = later(maya, model, read(Kind.COMMITMENT), "done", sender)
    assert (loop.live, bool(loop.probably_done)) == (True, marked)


def test_a_loop_that_was_kept_open_is_not_doubted_again(maya, model, read):
    marked = later(maya, model, read(Kind.COMMITMENT), "probably_done")
    maya.edit(f" · probably done, see `{marked.probably_done}`", "")
    assert not later(maya, model, marked.id, "probably_done", hour=11).probably_done
    assert later(maya, model, marked.id, "done", hour=12).status is Status.DONE


def test_a_candidate_is_no_loop_until_it_is_ticked(maya, read):
    read(Kind.CANDIDATE, weak=True)
    assert maya.brain.commitments(all=True) == []
    maya.edit("[ ]", "[x]", "maybe.md")
    maya.run(reread=True)
    assert [loop.text for loop in maya.brain.commitments()] == ["Send the Q2 plan"]
    assert (entries(maya, Kind.CANDIDATE), judged(maya)) == ([], ((ASK, True),))


def test_a_no_is_kept_even_if_the_reader_grows_sure(maya, model, read):
    read(Kind.CANDIDATE, weak=True)
    maya.edit("[ ]", "[-]", "maybe.md")
    model.script = opens()
    maya.run(reread=True)
    assert (maya.brain.commitments(all=True), judged(maya)) == ([], ((ASK, False),))


def test_a_candidate_that_is_done_or_old_is_not_offered(maya, model, read):
    assert later(maya, model, read(Kind.CANDIDATE, weak=True), "done") is None
    maya.mail(TOM, ASK, at="2026-01-02 09:00")
    model.script = opens(weak=True)
    maya.run()
    with maya.open() as workspace:
        assert offered(workspace.wiki.read()) == []


def test_an_answer_clears_a_reply(maya, model, read):
    reply = read(Kind.REPLY, "replies")
    assert "## To answer\n\n- [ ] Send the Q2 plan · asked by" in maya.page("replies.md")
    assert maya.brain.commitments(all=True) == []
    assert later(maya, model, reply, "done").status is Status.DONE
