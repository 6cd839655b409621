"""`review`."""

from dataclasses import replace
from datetime import date

import typer

from openbrain.cli.commands import review as command
from openbrain.run.session import brief_for_readers
from openbrain.wiki.entries import Kind, Status
from tests.views.furnish import entry, get, loop, put


def review(maya, monkeypatch, keys, *ids):
    monkeypatch.setattr(command, "interactive", lambda: True)
    monkeypatch.setattr(typer, "getchar", iter(keys).__next__)
    result = maya.cli("review", *ids)
    assert result.code == 0, result.err
    return result.out


def test_each_key_settles_one_loop(maya, monkeypatch):
    names = ("Done", "Drop", "Snooze", "Foreign", "Reopen", "Skip", "Unreached")
    old = put(maya, *(loop(name, heard=f"2025-01-{20 - n}") for n, name in enumerate(names)))
    put(maya, loop("Fresh"))
    maya.run()
    assert "Fresh" not in review(maya, monkeypatch, "dX?snr\rq")
    done, dropped, snoozed, foreign, reopened, skipped, _ = (get(maya, each.id) for each in old)
    assert [e.status for e in (done, dropped, foreign)] == [Status.DONE, *[Status.DROPPED] * 2]
    assert snoozed.live and snoozed.snoozed == date(2026, 3, 17)
    assert reopened.live and skipped.archived and skipped.status is Status.OPEN
    with maya.open() as workspace:
        brief = brief_for_readers(workspace, workspace.wiki.read())
    assert "- Foreign" in brief and "- Drop" not in brief

    maya.at("2026-03-20")
    maya.run()
    assert get(maya, reopened.id).live
    assert "1/2  Skip" in review(maya, monkeypatch, "q")


def test_a_named_loop_can_be_reopened_and_that_undone(maya, monkeypatch):
    [closed] = put(maya, loop("Closed too soon", status=Status.DONE))
    review(maya, monkeypatch, "r", closed.id[:6])
    assert get(maya, closed.id).live
    maya.brain.undo()
    assert get(maya, closed.id).status is Status.DONE


def test_without_a_terminal_it_lists_and_changes_nothing(maya):
    assert maya.cli("review").out == "Nothing waits for your verdict.\n"
    [old] = put(maya, loop("Old", heard="2025-01-01"))
    pages, result = maya.pages(), maya.cli("review", stdin="d\n")
    assert (result.code, maya.pages()) == (0, pages) and f"{old.id}  Old" in result.out
    assert maya.cli("review", "nothing").code == 1


def test_yes_and_no_answer_the_question_that_is_put(maya, monkeypatch):
    loops = loop("Sent"), loop("Unsent")
    put(maya, *(replace(each, probably_done=each.evidence[0].ref) for each in loops))
    put(maya, entry(Kind.CANDIDATE, "Guess", "maybe.md"), entry(Kind.REPLY, "Lunch?", "replies.md"))
    keys = {"Sent": "y", "Unsent": "n", "Guess": "y", "Lunch?": "n"}
    review(maya, monkeypatch, [keys[each.text] for each in maya.brain.review()])
    assert {(c.text, c.probably_done) for c in maya.brain.commitments()} == {
        ("Unsent", None),
        ("Guess", None),
    }
    assert maya.brain.replies() == maya.brain.review() == []
