"""The owner's editor is as good an interface as any command."""

import re
from datetime import date

import pytest

from openbrain.actions.editing import editing
from openbrain.wiki import lines
from tests.rig import MAYA, PRIYA, TOM


@pytest.fixture(params=["\n", "\r\n"], ids=["lf", "crlf"])
def two(request, maya):
    """Two open commitments, in a file with either kind of line end."""
    maya.plan = maya.mail(PRIYA, "Could you send me the headcount plan by Friday?")
    maya.mail(TOM, "Please review the rollback checklist by March 11.", subject="Rollback")
    maya.run()
    maya.end = request.param
    maya.write("commitments.md", maya.page().replace("\n", request.param))
    return maya


def find(rig, words):
    [found] = [c for c in rig.brain.commitments(all=True) if words in c.text]
    return found


def line_with(rig, words, path="commitments.md"):
    return next(line for line in rig.page(path).splitlines(keepends=True) if words in line)


def settles(rig):
    """After a run, the wiki is committed, keeps its line ends and changes no more."""
    rig.run()
    pages = rig.pages()
    assert rig.git("status", "--porcelain") == ""
    assert set(re.findall(r"\r?\n", rig.page())) == {rig.end}
    assert rig.run().changes == []
    assert rig.pages() == pages


@pytest.mark.parametrize("tick", ["[x]", "[X]"])
def test_a_tick_closes_at_once_and_the_line_moves_unchanged(two, tick):
    two.edit("[ ] Send", f"{tick} Send")
    ticked = line_with(two, tick)
    assert find(two, "plan").status == "done"
    settles(two)
    assert ticked in two.page().partition("## Closed")[2]
    assert "Maya Lind: Edit by hand" in two.git("log", "--format=%an: %s")


@pytest.mark.parametrize("with_evidence", [True, False])
def test_a_deleted_line_is_dropped_and_never_returns(two, with_evidence):
    before = find(two, "rollback")
    two.edit(line_with(two, "[ ] Review"), "")
    if with_evidence:
        two.edit(line_with(two, "Please review"), "")
    assert find(two, "rollback").status == "dropped"
    settles(two)
    two.run(reread=True)
    after = find(two, "rollback")
    assert (after.id, after.status, after.evidence) == (before.id, "dropped", before.evidence)
    assert "rollback" not in two.page()
    assert len(find(two, "plan").evidence) == 1


def test_rewording_and_a_new_date_outrank_later_mail(two):
    two.edit("Send the headcount plan", "Give  Priya the *real* headcount plan")
    two.edit("due 2026-03-06", "due March 20, 2026")
    two.mail(MAYA, "I need to push the plan to Monday.", at="2026-03-02 15:00", reply_to=two.plan)
    settles(two)
    two.run(reread=True)
    assert "[ ] Give  Priya the *real* headcount plan · " in two.page()
    assert "due March 20, 2026" in two.page()
    plan = find(two, "plan")
    assert (plan.due, len(plan.evidence)) == (date(2026, 3, 20), 2)


def test_added_lines_and_prose_stay_byte_for_byte(two):
    added = f"- [ ] Hear from the plumber  {two.end}{two.end}A *thought* of mine.{two.end}"
    two.edit(f"## Waiting on{two.end}", f"## Waiting on{two.end}{added}")
    two.edit("type:", f"aliases: [todo]  # mine{two.end}type:")
    two.mail(TOM, "Could you approve the budget by Thursday?", subject="Budget")
    settles(two)
    assert added in two.page()
    assert "aliases: [todo]  # mine" in two.page()
    plumber = find(two, "plumber")
    assert (plumber.direction, plumber.evidence) == ("owed_to_me", ())
    two.brain.done(plumber.id[:7])
    assert (find(two, "plumber").id, find(two, "plumber").direction) == (plumber.id, "owed_to_me")


def test_a_line_typed_above_the_evidence_does_not_take_it(two):
    head = line_with(two, "[ ] Send")
    two.edit(head, f"{head}- [ ] Buy milk{two.end}")
    settles(two)
    assert (len(find(two, "plan").evidence), find(two, "milk").evidence) == (1, ())


def test_a_line_retyped_without_its_id_is_the_same_entry(two):
    before = find(two, "plan")
    two.edit(line_with(two, "[ ] Send"), f"- [ ] Finish the headcount plan{two.end}")
    settles(two)
    assert (find(two, "plan").id, find(two, "plan").status) == (before.id, "open")


def test_a_copied_line_is_a_new_entry(two):
    head = line_with(two, "[ ] Send")
    two.edit(head, head.replace("headcount plan", "invoice") + head)
    settles(two)
    assert find(two, "invoice").id != find(two, "plan").id
    assert len(find(two, "plan").evidence) == 1


def test_an_id_on_another_page_has_moved(two):
    block = line_with(two, "[ ] Send") + line_with(two, "Could you send")
    two.edit(block, "")
    two.write("notes/hiring.md", f"# Hiring{two.end}{two.end}{block}")
    settles(two)
    assert find(two, "plan").status == "open"
    assert block in two.page("notes/hiring.md")


def test_a_stale_copy_keeps_the_night_and_the_edit(two):
    two.run()
    in_the_editor = two.page()
    two.mail(TOM, "Could you approve the budget by Thursday?", subject="Budget")
    two.mail(
        MAYA, "Here is the headcount plan, attached.", at="2026-03-02 15:00", reply_to=two.plan
    )
    two.run()
    for wording in ("Study the rollback", "Ponder the rollback"):  # it is saved twice
        two.write("commitments.md", in_the_editor.replace("Review the rollback", wording))
        settles(two)
        assert find(two, wording).status == "open"
        assert (find(two, "budget").status, find(two, "plan").status) == ("open", "done")


def test_deleting_the_newest_entry_is_not_taken_for_a_stale_copy(two):
    two.mail(TOM, "Could you approve the budget by Thursday?", subject="Budget")
    two.run()
    two.edit(line_with(two, "[ ] Approve") + line_with(two, "Could you approve"), "")
    settles(two)
    assert find(two, "budget").status == "dropped"


def test_an_edit_that_the_owner_commits_counts_too(two):
    two.edit(line_with(two, "[ ] Review") + line_with(two, "Please review"), "")
    two.git("-c", "user.name=M", "-c", "user.email=m@x", "commit", "-am", "Mine")
    settles(two)
    assert find(two, "rollback").status == "dropped"


def test_an_emptied_main_page_comes_back(two):
    two.run()
    two.write("commitments.md", "")
    settles(two)
    assert len(two.brain.commitments()) == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"due 2026-03-06", b"due 2026-13-45"), (b"Send", b"Send \xe9"), (b"type: c", b"type: [c")],
)
def test_a_broken_page_is_reported_and_untouched_until_it_is_mended(two, old, new):
    file = two.wiki / "commitments.md"
    good = file.read_bytes()
    file.write_bytes(broken := good.replace(old, new, 1))
    two.mail(TOM, "Could you approve the budget by Thursday?", subject="Budget")
    for command in ("run", "commitments", "status"):
        result = two.cli(command)
        assert result.code == 1
        assert re.search(r"commitments.md, line \d+", result.err)
    assert file.read_bytes() == broken
    file.write_bytes(good)
    settles(two)
    assert len(two.brain.commitments()) == 3


def test_a_generated_list_forwards_a_tick_and_keeps_typing(two):
    plan = find(two, "plan")
    with two.open() as workspace, editing(workspace, "List") as draft:
        entry = draft.get(plan.id)
        draft.page("notes/list.md").set_region("list", lines.mirror(entry, "notes/list.md"))
    two.edit("- [ ] Send", "Ask about this first.\n- [x] Send", "notes/list.md")
    assert find(two, "plan").status == "done"
    settles(two)
    assert "Ask about this first." in two.page("notes/list.md").partition("end of generated")[2]


@pytest.mark.parametrize(
    "typed", ["Answer: Yes, by Ann.", "Answer:\nYes,\nby Ann.", "**answer:** Yes, by Ann."]
)
def test_a_typed_answer_becomes_a_fact_and_is_not_asked_again(maya, typed):
    maya.note("launch.md", "Open question: do we need a security review before the launch?")
    maya.run()
    maya.edit("\nAnswer:", f"\n{typed}", "open-questions.md")
    assert [(q.status, q.answer) for q in maya.brain.questions(all=True)] == [
        ("answered", "Yes, by Ann.")
    ]
    maya.note("again.md", "Open question: do we need a security review before launch?")
    maya.run(reread=True)
    assert "security review before the launch? Yes, by Ann." in maya.page("profile.md")
    assert typed in maya.page("open-questions.md").partition("## Answered")[2]
    assert maya.brain.questions() == []


def test_an_unanswered_question_goes_stale(maya):
    maya.note("launch.md", "Open question: do we need a security review before the launch?")
    maya.run()
    maya.at("2026-04-05")
    maya.run()
    assert [question.status for question in maya.brain.questions(all=True)] == ["stale"]


def test_the_owners_git_settings_do_not_reach_the_wiki(two, monkeypatch, tmp_path):
    (tmp_path / "config").write_text("[commit]\ngpgsign = true\n[core]\nautocrlf = input\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
        patch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
        two.brain.done(find(two, "plan").id)
    settles(two)
    assert find(two, "plan").status == "done"


def test_notes_under_an_entry_stay_as_typed_when_evidence_is_added(two):
    note = f"  First paragraph.{two.end}{two.end}  Second paragraph.{two.end}"
    two.edit(evidence := line_with(two, "Could you send"), evidence + note)
    two.mail(MAYA, "I need to push the plan to Monday.", at="2026-03-02 15:00", reply_to=two.plan)
    settles(two)
    assert (note in two.page(), len(find(two, "plan").evidence)) == (True, 2)


def test_deleting_only_a_questions_heading_leaves_the_one_above_alone(maya):
    maya.note("a.md", "Open question: which venue suits us?\n\nOpen question: who owns the budget?")
    maya.run()
    first, second = (maya.brain.answer(q.id, f"Answer to {q.id}") for q in maya.brain.questions())
    maya.edit(line_with(maya, f"^{second.id}", "open-questions.md"), "", "open-questions.md")
    maya.run()
    assert first in maya.brain.questions(all=True)
    assert second.text not in maya.page("open-questions.md")


@pytest.mark.parametrize("typed", ["Pay the fee due Friday", "Pay the fee · due Mar 6"])
def test_a_deadline_in_words_is_fixed_to_the_day_it_was_typed(maya, typed):
    maya.edit("## I owe\n", f"## I owe\n- [ ] {typed}\n")
    [at_once] = maya.brain.commitments()
    maya.run()
    maya.at("2026-03-10")
    [later] = maya.brain.commitments()
    assert (later.id, later.due, at_once.due) == (at_once.id, date(2026, 3, 6), date(2026, 3, 6))
