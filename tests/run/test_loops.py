"""A commitment's life, with the built-in reader."""

import subprocess
import sys
from datetime import date

import pytest

from tests.rig import MAYA, PRIYA, STRANGER, TOM

ASK = "Could you send me the Q2 headcount plan by Friday?"


def test_a_request_is_accepted_moved_and_closed(maya):
    ask = maya.mail(PRIYA, ASK)
    maya.run()
    [asked] = maya.cli("commitments", "--json").json
    assert (asked["direction"], asked["basis"], asked["due"]) == ("i_owe", "asked", "2026-03-06")
    assert asked["counterparty"] == "priya@fernway.example"
    assert [(e["at"], e["quote"]) for e in asked["evidence"]] == [
        ("2026-03-02T09:00:00+01:00", ASK)
    ]

    maya.mail(MAYA, "I need to push the plan to Monday.", at="2026-03-05 10:00", reply_to=ask)
    maya.at("2026-03-06")
    maya.run()
    [moved] = maya.brain.commitments()
    assert (moved.id, moved.basis, moved.due) == (asked["id"], "promised", date(2026, 3, 9))
    assert "promised to" in maya.page()

    maya.mail(MAYA, "Here is the headcount plan, attached.", at="2026-03-09 10:00", reply_to=ask)
    maya.at("2026-03-10")
    maya.run()
    assert maya.brain.commitments() == []
    [closed] = maya.brain.commitments(all=True)
    assert (closed.id, closed.status, len(closed.evidence)) == (asked["id"], "done", 3)


def test_the_same_message_through_two_sources_counts_once(maya, model, tmp_path):
    message = maya.mail(PRIYA, ASK)
    (tmp_path / "all.mbox").write_bytes(b"From x Mon Mar  2 09:00:00 2026\n" + bytes(message))
    maya.add_source("mail", "takeout", path=tmp_path / "all.mbox")
    maya.run()
    assert len(model.prompts) == 1
    assert [(s.items, s.pending) for s in maya.brain.status().sources] == [(1, 0), (1, 0)]


@pytest.mark.parametrize("closure_first", [True, False])
def test_the_order_of_arrival_does_not_change_the_result(maya, closure_first):
    steps = [
        lambda: maya.mail(PRIYA, ASK),
        lambda: maya.mail(
            MAYA, "Here is the Q2 headcount plan, attached.", "Hiring", "2026-03-02 15:00"
        ),
    ]
    for step in reversed(steps) if closure_first else steps:
        step()
        maya.run()
    assert [c.status for c in maya.brain.commitments(all=True)] == ["done"]


def test_a_new_loop_is_weighed_against_the_later_items_that_may_end_it(maya, model):
    maya.mail(MAYA, "I will be at the board dinner.", "Seats", "2026-03-02 15:00", to=STRANGER)
    maya.mail(TOM, "The board dinner has a new menu.", "Menu", "2026-03-02 16:00", Cc=PRIYA)
    maya.mail(MAYA, "Lunch was good.", "Lunch", "2026-03-02 17:00", to=TOM)
    maya.run()
    model.prompts.clear()

    maya.mail(PRIYA, "Please confirm your seat at the board dinner.", "Dinner", Cc=TOM)
    opening = {"cite": [1], "direction": "i_owe", "text": "confirm my seat at the board dinner"}
    model.script = lambda _: {"commitments": [opening] if len(model.prompts) == 1 else []}
    maya.run()
    _, again = model.prompts
    assert list(again.sentences.values()) == [
        "I will be at the board dinner.",
        "The board dinner has a new menu.",
    ]


@pytest.mark.parametrize("closure_first", [True, False])
def test_a_ticked_to_do_closes_a_promise_from_mail(maya, closure_first):
    steps = [
        lambda: maya.mail(PRIYA, ASK),
        lambda: maya.note("day.md", "- [x] Send Q2 headcount plan\n"),
    ]
    for step in reversed(steps) if closure_first else steps:
        step()
        maya.run()
    assert [c.status for c in maya.brain.commitments(all=True)] == ["done"]


def test_a_to_dos_title_has_no_markup_and_follows_its_rewording(maya):
    maya.note("plan.md", "- [ ] Send the **signed** [[Mill lease|lease]] to the agent\n")
    maya.run()
    assert [loop.text for loop in maya.brain.commitments()] == [
        "Send the signed lease to the agent"
    ]
    reworded = "- [ ] Send the **signed** [[Mill lease|lease]] to the agent again\n"
    maya.note("plan.md", reworded, at="2026-03-02 18:00")
    maya.run()
    [loop] = maya.brain.commitments()
    assert loop.text == "Send the signed lease to the agent again"


def test_a_to_do_follows_its_note(maya):
    def states(text, hour):
        maya.note("list.md", text, at=f"2026-03-02 {hour}:00")
        maya.run()
        return sorted((c.text, c.status, c.due) for c in maya.brain.commitments(all=True))

    blue = ("Buy blue paint by Friday", "open", date(2026, 3, 6))
    other = "- [ ] Buy blue paint by Friday\n- [x] Old chore\n"
    assert states(f"- [ ] Buy red paint\n{other}", 10) == [blue, ("Buy red paint", "open", None)]
    assert states(f"- [ ] Buy red wall paint\n{other}", 11) == [
        blue,
        ("Buy red wall paint", "open", None),
    ]
    assert states(f"- [x] Buy red wall paint\n{other}", 12) == [
        blue,
        ("Buy red wall paint", "done", None),
    ]
    assert states(f"- [ ] Buy red wall paint\n{other}", 13) == [
        blue,
        ("Buy red wall paint", "open", None),
    ]
    assert [status for _, status, _ in states("Nothing here.", 14)] == ["dropped", "dropped"]


def test_an_edited_note_is_read_for_what_changed(maya, model):
    maya.note("atlas.md", "First thought.")
    maya.run()
    maya.note("atlas.md", "First thought.\n\nSecond thought.", at="2026-03-02 13:00")
    maya.run()
    assert [list(p.sentences.values()) for p in model.prompts] == [
        ["First thought."],
        ["Second thought."],
    ]


def test_a_missing_source_is_an_error_that_deletes_nothing_and_stops_no_other(maya):
    maya.mail(PRIYA, ASK)
    maya.run()
    maya.mailbox.rename(maya.mailbox.with_name("gone"))
    maya.note("list.md", "- [ ] Renew the passport\n")
    result = maya.cli("run")
    assert (result.code, result.err.startswith("mail: ")) == (1, True)
    assert len(maya.brain.commitments()) == 2
    assert [source.error is None for source in maya.brain.status().sources] == [False, True]
    assert "mail" in maya.page("index.md").partition("Commitments")[0]


def test_since_leaves_older_mail_until_it_is_asked_for(maya):
    maya.mail(PRIYA, ASK, at="2026-02-20 09:00")
    assert maya.run(since=date(2026, 3, 1)).changes == maya.run().changes == []
    assert maya.brain.status().sources[0].pending == 0
    assert len(maya.run(since=date(2026, 1, 1)).changes) == 1


def test_a_quiet_night_does_not_import_langgraph(maya):
    maya.mail(PRIYA, ASK)
    maya.run()
    program = "import sys, openbrain; assert openbrain.Brain().run().ok; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert not {"langgraph", "pydantic", "numpy"} & set(loaded.stdout.split())


def test_a_promise_that_arrives_after_a_later_request_is_its_own_loop(maya):
    maya.mail(PRIYA, "Could you approve the budget by Thursday?", at="2026-03-02 10:00")
    maya.run()
    maya.mail(MAYA, "I'll send you the Q2 headcount plan by Friday.", at="2026-03-02 09:00")
    maya.run()
    assert len(maya.brain.commitments()) == 2
